//! Generic pointers that lead to several address spaces, on devices that have none.
//!
//! Such a pointer is declared as a global one, and has its space as a tag in its top four bits. A
//! global address has no tag. An instruction that goes through one is written once for each space.

use spirv::{Op, OpenclStd100Op as Std, StorageClass};

use super::{atomic, pointer::Pointer};
use crate::Result;
use crate::analysis::mangling::tested_pointer;
use crate::lower::writer::Writer;
use crate::model::{Ty, Type};
use crate::read::{Id, Inst};

const ADDRESS: &str = "0x0ffffffffffffffful";

fn tag(space: &str) -> Option<u32> {
    ["local", "private", "constant"].into_iter().zip(5..).find(|it| it.0 == space).map(|it| it.1)
}

/// Whether the tagged pointer `text` leads to `space`, as a condition in C.
pub(super) fn is_in(text: &str, space: &str) -> String {
    match tag(space) {
        Some(tag) => format!("(ulong){text} >> 60 == {tag}"),
        // What was moved to constant memory is still global to the module.
        None => format!("((ulong){text} >> 60) - 5 > 1"),
    }
}

/// The tagged pointer `text` as the `name` of a pointer to `space`.
pub(super) fn untagged(text: &str, space: &str, name: &str) -> String {
    match tag(space) {
        Some(_) => format!("(({name})((ulong){text} & {ADDRESS}))"),
        None => format!("(({name}){text})"),
    }
}

impl<'a> Writer<'a> {
    /// `text`, which points to `space`, as a generic pointer to any type.
    pub fn generic(&mut self, text: &str, space: &str) -> String {
        let Some(tag) = tag(space).filter(|_| self.has_tags) else { return text.into() };
        let rest = format!(
            "({space} void* p) {{\n  return (global void*)(p ? ((ulong)p & {ADDRESS}) | {tag}ul << 60 : 0);\n}}"
        );
        format!("{}({text})", self.helper(format!("spv_from_{space}"), "global void*", rest))
    }

    /// The tagged pointers that `inst` goes through, each with whether it writes there.
    pub(super) fn tagged_operands(&self, inst: Inst<'_>) -> Vec<(Id, bool)> {
        if !self.has_tags || tested_pointer(self.symbols, inst).is_some() {
            return Vec::new();
        }
        let reads = || {
            use Std::*;
            matches!(
                Std::from_u32(inst.arg(1)),
                Some(vloadn | vload_half | vload_halfn | vloada_halfn | printf | prefetch)
            )
        };
        let all = |first, writes| inst.args_from(first).iter().map(|&id| (id, writes)).collect();
        let mut operands: Vec<_> = match inst.op {
            Op::Load | Op::AtomicLoad => vec![(inst.arg(0), false)],
            op if op == Op::Store || atomic::function(op).is_some() => vec![(inst.arg(0), true)],
            Op::CopyMemory | Op::CopyMemorySized => vec![(inst.arg(0), true), (inst.arg(1), false)],
            Op::GroupAsyncCopy => vec![(inst.arg(1), true), (inst.arg(2), false)],
            // These end in a literal, which is no id.
            Op::ExtInst => match Std::from_u32(inst.arg(1)) {
                Some(Std::vloadn | Std::vload_halfn | Std::vloada_halfn) => {
                    vec![(inst.arg(3), false)]
                }
                Some(Std::vstore_half_r | Std::vstore_halfn_r | Std::vstorea_halfn_r) => {
                    vec![(inst.arg(4), true)]
                }
                _ => all(2, !reads()),
            },
            Op::FunctionCall => match self.symbols.missing(inst.arg(0)) {
                Some(name) => all(1, !name.contains("load")),
                None => Vec::new(),
            },
            _ => Vec::new(),
        };
        operands.retain(|&(id, _)| {
            matches!(self.model.types[self.type_of(id)],
                Type::Pointer(class, _) if self.spaces.resolve(class, id) == StorageClass::Generic)
        });
        operands.dedup_by_key(|&mut (id, _)| id);
        operands
    }

    /// Writes `inst` for each space that `operands` can lead to.
    pub(super) fn for_each_space(&mut self, inst: Inst<'a>, operands: &[(Id, bool)]) -> Result<()> {
        if operands.len() > 2 {
            return Err(self.refuse("it has over two generic pointers, which the device lacks"));
        }
        let has_result = self.model.types.of(inst.ty) != Ty::VOID;
        let result = has_result.then(|| self.declare_early(inst.id)).transpose()?;
        self.choose_space(inst, operands, result.as_deref())
    }

    fn choose_space(
        &mut self,
        inst: Inst<'a>,
        operands: &[(Id, bool)],
        result: Option<&str>,
    ) -> Result<()> {
        let Some((&(id, writes), rest)) = operands.split_first() else {
            if let (Some(value), Some(result)) = (self.effect(inst)?, result) {
                self.line(format_args!("{result} = {value};"));
            }
            return Ok(());
        };
        let is_atomic = atomic::function(inst.op).is_some()
            || self.symbols.missing(inst.arg(0)).is_some_and(|name| name.contains("atom"));
        let mut classes: Vec<_> = self.spaces.possible(id).collect();
        classes.retain(|&class| match class {
            StorageClass::UniformConstant => !writes,
            StorageClass::Function => !is_atomic,
            _ => true,
        });
        let Pointer { text, .. } = self.pointer(id)?;
        // Global memory comes last, and needs no test.
        for (place, &class) in classes.iter().enumerate().rev() {
            let test = format!("if ({})", is_in(&text, self.space(class)?));
            self.open(match (place, place + 1 == classes.len()) {
                (0, true) => "if (1)".into(),
                (0, false) => "else".into(),
                (_, true) => test,
                (_, false) => format!("else {test}"),
            });
            self.frame.known_spaces.push((id, class));
            self.choose_space(inst, rest, result)?;
            self.frame.known_spaces.pop();
            self.close();
        }
        Ok(())
    }
}
