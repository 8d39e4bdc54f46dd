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
    /// What its type is, where `kind` has no scalar or vector for it and the compiler has told.
    pub detail: Option<TypeDetail>,
    /// For a pointer to an array, the array's size in bytes. `kind` and `detail` then describe the
    /// array's elements.
    pub array_size: Option<usize>,
}

/// A type that is no scalar or vector. For a pointer, it is the type pointed to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TypeDetail {
    /// `void`, for which any element passes.
    Void,
    /// A struct or a union.
    Struct {
        /// Its size on the device in bytes.
        size: usize,
        /// Its name, if [`ocl_struct!`](crate::ocl_struct) defined it.
        name: Option<String>,
    },
    /// The image behind a typedef.
    Image(MemObjectType),
}

impl KernelParam {
    /// A parameter, from the parts of its declaration.
    pub fn new(
        name: Option<String>,
        qualifiers: &str,
        type_name: &str,
        kind: KernelParamKind,
    ) -> Self {
        let detail = (type_name == "void*").then_some(TypeDetail::Void);
        let (qualifiers, type_name) = (qualifiers.into(), type_name.into());
        Self { name, qualifiers, type_name, kind, detail, array_size: None }
    }

    /// Whether all that an argument must be is known. If not, only its kind is checked: any buffer
    /// passes for such a pointer, and any value for such a value.
    pub fn is_checked(&self) -> bool {
        match self.kind {
            KernelParamKind::Value { ty, size } => ty.is_some() || size.is_some(),
            KernelParamKind::Global { pointee, .. } | KernelParamKind::Local { pointee } => {
                pointee.is_some() || self.detail.is_some()
            }
            KernelParamKind::Image { .. } => self.image_type().is_some(),
            KernelParamKind::Sampler | KernelParamKind::Pipe | KernelParamKind::Queue => true,
        }
    }

    /// The images that it takes, if it is known to take one type of them.
    pub(crate) fn image_type(&self) -> Option<MemObjectType> {
        match self.detail {
            Some(TypeDetail::Image(kind)) => Some(kind),
            _ => image_type(&self.type_name),
        }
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
/// A typedef has the type that it names. A type is `None` when it is no scalar or vector, or is not
/// known; [`KernelParam::detail`] tells which.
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

/// The image types of OpenCL C, and the images that each takes. Those after the first six need an
/// extension.
pub(super) const IMAGE_TYPES: [(&str, MemObjectType); 12] = [
    ("image1d_t", MemObjectType::Image1d),
    ("image1d_array_t", MemObjectType::Image1dArray),
    ("image1d_buffer_t", MemObjectType::Image1dBuffer),
    ("image2d_t", MemObjectType::Image2d),
    ("image2d_array_t", MemObjectType::Image2dArray),
    ("image3d_t", MemObjectType::Image3d),
    ("image2d_depth_t", MemObjectType::Image2d),
    ("image2d_msaa_t", MemObjectType::Image2d),
    ("image2d_msaa_depth_t", MemObjectType::Image2d),
    ("image2d_array_depth_t", MemObjectType::Image2dArray),
    ("image2d_array_msaa_t", MemObjectType::Image2dArray),
    ("image2d_array_msaa_depth_t", MemObjectType::Image2dArray),
];

pub(super) fn image_type(type_name: &str) -> Option<MemObjectType> {
    IMAGE_TYPES.iter().find(|row| row.0 == type_name).map(|row| row.1)
}

/// The type that a pointer of this name points to, and 1. For an array, which drivers spell as
/// `const __global float[3][2]*`, it is the elements' type and their number.
pub(super) fn pointed_to(type_name: &str) -> Option<(String, usize)> {
    let name = type_name.strip_suffix('*')?.trim();
    let Some((element, lengths)) = name.split_once('[') else { return Some((name.into(), 1)) };
    let is_qualifier = |word: &&str| {
        matches!(*word, "const" | "volatile" | "__global" | "__constant" | "__local")
            || word.starts_with("__attribute__((address_space(")
    };
    let words: Vec<_> = element.split_whitespace().filter(|word| !is_qualifier(word)).collect();
    let mut lengths = lengths.strip_suffix(']')?.split("][");
    let count =
        lengths.try_fold(1_usize, |count, length| count.checked_mul(length.parse().ok()?))?;
    Some((words.join(" "), count))
}
