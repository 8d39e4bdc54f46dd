//! An access: what must hold for it, and the real pointers that it goes through.

use ocl_dyn_checks::Action;
use spirv::{Decoration, Op, StorageClass};

use super::Rewriter;
use super::objects::{MOST_ALIGNMENT, Usage};
use super::pointers::{Base, Pointer};
use crate::checked::Checkable;
use crate::read::Id;

/// Instructions that may run only if their checks pass.
pub(in crate::checked) struct Access {
    pub checks: Vec<Check>,
    /// The value that they give, which is zero if they do not run, or 0.
    pub result: Id,
    /// For a plain load from one object: that, and the offset if it is constant.
    pub source: Option<(usize, Option<u64>)>,
}

/// That `bytes` from `offset` on are within `size`, and that `aligned` has its site's alignment.
#[derive(Clone, Copy)]
pub(in crate::checked) struct Check {
    pub site: usize,
    pub object: Id,
    pub offset: Id,
    pub bytes: Id,
    pub size: Id,
    pub aligned: Id,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mode {
    Read,
    Write,
    Atomic,
}

/// What an instruction does through one pointer.
#[derive(Clone, Copy)]
pub(super) struct Use {
    pub pointer: Pointer,
    pub class: StorageClass,
    /// The type that its real pointer points to.
    pub pointee: Id,
    pub mode: Mode,
    pub bytes: Bytes,
    pub align: u64,
    /// Whether the instruction can also be written for less alignment.
    pub is_flexible: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Bytes {
    Fixed(u64),
    /// The value that holds the count.
    Varying(Id),
}

/// How to make a real pointer, once its check has passed.
#[derive(Clone, Copy)]
pub(super) struct Target {
    /// An object's real pointer to bytes, or else an address.
    base: Result<Id, Id>,
    offset: Id,
    class: StorageClass,
    align: u64,
    is_volatile: bool,
}

impl Rewriter<'_, '_> {
    /// The use of the operand `id` for a whole value of `bytes` bytes, with no freedom in alignment.
    pub(super) fn strict(&mut self, id: Id, mode: Mode, bytes: u64, align: u64) -> Checkable<Use> {
        let pointer = self.pointer(id)?;
        let pointee = self.program.code.def(self.type_id(id)).map_or(0, |ty| ty.arg(1));
        let (class, bytes) = (self.class(id), Bytes::Fixed(bytes));
        Ok(Use { pointer, class, pointee, mode, bytes, align, is_flexible: false })
    }

    /// Writes an access. `write` gets the real pointers, and returns the result or 0.
    pub(super) fn access<const N: usize>(
        &mut self,
        uses: [Use; N],
        write: impl FnOnce(&mut Self, [Id; N]) -> Checkable<Id>,
    ) -> Checkable<Id> {
        let found = uses.iter().map(|&it| self.check(it)).collect::<Checkable<Vec<_>>>()?;
        self.guarded(found.iter().map(|it| it.0).collect(), |this| {
            let pointers = std::array::from_fn(|at| this.real(found[at].1, uses[at].pointee));
            write(this, pointers)
        })
    }

    /// Puts what `write` adds between the markers of an access, and returns the first marker.
    pub(super) fn guarded(
        &mut self,
        checks: Vec<Check>,
        write: impl FnOnce(&mut Self) -> Checkable<Id>,
    ) -> Checkable<Id> {
        let marker = self.editor.value(Op::Undef, self.boolean, &[]);
        let result = write(self)?;
        self.editor.add(Op::Nop, 0, 0, &[]);
        self.kernel.accesses.insert(marker, Access { checks, result, source: None });
        Ok(marker)
    }

