//! Holds the inputs of a piped archive back until their answer files come.
//!
//! Such an input cannot be read again, so the editorial method must confirm its values as it passes.
//! That method is slow. But once the answer file is known, only the cases that it disputes need it.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Cursor, Read};

use crate::input::{Name, Source};
use crate::problem::{Queued, Winners};
use crate::testset::Layout;

/// The most bytes of inputs that wait. Past that, the oldest go on without their answers.
const MAX_BYTES: u64 = 64 << 20;
/// Each waiting input counts as this many bytes more than it has, which bounds how many there are.
const INPUT_OVERHEAD_BYTES: u64 = 512;

/// Hands an input on to the engine.
pub type Push<'a> = &'a mut dyn FnMut(Queued, io::Result<Source<'static, '_>>);

/// What the files of one test have in common.
type Key = Vec<u8>;

/// The inputs that wait, and the answer files whose inputs have not left yet.
pub struct Backlog<'a> {
    layout: &'a Layout,
    max_bytes: u64,
    /// The inputs by their places, and so the oldest first.
    inputs: BTreeMap<usize, Waiting>,
    bytes: u64,
    place_of_key: HashMap<Key, usize>,
    answers: HashMap<Key, Vec<Winners>>,
    last_key: Key,
}

struct Waiting {
    key: Key,
    queued: Queued,
    source: Source<'static, 'static>,
    bytes: u64,
}

