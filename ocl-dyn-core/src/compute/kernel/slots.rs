//! The arguments that a kernel holds, and setting them.

use std::fmt;

use super::arg::{Element, Stored};
use super::check::{Fit, explain, fit, only_reads};
use super::checked::Memo;
use super::handle::Inner;
use super::indirect::Indirect;
use super::{ArgVal, Kernel, OwnedArg};
use crate::base::ScalarType;
use crate::base::lock::{Guard, KERNEL};
use crate::base::{DataType, Error, MemFlags, OpenclVersion, Result};
use crate::compute::{KernelParam, KernelParamKind};
use crate::memory::Mem;
use crate::order::enqueue::{Access, Effect};

#[derive(Clone)]
pub(super) struct Slots {
    /// One for each parameter, and then one for each allocation that is reached indirectly.
    pub(super) list: Vec<Slot>,
    parameters: usize,
    pub(super) indirect: Indirect,
    /// Whether any slot is unset, or holds what the driver has not been given.
    incomplete: bool,
    /// Whether some device of the context may lack the local memory for a launch.
    pub(super) local_in_doubt: bool,
    /// Whether neither of those holds, and some slot has memory. Only a stamp on that shows that its
    /// queue holds no command.
    quick: bool,
    /// Whether arguments are compared with the signature.
    pub(super) compares: bool,
    /// Whether the kernel is checked, so that no launch is quick.
    is_checked: bool,
    pub(super) memo: Box<Memo>,
}

#[derive(Clone)]
pub(super) struct Slot {
    pub(super) stored: Stored,
    /// The [`key`] of `stored` if the driver has it and it surely fits, so that another argument with
    /// that key fits too. Otherwise 0.
    pub(super) key: u64,
    sent: bool,
    /// Whether the parameter is known to take `stored`.
    sure: bool,
    pub(super) writes: bool,
    /// Whether a launch replaces all of the memory, and reads none of it.
    overwrites: bool,
}

/// Sums up what the check of an argument depends on: the type of a value or of memory's elements.
/// It is small for a scalar or vector, so that comparing it takes one instruction.
pub(super) const fn key(
    ty: Option<DataType>,
    scalar: Option<ScalarType>,
    name: Option<&str>,
    is_mem: bool,
    size: usize,
) -> u64 {
    let ty = match (ty, name, scalar) {
        (Some(ty), ..) => (size as u64) << 12 | (ty.scalar as u64 + 1) << 8 | ty.lanes as u64,
        (None, Some(name), _) => (hash(name.as_bytes()) as u64) << 29 | 1 << 61 | size as u64,
        (None, None, Some(scalar)) => 1 << 60 | (scalar as u64 + 1) << 56 | size as u64,
        (None, None, None) => 1 << 60 | size as u64,
    };
    ty << 2 | if is_mem { 1 } else { 2 }
}

/// FNV-1a, which can run in a constant.
const fn hash(bytes: &[u8]) -> u32 {
    let (mut hash, mut at) = (0x811c_9dc5_u32, 0);
    while at < bytes.len() {
        hash = (hash ^ bytes[at] as u32).wrapping_mul(0x0100_0193);
        at += 1;
    }
    hash
}

impl Slots {
    pub(super) fn new(count: usize, is_checked: bool) -> Self {
        let (list, indirect) = (vec![Slot::UNSET; count], Indirect::default());
        Self {
            list,
            parameters: count,
            indirect,
            incomplete: true,
            local_in_doubt: true,
            quick: false,
            compares: true,
            is_checked,
            memo: Box::default(),
        }
    }

    /// Replaces the memory that a launch uses beside its arguments.
    pub(super) fn hold_beyond_parameters(
        &mut self,
        memory: impl Iterator<Item = (Stored, Effect)>,
    ) {
        self.list.truncate(self.parameters);
        let slot = |(stored, effect)| Slot {
            stored,
            writes: effect != Effect::Read,
            sure: true,
            ..Slot::UNSET
        };
        self.list.extend(memory.map(slot));
        (self.incomplete, self.quick) = (true, false);
    }

