//! Whether an argument fits a parameter.

use super::arg::{OwnedArg, Stored};
use crate::base::{DataType, MemObjectType, ScalarType};
use crate::compute::program::image_type;
use crate::compute::{KernelParam, KernelParamKind};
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
    let holds = |expected: Option<DataType>| match (expected, arg.element.ty) {
        (Some(expected), Some(given)) => passes_for(given, expected),
        _ => true,
    };
    let object = match &arg.stored {
        Stored::Mem(mem) => Some(mem.object_type()),
        _ => None,
    };
    let is = |class| matches!(&arg.stored, Stored::Resource(resource) if resource.class() == class);
    let fits = match (param.kind, &arg.stored) {
        (_, Stored::Unset) => return Fit::Unsure,
        // A typedef that the driver did not resolve may stand for a sampler or a queue.
        (KernelParamKind::Value { ty: None, size: None }, stored) => {
            let possible =
                matches!(stored, Stored::Value(_)) || is(Class::Sampler) || is(Class::Queue);
            return if possible { Fit::Unsure } else { Fit::No };
        }
        (KernelParamKind::Value { ty, size }, Stored::Value(bytes)) => {
            holds(ty) && size.or(ty.map(DataType::size)) == Some(bytes.len())
        }
        (KernelParamKind::Global { pointee, .. }, stored) => {
            let is_buffer = object == Some(MemObjectType::Buffer) || matches!(stored, Stored::Null);
            holds(pointee) && (is_buffer || is(Class::Pointer))
        }
        (KernelParamKind::Local { pointee }, Stored::Local(_)) => holds(pointee),
        (KernelParamKind::Image { .. }, _) => match image_type(&param.type_name) {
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

/// What to add to the error of an argument that does not fit.
pub(super) fn remedy(param: &KernelParam, arg: &OwnedArg) -> &'static str {
    match (param.kind, &arg.stored, arg.element.ty) {
        (
            KernelParamKind::Global { pointee: Some(expected), .. },
            Stored::Mem(mem),
            Some(given),
        ) if mem.object_type() == MemObjectType::Buffer && given.scalar == expected.scalar => {
            "; use `Buffer::cast`"
        }
        _ => "",
    }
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
