//! What the host checks and proves before it launches a checked kernel.

use std::ops::Range;
use std::sync::Arc;

use ocl_dyn_checks::{Argument, Findings, KernelChecks, Launch};
use smallvec::SmallVec;

use super::arg::{OwnedArg, Stored};
use super::check::{Fit, fit};
use super::launch::CALL;
use super::slots::Slot;
use super::{Kernel, KernelGuard, NdRange};
use crate::base::by_range::overlap;
use crate::base::{Error, MemFlags, Result};
use crate::device::DeviceId;
use crate::memory::Mem;
use crate::order::reports::Watched;
use crate::order::{Event, Submission};

/// What a checked kernel remembers of its last launch.
#[derive(Clone, Default)]
pub(super) struct Memo {
    device: Option<DeviceId>,
    address_bits: u32,
    launch: Launch,
    findings: Findings,
    /// The sizes that the driver has for the first variant.
    pub(super) sent: SmallVec<[u64; 4]>,
    /// The table of the memory that is declared beside the arguments.
    pub(super) regions: Option<Mem>,
}

/// How to launch a checked kernel with its present arguments.
pub(super) struct Prepared {
    pub(super) variant: usize,
    /// The sizes that follow the user's arguments.
    pub(super) sizes: SmallVec<[u64; 4]>,
    /// The work-items, with a local size if the driver's choice might be too large.
    pub(super) range: NdRange,
    /// Present if the variant may fault.
    pub(super) watched: Option<Watched>,
}

impl Kernel {
    /// Whether it is of a checked program, and so has a safe [`run`](KernelGuard::run).
    pub fn is_checked(&self) -> bool {
        self.0.checks.is_some()
    }
}

/// The error for a safe launch of the kernel `name`, which is not checked.
#[cold]
pub(crate) fn not_checked(name: &str) -> Error {
    let problem = "it is not checked, so it has no safe `run`; build its program with \
        `ProgramBuilder::checked`, or use the unsafe `enq`";
    Error::invalid(format_args!("the kernel `{name}`"), problem)
}

impl Stored {
    /// The size of the memory that it is.
    fn bytes(&self) -> u64 {
        match self {
            Self::Mem(mem) => mem.size() as u64,
            Self::Local(bytes) => bytes.unwrap_or(0) as u64,
            Self::Resource(resource) => resource.addresses().len() as u64,
            _ => 0,
        }
    }
}

