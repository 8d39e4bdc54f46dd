//! Whether an argument fits a parameter. Only what cannot be right is refused.

use super::arg::{Element, OwnedArg, Stored};
use crate::base::{DataType, MemObjectType, ScalarType};
use crate::compute::{KernelParam, KernelParamKind, TypeDetail};
use crate::order::argument::Class;

/// How well an argument is known to fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fit {
    /// The driver can be given it now.
    Sure,
    /// Nothing is known against it, but the driver sees it only at the launch, which is `unsafe`.
    Unsure,
    No,
}

pub(super) fn fit(param: &KernelParam, arg: &OwnedArg) -> Fit {
    let object = match &arg.stored {
        Stored::Mem(mem) => Some(mem.object_type()),
        _ => None,
    };
    let is = |class| matches!(&arg.stored, Stored::Resource(resource) if resource.class() == class);
    let fits = match (param.kind, &arg.stored) {
        (_, Stored::Unset) => return Fit::Unsure,
        // A typedef that the compiler did not resolve may stand for a sampler or a queue.
        (KernelParamKind::Value { ty: None, size: None }, stored) => {
            let possible =
                matches!(stored, Stored::Value(_)) || is(Class::Sampler) || is(Class::Queue);
            return if possible { Fit::Unsure } else { Fit::No };
        }
        (KernelParamKind::Value { ty, size }, Stored::Value(bytes)) => {
            ty.zip(arg.element.ty).is_none_or(|(expected, given)| passes_for(given, expected))
                && ty.is_none_or(|expected| holds_numbers_of(arg.element, expected))
                && size.or(ty.map(DataType::size)) == Some(bytes.len())
                && !is_other_struct(param, arg.element)
        }
        (KernelParamKind::Global { pointee, .. }, stored) => {
            let is_buffer = object == Some(MemObjectType::Buffer) || matches!(stored, Stored::Null);
            may_point_to(param, pointee, arg.element) && (is_buffer || is(Class::Pointer))
        }
        (KernelParamKind::Local { pointee }, Stored::Local(_)) => {
            may_point_to(param, pointee, arg.element)
        }
        (KernelParamKind::Image { .. }, _) => match param.image_type() {
            None => !matches!(object, None | Some(MemObjectType::Buffer | MemObjectType::Pipe)),
            named => object == named,
        },
        (KernelParamKind::Pipe, _) => object == Some(MemObjectType::Pipe),
        (KernelParamKind::Sampler, _) => is(Class::Sampler),
        (KernelParamKind::Queue, _) => is(Class::Queue),
        _ => false,
    };
    if fits { Fit::Sure } else { Fit::No }
}

/// Whether the pointer `param`, whose scalar or vector is `pointee`, takes memory of `given`.
fn may_point_to(param: &KernelParam, pointee: Option<DataType>, given: Element) -> bool {
    let is_whole_array = param.array_size == Some(given.size);
    match (pointee, given.ty, &param.detail) {
        _ if given.size == 0 => true,
        (Some(expected), Some(ty), _) => {
            // `Float4` is a row of `float (*)[4]`.
            passes_for(ty, expected)
                || is_whole_array && passes_for(DataType::new(ty.scalar, 1), expected)
        }
        // A kernel may see a struct as its fields, or several structs as one vector.
        (Some(expected), None, _) => {
            let size = param.array_size.unwrap_or(expected.size());
            (given.size.is_multiple_of(size) || size.is_multiple_of(given.size))
                && holds_numbers_of(given, expected)
        }
        (None, None, Some(TypeDetail::Struct { size, .. })) => {
            is_whole_array || given.size == *size && !is_other_struct(param, given)
        }
        _ => true,
    }
}

/// Whether the numbers of `given`, if they are known, are those of `expected`. A vector of three lanes
/// has a gap that an array of numbers has not.
fn holds_numbers_of(given: Element, expected: DataType) -> bool {
    given.ty.is_some()
        || given.scalar.is_none_or(|scalar| {
            let lanes = |scalar| DataType::new(scalar, 1);
            passes_for(lanes(scalar), lanes(expected.scalar)) && expected.lanes != 3
        })
}

/// Whether both are types from `ocl_struct!`, and not the same. A struct that was written in C may
/// have any name.
fn is_other_struct(param: &KernelParam, given: Element) -> bool {
    match (&param.detail, given.struct_name) {
        (Some(TypeDetail::Struct { name: Some(expected), .. }), Some(given)) => {
            expected != given.trim_start_matches("r#")
        }
        _ => false,
    }
}

/// What to add to the error of an argument that does not fit: what the parameter's name does not
/// say about its type, and any remedy.
pub(super) fn explain(param: &KernelParam, arg: &OwnedArg) -> String {
    let (expected, is_pointer) = match param.kind {
        KernelParamKind::Value { ty, .. } => (ty, false),
        KernelParamKind::Global { pointee, .. } | KernelParamKind::Local { pointee } => {
            (pointee, true)
        }
        _ => (None, false),
    };
    let is_named = DataType::parse(param.type_name.trim_end_matches('*')).is_some();
    let is_struct = is_pointer && arg.element.ty.is_none() && arg.element.size != 0;
    let subject = if is_pointer { "its elements are" } else { "its type is" };
    let mut text = match (&param.detail, expected) {
        (Some(TypeDetail::Struct { size, name: Some(name) }), _) => {
            format!("; {subject} the struct `{name}` of {size} bytes")
        }
        (Some(TypeDetail::Struct { size, .. }), _) => {
            format!("; {subject} a struct of {size} bytes")
        }
        (Some(TypeDetail::Image(kind)), _) => format!("; it takes an {kind:?}"),
        (_, Some(ty)) if is_struct => format!("; {subject} `{ty}`, of {} bytes", ty.size()),
        (_, Some(ty)) if !is_named => format!("; {subject} `{ty}`"),
        _ => String::new(),
    };
    if is_struct && !text.is_empty() {
        text += &format!(", and those given have {}", arg.element.size);
    }
    if expected.is_some_and(|ty| ty.lanes == 3 && arg.element.size == 3 * ty.scalar.size()) {
        text += "; three lanes take the room of four, so convert to a vector such as `Float3`";
    }
    let is_buffer =
        matches!(&arg.stored, Stored::Mem(it) if it.object_type() == MemObjectType::Buffer);
    if is_pointer
        && is_buffer
        && expected.zip(arg.element.ty).is_some_and(|(a, b)| a.scalar == b.scalar)
    {
        text += "; use `Buffer::cast`";
    }
    text
}

/// Integers of one width pass for each other, and `u16` holds the bits of a `half`.
fn passes_for(given: DataType, expected: DataType) -> bool {
    let is_bits = |scalar: ScalarType| !scalar.is_float() || scalar == ScalarType::Half;
    let same_bits =
        is_bits(given.scalar) && is_bits(expected.scalar) && given.size() == expected.size();
    given.lanes == expected.lanes && (given.scalar == expected.scalar || same_bits)
}

/// Whether a kernel only reads the memory behind this parameter.
pub(super) fn only_reads(param: &KernelParam) -> bool {
    matches!(
        param.kind,
        KernelParamKind::Global { read_only: true, .. }
            | KernelParamKind::Image { read_only: true }
    )
}
