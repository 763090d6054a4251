//! The table of programs with its audit: as text, as CSV and as a record.

use std::fmt::Write;

use grundy::Name;
use grundy::internal::judge::{Column, Row, State};
use grundy::internal::process;
use grundy::internal::solve::csv_text;
use grundy::internal::{Counted, TableStyle, render_table};
use serde_json::{Value, json};

use super::failure;
use super::lines::milliseconds;
use super::report::Results;
use crate::style;

/// With more groups than this, the text leaves their columns out.
const MAX_COLUMNS: usize = 12;
/// How many names a line of the audit lists.
const MAX_NAMED: usize = 20;

/// Points, with no more digits than they need and no trace of binary fractions.
pub fn points(points: f64) -> f64 {
    (points * 1e4).round() / 1e4
}

/// The verdict of a program's first failing test.
fn verdict(row: &Row) -> String {
    match (row.state, &row.first_failure) {
        (State::CompileError, _) => "CE".into(),
        (_, Some((_, verdict))) => verdict.to_string(),
        (State::Ran, None) if row.passed() > 0 => "AC".into(),
        (State::Ran | State::Unjudged, None) => "none".into(),
    }
}

impl Results {
    /// Whether a program has done as it is meant to, on the tests that it was given.
    pub fn is_as_expected(&self, row: &Row) -> bool {
        let was_ended_early = self.fails_fast && row.first_failure.is_some();
        row.is_as_expected(self.has_all_tests && !was_ended_early)
    }

    fn points(&self, row: &Row) -> Option<f64> {
        self.board.points(row).filter(|_| self.has_all_tests).map(|(earned, _)| points(earned))
    }

    fn survivors(&self) -> Vec<&Name> {
        self.board.rows.iter().filter(|row| row.is_survivor()).map(|row| &row.name).collect()
    }

    fn names_of(&self, rows: &[usize]) -> Vec<&Name> {
        rows.iter().map(|&row| &self.board.rows[row].name).collect()
    }

    /// The groups that get a column. One alone would only repeat the total.
    fn columns(&self) -> &[Column] {
        if self.board.columns.len() > 1 { &self.board.columns } else { &[] }
    }
}

pub fn text(results: &Results) -> String {
    let Results { package, board, .. } = results;
    let columns = Some(results.columns()).filter(|it| it.len() <= MAX_COLUMNS).unwrap_or_default();
    let has_points = board.rows.iter().any(|row| results.points(row).is_some());
    let mut header: Vec<String> = ["program", "verdict", "passed"].map(Into::into).into();
    header.extend(short_names(columns));
    header.extend(has_points.then(|| "points".into()));
    header.extend(["slowest", "of limit", "memory"].map(Into::into));
    let cells = |row: &Row| {
        let mut cells =
            vec![row.name.to_string(), verdict(row), format!("{}/{}", row.passed(), board.tests)];
        cells.extend(columns.iter().enumerate().map(|(index, column)| {
            let cell = row.cell(index);
            let failure = cell.first_failure.map(|it| format!("{it} ")).unwrap_or_default();
            format!("{failure}{}/{}", cell.passed, column.tests)
        }));
        cells.extend(results.points(row).map(|it| it.to_string()));
        cells.extend(match (&row.slowest, &row.peak_memory) {
            (Some(((time, limit), _)), Some((memory, _))) => [
                format!("{} ms", time.as_millis()),
                format!("{:.0}%", 100.0 * time.div_duration_f64(*limit)),
                failure::memory(*memory).to_string(),
            ],
            _ => ["-"; 3].map(Into::into),
        });
        cells
    };
    let table = [header].into_iter().chain(board.rows.iter().map(cells)).collect::<Vec<_>>();
    let table = render_table(&table, TableStyle::Plain);

    // Names are aligned left and may be long, so the first failing test goes after the table.
    let mut lines = table.lines();
    let mut text = package.as_ref().map(|name| format!("{name}\n")).unwrap_or_default();
    writeln!(text, "{}  first failure", lines.next().unwrap_or_default()).ok();
    for (line, row) in lines.zip(&board.rows) {
        let test = row.first_failure.as_ref().map(|(test, _)| test.to_string()).unwrap_or_default();
        let test =
            package.as_ref().and_then(|it| test.strip_prefix(&format!("{it}/"))).unwrap_or(&test);
        writeln!(text, "{}", format!("{line}  {test}").trim_end()).ok();
    }
    let unexpected = board.rows.iter().filter(|row| !results.is_as_expected(row));
    let unexpected: Vec<_> = unexpected.map(|row| &row.name).collect();
    let interrupted = if process::is_interrupted() { "interrupted after " } else { "" };
    let (programs, tests) =
        (Counted(board.rows.len() as u64, "program"), Counted(board.tests, "test"));
    let invalid =
        if board.invalid > 0 { format!(" ({} invalid)", board.invalid) } else { String::new() };
    let result = match unexpected.len() {
        0 => style::passed("all as expected").to_string(),
        count => {
            format!("{}: {}", style::failed(format!("{count} not as expected")), list(&unexpected))
        }
    };
    writeln!(text, "{interrupted}{programs} on {tests}{invalid}: {result}").ok();
    text + &audit(results)
}

