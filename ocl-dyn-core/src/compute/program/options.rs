//! Compiler options, parsed so that none of the forms that crash drivers reaches one.

use std::fmt::Write;
use std::iter::Peekable;

use crate::base::{Error, Result};
use crate::device::quirks::driver::Driver;
use crate::device::quirks::programs::{self as quirks, Quoting};

/// Options that a compiler which is a bare Clang takes with the value as a word of its own.
const TAKE_A_VALUE: &[&str] = &["-D", "-U", "-x", "-imacros", "-mllvm", "-Xclang"];

/// The options that name a folder to search, in the order of the search.
const FOLDER_OPTIONS: [&str; 4] = ["-iquote", "-I", "-isystem", "-idirafter"];

/// The option that names a file to compile before the source.
const FILE_OPTION: &str = "-include";

/// The beginnings of options that are known not to make the compiler read a file.
const SELF_CONTAINED: &[&str] = &["-D", "-U", "-cl-", "-w", "-W", "-g", "-O"];

/// The beginnings of options that the specification ignores for an intermediate language.
const SOURCE_ONLY: &[&str] = &["-D", "-U", "-cl-std=", "-cl-single-precision-constant", "-Werror"];

/// The options that add no undefined behaviour.
const HARMLESS: &[&str] = &[
    "-cl-denorms-are-zero",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-kernel-arg-info",
    "-cl-mad-enable",
    "-cl-no-signed-zeros",
    "-cl-opt-disable",
    "-cl-unsafe-math-optimizations",
    "-g",
    "-w",
];

/// A checked string of compiler options.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CompilerOptions(Vec<Word>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Word {
    /// An option that names a folder or a file, and that name without quotes or escapes.
    Path(&'static str, String),
    /// Anything else, as written.
    Other(String),
}

/// Options as one driver wants them.
#[derive(Default)]
pub(super) struct Fitted {
    pub(super) text: String,
}

impl CompilerOptions {
    /// Splits `text` at white space outside double quotes.
    ///
    /// A path may also be in single quotes, or have a backslash before each space. Inside its
    /// double quotes, `""` stands for one.
    pub fn parse(text: &str) -> Result<Self> {
        if text.contains('\0') {
            return Err(refuse(format!("{text:?} has a NUL")));
        }
        if text.matches('"').count() % 2 == 1 {
            return Err(refuse(format!("{text:?} has a quote that is never closed")));
        }
        let mut quoted = false;
        let mut rest = text
            .split(|c: char| {
                quoted ^= c == '"';
                !quoted && c.is_ascii_whitespace()
            })
            .filter(|word| !word.is_empty())
            .peekable();

        let mut words = Vec::new();
        while let Some(word) = rest.next() {
            let mut value = || rest.next().ok_or_else(|| refuse(format!("{word} has no value")));
            let mut known =
                FOLDER_OPTIONS.into_iter().chain((word == FILE_OPTION).then_some(FILE_OPTION));
            if let Some((option, attached)) =
                known.find_map(|it| Some((it, word.strip_prefix(it)?)))
            {
                let first = if attached.is_empty() { value()? } else { attached };
                words.push(Word::Path(option, read_path(first, &mut rest)?));
            } else if matches!(word, "-D" | "-U") {
                words.extend([word, value()?].map(|word| Word::Other(word.into())));
            } else if let (false, Some(Word::Path(option, path))) =
                (word.starts_with('-'), words.last())
            {
                return Err(refuse(format!(
                    "`{word}` follows `{option} {path}` and is no option; put an include path \
                     that has spaces in double quotes"
                )));
            } else {
                words.push(Word::Other(word.into()));
            }
        }
        Ok(Self(words))
    }

    /// The folders given with `-I` and its kin, in the order of the search.
    pub fn include_dirs(&self) -> impl Iterator<Item = &str> {
        FOLDER_OPTIONS.into_iter().flat_map(|option| self.paths(option))
    }

    /// The first of the [`include_dirs`](Self::include_dirs), which are given with `-iquote` and not
    /// searched for a `<name>`.
    pub fn quote_dirs(&self) -> impl Iterator<Item = &str> {
        self.paths("-iquote")
    }

    /// The files given with `-include`, in order.
    pub fn included_files(&self) -> impl Iterator<Item = &str> {
        self.paths(FILE_OPTION)
    }

