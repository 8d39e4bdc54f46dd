//! A guess at the names of the types that a source's kernels take.
//!
//! It only saves time. The build asks the compiler what these names are, and a name that the guess
//! misses is asked about later, in a second run of the compiler.

use std::collections::{BTreeSet, HashMap};

use super::source::lexer;

/// The words of a parameter that are no part of its type's name. So are those that begin with `__`.
const QUALIFIERS: [&str; 12] = [
    "const",
    "constant",
    "global",
    "local",
    "pipe",
    "private",
    "read_only",
    "read_write",
    "restrict",
    "signed",
    "volatile",
    "write_only",
];

/// Each name that stands before a `*` or another name, between `kernel` and the next brace. Lines
/// that may not be compiled are left out. `macros` are those of the options.
pub(super) fn guess(text: &str, macros: &[(String, Option<String>)]) -> Vec<String> {
    // A macro stands for its definition if that is surely one word, and otherwise for nothing.
    let word_of = |text: &str| {
        Some(lexer::split_word(text.trim())).filter(|it| it.1.is_empty()).map(|it| it.0.to_owned())
    };
    let mut macros: HashMap<_, _> = macros
        .iter()
        .map(|(name, text)| (name.clone(), text.as_deref().and_then(word_of)))
        .collect();
    // For each open conditional: what an `#ifndef` tests, or `None` once it has proved to be a
    // guard.
    let mut open: Vec<Option<String>> = Vec::new();
    let (mut words, mut is_in_head) = (Vec::new(), false);
    for line in lexer::lines(text) {
        let is_compiled = || open.iter().all(Option::is_none);
        match lexer::directive(&line.code) {
            Some(("ifndef", name)) => open.push(Some(name.into())),
            Some(("if" | "ifdef", _)) => open.push(Some(String::new())),
            Some(("endif", _)) => _ = open.pop(),
            Some(("define", rest)) => {
                let (name, definition) = lexer::split_word(rest);
                macros.insert(name.into(), word_of(definition).filter(|_| is_compiled()));
                if let Some(tested) = open.last_mut() {
                    tested.take_if(|tested| tested == rest);
                }
            }
            None if is_in_head || line.code.contains("kernel") => {
                for (token, _) in lexer::tokens(&line.code) {
                    let word = macros.get(token).map_or(Some(token), Option::as_deref);
                    let word = word.filter(|&it| {
                        is_in_head
                            && is_compiled()
                            && !macros.contains_key(it)
                            && is_part_of_type(it)
                    });
                    words.extend(word.map(String::from));
                    is_in_head |= matches!(token, "kernel" | "__kernel");
                    is_in_head &= !matches!(token, "{" | ";");
                }
            }
            _ => {}
        }
    }
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let names = (1..words.len()).filter_map(|at| type_name(words[at - 1], &words[at..]));
    names.collect::<BTreeSet<_>>().into_iter().collect()
}

fn is_part_of_type(word: &str) -> bool {
    !word.is_empty() && !word.starts_with("__") && !QUALIFIERS.contains(&word)
}

/// The type that `words` begin with, if they look like a parameter. `before` precedes them.
fn type_name(before: &str, words: &[&str]) -> Option<String> {
    let (name, star) = match *words {
        [name, "*", ..] | [name, "(", "*", _, ")", "[", ..] => (name, "*"),
        [name, after, ..] if lexer::is_identifier(after) => (name, ""),
        _ => return None,
    };
    let is_tag = |word| matches!(word, "struct" | "union" | "enum");
    let tag = if is_tag(before) { format!("{before} ") } else { String::new() };
    (lexer::is_identifier(name) && !is_tag(name)).then(|| format!("{tag}{name}{star}"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_types_and_no_other_name() {
        let source = "
            #define REAL float
            #define ITEM item
            #ifndef GUARD
            #define GUARD
            hidden helper(hidden x) {}
            __kernel __attribute__((vec_type_hint(int))) void first(
                GLOBAL REAL *a, global const body *restrict b, /* note x */ struct pair c,
                local ITEM (*const d)[3], count e __attribute__((unused))
            ) { inner x; }
            #ifdef HOST
            kernel void second(absent x) {}
            kernel
            #else
            kernel __attribute__((reqd_work_group_size(8, 1, 1)))
            #endif
            void third(late x) {}
            #endif";
        let names = super::guess(source, &[("GLOBAL".into(), Some(" __global".into()))]);
        assert_eq!(names, ["body*", "count", "float*", "item*", "late", "struct pair", "void"]);
    }
}
