//! Puts the bodies of functions in place of the calls to them.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use spirv::{Decoration, FunctionParameterAttribute as Attribute, MemoryAccess, Op, StorageClass};

use super::Editor;
use crate::analysis::{Program, call_graph};
use crate::read::{Code, Flow, Id, Inst};
use crate::summary::forwarded_to;
use crate::{Error, Result};

/// Calls can stand for exponentially many instructions, so the result may have this many times the
/// program's words, and `FREE_WORDS` more.
const GROWTH: usize = 16;
const FREE_WORDS: usize = 1 << 20;

/// The program with no call to any of `chosen`, whose callers must be among them too. `functions`
/// has each function after those that it calls.
pub(crate) fn inline(
    program: Program<'_>,
    functions: &[Inst<'_>],
    chosen: &HashSet<Id>,
) -> Result<Code> {
    let Program { code, symbols, .. } = program;
    let mut bodies = HashMap::new();
    for &function in functions.iter().filter(|it| chosen.contains(&it.id)) {
        bodies.insert(function.id, Rc::new(Body::new(program, function, &bodies)));
    }
    let mut seen = HashSet::new();
    let roots = call_graph::roots(code, symbols).into_iter().filter(|&id| seen.insert(id));
    let roots: Vec<_> = roots.filter_map(|id| bodies.get(&id).cloned()).collect();
    let limit = FREE_WORDS + GROWTH * code.words().len();
    if roots.iter().fold(0usize, |all, body| all.saturating_add(body.size)) > limit {
        let reason = format!("with its calls written out, the program would pass {limit} words");
        return Err(Error::Unsupported { instruction: "OpFunctionCall".into(), reason });
    }
    let mut inliner = Inliner { editor: Editor::new(program), bodies };
    roots.into_iter().for_each(|root| inliner.function(root));
    inliner.editor.finish()
}

/// The blocks of a function that can be reached.
struct Body<'a> {
    function: Inst<'a>,
    instructions: Vec<Inst<'a>>,
    /// The position of the word after them.
    end: usize,
    /// Inlined calls cut a block into pieces. For each block, this has the call that its last piece
    /// follows, or else its own label.
    last_pieces: HashMap<Id, Id>,
    /// Its words with the calls written out.
    size: usize,
}

impl<'a> Body<'a> {
    fn new(program: Program<'a>, function: Inst<'a>, bodies: &HashMap<Id, Rc<Self>>) -> Self {
        let (instructions, last_pieces) = (Vec::new(), HashMap::new());
        let mut body = Self { function, instructions, end: 0, last_pieces, size: 0 };
        for block in Flow::new(program.code, function).blocks {
            let mut last = block.label.id;
            for inst in [block.label].into_iter().chain(block.body(program.code)) {
                if let Some(callee) = callee(program, inst, bodies) {
                    (last, body.size) = (inst.id, body.size.saturating_add(callee.size));
                }
                body.size = body.size.saturating_add(inst.end - inst.at);
                body.instructions.push(inst);
            }
            body.size = body.size.saturating_add(block.terminator.end - block.terminator.at);
            body.instructions.push(block.terminator);
            body.last_pieces.insert(block.label.id, last);
            body.end = body.end.max(block.terminator.end);
        }
        body
    }
}

fn callee<'a>(
    program: Program<'_>,
    inst: Inst<'_>,
    bodies: &HashMap<Id, Rc<Body<'a>>>,
) -> Option<Rc<Body<'a>>> {
    let id = (inst.op == Op::FunctionCall).then(|| program.symbols.resolve(inst.arg(0)))?;
    bodies.get(&id).cloned()
}

/// One copy of a function.
struct Instance<'a> {
    body: Rc<Body<'a>>,
    /// The next of its instructions.
    next: usize,
    /// The ids of this copy. The outermost function keeps its own.
    names: Option<HashMap<Id, Id>>,
    /// The labels of the pieces after its calls.
    pieces: HashMap<Id, Id>,
    /// Each value that it returns, followed by the label that it comes from.
    returns: Vec<Id>,
    /// The label that it returns to.
    after: Id,
    line: Option<Inst<'a>>,
}

impl<'a> Instance<'a> {
    fn new(body: Rc<Body<'a>>, names: Option<HashMap<Id, Id>>, after: Id) -> Self {
        let (pieces, returns) = (HashMap::new(), Vec::new());
        Self { body, next: 0, names, pieces, returns, after, line: None }
    }

    fn name(&mut self, editor: &mut Editor<'_>, id: Id) -> Id {
        let inside = self.body.function.end..self.body.end;
        let is_own = editor.program.code.def(id).is_some_and(|def| inside.contains(&def.at));
        let Some(names) = self.names.as_mut().filter(|_| is_own) else { return id };
        *names.entry(id).or_insert_with(|| {
            let new = editor.new_id();
            editor.copy_decorations(id, new);
            new
        })
    }

    fn piece_after(&mut self, editor: &mut Editor<'_>, call: Id) -> Id {
        *self.pieces.entry(call).or_insert_with(|| editor.new_id())
    }

    fn phi_operands(&mut self, editor: &mut Editor<'_>, phi: Inst<'_>) -> Vec<u32> {
        let mut args = Vec::new();
        for pair in phi.args.chunks_exact(2) {
            let parent = match self.body.last_pieces.get(&pair[1]) {
                Some(&label) if label == pair[1] => self.name(editor, label),
                Some(&call) => self.piece_after(editor, call),
                None => continue,
            };
            args.extend([self.name(editor, pair[0]), parent]);
        }
        args
    }
}

