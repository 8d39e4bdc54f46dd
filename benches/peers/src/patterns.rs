//! Everyday ways to start work, beside raw calls and `ocl`.

use std::ptr::{self, null, null_mut};
use std::time::Duration;

use cl_sys::*;
use ocl_dyn::{Buffer, CommandQueueProperties, Kernel, Program, Queue};

use crate::Result;
use crate::measure::{header, medians, row};
use crate::rig::{Rig, check};

const SOURCE: &str = "kernel void next(global uint* x) { x[get_global_id(0)] += 1; }";
const LEN: usize = 256;
const BATCH: usize = 200;

/// One round of a pattern, given its number.
type Round<'a> = &'a mut dyn FnMut(usize) -> Result;

pub fn run(rig: &Rig) -> Result {
    let (context, device) = (rig.queue.context(), rig.queue.device());
    let loose = device
        .supports_out_of_order_queues()
        .then_some(CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE);
    let ours = [
        rig.queue.clone(),
        Queue::new(&context, device, None)?,
        Queue::new(&context, device, loose)?,
    ];
    let program = Program::builder().src(SOURCE).build(&context)?;
    let new = || Buffer::<u32>::builder().queue(rig.queue.clone()).len(LEN).build();
    let kernel = |buffer| {
        Kernel::builder()
            .program(&program)
            .name("next")
            .queue(rig.queue.clone())
            .global_work_size(LEN)
            .arg(buffer)
            .build()
    };

    let another =
        |properties| ocl::Queue::new(&rig.ocl_queue.context(), rig.ocl_queue.device(), properties);
    let theirs = [
        rig.ocl_queue.clone(),
        another(None)?,
        another(loose.map(|_| ocl::flags::QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))?,
    ];
    let ocl_new = || ocl::Buffer::<u32>::builder().queue(rig.ocl_queue.clone()).len(LEN).build();
    let (ocl_program, ocl_buffer) =
        (ocl::Program::builder().src(SOURCE).build(&rig.ocl_queue.context())?, ocl_new()?);
    let mut ocl = ocl::Kernel::builder();
    let ocl = ocl
        .program(&ocl_program)
        .name("next")
        .queue(rig.ocl_queue.clone())
        .global_work_size(LEN)
        .arg(&ocl_buffer)
        .build()?;
    // SAFETY: the objects are live, and there is one work-item for each element.
    let raw = |queue: usize, after: cl_event, event: *mut cl_event| unsafe {
        let (count, list) = if after.is_null() { (0, null()) } else { (1, ptr::from_ref(&after)) };
        check(clEnqueueNDRangeKernel(
            theirs[queue].as_ptr(),
            ocl.as_ptr(),
            1,
            null(),
            &LEN,
            null(),
            count,
            list,
            event,
        ))
    };

    header(&["µs for each", "Raw calls", "`ocl`", "ocl-dyn", "Over `ocl`"]);
    let pattern = |name: &str, rounds: [Round<'_>; 3]| -> Result {
        let (ours, theirs) = (&ours, &theirs);
        let [mut a, mut b, mut c] = rounds.map(|round| {
            move || {
                (0..BATCH).try_for_each(&mut *round)?;
                ours.iter().try_for_each(Queue::finish)?;
                Ok(theirs.iter().try_for_each(ocl::Queue::finish)?)
            }
        });
        let [raw, ocl, ours] = medians(Duration::from_millis(600), [&mut a, &mut b, &mut c])?
            .map(|it| it / BATCH as f64);
        row(name, &[raw, ocl, ours, ours / ocl]);
        Ok(())
    };
    let plain = |queue| raw(queue, null_mut(), null_mut());

    // SAFETY: every launch has one work-item for each element of its buffer, and each raw event is
    // released once.
    unsafe {
        let own = kernel(new()?)?;
        pattern("A launch", [&mut |_| plain(0), &mut |_| Ok(ocl.enq()?), &mut |_| Ok(own.enq()?)])?;
        own.cmd().queue(&ours[1]).enq()?;
        pattern(
            "A launch on memory that a second queue once used",
            [&mut |_| plain(0), &mut |_| Ok(ocl.enq()?), &mut |_| Ok(own.enq()?)],
        )?;

        let (mut raw_last, mut ocl_last): (cl_event, _) = (null_mut(), None);
        pattern(
            "Launches on one buffer that alternate between queues",
            [
                &mut |round| {
                    let earlier = raw_last;
                    raw(round % 2, earlier, &mut raw_last)?;
                    if earlier.is_null() { Ok(()) } else { check(clReleaseEvent(earlier)) }
                },
                &mut |round| {
                    let mut event = ocl::Event::empty();
                    ocl.cmd()
                        .queue(&theirs[round % 2])
                        .ewait(ocl_last.as_ref())
                        .enew(&mut event)
                        .enq()?;
                    ocl_last = Some(event);
                    Ok(())
                },
                &mut |round| Ok(own.cmd().queue(&ours[round % 2]).enq()?),
            ],
        )?;
        check(clReleaseEvent(raw_last))?;

        for (name, queue) in
            [("A launch and a wait", 0), ("A launch and a wait on an out-of-order queue", 2)]
        {
            if queue == 2 && loose.is_none() {
                continue;
            }
            let own = kernel(new()?)?;
            pattern(
                name,
                [
                    &mut |_| plain(queue).and_then(|()| check(clFinish(theirs[queue].as_ptr()))),
                    &mut |_| {
                        Ok(ocl
                            .cmd()
                            .queue(&theirs[queue])
                            .enq()
                            .and_then(|()| theirs[queue].finish())?)
                    },
                    &mut |_| {
                        Ok(own
                            .cmd()
                            .queue(&ours[queue])
                            .enq()
                            .and_then(|()| ours[queue].finish())?)
                    },
                ],
            )?;
        }
        pattern(
            "A new 1 KiB buffer, a launch and a drop",
            [
                &mut |_| {
                    let buffer = rig.raw_buffer(CL_MEM_READ_WRITE, 4 * LEN)?;
                    check(clSetKernelArg(
                        ocl.as_ptr(),
                        0,
                        size_of::<cl_mem>(),
                        ptr::from_ref(&buffer.0).cast(),
                    ))?;
                    plain(0)
                },
                &mut |_| {
                    let buffer = ocl_new()?;
                    Ok(ocl.set_arg(0, &buffer).and_then(|()| ocl.enq())?)
                },
                &mut |_| Ok(own.launch((&new()?,))?),
            ],
        )
    }
}
