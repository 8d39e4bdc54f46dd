//! The files that an `#include` of a macro may name.
//!
//! Only the compiler knows which definition a name has, or whether it has one. A preprocessor cannot
//! compare texts, so each definition that a name relies on also sets a marker to a number, which an
//! `#if` then tests.

use std::rc::Rc;

use xxhash_rust::xxh3::xxh3_64;

use super::expand::{expand, spell, tokenize};
use super::macros::{Macros, Meaning};
use super::search::Name;

/// Further combinations of definitions are asked about.
const MAX_TRIES: usize = 256;

/// A name, and one thing that it may mean: a definition, or none.
pub(super) type Choice = (String, Option<Rc<str>>);

/// Each name that `operand` may expand to in the file `here`, and the choices that lead to it.
pub(super) fn names(operand: &str, here: &str, macros: &Macros) -> Vec<(Name, Vec<Choice>)> {
    let (mut names, mut untried) = (Vec::new(), vec![Vec::<Choice>::new()]);
    for _ in 0..MAX_TRIES {
        let Some(mut choices) = untried.pop() else { break };
        let tokens = expand(tokenize(operand), &mut |name| {
            if name == "__FILE__" {
                return Some(format!("\"{here}\"").into());
            }
            if let Some((_, chosen)) = choices.iter().find(|choice| choice.0 == name) {
                return chosen.clone();
            }
            let mut definitions = macros.definitions(name).cloned();
            let first = definitions.next();
            let may_be_undefined =
                first.is_some() && macros.meanings(name).contains(&Meaning::Undefined);
            let with = |other| [&choices[..], &[(name.into(), other)]].concat();
            untried.extend(definitions.map(Some).chain(may_be_undefined.then_some(None)).map(with));
            choices.extend((name != "defined").then(|| (name.into(), first.clone())));
            first
        });
        names.extend(tokens.and_then(|tokens| Some((Name::parse(&spell(&tokens))?.0, choices))));
    }
    names
}

/// The directives that make the marker of `name` say that it has this `definition`, or none.
pub(super) fn mark(name: &str, definition: Option<&str>) -> String {
    let number = definition.map_or(0, number);
    format!("#undef OCL_DYN_IS_{name}\n#define OCL_DYN_IS_{name} {number}\n")
}

/// The condition that holds if the compiler has made these `choices`.
pub(super) fn condition(choices: &[Choice]) -> String {
    let test = |(name, definition): &Choice| match definition {
        Some(text) => format!("OCL_DYN_IS_{name} == {}", number(text)),
        None => format!("!defined({name})"),
    };
    choices.iter().map(test).chain(["1".into()]).collect::<Vec<_>>().join(" && ")
}

fn number(definition: &str) -> u64 {
    xxh3_64(definition.as_bytes()) >> 1 | 1
}
