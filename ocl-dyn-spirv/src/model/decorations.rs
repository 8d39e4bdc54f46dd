//! Names and decorations by id, with groups resolved.

use spirv::{Decoration, FunctionParameterAttribute, LinkageType, Op};

use crate::Result;
use crate::read::{Code, Id, IdMap, string};

/// The decorations that anything here asks about. Keeping only these bounds what a group can
/// copy to each of its targets.
const KEPT: [Decoration; 13] = [
    Decoration::Alignment,
    Decoration::AlignmentId,
    Decoration::BuiltIn,
    Decoration::CPacked,
    Decoration::Constant,
    Decoration::FPRoundingMode,
    Decoration::NoContraction,
    Decoration::NoSignedWrap,
    Decoration::NonWritable,
    Decoration::Restrict,
    Decoration::SaturatedConversion,
    Decoration::SpecId,
    Decoration::Volatile,
];

#[derive(Clone, Default)]
struct Decorated {
    /// Each decoration with its first operand.
    literals: Vec<(Decoration, u32)>,
    /// A bit for each `FunctionParameterAttribute`.
    attributes: u32,
    /// Where the `LinkageAttributes` decoration is.
    linkage: Option<usize>,
    /// Where the `OpName` is.
    name: Option<usize>,
}

impl Decorated {
    fn add(&mut self, decoration: Decoration, literal: u32) {
        if KEPT.contains(&decoration) && self.literals.iter().all(|&(d, _)| d != decoration) {
            self.literals.push((decoration, literal));
        }
    }
}

pub(crate) struct Decorations(IdMap<Decorated>);

impl Decorations {
    pub fn new(code: &Code) -> Result<Self> {
        let mut all = IdMap::<Decorated>::new(code.words().len());
        for inst in code.globals() {
            match inst.op {
                Op::Name => all.or_insert(inst.arg(0), Decorated::default()).name = Some(inst.at),
                Op::Decorate | Op::DecorateId => {
                    let target = all.or_insert(inst.arg(0), Decorated::default());
                    match Decoration::from_u32(inst.arg(1)) {
                        Some(Decoration::LinkageAttributes) => target.linkage = Some(inst.at),
                        Some(Decoration::FuncParamAttr) => {
                            target.attributes |= 1u32.checked_shl(inst.arg(2)).unwrap_or(0);
                        }
                        Some(decoration) => target.add(decoration, inst.arg(2)),
                        None => {}
                    }
                }
                _ => {}
            }
        }
        for inst in code.globals().filter(|inst| inst.op == Op::GroupDecorate) {
            inst.ensure(code.def_of(inst.arg(0), Op::DecorationGroup).is_some(), "has no group")?;
            let group = all.get(inst.arg(0)).cloned().unwrap_or_default();
            // A name belongs to one symbol, and copies of a long one would be quadratic.
            let shares_name = group.linkage.is_some() && inst.args.len() > 2;
            inst.ensure(!shares_name, "gives one linkage name to several ids")?;
            for &id in inst.args_from(1) {
                let target = all.or_insert(id, Decorated::default());
                group.literals.iter().for_each(|&(kind, literal)| target.add(kind, literal));
                target.attributes |= group.attributes;
                target.linkage = target.linkage.or(group.linkage);
            }
            all.or_insert(inst.arg(0), Decorated::default()).linkage = None;
        }
        Ok(Self(all))
    }

    /// The first operand of a decoration on `id`, or 0 if it has none.
    pub fn literal(&self, id: Id, decoration: Decoration) -> Option<u32> {
        debug_assert!(KEPT.contains(&decoration));
        let literals = &self.0.get(id)?.literals;
        literals.iter().find(|&&(kind, _)| kind == decoration).map(|&(_, literal)| literal)
    }

    /// Each decoration on `id` that is kept, with its first operand.
    #[cfg(feature = "lowering")]
    pub fn literals(&self, id: Id) -> &[(Decoration, u32)] {
        self.0.get(id).map_or(&[], |found| &found.literals)
    }

    pub fn has(&self, id: Id, decoration: Decoration) -> bool {
        self.literal(id, decoration).is_some()
    }

    pub fn has_attribute(&self, id: Id, attribute: FunctionParameterAttribute) -> bool {
        self.0.get(id).is_some_and(|found| found.attributes >> attribute as u32 & 1 == 1)
    }

    pub fn name(&self, code: &Code, id: Id) -> Option<String> {
        self.name_words(code, id).map(string).filter(|name| !name.is_empty())
    }

    pub fn name_words<'a>(&self, code: &'a Code, id: Id) -> Option<&'a [u32]> {
        Some(code.at(self.0.get(id)?.name?)?.args_from(1))
    }

    /// The name under which `id` is imported or exported.
    pub fn linkage(&self, code: &Code, id: Id) -> Option<(String, LinkageType)> {
        let inst = code.at(self.0.get(id)?.linkage?)?;
        Some((string(inst.args_from(2)), LinkageType::from_u32(*inst.args.last()?)?))
    }
}
