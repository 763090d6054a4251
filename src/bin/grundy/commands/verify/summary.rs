//! The summary of `grundy verify`, with its audit.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use grundy::internal::Counted;
use grundy::internal::verify::Audit;
use grundy::verify::{Status, Verification};

/// The most sets of duplicates that are named, and the most names from each.
const MAX_NAMED: usize = 5;

pub struct Summary<'a> {
    pub found: &'a Verification,
    pub counts: &'a BTreeMap<Status, u64>,
    /// How many tests have an answer that nothing could check.
    pub trusted: u64,
    pub lists_others: bool,
}

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Verification { others, unreadable, audits, .. } = self.found;
        let (counts, tests) = (self.counts, self.counts.values().sum());
        if tests > 0 || unreadable.is_empty() {
            let counts: Vec<_> =
                counts.iter().map(|(status, count)| format!("{count} {status}")).collect();
            let colon = if counts.is_empty() { "" } else { ": " };
            writeln!(f, "{}{colon}{}", Counted(tests, "test"), counts.join(", "))?;
        }
        if self.trusted > 0 {
            let answers = Counted(self.trusted, "answer");
            writeln!(f, "{answers} of no built-in game taken on trust; pass --reference to check")?;
        }
        if !others.is_empty() {
            let count = Counted(others.len() as u64, "other file");
            if self.lists_others {
                writeln!(f, "{count}:")?;
                others.iter().try_for_each(|name| writeln!(f, "  {name}"))?;
            } else {
                writeln!(f, "{count} (named by --list-others)")?;
            }
        }
        audits.iter().try_for_each(|audit| write_audit(f, audit))
    }
}

fn write_audit(f: &mut fmt::Formatter<'_>, audit: &Audit) -> fmt::Result {
    let Audit { game, tests, wins, constant_passes, duplicates, limits, unreached } = audit;
    let (spec, tests) = (game.spec(), Counted(*tests, "test"));
    let ([first, second], cases) = (spec.players, Counted(wins[0] + wins[1], "case"));
    writeln!(f, "{}: {first} wins {} and {second} {} of {cases}", spec.name, wins[0], wins[1])?;
    let best = usize::from(constant_passes[1] > constant_passes[0]);
    writeln!(
        f,
        "  always printing {} passes {} of {tests}",
        spec.players[best], constant_passes[best]
    )?;
    for set in duplicates.iter().take(MAX_NAMED) {
        let mut names: Vec<_> = set.iter().take(MAX_NAMED).map(ToString::to_string).collect();
        names
            .extend((set.len() > MAX_NAMED).then(|| format!("and {} more", set.len() - MAX_NAMED)));
        writeln!(f, "  duplicate tests: {}", names.join(", "))?;
    }
    if let Some(more @ 1..) = duplicates.len().checked_sub(MAX_NAMED) {
        writeln!(f, "  and {} of duplicate tests", Counted(more as u64, "more set"))?;
    }
    match unreached.is_empty() {
        true if limits.is_lowered() => writeln!(f, "  every bound within the limits is reached"),
        true => writeln!(f, "  every bound of the statement is reached"),
        false => writeln!(f, "  no test reaches: {}", unreached.join(", ")),
    }
}
