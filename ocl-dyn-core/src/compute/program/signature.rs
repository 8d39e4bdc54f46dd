//! What a kernel takes.

use std::fmt;

use crate::base::{DataType, MemObjectType};

/// A kernel's name and parameters. It displays as a declaration in OpenCL C.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelSignature {
    /// The name that the source or the SPIR-V module gives the kernel.
    pub name: String,
    /// The parameters, in order.
    pub params: Vec<KernelParam>,
}

impl KernelSignature {
    /// The signature of the kernel `name`.
    pub fn new(name: String, params: Vec<KernelParam>) -> Self {
        Self { name, params }
    }
}

impl fmt::Display for KernelSignature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let params: Vec<_> = self.params.iter().map(KernelParam::to_string).collect();
        write!(f, "kernel void {}({})", self.name, params.join(", "))
    }
}

/// One parameter of a kernel. It displays as in OpenCL C: `global const float* x`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelParam {
    /// The parameter's name, if the driver or the module kept it.
    pub name: Option<String>,
    /// What stands before the type: `global const`, `constant`, `write_only`, or nothing.
    pub qualifiers: String,
    /// The type in OpenCL C, without qualifiers: `float4*`.
    pub type_name: String,
    /// Which arguments it accepts.
    pub kind: KernelParamKind,
}

impl KernelParam {
    /// A parameter, from the parts of its declaration.
    pub fn new(
        name: Option<String>,
        qualifiers: &str,
        type_name: &str,
        kind: KernelParamKind,
    ) -> Self {
        Self { name, qualifiers: qualifiers.into(), type_name: type_name.into(), kind }
    }
}

impl fmt::Display for KernelParam {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = [&self.qualifiers, &self.type_name].into_iter().chain(&self.name);
        let words: Vec<_> = words.map(String::as_str).filter(|word| !word.is_empty()).collect();
        f.write_str(&words.join(" "))
    }
}

/// Which arguments a parameter accepts.
///
/// A type is `None` when it is a struct, `void`, or a typedef that the driver did not resolve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KernelParamKind {
    /// A scalar, vector or struct passed by value.
    Value {
        /// The value's type.
        ty: Option<DataType>,
        /// The value's size on the device in bytes, where it is known.
        size: Option<usize>,
    },
    /// A pointer to global or constant memory.
    Global {
        /// The type pointed to.
        pointee: Option<DataType>,
        /// Whether the pointer is `const` or `constant`.
        read_only: bool,
    },
    /// A pointer to local memory.
    Local {
        /// The type pointed to.
        pointee: Option<DataType>,
    },
    /// An image of any type.
    Image {
        /// Whether the image is `read_only`.
        read_only: bool,
    },
    /// A sampler.
    Sampler,
    /// A pipe.
    Pipe,
    /// An on-device queue.
    Queue,
}

/// The images that a parameter of this type takes, if it is one of OpenCL C's plain image types.
pub(crate) fn image_type(type_name: &str) -> Option<MemObjectType> {
    Some(match type_name {
        "image1d_t" => MemObjectType::Image1d,
        "image1d_array_t" => MemObjectType::Image1dArray,
        "image1d_buffer_t" => MemObjectType::Image1dBuffer,
        "image2d_t" => MemObjectType::Image2d,
        "image2d_array_t" => MemObjectType::Image2dArray,
        "image3d_t" => MemObjectType::Image3d,
        _ => return None,
    })
}
