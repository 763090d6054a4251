//! The source of a program that goes into a new package.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::folder::{Folder, is_plain};
use crate::input::Name;
use crate::process::Program;
use crate::testset::SideFile;

const CPP: &[&str] = &["cpp", "cc", "cxx", "c++", "C"];

/// A source file with the headers that it includes, or a folder of sources.
#[derive(Clone, Debug)]
pub struct SourceCode {
    /// The name of its file or its folder.
    pub(super) name: String,
    pub(super) is_folder: bool,
    /// Its files, by their paths from its folder. A source file is the first.
    pub(super) files: Vec<SideFile>,
}

impl SourceCode {
    /// A program of one file.
    pub fn new(name: impl Into<String>, text: impl Into<Vec<u8>>) -> Self {
        let file = SideFile::new(name, text);
        Self { name: file.name.clone(), is_folder: false, files: vec![file] }
    }

    /// The program that a command runs.
    ///
    /// # Errors
    ///
    /// Why no judge could run it from its source, in words.
    pub fn of_command(command: &[OsString]) -> Result<Self, String> {
        match Self::split_command(command) {
            (path, []) => Self::read(path),
            (path, _) => Err(format!("{} takes arguments", Name::from(path))),
        }
    }

    /// A script for `checktestdata`.
    ///
    /// # Errors
    ///
    /// If it cannot be read.
    pub fn of_script(path: &Path) -> Result<Self, String> {
        let text = fs::read(path).map_err(|error| format!("{}: {error}", Name::from(path)))?;
        Ok(Self::new("validator.ctd", text))
    }

    /// A command's program, which may follow its interpreter, and its arguments.
    pub fn split_command(command: &[OsString]) -> (&Path, &[OsString]) {
        let is_source = |word: &OsString| Program::is_source(word.as_ref());
        match command {
            [tool, script, rest @ ..] if !is_source(tool) && is_source(script) => {
                (script.as_ref(), rest)
            }
            [program, rest @ ..] => (program.as_ref(), rest),
            [] => (Path::new(""), &[]),
        }
    }

    /// Reads a source file or a folder of sources.
    ///
    /// # Errors
    ///
    /// If it is neither, cannot be read, or includes a file from outside its folder.
    pub fn read(path: &Path) -> Result<Self, String> {
        let fault = |reason: &dyn ToString| format!("{}: {}", Name::from(path), reason.to_string());
        Program::check_sources(path).map_err(|_| format!("{} is no source", Name::from(path)))?;
        let name = std::path::absolute(path).ok().and_then(|it| Some(it.file_name()?.to_owned()));
        let name = name.and_then(|it| it.into_string().ok());
        let name = name.ok_or_else(|| fault(&"its name is not plain text"))?;
        let is_folder = path.is_dir();
        let root = if is_folder { path } else { path.parent().unwrap_or(path) };
        let mut waiting = match is_folder {
            true => {
                Folder::new(&path.into(), path.into(), None).map_err(|it| fault(&it))?.all_files("")
            }
            false => vec![PathBuf::from(&name)],
        };
        let mut files = Vec::<SideFile>::new();
        while let Some(file) = waiting.pop() {
            let name = file.to_string_lossy();
            if files.iter().all(|known| known.name != name) {
                let text = fs::read(root.join(&file)).map_err(|it| fault(&it))?;
                let beside = |header| file.with_file_name(header).components().collect::<PathBuf>();
                for header in included_names(&text).map(beside).filter(|it| root.join(it).is_file())
                {
                    if !is_plain(&header) {
                        let header = Name::from(&*header);
                        return Err(fault(&format!("it includes {header}; put that beside it")));
                    }
                    waiting.push(header);
                }
                files.push(SideFile::new(name, text));
            }
        }
        Ok(Self { name, is_folder, files })
    }

    /// Its name without the extension.
    pub(super) fn stem(&self) -> &str {
        self.name.rsplit_once('.').map_or(&self.name, |(stem, _)| stem)
    }

    /// The extension of its source file, or nothing if it is a folder.
    pub(super) fn extension(&self) -> &str {
        self.name.rsplit_once('.').filter(|_| !self.is_folder).map_or("", |(_, it)| it)
    }

    /// Whether it is one source file in C++, which may have headers.
    pub(super) fn is_cpp_file(&self) -> bool {
        CPP.contains(&self.extension())
    }

    /// Whether it is a script for `checktestdata`, which only Kattis runs.
    pub(super) fn is_script(&self) -> bool {
        self.extension() == "ctd"
    }

    /// The extension for one more source file, if it is in C or C++.
    pub(super) fn c_family_extension(&self) -> Option<&'static str> {
        let has = |extensions: &[&str]| {
            let extension = |it: &SideFile| it.name.rsplit_once('.').map(|it| it.1.to_owned());
            self.files.iter().filter_map(extension).any(|it| extensions.contains(&&*it))
        };
        has(CPP).then_some("cpp").or_else(|| has(&["c"]).then_some("c"))
    }

    /// Adds its files to those of a package that has no folders for programs, with its source file
    /// under another name.
    ///
    /// # Errors
    ///
    /// If it is a folder or a script, or another program has a different header of the same name.
    pub(super) fn add_as(&self, name: &str, files: &mut Vec<SideFile>) -> Result<(), String> {
        let ([source, headers @ ..], false) = (&self.files[..], self.is_folder) else {
            return Err(format!("{} is a folder", self.name));
        };
        if self.is_script() {
            return Err("only Kattis runs a .ctd file".into());
        }
        let namesake = |header: &SideFile| files.iter().find(|it| it.name == header.name);
        if let Some(odd) =
            headers.iter().find(|it| namesake(it).is_some_and(|own| own.text != it.text))
        {
            return Err(format!("{} has another {} than the other programs", self.name, odd.name));
        }
        let new: Vec<_> = headers.iter().filter(|it| namesake(it).is_none()).cloned().collect();
        files.push(SideFile::new(name, &*source.text));
        files.extend(new);
        Ok(())
    }
}

/// The names in a source's lines of the form `#include "name"`.
fn included_names(text: &[u8]) -> impl Iterator<Item = &str> {
    text.split(|&byte| byte == b'\n').filter_map(|line| {
        let directive = line.trim_ascii_start().strip_prefix(b"#")?.trim_ascii_start();
        let quoted = directive.strip_prefix(b"include")?.trim_ascii_start().strip_prefix(b"\"")?;
        let name = str::from_utf8(quoted.split(|&byte| byte == b'"').next()?).ok()?;
        Some(name.trim_start_matches("./"))
    })
}