struct Inliner<'a> {
    editor: Editor<'a>,
    bodies: HashMap<Id, Rc<Body<'a>>>,
}

impl<'a> Inliner<'a> {
    fn function(&mut self, root: Rc<Body<'a>>) {
        let (program, function) = (self.editor.program, root.function);
        for inst in [function].into_iter().chain(program.code.parameters(function)) {
            self.editor.add(inst.op, inst.ty, inst.id, inst.args);
        }
        let (mut copies, mut label) = (vec![Instance::new(root, None, 0)], 0);
        while let Some(mut copy) = copies.pop() {
            let Some(&inst) = copy.body.instructions.get(copy.next) else {
                label = copy.after;
                copies.last_mut().into_iter().for_each(|caller| self.leave(&copy, caller));
                continue;
            };
            copy.next += 1;
            let inner = callee(program, inst, &self.bodies);
            let inner = inner.map(|body| self.enter(body, inst, &mut copy));
            if inner.is_none() {
                self.instruction(inst, &mut copy, &mut label);
            }
            copies.extend([copy].into_iter().chain(inner));
        }
        self.editor.replace(function.id);
    }

    fn instruction(&mut self, inst: Inst<'a>, copy: &mut Instance<'a>, label: &mut Id) {
        let editor = &mut self.editor;
        let id = copy.name(editor, inst.id);
        let args = match inst.op {
            Op::Phi => copy.phi_operands(editor, inst),
            _ => editor.renamed(inst, |editor, id| copy.name(editor, id)),
        };
        match inst.op {
            Op::Return | Op::ReturnValue if copy.names.is_some() => {
                copy.returns.extend(args.iter().flat_map(|&value| [value, *label]));
                return editor.add(Op::Branch, 0, 0, &[copy.after]);
            }
            Op::Label => *label = id,
            Op::Line => copy.line = Some(inst),
            _ => {}
        }
        editor.add(inst.op, inst.ty, id, &args);
    }

    /// Passes the arguments of `call`, and branches to a new copy of `body`.
    fn enter(
        &mut self,
        body: Rc<Body<'a>>,
        call: Inst<'a>,
        caller: &mut Instance<'a>,
    ) -> Instance<'a> {
        let mut names = HashMap::new();
        let Program { code, model, .. } = self.editor.program;
        // A caller that only hands its own copies on has no more use for them.
        let is_own_copy = |id| model.decorations.has_attribute(id, Attribute::ByVal);
        let forwards = forwarded_to(code, caller.body.function).is_some();
        let parameters = code.parameters(body.function);
        for (parameter, &given) in parameters.zip(call.args_from(1)) {
            let value = caller.name(&mut self.editor, given);
            names.insert(
                parameter.id,
                self.argument(parameter, given, value, forwards && is_own_copy(given)),
            );
        }
        let first = body.instructions.first().map_or(0, |label| label.id);
        let after = caller.piece_after(&mut self.editor, call.id);
        let mut copy = Instance::new(body, Some(names), after);
        let first = copy.name(&mut self.editor, first);
        self.editor.add(Op::Branch, 0, 0, &[first]);
        copy
    }

    /// What stands for `parameter`, where the operand `given` is now `value`. If that `is_copy`, the
    /// callee may change what it points to.
    fn argument(&mut self, parameter: Inst<'_>, given: Id, value: Id, is_copy: bool) -> Id {
        let editor = &mut self.editor;
        let Program { code, model, .. } = editor.program;
        let Some(pointer) = code.def_of(parameter.ty, Op::TypePointer) else { return value };
        let has = |decoration| model.decorations.has(parameter.id, decoration);
        let is_same = model.type_of(code, given) == model.types.of(parameter.ty)
            && !(has(Decoration::Alignment) || has(Decoration::Volatile));
        let value = match is_same {
            true => value,
            false => {
                let cast = editor.value(Op::Bitcast, parameter.ty, &[value]);
                editor.copy_decorations(parameter.id, cast);
                cast
            }
        };
        if is_copy || !model.decorations.has_attribute(parameter.id, Attribute::ByVal) {
            return value;
        }
        let ty = editor.pointer_type(StorageClass::Function, pointer.arg(1));
        let variable = editor.value(Op::Variable, ty, &[StorageClass::Function as u32]);
        editor.copy_decorations(parameter.id, variable);
        editor.add(Op::CopyMemory, 0, 0, &[variable, value, MemoryAccess::NONE.bits()]);
        match pointer.arg(0) == StorageClass::Generic as u32 {
            true => editor.value(Op::PtrCastToGeneric, parameter.ty, &[variable]),
            false => variable,
        }
    }

    /// Goes on in `caller`, with the result of `copy`.
    fn leave(&mut self, copy: &Instance<'a>, caller: &mut Instance<'a>) {
        let editor = &mut self.editor;
        let (call, types) =
            (caller.body.instructions[caller.next - 1], &editor.program.model.types);
        let (id, own) = (caller.name(editor, call.id), copy.body.function.ty);
        editor.add(Op::Label, 0, copy.after, &[]);
        if copy.returns.is_empty() {
            editor.add(Op::Undef, call.ty, id, &[]);
        } else if types.of(own) == types.of(call.ty) {
            editor.add(Op::Phi, call.ty, id, &copy.returns);
        } else {
            let result = editor.value(Op::Phi, own, &copy.returns);
            editor.add(Op::Bitcast, call.ty, id, &[result]);
        }
        caller.line.iter().for_each(|line| editor.add(Op::Line, 0, 0, line.args));
    }
}
