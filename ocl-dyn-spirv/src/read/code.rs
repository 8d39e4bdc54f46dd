//! The word stream, split into instructions and indexed by id.

use std::collections::HashMap;
use std::fmt::Display;

use spirv::Op;

use super::table::TABLE;
use crate::{Error, Result, Version};

pub(crate) const HEADER_WORDS: usize = 5;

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
    /// Where each id is defined, or 0. It is never longer than the module, whatever the bound.
    dense: Vec<u32>,
    /// The same for ids beyond `dense`.
    sparse: HashMap<Id, u32>,
}

impl Code {
    /// Indexes `words`, which start with a whole header.
    pub fn new(words: Vec<u32>) -> Result<Self> {
        let bound = words[3];
        let (mut dense, mut sparse) = (Vec::new(), HashMap::new());
        let mut at = HEADER_WORDS;
        while at < words.len() {
            let inst = decode(&words, at)?;
            if TABLE.opcode(inst.op as u32).is_some_and(|entry| entry.has_result) {
                inst.ensure((1..bound).contains(&inst.id), "defines an id outside the bound")?;
                let index = inst.id as usize;
                let slot = if index < words.len() {
                    dense.resize(dense.len().max(index + 1), 0);
                    &mut dense[index]
                } else {
                    sparse.entry(inst.id).or_insert(0)
                };
                if std::mem::replace(slot, at as u32) != 0 {
                    return Err(inst.invalid(format_args!("defines %{} a second time", inst.id)));
                }
            }
            at = inst.end;
        }
        Ok(Self { words, dense, sparse })
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    pub fn version(&self) -> Version {
        let [_, major, minor, _] = self.words[1].to_be_bytes();
        Version { major, minor }
    }

    /// The instruction that defines `id`.
    pub fn def(&self, id: Id) -> Option<Inst<'_>> {
        let at = *self.dense.get(id as usize).or_else(|| self.sparse.get(&id))?;
        if at == 0 { None } else { decode(&self.words, at as usize).ok() }
    }

    /// The instruction that defines `id`, if it is an `op`.
    pub fn def_of(&self, id: Id, op: Op) -> Option<Inst<'_>> {
        self.def(id).filter(|inst| inst.op == op)
    }

    /// The instructions from the one at word `at` to the end.
    pub fn starting_at(&self, at: usize) -> impl Iterator<Item = Inst<'_>> {
        let next = |at| (at < self.words.len()).then(|| decode(&self.words, at).ok()).flatten();
        std::iter::successors(next(at), move |inst| next(inst.end))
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

fn decode(words: &[u32], at: usize) -> Result<Inst<'_>> {
    let (count, opcode) = ((words[at] >> 16) as usize, words[at] & 0xffff);
    let Some(entry) = TABLE.opcode(opcode) else {
        return Err(Error::at_word(at, format!("{opcode} is not a known opcode")));
    };
    let mut inst = Inst { op: entry.op, ty: 0, id: 0, args: &[], at, end: at + count };
    let lead = 1 + usize::from(entry.has_type) + usize::from(entry.has_result);
    inst.ensure(count >= lead, "has too few operands")?;
    inst.ensure(inst.end <= words.len(), "runs past the end of the module, which is cut short")?;
    if entry.has_type {
        inst.ty = words[at + 1];
    }
    if entry.has_result {
        inst.id = words[at + lead - 1];
    }
    inst.args = &words[at + lead..inst.end];
    Ok(inst)
}
