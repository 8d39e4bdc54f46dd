//! Which revisions of `cl_khr_command_buffer` are called, and what a replay costs.

use ocl_dyn::{Event, Sequence};
use testkit::{Config, on_fake};

use super::pro_que;
use crate::setup::holding;

#[test]
fn only_known_revisions_are_called_and_the_host_sets_only_what_changed() {
    for (revision, is_known) in [("0.9.4", false), ("0.9.8", true), ("1.0.0", false)] {
        on_fake(Config::new().extensions(&format!("cl_khr_command_buffer@{revision}")), |fake| {
            let pro_que = pro_que();
            let data = holding(&pro_que, &[0u32; 64]);
            let add = pro_que.kernel_builder("add").arg(&data).arg(0).build().unwrap();
            let mut steps = Sequence::builder(&pro_que);
            for amount in [1, 1, 2] {
                add.set_arg(1, amount).and(add.cmd().record(&mut steps)).unwrap();
            }
            let (sequence, mut event) = (steps.build().unwrap(), Event::empty());
            fake.reset_calls();
            // SAFETY: the fake's kernels do nothing.
            unsafe { sequence.cmd().enew(&mut event).enq() }.unwrap();
            let (set, launch) = ("clSetKernelArg", "clEnqueueNDRangeKernel");
            let expected: &[_] = match is_known {
                true => &["clEnqueueCommandBufferKHR"],
                false => &[set, set, launch, launch, set, launch],
            };
            assert_eq!(fake.calls(), expected);
            drop((sequence, event, add, data, pro_que));
            fake.assert_clean();
        });
    }
}