    /// The same arguments, for a kernel that has not been given them.
    pub(super) fn unsent(&self) -> Self {
        let list =
            self.list.iter().map(|slot| Slot { key: 0, sent: false, ..slot.clone() }).collect();
        let mut memo = self.memo.clone();
        memo.sent.clear();
        Self {
            list,
            indirect: self.indirect.clone(),
            memo,
            incomplete: true,
            quick: false,
            ..*self
        }
    }

    /// Whether the driver has each stored argument. If not, it may still have the address of
    /// an earlier one that has been released.
    pub(super) fn are_sent(&self) -> bool {
        self.list.iter().all(|slot| slot.sent) && !self.indirect.is_used()
    }

    /// The argument of each parameter.
    pub(super) fn args(&self) -> impl Iterator<Item = &Stored> {
        self.list[..self.parameters].iter().map(|slot| &slot.stored)
    }

    /// Whether a launch needs to check nothing but stamps.
    #[inline(always)]
    pub(super) fn are_quick(&self) -> bool {
        self.quick
    }

    /// Brings that answer up to date.
    pub(super) fn review(&mut self) {
        self.quick = !self.is_checked
            && !self.incomplete
            && !self.local_in_doubt
            && self.accesses().next().is_some();
    }

    /// The bytes of the arguments that are local memory.
    pub(super) fn local_bytes(&self) -> u64 {
        self.args()
            .map(|arg| if let Stored::Local(Some(bytes)) = arg { *bytes as u64 } else { 0 })
            .sum()
    }

    /// Whether every parameter is known to take its argument.
    pub(super) fn are_sure(&self) -> bool {
        self.list.iter().all(|slot| slot.sure)
    }

    /// The memory that a launch uses.
    pub(super) fn accesses(&self) -> impl Iterator<Item = Access<'_>> + Clone {
        self.list.iter().filter_map(|slot| {
            Some(slot.stored.view()?.access(match slot.writes {
                true if slot.overwrites => Effect::Overwrite,
                true => Effect::Write,
                false => Effect::Read,
            }))
        })
    }
}

impl Slot {
    const UNSET: Self = Self {
        stored: Stored::Unset,
        key: 0,
        sent: false,
        sure: false,
        writes: true,
        overwrites: false,
    };
}

/// A kernel that no other thread can set or launch while this lives.
pub struct KernelGuard<'a> {
    pub(super) kernel: &'a Inner,
    pub(super) slots: Guard<'a, Slots, KERNEL>,
}

impl Kernel {
    /// Locks the kernel, to set arguments and launch with them. Using the kernel in another way
    /// while this thread holds the guard deadlocks.
    #[inline(always)]
    pub fn lock(&self) -> KernelGuard<'_> {
        KernelGuard { kernel: &self.0, slots: self.0.slots.lock() }
    }
}

