//! The vectors and points of `mint`.

use super::Vector;
use super::lane::Lane;

macro_rules! convert {
    ($($lanes:literal in $room:literal: $Own:ident $($Other:ident)?;)+) => {$(
        convert!(@from $lanes $room $Own);
        $(convert!(@from $lanes $room $Other);)?

        impl<T: Lane> mint::IntoMint for Vector<T, $lanes, $room> {
            type MintType = mint::$Own<T>;
        }
    )+};
    (@from $lanes:literal $room:literal $Mint:ident) => {
        impl<T: Lane> From<mint::$Mint<T>> for Vector<T, $lanes, $room> {
            #[inline]
            fn from(vector: mint::$Mint<T>) -> Self {
                Self::from_array(vector.into())
            }
        }

        impl<T: Lane> From<Vector<T, $lanes, $room>> for mint::$Mint<T> {
            #[inline]
            fn from(vector: Vector<T, $lanes, $room>) -> Self {
                <[T; $lanes]>::from(vector).into()
            }
        }
    };
}

convert! {
    2 in 2: Vector2 Point2;
    3 in 4: Vector3 Point3;
    4 in 4: Vector4;
}
