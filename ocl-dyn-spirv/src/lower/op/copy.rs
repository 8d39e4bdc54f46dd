//! Copies from memory to memory.

use std::fmt::Display;

use spirv::{Op, StorageClass};

use super::memory::Address;
use super::pointer::Pointer;
use super::work_item;
use crate::Result;
use crate::lower::number::Num;
use crate::lower::writer::Writer;
use crate::model::Ty;
use crate::read::{CLANG, Id, Inst, memory_operand_words};

impl Writer<'_> {
    pub(super) fn copy_memory(&mut self, inst: Inst<'_>) -> Result<()> {
        let is_sized = inst.op == Op::CopyMemorySized;
        let first = inst.args_from(2 + usize::from(is_sized));
        let second = first.get(memory_operand_words(first)..).filter(|rest| !rest.is_empty());
        let to = self.copied(inst.arg(0), first, is_sized)?;
        let from = self.copied(inst.arg(1), second.unwrap_or(first), is_sized)?;
        let size = match is_sized {
            true => self.model.constants.int(inst.arg(2)),
            // The fourth lane of a vector of three is not its own.
            false if self.model.types.lanes(to.pointer.pointee) == 3 => {
                Some(self.layout(to.pointer.pointee)?.size / 4 * 3)
            }
            false => Some(self.layout(to.pointer.pointee)?.size),
        };
        let is_zero = self.is_zeros(inst.arg(1)) && !from.volatile;
        let align = to.align.min(if is_zero { to.align } else { from.align }).unwrap_or(1);
        let variable = |id| self.constant_address(id).map(|(variable, _)| variable);
        // Clang writes `memmove` as a copy too.
        let may_overlap = (self.code.producer() == CLANG || self.frame.is_checked)
            && to.pointer.space == from.pointer.space
            && variable(inst.arg(0)).zip(variable(inst.arg(1))).is_none_or(|(a, b)| a == b);
        match size {
            Some(0) => {}
            Some(size @ ..=1024) if may_overlap => {
                let (bytes, name) = (self.bytes_type(size, align), self.temporary());
                self.line(format_args!("{bytes} {name};"));
                let text = format!("(&{name})");
                let pointer =
                    Pointer { text, space: "private", pointee: Ty::VOID, is_generic: false };
                let between =
                    Address { pointer, align: Some(align), volatile: false, is_variable: false };
                self.copy_block(&between, Some(&from), size, align);
                self.copy_block(&to, Some(&between), size, align);
            }
            Some(size @ ..0x1000_0000) if !may_overlap => {
                self.copy_block(&to, Some(&from).filter(|_| !is_zero), size, align);
            }
            _ => {
                let size =
                    size.map_or_else(|| self.value(inst.arg(2)), |size| Ok(size.to_string()))?;
                let (start, source) = (to.bytes(), from.bytes());
                if may_overlap {
                    let step = format!("({start})[i] = ({source})[i];");
                    self.open(format_args!("if ({start} > {source})"));
                    self.line(format_args!("for (size_t i = {size}; i--;) {step}"));
                    self.close();
                    self.line("else");
                }
                self.copy_bytes(&start, &from, size);
            }
        }
        Ok(())
    }

    /// Sets all bytes of a variable to zero.
    pub fn clear(&mut self, variable: Id) -> Result<()> {
        let (layout, mut to) =
            (self.layout(self.contents(self.def(variable)?)?.1)?, self.address(variable, &[])?);
        (to.is_variable, to.align) = (false, Some(layout.align));
        if layout.size != 0 {
            self.copy_block(&to, None, layout.size, layout.align);
        }
        Ok(())
    }

    /// Copies `size` bytes, or clears them.
    fn copy_block(&mut self, to: &Address, from: Option<&Address>, size: u64, align: u64) {
        let is_doubtful = self.target.cautious && align < 4;
        if let Some(from) = from.filter(|from| is_doubtful || self.copies_in_loops(from)) {
            return self.copy_bytes(&to.bytes(), from, size);
        }
        // rusticl crashes on some blocks that are copied whole, and loses words that clear private memory.
        let is_private_clear = from.is_none() && to.pointer.space == "private" && !is_doubtful;
        if (self.target.cautious && !is_private_clear)
            || self.copies_words(&[to, from.unwrap_or(to)])
        {
            return self.copy_words(to, from, size, align);
        }
        let natural = 1 << (size | align | 16).trailing_zeros();
        let bytes = self.bytes_type(size, align);
        let target = self.place(to, 0, &bytes, natural);
        let source = match from {
            Some(from) => self.place(from, 0, &bytes, natural),
            None => format!("({bytes}){{}}"),
        };
        self.line(format_args!("{target} = {source};"));
    }

    /// NVIDIA's optimiser loses stores around a block that is copied to or from private memory.
    pub(super) fn copies_words(&self, sides: &[&Address]) -> bool {
        self.target.is_nvidia() && sides.iter().any(|side| side.pointer.space == "private")
    }

    /// Copies `size` bytes, or clears them, a word at a time.
    pub(super) fn copy_words(
        &mut self,
        to: &Address,
        from: Option<&Address>,
        size: u64,
        align: u64,
    ) {
        let unit = Num::aligned_to(1 << (size | align | 16).trailing_zeros());
        let (name, count) = (self.alias(&unit.to_string(), None), size / unit.size());
        let word = |at: &Address, index: &str| {
            let volatile = if at.volatile { "volatile " } else { "" };
            format!("(({volatile}{} {name}*){})[{index}]", at.pointer.space, at.pointer.text)
        };
        let step = |i: &str| {
            format!("{} = {};", word(to, i), from.map_or("0".into(), |from| word(from, i)))
        };
        if count <= 8 {
            return (0..count).for_each(|index| self.line(step(&index.to_string())));
        }
        if count <= 256 {
            self.line("#pragma unroll");
        }
        self.line(format_args!("for (size_t i = 0; i < {count}; i++) {}", step("i")));
    }

    pub(super) fn copies_in_loops(&self, from: &Address) -> bool {
        self.target.cautious && from.pointer.space == "constant"
    }

    /// Copies to `to`, which is a `uchar*`, in a loop.
    pub(super) fn copy_bytes(&mut self, to: &str, from: &Address, size: impl Display) {
        let from = from.bytes();
        self.line(format_args!("for (size_t i = 0; i < {size}; i++) ({to})[i] = ({from})[i];"));
    }

    /// One side of a copy, with the alignment that it is sure to have.
    fn copied(&mut self, id: Id, operands: &[u32], is_sized: bool) -> Result<Address> {
        let mut at = self.address(id, operands)?;
        let natural = |ty| self.model.types.layout(ty).map_or(1, |layout| layout.align);
        let is_typed = !is_sized || at.is_variable;
        let mut align = at.align.unwrap_or(if is_typed { natural(at.pointer.pointee) } else { 1 });
        // For `memset`, llvm-spirv copies from an array of bytes and claims the target's alignment.
        if let Some((variable, _)) = self.constant_address(id) {
            let own = natural(self.contents(self.def(variable)?)?.1);
            align = align.min(own.max(self.declared_alignment(variable).unwrap_or(1)));
        }
        at.align = Some(align);
        Ok(at)
    }

    /// Whether `pointer` leads to a constant that is all zeros.
    fn is_zeros(&self, pointer: Id) -> bool {
        let variable = self.constant_address(pointer).and_then(|(id, _)| self.code.def(id));
        variable.is_some_and(|variable| {
            variable.arg(0) == StorageClass::UniformConstant as u32
                && self.code.def_of(variable.arg(1), Op::ConstantNull).is_some()
        })
    }

    /// The work-items share the copy out at once, and waiting for its event is a barrier. The
    /// built-in function would need an `event_t`, which C cannot keep wherever SPIR-V can.
    pub(super) fn async_copy(&mut self, inst: Inst<'_>) -> Result<String> {
        if self.model.constants.int(inst.arg(0)) != Some(spirv::Scope::Workgroup as u64) {
            return Err(self.refuse("only a work-group can copy"));
        }
        let (to, from) = (self.pointer(inst.arg(1))?, self.pointer(inst.arg(2))?);
        let (count, strided) = (self.operand(3)?, format!("i * {}", self.operand(4)?));
        let (write, read) = if to.space == "local" { ("i", &*strided) } else { (&*strided, "i") };
        let (first, step) = (work_item::LOCAL_INDEX, work_item::GROUP_SIZE);
        self.line(format_args!("for (size_t i = {first}; i < {count}; i += {step})"));
        self.line(format_args!("  {}[{write}] = {}[{read}];", to.text, from.text));
        Ok("1".into())
    }
}
