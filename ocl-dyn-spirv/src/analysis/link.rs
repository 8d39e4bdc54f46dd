//! Joins modules, and finds what their imports stand for.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use spirv::{BuiltIn, Decoration, LinkageType, Op};

use crate::model::Model;
use crate::read::{Code, Id, Inst, visit_ids};
use crate::{Error, Module, Result};

/// The instructions of all modules with distinct ids: first the declarations, then the functions.
pub(crate) fn merge<'a>(modules: &[&'a Module]) -> Result<Cow<'a, Code>> {
    let first = modules[0];
    if modules.len() == 1 {
        return Ok(Cow::Borrowed(&first.code));
    }
    let (mut globals, mut functions) = (first.words()[..5].to_vec(), Vec::new());
    let mut base = 0u32;
    for module in modules {
        if module.address_bits() != first.address_bits() {
            return Err(Error::link("one has 32-bit addresses and another 64-bit ones"));
        }
        let bound = base.checked_add(module.words()[3]);
        let bound = bound.ok_or_else(|| Error::link("they have too many ids"))?;
        let mut in_functions = false;
        for inst in module.code.instructions() {
            in_functions |= inst.op == Op::Function;
            let words = if in_functions { &mut functions } else { &mut globals };
            let start = words.len();
            words.extend(&module.words()[inst.at..inst.end]);
            let args = words.len() - inst.args.len();
            words[start + 1..args].iter_mut().for_each(|id| *id += base);
            visit_ids(&module.code, inst, &mut |index| {
                words[args + index] += base;
                Ok(())
            })?;
        }
        base = bound;
    }
    globals[3] = base;
    globals.append(&mut functions);
    Code::new(globals).map(Cow::Owned)
}

#[derive(Default)]
pub(crate) struct Symbols {
    /// The definition that counts for each linked function or variable.
    definitions: HashMap<Id, Id>,
    /// The names of the imports that no module defines.
    missing: HashMap<Id, String>,
    built_ins: HashMap<Id, BuiltIn>,
    /// The exported functions.
    pub exports: Vec<Id>,
}

impl Symbols {
    pub fn new(code: &Code, model: &Model) -> Result<Self> {
        let mut symbols = Self::default();
        let (mut linked, mut defined) = (Vec::new(), HashMap::new());
        for inst in code.instructions().filter(|it| matches!(it.op, Op::Function | Op::Variable)) {
            let linkage = model.decorations.linkage(code, inst.id);
            let decoration = model.decorations.literal(inst.id, Decoration::BuiltIn);
            let by_name = || match &linkage {
                Some((name, LinkageType::Import)) => built_in_named(name),
                _ => None,
            };
            let built_in = decoration.and_then(BuiltIn::from_u32).or_else(by_name);
            if let (Op::Variable, Some(built_in)) = (inst.op, built_in) {
                symbols.built_ins.insert(inst.id, built_in);
                continue;
            }
            let Some((name, linkage)) = linkage else { continue };
            match (defined.entry(name.clone()), linkage) {
                (_, LinkageType::Import) => {}
                (Entry::Vacant(entry), _) => _ = entry.insert((inst, linkage)),
                (Entry::Occupied(mut entry), LinkageType::Export) => {
                    let (_, earlier) = entry.insert((inst, linkage));
                    if earlier == LinkageType::Export {
                        return Err(Error::link(format!("{name:?} is defined twice")));
                    }
                }
                _ => {}
            }
            linked.push((inst, name));
        }
        for (inst, name) in linked {
            match defined.get(&name) {
                None => _ = symbols.missing.insert(inst.id, name),
                Some((definition, _)) if definition.id == inst.id => {
                    symbols.exports.extend((inst.op == Op::Function).then_some(inst.id));
                }
                Some(&(definition, _)) if fits(code, model, inst, definition) => {
                    symbols.definitions.insert(inst.id, definition.id);
                }
                Some(_) => {
                    return Err(Error::link(format!("{name:?} is defined with another type")));
                }
            }
        }
        Ok(symbols)
    }

    /// The function or variable that `id` stands for.
    pub fn resolve(&self, id: Id) -> Id {
        self.definitions.get(&id).copied().unwrap_or(id)
    }

    /// The name of `id`, if it is imported and nothing defines it.
    pub fn missing(&self, id: Id) -> Option<&str> {
        self.missing.get(&id).map(String::as_str)
    }

    pub fn built_in(&self, id: Id) -> Option<BuiltIn> {
        self.built_ins.get(&id).copied()
    }
}

/// The built-in that an import such as `__spirv_BuiltInWorkDim` stands for.
pub(crate) fn built_in_named(name: &str) -> Option<BuiltIn> {
    let name = name.strip_prefix("__spirv_BuiltIn")?;
    let mut all = (24..=41).chain(4416..=4420).filter_map(BuiltIn::from_u32);
    all.find(|built_in| format!("{built_in:?}") == name)
}

pub(crate) fn undefined(name: &str) -> Error {
    Error::link(format!("{name:?} is imported, and no module defines it"))
}

/// Whether a declaration has its definition's type. What pointers point to may differ, since it
/// can be opaque on one side.
fn fits(code: &Code, model: &Model, declaration: Inst<'_>, definition: Inst<'_>) -> bool {
    let same = |a, b| model.types.stores(model.types.of(a), model.types.of(b));
    let signature = |inst: Inst<'_>| match inst.op {
        Op::Function => code.def(inst.arg(1)).map_or(&[][..], |ty| ty.args),
        _ => &[],
    };
    let (ours, theirs) = (signature(declaration), signature(definition));
    same(declaration.ty, definition.ty)
        && ours.len() == theirs.len()
        && ours.iter().zip(theirs).all(|(&a, &b)| same(a, b))
}
