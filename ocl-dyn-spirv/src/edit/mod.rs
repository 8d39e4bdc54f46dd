//! Passes that turn one program into another before it is written as C.

pub(crate) mod inline;
pub(crate) mod promote;

use std::collections::{HashMap, HashSet};

use spirv::{Decoration, Op, StorageClass};

use crate::analysis::Program;
use crate::read::{Code, HEADER_WORDS, Id, Inst, visit_ids};
use crate::{Error, Result};

/// Longer names are cut, so that copies of one cost little.
const MOST_NAME_WORDS: usize = 16;

/// A copy of a program with more declarations, and with some functions written anew.
pub(crate) struct Editor<'a> {
    pub program: Program<'a>,
    /// The next free id.
    bound: u64,
    declarations: Vec<u32>,
    /// The types and constants that were added, by their opcode, type and operands.
    declared: HashMap<(Op, Id, Vec<u32>), Id>,
    /// The function being written.
    words: Vec<u32>,
    /// What takes the place of each old function, or follows it.
    functions: HashMap<Id, Vec<u32>>,
    /// The positions of the declarations that are left out.
    omitted: HashSet<usize>,
    is_too_long: bool,
}

impl<'a> Editor<'a> {
    pub fn new(program: Program<'a>) -> Self {
        let last = program.code.instructions().map(|inst| inst.id).max().unwrap_or(0);
        Self {
            program,
            bound: u64::from(last) + 1,
            declarations: Vec::new(),
            declared: HashMap::new(),
            words: Vec::new(),
            functions: HashMap::new(),
            omitted: HashSet::new(),
            is_too_long: false,
        }
    }

    pub fn new_id(&mut self) -> Id {
        self.bound += 1;
        (self.bound - 1) as Id
    }

    /// Adds an instruction to the current function. `ty` and `id` are 0 where it has none.
    pub fn add(&mut self, op: Op, ty: Id, id: Id, args: &[u32]) {
        self.is_too_long |= !encode(&mut self.words, op, ty, id, args);
    }

    /// Adds an instruction with a new result.
    pub fn value(&mut self, op: Op, ty: Id, args: &[u32]) -> Id {
        let id = self.new_id();
        self.add(op, ty, id, args);
        id
    }

    /// The operands of `inst`, with each id replaced.
    pub fn renamed(
        &mut self,
        inst: Inst<'_>,
        mut name: impl FnMut(&mut Self, Id) -> Id,
    ) -> Vec<u32> {
        let mut args = inst.args.to_vec();
        // The instruction has been checked, so the walk cannot fail.
        let _ = visit_ids(self.program.code, inst, &mut |index| {
            args[index] = name(self, args[index]);
            Ok(())
        });
        args
    }

    /// A type or a constant.
    pub fn declare(&mut self, op: Op, ty: Id, args: &[u32]) -> Id {
        let key = (op, ty, args.to_vec());
        if let Some(&id) = self.declared.get(&key) {
            return id;
        }
        let id = self.new_id();
        self.is_too_long |= !encode(&mut self.declarations, op, ty, id, args);
        self.declared.insert(key, id);
        id
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.declare(Op::TypePointer, 0, &[class as u32, pointee])
    }

    /// An integer constant of the type `ty`, which has `bits` bits.
    pub fn constant(&mut self, ty: Id, bits: u32, value: u64) -> Id {
        let words = [value as u32, (value >> 32) as u32];
        self.declare(Op::Constant, ty, &words[..bits.div_ceil(32) as usize])
    }

    /// Adds an instruction that has no result to the declarations.
    pub fn annotate(&mut self, op: Op, args: &[u32]) {
        self.is_too_long |= !encode(&mut self.declarations, op, 0, 0, args);
    }

    pub fn omit(&mut self, declaration: Inst<'_>) {
        self.omitted.insert(declaration.at);
    }

    pub fn decorate(&mut self, id: Id, decoration: Decoration, literal: u32) {
        self.annotate(Op::Decorate, &[id, decoration as u32, literal]);
    }

    /// Gives `to` the decorations of `from` that have a literal or no operand, and a variable's name.
    pub fn copy_decorations(&mut self, from: Id, to: Id) {
        let Program { code, model, .. } = self.program;
        for &(decoration, literal) in model.decorations.literals(from) {
            self.decorate(to, decoration, literal);
        }
        let name = code.def_of(from, Op::Variable).and(model.decorations.name_words(code, from));
        if let Some(name) = name {
            self.annotate(Op::Name, &[&[to], &name[..name.len().min(MOST_NAME_WORDS)]].concat());
        }
    }

    /// Swaps the current function's instructions with `other`, so that two parts can grow at once.
    pub fn swap(&mut self, other: &mut Vec<u32>) {
        std::mem::swap(&mut self.words, other);
    }

    /// Adds instructions that were swapped out.
    pub fn append(&mut self, words: &[u32]) {
        self.words.extend(words);
    }

    /// Ends the current function, which takes the place of the function `id`. Several may.
    pub fn replace(&mut self, id: Id) {
        self.add(Op::FunctionEnd, 0, 0, &[]);
        self.functions.entry(id).or_default().append(&mut self.words);
    }

    pub fn finish(mut self) -> Result<Code> {
        let code = self.program.code;
        let mut words = code.words()[..HEADER_WORDS].to_vec();
        let kept = code.globals().filter(|inst| !self.omitted.contains(&inst.at));
        kept.for_each(|inst| words.extend(&code.words()[inst.at..inst.end]));
        words.append(&mut self.declarations);
        for function in code.functions() {
            let end = code.body(function).last().unwrap_or(function).end + 1;
            match self.functions.remove(&function.id) {
                Some(new) => words.extend(new),
                None => words.extend(&code.words()[function.at..end]),
            }
        }
        words[3] =
            u32::try_from(self.bound).ok().filter(|_| !self.is_too_long).ok_or_else(|| {
                let reason = "it would have more ids or operands than SPIR-V allows".into();
                Error::Unsupported { instruction: "OpFunction".into(), reason }
            })?;
        Code::new(words)
    }
}

/// Appends an instruction, and returns whether its length fits its first word.
fn encode(words: &mut Vec<u32>, op: Op, ty: Id, id: Id, args: &[u32]) -> bool {
    let start = words.len();
    words.push(op as u32);
    words.extend([ty, id].iter().filter(|&&word| word != 0).chain(args));
    let count = words.len() - start;
    words[start] |= (count as u32) << 16;
    count <= usize::from(u16::MAX)
}
