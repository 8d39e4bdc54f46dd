//! From the instructions that declare types to [`Types`].

use spirv::{AccessQualifier, Decoration, Dim, Op, StorageClass};

use super::layout::Image;
use super::{Constants, Decorations, Ty, Type, Types};
use crate::Result;
use crate::read::{Code, Id, Inst};

impl Types {
    /// The type that `inst` names with `id`, as it is held in memory.
    fn part(&mut self, inst: Inst<'_>, id: Id) -> Result<Ty> {
        let Some(&ty) = self.by_id.get(id) else {
            return Err(inst.invalid(format_args!("uses %{id}, which is no earlier type")));
        };
        Ok(match self[ty] {
            Type::Pointer(class, _) => self.intern(Type::Pointer(class, Ty::VOID)),
            _ => ty,
        })
    }

    pub(super) fn declare(
        &mut self,
        code: &Code,
        inst: Inst<'_>,
        constants: &Constants,
        decorations: &Decorations,
    ) -> Result<()> {
        let class = |index| {
            StorageClass::from_u32(inst.arg(index)).ok_or_else(|| inst.invalid("has no class"))
        };
        let ty = match inst.op {
            Op::TypeVoid | Op::TypeOpaque => Type::Void,
            Op::TypeBool => Type::Bool,
            Op::TypeInt => {
                inst.ensure(inst.arg(0) != 0 && inst.arg(1) <= 1, "has a bad width or sign")?;
                if inst.arg(0) <= 128 { Type::Int(inst.arg(0)) } else { Type::Other(inst.op) }
            }
            Op::TypeFloat if inst.args.len() > 1 => Type::Other(inst.op),
            Op::TypeFloat => {
                inst.ensure(matches!(inst.arg(0), 16 | 32 | 64), "has a bad width")?;
                Type::Float(inst.arg(0))
            }
            Op::TypeVector => {
                let lane = self.part(inst, inst.arg(0))?;
                let is_composite =
                    matches!(self[lane], Type::Vector(..) | Type::Array(..) | Type::Struct { .. });
                let fits = lane != Ty::VOID && !is_composite && inst.arg(1) >= 2;
                inst.ensure(fits, "has a bad component type or count")?;
                Type::Vector(lane, inst.arg(1))
            }
            Op::TypeArray => {
                let length = constants.int(inst.arg(1));
                let length = length.ok_or_else(|| inst.invalid("has no constant length"))?;
                Type::Array(self.part(inst, inst.arg(0))?, length)
            }
            Op::TypeRuntimeArray => Type::Array(self.part(inst, inst.arg(0))?, 0),
            Op::TypeStruct => Type::Struct {
                members: inst.args.iter().map(|&id| self.part(inst, id)).collect::<Result<_>>()?,
                packed: decorations.has(inst.id, Decoration::CPacked),
            },
            Op::TypePointer => Type::Pointer(class(0)?, self.part(inst, inst.arg(1))?),
            Op::TypeForwardPointer => {
                let pointer = code.def_of(inst.arg(0), Op::TypePointer);
                let fits = pointer.is_some_and(|pointer| pointer.arg(0) == inst.arg(1));
                inst.ensure(fits, "announces no such pointer")?;
                let ty = self.intern(Type::Pointer(class(1)?, Ty::VOID));
                self.by_id.or_insert(inst.arg(0), ty);
                return Ok(());
            }
            Op::TypeImage => Type::Image(Image {
                dim: Dim::from_u32(inst.arg(1)).unwrap_or(Dim::Dim2D),
                depth: inst.arg(2) == 1,
                arrayed: inst.arg(3) == 1,
                multisampled: inst.arg(4) == 1,
                access: AccessQualifier::from_u32(inst.arg(7)).unwrap_or(AccessQualifier::ReadOnly),
            }),
            Op::TypeSampledImage => match self[self.of(inst.arg(0))] {
                Type::Image(image) => Type::SampledImage(image),
                _ => return Err(inst.invalid("has no image type")),
            },
            Op::TypeSampler => Type::Sampler,
            Op::TypeEvent => Type::Event,
            Op::TypeFunction => {
                inst.args.iter().try_for_each(|&id| self.part(inst, id).map(drop))?;
                Type::Other(inst.op)
            }
            op => Type::Other(op),
        };
        let ty = self.intern(ty);
        *self.by_id.or_insert(inst.id, ty) = ty;
        Ok(())
    }
}
