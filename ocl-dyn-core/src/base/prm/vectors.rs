//! The vector types under their OpenCL C names.

pub use super::vector::Vector;

macro_rules! vectors {
    ($($lane:ty, $c:literal: $v1:ident $v2:ident $v3:ident $v4:ident $v8:ident $v16:ident;)+) => {$(
        #[doc = concat!("OpenCL C's `", $c, "`, as a [`Vector`] of one lane.")]
        pub type $v1 = Vector<$lane, 1>;
        vectors!(@wide $lane, $c: $v2 2 2, $v3 3 4, $v4 4 4, $v8 8 8, $v16 16 16);

        impl From<$lane> for $v1 {
            fn from(value: $lane) -> Self {
                Self::new(value)
            }
        }

        impl From<$v1> for $lane {
            fn from(vector: $v1) -> Self {
                vector[0]
            }
        }
    )+};
    (@wide $lane:ty, $c:literal: $($name:ident $lanes:literal $room:literal),+) => {$(
        #[doc = concat!("OpenCL C's `", $c, $lanes, "`. See [`Vector`].")]
        pub type $name = Vector<$lane, $lanes, $room>;
    )+};
}

vectors! {
    i8, "char": Char Char2 Char3 Char4 Char8 Char16;
    u8, "uchar": Uchar Uchar2 Uchar3 Uchar4 Uchar8 Uchar16;
    i16, "short": Short Short2 Short3 Short4 Short8 Short16;
    u16, "ushort": Ushort Ushort2 Ushort3 Ushort4 Ushort8 Ushort16;
    i32, "int": Int Int2 Int3 Int4 Int8 Int16;
    u32, "uint": Uint Uint2 Uint3 Uint4 Uint8 Uint16;
    i64, "long": Long Long2 Long3 Long4 Long8 Long16;
    u64, "ulong": Ulong Ulong2 Ulong3 Ulong4 Ulong8 Ulong16;
    f32, "float": Float Float2 Float3 Float4 Float8 Float16;
    f64, "double": Double Double2 Double3 Double4 Double8 Double16;
}

#[cfg(feature = "half")]
vectors! {
    half::f16, "half": Half Half2 Half3 Half4 Half8 Half16;
}