fn audit(results: &Results) -> String {
    let (mut text, survivors) = (String::new(), results.survivors());
    if !survivors.is_empty() {
        writeln!(text, "  meant to fail, but caught by no test: {}", list(&survivors)).ok();
    }
    let cover = results.board.catches.cover();
    if results.fails_fast || cover.is_empty() {
        return text;
    }
    for (test, rows) in results.board.catches.sole_catchers() {
        writeln!(text, "  only {test} catches {}", list(&results.names_of(&rows))).ok();
    }
    let tests = Counted(cover.len() as u64, "test");
    writeln!(text, "  {tests} would catch all that the whole set does: {}", list(&cover)).ok();
    text
}

fn list(names: &[&Name]) -> String {
    let mut list: Vec<_> = names.iter().take(MAX_NAMED).map(|name| name.to_string()).collect();
    list.extend((names.len() > MAX_NAMED).then(|| format!("and {} more", names.len() - MAX_NAMED)));
    list.join(", ")
}

/// The names of the columns, without the folders that they all start with.
fn short_names(columns: &[Column]) -> impl Iterator<Item = String> {
    let first = columns.first().map_or("", |column| &column.name);
    let mut folders = first.match_indices('/').map(|(at, _)| &first[..=at]);
    let shared = folders.rfind(|folder| columns.iter().all(|it| it.name.starts_with(folder)));
    let shared = shared.map_or(0, str::len);
    columns.iter().map(move |it| Name::from(it.name.as_bytes()[shared..].to_vec()).to_string())
}

/// What a row says, in the order of the CSV's columns.
fn fields(results: &Results, row: &Row) -> [(&'static str, Value); 11] {
    let name = |name: &Name| Value::from(name.to_text());
    let slowest = row.slowest.as_ref();
    [
        ("program", name(&row.name)),
        ("verdict", verdict(row).into()),
        ("as_expected", results.is_as_expected(row).into()),
        ("passed", row.passed().into()),
        ("tests", results.board.tests.into()),
        ("points", results.points(row).into()),
        ("first_failure", row.first_failure.as_ref().map(|(test, _)| name(test)).into()),
        ("slowest", slowest.map(|(_, test)| name(test)).into()),
        ("cpu_ms", slowest.map(|((time, _), _)| milliseconds(*time)).into()),
        ("time_limit_ms", slowest.map(|((_, limit), _)| milliseconds(*limit)).into()),
        ("memory_bytes", row.peak_memory.as_ref().map(|(bytes, _)| *bytes).into()),
    ]
}

/// One table for all the batches. A group's column holds how many of its tests were passed.
pub fn csv(all: &[Results]) -> String {
    let has_packages = all.iter().any(|results| results.package.is_some());
    let mut groups = Vec::new();
    for column in all.iter().flat_map(Results::columns) {
        groups.extend((!groups.contains(&&column.name)).then_some(&column.name));
    }
    let cell = |value: Value| match value {
        Value::Null => String::new(),
        Value::String(text) => csv_text(&Name::from(text.into_bytes()).to_string()),
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    };
    let mut text = String::new();
    for (results, row) in all.iter().flat_map(|it| it.board.rows.iter().map(move |row| (it, row))) {
        let package =
            has_packages.then(|| ("package", results.package.as_ref().map(Name::to_text).into()));
        let passed_in =
            |group: &&String| results.columns().iter().position(|it| it.name == **group);
        let by_group = groups
            .iter()
            .map(|it| (it.as_str(), passed_in(it).map(|at| row.cell(at).passed).into()));
        let (keys, values): (Vec<_>, Vec<_>) =
            (package.into_iter().chain(fields(results, row)).chain(by_group))
                .map(|(key, value)| (cell(key.into()), cell(value)))
                .unzip();
        if text.is_empty() {
            text = keys.join(",") + "\n";
        }
        text += &(values.join(",") + "\n");
    }
    text
}

pub fn record(results: &Results) -> Value {
    let board = &results.board;
    let texts = |names: Vec<&Name>| Value::from_iter(names.into_iter().map(Name::to_text));
    let row_record = |row: &Row| {
        let mut record = Value::from_iter(fields(results, row));
        let group = |((index, column), earned): ((usize, &Column), Option<f64>)| {
            let earned = earned.filter(|_| results.has_all_tests).map(points);
            json!({ "name": column.name, "passed": row.cell(index).passed, "tests": column.tests, "points": earned })
        };
        record["groups"] =
            board.columns.iter().enumerate().zip(board.points_by_group(row)).map(group).collect();
        record
    };
    let mut record = json!({
        "audit": "programs",
        "table": Value::from_iter(board.rows.iter().map(row_record)),
        "survivors": texts(results.survivors()),
    });
    if !results.fails_fast {
        let catcher = |(test, rows): (&Name, Vec<_>)| json!({ "file": test.to_text(), "programs": texts(results.names_of(&rows)) });
        record["sole_catchers"] = board.catches.sole_catchers().into_iter().map(catcher).collect();
        record["cover"] = texts(board.catches.cover());
    }
    record
}
