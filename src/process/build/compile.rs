//! Compiles one source: takes it from the cache, or searches for the flags that it needs.

use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::time::SystemTime;
use std::{env, fs, io, path};

use super::cache::{Artifact, Cache, Fingerprint, Key};
use super::language::{Compiler, LINK_ERRORS};
use super::tool::{SourceFile, as_argument, fill};
use super::workspace::Workspace;
use crate::process::command::Command;
use crate::process::scratch::RunFolder;
use crate::process::{Error, contains};

/// The arguments that precompile a header. The path of the result follows them.
const HEADER_FILES: &[&str] = &["-c", "-xc++-header", "{source}", "-o"];

/// One source, and the compiler that the environment selects for it.
pub struct Compilation<'a> {
    source: &'a SourceFile<'a>,
    compiler: &'static Compiler,
    /// The compiler's command.
    tool: Vec<String>,
    is_clang: bool,
    user_flags: Vec<String>,
    cache: Option<Cache>,
    /// Covers the compiler and all its settings, but not the source.
    key: Key,
}

/// One call of the compiler.
#[derive(Default)]
struct Invocation<'a> {
    flags: Vec<&'a str>,
    files: &'a [&'a str],
    /// A name and a text to compile in the scratch folder, in place of the source file.
    text: Option<(String, &'a [u8])>,
    /// The header that the invocation is to precompile.
    header: Option<&'a str>,
    /// The precompiled header that it may use.
    precompiled: Option<&'a Artifact>,
    /// Where to keep the result in the cache.
    key: Option<Key>,
}

enum Outcome {
    Built(Artifact),
    /// The compiler's messages.
    Rejected(Vec<u8>),
}

impl<'a> Compilation<'a> {
    pub fn new(source: &'a SourceFile<'a>, compiler: &'static Compiler) -> Result<Self, Error> {
        let mut tool = words_in(compiler.tool_variable, source)?;
        if tool.is_empty() {
            tool.push(source.language.tool.into());
        }
        let user_flags = words_in(compiler.flags_variable, source)?;
        let executable = source.find_tool(tool[0].as_ref())?;
        let stamp = executable.metadata().ok().map(|it| (it.ino(), it.len(), it.modified().ok()));
        let mut version = Vec::new();
        if let Some(args) = compiler.version {
            let words = tool.iter().map(String::as_str).chain(args.iter().copied());
            version = source.ask_version(words.map(String::from).collect())?;
        }

        let variables: Vec<_> = compiler.other_variables.iter().map(env::var_os).collect();
        // The user's settings may hold relative paths.
        let has_settings =
            tool.len() > 1 || !user_flags.is_empty() || variables.iter().any(Option::is_some);
        let folder = env::current_dir().ok().filter(|_| has_settings);
        let options = source.options;
        let key = Key::of((executable, stamp, &version, &tool, &user_flags, variables, folder))
            .with((compiler.flags, compiler.files, compiler.dialects, compiler.remedies))
            .with((options.sanitize.then_some(compiler.sanitizers), options.sandbox.is_some()));
        let cache = options.cache.as_deref().and_then(Cache::open);
        let is_clang = contains(&version, "clang");
        Ok(Self { source, compiler, tool, is_clang, user_flags, cache, key })
    }

    pub fn run(&self) -> Result<Artifact, Error> {
        let key = self.source_key();
        if let Some(artifact) = key.and_then(|key| self.find(key)) {
            return Ok(artifact);
        }
        let has_chosen_dialect = self.user_flags.iter().any(|flag| flag.starts_with("-std="));
        let count = if has_chosen_dialect { 1 } else { self.compiler.dialects.len() };
        let static_flags = self.static_flags()?;
        let mut best: Option<Vec<u8>> = None;
        for (index, dialect) in self.compiler.dialects[..count].iter().enumerate() {
            // Precompiling takes seconds, and pays only for a dialect that will be used again.
            let precompiled = self.precompiled_header(dialect, index == 0)?;
            // Files that refer to one another have the right names already.
            let entry = self.compiler.entry.filter(|_| self.source.others.is_empty());
            let entry = entry.map(|entry| entry(&self.source.text));
            let invocation = Invocation {
                flags: [dialect, static_flags].concat(),
                files: self.compiler.files,
                text: entry.map(|entry| (entry.file_name, &self.source.text[..])),
                precompiled: precompiled.as_ref(),
                key,
                ..Invocation::default()
            };
            match self.compile_with_remedies(invocation, static_flags)? {
                Outcome::Built(artifact) => {
                    if precompiled.is_none() && index > 0 {
                        self.precompiled_header(dialect, true)?;
                    }
                    return Ok(artifact);
                }
                // The source has compiled, so another dialect would not help.
                Outcome::Rejected(messages) if is_link_error(&messages) => {
                    return Err(self.source.build_error(messages));
                }
                // The dialect that gets furthest is most likely the one that the author meant.
                Outcome::Rejected(messages) => {
                    let line = self.error_line(&messages);
                    if best.as_ref().is_none_or(|best| line > self.error_line(best)) {
                        best = Some(messages);
                    }
                }
            }
        }
        Err(self.source.build_error(best.unwrap_or_default()))
    }

