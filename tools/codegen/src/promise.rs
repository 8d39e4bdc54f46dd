//! What new bindings would take from users of the old ones.
//!
//! A constant's type is inferred, so even a registry that only regroups it can change it.

use std::collections::HashSet;

use crate::registry::EXPERIMENTAL;

/// The public declarations of `old` that `new` lacks or has in another form, unless experimental.
pub fn broken(old: &str, new: &str) -> Vec<String> {
    let kept: HashSet<_> = declarations(new).map(|(_, declaration)| declaration).collect();
    let promised = declarations(old).filter(|(doc, _)| !doc.ends_with(EXPERIMENTAL));
    promised.map(|(_, declaration)| declaration).filter(|it| !kept.contains(it)).collect()
}

/// Each with the line before it. A field comes after the name of its struct.
fn declarations(text: &str) -> impl Iterator<Item = (&str, String)> {
    let (mut before, mut owner) = ("", "");
    text.lines().filter_map(move |line| {
        let doc = std::mem::replace(&mut before, line);
        match line.strip_prefix("    pub ") {
            Some(field) => Some((doc, format!("{owner} {field}"))),
            None if line.starts_with("pub struct") => {
                owner = line;
                None
            }
            None => line.starts_with("pub ").then(|| (doc, line.to_owned())),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_change_to_what_is_settled_breaks_the_promise() {
        let old = format!(
            "/// A.\npub const A: cl_uint = 1;\n/// B.{EXPERIMENTAL}\npub const B: cl_uint = 2;\n\
             pub struct s {{\n    pub x: u8,\n}}\npub struct t {{\n    pub x: u8,\n}}\n"
        );
        let grown = old.replace("B: cl_uint = 2", "C: cl_uint = 3") + "pub type d = u8;\n";
        assert_eq!(broken(&old, &grown), [""; 0]);
        let changed = old.replace("cl_uint", "cl_bitfield").replacen("x: u8", "x: u16", 1);
        assert_eq!(broken(&old, &changed), ["pub const A: cl_uint = 1;", "pub struct s { x: u8,"]);
    }
}
