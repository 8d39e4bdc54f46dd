//! Walks an instruction's operands by the SPIR-V grammar.

use std::sync::LazyLock;

use rspirv::dr::Operand;
use rspirv::grammar::{
    INSTRUCTION_TABLE, LogicalOperand, OPENCL_STD_100_INSTRUCTION_TABLE, OperandKind as Kind,
    OperandQuantifier,
};
use spirv::Op;

use super::code::{Code, Inst, string};
use crate::Result;

/// The grammar of one opcode.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub op: Op,
    pub has_type: bool,
    pub has_result: bool,
    /// The operands after the result.
    operands: &'static [LogicalOperand],
}

pub(super) fn lookup(opcode: u32) -> Option<Entry> {
    static BY_OPCODE: LazyLock<Vec<Option<Entry>>> = LazyLock::new(|| {
        let mut table = Vec::new();
        for inst in INSTRUCTION_TABLE.iter() {
            let has = |kind| inst.operands.iter().any(|operand| operand.kind == kind);
            let (has_type, has_result) = (has(Kind::IdResultType), has(Kind::IdResult));
            let operands = &inst.operands[usize::from(has_type) + usize::from(has_result)..];
            let index = inst.opcode as usize;
            table.resize(table.len().max(index + 1), None);
            table[index] = Some(Entry { op: inst.opcode, has_type, has_result, operands });
        }
        table
    });
    *BY_OPCODE.get(opcode as usize)?
}

/// Checks the operands of `inst` against its grammar, and gives `visit` the index in `inst.args`
/// of each that is an id.
pub(crate) fn visit_ids(
    code: &Code,
    inst: Inst<'_>,
    visit: &mut dyn FnMut(usize) -> Result<()>,
) -> Result<()> {
    let mut walk = Walk { code, inst, next: 0, visit };
    walk.operands(lookup(inst.op as u32).map_or(&[], |entry| entry.operands))?;
    inst.ensure(walk.is_done(), "has too many operands")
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

    fn operands(&mut self, operands: &[LogicalOperand]) -> Result<()> {
        for operand in operands {
            match operand.quantifier {
                OperandQuantifier::One => self.operand(operand.kind)?,
                OperandQuantifier::ZeroOrOne if self.is_done() => {}
                OperandQuantifier::ZeroOrOne => self.operand(operand.kind)?,
                OperandQuantifier::ZeroOrMore => {
                    while !self.is_done() {
                        self.operand(operand.kind)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn operand(&mut self, kind: Kind) -> Result<()> {
        match kind {
            Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics => self.id()?,
            Kind::PairIdRefIdRef => self.id().and_then(|()| self.id())?,
            Kind::PairIdRefLiteralInteger => self.id().and_then(|()| self.word().map(drop))?,
            Kind::PairLiteralIntegerIdRef => {
                for _ in 0..self.code.case_words(self.inst.arg(0)) {
                    self.word()?;
                }
                self.id()?;
            }
            Kind::LiteralString => while !self.word()?.to_le_bytes().contains(&0) {},
            Kind::LiteralContextDependentNumber => {
                let bits = self.code.def(self.inst.ty).map_or(0, |ty| ty.arg(0));
                for _ in 0..bits.div_ceil(32) {
                    self.word()?;
                }
            }
            Kind::LiteralSpecConstantOpInteger => {
                let entry = lookup(self.word()?).filter(|entry| {
                    entry.has_type && !entry.op.is_constant() && entry.op != Op::ExtInst
                });
                let entry = entry.ok_or_else(|| self.inst.invalid("names no operation"))?;
                self.operands(entry.operands)?;
                self.inst.ensure(self.is_done(), "has too many operands")?;
            }
            Kind::LiteralExtInstInteger => self.extended()?,
            _ => self.enumerant(kind)?,
        }
        Ok(())
    }

    fn extended(&mut self) -> Result<()> {
        let number = self.word()?;
        let set = self.code.def_of(self.inst.arg(0), Op::ExtInstImport);
        let set = set.ok_or_else(|| self.inst.invalid("names no imported instruction set"))?;
        if string(&set.args[..set.args.len().min(3)]) != "OpenCL.std" {
            // Debug information mixes ids with literals in ways that vary between producers.
            self.next = self.inst.args.len();
            return Ok(());
        }
        let entry = OPENCL_STD_100_INSTRUCTION_TABLE.lookup_opcode(number);
        let entry = entry.ok_or_else(|| self.inst.invalid("is not in OpenCL.std"))?;
        self.operands(entry.operands)?;
        self.inst.ensure(self.is_done(), "has too many operands")
    }

    /// A literal or enumerant, and the operands that its value brings with it.
    fn enumerant(&mut self, kind: Kind) -> Result<()> {
        let (word, inst) = (self.word()?, self.inst);
        let unknown = || inst.invalid(format_args!("has the unknown {kind:?} {word}"));
        macro_rules! known {
            (values: $($value:ident)*; masks: $($mask:ident)*) => {
                match kind {
                    $(Kind::$value => {
                        let value = spirv::$value::from_u32(word).ok_or_else(unknown)?;
                        self.operands(&Operand::$value(value).additional_operands())
                    })*
                    $(Kind::$mask => {
                        let mask = spirv::$mask::from_bits(word).ok_or_else(unknown)?;
                        mask.iter().try_for_each(|bit| {
                            self.operands(&Operand::$mask(bit).additional_operands())
                        })
                    })*
                    _ => Ok(()),
                }
            };
        }
        known! {
            values: AccessQualifier BuiltIn Capability Decoration Dim ExecutionMode FPRoundingMode
                FunctionParameterAttribute GroupOperation ImageFormat LinkageType
                SamplerAddressingMode SamplerFilterMode StorageClass;
            masks: FunctionControl ImageOperands LoopControl MemoryAccess SelectionControl
                TensorAddressingOperands TensorOperands
        }
    }
}