impl KernelGuard<'_> {
    /// Enqueues a checked kernel with the arguments that it has now. An empty range runs nothing.
    ///
    /// The kernel cannot leave its memory. If it tries, the error comes from the next wait for the
    /// launch, for its queue, or for anything that depends on what it writes.
    pub fn run(&mut self, on: Submission<'_>, range: &NdRange) -> Result<Event> {
        if self.kernel.checks.is_none() {
            return Err(not_checked(&self.kernel.name));
        }
        self.check_uses()?;
        // SAFETY: `prepare` refuses an argument that does not fit, and picks a variant of the kernel
        // that checks all that has not been proved for this launch.
        unsafe { self.launch(on, range) }
    }

    /// Refuses memory that a checked kernel may misuse: a read-only buffer that it writes, or an image
    /// whose pixels it takes for another type. An `unsafe` launch promises that the kernel does not.
    pub(super) fn check_uses(&self) -> Result<()> {
        let params = self.kernel.checks.iter().flat_map(|checks| &checks.params);
        for ((param, slot), index) in params.zip(&self.slots.list).zip(0..) {
            let Stored::Mem(mem) = &slot.stored else { continue };
            let problem = match (param.has_floats != param.has_integers)
                .then(|| mem.has_integer_pixels())
                .flatten()
            {
                Some(true) if param.has_floats => {
                    "has integer pixels, and the kernel takes them for floats"
                }
                Some(false) if param.has_integers => {
                    "has float or normalized pixels, and the kernel takes them for integers"
                }
                _ if param.is_written && mem.mem_flags().contains(MemFlags::READ_ONLY) => {
                    "is a read-only buffer, and the kernel may write to it"
                }
                _ => continue,
            };
            return Err(self.invalid(index, problem));
        }
        Ok(())
    }

    /// `None` if the kernel is not checked.
    pub(super) fn prepare(
        &mut self,
        device: DeviceId,
        range: &NdRange,
    ) -> Result<Option<Prepared>> {
        let Some(checks) = &self.kernel.checks else { return Ok(None) };
        (0..self.arg_count() as u32).try_for_each(|index| self.check_argument(checks, index))?;
        let is_apart = self.check_sharing(checks)?;
        if self.slots.memo.device != Some(device) {
            let (largest, bits) = (device.max_work_group_size()? as u64, device.address_bits()?);
            let memo = &mut *self.slots.memo;
            (memo.device, memo.address_bits, memo.launch.largest_group) =
                (Some(device), bits, largest);
        }
        let range = self.fit_private_memory(checks, device, range)?;
        let is_first = checks.variants.len() == 1 || (is_apart && self.is_proved(checks, &range));
        let (variant, list) = (usize::from(!is_first), &self.slots.list);
        let sizes =
            checks.variants[variant].sizes.iter().map(|&at| list[at as usize].stored.bytes());
        let watched = (checks.variants[variant].may_fault && !range.is_empty()).then(|| {
            let (checks, axes) = (Arc::clone(checks), range.parts().0 as usize);
            let address_bits = self.slots.memo.address_bits;
            Arc::new(move |report: &[u32]| checks.fault(report, axes, address_bits)) as Watched
        });
        Ok(Some(Prepared { variant, sizes: sizes.collect(), range, watched }))
    }

    fn check_argument(&self, checks: &KernelChecks, index: u32) -> Result<()> {
        let (Slot { stored, key, .. }, param) =
            (&self.slots.list[index as usize], checks.params[index as usize]);
        let fits = |param| fit(param, &OwnedArg::untyped(stored.clone())) == Fit::Sure;
        let address = match stored {
            Stored::Unset => return Err(self.invalid(index, "is not set")),
            _ if *key == 0 && !self.param(index).is_some_and(fits) => {
                return Err(
                    self.invalid(index, "was given what a checked kernel cannot take for it")
                );
            }
            Stored::Mem(mem) if param.align > 1 => mem.host_address()?,
            Stored::Resource(resource) => resource.addresses().start,
            _ => 0,
        };
        if !(address as u64).is_multiple_of(param.align.max(1)) {
            let problem = format!("is not aligned to {} bytes, as the kernel needs", param.align);
            return Err(self.invalid(index, problem));
        }
        Ok(())
    }

    /// Refuses constant memory that the launch may write, and tells whether each argument that the
    /// first variant needs alone is so.
    fn check_sharing(&self, checks: &KernelChecks) -> Result<bool> {
        let (list, mut is_apart) = (&self.slots.list, true);
        let bytes = |slot: &Slot| -> Range<usize> {
            match &slot.stored {
                Stored::Resource(resource) => resource.addresses(),
                stored => stored.view().map_or(0..0, |view| view.range().clone()),
            }
        };
        for (index, param) in
            checks.params.iter().enumerate().filter(|it| it.1.is_alone || it.1.is_constant)
        {
            let (own, Some(view)) = (&list[index], list[index].stored.view()) else { continue };
            let conflicts = |&(at, other): &(usize, &Slot)| {
                (at != index && (own.writes || other.writes))
                    && other.stored.view().is_some_and(|it| it.shares_allocation(view))
                    && overlap(&bytes(own), &bytes(other))
            };
            match list.iter().enumerate().find(conflicts) {
                Some(_) if param.is_constant => {
                    let problem =
                        "is constant, and the kernel may write to the same memory through another";
                    return Err(self.invalid(index as u32, problem));
                }
                found => is_apart &= found.is_none(),
            }
        }
        Ok(is_apart)
    }

    /// `range`, with work-groups whose private memory the device has room for.
    fn fit_private_memory(
        &self,
        checks: &KernelChecks,
        device: DeviceId,
        range: &NdRange,
    ) -> Result<NdRange> {
        let Some(limit) = self.kernel.handle.context().private_bytes_of_group() else {
            return Ok(*range);
        };
        let most = limit / checks.private_bytes.max(1);
        match range.local().map(|local| local.iter().product::<usize>() as u64) {
            None if most < self.slots.memo.launch.largest_group.min(range.extent()[0]) => {
                let local =
                    self.kernel.dividing_local_size(device, range.global(), most as usize)?;
                self.fit_private_memory(checks, device, &range.in_groups(local))
            }
            Some(items) if items > most => {
                let (name, bytes) = (&self.kernel.name, checks.private_bytes);
                let problem = format!(
                    "the kernel `{name}` needs {bytes} bytes of private memory for each work-item, so \
                     on this device its work-groups hold at most {most}, not {items}"
                );
                Err(Error::invalid(CALL, problem))
            }
            _ => Ok(*range),
        }
    }

    fn is_proved(&mut self, checks: &KernelChecks, range: &NdRange) -> bool {
        let slots = &mut *self.slots;
        let (list, Memo { launch, findings, .. }) = (&slots.list, &mut *slots.memo);
        let wide = |sizes: [usize; 3]| sizes.map(|size| size as u64);
        (launch.offset, launch.global) = (wide(range.offset()), wide(range.global()));
        launch.local = range.local().map(wide);
        launch.arguments.clear();
        launch
            .arguments
            .extend(checks.arguments.iter().map(|it| number(&list[it.param as usize].stored, it)));
        findings.hold(&checks.proof, launch)
    }
}

/// The number that the proof reads from `stored`.
fn number(stored: &Stored, &Argument { offset, bytes, .. }: &Argument) -> u64 {
    let Stored::Value(all) = stored else { return stored.bytes() };
    let own = all.iter().skip(offset as usize).take(bytes as usize);
    // SAFETY: a value is of an `OclPrm` type, which has no padding.
    let own = own.map(|byte| u64::from(unsafe { byte.assume_init() }));
    let add = |all, byte| all << 8 | byte;
    if cfg!(target_endian = "little") { own.rev().fold(0, add) } else { own.fold(0, add) }
}
