//! Values of specialization constants.

use crate::{Error, Module, Result, Scalar};

/// The value of a SPIR-V specialization constant, made from a `bool`, an integer or a float.
///
/// SPIR-V integers have no sign, so only their width must match. A `half` is set by its bits, as a
/// `u16`.
///
/// ```
/// use ocl_dyn_spirv::SpecValue;
///
/// assert_eq!(SpecValue::from(2.5f32).as_bytes(), 2.5f32.to_ne_bytes());
/// assert_eq!(SpecValue::from(true).as_bytes(), [1]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpecValue {
    scalar: Scalar,
    rust_type: &'static str,
    bytes: Vec<u8>,
}

impl SpecValue {
    /// The value as `clSetProgramSpecializationConstant` takes it.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The value's bits, zero-extended.
    #[cfg(feature = "lowering")]
    pub(crate) fn bits(&self) -> u64 {
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        match cfg!(target_endian = "big") {
            true => self.bytes.iter().fold(0, append),
            false => self.bytes.iter().rfold(0, append),
        }
    }

    /// Checks that some constant has the `SpecId` `id`, and that all which do have this type.
    pub(crate) fn check(&self, id: u32, modules: &[&Module]) -> Result<()> {
        let constants = || modules.iter().flat_map(|module| module.spec_constants());
        let fits = |scalar| {
            scalar == self.scalar || (scalar, self.scalar) == (Scalar::Float(16), Scalar::Int(16))
        };
        let reason = match constants().find(|it| it.id == id && !fits(it.scalar)) {
            Some(it) => {
                format!("it has type {}, and the value has type {}", it.scalar, self.rust_type)
            }
            None if constants().any(|it| it.id == id) => return Ok(()),
            None => {
                let ids: Vec<_> = constants().map(|it| it.id).collect();
                format!("there is no such constant; the ids are {ids:?}")
            }
        };
        Err(Error::Specialization { id, reason })
    }
}

impl From<bool> for SpecValue {
    fn from(value: bool) -> Self {
        Self { scalar: Scalar::Bool, rust_type: "bool", bytes: vec![value.into()] }
    }
}

macro_rules! from_numbers {
    ($($Scalar:ident: $($Number:ty),*;)*) => {$($(
        impl From<$Number> for SpecValue {
            fn from(value: $Number) -> Self {
                let scalar = Scalar::$Scalar(8 * size_of::<$Number>() as u32);
                Self { scalar, rust_type: stringify!($Number), bytes: value.to_ne_bytes().into() }
            }
        }
    )*)*};
}
from_numbers! {
    Int: i8, u8, i16, u16, i32, u32, i64, u64, isize, usize;
    Float: f32, f64;
}
