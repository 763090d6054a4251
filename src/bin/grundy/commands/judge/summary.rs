//! The totals at the end of the tests of one program.

use std::fmt;

use grundy::internal::Counted;
use grundy::internal::process;

use super::failure;
use super::report::Results;
use super::table::points;
use crate::style;

pub struct Summary<'a>(pub &'a Results);

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Results { package, board, has_all_tests, .. } = self.0;
        let row = &board.rows[0];
        if let Some(package) = package {
            write!(f, "{package}: ")?;
        }
        if process::is_interrupted() {
            write!(f, "interrupted after ")?;
        }
        write!(f, "{}", Counted(board.tests, "test"))?;
        let verdicts = row.verdicts.iter().rev();
        let verdicts =
            verdicts.map(|(verdict, count)| format!("{count} {}", failure::styled(*verdict)));
        let invalid =
            (board.invalid > 0).then(|| format!("{} {}", board.invalid, style::warning("invalid")));
        if board.tests > 0 {
            write!(f, ": {}", verdicts.chain(invalid).collect::<Vec<_>>().join(", "))?;
        }
        if let (Some(((time, _), slowest)), Some((memory, largest))) =
            (&row.slowest, &row.peak_memory)
        {
            write!(f, "\nslowest: {} ms, {slowest}", time.as_millis())?;
            write!(f, "\npeak memory: {}, {largest}", failure::memory(*memory))?;
        }
        if let Some((earned, most)) = board.points(row).filter(|_| *has_all_tests) {
            let by_group = board.columns.iter().zip(board.points_by_group(row));
            let by_group = by_group
                .filter_map(|(it, earned)| Some(format!("{}: {}", it.name, points(earned?))));
            let by_group = by_group.collect::<Vec<_>>().join(", ");
            write!(f, "\npoints: {} of {} ({by_group})", points(earned), points(most))?;
        }
        Ok(())
    }
}