    fn paths(&self, wanted: &'static str) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(move |word| match word {
            Word::Path(option, path) if *option == wanted => Some(path.as_str()),
            _ => None,
        })
    }

    /// The options but those of [`include_dirs`](Self::include_dirs) and
    /// [`included_files`](Self::included_files).
    pub fn without_paths(&self) -> String {
        self.others().map(|(_, word)| word).collect::<Vec<_>>().join(" ")
    }

    /// The macros of `-D` and `-U`, in order. Each is a name and what would follow it in a
    /// `#define`, or `None` for `-U`.
    pub fn macros(&self) -> impl Iterator<Item = (String, Option<String>)> {
        self.others().filter_map(|(before, word)| {
            let (option, text) = match before {
                "-D" | "-U" => (before, word),
                _ => word.split_at_checked(2).filter(|it| !it.1.is_empty())?,
            };
            let unquoted = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
            let text = unquoted.unwrap_or(text).replace("\\\"", "\"");
            let (head, value) = text.split_once('=').unwrap_or((&text, "1"));
            let (name, parameters) = head.split_at(head.find('(').unwrap_or(head.len()));
            let definition = (option == "-D").then(|| format!("{parameters} {value}"));
            matches!(option, "-D" | "-U").then(|| (name.into(), definition))
        })
    }

    /// Whether these are all the options that the compiler gets, and lead it to files only through
    /// `#include` and `-include`.
    pub fn is_self_contained(&self) -> bool {
        !quirks::environment_adds_options()
            && self.others().all(|(before, word)| {
                matches!(before, "-D" | "-U")
                    // `-Wp,` is no warning: it passes any option to the preprocessor.
                    || (SELF_CONTAINED.iter().any(|known| word.starts_with(known))
                        && !word.starts_with("-Wp,"))
            })
    }

    /// The options that apply to SPIR-V. The others must not reach the OpenCL C that it is lowered
    /// to.
    pub fn for_il(&self) -> String {
        let applies = |&(before, word): &(&str, &str)| {
            !matches!(before, "-D" | "-U")
                && !SOURCE_ONLY.iter().any(|option| word.starts_with(option))
        };
        self.others().filter(applies).map(|(_, word)| word).collect::<Vec<_>>().join(" ")
    }

    /// The options that apply to SPIR-V, without those that would let the compiler drop a check.
    pub fn for_checked_kernels(&self) -> String {
        let words = self.others().filter(|(before, _)| !matches!(*before, "-D" | "-U"));
        let kept = words.filter_map(|(_, word)| match word {
            "-cl-fast-relaxed-math" => Some("-cl-unsafe-math-optimizations"),
            _ => (word.starts_with("-cl-nv-") || HARMLESS.contains(&word)).then_some(word),
        });
        kept.collect::<Vec<_>>().join(" ")
    }

    /// The options other than macros and paths that decide what OpenCL C means, or what is said of it.
    pub fn for_source(&self) -> impl Iterator<Item = &str> {
        let words = self.others().filter(|(before, _)| !matches!(*before, "-D" | "-U"));
        words.filter_map(|(_, word)| match word {
            "-cl-fast-relaxed-math" => Some("-D__FAST_RELAXED_MATH__=1"),
            "-w" | "-Werror" | "-cl-single-precision-constant" => Some(word),
            _ => word.starts_with("-cl-std=").then_some(word),
        })
    }

    /// Each word that is not about a path, after the word before it.
    fn others(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut before = "";
        self.0.iter().filter_map(move |word| match word {
            Word::Path(..) => {
                before = "";
                None
            }
            Word::Other(word) => Some((std::mem::replace(&mut before, word), word.as_str())),
        })
    }

    /// Whether every driver takes `path` in an option as it is.
    pub fn is_plain_path(path: &str) -> bool {
        !path.contains(|c: char| c.is_whitespace() || matches!(c, '"' | '\''))
    }

    /// Spells the options for `driver`.
    pub(super) fn fit(&self, driver: Driver) -> Result<Fitted> {
        if quirks::crashes_on_stray_words(driver) {
            let mut others = self.others();
            let stray = others
                .find(|(before, word)| !word.starts_with('-') && !TAKE_A_VALUE.contains(before));
            if let Some((_, word)) = stray {
                return Err(refuse(format!(
                    "`{word}` is no option; put a value that has spaces in double quotes"
                )));
            }
        }
        let quoting = quirks::quoting(driver);
        let mut fitted = Fitted::default();
        for word in &self.0 {
            let word = match word {
                Word::Path(option, path) if Self::is_plain_path(path) => format!("{option} {path}"),
                Word::Path(option, path)
                    if quoting != Quoting::NotInPaths && !path.contains('"') =>
                {
                    format!("{option} \"{path}\"")
                }
                Word::Path(_, path) => {
                    let why =
                        "this driver's options cannot spell it; `ProgramBuilder` takes any path";
                    return Err(Error::unsupported(format!("the include path {path:?}"), why));
                }
                Word::Other(word) if quoting == Quoting::WholeWords && word.contains('"') => {
                    if word.contains("\\\"") {
                        return Err(refuse(format!(
                            "this driver cannot take the escaped quotes of `{word}`; use #define"
                        )));
                    }
                    format!("\"{}\"", word.replace('"', ""))
                }
                Word::Other(word) => word.clone(),
            };
            fitted.push(&word);
        }
        Ok(fitted)
    }
}