    /// The key of the source's build, or `None` if the build must not be kept.
    fn source_key(&self) -> Option<Key> {
        let SourceFile { text, absolute_path, others, .. } = self.source;
        let mentions =
            |it: &str| contains(text, it) || others.iter().any(|(_, text)| contains(text, it));
        // The compiler does not report the files that the assembler reads.
        if mentions(".incbin") {
            return None;
        }
        // Nor does it report a header that it looked for and did not find.
        let mut folders: Vec<_> = self.source.include_folders().collect();
        if ["include \"", "include\"", "__has_include"].into_iter().any(mentions) {
            folders.push(absolute_path.parent()?);
            folders.extend(others.iter().filter_map(|(path, _)| path.parent()));
        }
        let entries = folders.iter().flat_map(fs::read_dir).flatten().flatten();
        let mut neighbours: Vec<_> =
            entries.map(|entry| path::absolute(entry.path()).ok()).collect();
        neighbours.sort();
        Some(self.key.with((absolute_path, text, others, neighbours)))
    }

    fn find(&self, key: Key) -> Option<Artifact> {
        let artifact = self.cache.as_ref()?.find(key)?;
        // A source that includes an answer may have been built while that answer was not hidden.
        let is_hidden = |input: &Fingerprint| {
            self.source.options.sandbox.as_ref().is_some_and(|it| it.hides(input.path()))
        };
        (!artifact.inputs.iter().any(is_hidden)).then_some(artifact)
    }

