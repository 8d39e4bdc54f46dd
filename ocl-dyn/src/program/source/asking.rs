//! Asking the compiler what the library cannot tell about a directive.
//!
//! A question is a line that fails the build if the compiler reaches it, with the answer in its
//! message. The text is then made again with that answer. Few programs ever reach one.

use std::collections::{HashMap, HashSet};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::lexer;
use super::macros::Macros;
use crate::{Error, Result};

/// The most questions that one program may reach. Each costs a run of the compiler.
const MAX_QUESTIONS: usize = 100;

/// What an answer begins with. A question has it in two strings, since logs quote the source.
const MARK: [&str; 2] = ["ocl-dyn ", "asks about "];

/// With this before it, a name stands for `defined` of that name, and is not expanded.
const DEFINED: &str = "OCL_DYN_DEFINED_";

/// A place in a program, by the includes that lead to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Site(u64);

impl Site {
    pub(super) fn inner(self, step: impl ToString) -> Self {
        Self(xxh3_64_with_seed(step.to_string().as_bytes(), self.0))
    }

    /// Asks whether the compiler gets here. The answer is empty.
    pub(super) fn ask_if_reached(self) -> String {
        self.ask("")
    }

    /// Asks what the `operand` of a directive expands to.
    pub(super) fn ask_for_expansion(self, operand: &str) -> String {
        let (mut spelled, mut tokens) = (String::new(), lexer::tokens(operand));
        while let Some((token, is_spaced)) = tokens.next() {
            spelled += if is_spaced { " " } else { "" };
            if token != "defined" {
                spelled += token;
            } else if let Some((mut name, _)) = tokens.next() {
                if name == "(" {
                    name = tokens.next().unwrap_or_default().0;
                    tokens.next();
                }
                spelled.extend([DEFINED, name]);
            }
        }
        format!(
            "#undef __has_include\n#undef __has_include_next\n#define OCL_DYN_QUOTE(x) #x\n\
             #define OCL_DYN_TEXT(x) OCL_DYN_QUOTE(x)\n{}",
            self.ask(&format!("OCL_DYN_TEXT({spelled})"))
        )
    }

    fn ask(self, text: &str) -> String {
        let ([first, second], Self(number)) = (MARK, self);
        format!(
            "#pragma GCC error \"{first}\" \"{second}{number}: \" {text}\n\
             #error \"the library cannot tell which file is meant here; write its name in quotes\""
        )
    }
}

/// What the compiler has said so far.
#[derive(Debug, Default)]
pub(in crate::program) struct Answers(HashMap<Site, String>);

impl Answers {
    pub(super) fn get(&self, site: Site) -> Option<&str> {
        self.0.get(&site).map(String::as_str)
    }

    /// Takes the first answer in the `log` of a failed build, and tells whether there is a new one.
    /// The later ones may be wrong, since a file was missing before them.
    pub(in crate::program) fn learn(&mut self, log: &str) -> Result<bool> {
        let mark = MARK.concat();
        let mut found = log.lines().filter_map(|line| {
            let (number, text) = line.split_once(&mark)?.1.split_once(':')?;
            Some((Site(number.parse().ok()?), text.trim()))
        });
        let Some((site, text)) = found.next() else { return Ok(false) };
        let refuse = |problem| Err(Error::invalid("the program's includes", problem));
        if let Some((_, other)) = found.find(|other| other.0 == site && other.1 != text) {
            return refuse(format!(
                "a directive means {text} on one device and {other} on another; build for each alone"
            ));
        }
        if self.0.len() == MAX_QUESTIONS {
            return refuse(format!(
                "more than the limit of {MAX_QUESTIONS} depend on what only the compiler knows"
            ));
        }
        Ok(self.0.insert(site, text.replace(DEFINED, "defined ")).is_none())
    }
}

/// Whether the condition `operand` may ask for a file whose name it does not spell out.
pub(super) fn hides_has_include(operand: &str, macros: &Macros) -> bool {
    let is_test = |word: &str| word.starts_with("__has_include");
    let words: Vec<_> = lexer::tokens(operand).map(|it| it.0).collect();
    if words.windows(3).any(|it| is_test(it[0]) && it[1] == "(" && lexer::is_identifier(it[2])) {
        return true;
    }
    if !macros.may_test_for_files() {
        return false;
    }
    let is_tested = |at| matches!(words[..at], [.., "defined"] | [.., "defined", "("]);
    let mut pending: Vec<_> =
        (0..words.len()).filter(|&at| !is_tested(at)).map(|at| words[at]).collect();
    let mut seen = HashSet::new();
    while let Some(name) = pending.pop() {
        for definition in macros.definitions(name).filter(|it| seen.insert(*it)) {
            if definition.contains("__has_include") {
                return true;
            }
            pending.extend(lexer::tokens(definition).map(|it| it.0));
        }
    }
    false
}
