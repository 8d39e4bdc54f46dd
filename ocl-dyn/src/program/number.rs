//! Numbers as constants of OpenCL C.

use std::fmt;

/// A number for [`ProgramBuilder::define`](super::ProgramBuilder::define), made from any integer or
/// float of up to 64 bits, or a `bool`.
///
/// It displays as OpenCL C with the same value. Integers narrower than 32 bits, and `bool`, become
/// `int`, as in C's expressions; the others keep their type. A NaN loses its sign and payload.
///
/// ```
/// use ocl_dyn::builders::Number;
///
/// assert_eq!(Number::from(0.1f32).to_string(), "0.1f");
/// assert_eq!(Number::from(u64::MAX).to_string(), "18446744073709551615UL");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Number(String);

impl Number {
    fn signed(is_negative: bool, magnitude: impl fmt::Display) -> Self {
        Self(if is_negative { format!("(-{magnitude})") } else { magnitude.to_string() })
    }

    fn integer(value: i128, bits: u32, is_signed: bool) -> Self {
        let suffix = match (bits, is_signed) {
            (64, true) => "L",
            (64, false) => "UL",
            (32, false) => "U",
            _ => "",
        };
        // C has no negative constants, and the magnitude of the least value has a wider type.
        if value == -1 << (bits - 1) {
            return Self(format!("({}{suffix}-1)", value + 1));
        }
        Self::signed(value < 0, format_args!("{}{suffix}", value.abs()))
    }
}

macro_rules! integers {
    ($($ty:ty)+) => {$(
        impl From<$ty> for Number {
            fn from(value: $ty) -> Self {
                Self::integer(value as i128, <$ty>::BITS, <$ty>::MIN != 0)
            }
        }
    )+};
}

integers!(i8 u8 i16 u16 i32 u32 i64 u64 isize usize);

macro_rules! floats {
    ($($ty:ty: $suffix:literal, $infinity:literal, $nan:literal;)+) => {$(
        impl From<$ty> for Number {
            fn from(value: $ty) -> Self {
                let is_negative = value.is_sign_negative();
                if value.is_nan() {
                    Self($nan.into())
                } else if value.is_infinite() {
                    Self::signed(is_negative, $infinity)
                } else {
                    // These are the fewest digits that are read back as the same value.
                    Self::signed(is_negative, format_args!("{:?}{}", value.abs(), $suffix))
                }
            }
        }
    )+};
}

floats! {
    f32: "f", "INFINITY", "NAN";
    f64: "", "((double)INFINITY)", "((double)NAN)";
}

impl From<bool> for Number {
    fn from(value: bool) -> Self {
        i32::from(value).into()
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
