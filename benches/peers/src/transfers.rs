//! Reads and writes of every size, of ordinary and of pinned memory.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::ptr::{null, null_mut};
use std::time::Duration;

use cl_sys::{CL_TRUE, clEnqueueReadBuffer, clEnqueueWriteBuffer};
use ocl_dyn::{Buffer, PinnedBuffer};

use crate::Result;
use crate::measure::{header, medians, row, size_label};
use crate::rig::{Rig, check};

pub const DIRECTIONS: [&str; 2] = ["Write", "Read"];
pub const COLUMNS: [&str; 7] = [
    "raw",
    "ocl",
    "opencl3",
    "ocl-dyn",
    "raw, pinned",
    "ocl-dyn, pinned",
    "ocl-dyn, pinned, async",
];
const BUDGET: Duration = Duration::from_millis(150);

/// One buffer of the driver, and the direction in which it is transferred.
struct Link<'a> {
    rig: &'a Rig,
    writes: bool,
    ours: Buffer<u8>,
    theirs: ocl::Buffer<u8>,
}

/// Takes the largest size as a power of two, 30 by default.
pub fn run(arguments: &[String]) -> Result {
    let largest = arguments.first().map_or(Ok(30), |text| text.parse::<u32>())?;
    let rig = Rig::open()?;
    for (direction, writes) in DIRECTIONS.into_iter().zip([true, false]) {
        header(&[&[format!("{direction}, µs").as_str()], &COLUMNS[..]].concat());
        let mut over = Vec::new();
        for bytes in (2..=largest).map(|power| 1 << power) {
            let theirs = ocl::Buffer::builder().queue(rig.ocl_queue.clone()).len(bytes).build()?;
            // SAFETY: the buffer is live, is written before it is read, and each use is waited for.
            let ours = unsafe { Buffer::retain_raw(theirs.as_ptr(), Some(rig.queue.clone())) }?;
            let link = Link { rig: &rig, writes, ours, theirs };
            let (ordinary, pinned) = (link.ordinary()?, link.pinned()?);
            row(&size_label(bytes), &[&ordinary[..], &pinned].concat());
            let is_over = |raw: f64, ours: f64| ours - raw > (0.05 * raw).max(3.0);
            if is_over(ordinary[0], ordinary[3]) || is_over(pinned[0], pinned[1]) {
                over.push(size_label(bytes));
            }
        }
        let over = if over.is_empty() { "no size".into() } else { over.join(", ") };
        println!("\nBlocking, ocl-dyn is over both 5% and 3 µs slower than raw at: {over}.\n");
    }
    Ok(())
}

impl Link<'_> {
    fn ordinary(&self) -> Result<[f64; 4]> {
        let host = RefCell::new(vec![0; self.ours.len()]);
        self.verify(&mut host.borrow_mut())?;
        let mut cl3 = ManuallyDrop::new(opencl3::memory::Buffer::new(self.theirs.as_ptr()));
        let mut with_ocl = || {
            let host = &mut host.borrow_mut()[..];
            match self.writes {
                true => self.theirs.write(&*host).enq()?,
                false => self.theirs.read(host).enq()?,
            }
            self.land()
        };
        let mut with_opencl3 = || {
            let (queue, host) = (&self.rig.cl3_queue, &mut host.borrow_mut()[..]);
            // SAFETY: the calls block, and the slice is as long as the buffer.
            unsafe {
                match self.writes {
                    true => queue.enqueue_write_buffer(&mut cl3, CL_TRUE, 0, host, &[])?,
                    false => queue.enqueue_read_buffer(&cl3, CL_TRUE, 0, host, &[])?,
                }
            };
            self.land()
        };
        let mut raw = || self.raw(&mut host.borrow_mut());
        let mut ours = || self.blocking(&mut host.borrow_mut());
        medians(BUDGET, [&mut raw, &mut with_ocl, &mut with_opencl3, &mut ours])
    }

    fn pinned(&self) -> Result<[f64; 3]> {
        const LOST: &str = "an async transfer failed";
        let mut host = PinnedBuffer::new(&self.rig.queue, self.ours.len())?;
        self.verify(&mut host)?;
        let host = RefCell::new(Some(host));
        let mut raw = || self.raw(host.borrow_mut().as_mut().ok_or(LOST)?);
        let mut ours = || self.blocking(host.borrow_mut().as_mut().ok_or(LOST)?);
        let mut started = || {
            let owned = host.take().ok_or(LOST)?;
            let in_flight = match self.writes {
                true => self.ours.write_async(owned),
                false => self.ours.read_async(owned),
            };
            host.replace(Some(in_flight.and_then(|it| it.wait()).map_err(ocl_dyn::Error::from)?));
            Ok(())
        };
        medians(BUDGET, [&mut raw, &mut ours, &mut started])
    }

    /// Checks a round trip, which also gives every page of `host` and of the buffer its memory.
    fn verify(&self, host: &mut [u8]) -> Result {
        let value = |index: usize| (index ^ index >> 11 ^ index >> 19) as u8;
        host.iter_mut().enumerate().for_each(|(index, byte)| *byte = value(index));
        self.ours.write(&*host).enq()?;
        host.fill(0);
        self.ours.read(&mut *host).enq()?;
        let same =
            host.iter().enumerate().fold(true, |same, (at, &byte)| same & (byte == value(at)));
        if same { Ok(()) } else { Err("the bytes came back changed".into()) }
    }

    fn blocking(&self, host: &mut [u8]) -> Result {
        Ok(match self.writes {
            true => self.ours.write(&*host).enq().and_then(|()| self.rig.queue.finish()),
            false => self.ours.read(host).enq(),
        }?)
    }

    fn raw(&self, host: &mut [u8]) -> Result {
        let (queue, mem) = (self.rig.raw_queue, self.theirs.as_ptr());
        let (len, host, waits, event) = (host.len(), host.as_mut_ptr().cast(), null(), null_mut());
        // SAFETY: the calls block, and the slice is as long as the buffer.
        check(unsafe {
            match self.writes {
                true => clEnqueueWriteBuffer(queue, mem, CL_TRUE, 0, len, host, 0, waits, event),
                false => clEnqueueReadBuffer(queue, mem, CL_TRUE, 0, len, host, 0, waits, event),
            }
        })?;
        self.land()
    }

    /// A blocking write may return before the device has the data.
    fn land(&self) -> Result {
        if self.writes { self.rig.finish_theirs() } else { Ok(()) }
    }
}
