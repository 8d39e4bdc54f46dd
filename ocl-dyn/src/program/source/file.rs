//! The directives of a file, found once however often it is included.

use std::ops::Range;

use super::condition::tested_macro;
use super::{Source, is_unpredictable, lexer};

pub(super) struct Directive {
    /// Its bytes in the text, with the final newline.
    pub(super) range: Range<usize>,
    /// The numbers of its lines.
    pub(super) lines: Range<usize>,
    pub(super) name: String,
    pub(super) operand: String,
}

#[derive(Default)]
pub(super) struct Outline {
    pub(super) directives: Vec<Directive>,
    /// The macro of an `#ifndef` that holds the whole file, and starts by defining that macro.
    pub(super) guard: Option<String>,
    /// A macro of ours that does the work of the file's `#pragma once`.
    pub(super) once: Option<String>,
    /// A line that would take in the text after the file, or end a conditional around it.
    pub(super) flaw: Option<(usize, &'static str)>,
    pub(super) is_unpredictable: bool,
}

impl Directive {
    pub(super) fn is_pragma_once(&self) -> bool {
        self.name == "pragma" && self.operand == "once"
    }
}

impl Outline {
    /// `number` tells the file from the others of the program.
    pub(super) fn of(source: &Source, number: usize) -> Self {
        let (text, mut outline) = (source.text(), Self::default());
        // Where each open conditional begins, and how many lines are outside any or divide an
        // outermost one.
        let (mut open, mut outer_lines, mut next_line) = (Vec::new(), 0, 1);
        let may_be_unpredictable = is_unpredictable(text);
        for line in lexer::lines(text) {
            let first_line = next_line;
            next_line += text[line.range.clone()].matches('\n').count();
            outline.is_unpredictable |= may_be_unpredictable && is_unpredictable(&line.code);
            if line.has_open_comment {
                outline.flaw = Some((first_line, "a comment is never closed"));
            }
            let is_once =
                || lexer::tokens(&line.code).map(|it| it.0).eq(["_Pragma", "(", "\"once\"", ")"]);
            let found = lexer::directive(&line.code);
            let Some((name, operand)) = found.or_else(|| is_once().then_some(("pragma", "once")))
            else {
                outer_lines += usize::from(open.is_empty() && !line.code.trim().is_empty());
                continue;
            };
            let (range, lines) = (line.range, first_line..next_line);
            let directive = Directive { range, lines, name: name.into(), operand: operand.into() };
            if directive.is_pragma_once() {
                outline.once = Some(format!("OCL_DYN_ONCE_{number}"));
            } else {
                let divides = name.starts_with("el") && open.len() == 1;
                outer_lines += usize::from(open.is_empty() || divides);
            }
            match name {
                "if" | "ifdef" | "ifndef" => open.push(first_line),
                "else" | "elif" | "endif" if open.is_empty() => {
                    outline.flaw = Some((first_line, "there is no #if for this directive"));
                }
                "endif" => _ = open.pop(),
                _ => {}
            }
            outline.directives.push(directive);
        }
        outline.flaw = outline.flaw.or(open.pop().map(|line| (line, "this #if has no #endif")));
        if outer_lines == 1 && outline.flaw.is_none() {
            outline.guard = outline.leading_guard().map(String::from);
        }
        outline
    }

    fn leading_guard(&self) -> Option<&str> {
        let mut directives = self.directives.iter().filter(|it| !it.is_pragma_once());
        let (test, define) = (directives.next()?, directives.next()?);
        let (name, must_be_defined) = tested_macro(&test.name, &test.operand)?;
        let defines_it = define.name == "define" && lexer::split_word(&define.operand).0 == name;
        (defines_it && !must_be_defined).then_some(name)
    }

    /// The macros, each of which makes the file empty when it is defined.
    pub(super) fn guards(&self) -> impl Iterator<Item = &String> {
        self.guard.iter().chain(&self.once)
    }
}
