//! One file or string of a program, decoded as editors save it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{MAX_BYTES, lexer, too_large};
use crate::{Error, Result};

/// A text whose lines end in `\n`, with no NUL.
#[derive(Clone, Debug)]
pub(in crate::program) struct Source {
    /// What the compiler's messages call it.
    name: String,
    pub(super) origin: Origin,
    text: Arc<str>,
}

#[derive(Clone, Debug)]
pub(super) enum Origin {
    File(PathBuf),
    /// Text in memory, with a name from the user.
    Named,
    /// Text in memory, with a name from us.
    Unnamed,
    /// The directive that an `-include` option stands for.
    Option,
}

impl Source {
    pub(in crate::program) fn from_file(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        // One byte more than the limit is enough to refuse an endless file.
        let read = |file: File| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes);
        File::open(path).and_then(read).map_err(|error| unreadable(path, &error))?;
        Self::decode(path.display().to_string(), Origin::File(path.into()), &bytes)
    }

    pub(in crate::program) fn named(name: &str, bytes: &[u8]) -> Result<Self> {
        Self::decode(name.into(), Origin::Named, bytes)
    }

    /// The text that messages call `<kind number>`.
    pub(in crate::program) fn unnamed(kind: &str, number: usize, bytes: &[u8]) -> Result<Self> {
        Self::decode(format!("<{kind} {number}>"), Origin::Unnamed, bytes)
    }

    /// What the option `-include path` stands for.
    pub(in crate::program) fn including(path: &str) -> Result<Self> {
        if path.contains(|c: char| c == '"' || c.is_control()) {
            let problem =
                "the name has a quote or a control character; give the file to `src_file`";
            return Err(Error::invalid(format_args!("-include {path:?}"), problem));
        }
        Self::decode("<options>".into(), Origin::Option, format!("#include \"{path}\"").as_bytes())
    }

    fn decode(name: String, origin: Origin, bytes: &[u8]) -> Result<Self> {
        if bytes.len() > MAX_BYTES {
            return Err(too_large(name));
        }
        let (text, encoding, is_damaged) = encoding_rs::UTF_8.decode(bytes);
        // A C string's terminator is no part of it.
        let text = text.trim_end_matches('\0').replace("\r\n", "\n").replace('\r', "\n");
        let refuse = |at: usize, problem: &str| {
            let line = text[..at].matches('\n').count() + 1;
            Err(Error::invalid(format_args!("{name}:{line}"), problem))
        };
        if let Some(at) = text.find('\0') {
            return refuse(
                at,
                "the source has a NUL; save it as UTF-8, or as UTF-16 with a byte order mark",
            );
        }
        // What a comment says does not matter.
        let has_damage = |line: &lexer::Line<'_>| line.code.contains(char::REPLACEMENT_CHARACTER);
        if is_damaged && let Some(line) = lexer::lines(&text).find(has_damage) {
            let problem = format!("the line is not valid {}; save it as UTF-8", encoding.name());
            return refuse(line.range.start, &problem);
        }
        Ok(Self { name, origin, text: text.into() })
    }

    /// The same text, as the file at another path.
    pub(super) fn at(&self, path: &Path) -> Self {
        let (name, text) = (path.display().to_string(), self.text.clone());
        Self { name, origin: Origin::File(path.into()), text }
    }

    pub(in crate::program) fn name(&self) -> &str {
        &self.name
    }

    pub(in crate::program) fn text(&self) -> &str {
        &self.text
    }
}

pub(super) fn unreadable(path: &Path, error: &io::Error) -> Error {
    let message = format!("cannot read the source file {}: {error}", path.display());
    io::Error::new(error.kind(), message).into()
}

/// Refuses a macro whose name or value would be more than that in a `#define`.
pub(in crate::program) fn check_definition(name: &str, value: &str) -> Result<()> {
    let refuse = |problem| Err(Error::invalid(format_args!("the macro {name:?}"), problem));
    let (word, parameters) = lexer::split_word(name);
    let is_listed = |c: char| lexer::is_word_char(c) || ", .".contains(c);
    let list = parameters.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let is_list = list.is_some_and(|list| list.chars().all(is_listed));
    if !lexer::is_identifier(word) || !(parameters.is_empty() || is_list) {
        return refuse("its name must be an identifier, with or without parameters".to_owned());
    }
    let value = value.replace("\r\n", "\n").replace('\r', "\n");
    let directive = format!("#define {name} {}\n", value.trim_end_matches('\n'));
    let text = format!("{directive}\n");
    if lexer::lines(&text).next().is_none_or(|line| line.range.end != directive.len())
        || value.trim_end().ends_with("??/")
    {
        return refuse(format!(
            "its value {value:?} must be one line, or lines joined by backslashes, with no open \
             comment"
        ));
    }
    Ok(())
}
