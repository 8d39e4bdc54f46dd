//! Finds the programs that keep nested or packed structs in private memory.
//!
//! A private variable that is indexed at run time cannot be turned into registers. NVIDIA's optimiser
//! gets about one in a hundred such programs wrong, whatever their form in C.

use spirv::{Op, StorageClass};

use crate::model::{Model, Ty, Type};
use crate::read::{Code, Inst};

pub(crate) fn are_in_private_memory(code: &Code, model: &Model, functions: &[Inst<'_>]) -> bool {
    use Op::*;
    use StorageClass::{Generic, Private};
    let types = &model.types;
    let private = |id| match types[model.type_of(code, id)] {
        Type::Pointer(StorageClass::Function | Private | Generic, pointee) => Some(pointee),
        _ => None,
    };
    let is_intricate = |whole: Ty| {
        let parts = std::iter::successors(Some(whole), |&ty| match types[ty] {
            Type::Array(part, _) => Some(part),
            _ => None,
        });
        let is_deep = types.layout(whole).is_some_and(|layout| layout.depth >= 3);
        parts
            .take(256)
            .any(|ty| matches!(types[ty], Type::Struct { packed, .. } if packed || is_deep))
    };
    let all = || code.globals().chain(functions.iter().flat_map(|&function| code.body(function)));
    let is_indexed = |inst: Inst<'_>| {
        matches!(
            inst.op,
            AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain
        ) && private(inst.arg(0)).is_some()
            && inst.args_from(1).iter().any(|&index| model.constants.int(index).is_none())
    };
    all().any(|inst| inst.op == Variable && private(inst.id).is_some_and(is_intricate))
        && all().any(is_indexed)
}
