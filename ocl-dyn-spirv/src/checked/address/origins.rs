//! Follows each pointer to the objects that it can come from.

use std::collections::{BTreeSet, HashMap};

use spirv::{Op, StorageClass};

use super::objects::{Object, class_of};
use crate::analysis::Program;
use crate::analysis::mangling::tested_pointer;
use crate::analysis::offsets::derives_pointer;
use crate::read::{Flow, Id, Inst, ids};

/// A pointer's origin only moves down this list while more is learnt of it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// A null or undefined pointer.
    Nothing,
    One(usize),
    /// Objects of one class, or none. Which it is goes along with the pointer.
    Several(StorageClass),
    /// Only its address is known, as of a pointer from memory.
    Unknown,
}

#[derive(Default)]
pub(super) struct Origins {
    of: HashMap<Id, Origin>,
    /// The positions of the constant pointers in use, other than variables.
    pub constants: BTreeSet<usize>,
    /// The objects that pointers to several can be mixed up among, and each such pointer's group.
    pub groups: Vec<Vec<usize>>,
    group_of: HashMap<Id, usize>,
    /// The alignment that all objects of each group have.
    pub aligns: Vec<u64>,
    /// The place of each image among the kernel's objects.
    pub images: HashMap<Id, usize>,
}

/// The pointers that the result of `inst` is made from, if it is made from pointers.
fn sources(program: Program<'_>, inst: Inst<'_>) -> Option<Vec<Id>> {
    use Op::*;
    let sources = match inst.op {
        Phi => inst.args.iter().copied().step_by(2).collect(),
        Select => inst.args_from(1).to_vec(),
        op if derives_pointer(op) => vec![inst.arg(0)],
        _ => vec![tested_pointer(program.symbols, inst)?],
    };
    Some(sources).filter(|all| all.iter().all(|&id| class(program, id).is_some()))
}

fn class(program: Program<'_>, id: Id) -> Option<StorageClass> {
    class_of(program.model, program.model.type_of(program.code, id))
}

impl Origins {
    pub fn new(
        program: Program<'_>,
        function: Inst<'_>,
        flow: &Flow<'_>,
        exposed: &[Id],
    ) -> (Self, Vec<Object>) {
        let Program { code, symbols, .. } = program;
        let (mut origins, mut objects) = (Self::default(), Vec::new());
        let mut add = |origins: &mut Self, inst: Inst<'_>, param| {
            if !origins.of.contains_key(&inst.id)
                && let Some(object) = Object::new(program, inst, param)
            {
                origins.of.insert(inst.id, Origin::One(objects.len()));
                objects.push(object);
            }
            origins.of.get(&inst.id).copied().unwrap_or(Origin::Unknown)
        };
        for (parameter, at) in code.parameters(function).zip(0..) {
            add(&mut origins, parameter, Some(at));
        }

        // The function's own pointers, and then the constants that they and its other operands use.
        let own = flow.blocks.iter().flat_map(|block| block.body(code));
        let mut all: Vec<_> = own.filter(|inst| !code.is_note(*inst)).collect();
        let (mut users, mut next) = (HashMap::<Id, Vec<Inst<'_>>>::new(), 0);
        let (mut is_listed, mut has_unknown) = (BTreeSet::new(), false);
        while let Some(inst) = all.get(next).map(|inst| inst.operation()) {
            let operands = ids(code, all[next]).into_iter().filter_map(|id| code.def(id));
            let constants =
                operands.filter(|it| it.op != Op::FunctionParameter && it.op != Op::Function);
            for constant in constants.filter(|it| class(program, it.id).is_some()) {
                // What a variable outside the function starts with is among the exposed.
                let is_operand = inst.op != Op::Variable || inst.at > function.at;
                if constant.at < function.at && is_operand && is_listed.insert(constant.at) {
                    all.push(constant);
                }
            }
            next += 1;
            let origin = match (inst.op, sources(program, inst)) {
                _ if class(program, inst.id).is_none() => continue,
                (Op::Variable, _) => {
                    add(&mut origins, code.def(symbols.resolve(inst.id)).unwrap_or(inst), None)
                }
                (Op::ConstantNull | Op::Undef, _) => Origin::Nothing,
                (_, Some(sources)) => {
                    sources.into_iter().for_each(|id| users.entry(id).or_default().push(inst));
                    continue;
                }
                _ => Origin::Unknown,
            };
            has_unknown |= origin == Origin::Unknown;
            origins.of.insert(inst.id, origin);
        }
        let is_derived = |at: &usize| code.at(*at).is_some_and(|it| it.op == Op::SpecConstantOp);
        origins.constants = is_listed.into_iter().filter(is_derived).collect();

        // Another kernel's local variables would take this one's local memory.
        let mut held = Vec::new();
        for variable in exposed.iter().filter_map(|&id| code.def(id)).filter(|_| has_unknown) {
            let is_shared = variable.arg(0) != StorageClass::Workgroup as u32;
            if (is_shared || origins.of.contains_key(&variable.id))
                && let Origin::One(index) = add(&mut origins, variable, None)
            {
                held.push(index);
            }
        }
        held.into_iter().for_each(|index| objects[index].usage.is_exposed = true);
        origins.spread(program, &users, &objects);
        origins.group(&users, &objects);
        (origins, objects)
    }