    pub(super) fn check(&mut self, wanted: Use) -> Checkable<(Check, Target)> {
        let Use { pointer, mut class, mode, mut align, is_flexible, .. } = wanted;
        let (mut offset, zero) = (self.offset(pointer), self.constant(0));
        let (bytes, count) = match wanted.bytes {
            Bytes::Fixed(count) if count >> 31 != 0 => {
                return Err(self.refuse("it moves 2 GiB or more"));
            }
            Bytes::Fixed(count) => (self.constant(count), count),
            Bytes::Varying(bytes) => (bytes, 0),
        };
        let mut site = (if mode == Mode::Read { Action::Read } else { Action::Write }, 0);
        let (base, [mut start, mut size, object], known) = match pointer.base {
            Base::Object(index) => {
                let object = &self.kernel.objects[index];
                let (size, known, is_constant) = (object.size, object.align, object.is_constant);
                (class, site.1) = (object.class, index as u32 + 1);
                if class == StorageClass::Input {
                    return Err(self.refuse("it uses a built-in variable as memory"));
                }
                let is_refused = is_constant && mode != Mode::Read;
                site.0 = if is_refused { Action::WriteConstant } else { site.0 };
                let parts = [0, if is_refused { zero } else { size }, self.constant(site.1.into())];
                (Some(self.base(index)), parts, known)
            }
            Base::Chosen(own, group, parts) => {
                class = own;
                (None, parts, self.origins.aligns[group])
            }
            Base::Null => (None, [zero; 3], MOST_ALIGNMENT),
            Base::Address => {
                let parts = self.search(class, mode, offset, bytes);
                offset = self.compute(Op::ISub, &[offset, parts[0]]);
                (None, parts, 1)
            }
        };
        if mode == Mode::Atomic && class == StorageClass::Function {
            return Err(self.refuse("OpenCL has no atomics in private memory"));
        }
        // C does not take a write to constant memory, even one that never runs.
        let base = base.filter(|_| site.0 != Action::WriteConstant);
        if mode != Mode::Read && class == StorageClass::UniformConstant {
            (class, size, start) = (StorageClass::CrossWorkgroup, zero, zero);
        } else if site.0 == Action::WriteConstant {
            start = zero;
        }
        if count == 0 {
            // No bytes fit anywhere.
            let is_empty = self.editor.value(Op::IEqual, self.boolean, &[bytes, zero]);
            offset = self.compute(Op::Select, &[is_empty, zero, offset]);
        }

        // An object with less alignment than the access may lie anywhere.
        let mut aligned = offset;
        if is_flexible && align.min(MOST_ALIGNMENT) > known {
            align = 1;
        } else if is_flexible {
            align = align.min(known);
        } else if align > known {
            if let (Base::Object(index), 0) = (pointer.base, start) {
                start = self.start(index, false);
            }
            aligned = self.compute(Op::IAdd, &[start, offset]);
        }
        let is_written = mode != Mode::Read && site.0 != Action::WriteConstant;
        let relied_on = if align <= known { align } else { 0 };
        self.note_usage(pointer.base, Usage { is_written, align: relied_on, ..Usage::default() });

        let number = self.site(site.0);
        let entry = &mut self.kernel.checks.sites[number];
        (entry.object, entry.bytes, entry.align) = (site.1, count, align);
        let (base, is_volatile) = (base.ok_or(start), pointer.is_volatile);
        let check = Check { site: number, object, offset, bytes, size, aligned };
        Ok((check, Target { base, offset, class, align, is_volatile }))
    }

    /// A real pointer to a `pointee`.
    pub(super) fn real(&mut self, target: Target, pointee: Id) -> Id {
        let ty = self.editor.pointer_type(target.class, pointee);
        let real = match target.base {
            Ok(base) => {
                let bytes = self.bytes_type(target.class);
                let at =
                    self.editor.value(Op::InBoundsPtrAccessChain, bytes, &[base, target.offset]);
                self.editor.value(Op::Bitcast, ty, &[at])
            }
            Err(start) => {
                let address = self.compute(Op::IAdd, &[start, target.offset]);
                self.editor.value(Op::ConvertUToPtr, ty, &[address])
            }
        };
        self.editor.decorate(real, Decoration::Alignment, target.align as u32);
        if target.is_volatile {
            self.editor.decorate(real, Decoration::Volatile, 0);
        }
        real
    }

    /// The part of `target` that starts `bytes` later.
    pub(super) fn later(&mut self, target: Target, bytes: u64) -> Target {
        let step = self.constant(bytes);
        let offset = self.compute(Op::IAdd, &[target.offset, step]);
        Target { offset, align: 1 << (target.align | bytes).trailing_zeros(), ..target }
    }
}
