//! The word stream, split into instructions and indexed by id.

use std::fmt::Display;

use spirv::Op;

use super::IdMap;
use super::table::{TABLE, Table};
use crate::{Error, Result, Version};

pub(crate) const HEADER_WORDS: usize = 5;

/// The [producer](Code::producer) that is clang's own back end.
#[cfg(feature = "lowering")]
pub(crate) const CLANG: u32 = 43;

/// A SPIR-V id. No instruction defines 0.
pub(crate) type Id = u32;

/// One instruction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inst<'a> {
    pub op: Op,
    /// The result type, or 0.
    pub ty: Id,
    /// The result, or 0.
    pub id: Id,
    /// The words after the result.
    pub args: &'a [u32],
    /// The position of the first word.
    pub at: usize,
    /// The position of the next instruction.
    pub end: usize,
}

impl<'a> Inst<'a> {
    /// An operand word, or 0 where there is none.
    pub fn arg(&self, index: usize) -> u32 {
        self.args.get(index).copied().unwrap_or(0)
    }

    /// The operand words from `index` on.
    pub fn args_from(&self, index: usize) -> &'a [u32] {
        self.args.get(index..).unwrap_or_default()
    }

    /// For an `OpSpecConstantOp`, the instruction that it stands for. Otherwise itself.
    pub fn operation(self) -> Self {
        match (self.op, self.args) {
            (Op::SpecConstantOp, [op, args @ ..]) => {
                Self { op: Op::from_u32(*op).unwrap_or(Op::Nop), args, ..self }
            }
            _ => self,
        }
    }

    pub fn name(&self) -> String {
        format!("Op{:?}", self.op)
    }

    /// An error whose sentence has this instruction as its subject.
    pub fn invalid(&self, predicate: impl Display) -> Error {
        Error::at_word(self.at, format!("{} {predicate}", self.name()))
    }

    pub fn ensure(&self, holds: bool, predicate: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.invalid(predicate)) }
    }
}

/// The literal string at the start of `words`.
pub(crate) fn string(words: &[u32]) -> String {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes());
    String::from_utf8_lossy(&bytes.take_while(|&byte| byte != 0).collect::<Vec<_>>()).into_owned()
}

/// Words that split into known instructions, none of which defines an id twice.
#[derive(Clone)]
pub(crate) struct Code {
    words: Vec<u32>,
    /// Where each id is defined.
    definitions: IdMap<u32>,
    table: &'static Table,
}

impl Code {
    /// Indexes `words`, which start with a whole header.
    pub fn new(words: Vec<u32>) -> Result<Self> {
        let mut definitions = IdMap::new(words.len());
        let code = Self { words, definitions: IdMap::new(0), table: &TABLE };
        let mut at = HEADER_WORDS;
        while at < code.words.len() {
            let inst = code.at(at).ok_or_else(|| code.undecodable(at))?;
            if code.table.opcode(inst.op as u32).is_some_and(|entry| entry.has_result) {
                let is_inside = (1..code.words[3]).contains(&inst.id);
                inst.ensure(is_inside, "defines an id outside the bound")?;
                if *definitions.or_insert(inst.id, at as u32) != at as u32 {
                    return Err(inst.invalid(format_args!("defines %{} a second time", inst.id)));
                }
            }
            at = inst.end;
        }
        Ok(Self { definitions, ..code })
    }

