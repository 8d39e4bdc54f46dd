//! The one generic type behind `Float4`, `Int2` and the other vectors.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};

use super::lane::{IntegerLane, Lane};
use super::{DataType, OclNum, OclPrm, OclVec};

/// A vector of `N` lanes of `T`. Use it through its aliases, such as [`Float4`](crate::Float4).
///
/// It has the device's size: `ROOM` is `N`, except that three lanes take the room of four. The
/// fourth is initialised, and no operation looks at it. The alignment is that of `T`, so a vector
/// can be a field of a packed struct; [`ocl_struct!`](crate::ocl_struct) checks a struct's offsets
/// against the device's.
///
/// A vector dereferences to the slice of its lanes, and operators work lane by lane, with
/// another vector or a scalar. Integer arithmetic wraps, and shift counts are taken modulo the
/// lane's width, as in OpenCL C. Integer division by zero panics, as it does for the scalars.
///
/// ```
/// use ocl_dyn::prm::Float3;
///
/// let mut v = Float3::new(1.0, 2.0, 3.0) * 2.0;
/// v[0] += 0.5;
/// assert_eq!(<[f32; 3]>::from(v), [2.5, 4.0, 6.0]);
/// assert_eq!((v.x(), size_of::<Float3>()), (2.5, 16));
/// ```
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Vector<T, const N: usize, const ROOM: usize = N>([T; ROOM]);

impl<T: Lane, const N: usize, const ROOM: usize> Vector<T, N, ROOM> {
    /// Using this refuses to compile for a shape that OpenCL C does not have.
    pub(super) const TYPE: DataType = {
        assert!(
            matches!(N, 1 | 2 | 3 | 4 | 8 | 16) && ROOM == N.next_power_of_two(),
            "OpenCL C has no such vector: use an alias such as `Float3`"
        );
        DataType::new(T::SCALAR, N as u8)
    };

    /// The vector with these lanes.
    #[inline]
    pub const fn from_array(lanes: [T; N]) -> Self {
        let mut room = [T::ZERO; ROOM];
        let mut lane = 0;
        while lane < Self::TYPE.lanes as usize {
            room[lane] = lanes[lane];
            lane += 1;
        }
        Self(room)
    }

    /// The vector with `value` in every lane.
    #[inline]
    pub const fn splat(value: T) -> Self {
        Self::from_array([value; N])
    }

    /// Zero in every lane.
    #[inline]
    pub const fn zero() -> Self {
        Self::splat(T::ZERO)
    }

    /// One in every lane.
    #[inline]
    pub const fn one() -> Self {
        Self::splat(T::ONE)
    }

    /// Whether every lane is zero.
    #[inline]
    pub fn is_zero(&self) -> bool {
        *self == Self::zero()
    }

    /// The vector whose lane `i` is `lane(i)`.
    #[inline]
    pub(super) fn from_fn(lane: impl FnMut(usize) -> T) -> Self {
        Self::from_array(std::array::from_fn(lane))
    }
}

macro_rules! constructors {
    ($($lanes:literal in $room:literal: $($lane:ident)+;)+) => {$(
        impl<T: Lane> Vector<T, $lanes, $room> {
            /// The vector with these lanes.
            #[inline]
            #[allow(clippy::too_many_arguments)]
            pub const fn new($($lane: T),+) -> Self {
                Self::from_array([$($lane),+])
            }
        }
    )+};
}

constructors! {
    1 in 1: s0;
    2 in 2: s0 s1;
    3 in 4: s0 s1 s2;
    4 in 4: s0 s1 s2 s3;
    8 in 8: s0 s1 s2 s3 s4 s5 s6 s7;
    16 in 16: s0 s1 s2 s3 s4 s5 s6 s7 s8 s9 sa sb sc sd se sf;
}

macro_rules! named_lanes {
    ($($lanes:literal in $room:literal: $($name:ident $index:literal)+;)+) => {$(
        impl<T: Lane> Vector<T, $lanes, $room> {$(
            #[doc = concat!("Lane ", $index, ".")]
            #[inline]
            pub const fn $name(&self) -> T {
                self.0[$index]
            }
        )+}
    )+};
}

