//! Lines and tokens, as a C preprocessor sees them.

use std::borrow::Cow;
use std::iter;
use std::ops::Range;

/// A line, with those that backslashes or comments join to it.
pub(in crate::program) struct Line<'a> {
    /// Its bytes in the text, with the final newline.
    pub(in crate::program) range: Range<usize>,
    /// Its text, with a space for each comment.
    pub(in crate::program) code: Cow<'a, str>,
    /// Whether the text ends inside a comment of this line.
    pub(in crate::program) has_open_comment: bool,
}

pub(in crate::program) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut start = 0;
    iter::from_fn(move || {
        let rest = Some(&text[start..]).filter(|rest| !rest.is_empty())?;
        let plain = rest.split_once('\n').map_or(rest, |(line, _)| line);
        let (code, length, has_open_comment) = if plain.contains('/') || plain.contains('\\') {
            let mut cursor = Cursor(rest);
            let (code, has_open_comment) = cursor.line();
            (code.into(), rest.len() - cursor.0.len(), has_open_comment)
        } else {
            (plain.into(), rest.len().min(plain.len() + 1), false)
        };
        start += length;
        Some(Line { range: start - length..start, code, has_open_comment })
    })
}

/// The characters of a text, without the backslashes and newlines that join lines.
struct Cursor<'a>(&'a str);

impl Cursor<'_> {
    fn next_if(&mut self, is_wanted: impl FnOnce(char) -> bool) -> Option<char> {
        while let Some(after) = self.0.strip_prefix('\\')
            && let Some(next_line) = after.trim_start_matches([' ', '\t']).strip_prefix('\n')
        {
            self.0 = next_line;
        }
        let next = self.0.chars().next().filter(|&c| is_wanted(c))?;
        self.0 = &self.0[next.len_utf8()..];
        Some(next)
    }

    fn take(&mut self, wanted: char) -> bool {
        self.next_if(|c| c == wanted).is_some()
    }

    fn next_in_line(&mut self) -> Option<char> {
        self.next_if(|c| c != '\n')
    }

    /// The code of the next line, and whether it leaves a comment open.
    fn line(&mut self) -> (String, bool) {
        let (mut code, mut quote) = (String::new(), None);
        while let Some(c) = self.next_in_line() {
            match (c, quote) {
                ('\\', Some(_)) => code.extend(iter::once(c).chain(self.next_in_line())),
                ('/', None) if self.take('/') => while self.next_in_line().is_some() {},
                ('/', None) if self.take('*') => {
                    // A compiler sees no comment in `#warning see docs/*.md`.
                    if matches!(directive(&code), Some(("warning" | "error", _))) {
                        while self.next_in_line().is_some() {}
                    } else if !self.skip_comment() {
                        return (code, true);
                    }
                    code.push(' ');
                }
                _ => {
                    if quote == Some(c) {
                        quote = None;
                    } else if matches!(c, '"' | '\'') {
                        quote = quote.or(Some(c));
                    }
                    code.push(c);
                }
            }
        }
        self.take('\n');
        (code, false)
    }

    /// Goes past the next `*/`, if there is one.
    fn skip_comment(&mut self) -> bool {
        while let Some(c) = self.next_if(|_| true) {
            if c == '*' && self.take('/') {
                return true;
            }
        }
        false
    }
}

/// The name of the directive that `code` is, and what follows the name.
pub(in crate::program) fn directive(code: &str) -> Option<(&str, &str)> {
    let code = code.trim_start();
    let after = ["#", "%:", "??="].iter().find_map(|mark| code.strip_prefix(mark))?;
    let (name, rest) = split_word(after.trim_start());
    Some((name, rest.trim()))
}

pub(super) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

pub(in crate::program) fn is_identifier(token: &str) -> bool {
    token.starts_with(|c: char| is_word_char(c) && !c.is_ascii_digit())
}

/// The letters and digits that `text` starts with, and the rest.
pub(in crate::program) fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_word_char(c)).unwrap_or(text.len()))
}

/// The tokens of a line's code, each with whether white space comes before it.
pub(in crate::program) fn tokens(mut code: &str) -> impl Iterator<Item = (&str, bool)> {
    const PAIRS: [&str; 9] = ["##", "&&", "||", "==", "!=", "<=", ">=", "<<", ">>"];
    iter::from_fn(move || {
        let rest = code.trim_start();
        let (first, is_spaced) = (rest.chars().next()?, rest.len() < code.len());
        let length = match first {
            '"' | '\'' => literal_length(rest),
            _ if is_word_char(first) => split_word(rest).0.len(),
            _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => 2,
            _ => first.len_utf8(),
        };
        let token;
        (token, code) = rest.split_at(length);
        Some((token, is_spaced))
    })
}

/// The length of the string or character literal that `code` starts with.
fn literal_length(code: &str) -> usize {
    let (bytes, mut is_escaped) = (code.as_bytes(), false);
    let is_end = |&byte: &u8| {
        let is_end = byte == bytes[0] && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    };
    bytes[1..].iter().position(is_end).map_or(code.len(), |at| at + 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn included(text: &str) -> Vec<String> {
        let operand = |line: Line<'_>| match directive(&line.code) {
            Some(("include", operand)) => Some(operand.replace(['"', '<', '>'], "")),
            _ => None,
        };
        lines(text).filter_map(operand).collect()
    }

    #[test]
    fn sees_every_spelling_of_a_directive() {
        for text in [
            "#include \"a.h\"",
            "  #  include<a.h> // b.h",
            "/* x\n */ # /* y\n */ include /* z */ \"a.h\"",
            "#inc\\\nlude \\ \n\"a.h\"",
            "%:include <a.h>",
            "??=include <a.h>",
            "char *s = \"\\\"/*\"; char c = '\"';\n#include \"a.h\"\n// */",
            "#warning don't /*\n#include \"a.h\"",
            "#warning see docs/*.md\n#include \"a.h\"",
        ] {
            assert_eq!(included(text), ["a.h"], "{text}");
        }
    }

    #[test]
    fn comments_and_strings_are_not_directives() {
        let text = "// \\\n#include <a>\n/*\n#include <b>\n*/ char *s = \"#include <c>\";";
        assert_eq!(included(text), [""; 0]);
    }
}