    /// The instruction that starts at the word `at`.
    #[inline]
    pub fn at(&self, at: usize) -> Option<Inst<'_>> {
        let first = *self.words.get(at)?;
        let (entry, end) = (self.table.opcode(first & 0xffff)?, at + (first >> 16) as usize);
        let (ty, id, args) = match (entry.has_type, entry.has_result, self.words.get(at + 1..end)?)
        {
            (true, _, [ty, id, args @ ..]) => (*ty, *id, args),
            (false, true, [id, args @ ..]) => (0, *id, args),
            (false, false, args) => (0, 0, args),
            _ => return None,
        };
        Some(Inst { op: entry.op, ty, id, args, at, end })
    }

    fn undecodable(&self, at: usize) -> Error {
        let (count, opcode) = ((self.words[at] >> 16) as usize, self.words[at] & 0xffff);
        let reason = match self.table.opcode(opcode).map(|entry| entry.op) {
            None => format!("{opcode} is not a known opcode"),
            Some(op) if at + count > self.words.len() => {
                format!("Op{op:?} runs past the end of the module, which is cut short")
            }
            Some(op) => format!("Op{op:?} has too few operands"),
        };
        Error::at_word(at, reason)
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    pub fn version(&self) -> Version {
        let [_, major, minor, _] = self.words[1].to_be_bytes();
        Version { major, minor }
    }

    /// The registered number of the tool that wrote the module.
    pub fn producer(&self) -> u32 {
        self.words[2] >> 16
    }

    /// The instruction that defines `id`.
    #[inline]
    pub fn def(&self, id: Id) -> Option<Inst<'_>> {
        self.at(*self.definitions.get(id)? as usize)
    }

    /// The instruction that defines `id`, if it is an `op`.
    pub fn def_of(&self, id: Id, op: Op) -> Option<Inst<'_>> {
        self.def(id).filter(|inst| inst.op == op)
    }

    /// The instructions from the one at word `at` to the end.
    pub fn starting_at(&self, mut at: usize) -> impl Iterator<Item = Inst<'_>> {
        std::iter::from_fn(move || self.at(at).inspect(|inst| at = inst.end))
    }

    pub fn instructions(&self) -> impl Iterator<Item = Inst<'_>> {
        self.starting_at(HEADER_WORDS)
    }

    /// The instructions before the first function.
    pub fn globals(&self) -> impl Iterator<Item = Inst<'_>> {
        self.instructions().take_while(|inst| inst.op != Op::Function)
    }

    pub fn functions(&self) -> impl Iterator<Item = Inst<'_>> {
        self.instructions().filter(|inst| inst.op == Op::Function)
    }

    /// Whether `inst` is an `OpExtInst` of the instruction set whose name starts with `prefix`.
    pub fn is_from_set(&self, inst: Inst<'_>, prefix: &str) -> bool {
        self.def_of(inst.arg(0), Op::ExtInstImport).is_some_and(|set| {
            let name = set.args.iter().flat_map(|word| word.to_le_bytes());
            name.take(prefix.len()).eq(prefix.bytes())
        })
    }

    /// The name of `inst`, with its function if that is one of `OpenCL.std`.
    #[cfg(feature = "lowering")]
    pub fn full_name(&self, inst: Inst<'_>) -> String {
        let is_standard = inst.op == Op::ExtInst && self.is_from_set(inst, "OpenCL.std\0");
        match spirv::OpenclStd100Op::from_u32(inst.arg(1)).filter(|_| is_standard) {
            Some(op) => format!("OpExtInst {op:?}"),
            None => inst.name(),
        }
    }

    /// Whether `inst` is debug information, or another note with no effect.
    #[cfg(feature = "lowering")]
    pub fn is_note(&self, inst: Inst<'_>) -> bool {
        let sets = ["OpenCL.DebugInfo.100", "SPIRV.debug", "DebugInfo", "NonSemantic."];
        matches!(inst.op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR)
            && sets.iter().any(|set| self.is_from_set(inst, set))
    }

    /// The instructions between an `OpFunction` and its end.
    pub fn body(&self, function: Inst<'_>) -> impl Iterator<Item = Inst<'_>> + use<'_> {
        self.starting_at(function.end).take_while(|inst| inst.op != Op::FunctionEnd)
    }

    /// The parameters of an `OpFunction`.
    pub fn parameters(&self, function: Inst<'_>) -> impl Iterator<Item = Inst<'_>> + use<'_> {
        self.body(function)
            .take_while(|inst| inst.op != Op::Label)
            .filter(|inst| inst.op == Op::FunctionParameter)
    }

    /// The words in each case literal of an `OpSwitch` on `selector`.
    pub fn case_words(&self, selector: Id) -> usize {
        let ty = self.def(selector).and_then(|value| self.def_of(value.ty, Op::TypeInt));
        ty.map_or(1, |ty| ty.arg(0).div_ceil(32).max(1) as usize)
    }

    /// An error for something that the whole module lacks.
    pub fn invalid_end(&self, reason: &str) -> Error {
        Error::at_word(self.words.len(), format!("{reason}; it may be cut short"))
    }
}
