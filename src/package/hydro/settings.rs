//! What Hydro's `config.yaml` says.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_saphyr::Spanned;

use crate::package::values::{Amount, Limit, Points};

#[derive(Default, Deserialize)]
pub struct Settings {
    pub r#type: Option<String>,
    pub multi_pass: Option<u32>,
    pub time: Option<Time>,
    pub memory: Option<Memory>,
    pub filename: Option<Spanned<String>>,
    pub checker_type: Option<Spanned<String>>,
    pub checker: Option<Spanned<Program>>,
    pub validator: Option<Spanned<Program>>,
    pub user_extra_files: Option<Vec<String>>,
    pub time_limit_rate: Option<BTreeMap<String, IgnoredAny>>,
    pub memory_limit_rate: Option<BTreeMap<String, IgnoredAny>>,
    pub cases: Option<Vec<Case>>,
    pub subtasks: Option<Vec<Subtask>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a file's name, or a map with the key `file`")]
pub enum Program {
    Named(String),
    WithLanguage { file: String },
}

impl Program {
    pub fn file(&self) -> &str {
        let (Self::Named(file) | Self::WithLanguage { file }) = self;
        file
    }
}

#[derive(Default, Deserialize)]
pub struct Subtask {
    pub id: Option<u64>,
    pub r#type: Option<Kind>,
    pub score: Option<Points>,
    pub time: Option<Time>,
    pub memory: Option<Memory>,
    pub r#if: Option<Vec<Spanned<u64>>>,
    #[serde(default)]
    pub cases: Vec<Case>,
}

/// How a subtask combines the scores of its cases.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Min,
    Max,
    Sum,
}

#[derive(Deserialize)]
pub struct Case {
    pub input: Spanned<String>,
    pub output: Option<String>,
    pub score: Option<Points>,
    pub time: Option<Time>,
    pub memory: Option<Memory>,
}

/// A number, or a text with a number and its unit.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number, with or without a unit")]
enum Quantity {
    Number(f64),
    Text(String),
}

impl Quantity {
    /// Its value in the unit of a bare number, given what each other unit is worth.
    fn value(self, units: &[(&str, f64)], example: &str) -> Result<Limit, String> {
        let text = match self {
            Self::Number(number) => return number.to_string().parse(),
            Self::Text(text) => text,
        };
        let number = text.trim_end_matches(char::is_alphabetic);
        let unit = units.iter().find(|(unit, _)| text[number.len()..].eq_ignore_ascii_case(unit));
        let value =
            number.parse::<Limit>().ok().zip(unit).map(|(it, (_, worth))| Amount(it.0 * worth));
        value.ok_or_else(|| format!("expected a limit such as {example}, but found {text:?}"))
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Quantity")]
pub struct Time(pub Duration);

impl TryFrom<Quantity> for Time {
    type Error = String;

    fn try_from(quantity: Quantity) -> Result<Self, String> {
        let units = [("", 1e3), ("s", 1e3), ("m", 1.0), ("ms", 1.0), ("u", 1e-3), ("us", 1e-3)];
        Ok(Self(quantity.value(&units, "1s or 500ms")?.seconds() / 1000))
    }
}

/// A number of bytes.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Quantity")]
pub struct Memory(pub u64);

impl TryFrom<Quantity> for Memory {
    type Error = String;

    fn try_from(quantity: Quantity) -> Result<Self, String> {
        let (k, g) = (1.0 / 1024.0, 1024.0);
        let units = [("k", k), ("kb", k), ("m", 1.0), ("mb", 1.0), ("g", g), ("gb", g)];
        Ok(Self(quantity.value(&units, "256m")?.mebibytes()))
    }
}
