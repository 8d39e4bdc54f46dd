//! Passes that turn one program into another before it is written as C.

pub(crate) mod inline;

use std::collections::HashMap;

use spirv::{Op, StorageClass};

use crate::analysis::Program;
use crate::read::{Code, Id, Inst, visit_ids};
use crate::{Error, Result};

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
    functions: HashMap<Id, Vec<u32>>,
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

    /// Gives `to` the decorations of `from` that have a literal or no operand.
    pub fn copy_decorations(&mut self, from: Id, to: Id) {
        for &(decoration, literal) in self.program.model.decorations.literals(from) {
            encode(&mut self.declarations, Op::Decorate, 0, 0, &[to, decoration as u32, literal]);
        }
    }

    /// Ends the current function, which takes the place of the function `id`.
    pub fn replace(&mut self, id: Id) {
        self.add(Op::FunctionEnd, 0, 0, &[]);
        self.functions.insert(id, std::mem::take(&mut self.words));
    }

    pub fn finish(mut self) -> Result<Code> {
        let code = self.program.code;
        let start = code.functions().next().map_or(code.words().len(), |function| function.at);
        let mut words = [&code.words()[..start], &self.declarations].concat();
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
