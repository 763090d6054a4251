//! Finds the source files of one program, which is a file or a folder.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Language;
use super::language::Kind;
use crate::process::contains;

pub const UNKNOWN_LANGUAGE: &str = "it is in no known language";

/// A program's source files, all in one language. Headers are not among them.
pub struct Sources {
    pub language: &'static Language,
    /// The file in which it starts.
    pub main: PathBuf,
    pub others: Vec<PathBuf>,
    /// Its folder, if it is given as one.
    pub folder: Option<PathBuf>,
}

impl Sources {
    /// The sources at `path`, or `None` if it is no folder and is not named like a source.
    pub fn at(path: &Path) -> Result<Option<Self>, &'static str> {
        if path.is_dir() {
            return Self::in_folder(path).map(Some);
        }
        let file =
            |language| Self { language, main: path.into(), others: Vec::new(), folder: None };
        Ok(Language::of(path).map(file))
    }

    fn in_folder(folder: &Path) -> Result<Self, &'static str> {
        if ["build", "run"].iter().any(|script| folder.join(script).is_file()) {
            return Err("it has a build or run script, which is not supported");
        }
        let is_shown =
            |it: &DirEntry| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".");
        let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown);
        let mut files: Vec<_> =
            entries.flatten().map(DirEntry::into_path).filter(|it| it.is_file()).collect();

        // A script may lie beside the program, so the language is that of the most files.
        let is_in = |file: &Path, language: &Language| {
            Language::of(file).is_some_and(|it| it.name == language.name)
        };
        let count =
            |language: &&Language| files.iter().filter(|file| is_in(file, language)).count();
        let commonest = Language::all().iter().rev().max_by_key(count);
        let language = commonest.filter(|it| count(it) > 0).ok_or(UNKNOWN_LANGUAGE)?;
        files.retain(|file| is_in(file, language));

        let main =
            find_main(&files, language).ok_or("none of its files is named as the main one")?;
        Ok(Self { language, main: files.remove(main), others: files, folder: Some(folder.into()) })
    }
}

/// The index of the file in which the program starts.
fn find_main(files: &[PathBuf], language: &Language) -> Option<usize> {
    let named = |stem| {
        files
            .iter()
            .position(|file| file.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(stem)))
    };
    named("__main__").or_else(|| named("main")).or_else(|| {
        let has_sign = |&at: &usize| {
            fs::read(&files[at]).is_ok_and(|text| contains(&text, language.main_sign))
        };
        let signed: Vec<_> = (0..files.len()).filter(has_sign).collect();
        match (&signed[..], &language.kind) {
            (&[only], _) => Some(only),
            // A compiler has its own message for a program with no start, or with two.
            (_, Kind::Compiled(_)) => Some(signed.first().copied().unwrap_or(0)),
            _ => (files.len() == 1).then_some(0),
        }
    })
}
