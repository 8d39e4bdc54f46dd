//! The instructions that go through no pointer. Some look at one, and some wait for others.

use ocl_dyn_checks::Action;
use spirv::{Op, Scope};

use super::Rewriter;
use crate::analysis::link::Symbols;
use crate::checked::Checkable;
use crate::read::{Inst, visit_ids};

/// Whether `op` is done by a group together. Its first operand is then the scope.
pub(in crate::checked) fn is_collective(op: Op) -> bool {
    use Op::*;
    (GroupWaitEvents..=GroupSMax).contains(&op)
        || (GroupNonUniformElect..=GroupNonUniformQuadSwap).contains(&op)
        || (GroupIMulKHR..=GroupLogicalXorKHR).contains(&op)
        || matches!(op, ControlBarrier | GroupNonUniformRotateKHR)
}

/// Whether a work-item may wait for others at `inst`.
pub(crate) fn may_wait(symbols: &Symbols, inst: Inst<'_>) -> bool {
    let imported = symbols.missing(inst.arg(0)).filter(|_| inst.op == Op::FunctionCall);
    is_collective(inst.op) || imported.is_some_and(|name| name.contains("barrier"))
}

impl<'a> Rewriter<'a, '_> {
    pub(super) fn other(&mut self, inst: Inst<'a>) -> Checkable<()> {
        use Op::*;
        let (mut op, mut args) = (inst.op, inst.args.to_vec());
        let is_of_pointer = self.pointee(inst.arg(0)).is_some();
        let is_comparison = (IEqual..=SLessThanEqual).contains(&op);
        match op {
            ConvertPtrToU if !is_of_pointer => {}
            ConvertPtrToU => (op, args) = (UConvert, vec![self.address(inst.arg(0), true)?]),
            Bitcast if is_of_pointer => args = vec![self.address(inst.arg(0), true)?],
            PtrEqual | PtrNotEqual => {
                op = if op == PtrEqual { IEqual } else { INotEqual };
                args = vec![self.address(inst.arg(0), false)?, self.address(inst.arg(1), false)?];
            }
            _ if is_comparison && is_of_pointer => {
                args = vec![self.address(inst.arg(0), false)?, self.address(inst.arg(1), false)?];
            }
            PtrDiff => {
                let ends = [self.address(inst.arg(0), false)?, self.address(inst.arg(1), false)?];
                let layout =
                    self.pointee(inst.arg(0)).and_then(|it| self.program.model.types.layout(it));
                let (bytes, step) =
                    (self.compute(ISub, &ends), self.constant(layout.map_or(1, |it| it.size)));
                (op, args) = (SConvert, vec![self.compute(SDiv, &[bytes, step])]);
            }
            CompositeInsert | CompositeConstruct | SizeOf | GenericPtrMemSemantics => {
                let count = if op == CompositeConstruct { args.len() } else { 1 };
                for arg in args.iter_mut().take(count) {
                    *arg = if self.pointee(*arg).is_some() { self.opaque(*arg)? } else { *arg };
                }
            }
            // Waiting for copies is a barrier, which does not look at their events.
            GroupWaitEvents => args[2] = args[1],
            _ => self.refuse_pointers(inst, &[])?,
        }
        if is_collective(op) {
            self.collective(inst)?;
        }
        self.editor.add(op, inst.ty, inst.id, &args);
        Ok(())
    }

    fn collective(&mut self, inst: Inst<'_>) -> Checkable<()> {
        use Op::*;
        let is_of_group = self.program.model.waits_for_group(inst);
        let is_of_sub_group =
            self.program.model.constants.int(inst.arg(0)) == Some(Scope::Subgroup as u64);
        let names_a_lane = matches!(
            inst.op,
            GroupNonUniformShuffleXor
                | GroupNonUniformShuffleUp
                | GroupNonUniformShuffleDown
                | GroupNonUniformRotateKHR
                | GroupNonUniformBallotBitExtract
        );
        if names_a_lane || (inst.op != ControlBarrier && inst.args.len() > 3) {
            return Err(self.refuse("which work-items it takes values from is not checked"));
        } else if !(is_of_group || is_of_sub_group) {
            return Err(self.refuse("its scope is not a work-group or a sub-group"));
        }
        self.mark(Action::Wait);
        Ok(())
    }

    /// Refuses `inst` if any operand is a pointer, other than those at `known`.
    pub(super) fn refuse_pointers(&self, inst: Inst<'_>, known: &[usize]) -> Checkable<()> {
        let mut has_pointer = false;
        let _ = visit_ids(self.program.code, inst, &mut |index| {
            let is_callee = inst.op == Op::FunctionCall && index == 0;
            has_pointer |=
                self.pointee(inst.args[index]).is_some() && !known.contains(&index) && !is_callee;
            Ok(())
        });
        if has_pointer {
            Err(self.refuse("what it does with its pointer is not known"))
        } else {
            Ok(())
        }
    }
}
