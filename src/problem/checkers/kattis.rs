//! The flags of Kattis's default comparison.

use super::number::Notation;
use super::{Blanks, Rules, Tolerance};
use crate::input::Name;

const FLAGS: &str = "case_sensitive, space_change_sensitive, float_tolerance, \
    float_absolute_tolerance and float_relative_tolerance";

impl Rules {
    /// Kattis's default comparison with these flags, or what is wrong with them.
    pub fn kattis(flags: &[String]) -> Result<Self, String> {
        let mut rules = Self { ignores_case: true, allows_mark: false, ..Self::TOKENS };
        let (mut absolute, mut relative) = (None, None);
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            let mut bound = || {
                let bound = flags.next().and_then(|word| Notation::Scanf.parse(word.as_bytes()));
                let missing = || format!("{flag} needs a number from 0 up after it");
                bound.filter(|&bound| bound >= 0.0).ok_or_else(missing)
            };
            match flag.as_str() {
                "case_sensitive" => rules.ignores_case = false,
                "space_change_sensitive" => rules.blanks = Blanks::Same,
                "float_absolute_tolerance" => absolute = Some(bound()?),
                "float_relative_tolerance" => relative = Some(bound()?),
                "float_tolerance" => {
                    absolute = Some(bound()?);
                    relative = absolute;
                }
                _ => {
                    let flag = Name::from(flag.clone().into_bytes());
                    return Err(format!("{flag} is none of the flags {FLAGS}"));
                }
            }
        }
        rules.tolerance = absolute.or(relative).map(|_| Tolerance {
            absolute: absolute.unwrap_or(0.0),
            relative: relative.unwrap_or(0.0),
            notation: Notation::Scanf,
        });
        Ok(rules)
    }
}
