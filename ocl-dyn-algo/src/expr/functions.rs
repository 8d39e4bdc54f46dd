//! The methods of expressions.

use super::operators::by_type;
use super::{Expr, Node, Operand};
use crate::scalar::{Float, Integer, Scalar, Value};

/// Writes each row as a method, whose further operands have the type of the first.
macro_rules! methods {
    ($make:ident -> $Output:ty; $($(#[$doc:meta])* $name:ident($($operand:ident),*) = $code:expr;)+) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(self $(, $operand: impl Operand<T>)*) -> $Output {
            self.arena.expr(Node::$make($code, &[&self.node() $(, &$operand.node_in(self.arena))*]))
        }
    )+};
}

impl<'e, T: Value> Expr<'e, T> {
    /// Converts as `as` does: an integer wraps, a float saturates, NaN gives 0, and `true` gives 1.
    #[must_use]
    pub fn cast<U: Scalar>(self) -> Expr<'e, U> {
        self.arena.expr(self.node().cast(U::TY))
    }

    methods! {
        test -> Expr<'e, bool>;
        /// `==`
        eq(other) = "$0 == $1";
        /// `!=`
        ne(other) = "$0 != $1";
        /// `<`
        lt(other) = "$0 < $1";
        /// `<=`
        le(other) = "$0 <= $1";
        /// `>`
        gt(other) = "$0 > $1";
        /// `>=`
        ge(other) = "$0 >= $1";
    }
}

impl<'e> Expr<'e, bool> {
    /// `if_so` where this is true, and `if_not` elsewhere.
    #[must_use]
    pub fn select<T: Value>(self, if_so: impl Operand<T>, if_not: impl Operand<T>) -> Expr<'e, T> {
        self.arena.expr(self.node().select(&if_so.node_in(self.arena), &if_not.node_in(self.arena)))
    }
}

impl<T: Scalar> Expr<'_, T> {
    methods! {
        arithmetic -> Self;
        /// The lesser. NaN counts only if both are.
        min(other) = if T::TY.is_float() { "fmin($0, $1)" } else { "min($0, $1)" };
        /// The greater. NaN counts only if both are.
        max(other) = if T::TY.is_float() { "fmax($0, $1)" } else { "max($0, $1)" };
        /// The absolute value. That of the least signed integer is itself.
        abs() = by_type(T::TY, ["fabs($0)", "max($0, ($T)-($W)$0)", "$0"]);
    }

    /// `self.max(least).min(most)`.
    #[must_use]
    pub fn clamp(self, least: impl Operand<T>, most: impl Operand<T>) -> Self {
        self.max(least).min(most)
    }
}

impl<T: Integer> Expr<'_, T> {
    methods! {
        arithmetic -> Self;
        /// The number of bits that are 1.
        count_ones() = "popcount($0)";
        /// The number of zeros above the highest 1.
        leading_zeros() = "clz($0)";
    }
}

impl<'e, T: Float> Expr<'e, T> {
    methods! {
        test -> Expr<'e, bool>;
        /// Whether it is NaN.
        is_nan() = "isnan($0)";
        /// Whether it is neither infinite nor NaN.
        is_finite() = "isfinite($0)";
    }

    methods! {
        arithmetic -> Self;
        /// The square root.
        sqrt() = "sqrt($0)";
        /// The cube root.
        cbrt() = "cbrt($0)";
        /// e to this power.
        exp() = "exp($0)";
        /// 2 to this power.
        exp2() = "exp2($0)";
        /// The natural logarithm.
        ln() = "log($0)";
        /// The logarithm to the base 2.
        log2() = "log2($0)";
        /// The logarithm to the base 10.
        log10() = "log10($0)";
        /// This to the power `exponent`.
        powf(exponent) = "pow($0, $1)";
        /// The sine of radians.
        sin() = "sin($0)";
        /// The cosine of radians.
        cos() = "cos($0)";
        /// The tangent of radians.
        tan() = "tan($0)";
        /// The arcsine, in radians.
        asin() = "asin($0)";
        /// The arccosine, in radians.
        acos() = "acos($0)";
        /// The arctangent, in radians.
        atan() = "atan($0)";
        /// The angle of the point (`x`, `self`), in radians.
        atan2(x) = "atan2($0, $1)";
        /// The hyperbolic sine.
        sinh() = "sinh($0)";
        /// The hyperbolic cosine.
        cosh() = "cosh($0)";
        /// The hyperbolic tangent.
        tanh() = "tanh($0)";
        /// The length of the vector (`self`, `other`).
        hypot(other) = "hypot($0, $1)";
        /// `self * factor + term`, with one rounding.
        mul_add(factor, term) = "fma($0, $1, $2)";
        /// This with the sign of `sign`.
        copysign(sign) = "copysign($0, $1)";
        /// Rounded down.
        floor() = "floor($0)";
        /// Rounded up.
        ceil() = "ceil($0)";
        /// Rounded to the nearest integer, and a half away from zero.
        round() = "round($0)";
        /// Rounded toward zero.
        trunc() = "trunc($0)";
    }
}