named_lanes! {
    2 in 2: x 0 y 1;
    3 in 4: x 0 y 1 z 2;
    4 in 4: x 0 y 1 z 2 w 3;
}

// SAFETY: a `repr(C)` wrapper of an array of primitive numbers has no padding and no invalid value.
unsafe impl<T: Lane, const N: usize, const ROOM: usize> OclPrm for Vector<T, N, ROOM> {
    const DATA_TYPE: Option<DataType> = Some(Self::TYPE);
}
// SAFETY: as above.
unsafe impl<T: Lane, const N: usize, const ROOM: usize> OclNum for Vector<T, N, ROOM> {}
// SAFETY: as above.
unsafe impl<T: Lane, const N: usize, const ROOM: usize> OclVec for Vector<T, N, ROOM> {}

impl<T: Lane, const N: usize, const ROOM: usize> Default for Vector<T, N, ROOM> {
    fn default() -> Self {
        Self::zero()
    }
}

impl<T: Lane, const N: usize, const ROOM: usize> Deref for Vector<T, N, ROOM> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0[..N]
    }
}

impl<T: Lane, const N: usize, const ROOM: usize> DerefMut for Vector<T, N, ROOM> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0[..N]
    }
}

impl<T: Lane, const N: usize, const ROOM: usize> From<[T; N]> for Vector<T, N, ROOM> {
    #[inline]
    fn from(lanes: [T; N]) -> Self {
        Self::from_array(lanes)
    }
}

impl<T: Lane, const N: usize, const ROOM: usize> From<Vector<T, N, ROOM>> for [T; N] {
    #[inline]
    fn from(vector: Vector<T, N, ROOM>) -> Self {
        std::array::from_fn(|lane| vector[lane])
    }
}

impl<T: Lane, const N: usize, const ROOM: usize> PartialEq for Vector<T, N, ROOM> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: IntegerLane, const N: usize, const ROOM: usize> Eq for Vector<T, N, ROOM> {}

impl<T: Lane, const N: usize, const ROOM: usize> PartialOrd for Vector<T, N, ROOM> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        (**self).partial_cmp(other)
    }
}

impl<T: IntegerLane, const N: usize, const ROOM: usize> Ord for Vector<T, N, ROOM> {
    fn cmp(&self, other: &Self) -> Ordering {
        (**self).cmp(other)
    }
}

impl<T: IntegerLane, const N: usize, const ROOM: usize> Hash for Vector<T, N, ROOM> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl<T: Lane, const N: usize, const ROOM: usize> fmt::Debug for Vector<T, N, ROOM> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut alias = Self::TYPE.to_string();
        alias[..1].make_ascii_uppercase();
        f.debug_tuple(&alias).field(&&**self).finish()
    }
}

impl<T: Lane, const N: usize, const ROOM: usize> fmt::Display for Vector<T, N, ROOM> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::base::{Double3, Float4, Int, Int3, Uchar16};

    #[test]
    fn sizes_are_the_devices_and_alignments_the_lanes() {
        assert_eq!((size_of::<Double3>(), align_of::<Float4>()), (32, 4));
        assert_eq!(Uchar16::DATA_TYPE, DataType::parse("uchar16"));
        assert_eq!(Int::DATA_TYPE, i32::DATA_TYPE);
    }

    #[test]
    fn whatever_a_device_leaves_in_the_fourth_lane_is_ignored() {
        let (clean, dirty) = (Int3::new(1, 2, 3), Vector::<i32, 3, 4>([1, 2, 3, 99]));
        assert_eq!(clean.0[3], 0);
        assert_eq!(clean.cmp(&dirty), Ordering::Equal);
        assert_eq!(HashSet::from([clean, dirty]).len(), 1);
        assert_eq!(dirty.to_string(), "Int3([1, 2, 3])");
        assert_eq!(dirty / clean, Int3::one());
    }
}
