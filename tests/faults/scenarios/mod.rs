//! Short programs that check their results, and together use the whole API.
//!
//! Each fallible call is a `step!`, and must be safe to repeat after an error. The fake's kernels
//! do nothing and its memory is the host's, which is all that the `unsafe` launches here rely on.

mod buffers;
mod devices;
mod events;
mod futures;
mod images;
mod kernels;
mod maps;
mod programs;
mod shared_memory;
mod sharing;
mod speedups;

use ocl_dyn::{Buffer, Context, Queue, Result};

use crate::drivers::Played::{self, *};

pub struct Scenario {
    pub name: &'static str,
    pub run: fn(&Queue) -> Result<()>,
    /// The oldest driver that can run it.
    pub since: Played,
    /// Whether a command of it waits on a user event, or has memory that is freed when it ends.
    pub leaves_work: bool,
}

macro_rules! scenarios {
    ($($run:path: $since:ident, $leaves_work:literal;)*) => {
        static ALL: &[Scenario] = &[$(
            Scenario { name: stringify!($run), run: $run, since: $since, leaves_work: $leaves_work }
        ),*];
    };
}

scenarios! {
    devices::listing: V1_1, false;
    devices::contexts: V1_1, false;
    devices::newer_calls: V3_1, false;
    buffers::transfers: V1_1, false;
    buffers::boxes_and_parts: V1_1, false;
    buffers::several_queues: V1_1, false;
    buffers::host_memory: V1_1, false;
    images::transfers: V1_1, false;
    images::views_and_pipes: V2_0, false;
    events::markers_and_times: V1_1, false;
    events::user_events: V1_1, true;
    events::raw_user_events: V1_1, true;
    events::closures: V1_1, true;
    futures::transfers: V1_1, true;
    futures::pipeline: V1_1, true;
    programs::sources_and_binaries: V1_1, false;
    programs::failed_build: V1_1, false;
    programs::linking: V2_0, false;
    programs::spirv: V1_1, false;
    programs::cache: V2_0, false;
    kernels::launches: V1_1, false;
    kernels::checked_arguments: V2_0, false;
    kernels::work_sizes: V2_0, false;
    kernels::suggested_size: V3_0, false;
    kernels::sequences: V1_1, false;
    maps::buffers: V1_1, false;
    maps::images: V1_1, false;
    maps::futures: V1_1, true;
    shared_memory::coarse: V2_0, true;
    shared_memory::fine: V2_0, true;
    shared_memory::unified: V3_1, true;
    speedups::pinned: V1_1, true;
    speedups::pool: V1_1, true;
    speedups::staging: V1_1, true;
    sharing::raw_handles: V1_1, false;
    sharing::opengl: V1_1, false;
    sharing::direct3d: V3_1, false;
}

/// The scenarios for one driver. OpenCL 3.0 gets only its own, since the rest go as on 3.1.
pub fn of(played: Played) -> Vec<&'static Scenario> {
    let oldest = if played == V3_0 { V3_0 } else { V1_1 };
    ALL.iter().filter(|scenario| (oldest..=played).contains(&scenario.since)).collect()
}

/// A queue in a new context.
pub fn new_queue() -> Result<Queue> {
    another_queue_in(&Context::builder().build()?)
}

fn another_queue_in(context: &Context) -> Result<Queue> {
    Queue::new(context, context.devices()[0], None)
}

fn zeros(queue: &Queue, len: usize) -> Result<Buffer<u32>> {
    Buffer::builder().queue(queue.clone()).len(len).build()
}

fn holding(queue: &Queue, data: &[u32]) -> Result<Buffer<u32>> {
    Buffer::builder().queue(queue.clone()).copy_host_slice(data).build()
}