impl<'a> Backlog<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let (inputs, bytes, place_of_key, answers, last_key) = Default::default();
        Self { layout, max_bytes: MAX_BYTES, inputs, bytes, place_of_key, answers, last_key }
    }

    /// Takes an input that cannot be read again.
    pub fn add_input(&mut self, mut queued: Queued, source: Source<'static, '_>, push: Push<'_>) {
        let key = self.turn_to(&queued.file.name, push);
        queued.claims = Some(Vec::new());
        let (len, source) = match source {
            // This is a whole pipe, so no answer file follows in it.
            source @ Source::Stream(_) if !queued.file.is_archived => {
                return push(queued, Ok(source));
            }
            // It keeps all of the zip that it may lie in alive, so only one such input can wait.
            Source::Compressed(it) => (self.max_bytes / 2, Source::Compressed(it.unopened())),
            // Bytes are copied too, for the same reason.
            source => {
                let (mut stream, mut start) = (source.into_stream(), Vec::new());
                if let Err(error) = (&mut stream).take(self.max_bytes).read_to_end(&mut start) {
                    return push(queued, Err(error));
                }
                if start.len() as u64 == self.max_bytes {
                    let whole = stream.map(|rest| Cursor::new(start).chain(rest));
                    return push(queued, Ok(Source::Stream(whole)));
                }
                (start.len() as u64, Source::Bytes(start.into()))
            }
        };
        let bytes = len + INPUT_OVERHEAD_BYTES;
        self.bytes += bytes;
        self.place_of_key.insert(key.clone(), queued.place);
        self.inputs.insert(queued.place, Waiting { key, queued, source, bytes });
        self.shrink_to(self.max_bytes, push);
    }

    /// Takes what the answer file of this name says.
    pub fn add_answer(&mut self, name: &Name, answer: Winners, push: Push<'_>) {
        let key = self.turn_to(name, push);
        self.answers.entry(key).or_default().push(answer);
    }

    /// Hands on the inputs that are left.
    pub fn finish(mut self, push: Push<'_>) {
        self.shrink_to(0, push);
    }

    /// Gives the key of the next file. If that is of another test, the last test's input leaves
    /// if it has an answer. It has stayed this long because a second answer file may follow the first.
    fn turn_to(&mut self, name: &Name, push: Push<'_>) -> Key {
        let key = self.layout.key_in_own_case(name.as_bytes());
        let last = std::mem::replace(&mut self.last_key, key.clone());
        if last != key
            && self.answers.contains_key(&last)
            && let Some(&place) = self.place_of_key.get(&last)
        {
            self.release(place, push);
        }
        key
    }

    fn shrink_to(&mut self, max_bytes: u64, push: Push<'_>) {
        while self.bytes > max_bytes
            && let Some(&oldest) = self.inputs.keys().next()
        {
            self.release(oldest, push);
        }
    }

    fn release(&mut self, place: usize, push: Push<'_>) {
        let Waiting { key, queued, source, bytes } = self.inputs.remove(&place).expect("it waits");
        self.bytes -= bytes;
        self.place_of_key.remove(&key);
        let claims = Some(self.answers.remove(&key).unwrap_or_default());
        push(Queued { claims, ..queued }, Ok(source));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::{Compressed, Stream};
    use crate::testset::TestFile;

    /// Passes files of these names and lengths through a backlog with room for two inputs of 1,000
    /// bytes. For each input as it leaves: its name, and how many winners its answer files give.
    fn pass(files: &[(&str, u64)]) -> Vec<(String, u64)> {
        let (layout, mut left) = (Layout::default(), Vec::new());
        let mut backlog = Backlog { max_bytes: 4000, ..Backlog::new(&layout) };
        let push: Push<'_> = &mut |queued, source| {
            let text = source.unwrap().into_bytes(u64::MAX).unwrap();
            assert_eq!(text.len() as u64, files[queued.place].1);
            left.push((
                queued.file.name.to_string(),
                queued.claims.unwrap().iter().map(Winners::count).sum(),
            ));
        };
        for (place, &(name, len)) in files.iter().enumerate() {
            let (is_input, is_compressed) = (name.contains(".in"), name.ends_with(".gz"));
            let name = Name::from(name.as_bytes().to_vec());
            if is_input {
                let file = TestFile::named(name);
                let mut queued = Queued { place, file, claims: None };
                queued.file.is_archived = true;
                let open = move || io::repeat(b' ').take(len);
                let source = match is_compressed {
                    true => Source::Compressed(Compressed::new(len, open)),
                    false => Source::Stream(Stream::new(open())),
                };
                backlog.add_input(queued, source, push);
            } else {
                let mut winners = Winners::default();
                (0..len).for_each(|_| winners.push(0));
                backlog.add_answer(&name, winners, push);
            }
        }
        backlog.finish(push);
        left
    }

    fn expect(files: &[(&str, u64)], left: &[(&str, u64)]) {
        assert_eq!(pass(files), Vec::from_iter(left.iter().map(|&(name, n)| (name.to_owned(), n))));
    }

    #[test]
    fn an_input_leaves_with_its_answer_whichever_comes_first() {
        let files = [("a.ans", 1), ("b.in", 9), ("c.in", 9), ("a.in", 9), ("c.out", 3)];
        expect(&files, &[("a.in", 1), ("b.in", 0), ("c.in", 3)]);
    }

    #[test]
    fn it_stays_for_all_the_answer_files_beside_it() {
        let files =
            [("a.ans", 1), ("a.in", 9), ("a.out", 2), ("b.in", 9), ("b.ans", 4), ("b.out", 8)];
        expect(&files, &[("a.in", 3), ("b.in", 12)]);
    }

    #[test]
    fn without_room_the_oldest_input_leaves_with_no_answer() {
        let files = [("a.in", 1000), ("b.in", 1000), ("c.in", 1000), ("b.ans", 2), ("a.ans", 1)];
        expect(&files, &[("a.in", 0), ("b.in", 2), ("c.in", 0)]);
    }

    #[test]
    fn only_one_compressed_input_waits() {
        let files = [("a.in.gz", 9), ("b.in.gz", 9), ("b.ans", 2), ("a.ans", 1)];
        expect(&files, &[("a.in.gz", 0), ("b.in.gz", 2)]);
    }

    #[test]
    fn an_input_that_is_too_long_to_wait_leaves_whole() {
        let files = [("a.in", 9), ("b.in", 5000), ("b.ans", 2), ("a.ans", 1)];
        expect(&files, &[("b.in", 0), ("a.in", 1)]);
    }
}
