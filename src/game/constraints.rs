//! The statement's limits with some upper bounds lowered, as for a subtask.

use std::fmt;
use std::str::FromStr;

use super::statement::{CASES, Measures, Reached, TOTAL_SIZE};
use super::{Bound, Limits, Quantity, Statement};

/// No game has more [`Variable`]s than this.
const MAX_VARIABLES: usize = 8;

/// A quantity whose upper bound a user may lower.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    /// What the command line calls it.
    pub name: &'static str,
    /// What a written statement calls it, in LaTeX.
    pub symbol: &'static str,
    /// How it is measured, which must be exact. It takes the place of the statement's quantity of
    /// the same name.
    pub quantity: Quantity,
    /// Its least value in the statement.
    pub min: u32,
    /// Its largest value in the statement.
    pub max: u32,
}

/// Upper bounds as a user writes them, such as `n=2000,k=1`. They belong to no game yet.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct UpperBounds(Vec<(String, u64)>);

impl UpperBounds {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn add(&mut self, name: &str, max: u64) {
        match self.0.iter_mut().find(|(known, _)| known == name) {
            Some((_, known)) => *known = max.min(*known),
            None => self.0.push((name.into(), max)),
        }
    }
}

/// Joins several sets. Of two bounds on one name, the lower holds.
impl<'a> FromIterator<&'a Self> for UpperBounds {
    fn from_iter<I: IntoIterator<Item = &'a Self>>(sets: I) -> Self {
        let mut all = Self::default();
        sets.into_iter().flat_map(|set| &set.0).for_each(|(name, max)| all.add(name, *max));
        all
    }
}

impl FromStr for UpperBounds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut bounds = Self::default();
        for part in text.split(',') {
            let bound = part.split_once('=').and_then(|(name, max)| {
                Some((name.trim().to_ascii_lowercase(), parse_number(max.trim())?))
            });
            let (name, max) = bound
                .ok_or_else(|| format!("expected a bound such as n=2000, but found {part:?}"))?;
            bounds.add(&name, max);
        }
        Ok(bounds)
    }
}

/// Reads a whole number, which may be written like `2e5`.
fn parse_number(text: &str) -> Option<u64> {
    let (digits, zeros) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    digits.parse::<u64>().ok()?.checked_mul(10_u64.checked_pow(zeros.parse().ok()?)?)
}

impl fmt::Display for UpperBounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<_> = self.0.iter().map(|(name, max)| format!("{name}={max}")).collect();
        f.write_str(&parts.join(","))
    }
}

/// Why some [`UpperBounds`] do not suit a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ConstraintError {
    /// The game has no variable of this name.
    #[error("there is no limit {name:?}; the limits are {known}")]
    Unknown {
        /// What was asked for.
        name: String,
        /// The names that there are.
        known: String,
    },
    /// A bound is below the least value of its variable.
    #[error("the limit {name}={asked} allows no case, as {name} is at least {min}")]
    TooLow {
        /// The variable.
        name: &'static str,
        /// The bound.
        asked: u64,
        /// The variable's least value.
        min: u32,
    },
    /// A bound is above the statement's.
    #[error("the limit {name}={asked} is above the statement's, which is {max}")]
    TooHigh {
        /// The variable.
        name: &'static str,
        /// The bound.
        asked: u64,
        /// The statement's bound.
        max: u32,
    },
}

/// What a file of one game may hold: the statement's limits, of which some may be lowered.
///
/// ```
/// use grundy::game::Constraints;
/// use grundy::games::forest::ForestGame;
///
/// let small = Constraints::new(&ForestGame, &"n=3".parse()?)?;
/// assert!(small.allow([&[3, 0][..]]) && !small.allow([&[4, 0][..]]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Constraints {
    statement: &'static Limits,
    variables: &'static [Variable],
    /// Each variable's bound: the user's, or else the statement's.
    stated: [u32; MAX_VARIABLES],
    /// The most that each can be, given the bounds on all the others.
    reachable: [u32; MAX_VARIABLES],
    is_lowered: bool,
}

impl Constraints {
    /// The statement's own limits.
    pub fn of(game: &dyn Statement) -> Self {
        let variables = game.variables();
        let stated = std::array::from_fn(|at| variables.get(at).map_or(0, |it| it.max));
        Self { statement: game.limits(), variables, stated, reachable: stated, is_lowered: false }
    }

