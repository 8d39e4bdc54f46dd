//! Reads `cl.xml`.

use std::collections::{HashMap, HashSet};

use roxmltree::{Document, Node};

use crate::Result;
use crate::constant::{Constant, Listing};
use crate::declaration::Declaration;

/// Marks an item that a newer registry may change or remove.
pub const EXPERIMENTAL: &str = " Experimental: it may change.";

pub struct Registry {
    pub aliases: Vec<Declaration>,
    pub structs: Vec<Struct>,
    pub constants: Vec<Constant>,
    /// Those of the ICD table first, in its order.
    pub commands: Vec<Command>,
    /// The names that only extensions which may still change have.
    experimental: HashSet<String>,
}

pub struct Struct {
    pub name: String,
    pub fields: Vec<Declaration>,
}

pub struct Command {
    pub name: String,
    pub parameters: Vec<Declaration>,
    pub returns: String,
    /// The major and minor version that it needs.
    pub since: (u8, u8),
    pub extension: Option<String>,
    pub in_table: bool,
}

/// For each name, the first `require` block that lists it.
type Requirements<'a> = HashMap<&'a str, Node<'a, 'a>>;

impl Registry {
    pub fn parse(xml: &str) -> Result<Self> {
        let document = Document::parse(xml)?;
        let root = document.root_element();
        let mut required = Requirements::new();
        let (mut experimental, mut settled) = (HashSet::new(), HashSet::new());
        for block in root.descendants().filter(|node| node.has_tag_name("require")) {
            let mark = block.parent().and_then(|owner| owner.attribute("experimental"));
            let names = if mark == Some("true") { &mut experimental } else { &mut settled };
            for name in block.children().filter_map(|item| item.attribute("name")) {
                required.entry(name).or_insert(block);
                names.insert(name.to_owned());
            }
        }
        let types: Vec<_> = children(root, "types").flat_map(|n| children(n, "type")).collect();
        let aliases: Vec<_> = types.iter().copied().filter_map(alias).collect();
        let mut constants = enums(root, &required, &aliases);
        constants.extend(types.iter().filter_map(|node| define(*node, &required, &aliases)));
        Ok(Self {
            structs: types.iter().copied().filter_map(structure).collect(),
            commands: commands(root, &required)?,
            aliases,
            constants,
            experimental: &experimental - &settled,
        })
    }

    /// What ends the documentation of `name`.
    pub fn caveat(&self, name: &str) -> &'static str {
        if self.experimental.contains(name) { EXPERIMENTAL } else { "" }
    }
}

fn children<'a>(node: Node<'a, 'a>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

/// The C text of a node, on one line.
fn text(node: Node) -> String {
    let parts = node.descendants().filter(Node::is_text).filter_map(|node| node.text());
    let text: String = parts.collect();
    let words: Vec<_> = text.split_whitespace().filter(|word| *word != "\\").collect();
    words.join(" ")
}

fn alias(node: Node) -> Option<Declaration> {
    let text = text(node);
    let declaration = text.strip_prefix("typedef ")?.trim_end_matches(';');
    let alias = Declaration::parse(declaration.split(" __attribute__").next()?);
    (alias.name != "cl_icd_dispatch").then_some(alias)
}

fn structure<'a>(node: Node<'a, 'a>) -> Option<Struct> {
    let name = node.attribute("name").filter(|_| node.attribute("category") == Some("struct"))?;
    let field = |member| {
        let text = text(member);
        // The one union holds two names for the same handle: keep the first.
        let first = text.trim_start_matches("union {").split(';').next();
        Declaration::parse(first.unwrap_or_default())
    };
    Some(Struct { name: name.to_owned(), fields: children(node, "member").map(field).collect() })
}

fn listing<'a>(name: &str, required: &Requirements<'a>) -> Option<Listing<'a>> {
    let block = required.get(name)?;
    Some(Listing {
        comment: block.attribute("comment").unwrap_or_default(),
        origin: block.parent()?.attribute("name")?,
        ..Listing::default()
    })
}

fn enums<'a>(
    root: Node<'a, 'a>,
    required: &Requirements<'a>,
    aliases: &[Declaration],
) -> Vec<Constant> {
    let constant = |node: Node<'a, 'a>| {
        let (name, block) = (node.attribute("name")?, node.parent()?);
        let bit = node.attribute("bitpos").map(|bit| format!("1 << {bit}"));
        let listing = Listing {
            block: block.attribute("name")?,
            is_bit: bit.is_some(),
            ..listing(name, required).unwrap_or_default()
        };
        let value = bit.as_deref().or(node.attribute("value"))?;
        Some(Constant::new(name, value, &listing, aliases))
    };
    children(root, "enums").flat_map(|block| children(block, "enum")).filter_map(constant).collect()
}

/// An unconditional `#define` with no parameters.
fn define(node: Node, required: &Requirements, aliases: &[Declaration]) -> Option<Constant> {
    let text = text(node);
    let (name, value) = text.strip_prefix("#define ")?.split_once(' ')?;
    let listing = listing(name, required).unwrap_or_default();
    (!name.contains('(')).then(|| Constant::new(name, value, &listing, aliases))
}

fn commands<'a>(root: Node<'a, 'a>, required: &Requirements<'a>) -> Result<Vec<Command>> {
    let nodes = children(root, "commands").flat_map(|node| children(node, "command"));
    let mut rest = nodes
        .map(|node| command(node, required).ok_or_else(|| format!("cannot read `{}`", text(node))))
        .collect::<std::result::Result<Vec<_>, _>>()?;
    let mut commands = Vec::new();
    for slot in include_str!("icd_order.txt").lines().filter(|line| !line.starts_with('#')) {
        let at = rest.iter().position(|command| command.name == slot);
        let command = rest.remove(at.ok_or_else(|| format!("{slot} is not in the registry"))?);
        commands.push(Command { in_table: true, ..command });
    }
    if let Some(core) = rest.iter().find(|command| command.extension.is_none()) {
        return Err(format!("{} needs a slot in icd_order.txt", core.name).into());
    }
    commands.extend(rest);
    Ok(commands)
}

fn command<'a>(node: Node<'a, 'a>, required: &Requirements<'a>) -> Option<Command> {
    let Declaration { name, ty } = Declaration::parse(&text(children(node, "proto").next()?));
    let owner = required.get(name.as_str())?.parent()?;
    let extension = owner.attribute("name").filter(|_| owner.has_tag_name("extension"));
    let version = match (extension, node.attribute("prefix")) {
        (None, _) => owner.attribute("name"),
        // The suffix of a deprecated function gives the last version that has it.
        (Some(_), Some(_)) => None,
        (Some(_), None) => node.attribute("suffix"),
    };
    let mut digits = version.unwrap_or_default().split('_').filter_map(|part| part.parse().ok());
    Some(Command {
        parameters: children(node, "param").map(|node| Declaration::parse(&text(node))).collect(),
        returns: if ty == "c_void" { "()".to_owned() } else { ty },
        since: (digits.next().unwrap_or(1), digits.next().unwrap_or(0)),
        extension: extension.map(str::to_owned),
        in_table: false,
        name,
    })
}
