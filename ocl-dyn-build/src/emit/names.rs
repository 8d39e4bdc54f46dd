//! From the names in a kernel to Rust identifiers. Nothing else of a kernel's text is written as code.

use std::collections::{HashMap, HashSet};

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, Span};

/// The identifiers that one scope has.
pub(super) struct Scope {
    taken: HashSet<String>,
    /// How often each name has been asked for and was taken.
    repeats: HashMap<String, usize>,
}

impl Scope {
    pub fn new(reserved: &[&str]) -> Self {
        let unusable = ["_", "Self", "crate", "self", "super"];
        let taken = reserved.iter().chain(&unusable).map(|&it| it.into()).collect();
        Self { taken, repeats: HashMap::new() }
    }

    /// An identifier for each of `names`. One that is an identifier keeps its spelling, and the
    /// order of different names does not matter.
    pub fn take_all<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> Vec<Ident> {
        let mut sorted: Vec<_> = names.into_iter().zip(0..).collect();
        sorted.sort_by_cached_key(|&(name, _)| {
            (cleaned(name) != name || self.taken.contains(name), name)
        });
        let mut taken: Vec<(usize, _)> =
            sorted.into_iter().map(|(name, at)| (at, self.take(name))).collect();
        taken.sort_by_key(|&(at, _)| at);
        taken.into_iter().map(|(_, ident)| ident).collect()
    }

    /// `name`, or else `name_`, `name_2`, `name_3` and so on.
    pub fn take(&mut self, name: &str) -> Ident {
        let stem = cleaned(name);
        let (mut name, repeats) = (stem.clone(), self.repeats.entry(stem.clone()).or_default());
        while !self.taken.insert(name.clone()) {
            *repeats += 1;
            name = if *repeats == 1 { format!("{stem}_") } else { format!("{stem}_{repeats}") };
        }
        // `gen` is a keyword only in later editions.
        let plain = syn::parse_str(&name).ok().filter(|_| name != "gen");
        plain.unwrap_or_else(|| Ident::new_raw(&name, Span::call_site()))
    }

    /// The name of a type.
    pub fn take_type(&mut self, name: &str, suffix: &str) -> Ident {
        let name = cleaned(name).to_upper_camel_case() + suffix;
        let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic());
        self.take(&if starts_well { name } else { format!("Type{name}") })
    }
}

/// `name` in ASCII. Rust takes different spellings of other letters for one name, and warns of those that
/// look alike, so each is written as its number.
pub(super) fn cleaned(name: &str) -> String {
    let mut text = String::new();
    for c in name.chars() {
        match c {
            _ if c.is_ascii_alphanumeric() => text.push(c),
            _ if c.is_ascii() => text.push('_'),
            _ => text += &format!("u{:x}", u32::from(c)),
        }
    }
    if text.starts_with(|c: char| !c.is_ascii_digit()) { text } else { format!("_{text}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn taken(names: &[&str]) -> Vec<String> {
        Scope::new(&["new"]).take_all(names.iter().copied()).iter().map(Ident::to_string).collect()
    }

    #[test]
    fn once_every_name_is_an_identifier_of_its_own() {
        assert_eq!(
            taken(&["type", "gen", "self", "self_", "new", "a.b", "a_b", "", "9", "é", "}; fn"]),
            [
                "r#type", "r#gen", "self_2", "self_", "new_", "a_b_", "a_b", "__", "_9", "ue9",
                "___fn"
            ]
        );
    }

    #[test]
    fn once_the_order_of_names_does_not_matter() {
        assert_eq!(taken(&["a$", "a."]), ["a_", "a__"]);
        assert_eq!(taken(&["a.", "a$"]), ["a__", "a_"]);
    }
}
