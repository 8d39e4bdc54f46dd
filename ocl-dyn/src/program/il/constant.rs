//! Values of specialization constants.

use std::collections::BTreeMap;

use ocl_dyn_spirv::{Error, Module, Scalar};

/// The value of a SPIR-V specialization constant, made from a `bool`, an integer or a float.
///
/// SPIR-V integers have no sign, so only their width must match. A `half` is set by its bits, as a
/// `u16`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpecValue {
    scalar: Scalar,
    rust_type: &'static str,
    bytes: Vec<u8>,
}

impl SpecValue {
    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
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

/// Checks that each value has a constant, and the type of every constant with its id.
pub(super) fn check(values: &BTreeMap<u32, SpecValue>, modules: &[Module]) -> Result<(), Error> {
    let constants = || modules.iter().flat_map(Module::spec_constants);
    for (&id, value) in values {
        let refuse = |reason| Err(Error::Specialization { id, reason });
        if constants().all(|constant| constant.id != id) {
            let ids: Vec<_> = constants().map(|constant| constant.id).collect();
            return refuse(format!("there is no such constant; the ids are {ids:?}"));
        }
        let fits = |scalar| {
            scalar == value.scalar || (scalar, value.scalar) == (Scalar::Float(16), Scalar::Int(16))
        };
        if let Some(constant) =
            constants().find(|constant| constant.id == id && !fits(constant.scalar))
        {
            return refuse(format!(
                "it has type {}, and the value has type {}",
                constant.scalar, value.rust_type
            ));
        }
    }
    Ok(())
}
