//! A kernel's parameter.

use std::fmt;

use super::ValueType;

/// The memory that a pointer parameter points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AddressSpace {
    /// `global`, SPIR-V's `CrossWorkgroup`.
    Global,
    /// `constant`, SPIR-V's `UniformConstant`.
    Constant,
    /// `local`, SPIR-V's `Workgroup`.
    Local,
}

/// What a kernel may do with an image or a pipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Access {
    /// `read_only`.
    ReadOnly,
    /// `write_only`.
    WriteOnly,
    /// `read_write`.
    ReadWrite,
}

/// What a kernel parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParameterKind {
    /// Plain data, passed by value.
    #[non_exhaustive]
    Value {
        /// `None` for a struct or an array.
        ty: Option<ValueType>,
        /// The argument's size in bytes, with specialization constants at their defaults.
        size: usize,
    },
    /// A buffer, or local memory.
    #[non_exhaustive]
    Pointer {
        /// Where it points.
        space: AddressSpace,
        /// `None` unless it points to scalars or vectors. Compilers write `void*` as `char*`.
        pointee: Option<ValueType>,
        /// Whether the module promises not to write through it.
        read_only: bool,
    },
    /// An image.
    Image(Access),
    /// A sampler.
    Sampler,
    /// A pipe.
    Pipe(Access),
    /// A device queue.
    Queue,
}

impl ParameterKind {
    /// What OpenCL C writes before the type, such as `global const`. It may be empty.
    pub fn qualifiers(self) -> &'static str {
        use ParameterKind::{Image, Pipe, Pointer};
        match self {
            Pointer { space: AddressSpace::Constant, .. } => "constant",
            Pointer { space: AddressSpace::Local, .. } => "local",
            Pointer { read_only: true, .. } => "global const",
            Pointer { .. } => "global",
            Image(Access::ReadOnly) | Pipe(Access::ReadOnly) => "read_only",
            Image(Access::WriteOnly) | Pipe(Access::WriteOnly) => "write_only",
            Image(_) | Pipe(_) => "read_write",
            _ => "",
        }
    }
}

/// A kernel parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its debug name.
    pub name: Option<String>,
    /// Its type in the manner of OpenCL C, such as `float4*`, `struct` or `image2d_t`.
    pub type_name: String,
    /// What it takes.
    pub kind: ParameterKind,
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.qualifiers().split_whitespace().try_for_each(|word| write!(f, "{word} "))?;
        f.write_str(&self.type_name)?;
        self.name.iter().try_for_each(|name| write!(f, " {}", name.escape_debug()))
    }
}
