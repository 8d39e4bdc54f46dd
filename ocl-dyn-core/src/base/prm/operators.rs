//! The operators of vectors, by value and by reference. A scalar stands for itself in each lane.

use std::iter::{Product, Sum};
use std::ops::*;

use super::Vector;
use super::lane::{IntegerLane, Lane};

macro_rules! binary {
    ($($lane:ident: $op:ident::$method:ident, $assign:ident::$assign_method:ident;)+) => {$(
        binary!(@one $lane $op $method, Vector<T, N, R>, Vector<T, N, R>);
        binary!(@one $lane $op $method, Vector<T, N, R>, &Vector<T, N, R>);
        binary!(@one $lane $op $method, &Vector<T, N, R>, Vector<T, N, R>);
        binary!(@one $lane $op $method, &Vector<T, N, R>, &Vector<T, N, R>);

        impl<T: $lane, const N: usize, const R: usize> $assign for Vector<T, N, R> {
            #[inline]
            fn $assign_method(&mut self, other: Self) {
                *self = $op::$method(*self, other);
            }
        }

        binary!(@scalar $lane $op $method, Vector<T, N, R>);
        binary!(@scalar $lane $op $method, &Vector<T, N, R>);

        impl<T: $lane, const N: usize, const R: usize> $assign<T> for Vector<T, N, R> {
            #[inline]
            fn $assign_method(&mut self, other: T) {
                *self = $op::$method(*self, other);
            }
        }

        binary!(@left $op $method: i8 u8 i16 u16 i32 u32 i64 u64);
    )+};
    (@scalar $lane:ident $op:ident $method:ident, $left:ty) => {
        impl<T: $lane, const N: usize, const R: usize> $op<T> for $left {
            type Output = Vector<T, N, R>;

            #[inline]
            fn $method(self, other: T) -> Self::Output {
                Vector::from_fn(|i| $lane::$method(self[i], other))
            }
        }
    };
    (@left $op:ident $method:ident: $($scalar:ty)+) => {$(
        impl<const N: usize, const R: usize> $op<Vector<$scalar, N, R>> for $scalar {
            type Output = Vector<$scalar, N, R>;

            #[inline]
            fn $method(self, other: Self::Output) -> Self::Output {
                $op::$method(Vector::<$scalar, N, R>::splat(self), other)
            }
        }
    )+};
    (@one $lane:ident $op:ident $method:ident, $left:ty, $right:ty) => {
        impl<T: $lane, const N: usize, const R: usize> $op<$right> for $left {
            type Output = Vector<T, N, R>;

            #[inline]
            fn $method(self, other: $right) -> Self::Output {
                Vector::from_fn(|i| $lane::$method(self[i], other[i]))
            }
        }
    };
}

binary! {
    Lane: Add::add, AddAssign::add_assign;
    Lane: Sub::sub, SubAssign::sub_assign;
    Lane: Mul::mul, MulAssign::mul_assign;
    Lane: Div::div, DivAssign::div_assign;
    Lane: Rem::rem, RemAssign::rem_assign;
    IntegerLane: BitAnd::bitand, BitAndAssign::bitand_assign;
    IntegerLane: BitOr::bitor, BitOrAssign::bitor_assign;
    IntegerLane: BitXor::bitxor, BitXorAssign::bitxor_assign;
}

macro_rules! floats_on_the_left {
    ($($op:ident::$method:ident)+) => {$(
        binary!(@left $op $method: f32 f64);
        #[cfg(feature = "half")]
        binary!(@left $op $method: half::f16);
    )+};
}

floats_on_the_left!(Add::add Sub::sub Mul::mul Div::div Rem::rem);

macro_rules! unary {
    ($($lane:ident: $op:ident::$method:ident for $operand:ty;)+) => {$(
        impl<T: $lane, const N: usize, const R: usize> $op for $operand {
            type Output = Vector<T, N, R>;

            #[inline]
            fn $method(self) -> Self::Output {
                Vector::from_fn(|i| $lane::$method(self[i]))
            }
        }
    )+};
}

