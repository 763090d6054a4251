//! How a file in the statement's layout divides its numbers into lines.

use super::Spec;

/// Follows the lines of an input, and knows how many numbers the current one should hold.
#[derive(Clone, Copy, Debug)]
pub struct ExpectedLines {
    spec: &'static Spec,
    current: Line,
    /// How many items of the case at hand are still to come, the current line's included.
    items_left: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Line {
    CaseCount,
    Header,
    Item,
}

impl ExpectedLines {
    /// At the header of a case.
    pub fn at_header(spec: &'static Spec) -> Self {
        Self { spec, current: Line::Header, items_left: 0 }
    }

    /// At the count of cases.
    pub fn at_case_count(spec: &'static Spec) -> Self {
        Self { current: Line::CaseCount, ..Self::at_header(spec) }
    }

    /// How many numbers the current line should hold.
    #[inline]
    pub fn expected_len(&self) -> u64 {
        match self.current {
            Line::CaseCount => 1,
            Line::Header => self.spec.header.len() as u64,
            Line::Item => self.spec.item.len() as u64,
        }
    }

    /// Takes the number at `index` on the current line. `value` is called only if it matters.
    #[inline]
    pub fn take_number(&mut self, index: u64, value: impl FnOnce() -> u32) {
        if self.current == Line::Header && index == self.spec.item_count_at as u64 {
            self.items_left = value();
        }
    }

    /// How many lines of items come in a row, from the current one on.
    #[inline]
    pub fn items_ahead(&self) -> u32 {
        if self.current == Line::Item { self.items_left } else { 0 }
    }

    /// Moves on by `count` of the [lines of items](Self::items_ahead).
    #[inline]
    pub fn skip_items(&mut self, count: u32) {
        self.items_left -= count;
        self.current = if self.items_left > 0 { Line::Item } else { Line::Header };
    }

    /// Moves on to the next line that holds numbers.
    #[inline]
    pub fn next_line(&mut self) {
        self.skip_items(u32::from(self.current == Line::Item));
    }
}
