//! The vectors of `glam`.

use super::{DataType, OclPrm, ScalarType, Vector};

macro_rules! convert {
    ($($Glam:ident: [$Lane:ty; $lanes:literal] in $room:literal),+) => {$(
        impl From<glam::$Glam> for Vector<$Lane, $lanes, $room> {
            #[inline]
            fn from(vector: glam::$Glam) -> Self {
                Self::from_array(vector.to_array())
            }
        }

        impl From<Vector<$Lane, $lanes, $room>> for glam::$Glam {
            #[inline]
            fn from(vector: Vector<$Lane, $lanes, $room>) -> Self {
                Self::from_array(vector.into())
            }
        }
    )+};
}

macro_rules! element {
    ($($Glam:ident: $Array:ty),+) => {$(
        // SAFETY: it holds the numbers of the array, and the assertion leaves no room for padding.
        unsafe impl OclPrm for glam::$Glam {
            const DATA_TYPE: Option<DataType> = <$Array>::DATA_TYPE;
            const SCALAR_TYPE: Option<ScalarType> = <$Array>::SCALAR_TYPE;
        }
        const _: () = assert!(size_of::<glam::$Glam>() == size_of::<$Array>());
    )+};
}

macro_rules! families {
    ($($Lane:ty: $Two:ident $Three:ident $Four:ident;)+) => {$(
        convert!($Two: [$Lane; 2] in 2, $Three: [$Lane; 3] in 4, $Four: [$Lane; 4] in 4);
        element!($Two: [$Lane; 2], $Three: [$Lane; 3], $Four: [$Lane; 4]);
    )+};
}

families! {
    f32: Vec2 Vec3 Vec4;
    f64: DVec2 DVec3 DVec4;
    i8: I8Vec2 I8Vec3 I8Vec4;
    u8: U8Vec2 U8Vec3 U8Vec4;
    i16: I16Vec2 I16Vec3 I16Vec4;
    u16: U16Vec2 U16Vec3 U16Vec4;
    i32: IVec2 IVec3 IVec4;
    u32: UVec2 UVec3 UVec4;
    i64: I64Vec2 I64Vec3 I64Vec4;
    u64: U64Vec2 U64Vec3 U64Vec4;
}

// On some targets its fourth lane is padding, so it is no element.
convert!(Vec3A: [f32; 3] in 4);
