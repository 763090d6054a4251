//! The kinds of values that several formats have.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

/// No limit or score is larger, and arithmetic on one that is not cannot overflow.
const MAX_AMOUNT: f64 = 1e12;

/// A number that is not negative, such as a score. With `IS_LIMIT`, it is not zero either.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount<const IS_LIMIT: bool>(pub f64);

pub type Points = Amount<false>;
pub type Limit = Amount<true>;

impl Limit {
    pub fn seconds(self) -> Duration {
        Duration::from_secs_f64(self.0)
    }

    /// The bytes in this many MiB.
    pub fn mebibytes(self) -> u64 {
        (self.0 * f64::from(1 << 20)) as u64
    }
}

impl<const IS_LIMIT: bool> FromStr for Amount<IS_LIMIT> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_legal = |it: &f64| (0.0..=MAX_AMOUNT).contains(it) && (*it > 0.0 || !IS_LIMIT);
        let kind = if IS_LIMIT { "a positive number" } else { "a number of points" };
        let number = text.trim().parse().ok().filter(is_legal);
        number.map(Self).ok_or_else(|| format!("expected {kind}, but found {text:?}"))
    }
}

impl<'de, const IS_LIMIT: bool> Deserialize<'de> for Amount<IS_LIMIT> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parsed(deserializer)
    }
}

/// Reads a value from its text, whether or not that is in quotes.
pub fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err = String>>(
    deserializer: D,
) -> Result<T, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
}

/// Words, which are written as a list, as one string, or as a map that gives each program its own.
#[derive(Clone, Debug, Default)]
pub struct Words {
    pub common: Vec<String>,
    pub by_program: BTreeMap<String, Words>,
}

impl Words {
    pub fn has(&self, word: &str) -> bool {
        self.common.iter().any(|it| it == word)
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

/// An untagged enum would lose both the place of an error and the spelling of a number in a list.
impl<'de> Visitor<'de> for Words {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string or a list of strings")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E>(self, text: &str) -> Result<Self, E> {
        Ok(Self { common: text.split_whitespace().map(String::from).collect(), ..self })
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self, E> {
        self.visit_str(&format!("{number:?}"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self, A::Error> {
        Ok(Self { common: Vec::deserialize(de::value::SeqAccessDeserializer::new(list))?, ..self })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self, A::Error> {
        let by_program = BTreeMap::deserialize(de::value::MapAccessDeserializer::new(map))?;
        Ok(Self { by_program, ..self })
    }
}
