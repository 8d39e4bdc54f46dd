//! The answers to the queries about integer dot products.

use crate::base::ffi;
use crate::device::info::{Answer, Fault, Query};

bitflags::bitflags! {
    /// The inputs that a device's integer dot products take.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct DotProductCapabilities: u64 {
        /// Vectors of four 8-bit integers.
        const INPUT_4X8BIT = ffi::CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT;
        /// Four 8-bit integers packed into 32 bits.
        const INPUT_4X8BIT_PACKED = ffi::CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED;
    }
}

impl Answer for DotProductCapabilities {
    fn read(query: &Query<'_>) -> Result<Self, Fault> {
        u64::read(query).map(Self::from_bits_retain)
    }
}

/// Which integer dot products are faster than the same arithmetic written out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct DotProductAcceleration {
    /// Both inputs signed.
    pub signed: bool,
    /// Both inputs unsigned.
    pub unsigned: bool,
    /// One input of each kind.
    pub mixed_signedness: bool,
    /// Both inputs signed, with a saturating accumulation.
    pub accumulating_saturating_signed: bool,
    /// Both inputs unsigned, with a saturating accumulation.
    pub accumulating_saturating_unsigned: bool,
    /// One input of each kind, with a saturating accumulation.
    pub accumulating_saturating_mixed_signedness: bool,
}

impl Answer for DotProductAcceleration {
    fn read(query: &Query<'_>) -> Result<Self, Fault> {
        let bytes = query.array::<24>()?;
        let field = |index: usize| bytes[4 * index..][..4] != [0; 4];
        Ok(Self {
            signed: field(0),
            unsigned: field(1),
            mixed_signedness: field(2),
            accumulating_saturating_signed: field(3),
            accumulating_saturating_unsigned: field(4),
            accumulating_saturating_mixed_signedness: field(5),
        })
    }
}
