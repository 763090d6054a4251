//! The tests below `data`, with the settings that each folder hands down to those in it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_saphyr::Spanned;

use super::Problem;
use super::validators::Validators;
use crate::package::folder::Folder;
use crate::package::values::{Points, Words};
use crate::package::{Package, PackageError};

/// What `test_group.yaml`, the older `testdata.yaml` or a test's own file says.
#[derive(Clone, Default, Deserialize)]
pub struct Settings {
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<Words>,
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Words>,
    args: Option<Words>,

    grading: Option<String>,
    pub grader_flags: Option<Words>,
    pub on_reject: Option<String>,
    pub accept_score: Option<Points>,
    pub reject_score: Option<f64>,

    #[serde(alias = "score")]
    pub max_score: Option<Spanned<String>>,
    #[serde(alias = "aggregation")]
    pub score_aggregation: Option<Spanned<String>>,
    #[serde(alias = "require-pass")]
    pub require_pass: Option<Spanned<Words>>,
    /// The drafts had the last three keys under this one.
    scoring: Option<Box<Settings>>,
}

impl Settings {
    /// Fills the gaps from the folder above. A group's share of the points is its own.
    fn inheriting(self, above: &Self) -> Self {
        let (above, scoring) = (above.clone(), *self.scoring.unwrap_or_default());
        Self {
            input_validator_args: self.input_validator_args.or(above.input_validator_args),
            output_validator_args: self.output_validator_args.or(above.output_validator_args),
            args: self.args.or(above.args),
            grading: self.grading.or(above.grading),
            grader_flags: self.grader_flags.or(above.grader_flags),
            on_reject: self.on_reject.or(above.on_reject),
            accept_score: self.accept_score.or(above.accept_score),
            reject_score: self.reject_score.or(above.reject_score),
            max_score: self.max_score.or(scoring.max_score),
            score_aggregation: self.score_aggregation.or(scoring.score_aggregation),
            require_pass: self.require_pass.or(scoring.require_pass),
            scoring: None,
        }
    }
}

/// A folder that has tests below it.
pub struct Node {
    /// Its path below `data`.
    pub name: String,
    pub settings: Settings,
    /// The file that its own settings are in.
    pub settings_file: PathBuf,
    /// The indices of all the tests below it.
    pub tests: Range<usize>,
    /// The indices of the tests that are in none of its children.
    pub own_tests: Vec<usize>,
    pub children: Vec<Node>,
}

/// Adds the tests to the package, and gives the tree of their folders.
pub fn read(
    folder: &Folder,
    problem: &Problem,
    validators: &Validators,
    package: &mut Package,
) -> Result<Node, PackageError> {
    let accept_score = problem.grading.as_ref().and_then(|it| it.accept_score);
    let settings = Settings { accept_score, ..Settings::default() };
    Reader { folder, validators, package, open: Vec::new() }.node(Path::new("data"), &settings)
}

struct Reader<'a> {
    folder: &'a Folder,
    validators: &'a Validators,
    package: &'a mut Package,
    /// The folders that are being read, without links.
    open: Vec<Option<PathBuf>>,
}

impl Reader<'_> {
    fn node(&mut self, path: &Path, above: &Settings) -> Result<Node, PackageError> {
        let folder = self.folder;
        let mut entries = folder.list(path)?;
        let real_path = folder.path(path).ok().and_then(|it| it.canonicalize().ok());
        if self.open.contains(&real_path) {
            return Err(folder.error(path, "it is a link to a folder that it lies in"));
        }
        if self.open.is_empty() {
            entries.retain(|it| it.ends_with("sample") || it.ends_with("secret"));
        }
        self.open.push(real_path);

        let current = path.join("test_group.yaml");
        let settings_file = if folder.has(&current) { current } else { path.join("testdata.yaml") };
        let settings = folder.yaml::<Settings>(&settings_file)?.inheriting(above);
        if settings.grading.as_deref() == Some("custom") {
            self.refuse("it has a custom grader");
        }
        let (first, mut own_tests, mut children) =
            (self.package.tests.len(), Vec::new(), Vec::new());
        for entry in entries {
            match entry.extension().and_then(|it| it.to_str()) {
                Some("files") => self.refuse("its tests come with files for the program to open"),
                _ if folder.path(&entry)?.is_dir() => children.push(self.node(&entry, &settings)?),
                Some("in") => {
                    own_tests.push(self.package.tests.len());
                    self.add_test(&entry, &settings)?;
                }
                Some("ans") if !folder.has(entry.with_extension("in")) => {
                    return Err(folder.error(entry, "it is an answer without an input"));
                }
                _ => {}
            }
        }
        self.open.pop();
        children.retain(|child| !child.tests.is_empty());
        let name = path.strip_prefix("data").unwrap_or(path).to_string_lossy().into();
        Ok(Node {
            name,
            settings,
            settings_file,
            tests: first..self.package.tests.len(),
            own_tests,
            children,
        })
    }

    fn add_test(&mut self, input: &Path, above: &Settings) -> Result<(), PackageError> {
        let settings =
            self.folder.yaml::<Settings>(input.with_extension("yaml"))?.inheriting(above);
        if settings.args.is_some_and(|args| !args.common.is_empty()) {
            self.refuse("its tests give the program arguments");
        }
        let mut test = self.folder.test(input, input.with_extension("ans"))?;
        test.checker = self.validators.checker(&settings.output_validator_args.unwrap_or_default());
        test.validators =
            self.validators.for_input(&settings.input_validator_args.unwrap_or_default());
        self.package.tests.push(test);
        Ok(())
    }

    fn refuse(&mut self, feature: &str) {
        if !self.package.unsupported.iter().any(|it| it == feature) {
            self.package.unsupported.push(feature.into());
        }
    }
}