    /// The statement's limits, lowered to `bounds`.
    ///
    /// # Errors
    ///
    /// If a bound has an unknown name, allows no case, or is above the statement's.
    pub fn new(game: &dyn Statement, bounds: &UpperBounds) -> Result<Self, ConstraintError> {
        let mut this = Self::of(game);
        for &(ref name, asked) in &bounds.0 {
            let Some(at) = this.variables.iter().position(|it| it.name == name) else {
                let known: Vec<_> = this.variables.iter().map(|it| it.name).collect();
                return Err(ConstraintError::Unknown {
                    name: name.clone(),
                    known: known.join(", "),
                });
            };
            let Variable { name, min, max, .. } = this.variables[at];
            if asked < min.into() {
                return Err(ConstraintError::TooLow { name, asked, min });
            } else if asked > max.into() {
                return Err(ConstraintError::TooHigh { name, asked, max });
            }
            this.stated[at] = asked as u32;
            this.is_lowered |= this.stated[at] < max;
        }
        if this.is_lowered {
            this.reachable = this.stated;
            game.tighten(&mut this.reachable[..this.variables.len()]);
        }
        Ok(this)
    }

    /// Whether any bound is below the statement's.
    pub fn is_lowered(&self) -> bool {
        self.is_lowered
    }

    /// The most that each of the game's first `N` [variables](Statement::variables) can be.
    pub fn maxima<const N: usize>(&self) -> [u32; N] {
        std::array::from_fn(|at| self.reachable[at])
    }

    /// The largest size of a case.
    pub fn max_size(&self) -> u64 {
        self.reachable_of(&self.statement.size).unwrap_or(self.statement.max_size)
    }

    /// The most cases in a file.
    pub fn max_cases(&self) -> u64 {
        self.reachable_of(&CASES).unwrap_or(self.statement.max_cases)
    }

    /// The most that the sizes in a file may add up to.
    pub fn max_total_size(&self) -> u64 {
        let of_full_cases = self.max_size().saturating_mul(self.max_cases());
        self.reachable_of(&TOTAL_SIZE).unwrap_or(self.statement.max_total_size.min(of_full_cases))
    }

    /// The user's own bounds on the cases in a file and on their total size, if they are lower than
    /// the statement's.
    pub fn lowered_file_bounds(&self) -> [Option<u64>; 2] {
        [CASES, TOTAL_SIZE].map(|quantity| self.lowered_bound(&quantity))
    }

