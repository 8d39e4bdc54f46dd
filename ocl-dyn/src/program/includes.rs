//! The files that a source includes, found without running a preprocessor.
//!
//! Conditionals are not evaluated and drivers search in different orders, so every `#include`
//! counts, and so does every file that any order could find for it. That can only cause a needless
//! rebuild, never a stale program.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use xxhash_rust::xxh3::Xxh3;

use super::source;

/// Text whose meaning depends on more than the files that can be found.
const UNPREDICTABLE: &[&str] =
    &["__DATE__", "__TIME", "__has_include", "__has_embed", "??=", "??/"];

/// Where some compilers search last. A name that is not there either is the driver's own header,
/// or is in a branch that is not compiled.
const SYSTEM_DIRS: &[&str] = &["/usr/local/include", "/usr/include"];

/// What a source includes, directly or not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Includes {
    /// A hash of the files' paths and contents. `None` when there is no directive.
    pub(super) digest: Option<u128>,
    /// Whether the build may depend on something that the digest does not cover.
    pub(super) incomplete: bool,
}

/// Follows the directives of `text`, which is built with `headers` (name, text) and the `-I`
/// folders `dirs`.
pub(super) fn follow(text: &str, headers: &[(&str, &str)], dirs: &[&str]) -> Includes {
    let mut pending: Vec<(PathBuf, String)> = vec![(PathBuf::new(), text.to_owned())];
    pending
        .extend(headers.iter().map(|&(name, text)| (folder_of(Path::new(name)), text.to_owned())));
    let (mut hash, mut seen, mut any, mut incomplete) = (Xxh3::new(), HashSet::new(), false, false);

    while let Some((folder, text)) = pending.pop() {
        let text = spliced(&text);
        let code = without_comments(&text);
        incomplete |= is_unpredictable(&code);
        // A compiler sees no comment in `#warning see docs/*.md`, so comments are searched too.
        let anywhere = text.lines().filter_map(included_name).filter(Option::is_some);
        let names: BTreeSet<_> = code.lines().filter_map(included_name).chain(anywhere).collect();
        for name in names {
            any = true;
            let Some(name) = name else {
                incomplete = true;
                continue;
            };
            let dirs = dirs.iter().chain(SYSTEM_DIRS).map(Path::new);
            let searched = [folder.as_path(), Path::new("")].into_iter().chain(dirs);
            for path in searched.map(|dir| dir.join(name)) {
                match read_file(&path) {
                    Ok(Some((identity, bytes))) => {
                        for part in [path.as_os_str().as_encoded_bytes(), &bytes] {
                            hash.update(&(part.len() as u64).to_le_bytes());
                            hash.update(part);
                        }
                        if seen.insert(identity) {
                            pending.push((folder_of(&path), source::decode(&bytes)));
                        }
                    }
                    Ok(None) => {}
                    Err(_) => incomplete = true,
                }
            }
        }
    }
    Includes { digest: any.then(|| hash.digest128()), incomplete }
}

pub(super) fn is_unpredictable(code: &str) -> bool {
    UNPREDICTABLE.iter().any(|word| code.contains(word))
}

/// Whether `text` itself has a directive that names a file.
pub(super) fn has_directive(text: &str) -> bool {
    let text = spliced(text);
    text.lines().chain(without_comments(&text).lines()).any(|line| included_name(line).is_some())
}

fn folder_of(path: &Path) -> PathBuf {
    path.parent().map(Path::to_owned).unwrap_or_default()
}

/// The file's identity and contents, or `None` if a compiler would search on.
///
/// Only the folder is resolved, because a linked file's own includes are searched beside the link.
fn read_file(path: &Path) -> io::Result<Option<(PathBuf, Vec<u8>)>> {
    use io::ErrorKind::{NotADirectory, NotFound, Unsupported};
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_dir() => Ok(None),
        Ok(metadata) if metadata.is_file() => {
            let folder = Path::new(".").join(folder_of(path)).canonicalize()?;
            Ok(Some((folder.join(path.file_name().unwrap_or_default()), fs::read(path)?)))
        }
        Ok(_) => Err(Unsupported.into()),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        Err(error) => Err(error),
    }
}

/// For a directive that reads a file: its name, or `None` when only a preprocessor could tell.
fn included_name(line: &str) -> Option<Option<&str>> {
    let line = line.trim_start();
    let directive = line.strip_prefix('#').or_else(|| line.strip_prefix("%:"))?.trim_start();
    let Some(operand) = directive.strip_prefix("include") else {
        return (directive.starts_with("import") || directive.starts_with("embed")).then_some(None);
    };
    let between = |open, close| Some(operand.trim_start().strip_prefix(open)?.split_once(close)?.0);
    Some(between('"', '"').or_else(|| between('<', '>')))
}

/// Joins continued lines.
fn spliced(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut spliced = String::with_capacity(text.len());
    for line in text.lines() {
        match line.trim_end().strip_suffix('\\') {
            Some(continued) => spliced.push_str(continued),
            None => spliced.extend([line, "\n"]),
        }
    }
    spliced
}

/// Puts a space for each comment of a text that has been [`spliced`].
fn without_comments(mut rest: &str) -> String {
    let mut code = String::with_capacity(rest.len());
    while let Some(at) = rest.find(['/', '"', '\'']) {
        code.push_str(&rest[..at]);
        rest = &rest[at..];
        if let Some(comment) = rest.strip_prefix("/*") {
            code.push(' ');
            rest = comment.split_once("*/").map_or("", |(_, after)| after);
        } else if rest.starts_with("//") {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        } else {
            let length = if rest.starts_with('/') { 1 } else { literal_length(rest) };
            code.push_str(&rest[..length]);
            rest = &rest[length..];
        }
    }
    code + rest
}

/// The length of the string or character literal that `text` starts with. An open one ends with its
/// line.
fn literal_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut escaped = false;
    for (at, &byte) in bytes.iter().enumerate().skip(1) {
        if byte == b'\n' || (byte == bytes[0] && !escaped) {
            return at + 1;
        }
        escaped = byte == b'\\' && !escaped;
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> Vec<Option<String>> {
        let code = without_comments(&spliced(text));
        code.lines().filter_map(included_name).map(|name| name.map(String::from)).collect()
    }

    #[test]
    fn sees_every_spelling_of_a_directive() {
        for text in [
            "#include \"a.h\"",
            "\u{feff}  #  include<a.h> // b.h",
            "/* x\n */ # /* y\n */ include /* z */ \"a.h\"",
            "#inc\\\r\nlude \\ \n\"a.h\"",
            "%:include <a.h>",
            "char *s = \"\\\"/*\"; char c = '\"';\r#include \"a.h\"\n// */",
            "#warning don't /*\n#include \"a.h\"",
        ] {
            assert_eq!(names(text), [Some("a.h".into())], "{text}");
        }
    }

    #[test]
    fn comments_and_strings_are_not_directives() {
        assert_eq!(names("// #include <a>\n/*\n#include <b>\n*/ char *s = \"#include <c>\";"), []);
    }

    #[test]
    fn what_needs_a_preprocessor_is_incomplete() {
        for text in [
            "#include NAME",
            "#include_next <a.h>",
            "#import <a.h>",
            "#if __has_include(<a.h>)",
            "??=include <a.h>",
            "char *t = __TIME__;",
        ] {
            assert!(follow(text, &[], &[]).incomplete, "{text}");
        }
        assert!(!follow("#include <a.h>", &[("a.h", "#include <a.h>")], &[]).incomplete);
        assert!(!follow("#include <for/the/host.h>", &[], &[]).incomplete);
    }
}
