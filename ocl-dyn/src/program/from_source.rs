//! Building OpenCL C.

use std::path::PathBuf;

use super::build::{Build, Recipe, Unit};
use super::cache::{self, Key};
use super::source::{self, Answers, Resolved, Source, Sources};
use super::{BuildOpt, likely_types};
use crate::Result;
use crate::core::{self, CompilerOptions, Provenance, UnbuiltProgram};

/// OpenCL C in memory, which is decoded when it is built.
#[derive(Clone)]
pub(super) struct Text {
    pub(super) name: Option<String>,
    pub(super) bytes: Vec<u8>,
}

impl std::fmt::Debug for Text {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Text")
            .field(&self.name)
            .field(&String::from_utf8_lossy(&self.bytes))
            .finish()
    }
}

impl Recipe {
    /// Reads the prelude, the files and the strings, in that order. `options` are this recipe's.
    pub(super) fn sources(&self, options: &CompilerOptions) -> Result<Sources> {
        let forced = options.included_files().map(Source::including);
        let prelude = self.options.iter().filter_map(BuildOpt::as_prelude).zip(1..);
        let prelude = prelude.map(|(text, n)| Source::unnamed("prelude", n, text.as_bytes()));
        let files = self.files.iter().map(|path| Source::from_file(path));
        let strings = self.strings.iter().zip(1..).map(|(text, n)| match &text.name {
            Some(name) => Source::named(name, &text.bytes),
            None => Source::unnamed("source", n, &text.bytes),
        });
        let headers = self.headers.iter().map(|(name, text)| Source::named(name, text.as_bytes()));
        Ok(Sources {
            pieces: source::collect(forced.chain(prelude).chain(files).chain(strings))?,
            headers: source::collect(headers)?,
            folders: options
                .include_dirs()
                .map(PathBuf::from)
                .chain(self.folders.clone())
                .collect(),
            quote_folders: options.quote_dirs().count(),
            macros: options.macros().collect(),
        })
    }

    /// What `compile` makes of the program's text. It is called again each time that its error
    /// answers a question in the text.
    pub(super) fn with_text<T>(
        &self,
        compile: impl Fn(&CompilerOptions, (&Sources, &Answers), &Resolved) -> Result<T>,
    ) -> Result<T> {
        let parsed = CompilerOptions::parse(&self.compiler_options())?;
        let (sources, mut answers) = (self.sources(&parsed)?, Answers::default());
        loop {
            match compile(&parsed, (&sources, &answers), &sources.resolve(&answers)?) {
                Err(error) if answers.learn(&error.to_string())? => {}
                result => return result,
            }
        }
    }
}

impl Build<'_> {
    pub(super) fn make_from_source(&self) -> Result<core::Program> {
        self.recipe
            .with_text(|parsed, made_of, resolved| self.make_from_text(parsed, made_of, resolved))
    }

    fn make_from_text(
        &self,
        parsed: &CompilerOptions,
        (sources, answers): (&Sources, &Answers),
        resolved: &Resolved,
    ) -> Result<core::Program> {
        let (mut options, mut headers) = (parsed.without_paths(), Vec::new());
        if resolved.needs_files || !parsed.is_self_contained() {
            let folders = resolved.folders.iter().filter_map(|folder| folder.to_str());
            for folder in folders.filter(|it| !it.is_empty() && CompilerOptions::is_plain_path(it))
            {
                options += &format!(" -I {folder}");
            }
        }
        if resolved.needs_files {
            headers.extend(sources.headers.iter().map(|header| (header.name(), header.text())));
        }

        let key = |mut key: Key| {
            key.add(format!("source {:?}", self.recipe.checking)).add(&resolved.text).add(&options);
            for (name, text) in &headers {
                key.add(name).add(text);
            }
            let is_known = resolved.is_predictable && !source::is_unpredictable(&options);
            (is_known && parsed.is_self_contained()).then_some(key)
        };
        // The compiler may have read a file before or after it changed.
        let unchanged =
            || !resolved.needs_files || sources.resolve(answers).is_ok_and(|it| it == *resolved);
        cache::through(self, key, unchanged, || {
            #[cfg(feature = "checked")]
            if self.recipe.checking != super::build::Checking::None {
                return self.compile_checked(resolved, parsed);
            }
            let mut program = UnbuiltProgram::with_source(self.context, &resolved.text)?;
            program.expect_types(likely_types::guess(&resolved.text, &sources.macros));
            let provenance = Provenance { options: options.clone(), ..Provenance::default() };
            self.finish(vec![Unit::Uncompiled(program)], &headers, provenance)
        })
    }
}
