//! Names the files of a set of tests that is being written.

/// The file that gives each subtask's limits, in the layouts that have no place for them.
pub const SUBTASK_LIMITS: &str = "subtask-limits.yaml";

/// A test that is about to be written.
#[derive(Clone, Copy, Debug)]
pub struct NewTest<'a> {
    /// The index of its group, or `None` for a sample. A set without groups has the one group 0.
    pub group: Option<usize>,
    /// What it is for, on one line.
    pub about: &'a str,
    /// How many bytes its answer has.
    pub answer_len: u64,
}

/// The paths of a test's files within its set.
#[derive(Clone, Debug)]
pub struct TestNames {
    pub input: String,
    pub answer: String,
    /// The file that says what it is for, if the layout has one.
    pub about: Option<String>,
}

/// A file of a set that belongs to no test.
#[derive(Clone, Debug)]
pub struct SideFile {
    pub name: String,
    pub text: Vec<u8>,
    /// Whether the user is to fill it in, so that it must never replace a file.
    pub is_placeholder: bool,
}

impl SideFile {
    pub fn new(name: impl Into<String>, text: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), text: text.into(), is_placeholder: false }
    }
}

/// One layout of a set. It is given the groups' tests in order, and writes nothing itself.
pub trait SetWriter {
    /// Names the files of the next test, or gives `None` if there is no place for such a test.
    fn add(&mut self, test: NewTest<'_>) -> Option<TestNames>;

    /// The set's other files, once all the tests are in. What the user must know goes into `notes`.
    fn finish(&mut self, _notes: &mut Vec<String>) -> Vec<SideFile> {
        Vec::new()
    }

    /// The folder in which a judge runs every test that it finds, if there is one.
    fn searched_folder(&self) -> Option<&'static str> {
        None
    }
}

/// Tests in one folder, numbered from 1.
#[derive(Clone, Copy, Debug)]
pub struct FlatWriter {
    /// How many digits a number has, if it has leading zeros.
    width: Option<usize>,
    count: u64,
}

impl FlatWriter {
    /// `01.in` and `01.ans`, with enough digits for `max_tests`.
    pub fn plain(max_tests: u64) -> Self {
        Self { width: Some(number_width(max_tests)), count: 0 }
    }

    /// `1.in` and `1.out`.
    pub fn numbered() -> Self {
        Self { width: None, count: 0 }
    }
}

impl SetWriter for FlatWriter {
    fn add(&mut self, test: NewTest<'_>) -> Option<TestNames> {
        test.group?;
        self.count += 1;
        let (stem, extension) = match self.width {
            Some(width) => (format!("{:0width$}", self.count), "ans"),
            None => (self.count.to_string(), "out"),
        };
        let (input, answer) = (format!("{stem}.in"), format!("{stem}.{extension}"));
        Some(TestNames { input, answer, about: None })
    }

    fn searched_folder(&self) -> Option<&'static str> {
        self.width.is_none().then_some("")
    }
}

/// How many digits the numbers up to `max` are padded to, so that they sort as text.
pub fn number_width(max: u64) -> usize {
    max.to_string().len().max(2)
}
