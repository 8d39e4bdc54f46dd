//! What the bindings describe, whether it was read from OpenCL C or from SPIR-V.

use std::collections::HashMap;
use std::ops::Index;

use ocl_dyn::core::{DataType, ScalarType};
use ocl_dyn::spirv::{ParameterKind, SpecConstant};

/// The most arrays and structs inside each other.
pub(crate) const MAX_DEPTH: u32 = 32;
/// The size of the largest struct or array, in bytes.
const MAX_SIZE: u64 = 1 << 30;

#[derive(Default)]
pub(crate) struct Interface {
    pub types: Types,
    pub modules: Vec<Module>,
}

pub(crate) struct Module {
    pub bytes: Vec<u8>,
    pub kernels: Vec<Kernel>,
    pub constants: Vec<SpecConstant>,
}

pub(crate) struct Kernel {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub group_size: GroupSize,
    pub is_checked: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum GroupSize {
    Any,
    Required([u32; 3]),
    /// It is required, and depends on a specialization constant.
    Specialized,
}

pub(crate) struct Parameter {
    pub name: String,
    /// What the module says that it takes.
    pub kind: ParameterKind,
    /// The type of its value or of its elements, if that is known.
    pub ty: Option<TypeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TypeId(usize);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Plain(DataType),
    Array(TypeId, u64),
    Struct(Struct),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Struct {
    pub name: String,
    pub size: u64,
    /// In the order of their offsets. A union has one, which is all its bytes.
    pub fields: Vec<Field>,
    pub is_union: bool,
    /// The alignment that an attribute gives it, or 0.
    pub declared_align: u64,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Field {
    pub name: String,
    pub offset: u64,
    pub ty: TypeId,
}

/// A type as Rust lays it out.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub size: u64,
    /// The largest alignment that Rust gives it on any target.
    pub align: u64,
    /// Its alignment on the device.
    pub device_align: u64,
    /// Whether its fields do not all lie where `repr(C)` would put them.
    pub is_packed: bool,
    depth: u32,
}

/// Types, each after its parts. Equal types of different files are one.
#[derive(Default)]
pub(crate) struct Types {
    list: Vec<(Type, Layout)>,
    known: HashMap<Type, TypeId>,
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.list[id.0].0
    }
}

impl Types {
    pub fn layout(&self, id: TypeId) -> Layout {
        self.list[id.0].1
    }

    /// The error says why the type has no Rust form.
    pub fn add(&mut self, ty: Type) -> Result<TypeId, String> {
        if let Some(&id) = self.known.get(&ty) {
            return Ok(id);
        }
        let (id, layout) = (TypeId(self.list.len()), self.measure(&ty)?);
        if layout.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        if layout.size > MAX_SIZE {
            return Err(format!("is larger than the limit of {} GiB", MAX_SIZE >> 30));
        }
        self.list.push((ty.clone(), layout));
        self.known.insert(ty, id);
        Ok(id)
    }

    /// The integer or float of `bits` bits.
    pub fn number(&mut self, kind: Number, bits: u64, lanes: u64) -> Result<TypeId, String> {
        use ScalarType::*;
        let scalars: &[_] = match kind {
            Number::Signed => &[Char, Short, Int, Long],
            Number::Unsigned => &[Uchar, Ushort, Uint, Ulong],
            Number::Float => &[Half, Float, Double],
        };
        match scalars.iter().find(|it| it.size() as u64 * 8 == bits) {
            Some(&scalar) if matches!(lanes, 1 | 2 | 3 | 4 | 8 | 16) => {
                self.add(Type::Plain(DataType::new(scalar, lanes as u8)))
            }
            Some(_) => Err(format!("has a vector of {lanes} lanes")),
            None => Err(format!("has a number of {bits} bits")),
        }
    }

    /// The type of the innermost elements of an array, or else `id` itself.
    pub fn element(&self, id: TypeId) -> TypeId {
        if let Type::Array(element, _) = self[id] { self.element(element) } else { id }
    }

    fn measure(&self, ty: &Type) -> Result<Layout, String> {
        Ok(match ty {
            Type::Plain(ty) => {
                let (size, align) = (ty.size() as u64, ty.scalar.size() as u64);
                Layout { size, align, device_align: size, is_packed: false, depth: 0 }
            }
            Type::Array(element, len) => {
                let part = self.layout(*element);
                Layout { size: part.size.saturating_mul(*len), depth: part.depth + 1, ..part }
            }
            Type::Struct(Struct { size, fields, declared_align, .. }) => {
                let (mut end, mut align, mut depth, mut is_packed) = (0, 1, 0, false);
                for field in fields {
                    let part = self.layout(field.ty);
                    if field.offset < end || field.offset.saturating_add(part.size) > *size {
                        return Err(format!("has the member `{}` where another lies", field.name));
                    }
                    is_packed |= !field.offset.is_multiple_of(part.align);
                    (end, align) = (field.offset + part.size, align.max(part.align));
                    depth = depth.max(part.depth);
                }
                is_packed |= !size.is_multiple_of(align);
                let align = if is_packed { 1 } else { align };
                let wanted = |field: &Field| self.layout(field.ty).device_align;
                let widest = fields.iter().map(wanted).max().unwrap_or(1);
                let is_natural = size.is_multiple_of(widest)
                    && fields.iter().all(|field| field.offset.is_multiple_of(wanted(field)));
                let device_align = (*declared_align).max(if is_natural { widest } else { 1 });
                Layout { size: *size, align, device_align, is_packed, depth: depth + 1 }
            }
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Number {
    Signed,
    Unsigned,
    Float,
}

pub(crate) fn too_deep() -> String {
    format!("has more than {MAX_DEPTH} structs and arrays inside each other")
}
