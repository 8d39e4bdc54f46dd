//! Turns private variables into values, where each part of one is only loaded and stored.
//!
//! A part that is read before it is set is undefined, which is written as zero.

mod parts;
mod phis;

use std::collections::{HashMap, HashSet};

use spirv::Op;

use self::parts::Parts;
use super::Editor;
use crate::Result;
use crate::analysis::Program;
use crate::read::{Code, Flow, Id, Inst, dominators};

/// The program with such variables of `functions` gone, or `None` if they have none.
pub(crate) fn promote(program: Program<'_>, functions: &[Inst<'_>]) -> Result<Option<Code>> {
    let mut editor = Editor::new(program);
    let promoted = functions.iter().filter_map(|&function| promote_in(&mut editor, function));
    if promoted.count() == 0 { Ok(None) } else { editor.finish().map(Some) }
}

/// A phi that joins the values of a part.
struct Phi {
    id: Id,
    part: usize,
    args: Vec<Id>,
}

/// What the parts' values become.
#[derive(Default)]
struct Values {
    /// The value that each load gives.
    loaded: HashMap<Id, Id>,
    /// The cast that takes the place of the store at a position, and its type.
    casts: HashMap<usize, (Id, Id)>,
    /// The new phis of each block.
    phis: Vec<Vec<Phi>>,
}

/// Leaves a function as it is if the work would not be linear in its size.
fn promote_in(editor: &mut Editor<'_>, function: Inst<'_>) -> Option<()> {
    let code = editor.program.code;
    let flow = Flow::new(code, function);
    let parts = Some(Parts::new(editor.program, &flow)).filter(|parts| !parts.is_empty())?;
    let predecessors = flow.predecessors(code);
    let parents = dominators(&predecessors)?;
    let placed = phis::place(code, &flow, &parts, &predecessors, &parents)?;
    let mut new = |part| Phi { id: editor.new_id(), part, args: Vec::new() };
    let phis = placed.into_iter().map(|all| all.into_iter().map(&mut new).collect()).collect();
    let mut values = Values { phis, ..Values::default() };
    values.follow(editor, &flow, &parts, &parents);

    let used = values.used_phis();
    for inst in [function].into_iter().chain(code.parameters(function)) {
        editor.add(inst.op, inst.ty, inst.id, inst.args);
    }
    for (block, phis) in flow.blocks.iter().zip(&values.phis) {
        editor.add(Op::Label, 0, block.label.id, &[]);
        for phi in phis.iter().filter(|phi| used.contains(&phi.id)) {
            editor.add(Op::Phi, parts.types[phi.part], phi.id, &phi.args);
        }
        for inst in block.body(code).chain([block.terminator]) {
            values.write(editor, &flow, &parts, inst);
        }
    }
    editor.replace(function.id);
    Some(())
}

impl Values {
    /// A pointer that is loaded keeps its id, since it may point to another type than the part's.
    fn name(&self, program: Program<'_>, id: Id) -> Id {
        let is_pointer = || program.model.types.pointee(program.model.type_of(program.code, id));
        self.loaded.get(&id).copied().filter(|_| is_pointer().is_none()).unwrap_or(id)
    }

    /// Goes down the dominator tree with the latest value of each part.
    fn follow(
        &mut self,
        editor: &mut Editor<'_>,
        flow: &Flow<'_>,
        parts: &Parts,
        parents: &[usize],
    ) {
        let program @ Program { code, model, .. } = editor.program;
        let unset: Vec<_> =
            parts.types.iter().map(|&ty| editor.declare(Op::Undef, ty, &[])).collect();
        let mut children = vec![Vec::new(); parents.len()];
        (1..parents.len()).for_each(|block| children[parents[block]].push(block));
        let (mut current, mut earlier) = (unset.clone(), Vec::new());
        let mut pending = vec![(0, 0)];
        while let Some((rank, depth)) = pending.pop() {
            earlier.drain(depth..).rev().for_each(|(part, value)| current[part] = value);
            let mut set = |current: &mut [Id], part: usize, value| {
                earlier.push((part, std::mem::replace(&mut current[part], value)));
            };
            self.phis[rank].iter().for_each(|phi| set(&mut current, phi.part, phi.id));
            let block = &flow.blocks[rank];
            for inst in block.body(code) {
                if let Some(part) = parts.loaded(inst) {
                    self.loaded.insert(inst.id, current[part]);
                }
                for (part, value) in parts.stored(inst) {
                    let ty = parts.types[part];
                    let value = match value {
                        None => unset[part],
                        Some(id) if model.type_of(code, id) == model.types.of(ty) => {
                            self.name(program, id)
                        }
                        Some(_) => self.casts.entry(inst.at).or_insert((editor.new_id(), ty)).0,
                    };
                    set(&mut current, part, value);
                }
            }
            let targets = block.successors(code).into_iter().filter_map(|label| flow.rank(label));
            for next in targets.collect::<HashSet<_>>() {
                let phis = self.phis[next].iter_mut();
                phis.for_each(|phi| phi.args.extend([current[phi.part], block.label.id]));
            }
            pending.extend(children[rank].iter().map(|&child| (child, earlier.len())));
        }
    }

    /// The new phis that some load depends on.
    fn used_phis(&self) -> HashSet<Id> {
        let all: HashMap<_, _> = self.phis.iter().flatten().map(|phi| (phi.id, phi)).collect();
        let (mut used, mut pending) = (HashSet::new(), Vec::from_iter(self.loaded.values()));
        while let Some(id) = pending.pop() {
            if let Some(phi) = all.get(id).filter(|_| used.insert(*id)) {
                pending.extend(phi.args.iter().step_by(2));
            }
        }
        used
    }

    fn write(&self, editor: &mut Editor<'_>, flow: &Flow<'_>, parts: &Parts, inst: Inst<'_>) {
        let program = editor.program;
        if let Some(&(id, ty)) = self.casts.get(&inst.at) {
            return editor.add(Op::Bitcast, ty, id, &[inst.arg(1)]);
        }
        if let Some(&value) = self.loaded.get(&inst.id) {
            if self.name(program, inst.id) == inst.id {
                editor.add(Op::Bitcast, inst.ty, inst.id, &[value]);
            }
        } else if !parts.is_about_one(inst) && !program.code.is_note(inst) {
            let mut args = editor.renamed(inst, |_, id| self.name(program, id));
            if inst.op == Op::Phi {
                let pairs = args.chunks_exact(2).filter(|pair| flow.rank(pair[1]).is_some());
                args = pairs.flatten().copied().collect();
            }
            editor.add(inst.op, inst.ty, inst.id, &args);
        }
    }
}
