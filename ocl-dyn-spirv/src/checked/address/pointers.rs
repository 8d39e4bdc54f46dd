//! The integers that stand for a pointer, and the instructions whose result is a pointer.

use spirv::{Decoration, Op, StorageClass};

use super::Rewriter;
use super::objects::{Usage, class_of};
use super::origins::Origin;
use crate::analysis::Program;
use crate::analysis::mangling::tested_pointer;
use crate::analysis::offsets::{Offset, enters_packed};
use crate::checked::Checkable;
use crate::read::{Flow, Id, Inst};

#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub base: Base,
    /// The offset from the base is this value, if there is one, and `bytes`.
    pub offset: Option<Id>,
    pub bytes: u64,
    /// The alignment that the module promises, if not that of the type.
    pub align: Option<u64>,
    pub is_volatile: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Base {
    Null,
    Object(usize),
    /// An object of a class and a group, with the values of its address, its size and its number.
    Chosen(StorageClass, usize, [Id; 3]),
    /// The address 0 in the pointer's own class.
    Address,
}

/// The values that a block gives to the phis that stand for one phi of pointers.
pub(super) struct Move {
    phi: Id,
    pointer: Id,
    values: Vec<Id>,
}

impl Pointer {
    pub fn at(base: Base, offset: Option<Id>) -> Self {
        Self { base, offset, bytes: 0, align: None, is_volatile: false }
    }
}