    /// The flags for static linking, if that works with this compiler and these settings.
    fn static_flags(&self) -> Result<&'static [&'static str], Error> {
        let linking = self.compiler.static_linking.as_ref();
        let Some(linking) = linking.filter(|_| !self.source.options.sanitize) else {
            return Ok(&[]);
        };
        let key = self.key.with((linking.flags, linking.probe));
        let invocation = Invocation {
            flags: linking.flags.to_vec(),
            files: self.compiler.files,
            text: Some(("probe".into(), linking.probe.as_bytes())),
            key: Some(key),
            ..Invocation::default()
        };
        let works =
            self.find(key).is_some() || matches!(self.compile(&invocation)?, Outcome::Built(_));
        Ok(if works { linking.flags } else { &[] })
    }

    /// The common header, precompiled for a dialect, if the source includes it.
    fn precompiled_header(
        &self,
        dialect: &[&str],
        may_build: bool,
    ) -> Result<Option<Artifact>, Error> {
        // Clang does not look for precompiled headers on the include path.
        let is_useful = |header: &&str| {
            self.cache.is_some() && !self.is_clang && contains(&self.source.text, header)
        };
        let Some(header) = self.compiler.common_header.filter(is_useful) else { return Ok(None) };
        let key = self.key.with((header, dialect));
        let found = self.find(key);
        if found.is_some() || !may_build {
            return Ok(found);
        }
        let text = format!("#include <{header}>\n");
        let invocation = Invocation {
            flags: dialect.to_vec(),
            files: HEADER_FILES,
            text: Some(("header".into(), text.as_bytes())),
            header: Some(header),
            key: Some(key),
            ..Invocation::default()
        };
        Ok(match self.compile(&invocation)? {
            Outcome::Built(artifact) => Some(artifact),
            Outcome::Rejected(_) => None,
        })
    }

    /// Compiles, and tries again for as long as an error suggests another flag.
    fn compile_with_remedies(
        &self,
        mut invocation: Invocation<'_>,
        static_flags: &[&str],
    ) -> Result<Outcome, Error> {
        loop {
            let outcome = self.compile(&invocation)?;
            let Outcome::Rejected(messages) = &outcome else { return Ok(outcome) };
            let mut remedies = self.compiler.remedies.iter();
            let remedy = remedies
                .find(|(sign, flag)| contains(messages, sign) && !invocation.flags.contains(flag));
            let is_static = invocation.flags.iter().any(|flag| static_flags.contains(flag));
            match remedy {
                Some((_, flag)) => invocation.flags.push(flag),
                // A global with the name of a library function can clash only in a static link.
                None if is_static && is_link_error(messages) => {
                    invocation.flags.retain(|flag| !static_flags.contains(flag));
                }
                None => return Ok(outcome),
            }
        }
    }

    fn compile(&self, invocation: &Invocation<'_>) -> Result<Outcome, Error> {
        let started = SystemTime::now();
        let folder = RunFolder::create().map_err(Error::Launcher)?;
        let workspace = Workspace::new(folder.scratch());
        let command = self.prepare(invocation, &workspace).map_err(Error::Launcher)?;
        let (run, _connection) = self.source.run_tool(command, folder)?;
        if run.failure.is_some() {
            return Ok(Outcome::Rejected(workspace.strip_from(&run.stderr)));
        }
        // A cache that is full or damaged must not stop the build from being used.
        let store = || {
            let (cache, key) = (self.cache.as_ref()?, invocation.key?);
            cache
                .store(
                    key,
                    &workspace.out,
                    workspace.inputs(invocation.precompiled, &run, started)?,
                )
                .ok()
        };
        let artifact = store().map_or_else(|| Artifact::temporary(&workspace.out), Ok);
        artifact.map(Outcome::Built).map_err(Error::Launcher)
    }

    /// Fills the scratch folder for an invocation, and gives its command.
    fn prepare(&self, invocation: &Invocation<'_>, workspace: &Workspace) -> io::Result<Command> {
        fs::create_dir(&workspace.out)?;
        let mut source = self.source.argument();
        if let Some((name, text)) = &invocation.text {
            source = workspace.scratch.join(name);
            fs::write(&source, text)?;
        }
        let placeholders = [
            ("{source}", &*source),
            ("{out}", &workspace.out),
            ("{scratch}", &workspace.scratch),
            ("{depfile}", &workspace.depfile),
        ];
        let sanitizers = if self.source.options.sanitize { self.compiler.sanitizers } else { &[] };
        let is_one_file = invocation.text.is_some() || self.source.others.is_empty();
        let (more_flags, others) = match self.compiler.flags_for_several {
            Some(flags) if !is_one_file => (flags, &self.source.others[..]),
            _ => (self.compiler.flags_for_one, &[][..]),
        };
        let mut command = Command::new(&self.tool);
        for word in
            [self.compiler.flags, more_flags, sanitizers, &invocation.flags, invocation.files]
                .concat()
        {
            command.args.push(fill(word, &placeholders));
            if word == "{source}" {
                command.args.extend(others.iter().map(|(path, _)| as_argument(path).into()));
            }
        }
        if let Some(header) = invocation.header {
            // GCC reads the plain file wherever it cannot use the precompiled one, as after a
            // `#define` that changes the header's meaning.
            let plain = workspace.out.join(header);
            fs::create_dir_all(plain.parent().unwrap_or(&workspace.out))?;
            fs::write(&plain, format!("#include_next <{header}>\n"))?;
            command.args.push(plain.with_added_extension("gch").into());
        }
        command.args.extend(self.user_flags.iter().map(OsString::from));
        if let Some(flag) = self.compiler.include_flag.filter(|_| invocation.text.is_none()) {
            let folders = self.source.include_folders();
            command.args.extend(folders.flat_map(|it| [flag.into(), as_argument(it).into()]));
        }
        if let Some(precompiled) = invocation.precompiled {
            command.args.extend(["-I".into(), precompiled.folder.clone().into()]);
            command.own_files.push(precompiled.folder.clone());
        }
        let env = self.compiler.env.iter();
        command.env.extend(env.map(|&(name, value)| (name, fill(value, &placeholders))));
        Ok(command)
    }

    /// The first line of the source that the messages point at, or 0.
    fn error_line(&self, messages: &[u8]) -> u64 {
        let name = self.source.path.file_name().unwrap_or_default().to_string_lossy();
        let messages = String::from_utf8_lossy(messages);
        let place = format!("{name}:");
        let mut lines = messages.split(&place).skip(1).filter_map(|rest| rest.split(':').next());
        lines.find_map(|line| line.parse().ok()).unwrap_or(0)
    }
}

fn is_link_error(messages: &[u8]) -> bool {
    LINK_ERRORS.iter().any(|sign| contains(messages, sign))
}

/// The words in an environment variable, split as a shell would split them.
fn words_in(variable: Option<&str>, source: &SourceFile<'_>) -> Result<Vec<String>, Error> {
    let Some(variable) = variable else { return Ok(Vec::new()) };
    let value = env::var_os(variable).unwrap_or_default();
    value.to_str().and_then(shlex::split).ok_or_else(|| {
        Error::start(source.path, format!("{variable} must be UTF-8, with its quotes closed"))
    })
}
