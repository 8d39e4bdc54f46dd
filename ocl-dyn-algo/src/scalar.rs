//! The types that expressions compute with.

use ocl_dyn::OclPrm;
use ocl_dyn::core::ScalarType;

pub(crate) use self::sealed::Ty;

pub(crate) mod sealed {
    /// The type of a value in a kernel.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Ty {
        Bool,
        Number(super::ScalarType),
    }

    pub trait Sealed: Copy + Send + Sync + 'static {
        const TY: Ty;

        /// Its bits, with zeros above them.
        fn to_word(self) -> u64;

        fn from_word(word: u64) -> Self;
    }
}

/// What an [`Expr`](crate::Expr) can be: a [`Scalar`] or a `bool`.
pub trait Value: sealed::Sealed {}

/// An integer, `f32` or `f64`, or `half::f16` with the feature `half`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a scalar number")]
pub trait Scalar: Value + OclPrm {}

/// An integer or a `bool`: what has `&`, `|`, `^` and `!`.
pub trait Bits: Value {}

/// An integer.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an integer")]
pub trait Integer: Scalar + Bits {}

/// A floating-point number.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a floating-point number")]
pub trait Float: Scalar {}

macro_rules! scalars {
    ($($Type:ty as $Unsigned:ty: $($Trait:ident)+;)+) => {$(
        impl sealed::Sealed for $Type {
            const TY: Ty = Ty::Number(Self::DATA_TYPE.unwrap().scalar);

            fn to_word(self) -> u64 {
                <$Unsigned>::from_ne_bytes(self.to_ne_bytes()) as u64
            }

            fn from_word(word: u64) -> Self {
                Self::from_ne_bytes((word as $Unsigned).to_ne_bytes())
            }
        }

        impl Value for $Type {}
        impl Scalar for $Type {}
        $(impl $Trait for $Type {})+
    )+};
}

scalars! {
    i8 as u8: Bits Integer;
    u8 as u8: Bits Integer;
    i16 as u16: Bits Integer;
    u16 as u16: Bits Integer;
    i32 as u32: Bits Integer;
    u32 as u32: Bits Integer;
    i64 as u64: Bits Integer;
    u64 as u64: Bits Integer;
    isize as usize: Bits Integer;
    usize as usize: Bits Integer;
    f32 as u32: Float;
    f64 as u64: Float;
}

#[cfg(feature = "half")]
scalars!(half::f16 as u16: Float;);

impl sealed::Sealed for bool {
    const TY: Ty = Ty::Bool;

    fn to_word(self) -> u64 {
        self.into()
    }

    fn from_word(word: u64) -> Self {
        word != 0
    }
}

impl Value for bool {}
impl Bits for bool {}

impl Ty {
    pub(crate) const HALF: Self = Self::Number(ScalarType::Half);
    pub(crate) const FLOAT: Self = Self::Number(ScalarType::Float);
    pub(crate) const DOUBLE: Self = Self::Number(ScalarType::Double);
    pub(crate) const UINT: Self = Self::Number(ScalarType::Uint);
    pub(crate) const ULONG: Self = Self::Number(ScalarType::Ulong);

    /// The unsigned integer of `size` bytes, which is 1, 2, 4 or 8.
    pub(crate) fn unsigned(size: usize) -> Self {
        use ScalarType::{Uchar, Uint, Ulong, Ushort};
        Self::Number([Uchar, Ushort, Uint, Ulong][size.ilog2() as usize])
    }

    /// An unsigned integer that holds `len` with a bit to spare.
    pub(crate) fn for_counting(len: usize) -> Self {
        if i32::try_from(len).is_ok() { Self::UINT } else { Self::ULONG }
    }

    /// Its name in a kernel. A `half` is kept as its bits, so that it needs no extension.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Bool => "uchar",
            Self::HALF => "ushort",
            Self::Number(scalar) => scalar.name(),
        }
    }

    pub(crate) fn size(self) -> usize {
        if let Self::Number(scalar) = self { scalar.size() } else { 1 }
    }

    /// The unsigned integer of its size.
    pub(crate) fn bits(self) -> Self {
        Self::unsigned(self.size())
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Self::Number(scalar) if scalar.is_float())
    }

    pub(crate) fn is_signed_integer(self) -> bool {
        !self.is_float() && !self.name().starts_with('u')
    }

    pub(crate) fn sign_bit(self) -> u64 {
        1 << (8 * self.size() - 1)
    }

    /// The bits of the value whose place in the order of `total_cmp` is `key`.
    pub(crate) fn value_of_key(self, key: u64) -> u64 {
        match self {
            _ if self.is_float() && key & self.sign_bit() == 0 => !key,
            _ if self.is_float() || self.is_signed_integer() => key ^ self.sign_bit(),
            _ => key,
        }
    }

    pub(crate) fn all_bits(self) -> u64 {
        u64::MAX >> (64 - 8 * self.size())
    }
}
