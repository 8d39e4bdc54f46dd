//! Loads, stores and copies.

use spirv::{MemoryAccess, Op, StorageClass};

use super::Rewriter;
use super::access::{Bytes, Mode, Target, Use};
use super::pointers::{Base, Pointer};
use crate::checked::Checkable;
use crate::model::{Ty, Type};
use crate::read::{Id, Inst, memory_operand_words};

/// The most members that a struct or an array is stored as.
const MOST_MEMBERS: usize = 1024;

impl<'a> Rewriter<'a, '_> {
    /// The bytes that a load or a store of a `ty` touches, and the alignment that it has by nature.
    pub(super) fn extent(&self, ty: Ty) -> Checkable<(u64, u64)> {
        let types = &self.program.model.types;
        let layout = types.layout(ty).filter(|_| !self.is_handle(ty));
        let layout = layout.ok_or_else(|| self.refuse("its type cannot be kept in memory"))?;
        Ok(match types[ty] {
            Type::Int(bits) => (bits.div_ceil(8).into(), layout.align),
            Type::Vector(_, 3) => (layout.size / 4 * 3, layout.size / 4),
            _ => (layout.size, layout.align),
        })
    }

    /// The use of `id`, with its memory `operands`, for a value of the type `ty`.
    fn plain(&mut self, id: Id, operands: &[u32], mode: Mode, ty: Id) -> Checkable<Use> {
        let (bytes, natural) = self.extent(self.program.model.types.of(ty))?;
        let mut wanted = self.claimed(id, operands, mode, natural)?;
        let is_pointer = self.program.code.def_of(ty, Op::TypePointer).is_some();
        (wanted.bytes, wanted.pointee) =
            (Bytes::Fixed(bytes), if is_pointer { self.word } else { ty });
        wanted.align = wanted.align.min(natural);
        Ok(wanted)
    }

    /// The use of `id` at the alignment that the module claims for it, or else at `natural`.
    fn claimed(&mut self, id: Id, operands: &[u32], mode: Mode, natural: u64) -> Checkable<Use> {
        let mut wanted = self.strict(id, mode, 0, 1)?;
        let flags = MemoryAccess::from_bits_retain(operands.first().copied().unwrap_or(0));
        let given = operands.get(1).filter(|&&it| it != 0 && flags.contains(MemoryAccess::ALIGNED));
        let align = given.map(|it| 1 << it.trailing_zeros()).or(wanted.pointer.align);
        wanted.pointer.is_volatile |= flags.contains(MemoryAccess::VOLATILE);
        Ok(Use { align: align.unwrap_or(natural), is_flexible: true, ..wanted })
    }

    pub(super) fn load(&mut self, inst: Inst<'a>) -> Checkable<()> {
        let pointer = self.pointer(inst.arg(0))?;
        let source = match pointer.base {
            Base::Object(index) => Some((index, pointer.offset.is_none().then_some(pointer.bytes))),
            _ => None,
        };
        if let Some((index, offset)) = source {
            let (variable, class) =
                (self.kernel.objects[index].id, self.kernel.objects[index].class);
            let is_sampler = self.is_handle(self.type_of(inst.id)) && variable == inst.arg(0);
            if class == StorageClass::Input
                || (is_sampler && self.kernel.objects[index].param.is_none())
            {
                return self.load_whole(inst, variable, offset);
            }
        }
        let wanted = self.plain(inst.arg(0), inst.args_from(1), Mode::Read, inst.ty)?;
        let is_pointer = self.pointee(inst.id).is_some();
        let id = if is_pointer { self.editor.new_id() } else { inst.id };
        let marker = self.access([wanted], |this, [from]| {
            this.editor.add(Op::Load, wanted.pointee, id, &[from]);
            Ok(id)
        })?;
        self.kernel.accesses.entry(marker).and_modify(|access| access.source = source);
        self.pointers.extend(is_pointer.then(|| (inst.id, Pointer::at(Base::Address, Some(id)))));
        Ok(())
    }

    /// Loads a built-in variable or a sampler, or one lane of the former.
    fn load_whole(&mut self, inst: Inst<'_>, variable: Id, offset: Option<u64>) -> Checkable<()> {
        let (types, wanted) = (&self.program.model.types, self.type_of(inst.id));
        let whole = self.pointee(variable).unwrap_or(Ty::VOID);
        let lane = offset.zip(types.layout(wanted)).filter(|(offset, lane)| {
            wanted == types.lane(whole)
                && offset.checked_rem(lane.size) == Some(0)
                && offset / lane.size < types.lanes(whole).into()
        });
        if wanted == whole && offset == Some(0) {
            self.editor.add(Op::Load, inst.ty, inst.id, &[variable]);
        } else if let Some((offset, lane)) = lane {
            let ty = self.program.code.def(self.type_id(variable)).map_or(0, |ty| ty.arg(1));
            let all = self.editor.value(Op::Load, ty, &[variable]);
            self.editor.add(
                Op::CompositeExtract,
                inst.ty,
                inst.id,
                &[all, (offset / lane.size) as u32],
            );
        } else {
            return Err(self.refuse("it uses a built-in variable as memory"));
        }
        Ok(())
    }

    pub(super) fn store(&mut self, pointer: Id, value: Id, operands: &[u32]) -> Checkable<()> {
        let wanted = self.plain(pointer, operands, Mode::Write, self.type_id(value))?;
        let stored = if self.pointee(value).is_some() { self.address(value, true)? } else { value };
        let (check, target) = self.check(wanted)?;
        let is_constant = self.program.code.def(value).is_some_and(|it| it.op.is_constant());
        // The padding of a struct that is a value in C is undefined, so it must not reach memory.
        let mut room = if is_constant { 0 } else { MOST_MEMBERS };
        let write = |this: &mut Self| this.store_members(target, wanted.pointee, stored, &mut room);
        self.guarded(vec![check], write).map(drop)
    }

    /// Stores `value` member by member, or whole if there is no `room` to start with.
    fn store_members(&mut self, to: Target, ty: Id, value: Id, room: &mut usize) -> Checkable<Id> {
        let (code, types) = (self.program.code, &self.program.model.types);
        let whole = types.of(ty);
        let is_split = *room != 0 && matches!(types[whole], Type::Array(..) | Type::Struct { .. });
        let Some(record) = code.def(ty).filter(|_| is_split) else {
            let real = self.real(to, ty);
            self.editor.add(Op::Store, 0, 0, &[real, value]);
            return Ok(0);
        };
        for index in 0..types.count(whole).unwrap_or(0) {
            *room = Some(*room - 1).filter(|&room| room != 0).ok_or_else(|| {
                self.refuse(format!("it stores a value of over {MOST_MEMBERS} members"))
            })?;
            let ty = record.arg(if record.op == Op::TypeStruct { index as usize } else { 0 });
            let member = self.editor.value(Op::CompositeExtract, ty, &[value, index as u32]);
            let to = self.later(to, types.offset(whole, index as i64).unwrap_or(0) as u64);
            self.store_members(to, ty, member, room)?;
        }
        Ok(0)
    }

    pub(super) fn copy(&mut self, inst: Inst<'a>) -> Checkable<()> {
        let is_sized = inst.op == Op::CopyMemorySized;
        let first = inst.args_from(2 + usize::from(is_sized));
        let second = first.get(memory_operand_words(first)..).filter(|rest| !rest.is_empty());
        let (bytes, natural) = match (is_sized, self.program.model.constants.int(inst.arg(2))) {
            (true, Some(0)) => return Ok(()),
            (true, Some(bytes)) => (Bytes::Fixed(bytes), 1),
            (true, None) => (Bytes::Varying(self.widened(Op::UConvert, inst.arg(2))?), 1),
            (false, _) => {
                let (bytes, natural) =
                    self.extent(self.pointee(inst.arg(0)).unwrap_or(Ty::VOID))?;
                (Bytes::Fixed(bytes), natural)
            }
        };
        let pointee = self.editor.declare(Op::TypeInt, 0, &[8, 0]);
        let from = self.claimed(inst.arg(1), second.unwrap_or(first), Mode::Read, natural)?;
        let to = self.claimed(inst.arg(0), first, Mode::Write, natural)?;
        let size = match bytes {
            Bytes::Fixed(bytes) => self.constant(bytes),
            Bytes::Varying(bytes) => bytes,
        };
        self.access([from, to].map(|it| Use { bytes, pointee, ..it }), |this, [from, to]| {
            this.editor.add(Op::CopyMemorySized, 0, 0, &[to, from, size]);
            Ok(0)
        })
        .map(drop)
    }

    /// Each work-item checks the whole of the copy, of which it makes a share.
    pub(super) fn async_copy(&mut self, inst: Inst<'a>) -> Checkable<()> {
        let (count, stride) =
            (self.widened(Op::UConvert, inst.arg(3))?, self.widened(Op::UConvert, inst.arg(4))?);
        let (to, from, one) = (inst.arg(1), inst.arg(2), self.constant(1));
        let element = self.pointee(to).filter(|&ty| Some(ty) == self.pointee(from));
        let layout = element.and_then(|ty| self.program.model.types.layout(ty));
        let layout = layout.filter(|layout| (1..=128).contains(&layout.size));
        let is_inward = self.class(to) == StorageClass::Workgroup;
        let has_spaces = [to, from].iter().all(|&id| self.class(id) != StorageClass::Generic);
        let Some(layout) = layout.filter(|_| has_spaces) else {
            return Err(self.refuse("it does not copy one small type between named spaces"));
        };
        let mut side = |id, mode, stride| {
            let bytes = Bytes::Varying(self.span(count, stride, layout.size));
            Ok(Use { bytes, ..self.strict(id, mode, 0, layout.align)? })
        };
        let (read, write) = if is_inward { (stride, one) } else { (one, stride) };
        let uses = [side(from, Mode::Read, read)?, side(to, Mode::Write, write)?];
        self.access(uses, |this, [from, to]| {
            let args = [inst.arg(0), to, from, count, stride, inst.arg(5)];
            this.editor.add(inst.op, inst.ty, inst.id, &args);
            Ok(inst.id)
        })
        .map(drop)
    }

    /// The bytes from the first to the last of `count` elements that are `stride` apart. If that
    /// overflows, it is the largest number.
    fn span(&mut self, count: Id, stride: Id, element: u64) -> Id {
        let [zero, one, size, most] = [0, 1, element, u64::MAX].map(|it| self.constant(it));
        let room =
            self.constant((crate::model::mask(self.program.model.address_bits) >> 1) / element);
        let test = |this: &mut Self, op, a, b| this.editor.value(op, this.boolean, &[a, b]);
        let gaps = self.compute(Op::ISub, &[count, one]);
        let last = self.compute(Op::IMul, &[gaps, stride]);
        let elements = self.compute(Op::IAdd, &[last, one]);
        let bytes = self.compute(Op::IMul, &[elements, size]);
        // A division by 0 counts as one by 1.
        let most_gaps = self.compute(Op::UDiv, &[room, stride]);
        let fits = test(self, Op::ULessThanEqual, gaps, most_gaps);
        let bytes = self.compute(Op::Select, &[fits, bytes, most]);
        let is_empty = test(self, Op::IEqual, count, zero);
        self.compute(Op::Select, &[is_empty, zero, bytes])
    }
}
