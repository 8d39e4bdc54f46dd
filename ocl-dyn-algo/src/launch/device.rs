//! What is kept for a queue: how its device likes the work divided, and its scratch memory.

use std::sync::OnceLock;

use ocl_dyn::core::{self, Mem, MemPool, Submission};
use ocl_dyn::flags::{DeviceFpConfig, DeviceType};
use ocl_dyn::{Buffer, OclPrm, Queue, Result};

/// The work-items in a group of the [`Parallel`](Layout::Parallel) layout.
pub(crate) const LANES: usize = 256;
/// The local memory that the `Parallel` layout needs, and the most that it uses.
const LOCAL_BYTES: [u64; 2] = [32 << 10, 48 << 10];
/// `CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV`
const NVIDIA_GENERATION: u32 = 0x4000;

/// How a work-group goes through its part of the data. Only tests choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// It is one work-item with loops, as a processor likes it.
    Serial,
    /// Its work-items use neighbouring elements, and meet in local memory.
    Parallel,
}

#[derive(Default)]
struct Slot(OnceLock<Kept>);

pub(crate) struct Kept {
    pub layout: Layout,
    pub compute_units: usize,
    pub local_bytes: usize,
    /// The size of the work-groups of a kernel that uses no local memory.
    pub free_group: usize,
    /// Whether it has NVIDIA's instructions for the 32 work-items of a warp.
    pub has_warps: bool,
    pub has_doubles: bool,
    pub options: &'static str,
    pool: MemPool,
}

impl Kept {
    fn new(queue: &Queue, layout: Option<Layout>) -> Result<Self> {
        let device = queue.device_id();
        let largest_group = device.max_work_group_size()?.min(device.max_work_item_sizes()?[0]);
        let (local_bytes, kind) = (device.local_mem_size()?, device.device_type()?);
        // llvmpipe computes work-items side by side, and cuts a long loop short.
        let is_processor = kind.contains(DeviceType::CPU)
            && !kind.contains(DeviceType::GPU)
            && !device.cuts_long_loops_short();
        let is_serial = is_processor || largest_group < LANES || local_bytes < LOCAL_BYTES[0];
        let has_warps = device.has_extension("cl_nv_device_attribute_query")
            && device
                .info_raw(NVIDIA_GENERATION)?
                .try_into()
                .is_ok_and(|it| u32::from_ne_bytes(it) >= 7);
        let rounds_well =
            device.single_fp_config()?.contains(DeviceFpConfig::CORRECTLY_ROUNDED_DIVIDE_SQRT);
        Ok(Self {
            layout: layout.unwrap_or(if is_serial { Layout::Serial } else { Layout::Parallel }),
            compute_units: (device.max_compute_units()? as usize).max(1),
            local_bytes: local_bytes.min(LOCAL_BYTES[1]) as usize,
            free_group: largest_group.min(LANES),
            has_warps: has_warps && layout.is_none(),
            has_doubles: device.supports_fp64(),
            options: if rounds_well { "-cl-fp32-correctly-rounded-divide-sqrt" } else { "" },
            pool: MemPool::new(queue.as_context())?,
        })
    }
}

/// A queue, with what is kept for it.
#[derive(Clone, Copy)]
pub(crate) struct Device<'q> {
    pub queue: &'q Queue,
    kept: &'q Kept,
}

impl std::ops::Deref for Device<'_> {
    type Target = Kept;

    fn deref(&self) -> &Kept {
        self.kept
    }
}

impl<'q> Device<'q> {
    pub fn new(queue: &'q Queue) -> Result<Self> {
        Self::with_layout(queue, None)
    }

    fn with_layout(queue: &'q Queue, layout: Option<Layout>) -> Result<Self> {
        let slot = &queue.slot::<Slot>().0;
        let kept = match slot.get() {
            Some(kept) => kept,
            None => Kept::new(queue, layout).map(|kept| slot.get_or_init(|| kept))?,
        };
        Ok(Self { queue, kept })
    }

    /// That of a buffer's default queue.
    pub fn of(queue: Option<&'q Queue>) -> Result<Self> {
        let problem = "it has no default queue to run on; give it one with `set_default_queue`";
        Self::new(queue.ok_or_else(|| core::Error::invalid("a buffer", problem))?)
    }

    pub fn is_serial(&self) -> bool {
        self.layout == Layout::Serial
    }

    /// The size of the work-groups of a kernel that uses local memory.
    pub fn group(&self) -> usize {
        if self.is_serial() { 1 } else { LANES }
    }

    /// Memory from the pool. It is zeroed only if its first use is not as a kernel's output.
    pub fn memory(&self, len: usize, element_size: usize) -> Result<Mem> {
        Ok(self.pool.zeroed::<u8>(self.queue, len.saturating_mul(element_size))?)
    }

    pub fn buffer<T: OclPrm>(&self, memory: Mem) -> Result<Buffer<T>> {
        Buffer::from_core(memory, Some(self.queue.clone()))
    }

    /// Copies the first `bytes` of `from`.
    pub fn copy(&self, from: &Mem, to: &Mem, bytes: usize) -> Result<()> {
        Ok(from.copy_to::<u8>(Submission::on(self.queue), 0, to, 0, bytes).map(drop)?)
    }

    /// The length of the runs into which a kernel that loops should cut `len` elements: a multiple of
    /// `step`, and few enough for sums of 32 of them to fit 32 bits.
    pub fn run_length(&self, len: usize, step: usize) -> usize {
        let (runs, least) = match self.layout {
            Layout::Serial => (4 * self.compute_units, 1 << 15),
            // Each compute unit gets a number that divides well. With few, loops stay short.
            Layout::Parallel => ((12 * self.compute_units).max(len >> 18), 1),
        };
        len.div_ceil(runs).clamp(least, 1 << 26).next_multiple_of(step)
    }
}

/// The pool from which the algorithms on `queue` take their scratch memory and their results.
///
/// It keeps up to a quarter of the device's memory until the queue is dropped, and gives that up when
/// the device runs out. Use this to set another limit, or to free it sooner.
pub fn scratch_pool(queue: &Queue) -> Result<MemPool> {
    Ok(Device::new(queue)?.pool.clone())
}

/// Makes a queue that has run no algorithm yet use `layout`, and no vendor's instructions.
pub fn force_layout(queue: &Queue, layout: Layout) -> Result<()> {
    Device::with_layout(queue, Some(layout)).map(drop)
}
