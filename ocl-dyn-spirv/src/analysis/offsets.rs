//! The access chains that may leave their object, each as a pointer and a sum of bytes.
//!
//! C's pointer arithmetic promises to stay inside one object, and compilers fold what it rules out.
//! So the steps of such a chain are added up as integers, which wrap. If the result is only gone
//! through, it is inside the object again, and one step from the chain's root leads there.

use std::collections::{HashMap, HashSet};

use spirv::Op;

use crate::Result;
use crate::model::{Model, Ty, Type};
use crate::read::{Code, Flow, Id, Inst, visit_ids};

/// A chain with more terms than this is not continued, so that the source stays linear in size.
const MAX_TERMS: usize = 8;

#[derive(Clone, Default)]
pub(crate) struct Offset {
    pub root: Id,
    pub bytes: u64,
    /// Indices, each with the bytes of one step.
    pub terms: Vec<(Id, u64)>,
}

#[derive(Default)]
pub(crate) struct Offsets {
    chains: HashMap<Id, Offset>,
    /// Those that are used for more than going through them.
    observed: HashSet<Id>,
}

impl Offsets {
    pub fn new(code: &Code, model: &Model, flow: &Flow<'_>) -> Result<Self> {
        let mut offsets = Self::default();
        let all = || flow.blocks.iter().flat_map(|it| it.body(code).chain([it.terminator]));
        for inst in all().filter(|inst| continues_a_chain(code, model, *inst)) {
            let earlier = offsets.chains.get(&inst.arg(0)).filter(|it| it.terms.len() <= MAX_TERMS);
            if earlier.is_some() || may_leave(code, model, inst) {
                let start = earlier.cloned().unwrap_or_else(|| Offset::at(inst.arg(0)));
                offsets.chains.extend(start.after(code, model, inst).map(|it| (inst.id, it)));
            }
        }
        let long = offsets.chains.iter().filter(|(_, chain)| chain.terms.len() > MAX_TERMS);
        offsets.observed.extend(long.map(|(&id, _)| id));
        for inst in all().take_while(|_| !offsets.chains.is_empty()) {
            visit_ids(code, inst, &mut |index| {
                let is_address = match inst.op {
                    Op::CopyMemory | Op::CopyMemorySized | Op::ExtInst => true,
                    Op::Load | Op::Store => index == 0,
                    op if (Op::AtomicLoad as u32..=Op::AtomicXor as u32).contains(&(op as u32)) => {
                        index == 0
                    }
                    _ => offsets.chains.contains_key(&inst.id),
                };
                offsets.observed.extend((!is_address).then_some(inst.args[index]));
                Ok(())
            })?;
        }
        Ok(offsets)
    }

    /// The offset that `id` has, and whether its address is looked at.
    pub fn get(&self, id: Id) -> Option<(&Offset, bool)> {
        Some((self.chains.get(&id)?, self.observed.contains(&id)))
    }
}

fn continues_a_chain(code: &Code, model: &Model, inst: Inst<'_>) -> bool {
    use Op::*;
    let class = |id| match model.types[model.type_of(code, id)] {
        Type::Pointer(class, _) => Some(class),
        _ => None,
    };
    matches!(
        inst.op,
        AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain | Bitcast
    ) && class(inst.id).is_some_and(|own| class(inst.arg(0)) == Some(own))
}

/// Whether `inst` is an access chain that is not sure to stay inside what its base points to.
pub(crate) fn may_leave(code: &Code, model: &Model, inst: Inst<'_>) -> bool {
    if counts_bytes(code, model, inst) {
        return true;
    }
    let stays = || {
        let offset = Offset::at(inst.arg(0)).after(code, model, inst)?;
        let whole = model.types.layout(model.types.pointee(model.type_of(code, offset.root))?)?;
        Some(offset.terms.is_empty() && offset.bytes < whole.size.max(1))
    };
    matches!(inst.op, Op::AccessChain | Op::PtrAccessChain) && stays() == Some(false)
}

/// Whether `op` makes a pointer into the same object as its first operand, if that is a pointer.
pub(crate) fn derives_pointer(op: Op) -> bool {
    use Op::*;
    matches!(op, Bitcast | CopyObject | PtrCastToGeneric | GenericCastToPtr)
        || matches!(op, AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain)
}

/// Whether an access chain passes through a packed struct.
pub(crate) fn enters_packed(code: &Code, model: &Model, inst: Inst<'_>) -> bool {
    let types = &model.types;
    let has_element = matches!(inst.op, Op::PtrAccessChain | Op::InBoundsPtrAccessChain);
    let mut ty = types.pointee(model.type_of(code, inst.arg(0)));
    inst.args_from(1 + usize::from(has_element)).iter().any(|&index| {
        let is_packed = ty.is_some_and(|ty| matches!(types[ty], Type::Struct { packed: true, .. }));
        ty = ty.and_then(|ty| types.member(ty, model.constants.int(index)));
        is_packed
    })
}

/// Whether `inst` is a constant chain of clang 22 whose last index counts bytes. Only the type of
/// its result tells so.
fn counts_bytes(code: &Code, model: &Model, inst: Inst<'_>) -> bool {
    let types = &model.types;
    let is_byte = |ty: Option<Ty>| ty.is_some_and(|ty| types[ty] == Type::Int(8));
    let base = types.pointee(model.type_of(code, inst.arg(0)));
    matches!((inst.op, inst.args.len()), (Op::PtrAccessChain | Op::InBoundsPtrAccessChain, 3))
        && code.def_of(inst.id, Op::SpecConstantOp).is_some()
        && is_byte(types.pointee(types.of(inst.ty)))
        && !is_byte(base.and_then(|base| types.member(base, model.constants.int(inst.arg(2)))))
}

impl Offset {
    pub fn at(root: Id) -> Self {
        Self { root, ..Self::default() }
    }

    /// Adds the steps of `inst`. `None` if a type on the way has no size.
    pub fn after(mut self, code: &Code, model: &Model, inst: Inst<'_>) -> Option<Self> {
        let types = &model.types;
        if counts_bytes(code, model, inst) {
            self.bytes = self.bytes.wrapping_add(model.constants.signed(inst.arg(2))? as u64);
            return Some(self);
        }
        let mut ty = types.pointee(model.type_of(code, inst.arg(0)))?;
        let has_element = matches!(inst.op, Op::PtrAccessChain | Op::InBoundsPtrAccessChain);
        for (place, &index) in inst.args_from(1).iter().enumerate() {
            let (whole, known) = (ty, model.constants.signed(index));
            if place > 0 || !has_element {
                ty = types.member(ty, model.constants.int(index))?;
            }
            let step = types.layout(ty)?.size;
            let bytes = match (&types[whole], known) {
                (Type::Struct { .. }, _) if whole != ty => types.offset(whole, known?)? as u64,
                (_, Some(known)) => step.wrapping_mul(known as u64),
                (_, None) => {
                    self.terms.push((index, step));
                    0
                }
            };
            self.bytes = self.bytes.wrapping_add(bytes);
        }
        Some(self)
    }
}