impl KernelGuard<'_> {
    /// How many parameters the kernel has.
    #[inline(always)]
    pub fn arg_count(&self) -> usize {
        self.slots.parameters
    }

    /// Sets one argument, and keeps it alive. After an error the old one stays.
    ///
    /// It is checked against the kernel's [signature](Kernel::signature). With no signature it is
    /// held back until the launch, since a driver would take a plain value for a pointer.
    pub fn set_arg(&mut self, index: u32, arg: ArgVal<'_>) -> Result<()> {
        let arg = self.admit(index, arg)?;
        let param = self.param(index).filter(|_| self.slots.compares);
        match param.map_or(Fit::Unsure, |param| fit(param, &arg)) {
            Fit::No => {
                let more = param.map(|param| explain(param, &arg)).unwrap_or_default();
                Err(self.invalid(index, format_args!("was given {arg:?}{more}")))
            }
            Fit::Unsure => {
                self.store(index, arg.stored, 0, false);
                Ok(())
            }
            Fit::Sure => {
                // SAFETY: the signature says that the parameter takes this.
                unsafe { self.send(index, &arg.stored) }?;
                let Element { ty, scalar, struct_name, size, .. } = arg.element;
                let key = match &arg.stored {
                    Stored::Value(bytes) => key(ty, scalar, struct_name, false, bytes.len()),
                    Stored::Mem(_) if !self.may_share_image(index) => {
                        key(ty, scalar, struct_name, true, size)
                    }
                    _ => 0,
                };
                self.store(index, arg.stored, key, true);
                Ok(())
            }
        }
    }

    /// Sets a buffer that launches fill without reading it. A new one then need not be zeroed first,
    /// and a launch does not depend on what failed to write it before.
    ///
    /// # Safety
    /// Until another argument is set here, each launch reads no byte of `output` before it has
    /// written it. Nothing reads a byte that a launch has left unwritten.
    pub unsafe fn set_output(&mut self, index: u32, output: &Mem) -> Result<()> {
        self.set_arg(index, ArgVal::mem(output))?;
        let slot = &mut self.slots.list[index as usize];
        // The next argument must not take the quick way, which would keep the mark.
        (slot.overwrites, slot.key) = (true, 0);
        Ok(())
    }

    /// Hands one argument to the driver at once, whatever the signature says.
    ///
    /// # Safety
    /// The parameter takes this kind of argument.
    pub unsafe fn set_arg_unchecked(&mut self, index: u32, arg: ArgVal<'_>) -> Result<()> {
        let stored = self.admit(index, arg)?.stored;
        // SAFETY: the caller's promise.
        unsafe { self.send(index, &stored) }?;
        let sent = !matches!(stored, Stored::Unset);
        self.store(index, stored, 0, sent);
        Ok(())
    }

    /// Unsets each argument that is memory, so that the kernel no longer keeps that alive.
    pub fn unset_memory(&mut self) {
        let slots = &mut *self.slots;
        for slot in
            slots.list[..slots.parameters].iter_mut().filter(|it| it.stored.view().is_some())
        {
            (*slot, slots.incomplete, slots.quick) = (Slot::UNSET, true, false);
        }
    }

    /// Treats later arguments as if the kernel had no signature.
    pub fn disable_checks(&mut self) {
        self.slots.compares = false;
    }

    /// Refuses what no parameter could take.
    fn admit(&self, index: u32, arg: ArgVal<'_>) -> Result<OwnedArg> {
        let (arg, context) = (arg.into_owned(), self.kernel.handle.context());
        let problem = match &arg.stored {
            _ if index as usize >= self.arg_count() => {
                format!("does not exist: the kernel has {}", self.arg_count())
            }
            Stored::Mem(mem) if mem.context() != context => {
                format!("was given {arg:?} of another context")
            }
            Stored::Resource(it) if it.context() != context => {
                format!("was given {arg:?} of another context")
            }
            Stored::Value(bytes) if bytes.is_empty() => format!("was given {arg:?}"),
            Stored::Local(Some(0)) if context.effective_version() < OpenclVersion::V3_1 => {
                format!("was given {arg:?} of length 0, which needs OpenCL 3.1")
            }
            // Drivers add such sizes up without a check.
            Stored::Local(bytes) if bytes.is_none_or(|bytes| i32::try_from(bytes).is_err()) => {
                format!("was given {arg:?} of more than 2 GiB")
            }
            Stored::Resource(resource) if self.slots.is_checked => {
                let stored = resource.for_checked_kernel()?.map(Stored::Resource);
                return Ok(OwnedArg { stored: stored.unwrap_or(arg.stored), ..arg });
            }
            _ => return Ok(arg),
        };
        Err(self.invalid(index, problem))
    }

    fn store(&mut self, index: u32, stored: Stored, key: u64, sent: bool) {
        let is_read_only =
            matches!(&stored, Stored::Mem(mem) if mem.mem_flags().contains(MemFlags::READ_ONLY));
        let reads = match (&self.kernel.checks, self.param(index)) {
            (Some(checks), Some(KernelParam { kind: KernelParamKind::Global { .. }, .. })) => {
                !checks.params[index as usize].is_written
            }
            (_, param) => is_read_only || param.is_some_and(only_reads),
        };
        self.slots.local_in_doubt |= match (&self.slots.list[index as usize].stored, &stored) {
            (Stored::Local(before), Stored::Local(after)) => before < after,
            (_, after) => matches!(after, Stored::Local(_)),
        };
        self.slots.incomplete |= !sent;
        self.slots.list[index as usize] =
            Slot { stored, key, sent, sure: sent, writes: !reads, overwrites: false };
        // It is no error yet, since two images may be changing places.
        self.slots.incomplete |= self.may_share_image(index) && self.shared_image().is_some();
        self.slots.review();
    }

    /// # Safety
    /// The parameter takes this kind of argument.
    unsafe fn send(&self, index: u32, stored: &Stored) -> Result<()> {
        // SAFETY: the kernel is live and locked, and the rest is the caller's promise.
        unsafe { stored.set(self.kernel.handle.as_ptr(), index) }
            .map_err(|error| error.with_detail(self.describe(index)))
    }

    /// Gives the driver the arguments that were held back, and refuses an unset one.
    ///
    /// # Safety
    /// Each parameter takes the kind of argument that it was given.
    #[inline(always)]
    pub(super) unsafe fn complete(&mut self) -> Result<()> {
        // SAFETY: the caller's promise.
        if self.slots.incomplete { unsafe { self.send_stored() } } else { Ok(()) }
    }

    /// Refuses an argument that the driver does not have, and that only a launch may give it.
    pub(super) fn complete_checked(&mut self) -> Result<()> {
        let is_held_back =
            |slot: &Slot| !slot.sent && !slot.sure && !matches!(slot.stored, Stored::Unset);
        if let Some(index) = self.slots.list.iter().position(is_held_back) {
            return Err(self.invalid(index as u32, "cannot be checked, so launch the kernel first"));
        }
        // SAFETY: the signature says that each parameter takes what has yet to be sent.
        unsafe { self.complete() }
    }

    /// # Safety
    /// As for [`complete`](Self::complete).
    #[cold]
    unsafe fn send_stored(&mut self) -> Result<()> {
        self.check_images()?;
        for index in 0..self.arg_count() as u32 {
            match &self.slots.list[index as usize] {
                Slot { stored: Stored::Unset, .. } => return Err(self.invalid(index, "is not set")),
                // SAFETY: the caller's promise.
                Slot { stored, sent: false, .. } => unsafe { self.send(index, stored) }?,
                _ => {}
            }
            self.slots.list[index as usize].sent = true;
        }
        let kernel = &self.kernel.handle;
        // SAFETY: the kernel is live and locked, and has these slots.
        unsafe { self.slots.indirect.send(kernel.context(), kernel.as_ptr()) }?;
        self.slots.incomplete = false;
        self.slots.review();
        Ok(())
    }

    pub(super) fn param(&self, index: u32) -> Option<&KernelParam> {
        self.kernel.signature.as_ref()?.params.get(index as usize)
    }

    fn describe(&self, index: u32) -> String {
        let declaration = self.param(index).map_or_else(String::new, |it| format!(" (`{it}`)"));
        format!("argument {index}{declaration} of the kernel `{}`", self.kernel.name)
    }

    pub(super) fn invalid(&self, index: u32, problem: impl fmt::Display) -> Error {
        Error::InvalidInput(format!("{} {problem}", self.describe(index)))
    }
}

impl fmt::Debug for KernelGuard<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("KernelGuard").field(&self.kernel.name).finish()
    }
}
