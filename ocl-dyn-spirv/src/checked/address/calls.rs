//! Atomics and built-in functions, which may go through a pointer.

use spirv::{Op, OpenclStd100Op as Std};

use super::Rewriter;
use super::access::{Mode, Use};
use crate::analysis::link::built_in_named;
use crate::analysis::mangling::Mangled;
use crate::checked::Checkable;
use crate::model::{Ty, Type};
use crate::read::Inst;
use ocl_dyn_checks::Action;

/// The imported functions that take no pointer and are defined for every argument.
const HARMLESS: &str = "get_work_dim get_global_size get_global_id get_local_size get_local_id \
    get_enqueued_local_size get_num_groups get_group_id get_global_offset get_global_linear_id \
    get_local_linear_id mem_fence read_mem_fence write_mem_fence atomic_work_item_fence";

pub(super) fn is_atomic(op: Op) -> bool {
    use Op::*;
    (AtomicLoad..=AtomicXor).contains(&op)
        || matches!(
            op,
            AtomicFlagTestAndSet | AtomicFlagClear | AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT
        )
}

impl<'a> Rewriter<'a, '_> {
    /// Writes `inst` with `args` for its operands, and each of `uses` at its place among them.
    fn through<const N: usize>(
        &mut self,
        inst: Inst<'_>,
        mut args: Vec<u32>,
        uses: [(usize, Use); N],
    ) -> Checkable<()> {
        self.refuse_pointers(inst, &uses.map(|it| it.0))?;
        let has_result = self.type_of(inst.id) != Ty::VOID;
        self.access(uses.map(|it| it.1), |this, pointers| {
            uses.iter().zip(pointers).for_each(|(&(at, _), pointer)| args[at] = pointer);
            this.editor.add(inst.op, inst.ty, inst.id, &args);
            Ok(if has_result { inst.id } else { 0 })
        })
        .map(drop)
    }

    pub(super) fn atomic(&mut self, inst: Inst<'a>) -> Checkable<()> {
        let (bytes, _) = self.extent(self.pointee(inst.arg(0)).unwrap_or(Ty::VOID))?;
        let mode = if inst.op == Op::AtomicLoad { Mode::Read } else { Mode::Atomic };
        let cell = self.strict(inst.arg(0), mode, bytes, bytes.next_power_of_two())?;
        self.through(inst, inst.args.to_vec(), [(0, cell)])
    }

    pub(super) fn standard(&mut self, inst: Inst<'a>) -> Checkable<()> {
        use Std::*;
        let (types, last) = (&self.program.model.types, inst.args.len().saturating_sub(1));
        let is_standard = self.program.code.is_from_set(inst, "OpenCL.std\0");
        let op = Std::from_u32(inst.arg(1)).filter(|_| is_standard);
        let op = op.ok_or_else(|| self.refuse("its instruction set is not OpenCL.std"))?;
        let (mode, first, data) = match op {
            printf => return self.printf(inst),
            prefetch => return Ok(()),
            vloadn | vload_half | vload_halfn | vloada_halfn => (Mode::Read, 2, inst.id),
            vstoren | vstore_half | vstore_half_r | vstore_halfn | vstore_halfn_r
            | vstorea_halfn | vstorea_halfn_r => (Mode::Write, 3, inst.arg(2)),
            fract | modf | sincos | frexp | lgamma_r | remquo => {
                let (bytes, align) = self.extent(self.type_of(inst.id))?;
                let lanes = u64::from(types.lanes(self.type_of(inst.id)));
                let (bytes, align) = match op {
                    frexp | lgamma_r | remquo => {
                        (4 * lanes, if lanes == 3 { 4 } else { 4 * lanes })
                    }
                    _ => (bytes, align),
                };
                let second = self.strict(inst.arg(last), Mode::Write, bytes, align)?;
                return self.through(
                    inst,
                    inst.args.to_vec(),
                    [(last, Use { is_flexible: true, ..second })],
                );
            }
            _ => return self.other(inst),
        };
        let (lanes, lane) =
            (u64::from(types.lanes(self.type_of(data))), types.lane(self.type_of(data)));
        let (bytes, align) = match op {
            vloadn | vstoren => {
                let size = self.extent(lane)?.1;
                (lanes * size, size)
            }
            vloada_halfn | vstorea_halfn | vstorea_halfn_r => {
                (2 * lanes.next_power_of_two(), 2 * lanes.next_power_of_two())
            }
            _ => (2 * lanes, 2),
        };
        let mut wanted = self.strict(inst.arg(first + 1), mode, bytes, align)?;
        let index = self.widened(Op::UConvert, inst.arg(first))?;
        self.advance(&mut wanted.pointer, index, bytes);
        let mut args = inst.args.to_vec();
        args[first] = self.constant(0);
        self.through(inst, args, [(first + 1, wanted)])
    }

    /// A call of a function that no module defines.
    pub(super) fn imported(&mut self, inst: Inst<'a>) -> Checkable<()> {
        let symbol = self.program.symbols.missing(self.program.symbols.resolve(inst.arg(0)));
        let name = symbol.and_then(Mangled::name_of).or(symbol).unwrap_or_default();
        if matches!(name, "barrier" | "work_group_barrier") {
            self.mark(Action::Wait);
        } else if name.starts_with("atom") && self.pointee(inst.arg(1)).is_some() {
            return self.imported_atomic(inst, symbol.unwrap_or_default());
        } else if !(HARMLESS.split(' ').any(|it| it == name)
            || name.starts_with("get_image_")
            || built_in_named(name).is_some())
        {
            return Err(self.refuse(format!("what the imported {name:?} does is not known")));
        }
        self.refuse_pointers(inst, &[])?;
        self.editor.add(inst.op, inst.ty, inst.id, inst.args);
        Ok(())
    }

    /// The cell is as wide as the widest of the types that could decide how it is written in C.
    fn imported_atomic(&mut self, inst: Inst<'a>, symbol: &str) -> Checkable<()> {
        let (types, mangled) = (&self.program.model.types, Mangled::parse(symbol));
        let mangled = mangled.ok_or_else(|| self.refuse("its name cannot be read"))?;
        let is_long = |id| matches!(types[self.type_of(id)], Type::Int(33..) | Type::Float(64));
        let is_named_long = |name| matches!(name, "long" | "ulong" | "double");
        let is_long = mangled.parameters.iter().take(2).any(|it| is_named_long(it.name))
            || [inst.id, inst.arg(2)].into_iter().any(is_long);
        if mangled.parameters.iter().any(|parameter| !parameter.lanes.is_empty()) {
            return Err(self.refuse("OpenCL has no atomics of vectors"));
        }
        let bytes = if is_long { 8 } else { 4 };
        let mode = if mangled.name.contains("load") { Mode::Read } else { Mode::Atomic };
        let cell = (1, self.strict(inst.arg(1), mode, bytes, bytes)?);
        if self.pointee(inst.arg(2)).is_none() {
            return self.through(inst, inst.args.to_vec(), [cell]);
        }
        let expected = (2, self.strict(inst.arg(2), Mode::Write, bytes, bytes)?);
        self.through(inst, inst.args.to_vec(), [cell, expected])
    }
}
