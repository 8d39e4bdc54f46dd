//! Keeps the driver's optimiser from marking a block as unreachable.
//!
//! PoCL before 7 takes such a block for a way out of the kernel. In a kernel with barriers it then
//! sends all work-items the way of the first, at the branch that leads there. An optimiser makes one
//! of a switch's default if the cases cover every value, or if it leads to the use of a null pointer.
//! So those values are mixed with a zero that the optimiser cannot work out.

use spirv::Op;

use super::writer::Writer;
use crate::Result;
use crate::model::Ty;
use crate::read::Id;

pub(super) const HIDDEN_ZERO: &str = "get_work_dim() / 4";

impl Writer<'_> {
    /// The condition `id` of a branch, which `is_of_loop` if it repeats or ends one.
    ///
    /// An optimiser makes a switch of several tests for equality. So only comparisons by size, and
    /// the tests of a loop's counter, are left for it to see.
    pub fn condition(&mut self, id: Id, is_of_loop: bool) -> Result<String> {
        let (test, value) = (self.def(id)?, self.value(id)?);
        let is_by_size = (Op::UGreaterThan..=Op::FUnordGreaterThanEqual).contains(&test.op);
        let counts = is_of_loop
            && matches!(test.op, Op::IEqual | Op::INotEqual)
            && test.args.iter().any(|&id| self.code.def_of(id, Op::IAdd).is_some());
        if !self.avoids_dead_ends || is_by_size || counts {
            return Ok(value);
        }
        Ok(format!("({value} != {HIDDEN_ZERO})"))
    }

    /// The value `id`, to be copied to the variable or parameter `to`, which holds a `ty`.
    pub fn passed(&mut self, id: Id, to: Id, ty: Ty) -> Result<String> {
        match self.def(id)?.op {
            Op::Undef | Op::ConstantNull if self.hides_null(ty) => self.hidden_null(to, ty),
            _ => self.value(id),
        }
    }

    /// What makes the variable for `id`, which holds a `ty`, start as zero. A path on which it is
    /// never set never reads it, but a compiler cannot always tell, and some mistreat undefined values.
    pub fn cleared(&mut self, id: Id, ty: Ty) -> Result<String> {
        Ok(match self.is_aggregate(ty) {
            true => String::new(),
            false if self.hides_null(ty) => format!(" = {}", self.hidden_null(id, ty)?),
            false => " = 0".into(),
        })
    }

    /// On an unknown device, a null pointer need not be 0.
    fn hides_null(&self, ty: Ty) -> bool {
        self.avoids_dead_ends && self.target.is_known() && self.is_pointer(ty)
    }

    fn hidden_null(&mut self, id: Id, ty: Ty) -> Result<String> {
        Ok(format!("({})(size_t)({HIDDEN_ZERO})", self.value_type(id, ty)?))
    }
}
