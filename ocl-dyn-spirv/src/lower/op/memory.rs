//! Loads and stores, of exactly their bytes and at any alignment.

use spirv::{MemoryAccess, Op};

use super::bitcast::gather;
use super::pointer::Pointer;
use crate::Result;
use crate::lower::number::{Num, Val};
use crate::lower::writer::Writer;
use crate::model::Ty;
use crate::read::{Id, Inst};

/// A pointer, and how to go through it.
pub(in crate::lower) struct Address {
    pub(super) pointer: Pointer,
    /// `None` for the natural alignment.
    pub align: Option<u64>,
    pub(super) volatile: bool,
    /// The pointer is the address of a variable, which is as large as its C type.
    pub(super) is_variable: bool,
}

/// How a number is moved to and from memory.
enum Shape {
    /// In one access, as this type of the same size.
    As(Num),
    Lanes,
    Halves,
    Bytes,
}

impl Address {
    /// The pointer as one to bytes.
    pub(super) fn bytes(&self) -> String {
        let volatile = if self.volatile { "volatile " } else { "" };
        format!("({volatile}{} uchar*){}", self.pointer.space, self.pointer.text)
    }

    /// The alignment `offset` bytes on, where a whole access has the alignment `natural`.
    fn align_at(&self, offset: u64, natural: u64) -> u64 {
        1 << (self.align.unwrap_or(natural) | offset | 128).trailing_zeros()
    }

    /// Some drivers round the address of a misaligned scalar down, so none is accessed.
    fn shape(&self, offset: u64, num: Num) -> Shape {
        let (align, lane_size) = (self.align_at(offset, num.size()), num.lane().size());
        match num.lanes {
            _ if self.is_variable => Shape::As(num),
            _ if num.is_wide() => Shape::Halves,
            1 if u64::from(num.bits.div_ceil(8)) < lane_size => Shape::Bytes,
            1 if align < lane_size => {
                Shape::As(Num::int(align as u32 * 8).with_lanes((lane_size / align) as u32))
            }
            // C moves four lanes for three.
            lanes if lanes == 3 || align < lane_size => Shape::Lanes,
            _ => Shape::As(num),
        }
    }
}

