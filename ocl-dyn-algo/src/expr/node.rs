//! The graph of an expression. A node is one line of OpenCL C, with no undefined behaviour.

use std::sync::Arc;

use ocl_dyn::core::Mem;

use crate::scalar::{Ty, Value};

/// The longest chain of operations.
pub(crate) const MAX_DEPTH: u32 = 2000;

/// Clones are the same value, which a kernel computes once.
#[derive(Clone, Debug)]
pub struct Node(Arc<Parts>);

#[derive(Debug)]
pub struct Parts {
    pub(crate) ty: Ty,
    pub(crate) kind: Kind,
    pub(crate) operands: Vec<Node>,
    depth: u32,
}

#[derive(Debug)]
pub(crate) enum Kind {
    /// OpenCL C, in which `$0` to `$9` are the operands, `$T` is the node's type, `$W` an unsigned type
    /// that is not promoted, and `$M` one less than the type's bits.
    Code(&'static str),
    /// Bits that are part of the source.
    Literal(u64),
    /// Bits that are an argument, so that another value needs no new build.
    Constant(u64),
    /// The element of a buffer at its operand.
    Load(Mem),
    /// What stands for a chain that is longer than [`MAX_DEPTH`].
    TooDeep,
    /// What stands for a value of another closure.
    Foreign,
}

impl std::ops::Deref for Node {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

impl Node {
    fn new(ty: Ty, kind: Kind, operands: &[&Self]) -> Self {
        let depth = operands.iter().map(|it| it.depth + 1).max().unwrap_or(0);
        let (kind, operands) = match depth > MAX_DEPTH {
            true => (Kind::TooDeep, Vec::new()),
            false => (kind, operands.iter().map(|&it| it.clone()).collect()),
        };
        Self(Arc::new(Parts { ty, kind, operands, depth: depth.min(MAX_DEPTH) }))
    }

    pub(crate) fn code(ty: Ty, code: &'static str, operands: &[&Self]) -> Self {
        Self::new(ty, Kind::Code(code), operands)
    }

    /// A variable of the function that it is used in.
    pub(crate) fn variable(ty: Ty, name: &'static str) -> Self {
        Self::code(ty, name, &[])
    }

    /// The number of the element that is being computed.
    pub(crate) fn index() -> Self {
        Self::variable(Ty::ULONG, "i")
    }

    pub(crate) fn literal(ty: Ty, bits: u64) -> Self {
        Self::new(ty, Kind::Literal(bits), &[])
    }

    pub(crate) fn constant<T: Value>(value: T) -> Self {
        Self::new(T::TY, Kind::Constant(value.to_word()), &[])
    }

    pub(crate) fn foreign(ty: Ty) -> Self {
        Self::new(ty, Kind::Foreign, &[])
    }

    /// `at` is inside `buffer` for every element that is computed.
    pub(crate) fn load(ty: Ty, buffer: &Mem, at: &Self) -> Self {
        Self::new(ty, Kind::Load(buffer.clone()), &[at])
    }

    /// The buffer whose elements these are, if they are not computed.
    pub(crate) fn buffer(&self) -> Option<&Mem> {
        if let Kind::Load(buffer) = &self.kind { Some(buffer) } else { None }
    }

    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// An operation with a result of the operands' type. Halves are computed as floats, and rounded.
    pub(crate) fn arithmetic(code: &'static str, operands: &[&Self]) -> Self {
        let ty = operands[0].ty;
        Self::on_numbers(if ty == Ty::HALF { Ty::FLOAT } else { ty }, code, operands).cast(ty)
    }

    pub(crate) fn test(code: &'static str, operands: &[&Self]) -> Self {
        Self::on_numbers(Ty::Bool, code, operands)
    }

    fn on_numbers(ty: Ty, code: &'static str, operands: &[&Self]) -> Self {
        if operands[0].ty != Ty::HALF {
            return Self::code(ty, code, operands);
        }
        let floats: Vec<_> = operands.iter().map(|it| it.cast(Ty::FLOAT)).collect();
        Self::code(ty, code, &Vec::from_iter(&floats))
    }

    /// Converts as Rust's `as` does.
    pub(crate) fn cast(&self, to: Ty) -> Self {
        let code = match (self.ty, to) {
            (from, _) if from == to => return self.clone(),
            (Ty::HALF, Ty::FLOAT) => "from_half($0)",
            (Ty::FLOAT, Ty::HALF) => "to_half($0)",
            (Ty::HALF, _) | (_, Ty::HALF) => return self.cast(Ty::FLOAT).cast(to),
            (from, _) if from.is_float() && !to.is_float() => "isnan($0) ? 0 : convert_$T_sat($0)",
            _ => "$0",
        };
        Self::code(to, code, &[self])
    }

    /// The same bits as another type of that size.
    pub(crate) fn reinterpret(&self, to: Ty) -> Self {
        if self.ty == to { self.clone() } else { Self::code(to, "as_$T($0)", &[self]) }
    }

    pub(crate) fn select(&self, if_so: &Self, if_not: &Self) -> Self {
        Self::code(if_so.ty, "$0 ? $1 : $2", &[self, if_so, if_not])
    }

    pub(crate) fn add(&self, other: &Self) -> Self {
        Self::arithmetic(
            if self.ty.is_float() { "$0 + $1" } else { "($W)$0 + ($W)$1" },
            &[self, other],
        )
    }

    /// An unsigned integer that has the order of `total_cmp`, or else the opposite one. This is a `ty`, or
    /// the bits of one.
    pub(crate) fn ordered(&self, ty: Ty, is_reversed: bool) -> Self {
        let bits = self.reinterpret(ty.bits());
        let flips = flips(ty, &bits, "$0 >> $M ? $1 : $2");
        Self::code(bits.ty, if is_reversed { "~($0 ^ $1)" } else { "$0 ^ $1" }, &[&bits, &flips])
    }

    /// Undoes [`ordered`](Self::ordered), and gives the bits of a `ty`.
    pub(crate) fn unordered(&self, ty: Ty, is_reversed: bool) -> Self {
        let key = Self::code(self.ty, if is_reversed { "~$0" } else { "$0" }, &[self]);
        Self::code(self.ty, "$0 ^ $1", &[&key, &flips(ty, &key, "$0 >> $M ? $2 : $1")])
    }
}

/// The bits in which a value and its key differ. For a float, `choice` picks all or the sign.
fn flips(ty: Ty, bits: &Node, choice: &'static str) -> Node {
    let literal = |value| Node::literal(bits.ty, value);
    match ty.is_float() {
        true => {
            Node::code(bits.ty, choice, &[bits, &literal(ty.all_bits()), &literal(ty.sign_bit())])
        }
        false => literal(if ty.is_signed_integer() { ty.sign_bit() } else { 0 }),
    }
}