    fn spread(
        &mut self,
        program: Program<'_>,
        users: &HashMap<Id, Vec<Inst<'_>>>,
        objects: &[Object],
    ) {
        let home = |origin| match origin {
            Origin::One(index) => Some(objects[index].class),
            Origin::Several(class) => Some(class),
            _ => None,
        };
        let mut pending: Vec<_> = self.of.keys().copied().collect();
        pending.sort_unstable();
        while let Some(id) = pending.pop() {
            for &user in users.get(&id).into_iter().flatten() {
                let (from, to) = (self.of[&id], class(program, user.id));
                // A built-in variable is only ever loaded, through a pointer of any class.
                let fits = [home(from), Some(StorageClass::Generic)].contains(&to)
                    || matches!(home(from), None | Some(StorageClass::Input));
                let is_test = tested_pointer(program.symbols, user).is_some();
                let given = match from {
                    _ if fits => from,
                    _ if is_test => Origin::Nothing,
                    _ => Origin::Unknown,
                };
                let joins = matches!(user.op, Op::Phi | Op::Select);
                let new = match (self.of.get(&user.id).copied(), given) {
                    (Some(Origin::Unknown), _) | (_, Origin::Unknown) => Origin::Unknown,
                    (Some(old), _) if joins && old != given => match (home(old), home(given)) {
                        (Some(a), Some(b)) if a != b => Origin::Unknown,
                        (a, b) => a.or(b).map_or(Origin::Unknown, Origin::Several),
                    },
                    _ => given,
                };
                if self.of.insert(user.id, new) != Some(new) {
                    pending.push(user.id);
                }
            }
        }
    }

    /// Puts the pointers to several objects that flow into each other in one group.
    fn group(&mut self, users: &HashMap<Id, Vec<Inst<'_>>>, objects: &[Object]) {
        let mut sources = HashMap::<Id, Vec<Id>>::new();
        for (&from, to) in users {
            to.iter().for_each(|user| sources.entry(user.id).or_default().push(from));
        }
        let is_mixed = |id: &Id| matches!(self.of.get(id), Some(Origin::Several(_)));
        let mixed: BTreeSet<_> = self.of.keys().copied().filter(is_mixed).collect();
        let mut last_group = vec![usize::MAX; objects.len()];
        for &first in &mixed {
            let (group, mut pending, mut members) = (self.groups.len(), vec![first], Vec::new());
            if self.group_of.contains_key(&first) {
                continue;
            }
            while let Some(id) = pending.pop() {
                match self.of.get(&id) {
                    Some(&Origin::One(index)) if last_group[index] != group => {
                        last_group[index] = group;
                        members.push(index);
                    }
                    Some(Origin::Several(_)) if self.group_of.insert(id, group).is_none() => {
                        pending.extend(sources.get(&id).into_iter().flatten());
                        let later = users.get(&id).into_iter().flatten().map(|user| user.id);
                        pending.extend(later.filter(|id| mixed.contains(id)));
                    }
                    _ => {}
                }
            }
            self.aligns.push(members.iter().map(|&it| objects[it].align).min().unwrap_or(1));
            self.groups.push(members);
        }
    }

    /// A pointer that only comes from itself has none.
    pub fn of(&self, id: Id) -> Origin {
        self.of.get(&id).copied().unwrap_or(Origin::Unknown)
    }

    pub fn group_of(&self, id: Id) -> usize {
        self.group_of[&id]
    }
}
