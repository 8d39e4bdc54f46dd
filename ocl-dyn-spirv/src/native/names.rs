//! Names that make a driver's translator run another function than the kernel's.

use std::collections::{HashMap, HashSet};

use spirv::Op;

use crate::model::Model;
use crate::read::{Code, string};
use crate::summary::forwarded_to;

/// The translator names a function after its kernel or its export, takes a function of a kernel's
/// name for that kernel, and takes some names for those of built-in functions.
pub(super) fn hazard(code: &Code, model: &Model) -> Option<String> {
    let mut linked = HashMap::new();
    for inst in code.instructions().filter(|inst| matches!(inst.op, Op::Function | Op::Variable)) {
        let Some((name, _)) = model.decorations.linkage(code, inst.id) else { continue };
        if linked.insert(name.clone(), inst.id).is_some() || name.starts_with("llvm.") {
            return Some(format!("links a symbol as {name:?}"));
        }
    }
    let mut kernels = HashSet::new();
    code.globals().filter(|inst| inst.op == Op::EntryPoint).find_map(|entry| {
        let (name, function) = (string(entry.args_from(2)), code.def(entry.arg(1))?);
        if !kernels.insert(function.id) {
            return Some("has one function as two kernels".into());
        }
        let is_own = |&id: &u32| id == function.id || forwarded_to(code, function) == Some(id);
        let is_clear = !name.is_empty()
            && !name.starts_with("llvm.")
            && !name.starts_with("__spirv")
            && linked.get(&name).is_none_or(is_own)
            && model.decorations.linkage(code, function.id).is_none_or(|(other, _)| other == name);
        (!is_clear).then(|| format!("names a kernel {name:?}"))
    })
}
