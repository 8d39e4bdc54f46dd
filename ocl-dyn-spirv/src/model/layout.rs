//! SPIR-V types, interned by structure, with their sizes and alignments.
//!
//! A pointer that is held in memory (a member, an element or a pointee) loses its own pointee.
//! So no type contains itself, and equal types of different modules are the same [`Ty`].

use std::collections::HashMap;
use std::ops::Index;

use spirv::{AccessQualifier, Decoration, Dim, Op, StorageClass};

use super::{Constants, Decorations};
use crate::Result;
use crate::read::{Code, Id, IdMap, Inst};

/// An interned type. Its parts have lower numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Ty(pub u32);

impl Ty {
    pub const VOID: Self = Self(0);
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    /// No type, or a struct with no known body.
    Void,
    Bool,
    Int(u32),
    Float(u32),
    Vector(Ty, u32),
    Array(Ty, u64),
    Struct {
        members: Vec<Ty>,
        packed: bool,
    },
    Pointer(StorageClass, Ty),
    Image(Image),
    SampledImage(Image),
    Sampler,
    Event,
    /// A type that is only passed around, by the instruction that declares it.
    Other(Op),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Image {
    pub dim: Dim,
    pub depth: bool,
    pub arrayed: bool,
    pub multisampled: bool,
    pub access: AccessQualifier,
}

impl Image {
    /// The type's name in OpenCL C.
    pub fn name(&self) -> String {
        let part = |present, text| if present { text } else { "" };
        let dim = match self.dim {
            Dim::Dim1D => "1d",
            Dim::Dim3D => "3d",
            Dim::DimBuffer => "1d_buffer",
            _ => "2d",
        };
        let (array, msaa) = (part(self.arrayed, "_array"), part(self.multisampled, "_msaa"));
        format!("image{dim}{array}{msaa}{}_t", part(self.depth, "_depth"))
    }
}

/// The size and alignment of a type, in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub size: u64,
    pub align: u64,
    /// How many arrays and structs lie inside each other.
    pub depth: u32,
    pub has_pointer: bool,
}

pub(crate) struct Types {
    /// Each type with its layout and, for a struct, its member offsets.
    list: Vec<(Type, Option<Layout>, Vec<u64>)>,
    interned: HashMap<Type, Ty>,
    by_id: IdMap<Ty>,
    pointer_size: u64,
}

impl Index<Ty> for Types {
    type Output = Type;

    fn index(&self, ty: Ty) -> &Type {
        &self.list[ty.0 as usize].0
    }
}

impl Types {
    pub(super) fn new(address_bits: u32, words: usize) -> Self {
        let (interned, by_id) = (HashMap::new(), IdMap::new(words));
        let pointer_size = u64::from(address_bits / 8);
        let mut types = Self { list: Vec::new(), interned, by_id, pointer_size };
        types.intern(Type::Void);
        types
    }

    /// The type that `id` declares.
    pub fn of(&self, id: Id) -> Ty {
        self.by_id.get(id).copied().unwrap_or(Ty::VOID)
    }

    /// `None` for a type that has no size, or one that overflows.
    pub fn layout(&self, ty: Ty) -> Option<Layout> {
        self.list[ty.0 as usize].1
    }

    /// The component type of a vector, or else `ty` itself.
    pub fn lane(&self, ty: Ty) -> Ty {
        if let Type::Vector(lane, _) = self[ty] { lane } else { ty }
    }

    pub fn lanes(&self, ty: Ty) -> u32 {
        if let Type::Vector(_, lanes) = self[ty] { lanes } else { 1 }
    }

    pub fn pointee(&self, ty: Ty) -> Option<Ty> {
        if let Type::Pointer(_, pointee) = self[ty] { Some(pointee) } else { None }
    }

    pub fn is_untyped(&self, ty: Ty) -> bool {
        self[ty] == Type::Other(Op::TypeUntypedPointerKHR)
    }

    /// Whether memory of type `slot` holds a value of type `value`.
    pub fn stores(&self, slot: Ty, value: Ty) -> bool {
        match (&self[slot], &self[value]) {
            (Type::Pointer(a, _), Type::Pointer(b, _)) => a == b,
            _ => slot == value,
        }
    }

    /// The type of a composite's part. Only a struct needs a known index.
    pub fn member(&self, ty: Ty, index: Option<u64>) -> Option<Ty> {
        match &self[ty] {
            Type::Vector(part, _) | Type::Array(part, _) => Some(*part),
            Type::Struct { members, .. } => members.get(usize::try_from(index?).ok()?).copied(),
            Type::Other(_) => Some(ty),
            _ => None,
        }
    }

    pub fn nested(&self, ty: Ty, path: &[u32]) -> Option<Ty> {
        path.iter().try_fold(ty, |ty, &index| self.member(ty, Some(index.into())))
    }

    /// How many bytes after its start a composite's part lies.
    #[cfg(feature = "lowering")]
    pub fn offset(&self, ty: Ty, index: i64) -> Option<i64> {
        match &self.list[ty.0 as usize] {
            (Type::Struct { .. }, _, offsets) => Some(*offsets.get(index as usize)? as i64),
            _ => index.checked_mul(self.layout(self.member(ty, None)?)?.size as i64),
        }
    }

    /// The number of a composite's parts.
    pub fn count(&self, ty: Ty) -> Option<u64> {
        match self[ty] {
            Type::Vector(_, lanes) => Some(lanes.into()),
            Type::Array(_, length) => Some(length),
            Type::Struct { ref members, .. } => Some(members.len() as u64),
            _ => None,
        }
    }

    fn intern(&mut self, ty: Type) -> Ty {
        if let Some(&known) = self.interned.get(&ty) {
            return known;
        }
        let new = Ty(self.list.len() as u32);
        let mut offsets = Vec::new();
        let layout = self.measure(&ty, &mut offsets);
        self.list.push((ty.clone(), layout, offsets));
        self.interned.insert(ty, new);
        new
    }

    /// The layout of `ty`. A struct's member offsets are added to `offsets`.
    fn measure(&self, ty: &Type, offsets: &mut Vec<u64>) -> Option<Layout> {
        let natural = |size| Layout { size, align: size, depth: 0, has_pointer: false };
        Some(match *ty {
            Type::Bool => natural(1),
            Type::Int(bits) | Type::Float(bits) => {
                natural(bits.div_ceil(8).next_power_of_two().into())
            }
            Type::Pointer(..) => Layout { has_pointer: true, ..natural(self.pointer_size) },
            Type::Image(_) | Type::Sampler | Type::Event => natural(self.pointer_size),
            Type::Vector(lane, n) => {
                natural(self.layout(lane)?.size * u64::from(n).next_power_of_two())
            }
            Type::Array(element, length) => {
                let part = self.layout(element)?;
                Layout { size: part.size.checked_mul(length)?, depth: part.depth + 1, ..part }
            }
            Type::Struct { ref members, packed } => {
                let mut whole = Layout { size: 0, depth: 1, ..natural(1) };
                for &member in members {
                    let member = self.layout(member)?;
                    let step = if packed { 1 } else { member.align };
                    let offset = whole.size.checked_next_multiple_of(step)?;
                    offsets.push(offset);
                    whole = Layout {
                        size: offset.checked_add(member.size)?,
                        align: whole.align.max(step),
                        depth: whole.depth.max(member.depth + 1),
                        has_pointer: whole.has_pointer || member.has_pointer,
                    };
                }
                Layout { size: whole.size.checked_next_multiple_of(whole.align)?, ..whole }
            }
            _ => return None,
        })
    }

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
