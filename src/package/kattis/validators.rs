//! The input validators and the output validator.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{Problem, SCORING_VALIDATOR, SETTINGS};
use crate::input::Name;
use crate::package::folder::Folder;
use crate::package::values::Words;
use crate::package::{Package, PackageError};
use crate::problem::{CheckerSpec, ValidatorSpec};

/// The files in which an output validator reports a score.
const SCORE_FILES: [&str; 2] = ["score.txt", "score_multiplier.txt"];

/// Where a package's validators are on disk.
pub struct Validators {
    input: Vec<PathBuf>,
    output: Option<PathBuf>,
    /// The flags that the output validator gets on every test.
    output_flags: Vec<String>,
}

impl Validators {
    pub fn read(
        folder: &Folder,
        problem: &Problem,
        package: &mut Package,
    ) -> Result<Self, PackageError> {
        let mut input = Vec::new();
        for file in
            [folder.list("input_format_validators")?, folder.list("input_validators")?].concat()
        {
            match file.extension().and_then(|it| it.to_str()) {
                Some("ctd") => input.push(folder.path(file)?),
                Some("viva") => {
                    package.skipped.push(format!("{}: Viva is not supported", Name::from(&*file)));
                }
                _ if is_accessory(&file) => {}
                _ => input.extend(folder.program(file, &mut package.skipped)?),
            }
        }
        let mut output = None;
        if let Some(file) = find_output_validator(folder, problem, package)? {
            let names_score_file = |file| {
                folder.text(file).is_ok_and(|text| SCORE_FILES.iter().any(|it| text.contains(it)))
            };
            // The later versions do not declare this, so only the source can tell. A header may
            // offer scores that the validator never gives.
            let mut sources = folder.all_files(&file).into_iter().filter(|it| !is_accessory(it));
            if !problem.is_legacy() && problem.is("scoring") && sources.any(names_score_file) {
                package.unsupported.push(SCORING_VALIDATOR.into());
            }
            output = folder.program(file, &mut package.unsupported_checker)?;
        }
        Ok(Self { input, output, output_flags: problem.validator_flags.common.clone() })
    }

    pub fn checker(&self, flags: &Words) -> CheckerSpec {
        let flags = [&self.output_flags[..], &flags.common].concat();
        match &self.output {
            Some(program) => CheckerSpec::Kattis(vec![program.into()], flags),
            None => CheckerSpec::KattisDefault(flags),
        }
    }

    pub fn for_input(&self, flags: &Words) -> Vec<ValidatorSpec> {
        let spec = |path: &PathBuf| {
            if path.extension() == Some("ctd".as_ref()) {
                return ValidatorSpec::Checktestdata(path.clone());
            }
            let mut names = [path.file_name(), path.file_stem()].into_iter().flatten();
            let own = names.find_map(|name| flags.by_program.get(name.to_str()?)).unwrap_or(flags);
            ValidatorSpec::Kattis(
                [path.into()].into_iter().chain(own.common.iter().map(OsString::from)).collect(),
            )
        };
        self.input.iter().map(spec).collect()
    }
}

/// Whether a file beside some programs is no program itself.
pub fn is_accessory(file: &Path) -> bool {
    let endings = ["h", "hh", "hpp", "md", "txt", "yaml"];
    file.ends_with("README")
        || file.extension().is_some_and(|ending| endings.iter().any(|it| ending == *it))
}

fn find_output_validator(
    folder: &Folder,
    problem: &Problem,
    package: &mut Package,
) -> Result<Option<PathBuf>, PackageError> {
    let mut programs = Vec::new();
    match &folder.list("output_validator")?[..] {
        [] => programs = folder.list("output_validators")?,
        // The folder is the program itself, but the drafts had the program inside it.
        [only] => programs.push(only.clone()),
        _ => programs.push("output_validator".into()),
    }
    programs.retain(|file| !is_accessory(file));
    let custom = problem.validation.as_ref().filter(|it| it.value.has("custom"));
    match (&programs[..], custom) {
        ([], None) => {}
        ([], Some(custom)) => {
            let reason = "the validation is custom, but output_validators holds no program";
            return Err(folder.error(SETTINGS, reason).at_line(custom.referenced.line()));
        }
        ([first, ..], None) if problem.is_legacy() => {
            let name = Name::from(&**first);
            package.skipped.push(format!("{name}: {SETTINGS} does not say `validation: custom`"));
        }
        ([only], _) => return Ok(Some(only.clone())),
        _ => package.unsupported_checker.push("it has several output validators".into()),
    }
    Ok(None)
}
