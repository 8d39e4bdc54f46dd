//! Scalar and vector types.

use std::fmt;

use crate::model::{Ty, Type, Types};

/// A scalar type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scalar {
    /// A boolean.
    Bool,
    /// An integer of this many bits. SPIR-V integers have no sign: it fits `int` and `uint` alike.
    Int(u32),
    /// A floating-point number of this many bits.
    Float(u32),
}

impl Scalar {
    /// The size in bytes.
    pub fn size(self) -> usize {
        match self {
            Self::Bool => 1,
            Self::Int(bits) | Self::Float(bits) => bits.div_ceil(8).next_power_of_two() as usize,
        }
    }
}

/// Writes the OpenCL C name, which for an integer is the signed one.
impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::Bool => "bool",
            Self::Int(8) => "char",
            Self::Int(16) => "short",
            Self::Int(32) => "int",
            Self::Int(64) => "long",
            Self::Int(bits) => return write!(f, "i{bits}"),
            Self::Float(16) => "half",
            Self::Float(32) => "float",
            Self::Float(_) => "double",
        })
    }
}

/// A scalar or vector type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ValueType {
    /// The type of each component.
    pub scalar: Scalar,
    /// The number of components: 1 for a scalar.
    pub lanes: u32,
}

impl ValueType {
    pub(crate) fn new(types: &Types, ty: Ty) -> Option<Self> {
        let scalar = match types[types.lane(ty)] {
            Type::Bool => Scalar::Bool,
            Type::Int(bits) => Scalar::Int(bits),
            Type::Float(bits) => Scalar::Float(bits),
            _ => return None,
        };
        Some(Self { scalar, lanes: types.lanes(ty) })
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lanes {
            1 => write!(f, "{}", self.scalar),
            lanes => write!(f, "{}{lanes}", self.scalar),
        }
    }
}