    /// Whether a file of these cases, each legal in the game, is within them.
    pub fn allow<'a>(&self, cases: impl IntoIterator<Item = &'a [u32]>) -> bool {
        Measures::of(*self, cases).breaches().is_empty()
    }

    /// The bounds that are not in `reached`, each as it is when reached, such as `k = n`.
    pub fn unreached(&self, reached: Reached) -> Vec<String> {
        let mut names = Vec::new();
        for (_, bound) in self.bounds().enumerate().filter(|&(index, _)| !reached.has(index)) {
            // A range of one value, such as Sharti's one case a file, has the same bound twice.
            let name = self.name_totals(&bound.to_string());
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// Each variable, with its bound.
    pub(crate) fn stated(&self) -> impl Iterator<Item = (&'static Variable, u32)> + use<> {
        self.variables.iter().zip(self.stated)
    }

    /// Each variable whose bound is below the statement's, with that bound.
    pub(crate) fn lowered(&self) -> impl Iterator<Item = (&'static Variable, u32)> + use<> {
        self.stated().filter(|(variable, bound)| *bound < variable.max)
    }

    /// The bounds that are below the statement's.
    pub fn to_bounds(&self) -> UpperBounds {
        UpperBounds(self.lowered().map(|(it, max)| (it.name.into(), max.into())).collect())
    }

    pub(super) fn size(&self) -> Quantity {
        self.statement.size
    }

    pub(super) fn bounds(&self) -> impl Iterator<Item = Bound> {
        self.case_bounds().chain(self.file_bounds())
    }

    pub(super) fn case_bounds(&self) -> impl Iterator<Item = Bound> {
        let Limits { size, others, .. } = *self.statement;
        let own = [Bound::AtLeast(size, 1), Bound::AtMost(size, self.max_size())];
        let stated = own.into_iter().chain(others.iter().map(|&bound| self.lower(bound)));
        // The statement bounds some variables only by others, as in `k <= n`.
        let is_new = move |quantity: &Quantity| {
            let has_bound =
                |it: &Bound| matches!(it, Bound::AtMost(own, _) if own.name == quantity.name);
            ![size, CASES, TOTAL_SIZE].iter().any(|it| it.name == quantity.name)
                && !others.iter().any(has_bound)
        };
        let added = self.lowered().filter(move |(it, _)| is_new(&it.quantity));
        stated.chain(added.map(|(it, max)| self.lower(Bound::AtMost(it.quantity, max.into()))))
    }

    pub(super) fn file_bounds(&self) -> impl Iterator<Item = Bound> {
        let cases = [Bound::AtLeast(CASES, 1), Bound::AtMost(CASES, self.max_cases())];
        // With one case a file, the total is only the size again.
        let has_total = self.statement.max_cases > 1;
        cases.into_iter().chain(has_total.then(|| Bound::AtMost(TOTAL_SIZE, self.max_total_size())))
    }

    /// In words, how `value` breaks a bound. It is `None` if the bound only follows from others,
    /// since then one of those is broken too.
    pub(super) fn breach(&self, bound: Bound, value: u64) -> Option<String> {
        let (name, whose, side, limit) = match bound {
            Bound::AtLeast(it, min) => (it.name, "the statement allows", "least", min.to_string()),
            Bound::NotAbove(it, other) => {
                (it.name, "the statement allows", "most", other.name.to_owned())
            }
            Bound::AtMost(it, max) => {
                let max = self.position(&it).map_or(max, |at| self.stated[at].into());
                if value <= max {
                    return None;
                }
                let is_lowered = self.lowered_bound(&it).is_some();
                let whose = if is_lowered { "the limits allow" } else { "the statement allows" };
                (it.name, whose, "most", max.to_string())
            }
        };
        Some(self.name_totals(&format!("{name} = {value}, but {whose} at {side} {limit}")))
    }

    /// A bound of the statement's, as it is here.
    fn lower(&self, bound: Bound) -> Bound {
        let Bound::AtMost(quantity, _) = bound else { return bound };
        // The statement's own quantity may be quicker to measure, so it stays where it can.
        match self.position(&quantity).filter(|&at| self.reachable[at] < self.variables[at].max) {
            Some(at) => Bound::AtMost(self.variables[at].quantity, self.reachable[at].into()),
            None => bound,
        }
    }

    fn position(&self, quantity: &Quantity) -> Option<usize> {
        self.variables.iter().position(|it| self.is_lowered && it.quantity.name == quantity.name)
    }

    fn reachable_of(&self, quantity: &Quantity) -> Option<u64> {
        self.position(quantity).map(|at| self.reachable[at].into())
    }

    fn lowered_bound(&self, quantity: &Quantity) -> Option<u64> {
        self.lowered().find(|(it, _)| it.quantity.name == quantity.name).map(|it| it.1.into())
    }

    fn name_totals(&self, text: &str) -> String {
        text.replace(TOTAL_SIZE.name, &format!("sum of {}", self.statement.size.name))
    }
}

/// Limits of which nothing can be lowered.
impl From<&'static Limits> for Constraints {
    fn from(statement: &'static Limits) -> Self {
        let none = [0; MAX_VARIABLES];
        Self { statement, variables: &[], stated: none, reachable: none, is_lowered: false }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::forest::ForestGame;
    use crate::games::sharti::ShartiGame;

    fn within(game: &dyn Statement, text: &str) -> Result<Constraints, String> {
        Constraints::new(game, &text.parse()?).map_err(|error| error.to_string())
    }

    #[test]
    fn bounds_are_read_in_any_ordinary_spelling() {
        let read = |text: &str| text.parse::<UpperBounds>().map(|it| it.to_string());
        assert_eq!(read("N = 2e3, k=7,k=9").unwrap(), "n=2000,k=7");
        for bad in ["", "n", "n=", "n=-1", "n=1.5", "n=1e30", "n=1,"] {
            assert!(read(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn only_the_bound_that_was_asked_for_is_called_broken() {
        let measures = Measures::of(within(&ForestGame, "n=2").unwrap(), [&[3, 2, 1, 2, 2, 3][..]]);
        let reasons: Vec<_> = measures.breaches().into_iter().map(|it| it.reason).collect();
        assert_eq!(reasons, ["n = 3, but the limits allow at most 2"]);
    }

    #[test]
    fn the_bounds_to_reach_are_those_that_can_be() {
        let uppers = |game, text| {
            let mut names = within(game, text).unwrap().unreached(Reached::default());
            names.retain(|name| !name.ends_with("= 1") && !name.ends_with("= 0"));
            names.join(", ")
        };
        assert_eq!(
            uppers(&ForestGame, "n=10,m=9,tree=3"),
            "n = 10, m = n - 1, largest tree = 3, m = 6, cases = 10, sum of n = 100"
        );
        assert_eq!(uppers(&ShartiGame, "n=5,k=9"), "m = 50000, n = 5, k = n, k = 5");
    }
}
