//! Walks an instruction's operands by the SPIR-V grammar.

use spirv::Op;

use super::code::{Code, Id, Inst};
use super::table::{Kind, Operand, STANDARD, TABLE};
use crate::Result;

/// Checks the operands of `inst` against its grammar, and gives `visit` the index in `inst.args`
/// of each that is an id.
pub(crate) fn visit_ids(
    code: &Code,
    inst: Inst<'_>,
    visit: &mut dyn FnMut(usize) -> Result<()>,
) -> Result<()> {
    let mut walk = Walk { code, inst, next: 0, visit };
    walk.operands(TABLE.opcode(inst.op as u32).map_or(&[], |entry| &entry.operands))?;
    inst.ensure(walk.is_done(), "has too many operands")
}

/// The ids among the operands of `inst`, which has been checked.
pub(crate) fn ids(code: &Code, inst: Inst<'_>) -> Vec<Id> {
    let mut ids = Vec::new();
    let _ = visit_ids(code, inst, &mut |index| {
        ids.push(inst.args[index]);
        Ok(())
    });
    ids
}

/// The words that the first set of memory operands in `operands` takes.
#[cfg(feature = "lowering")]
pub(crate) fn memory_operand_words(operands: &[u32]) -> usize {
    const WITH_OPERAND: u32 = 0x3_001a;
    operands.first().map_or(0, |mask| 1 + (mask & WITH_OPERAND).count_ones() as usize)
}

struct Walk<'a> {
    code: &'a Code,
    inst: Inst<'a>,
    next: usize,
    visit: &'a mut dyn FnMut(usize) -> Result<()>,
}

impl Walk<'_> {
    fn is_done(&self) -> bool {
        self.next == self.inst.args.len()
    }

    fn word(&mut self) -> Result<u32> {
        self.inst.ensure(!self.is_done(), "has too few operands")?;
        self.next += 1;
        Ok(self.inst.args[self.next - 1])
    }

    fn id(&mut self) -> Result<()> {
        self.word()?;
        (self.visit)(self.next - 1)
    }

    fn operands(&mut self, operands: &[Operand]) -> Result<()> {
        for operand in operands {
            if !(operand.is_optional && self.is_done()) {
                self.operand(operand.kind)?;
            }
            while operand.repeats && !self.is_done() {
                self.operand(operand.kind)?;
            }
        }
        Ok(())
    }

    fn skip(&mut self, words: usize) -> Result<()> {
        (0..words).try_for_each(|_| self.word().map(drop))
    }

    fn operand(&mut self, kind: Kind) -> Result<()> {
        match kind {
            Kind::Id => self.id(),
            Kind::Word => self.skip(1),
            Kind::IdAndId => self.id().and_then(|()| self.id()),
            Kind::IdAndWord => self.id().and_then(|()| self.skip(1)),
            Kind::Case => {
                self.skip(self.code.case_words(self.inst.arg(0))).and_then(|()| self.id())
            }
            Kind::Text => {
                while !self.word()?.to_le_bytes().contains(&0) {}
                Ok(())
            }
            Kind::Number => {
                let bits = self.code.def(self.inst.ty).map_or(0, |ty| ty.arg(0));
                self.skip(bits.div_ceil(32) as usize)
            }
            Kind::Operation => self.operation(),
            Kind::Extended => self.extended(),
            Kind::Value(enumeration) => self.word().and_then(|word| self.value(enumeration, word)),
            Kind::Mask(enumeration) => {
                let mut flags = self.word()?;
                while flags != 0 {
                    self.value(enumeration, 1 << flags.trailing_zeros())?;
                    flags &= flags - 1;
                }
                Ok(())
            }
        }
    }

    fn operation(&mut self) -> Result<()> {
        // The pure operations on composites, pointers and numbers.
        let is_allowed = |op: Op| matches!(op as u32, 65..=70 | 77..=84 | 109..=205);
        let entry = TABLE.opcode(self.word()?).filter(|entry| is_allowed(entry.op));
        self.operands(&entry.ok_or_else(|| self.inst.invalid("names no operation"))?.operands)
    }

    fn extended(&mut self) -> Result<()> {
        let number = self.word()?;
        if self.code.is_from_set(self.inst, "OpenCL.std\0") {
            self.value(STANDARD, number)?;
            return self.inst.ensure(self.is_done(), "has too many operands");
        }
        // Debug information mixes ids with literals in ways that vary between producers.
        self.next = self.inst.args.len();
        Ok(())
    }

    /// The operands that a value of an enumeration brings with it.
    fn value(&mut self, enumeration: usize, value: u32) -> Result<()> {
        self.operands(TABLE.value(enumeration, value).ok_or_else(|| {
            self.inst.invalid(format_args!("has the unknown {} {value}", TABLE.name(enumeration)))
        })?)
    }
}
