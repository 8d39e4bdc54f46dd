//! Building a kernel once for each context, and launching it.

use std::sync::Arc;

use ocl_dyn::core::{self, ArgVal, DeviceId, KernelGuard, Mem, NdRange, Submission};
use ocl_dyn::{KernelFault, Program, Queue, Result};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{Device, Source};

/// How many kernels a context keeps. Past that they are dropped, and come from the program cache again.
const MOST_KERNELS: usize = 1024;

/// A kernel's name and text. Its parameters are its own, then `PARAMETERS`, then any report.
#[derive(Clone, Copy)]
pub(crate) struct Template {
    pub name: &'static str,
    pub files: &'static [(&'static str, &'static str)],
}

/// The template of the kernel `$name`, whose text is in the files of `kernels/` with these names.
macro_rules! template {
    ($name:literal in $($file:literal),+) => {
        $crate::launch::Template {
            name: $name,
            files: &[$(($file, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/kernels/", $file)))),+],
        }
    };
}
pub(crate) use template;

#[derive(Clone, Copy)]
pub(crate) enum Argument<'a> {
    Number(usize),
    /// Memory that the kernel may read, or null.
    Memory(Option<&'a Mem>),
    /// Memory that the kernel does not read, and of which only what it writes is ever read.
    Output(&'a Mem),
}

/// What an index that the kernel reports was out of.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub method: &'static str,
    pub name: &'static str,
    pub len: usize,
    pub is_write: bool,
}

impl Bounds {
    /// Reads what `report_index` in `common.cl` writes.
    fn fault(self, report: &[u32]) -> Option<KernelFault> {
        let long = |at: usize| u64::from(report[at + 1]) << 32 | u64::from(report[at]);
        let Self { method, name, len, is_write } = self;
        (report[0] != 0).then(|| {
            KernelFault::out_of_bounds(method, is_write, name, long(1) as i64, len as u64, long(3))
        })
    }
}

/// Each kernel by its device, its name and its source. It is `None` while its first user builds it.
#[derive(Default)]
struct Kernels(Mutex<FxHashMap<(DeviceId, &'static str, String), Entry>>);

type Entry = Arc<Mutex<Option<core::Kernel>>>;

/// A kernel that has been built, with the buffers and constants of its expressions.
pub(crate) struct Prepared<'q> {
    queue: &'q Queue,
    kernel: core::Kernel,
    source: Source,
    group: usize,
}

impl Prepared<'_> {
    /// Launches `groups` work-groups.
    ///
    /// # Safety
    /// With these arguments and sizes the kernel stays inside its memory, whatever that holds. It has
    /// the parameters of a report if there are `bounds`.
    pub unsafe fn launch(
        &self,
        groups: usize,
        own: &[Argument<'_>],
        bounds: Option<Bounds>,
    ) -> Result<()> {
        let Self { kernel, source, group, .. } = self;
        let range = NdRange::new(&[groups.saturating_mul(*group)], Some(&[*group]), None)?;
        let buffers = source.buffers.iter().map(|(_, buffer)| Argument::Memory(Some(buffer)));
        let all = own.iter().copied().chain(buffers).zip(0..);
        let mut guard = kernel.lock();
        let launch = |guard: &mut KernelGuard<'_>| {
            all.clone().try_for_each(|(argument, index)| match argument {
                Argument::Number(number) => guard.set_value(index, &(number as u64)),
                Argument::Memory(memory) => {
                    guard.set_arg(index, memory.map_or_else(ArgVal::mem_null, ArgVal::mem))
                }
                // SAFETY: the variant says so.
                Argument::Output(memory) => unsafe { guard.set_output(index, memory) },
            })?;
            let first = (own.len() + source.buffers.len()) as u32;
            source
                .constants
                .iter()
                .zip(first..)
                .try_for_each(|(value, index)| guard.set_value(index, value))?;
            let on = Submission::on(self.queue);
            // SAFETY: the caller's promise. A report is written only for a fault.
            unsafe {
                match bounds {
                    Some(bounds) => {
                        guard.launch_reporting(on, &range, move |report| bounds.fault(report))
                    }
                    None => guard.launch(on, &range),
                }
            }
        };
        let launched = launch(&mut guard);
        // Otherwise the kernel would keep the memory, and through that the context that keeps the kernel.
        guard.unset_memory();
        Ok(launched.map(drop)?)
    }
}

impl<'q> Device<'q> {
    /// The kernel for work-groups of `group` work-items, which it knows as `GROUP`.
    pub(crate) fn prepare(
        &self,
        template: Template,
        mut source: Source,
        group: usize,
    ) -> Result<Prepared<'q>> {
        let kernel = self.kernel(template, source.define("GROUP", group))?;
        Ok(Prepared { queue: self.queue, kernel, source, group })
    }

    fn kernel(&self, template: Template, source: &Source) -> Result<core::Kernel> {
        let (context, device) = (self.queue.as_context(), self.queue.device_id());
        let mut kernels = context.slot::<Kernels>().0.lock();
        let dropped = (kernels.len() > MOST_KERNELS).then(|| std::mem::take(&mut *kernels));
        let entry =
            kernels.entry((device, template.name, source.text.clone())).or_default().clone();
        drop((kernels, dropped));

        let mut entry = entry.lock();
        if let Some(kernel) = &*entry {
            return Ok(kernel.clone());
        }
        if source.uses_doubles && !self.has_doubles {
            return Err(core::Error::unsupported(
                "computing with `f64`",
                "the device has no doubles",
            )
            .into());
        }
        let mut builder = Program::builder();
        builder
            .src(source.lists())
            .src_named("common.cl", include_str!("../kernels/common.cl"))
            .src(&source.text);
        for &(name, text) in template.files {
            builder.src_named(name, text);
        }
        builder.cmplr_opt("-w").cmplr_opt(self.options).devices(self.queue.device());
        let program = builder.build(&context.detached().into())?;
        Ok(entry.insert(core::Kernel::new(&program, template.name)?).clone())
    }
}
