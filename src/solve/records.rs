//! Writes answers as text, one line a case, on the workers.

use crate::engine::{Collector, SolvedCases};
use crate::game::text::write_winners;
use crate::game::{Game, Move, Spec};
use crate::input::Name;

/// How answers are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// The winner, as the judge expects it.
    #[default]
    Plain,
    /// The Grundy value.
    Values,
    /// A JSON object a case.
    Jsonl,
    /// A row a case, under a header.
    Csv,
}

/// The collector that writes a line for each case.
#[derive(Clone, Debug)]
pub struct Records {
    format: Format,
    /// Whether a line of winners or values starts with `NAME:CASE: `.
    pub names: bool,
    /// Whether each line has a winning move.
    pub moves: bool,
    /// CSV has the same columns for all games.
    move_columns: Vec<&'static str>,
}

impl Records {
    /// Lines without names or moves, for inputs in any of `games`.
    pub fn new(format: Format, games: &[&dyn Game]) -> Self {
        let move_columns = games.iter().flat_map(|game| game.spec().move_fields).copied().collect();
        Self { format, names: false, moves: false, move_columns }
    }

    /// What comes once, before all lines.
    pub fn header(&self) -> String {
        if self.format != Format::Csv {
            return String::new();
        }
        let move_columns = if self.moves { &self.move_columns[..] } else { &[] };
        [&["file", "case", "game", "winner", "grundy"], move_columns].concat().join(",") + "\n"
    }

    /// The fixed text of a line: before the case number, and after it for each winner.
    fn template(&self, name: &Name, spec: &Spec) -> (Option<String>, [String; 2]) {
        let game = spec.name;
        let separator = if self.names { ": " } else { "" };
        let start = match self.format {
            Format::Plain | Format::Values => self.names.then(|| format!("{name}:")),
            Format::Jsonl => Some(format!("{{\"file\":{},\"case\":", json_text(&name.to_text()))),
            Format::Csv => Some(csv_text(&name.to_string()) + ","),
        };
        let middle = |winner: &str| match self.format {
            Format::Plain => [separator, winner].concat(),
            Format::Values => separator.to_owned(),
            Format::Jsonl => format!(",\"game\":\"{game}\",\"winner\":\"{winner}\",\"grundy\":"),
            Format::Csv => format!(",{game},{winner},"),
        };
        (start, spec.players.map(middle))
    }

    /// The text before each number of a move, the text after them, and the text for no move.
    fn move_template(&self, spec: &Spec) -> (Vec<String>, String, String) {
        let fields = spec.move_fields.iter().enumerate();
        match self.format {
            Format::Plain | Format::Values => (
                spec.move_fields.iter().map(|name| format!(" {name}=")).collect(),
                String::new(),
                String::new(),
            ),
            Format::Jsonl => {
                let key =
                    |(at, name)| format!(",{}\"{name}\":", if at == 0 { "\"move\":{" } else { "" });
                (fields.map(key).collect(), "}".into(), ",\"move\":null".into())
            }
            Format::Csv => {
                let columns = &self.move_columns;
                let first = columns.windows(fields.len()).position(|own| own == spec.move_fields);
                let first = first.expect("the game is one of those that the records are for");
                let commas = |count| ",".repeat(count);
                let after = commas(columns.len() - first - fields.len());
                let before = fields.map(|(at, _)| commas(if at == 0 { first + 1 } else { 1 }));
                (before.collect(), after, commas(columns.len()))
            }
        }
    }
}

impl Collector for Records {
    type Input = Name;
    type Output = Vec<u8>;

    fn add(&self, name: &Name, batch: &SolvedCases<'_>, output: &mut Vec<u8>) {
        let spec = batch.game.spec();
        if self.format == Format::Plain && !self.names && !self.moves {
            return write_winners(spec, batch.values, output);
        }
        let (start, middles) = self.template(name, spec);
        let move_template = self.moves.then(|| self.move_template(spec));
        let mut line = Line(output);
        for (index, value) in batch.values.iter().enumerate() {
            if let Some(start) = &start {
                line.text(start).number(batch.first_case + index as u64);
            }
            line.text(&middles[usize::from(!value.is_win())]);
            if self.format != Format::Plain {
                line.number(value.0);
            }
            if let Some((keys, after, none)) = &move_template {
                match batch.moves[index] {
                    Some(Move(fields)) => {
                        for (key, field) in keys.iter().zip(fields) {
                            line.text(key).number(field);
                        }
                        line.text(after)
                    }
                    None => line.text(none),
                };
            }
            if self.format == Format::Jsonl {
                line.text("}");
            }
            line.text("\n");
        }
    }

    fn bytes_held(output: &Vec<u8>) -> usize {
        output.capacity()
    }

    fn wants_moves(&self) -> bool {
        self.moves
    }
}

struct Line<'a>(&'a mut Vec<u8>);

impl Line<'_> {
    #[inline]
    fn text(&mut self, text: &str) -> &mut Self {
        self.0.extend_from_slice(text.as_bytes());
        self
    }

    #[inline]
    fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.text(itoa::Buffer::new().format(number))
    }
}

fn json_text(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A CSV field that a spreadsheet shows as text, and never runs as a formula.
pub fn csv_text(text: &str) -> String {
    let guard = if text.starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record([[guard, text].concat()]).expect("a vector takes any write");
    let line = writer.into_inner().expect("a vector takes any write");
    String::from_utf8_lossy(&line[..line.len() - 1]).into_owned()
}
