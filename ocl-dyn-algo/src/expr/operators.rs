//! The operators of expressions.

use std::ops::*;

use super::{Expr, Node, Operand};
use crate::scalar::{Bits, Integer, Scalar, Ty};

/// The code for a float, a signed integer or any other type.
pub(super) fn by_type(ty: Ty, [float, signed, other]: [&'static str; 3]) -> &'static str {
    match ty {
        _ if ty.is_float() => float,
        _ if ty.is_signed_integer() => signed,
        _ => other,
    }
}

macro_rules! binary {
    ($Bound:ident for $Plain:tt: $($Trait:ident $method:ident $Assign:ident $assign:ident = $codes:expr;)+) => {$(
        impl<T: $Bound, R: Operand<T>> $Trait<R> for Expr<'_, T> {
            type Output = Self;

            fn $method(self, other: R) -> Self {
                self.arena.expr(Node::arithmetic(by_type(T::TY, $codes), &[&self.node(), &other.node_in(self.arena)]))
            }
        }

        impl<T: $Bound, R: Operand<T>> $Assign<R> for Expr<'_, T> {
            fn $assign(&mut self, other: R) {
                *self = self.$method(other);
            }
        }

        binary!(@left $Trait $method $Plain);
    )+};
    (@left $Trait:ident $method:ident [$($(#[$meta:meta])* $Plain:ty),+]) => {$(
        $(#[$meta])*
        impl<'e> $Trait<Expr<'e, $Plain>> for $Plain {
            type Output = Expr<'e, $Plain>;

            fn $method(self, other: Self::Output) -> Self::Output {
                other.arena.expr::<$Plain>(Node::constant(self)).$method(other)
            }
        }
    )+};
}

// C leaves the overflow of signed integers undefined, and promotes narrow unsigned ones to them.
binary! {
    Scalar for [i8, u8, i16, u16, i32, u32, i64, u64, isize, usize, f32, f64, #[cfg(feature = "half")] half::f16]:
    Add add AddAssign add_assign = ["$0 + $1", "($W)$0 + ($W)$1", "($W)$0 + ($W)$1"];
    Sub sub SubAssign sub_assign = ["$0 - $1", "($W)$0 - ($W)$1", "($W)$0 - ($W)$1"];
    Mul mul MulAssign mul_assign = ["$0 * $1", "($W)$0 * ($W)$1", "($W)$0 * ($W)$1"];
    Div div DivAssign div_assign =
        ["$0 / $1", "$1 == 0 ? 0 : $1 == -1 ? ($T)-($W)$0 : $0 / $1", "$1 == 0 ? 0 : $0 / $1"];
    Rem rem RemAssign rem_assign =
        ["fmod($0, $1)", "$1 == 0 ? $0 : $1 == -1 ? 0 : $0 % $1", "$1 == 0 ? $0 : $0 % $1"];
}

binary! {
    Integer for [i8, u8, i16, u16, i32, u32, i64, u64, isize, usize]:
    Shl shl ShlAssign shl_assign = ["($W)$0 << ($1 & $M)"; 3];
    Shr shr ShrAssign shr_assign = ["$0 >> ($1 & $M)"; 3];
}

binary! {
    Bits for [i8, u8, i16, u16, i32, u32, i64, u64, isize, usize, bool]:
    BitAnd bitand BitAndAssign bitand_assign = ["$0 & $1"; 3];
    BitOr bitor BitOrAssign bitor_assign = ["$0 | $1"; 3];
    BitXor bitxor BitXorAssign bitxor_assign = ["$0 ^ $1"; 3];
}

impl<T: Scalar> Neg for Expr<'_, T> {
    type Output = Self;

    fn neg(self) -> Self {
        let code = if T::TY.is_float() { "-$0" } else { "-($W)$0" };
        self.arena.expr(Node::arithmetic(code, &[&self.node()]))
    }
}

impl<T: Bits> Not for Expr<'_, T> {
    type Output = Self;

    fn not(self) -> Self {
        let code = if T::TY == Ty::Bool { "!$0" } else { "~$0" };
        self.arena.expr(Node::arithmetic(code, &[&self.node()]))
    }
}
