//! The SPIR-V grammar, read from `table.txt`.
//!
//! The `rspirv` crate has the same facts but takes long to compile, so `tools/spirv-grammar`
//! writes them out.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use spirv::Op;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Id,
    Word,
    IdAndId,
    IdAndWord,
    /// A literal as wide as the selector, and a label.
    Case,
    Text,
    /// A literal as wide as the result type.
    Number,
    /// An opcode, and its operands.
    Operation,
    /// The number of an extended instruction, and its operands.
    Extended,
    /// A value of an enumeration, and its operands.
    Value(usize),
    /// Flags, and the operands of each.
    Mask(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub kind: Kind,
    pub is_optional: bool,
    pub repeats: bool,
}

/// The grammar of one opcode.
#[derive(Clone)]
pub(super) struct Entry {
    pub op: Op,
    pub has_type: bool,
    pub has_result: bool,
    /// The operands after the result.
    pub operands: Vec<Operand>,
}

#[derive(Default)]
pub(super) struct Table {
    opcodes: Vec<Option<Entry>>,
    enumerations: Vec<(&'static str, BTreeMap<u32, Vec<Operand>>)>,
}

/// The enumeration of the `OpenCL.std` instructions.
pub(super) const STANDARD: usize = 0;

pub(super) static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table =
        Table { enumerations: vec![("OpenCL.std", BTreeMap::new())], ..Table::default() };
    let rows = include_str!("table.txt").lines().filter_map(|row| row.split_once(" = "));
    rows.for_each(|(form, numbers)| table.add(form, numbers));
    table
});

impl Table {
    #[inline]
    pub fn opcode(&self, opcode: u32) -> Option<&Entry> {
        self.opcodes.get(opcode as usize)?.as_ref()
    }

    /// The operands that come with a value of an enumeration, or with one flag.
    pub fn value(&self, enumeration: usize, value: u32) -> Option<&[Operand]> {
        self.enumerations[enumeration].1.get(&value).map(Vec::as_slice)
    }

    pub fn name(&self, enumeration: usize) -> &str {
        self.enumerations[enumeration].0
    }

    fn add(&mut self, form: &'static str, numbers: &str) {
        let mut words = form.split(' ').peekable();
        let subject = words.next().unwrap_or_default();
        let has_type = words.next_if_eq(&"Type").is_some();
        let has_result = words.next_if_eq(&"Result").is_some();
        let operands: Vec<_> = words.map(|word| self.operand(word)).collect();
        for number in numbers.split(' ').filter_map(|number| number.parse().ok()) {
            let operands = operands.clone();
            if subject != "Op" {
                let enumeration = self.enumeration(subject);
                self.enumerations[enumeration].1.insert(number, operands);
                continue;
            }
            let index = number as usize;
            self.opcodes.resize(self.opcodes.len().max(index + 1), None);
            self.opcodes[index] =
                Op::from_u32(number).map(|op| Entry { op, has_type, has_result, operands });
        }
    }

    fn operand(&mut self, word: &'static str) -> Operand {
        let kind = match word.trim_end_matches(['?', '*']) {
            "Id" => Kind::Id,
            "Word" => Kind::Word,
            "IdAndId" => Kind::IdAndId,
            "IdAndWord" => Kind::IdAndWord,
            "Case" => Kind::Case,
            "Text" => Kind::Text,
            "Number" => Kind::Number,
            "Operation" => Kind::Operation,
            "Extended" => Kind::Extended,
            name if name.ends_with("Mask") => Kind::Mask(self.enumeration(name)),
            name => Kind::Value(self.enumeration(name)),
        };
        Operand { kind, is_optional: word.ends_with(['?', '*']), repeats: word.ends_with('*') }
    }

    fn enumeration(&mut self, name: &'static str) -> usize {
        self.enumerations.iter().position(|known| known.0 == name).unwrap_or_else(|| {
            self.enumerations.push((name, BTreeMap::new()));
            self.enumerations.len() - 1
        })
    }
}