unary! {
    Lane: Neg::neg for Vector<T, N, R>;
    Lane: Neg::neg for &Vector<T, N, R>;
    IntegerLane: Not::not for Vector<T, N, R>;
    IntegerLane: Not::not for &Vector<T, N, R>;
}

macro_rules! shifts {
    ($($op:ident::$method:ident, $assign:ident::$assign_method:ident;)+) => {$(
        impl<T: IntegerLane, const N: usize, const R: usize> $op<usize> for Vector<T, N, R> {
            type Output = Self;

            #[inline]
            fn $method(self, bits: usize) -> Self {
                Self::from_fn(|i| IntegerLane::$method(self[i], bits as u32))
            }
        }

        impl<T: IntegerLane, const N: usize, const R: usize> $assign<usize> for Vector<T, N, R> {
            #[inline]
            fn $assign_method(&mut self, bits: usize) {
                *self = $op::$method(*self, bits);
            }
        }
    )+};
}

shifts! {
    Shl::shl, ShlAssign::shl_assign;
    Shr::shr, ShrAssign::shr_assign;
}

macro_rules! folds {
    ($($fold:ident::$method:ident from $start:ident by $op:path;)+) => {$(
        impl<T: Lane, const N: usize, const R: usize> $fold for Vector<T, N, R> {
            fn $method<I: Iterator<Item = Self>>(vectors: I) -> Self {
                vectors.fold(Self::$start(), $op)
            }
        }

        impl<'a, T: Lane, const N: usize, const R: usize> $fold<&'a Self> for Vector<T, N, R> {
            fn $method<I: Iterator<Item = &'a Self>>(vectors: I) -> Self {
                vectors.copied().$method()
            }
        }
    )+};
}

folds! {
    Sum::sum from zero by Add::add;
    Product::product from one by Mul::mul;
}

impl<T: Lane, const N: usize, const R: usize> num_traits::Zero for Vector<T, N, R> {
    fn zero() -> Self {
        Self::zero()
    }

    fn is_zero(&self) -> bool {
        Self::is_zero(self)
    }
}

impl<T: Lane, const N: usize, const R: usize> num_traits::One for Vector<T, N, R> {
    fn one() -> Self {
        Self::one()
    }
}

#[cfg(test)]
mod tests {
    use crate::base::{Float2, Float3, Int2, Uchar2};

    #[test]
    #[allow(clippy::op_ref)]
    fn operators_work_lane_by_lane() {
        let (a, b) = (Int2::new(12, -7), Int2::new(5, 2));
        let results = [a + b, a - &b, &a * b, &a / &b, a % b, a & b, a | b, a ^ b, -a, !&a];
        let lanes = results.map(<[i32; 2]>::from);
        assert_eq!(lanes.map(|v| v[0]), [17, 7, 60, 2, 2, 4, 13, 9, -12, -13]);
        assert_eq!(lanes.map(|v| v[1]), [-5, -9, -14, -3, -1, 0, -5, -5, 7, 6]);

        let floats = [Float2::new(1.5, 2.0), Float2::new(2.0, -3.0)];
        assert_eq!(floats.iter().sum::<Float2>(), Float2::new(3.5, -1.0));
        assert_eq!(floats.into_iter().product::<Float2>(), Float2::new(3.0, -6.0));
    }

    #[test]
    fn a_scalar_stands_for_itself_in_each_lane() {
        let mut v = Float3::new(1.0, 2.0, 4.0) * 2.0;
        v -= 1.0;
        assert_eq!((v.x(), v.y(), v.z()), (1.0, 3.0, 7.0));
        assert_eq!(21.0 / v, Float3::new(21.0, 7.0, 3.0));
        assert_eq!(10 - (Int2::new(12, 7) & 6), Int2::new(6, 4));
    }

    #[test]
    fn integers_wrap() {
        let mut v = Uchar2::new(250, 1);
        v += Uchar2::splat(10);
        assert_eq!(v, Uchar2::new(4, 11));
        assert_eq!(-v, Uchar2::new(252, 245));
        v <<= 9;
        assert_eq!((v, v >> 2), (Uchar2::new(8, 22), Uchar2::new(2, 5)));
    }
}
