//! Compiler options, parsed so that none of the forms that crash drivers reaches one.

use std::fmt::Write;

use crate::base::{Error, Result};
use crate::device::quirks::driver::Driver;
use crate::device::quirks::programs::{self as quirks, Quoting};

/// Options that a compiler which is a bare Clang takes with the value as a word of its own.
const TAKE_A_VALUE: &[&str] = &[
    "-D",
    "-U",
    "-x",
    "-include",
    "-imacros",
    "-isystem",
    "-iquote",
    "-idirafter",
    "-mllvm",
    "-Xclang",
];

/// The beginnings of options that are known not to make the compiler read a file.
const SELF_CONTAINED: &[&str] = &["-D", "-U", "-cl-", "-w", "-W", "-g", "-O"];

/// The beginnings of options that the specification ignores for an intermediate language.
const SOURCE_ONLY: &[&str] = &["-D", "-U", "-cl-std=", "-cl-single-precision-constant", "-Werror"];

/// A checked string of compiler options.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CompilerOptions(Vec<Word>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Word {
    /// The folder of an `-I`, without quotes.
    IncludeDir(String),
    /// Anything else, as written.
    Other(String),
}

/// Options as one driver wants them. They are valid while this lives.
pub(super) struct Fitted {
    pub(super) text: String,
    aliases: Vec<quirks::FolderAlias>,
}

impl CompilerOptions {
    /// Splits `text` at white space outside double quotes.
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
            .filter(|word| !word.is_empty());

        let mut words = Vec::new();
        while let Some(word) = rest.next() {
            let mut value = || rest.next().ok_or_else(|| refuse(format!("{word} has no value")));
            if let Some(attached) = word.strip_prefix("-I") {
                let dir = if attached.is_empty() { value()? } else { attached }.replace('"', "");
                words.push(Word::IncludeDir(if dir.is_empty() { ".".into() } else { dir }));
            } else if matches!(word, "-D" | "-U") {
                words.extend([word, value()?].map(|word| Word::Other(word.into())));
            } else if let (false, Some(Word::IncludeDir(dir))) =
                (word.starts_with('-'), words.last())
            {
                return Err(refuse(format!(
                    "`{word}` follows `-I {dir}` and is no option; put an include path that has \
                     spaces in double quotes"
                )));
            } else {
                words.push(Word::Other(word.into()));
            }
        }
        Ok(Self(words))
    }

    /// The folders given with `-I`, in order.
    pub fn include_dirs(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|word| match word {
            Word::IncludeDir(dir) => Some(dir.as_str()),
            Word::Other(_) => None,
        })
    }

    /// Whether these are all the options that the compiler gets, and lead it to files only through
    /// `#include`.
    pub fn is_self_contained(&self) -> bool {
        !quirks::environment_adds_options()
            && self.others().all(|(before, word)| {
                matches!(before, "-D" | "-U")
                    // `-Wp,` is no warning: it passes any option to the preprocessor.
 || (SELF_CONTAINED.iter().any(|known| word.starts_with(known)) && !word.starts_with("-Wp,"))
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

    /// Each word that is not an include folder, after the word before it.
    fn others(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut before = "";
        self.0.iter().filter_map(move |word| match word {
            Word::IncludeDir(_) => {
                before = "";
                None
            }
            Word::Other(word) => Some((std::mem::replace(&mut before, word), word.as_str())),
        })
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
        let mut fitted = Fitted { text: String::new(), aliases: Vec::new() };
        for word in &self.0 {
            let word = match word {
                Word::IncludeDir(dir) if !dir.contains(char::is_whitespace) => format!("-I {dir}"),
                Word::IncludeDir(dir) if quoting != Quoting::NotInPaths => format!("-I \"{dir}\""),
                Word::IncludeDir(dir) => {
                    let Some(alias) = quirks::FolderAlias::open(dir)? else { continue };
                    let word = format!("-I {}", alias.path());
                    fitted.aliases.push(alias);
                    word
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

    fn push(&mut self, word: &str) {
        let separator = if self.text.is_empty() { "" } else { " " };
        let _ = write!(self.text, "{separator}{word}");
    }

    /// Gives folders the user's names again in a compiler's log.
    pub(super) fn restore_paths(&self, log: String) -> String {
        self.aliases.iter().fold(log, |log, alias| alias.restore(&log))
    }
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
        assert!(!self_contained("-include prelude.h"));
        assert!(!self_contained("@options.txt"));
        assert!(!self_contained("-Wp,-include,prelude.h"));
    }
}
