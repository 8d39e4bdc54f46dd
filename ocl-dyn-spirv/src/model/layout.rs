//! SPIR-V types, interned by structure, with their sizes and alignments.
//!
//! A pointer that is held in memory (a member, an element or a pointee) loses its own pointee.
//! So no type contains itself, and equal types of different modules are the same [`Ty`].

use std::collections::HashMap;
use std::ops::Index;

use spirv::{AccessQualifier, Dim, Op, StorageClass};

use crate::read::{Id, IdMap};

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
    /// The parts of its size, as the functions that give them are named.
    #[cfg(feature = "lowering")]
    pub fn extents(&self) -> Vec<&'static str> {
        let count = match self.dim {
            Dim::Dim2D => 2,
            Dim::Dim3D => 3,
            _ => 1,
        };
        let sides = ["width", "height", "depth"].into_iter().take(count);
        sides.chain(self.arrayed.then_some("array_size")).collect()
    }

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
    pub(super) by_id: IdMap<Ty>,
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

    pub(super) fn intern(&mut self, ty: Type) -> Ty {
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
}