impl Fitted {
    pub(super) fn ask_for_argument_info(&mut self) {
        const OPTION: &str = "-cl-kernel-arg-info";
        if !self.text.split(' ').any(|word| word == OPTION) {
            self.push(OPTION);
        }
    }

    pub(super) fn push(&mut self, word: &str) {
        let separator = if self.text.is_empty() { "" } else { " " };
        let _ = write!(self.text, "{separator}{word}");
    }
}

/// The path that begins with the word `first`. It takes its other words from `rest`.
fn read_path<'a>(
    first: &str,
    rest: &mut Peekable<impl Iterator<Item = &'a str>>,
) -> Result<String> {
    let mut path = first.to_owned();
    if let Some(start) = first.strip_prefix('\'') {
        path = start.into();
        while !path.ends_with('\'') {
            let unclosed = || refuse(format!("{first} has a quote that is never closed"));
            path.extend([" ", rest.next().ok_or_else(unclosed)?]);
        }
        path.pop();
        return Ok(path);
    }
    // Before an option, a backslash is the end of a Windows folder.
    while path.ends_with('\\')
        && let Some(word) = rest.next_if(|word| !word.starts_with('-'))
    {
        path.pop();
        path.extend([" ", word]);
    }
    let parts: Vec<_> = path.split('"').collect();
    // Every second part is outside the quotes, and is empty in the middle of a `""`.
    let is_quote = |at: usize| {
        at.is_multiple_of(2) && parts[at].is_empty() && (1..parts.len() - 1).contains(&at)
    };
    let path: String =
        (0..parts.len()).map(|at| if is_quote(at) { "\"" } else { parts[at] }).collect();
    Ok(if path.is_empty() { ".".into() } else { path })
}

fn refuse(problem: String) -> Error {
    Error::invalid("compiler options", problem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_include_folders_in_every_spelling() {
        let options =
            CompilerOptions::parse("-Ia\t-I b -D X=\"-I x\" -I \"c d\"\n-I\"e f\" -D -Ig").unwrap();
        assert_eq!(options.include_dirs().collect::<Vec<_>>(), ["a", "b", "c d", "e f"]);
        let text = r#"-isystem z -I a\ b -I C:\inc\ -w -I'c d' -I "e""f" -I "" -I "C:\g h\""#;
        let options = CompilerOptions::parse(text).unwrap();
        let expected = ["a b", r"C:\inc\", "c d", "e\"f", ".", r"C:\g h\", "z"];
        assert_eq!(options.include_dirs().collect::<Vec<_>>(), expected);
        assert_eq!(options.without_paths(), "-w");
    }

    #[test]
    fn finds_macros_in_every_spelling() {
        let options = CompilerOptions::parse(r#"-DA -w -D "F(x)=x + 1" -U A -DH=\"a.h\""#).unwrap();
        let expected =
            [("A", Some(" 1")), ("F", Some("(x) x + 1")), ("A", None), ("H", Some(" \"a.h\""))];
        let expected = expected.map(|(name, text)| (name.to_owned(), text.map(String::from)));
        assert_eq!(options.macros().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn refuses_what_crashes_drivers() {
        for (text, cause) in [
            ("-w -D", "-D has no value"),
            ("-I", "-I has no value"),
            ("-I my kernels", "double quotes"),
            ("-I \"my kernels", "never closed"),
            ("-w\0-g", "NUL"),
        ] {
            let message = CompilerOptions::parse(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }

    #[test]
    fn unknown_options_may_read_files() {
        let self_contained = |text| CompilerOptions::parse(text).unwrap().is_self_contained();
        assert!(self_contained("-D N=1 -DM -I x -cl-std=CL1.2 -Werror"));
        assert!(!self_contained("-imacros prelude.h"));
        assert!(!self_contained("@options.txt"));
        assert!(!self_contained("-Wp,-include,prelude.h"));
    }
}