impl<'a> Rewriter<'a, '_> {
    pub(super) fn pointer(&mut self, id: Id) -> Checkable<Pointer> {
        let model = self.program.model;
        let mut pointer = match (self.pointers.get(&id), self.origins.of(id)) {
            (Some(&pointer), _) => pointer,
            (None, Origin::Nothing) => Pointer::at(Base::Null, None),
            (None, Origin::One(index)) => Pointer::at(Base::Object(index), None),
            _ => return Err(self.refuse("an operand is no pointer that can be followed")),
        };
        let align = model.decorations.literal(id, Decoration::Alignment).filter(|&it| it != 0);
        pointer.align = align.map(|it| 1 << it.trailing_zeros()).or(pointer.align);
        pointer.is_volatile |= model.decorations.has(id, Decoration::Volatile);
        Ok(pointer)
    }

    pub(super) fn class(&self, id: Id) -> StorageClass {
        class_of(self.program.model, self.type_of(id)).unwrap_or(StorageClass::Function)
    }

    pub(super) fn offset(&mut self, pointer: Pointer) -> Id {
        let bytes = self.constant(pointer.bytes);
        match pointer.offset {
            Some(offset) if pointer.bytes == 0 => offset,
            Some(offset) => self.compute(Op::IAdd, &[offset, bytes]),
            None => bytes,
        }
    }

    /// Moves `pointer` on by `count` steps of `step` bytes.
    pub(super) fn advance(&mut self, pointer: &mut Pointer, count: Id, step: u64) {
        let step = Some(step).filter(|&step| step != 1).map(|step| self.constant(step));
        let bytes = step.map_or(count, |step| self.compute(Op::IMul, &[count, step]));
        pointer.offset =
            Some(pointer.offset.map_or(bytes, |it| self.compute(Op::IAdd, &[it, bytes])));
    }

    pub(super) fn bytes_type(&mut self, class: StorageClass) -> Id {
        let byte = self.editor.declare(Op::TypeInt, 0, &[8, 0]);
        self.editor.pointer_type(class, byte)
    }

    /// A real pointer to the bytes of an object.
    pub(super) fn base(&mut self, index: usize) -> Id {
        if let Some(&base) = self.bases.get(&index) {
            return base;
        }
        let (id, class) = (self.kernel.objects[index].id, self.kernel.objects[index].class);
        let ty = self.bytes_type(class);
        let base = self.at_start(|this| this.editor.value(Op::Bitcast, ty, &[id]));
        *self.bases.entry(index).or_insert(base)
    }

    /// The address of an object, in its own class or as a generic pointer.
    pub(super) fn start(&mut self, index: usize, is_generic: bool) -> Id {
        if let Some(&start) = self.starts.get(&(index, is_generic)) {
            return start;
        }
        let base = self.base(index);
        let start = self.at_start(|this| this.number(base, is_generic));
        *self.starts.entry((index, is_generic)).or_insert(start)
    }

    /// A real pointer as a number, after it is made generic if `to_generic`.
    fn number(&mut self, mut real: Id, to_generic: bool) -> Id {
        if to_generic {
            let ty = self.bytes_type(StorageClass::Generic);
            real = self.editor.value(Op::PtrCastToGeneric, ty, &[real]);
        }
        self.compute(Op::ConvertPtrToU, &[real])
    }

    pub(super) fn note_usage(&mut self, base: Base, usage: Usage) {
        match base {
            Base::Object(index) => self.kernel.objects[index].usage.add(usage),
            Base::Chosen(_, group, _) => self.usages.entry(group).or_default().add(usage),
            Base::Null | Base::Address => {}
        }
    }

    /// The number that the pointer `id` is. If that `is_kept`, it may be made a pointer again.
    pub(super) fn address(&mut self, id: Id, is_kept: bool) -> Checkable<Id> {
        let (pointer, class) = (self.pointer(id)?, self.class(id));
        self.note_usage(pointer.base, Usage { is_exposed: is_kept, ..Usage::default() });
        let is_generic = class == StorageClass::Generic;
        let start = match pointer.base {
            Base::Address => return Ok(self.offset(pointer)),
            Base::Object(index) if self.kernel.objects[index].class == StorageClass::Input => {
                return Err(self.refuse("it takes the address of a built-in variable"));
            }
            Base::Object(index) => self.start(index, is_generic),
            Base::Chosen(own, _, [start, ..]) if is_generic => {
                let ty = self.bytes_type(own);
                let real = self.editor.value(Op::ConvertUToPtr, ty, &[start]);
                self.number(real, true)
            }
            Base::Chosen(.., [start, ..]) => start,
            Base::Null => self.null(class),
        };
        let offset = self.offset(pointer);
        Ok(self.compute(Op::IAdd, &[start, offset]))
    }

    fn null(&mut self, class: StorageClass) -> Id {
        let ty = self.bytes_type(class);
        let null = self.editor.declare(Op::ConstantNull, ty, &[]);
        self.number(null, false)
    }

    /// A real pointer with the address of `id`, which nothing goes through.
    pub(super) fn opaque(&mut self, id: Id) -> Checkable<Id> {
        let address = self.address(id, true)?;
        Ok(self.editor.value(Op::ConvertUToPtr, self.type_id(id), &[address]))
    }

    pub(super) fn pointer_result(&mut self, inst: Inst<'a>) -> Checkable<()> {
        use Op::*;
        let Program { code, model, symbols } = self.program;
        let tested = tested_pointer(symbols, inst);
        let pointer = match inst.op {
            Undef => return Ok(()),
            Phi => return self.phi(inst),
            Select => {
                let (yes, no) =
                    (self.parts(inst.arg(1), inst.id)?, self.parts(inst.arg(2), inst.id)?);
                let pick = |(yes, no)| self.compute(Select, &[inst.arg(0), yes, no]);
                let parts: Vec<_> = yes.into_iter().zip(no).map(pick).collect();
                self.assemble(inst.id, &parts)
            }
            AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain => {
                let step = Offset::at(0).after(code, model, inst);
                let step = step.ok_or_else(|| self.refuse("a type on its way has no size"))?;
                let mut pointer = self.cast(inst, inst.arg(0))?;
                for (index, bytes) in step.terms {
                    let index = self.widened(SConvert, index)?;
                    self.advance(&mut pointer, index, bytes);
                }
                let is_packed = pointer.align == Some(1) && !self.is_object(inst.arg(0));
                let align = (is_packed || enters_packed(code, model, inst)).then_some(1);
                Pointer { bytes: pointer.bytes.wrapping_add(step.bytes), align, ..pointer }
            }
            ConvertUToPtr => Pointer::at(Base::Address, Some(self.widened(UConvert, inst.arg(0))?)),
            Bitcast if self.pointee(inst.arg(0)).is_none() => {
                Pointer::at(Base::Address, Some(self.compute(Bitcast, &[inst.arg(0)])))
            }
            CompositeExtract => {
                let real = self.editor.value(inst.op, inst.ty, inst.args);
                Pointer::at(Base::Address, Some(self.number(real, false)))
            }
            _ if tested.is_some()
                || matches!(
                    inst.op,
                    Bitcast | CopyObject | PtrCastToGeneric | GenericCastToPtr
                ) =>
            {
                let from = tested.unwrap_or(inst.arg(0));
                let pointer = self.cast(inst, from)?;
                let align = pointer.align.filter(|&it| it == 1 && !self.is_object(from));
                Pointer { align, ..pointer }
            }
            _ => return Err(self.refuse("where its result points is not known")),
        };
        self.pointers.insert(inst.id, pointer);
        Ok(())
    }

    /// Whether `id` is a variable or a parameter, whose alignment says nothing of pointers made from it.
    fn is_object(&self, id: Id) -> bool {
        !self.pointers.contains_key(&id)
    }

    /// The pointer `from` in the class of the result of `inst`.
    fn cast(&mut self, inst: Inst<'_>, from: Id) -> Checkable<Pointer> {
        let (pointer, class) = (self.pointer(from)?, self.class(inst.id));
        let address = match (self.origins.of(inst.id), pointer.base) {
            (Origin::Nothing, Base::Object(_) | Base::Chosen(..)) => {
                return Ok(Pointer::at(Base::Null, None));
            }
            (Origin::Unknown, Base::Address) if class == self.class(from) => return Ok(pointer),
            (Origin::Unknown, _) => self.opaque(from)?,
            _ => return Ok(pointer),
        };
        let ty = self.bytes_type(class);
        let op = match tested_pointer(self.program.symbols, inst) {
            Some(_) => Op::GenericCastToPtrExplicit,
            None => Op::Bitcast,
        };
        let args = [address, class as u32];
        let real = self.editor.value(op, ty, &args[..1 + usize::from(op != Op::Bitcast)]);
        Ok(Pointer {
            base: Base::Address,
            offset: Some(self.number(real, false)),
            bytes: 0,
            ..pointer
        })
    }

    /// The values that stand for the pointer `from`, as the phi or select `to` needs them.
    fn parts(&mut self, from: Id, to: Id) -> Checkable<Vec<Id>> {
        let origin = self.origins.of(to);
        if origin == Origin::Unknown {
            return Ok(vec![self.address(from, true)?]);
        }
        let pointer = self.pointer(from)?;
        let mut parts = vec![self.offset(pointer)];
        if let Origin::Several(class) = origin {
            parts.extend(match pointer.base {
                Base::Chosen(.., chosen) => chosen,
                Base::Object(index) if class != StorageClass::Input => {
                    let size = self.kernel.objects[index].size;
                    [self.start(index, false), size, self.constant(index as u64 + 1)]
                }
                Base::Null => [self.null(class), self.constant(0), self.constant(0)],
                _ => return Err(self.refuse("it chooses between built-in variables")),
            });
        }
        Ok(parts)
    }

    /// The pointer `id`, from what [`parts`](Self::parts) gives.
    fn assemble(&self, id: Id, parts: &[Id]) -> Pointer {
        let base = match (self.origins.of(id), parts) {
            (Origin::Several(class), &[_, start, size, object]) => {
                Base::Chosen(class, self.origins.group_of(id), [start, size, object])
            }
            (Origin::One(index), _) => Base::Object(index),
            (Origin::Nothing, _) => Base::Null,
            _ => Base::Address,
        };
        Pointer::at(base, Some(parts[0]))
    }

    /// Names the values that go into each phi of pointers, and returns those of each block.
    pub(super) fn announce_phis(&mut self, flow: &Flow<'a>) -> Vec<Vec<Move>> {
        let mut moves: Vec<_> = flow.blocks.iter().map(|_| Vec::new()).collect();
        let all = flow.blocks.iter().flat_map(|block| block.body(self.program.code));
        for phi in all.filter(|inst| inst.op == Op::Phi) {
            let count = match self.origins.of(phi.id) {
                _ if self.pointee(phi.id).is_none() => continue,
                Origin::Several(_) => 4,
                _ => 1,
            };
            let mut operands = vec![Vec::new(); count];
            for pair in phi.args.chunks_exact(2) {
                let Some(parent) = flow.rank(pair[1]) else { continue };
                let values: Vec<_> = (0..count).map(|_| self.editor.new_id()).collect();
                operands.iter_mut().zip(&values).for_each(|(all, &id)| all.extend([id, pair[1]]));
                moves[parent].push(Move { phi: phi.id, pointer: pair[0], values });
            }
            self.phis.insert(phi.id, operands);
        }
        moves
    }

    fn phi(&mut self, inst: Inst<'_>) -> Checkable<()> {
        let operands = self.phis.remove(&inst.id).unwrap_or_default();
        let parts: Vec<_> = operands.iter().map(|args| self.compute(Op::Phi, args)).collect();
        self.pointers.insert(inst.id, self.assemble(inst.id, &parts));
        Ok(())
    }

    /// Ends a block that leads to a phi of pointers.
    pub(super) fn pass(&mut self, Move { phi, pointer, values }: Move) -> Checkable<()> {
        for (part, id) in self.parts(pointer, phi)?.into_iter().zip(values) {
            self.editor.add(Op::CopyObject, self.word, id, &[part]);
        }
        Ok(())
    }
}