impl Writer<'_> {
    /// The pointer `id` with its memory `operands`.
    pub fn address(&mut self, id: Id, operands: &[u32]) -> Result<Address> {
        let access = MemoryAccess::from_bits_retain(operands.first().copied().unwrap_or(0));
        let hints = self.hints(id);
        let align = match operands.get(1) {
            Some(&align @ 1..) if access.contains(MemoryAccess::ALIGNED) => Some(align.into()),
            _ => self.declared_alignment(id).or(hints.unaligned.then_some(1)),
        };
        let is_variable = self.def(id)?.op == Op::Variable;
        Ok(Address {
            pointer: self.pointer(id)?,
            align: align.filter(|_| !is_variable),
            volatile: hints.volatile || access.contains(MemoryAccess::VOLATILE),
            is_variable,
        })
    }

    /// The C object of the type `name`, whose alignment is `natural`, `offset` bytes after `at`.
    pub(super) fn place(&mut self, at: &Address, offset: u64, name: &str, natural: u64) -> String {
        let Pointer { text, space, .. } = &at.pointer;
        // Modules that claim more alignment than the type's are not always right.
        let align = Some(at.align_at(offset, natural)).filter(|&align| align < natural);
        let is_plain = !at.volatile && align.is_none() && offset == 0;
        let own = self.member_type(at.pointer.pointee).is_ok_and(|pointee| pointee == name);
        if is_plain && own {
            return match text.strip_prefix("(&").filter(|_| at.is_variable) {
                Some(variable) => variable.trim_end_matches(')').into(),
                None => format!("(*{text})"),
            };
        }
        let needs_alias = align.is_some() || !name.starts_with("spv_");
        let name = if needs_alias { self.alias(name, align) } else { name.into() };
        let volatile = if at.volatile { "volatile " } else { "" };
        match offset {
            0 => format!("(*({volatile}{space} {name}*){text})"),
            _ => format!("(*({volatile}{space} {name}*)({} + {offset}))", at.bytes()),
        }
    }

    fn number_place(&mut self, at: &Address, offset: u64, num: Num) -> Val {
        num.of(self.place(at, offset, &num.to_string(), num.size()))
    }

    pub(super) fn read_number(&mut self, at: &Address, offset: u64, num: Num) -> Val {
        let step = num.lane().size();
        match at.shape(offset, num) {
            Shape::As(moved) if num.is_wide() => self.number_place(at, offset, moved),
            Shape::As(moved) => {
                num.masked(self.number_place(at, offset, moved).reinterpret(num).text)
            }
            Shape::Lanes => {
                num.build(|lane| self.read_number(at, offset + u64::from(lane) * step, num.lane()))
            }
            Shape::Halves => {
                let low = self.read_number(at, offset, Num::int(64));
                num.join(low, self.read_number(at, offset + 8, Num::int(num.bits - 64)))
            }
            Shape::Bytes => {
                let byte =
                    |index: u32| self.read_number(at, offset + u64::from(index), Num::int(8));
                gather(&(0..num.bits.div_ceil(8)).map(byte).collect::<Vec<_>>(), 0, num.bits)
            }
        }
    }

    pub(super) fn write_number(&mut self, at: &Address, offset: u64, value: &Val) {
        let num = value.num;
        let (parts, step): (Vec<_>, _) = match at.shape(offset, num) {
            Shape::As(moved) => {
                let (place, value) =
                    (self.number_place(at, offset, moved), self.regroup(value, moved));
                return self.line(format_args!("{place} = {value};"));
            }
            Shape::Lanes => {
                ((0..num.lanes).map(|lane| value.lane(lane)).collect(), num.lane().size())
            }
            Shape::Halves => (value.halves().into(), 8),
            Shape::Bytes => {
                let byte = |index| gather(std::slice::from_ref(value), index * 8, 8);
                ((0..num.bits.div_ceil(8)).map(byte).collect(), 1)
            }
        };
        (0..)
            .zip(&parts)
            .for_each(|(index, part)| self.write_number(at, offset + index * step, part));
    }

    /// The object at `at`, unless it must be moved as a number.
    fn whole_place(&mut self, at: &Address, ty: Ty) -> Result<Option<String>> {
        let (is_pointer, natural) = (self.is_pointer(ty), self.layout(ty)?.align);
        let is_aligned = at.align_at(0, natural) >= natural;
        if !(self.is_aggregate(ty) || (is_pointer && is_aligned)) {
            return Ok(None);
        }
        let name = self.member_type(if is_pointer { at.pointer.pointee } else { ty })?;
        Ok(Some(self.place(at, 0, &name, natural) + if is_pointer { ".p" } else { "" }))
    }

    /// The value of type `ty` at `at`. A pointer comes as a `void*` or as its address.
    pub fn read(&mut self, at: &Address, ty: Ty) -> Result<String> {
        if self.is_aggregate(ty) && self.copies_in_loops(at) {
            let (name, copy) = (self.member_type(ty)?, self.temporary());
            self.line(format_args!("{name} {copy};"));
            self.copy_bytes(&format!("(private uchar*)&{copy}"), at, self.layout(ty)?.size);
            return Ok(copy);
        }
        if let Some(place) = self.whole_place(at, ty)? {
            return Ok(place);
        }
        let num = if self.is_pointer(ty) { self.size_type() } else { self.any_num(ty)? };
        Ok(self.read_number(at, 0, num).text)
    }

    pub(super) fn load(&mut self, inst: Inst<'_>) -> Result<String> {
        if let Some(slot) = self.pointer_slot(inst.arg(0)) {
            return Ok(format!("v{slot}"));
        }
        let (at, ty) = (self.address(inst.arg(0), inst.args_from(1))?, self.type_of(inst.id));
        let value = self.read(&at, ty)?;
        if self.is_pointer(ty) {
            return Ok(format!("({}){value}", self.value_type(inst.id, ty)?));
        }
        Ok(value)
    }

    pub fn store(&mut self, pointer: Id, value: Id, operands: &[u32]) -> Result<()> {
        if let Some(slot) = self.pointer_slot(pointer) {
            let value = self.passed(value, slot, self.contents(self.def(slot)?)?.1)?;
            self.line(format_args!("v{slot} = {value};"));
            return Ok(());
        }
        let at = self.address(pointer, operands)?;
        let Some(place) = self.whole_place(&at, self.type_of(value))? else {
            let value = self.any_number(value)?;
            self.write_number(&at, 0, &value);
            return Ok(());
        };
        let value = self.value(value)?;
        self.line(format_args!("{place} = {value};"));
        Ok(())
    }
}
