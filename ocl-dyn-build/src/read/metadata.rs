//! The metadata in LLVM's text, as "LLVM Language Reference Manual" describes it. Each node is one
//! line, such as `!7 = !DIBasicType(name: "int", size: 32)` or `!8 = !{!7, null}`.

use std::collections::BTreeMap;

/// The nodes of a text, by their numbers.
pub(super) struct Metadata<'a>(pub BTreeMap<u32, Node<'a>>);

pub(super) struct Node<'a> {
    /// Such as `DIBasicType`. It is empty for a list.
    pub kind: &'a str,
    /// Each `name: value`, or each item of a list.
    parts: Vec<&'a str>,
}

impl<'a> Metadata<'a> {
    pub fn parse(text: &'a str) -> Self {
        let node = |line: &'a str| {
            let (number, rest) = line.split_once(" = ")?;
            let rest = rest.trim_start_matches("distinct ").strip_prefix('!')?;
            let (kind, body) = rest.split_once(['(', '{'])?;
            // A string has its own quotes escaped as numbers.
            let mut is_quoted = false;
            let parts = body.strip_suffix([')', '}'])?.split(|c| {
                is_quoted ^= c == '"';
                c == ',' && !is_quoted
            });
            Some((reference(number)?, Node { kind, parts: parts.map(str::trim).collect() }))
        };
        Self(text.lines().filter(|it| !it.contains("!DILocation(line")).filter_map(node).collect())
    }

    /// The node that the field `name` of `node` refers to, with its number.
    pub fn follow(&self, node: &Node<'_>, name: &str) -> Option<(u32, &Node<'a>)> {
        self.get(node.field(name)?)
    }

    /// The nodes of the list that the field `name` of `node` refers to.
    pub fn list(
        &self,
        node: &Node<'_>,
        name: &str,
    ) -> impl Iterator<Item = &Node<'a>> + use<'_, 'a> {
        let items = self.follow(node, name).into_iter().flat_map(|(_, list)| &list.parts);
        items.filter_map(|item| Some(self.get(item)?.1))
    }

    fn get(&self, text: &str) -> Option<(u32, &Node<'a>)> {
        let number = reference(text)?;
        Some((number, self.0.get(&number)?))
    }
}

fn reference(text: &str) -> Option<u32> {
    text.strip_prefix('!')?.parse().ok()
}

impl<'a> Node<'a> {
    pub fn field(&self, name: &str) -> Option<&'a str> {
        self.parts.iter().find_map(|part| part.strip_prefix(name)?.strip_prefix(": "))
    }

    /// A number that is left out is 0.
    pub fn number(&self, name: &str) -> u64 {
        self.field(name).and_then(|it| it.parse().ok()).unwrap_or(0)
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.field("flags").is_some_and(|all| all.split(" | ").any(|it| it == flag))
    }

    pub fn name(&self) -> Option<String> {
        self.text("name")
    }

    /// A string, in which a backslash and two hexadecimal digits are one byte.
    pub fn text(&self, name: &str) -> Option<String> {
        let mut pieces = self.field(name)?.trim_matches('"').split('\\');
        let mut bytes = Vec::from(pieces.next()?);
        for piece in pieces {
            let (digits, rest) = piece.split_at_checked(2)?;
            bytes.push(u8::from_str_radix(digits, 16).ok()?);
            bytes.extend(rest.bytes());
        }
        String::from_utf8(bytes).ok()
    }
}
