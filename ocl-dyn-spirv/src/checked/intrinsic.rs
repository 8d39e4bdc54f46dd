//! The operations of a checked kernel that SPIR-V has no instruction for.

use spirv::Op;

use crate::edit::Editor;
use crate::read::Id;

/// Each is an `OpFunctionCall` of a constant, which no module that has been read can have.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Intrinsic {
    /// Zeroes a variable.
    Clear,
    /// Gives the start, the size and the number of the object nearest to an access. It takes a table
    /// of those, its length, further regions or null, whether they are written, their number, an address and a count
    /// of bytes.
    Find,
    /// Notes a fault: a site, whether that reads, an object, an offset and a size.
    Fault,
    /// Notes the site of the barrier that follows.
    Arrive,
    /// Starts a round of a loop that may never end.
    Round,
    /// Ends a work-item that has had too many faults, if no other waits for it.
    GiveUp,
}

impl Intrinsic {
    pub fn of(number: u64) -> Option<Self> {
        let all = [Self::Clear, Self::Find, Self::Fault, Self::Arrive, Self::Round, Self::GiveUp];
        all.into_iter().find(|&it| it as u64 == number)
    }

    /// Adds a call, whose result has the type `ty` or else none.
    pub(super) fn call(self, editor: &mut Editor<'_>, ty: Option<Id>, args: &[Id]) -> Id {
        let word = editor.declare(Op::TypeInt, 0, &[32, 0]);
        let callee = editor.constant(word, 32, self as u64);
        let ty = ty.unwrap_or_else(|| editor.declare(Op::TypeVoid, 0, &[]));
        editor.value(Op::FunctionCall, ty, &[&[callee], args].concat())
    }
}
