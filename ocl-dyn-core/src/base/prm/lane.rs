//! The arithmetic of one lane of a vector.

use std::hash::Hash;

use super::{OclPrm, ScalarType};

/// A scalar that vectors are made of. Nothing outside this crate can name it.
pub trait Lane: OclPrm + PartialOrd {
    const SCALAR: ScalarType = Self::DATA_TYPE.expect("a lane is a scalar").scalar;
    const ZERO: Self;
    const ONE: Self;

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn div(self, other: Self) -> Self;
    fn rem(self, other: Self) -> Self;
    fn neg(self) -> Self;
}

/// A lane that has bit operations.
pub trait IntegerLane: Lane + Ord + Hash {
    fn bitand(self, other: Self) -> Self;
    fn bitor(self, other: Self) -> Self;
    fn bitxor(self, other: Self) -> Self;
    fn not(self) -> Self;
    fn shl(self, bits: u32) -> Self;
    fn shr(self, bits: u32) -> Self;
}

/// Writes each `name(parameters) = body` row as a method.
macro_rules! methods {
    ($($name:ident($this:ident $(, $other:ident: $ty:ty)?) = $body:expr;)+) => {$(
        #[inline]
        fn $name($this $(, $other: $ty)?) -> Self {
            $body
        }
    )+};
}

macro_rules! integer_lanes {
    ($($ty:ty),+) => {$(
        impl Lane for $ty {
            const ZERO: Self = 0;
            const ONE: Self = 1;

            methods! {
                add(self, other: Self) = self.wrapping_add(other);
                sub(self, other: Self) = self.wrapping_sub(other);
                mul(self, other: Self) = self.wrapping_mul(other);
                div(self, other: Self) = self.wrapping_div(other);
                rem(self, other: Self) = self.wrapping_rem(other);
                neg(self) = self.wrapping_neg();
            }
        }

        impl IntegerLane for $ty {
            methods! {
                bitand(self, other: Self) = self & other;
                bitor(self, other: Self) = self | other;
                bitxor(self, other: Self) = self ^ other;
                not(self) = !self;
                shl(self, bits: u32) = self.wrapping_shl(bits);
                shr(self, bits: u32) = self.wrapping_shr(bits);
            }
        }
    )+};
}

macro_rules! float_lanes {
    ($($ty:ty: $zero:expr, $one:expr;)+) => {$(
        impl Lane for $ty {
            const ZERO: Self = $zero;
            const ONE: Self = $one;

            methods! {
                add(self, other: Self) = self + other;
                sub(self, other: Self) = self - other;
                mul(self, other: Self) = self * other;
                div(self, other: Self) = self / other;
                rem(self, other: Self) = self % other;
                neg(self) = -self;
            }
        }
    )+};
}

integer_lanes!(i8, u8, i16, u16, i32, u32, i64, u64);

float_lanes! {
    f32: 0.0, 1.0;
    f64: 0.0, 1.0;
}

#[cfg(feature = "half")]
float_lanes! {
    half::f16: half::f16::ZERO, half::f16::ONE;
}
