//! Whether the condition of an `#if` holds, where that does not depend on the compiler.

use super::expand::{expand, tokenize};
use super::lexer;
use super::macros::{Macros, Meaning};

/// The binary operators, from the weakest.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// A longer condition counts as unknown, which bounds the recursion.
const MAX_TOKENS: usize = 256;

/// A number, or `None` if it is unknown. A negative one counts as unknown, so that it does not
/// matter which numbers are unsigned.
type Value = Option<i64>;

/// The macro that a directive tests for and nothing else, and whether it must be defined.
pub(super) fn tested_macro<'a>(directive: &str, operand: &'a str) -> Option<(&'a str, bool)> {
    let words = lexer::tokens(operand).map(|it| it.0).filter(|it| !matches!(*it, "(" | ")"));
    match (directive, &words.take(4).collect::<Vec<_>>()[..]) {
        // Compilers ignore what follows the name.
        ("ifdef" | "elifdef", &[name, ..]) | ("if" | "elif", &["defined", name]) => {
            Some((name, true))
        }
        ("ifndef" | "elifndef", &[name, ..]) | ("if" | "elif", &["!", "defined", name]) => {
            Some((name, false))
        }
        _ => None,
    }
}

/// Whether the branch that a directive begins is taken, if none before it is.
pub(super) fn holds(directive: &str, operand: &str, macros: &Macros) -> Option<bool> {
    if directive == "else" {
        return Some(true);
    }
    if let Some((name, must_be_defined)) = tested_macro(directive, operand) {
        return Some(macros.is_defined(name)? == must_be_defined);
    }
    let mut follows_defined = false;
    let tokens = expand(tokenize(operand), &mut |name| match (
        std::mem::replace(&mut follows_defined, name == "defined"),
        macros.meanings(name),
    ) {
        (false, [Meaning::Defined(text)]) => Some(text.clone()),
        _ => None,
    })?;
    let tokens: Vec<_> = tokens.iter().map(|token| token.text.as_str()).collect();
    let mut parser =
        Parser { rest: Some(&tokens[..]).filter(|it| it.len() <= MAX_TOKENS)?, macros };
    let value = parser.expression(0)?;
    value.filter(|_| parser.rest.is_empty()).map(|value| value != 0)
}

/// Its methods give `None` for a form that they do not know.
struct Parser<'a> {
    rest: &'a [&'a str],
    macros: &'a Macros,
}

impl Parser<'_> {
    /// Reads operands and the operators of at least the level `weakest`.
    fn expression(&mut self, weakest: usize) -> Option<Value> {
        let mut left = self.operand()?;
        while let [operator, rest @ ..] = self.rest
            && let Some(level) = LEVELS.iter().position(|level| level.contains(operator))
            && level >= weakest
        {
            self.rest = rest;
            left = apply(left, operator, self.expression(level + 1)?);
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<Value> {
        let value;
        (value, self.rest) = match self.rest {
            ["defined", "(", name, ")", rest @ ..] | ["defined", name, rest @ ..] => {
                (self.macros.is_defined(name).map(i64::from), rest)
            }
            ["!", rest @ ..] => {
                self.rest = rest;
                (self.operand()?.map(|value| i64::from(value == 0)), self.rest)
            }
            ["(", rest @ ..] => {
                self.rest = rest;
                (self.expression(0)?, self.rest.strip_prefix(&[")"])?)
            }
            [name, rest @ ..] if lexer::is_identifier(name) => {
                ((self.macros.is_defined(name) == Some(false)).then_some(0), rest)
            }
            [digits, rest @ ..] => (Some(number(digits)?), rest),
            [] => return None,
        };
        Some(value)
    }
}

fn number(token: &str) -> Option<i64> {
    let digits = token.trim_end_matches(['u', 'U', 'l', 'L']);
    match digits.strip_prefix("0x").or_else(|| digits.strip_prefix("0X")) {
        Some(hex) => i64::from_str_radix(hex, 16).ok(),
        None => i64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }).ok(),
    }
}

fn apply(left: Value, operator: &str, right: Value) -> Value {
    let has = |truth| [left, right].iter().flatten().any(|&value| (value != 0) == truth);
    match operator {
        "||" if has(true) => return Some(1),
        "&&" if has(false) => return Some(0),
        _ => {}
    }
    let (a, b) = (left?, right?);
    let value = match operator {
        "||" => 0,
        "&&" => 1,
        "|" => a | b,
        "^" => a ^ b,
        "&" => a & b,
        "==" => (a == b).into(),
        "!=" => (a != b).into(),
        "<" => (a < b).into(),
        ">" => (a > b).into(),
        "<=" => (a <= b).into(),
        ">=" => (a >= b).into(),
        "<<" => a.checked_mul(2i64.checked_pow(b.try_into().ok()?)?)?,
        ">>" => a.checked_shr(b.try_into().ok()?)?,
        "+" => a.checked_add(b)?,
        "-" => a - b,
        "*" => a.checked_mul(b)?,
        "/" => a.checked_div(b)?,
        _ => a.checked_rem(b)?,
    };
    (value >= 0).then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_every_compiler_would_say_is_known() {
        let mut macros = Macros::default();
        macros.set("N", vec![Meaning::Defined(" (1 << 3)".into())]);
        macros.set("GONE", vec![Meaning::Undefined]);
        for (operand, expected) in [
            ("N == 010 && 2 + 3 * N % 5 == 0x6u", Some(true)),
            ("N - 4 - 3 > 1", Some(false)),
            ("defined(N) && !defined GONE && !GONE", Some(true)),
            ("cl_khr_fp64 && 0", Some(false)),
            ("defined(cl_khr_fp64) || N", Some(true)),
            ("cl_khr_fp64 || 0", None),
            ("0 - 1 < 1u", None),
            ("1 / 0", None),
            ("N ? 0 : 1", None),
            ("0 && __has_feature(x)", None),
        ] {
            assert_eq!(holds("if", operand, &macros), expected, "{operand}");
        }
    }
}
