//! A game's names and the layout of its files.

use crate::support::nimber::Nimber;

/// The most edges or rectangles in a case.
pub const MAX_ITEMS: u32 = 50_000_000;

/// A game's names and the layout of its files: a case is a header line, then a line for each item.
#[derive(Debug)]
pub struct Spec {
    /// What the command line and the records call it.
    pub name: &'static str,
    /// Other names that the command line takes.
    pub aliases: &'static [&'static str],
    /// Who moves first, and who second.
    pub players: [&'static str; 2],
    /// Whether a file starts with its count of cases.
    pub case_count: CaseCount,
    /// The names of the numbers in a header.
    pub header: &'static [&'static str],
    /// Which number of the header counts the items.
    pub item_count_at: usize,
    /// What an item is called.
    pub item_noun: &'static str,
    /// The names of the numbers in an item.
    pub item: &'static [&'static str],
    /// The names of the numbers in a [`Move`](super::Move).
    pub move_fields: &'static [&'static str],
}

/// Whether a file starts with its count of cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaseCount {
    /// Always.
    Required,
    /// Only if its first line holds a single number. The judge's own files have none.
    Optional,
}

impl Spec {
    /// Who wins a position of this value.
    pub fn winner(&self, value: Nimber) -> &'static str {
        self.players[usize::from(!value.is_win())]
    }

    /// How many numbers a case of `items` items has.
    #[inline]
    pub fn case_len(&self, items: u32) -> usize {
        self.lengths().case(items)
    }

    /// The whole cases that `numbers` starts with.
    pub fn cases<'a>(&self, numbers: &'a [u32]) -> Cases<'a> {
        Cases { lengths: self.lengths(), rest: numbers }
    }

    #[inline]
    fn lengths(&self) -> Lengths {
        let (header, item) = (self.header.len() as u8, self.item.len() as u8);
        Lengths { header, item, item_count_at: self.item_count_at }
    }
}

/// What hopping from case to case needs of a [`Spec`], small enough to stay in registers.
#[derive(Clone, Copy, Debug)]
struct Lengths {
    header: u8,
    item: u8,
    item_count_at: usize,
}

impl Lengths {
    #[inline]
    fn case(self, items: u32) -> usize {
        let len = u64::from(self.header) + u64::from(self.item) * u64::from(items);
        len.try_into().unwrap_or(usize::MAX)
    }
}

/// Cases that lie back to back. See [`Spec::cases`].
#[derive(Clone, Debug)]
pub struct Cases<'a> {
    lengths: Lengths,
    rest: &'a [u32],
}

impl<'a> Cases<'a> {
    /// The next case, if it is `wanted`. Otherwise it stays the next.
    #[inline]
    pub fn next_if(&mut self, wanted: impl FnOnce(&[u32]) -> bool) -> Option<&'a [u32]> {
        let mut after = self.clone();
        let case = after.next().filter(|case| wanted(case))?;
        *self = after;
        Some(case)
    }
}

impl<'a> Iterator for Cases<'a> {
    type Item = &'a [u32];

    #[inline]
    fn next(&mut self) -> Option<&'a [u32]> {
        let items = *self.rest.get(self.lengths.item_count_at)?;
        self.rest.split_off(..self.lengths.case(items))
    }
}
