//! Expanding the macros in the operand of an `#include` or an `#if`.

use std::rc::Rc;

use super::lexer;

/// The most tokens that one expansion may handle. An operand that needs more is left to the
/// compiler.
const BUDGET: usize = 4096;

#[derive(Clone)]
pub(super) struct Token {
    pub(super) text: String,
    is_spaced: bool,
    /// The macros that it came from, which do not expand again.
    hidden: Vec<String>,
}

pub(super) fn tokenize(code: &str) -> Vec<Token> {
    let token =
        |(text, is_spaced): (&str, _)| Token { text: text.into(), is_spaced, hidden: Vec::new() };
    lexer::tokens(code).map(token).collect()
}

pub(super) fn spell(tokens: &[Token]) -> String {
    let pieces = tokens.iter().flat_map(|it| [if it.is_spaced { " " } else { "" }, &it.text]);
    pieces.collect::<String>().trim_start().into()
}

/// Expands `tokens`, where `definition` gives what follows a macro's name in its `#define`. `None`
/// if they are malformed or grow too much.
pub(super) fn expand(
    tokens: Vec<Token>,
    definition: &mut dyn FnMut(&str) -> Option<Rc<str>>,
) -> Option<Vec<Token>> {
    Expander { definition, budget: BUDGET }.expand(tokens)
}

struct Expander<'a> {
    definition: &'a mut dyn FnMut(&str) -> Option<Rc<str>>,
    budget: usize,
}

impl Expander<'_> {
    fn spend(&mut self, tokens: &[Token]) -> Option<()> {
        // Pasting and quoting can double a token's length each time.
        let cost = tokens.iter().map(|token| 1 + token.text.len() / 64).sum();
        self.budget = self.budget.checked_sub(cost)?;
        Some(())
    }

    fn expand(&mut self, mut pending: Vec<Token>) -> Option<Vec<Token>> {
        self.spend(&pending)?;
        pending.reverse();
        let mut done = Vec::new();
        while let Some(token) = pending.pop() {
            let may_expand =
                lexer::is_identifier(&token.text) && !token.hidden.contains(&token.text);
            let definition = may_expand.then(|| (self.definition)(&token.text)).flatten();
            let is_called = pending.last().is_some_and(|next| next.text == "(");
            let mut body = match definition.as_deref().map(|it| (it, it.strip_prefix('('))) {
                Some((body, None)) => self.substitute(body, &[])?,
                Some((_, Some(rest))) if is_called => {
                    let (parameters, body) = rest.split_once(')')?;
                    self.substitute(body, &take_arguments(parameters, &mut pending)?)?
                }
                _ => {
                    done.push(token);
                    continue;
                }
            };
            for new in &mut body {
                new.hidden.extend(token.hidden.iter().chain([&token.text]).cloned());
            }
            if let Some(first) = body.first_mut() {
                first.is_spaced = token.is_spaced;
            }
            pending.extend(body.into_iter().rev());
        }
        Some(done)
    }

    fn substitute(&mut self, body: &str, arguments: &[(&str, Vec<Token>)]) -> Option<Vec<Token>> {
        let argument =
            |token: &Token| arguments.iter().find(|it| it.0 == token.text).map(|it| &it.1);
        let (mut body, mut done) = (tokenize(body).into_iter().peekable(), Vec::<Token>::new());
        // Whether a `##` came last, and whether what came before that was empty.
        let (mut is_pasted, mut was_empty) = (false, true);
        while let Some(token) = body.next() {
            if token.text == "##" {
                is_pasted = true;
                continue;
            }
            let is_raw = is_pasted || body.peek().is_some_and(|next| next.text == "##");
            let mut piece = match argument(&token) {
                _ if token.text == "#" => {
                    let text = spell(argument(&body.next()?)?);
                    tokenize(&format!("\"{}\"", text.replace('"', "\\\"")))
                }
                Some(tokens) if is_raw => tokens.clone(),
                Some(tokens) => self.expand(tokens.clone())?,
                None => vec![token.clone()],
            };
            self.spend(&piece)?;
            let is_joined = is_pasted && !was_empty;
            (is_pasted, was_empty) = (false, piece.is_empty() && !is_joined);
            if let Some(first) = piece.first_mut() {
                first.is_spaced = token.is_spaced;
                if is_joined {
                    done.last_mut()?.text += &piece.remove(0).text;
                }
            }
            done.extend(piece);
        }
        Some(done)
    }
}

/// Takes a call's parentheses from the end of `pending`, and pairs its arguments with `parameters`.
fn take_arguments<'a>(
    parameters: &'a str,
    pending: &mut Vec<Token>,
) -> Option<Vec<(&'a str, Vec<Token>)>> {
    let name = |name: &'a str| if name.trim() == "..." { "__VA_ARGS__" } else { name.trim() };
    let mut arguments: Vec<_> = parameters.split(',').map(|it| (name(it), Vec::new())).collect();
    let (mut index, mut depth) = (0, 0);
    pending.pop();
    loop {
        let token = pending.pop()?;
        match token.text.as_str() {
            ")" if depth == 0 => return Some(arguments),
            "," if depth == 0 && index + 1 < arguments.len() => {
                index += 1;
                continue;
            }
            "(" => depth += 1,
            ")" => depth -= 1,
            _ => {}
        }
        arguments[index].1.push(token);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expanded(code: &str) -> Option<String> {
        let macros = [
            ("QUOTE", "(x) #x"),
            ("TEXT", "(x) QUOTE(x)"),
            ("PASTE", "(a, b) a ## b"),
            ("JOIN", "(a, b) PASTE(a, b)"),
            ("TWICE", "(...) __VA_ARGS__ __VA_ARGS__"),
            ("DIR", " my dir"),
            ("BITS", " 32"),
            ("LOOP", " LOOP + 1"),
        ];
        let mut definition = |name: &str| Some(macros.iter().find(|it| it.0 == name)?.1.into());
        expand(tokenize(code), &mut definition).map(|tokens| spell(&tokens))
    }

    #[test]
    fn expands_as_c_does() {
        for (code, expected) in [
            ("TEXT(DIR/a-1.h)", "\"my dir/a-1.h\""),
            ("QUOTE(DIR/a.h)", "\"DIR/a.h\""),
            ("TEXT(JOIN(f, BITS).h)", "\"f32.h\""),
            ("PASTE(f, BITS) PASTE(BI, TS) PASTE(, x) PASTE(y,)", "fBITS 32 x y"),
            ("TWICE((1, 2), 3)", "(1, 2), 3 (1, 2), 3"),
            ("LOOP TEXT", "LOOP + 1 TEXT"),
        ] {
            assert_eq!(expanded(code).as_deref(), Some(expected), "{code}");
        }
    }

    #[test]
    fn gives_up_on_an_open_call_and_on_runaway_growth() {
        assert_eq!(expanded("TEXT(a"), None);
        assert_eq!(expanded(&format!("{}x{}", "TWICE(".repeat(60), ")".repeat(60))), None);
    }
}
