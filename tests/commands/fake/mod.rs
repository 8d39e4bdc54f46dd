//! What only the fake driver can show: calls, references and old versions.

mod calls;
mod command_buffers;
mod exit;
mod failures;
mod held;
mod old_drivers;
mod references;

use ocl_dyn::ProQue;

const SOURCE: &str = "
    kernel void add(global uint* data, uint step) {}
    kernel void blend(global uint* out, global const uint* in, uint key) {}";

fn pro_que() -> ProQue {
    ProQue::builder().src(SOURCE).dims(64).build().unwrap()
}
