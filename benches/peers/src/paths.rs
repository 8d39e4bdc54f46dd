//! Every way to move data, beside raw calls and `ocl`.

use std::cell::RefCell;
use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use cl_sys::*;
use ocl_dyn::enums::{ImageChannelDataType, MemObjectType};
use ocl_dyn::{Buffer, BufferPool, Image, Svm, SvmKind};

use crate::measure::{Contender, header, median, medians, time};
use crate::rig::{RawBuffer, Rig, check};
use crate::{Result, patterns, streams};

/// The bytes in a row, and the rows. None is a round number.
pub const SHAPES: [[usize; 2]; 4] = [[1004, 3], [1004, 701], [7684, 1637], [30_724, 6827]];
pub const BUDGET: Duration = Duration::from_millis(250);

/// A row's name, and for each size the microseconds of raw calls, `ocl` and ocl-dyn.
type Table = Vec<(&'static str, Vec<[f64; 3]>)>;

/// The memory of one size.
struct Case<'a> {
    rig: &'a Rig,
    table: &'a mut Table,
    shape: [usize; 2],
    host: &'a RefCell<Vec<u8>>,
}

/// The arguments are the parts to run: `data`, `first`, `pipeline` and `launches`. The default is all.
pub fn run(arguments: &[String]) -> Result {
    let wants = |part: &str| arguments.is_empty() || arguments.iter().any(|it| it == part);
    let rig = &Rig::open()?;
    if wants("data") {
        let mut table = Table::new();
        for shape @ [width, rows] in SHAPES {
            let host = &RefCell::new(vec![1; width * rows]);
            let mut case = Case { rig, table: &mut table, shape, host };
            case.buffers().and_then(|()| case.new_buffers()).and_then(|()| case.images())?;
            case.shared_memory()?;
        }
        print(&table);
    }
    wants("first").then(|| streams::first_write(rig)).transpose()?;
    wants("pipeline").then(|| streams::pipeline(rig)).transpose()?;
    wants("launches").then(|| patterns::run(rig)).transpose().map(drop)
}

fn print(table: &Table) {
    header(&[
        "Raw calls / `ocl` / ocl-dyn",
        "3 kB, µs",
        "0.7 MB, µs",
        "12 MiB, GB/s",
        "200 MiB, GB/s",
    ]);
    for (name, times) in table {
        let cells = times.iter().zip(SHAPES).map(|(times, [width, rows])| {
            let is_rate = width * rows > 1 << 20 && !name.contains("µs");
            let cell = |&micros: &f64| match if is_rate {
                (width * rows) as f64 / micros / 1e3
            } else {
                micros
            } {
                value if value.is_nan() => "-".into(),
                value => format!("{value:.*}", usize::from(value < 100.0)),
            };
            times.iter().map(cell).collect::<Vec<_>>().join(" / ")
        });
        println!("| {name} | {} |", cells.collect::<Vec<_>>().join(" | "));
    }
    println!();
}

impl Case<'_> {
    fn note(&mut self, name: &'static str, times: [f64; 3]) {
        match self.table.iter_mut().find(|(known, _)| *known == name) {
            Some((_, all)) => all.push(times),
            None => self.table.push((name, vec![times])),
        }
    }

    /// Times work that has ended when it returns.
    fn row(&mut self, name: &'static str, contenders: [Contender<'_>; 3]) -> Result {
        medians(BUDGET, contenders).map(|times| self.note(name, times))
    }

    /// Like `row`, where `ocl` has no such way.
    fn pair(&mut self, name: &'static str, contenders: [Contender<'_>; 2]) -> Result {
        medians(BUDGET, contenders).map(|[raw, ours]| self.note(name, [raw, f64::NAN, ours]))
    }

    fn buffers(&mut self) -> Result {
        let Self { rig, host, shape: [width, rows], .. } = *self;
        let len = width * rows;
        let theirs = || {
            ocl::Buffer::<u8>::builder().queue(rig.ocl_queue.clone()).len(len).fill_val(1).build()
        };
        let own = || Buffer::<u8>::builder().queue(rig.queue.clone()).len(len).build();
        let (theirs, their_copy, ours, our_copy) = (theirs()?, theirs()?, own()?, own()?);
        let (queue, mem, start) =
            (rig.raw_queue, theirs.as_ptr(), || host.borrow_mut().as_mut_ptr().cast::<c_void>());
        let landed = |status| check(status).and_then(|()| rig.finish_theirs());
        let ocl_landed = |result: ocl::Result<()>| -> Result {
            Ok(result.and_then(|()| rig.ocl_queue.finish())?)
        };
        let we_landed = |result: ocl_dyn::Result<()>| -> Result {
            Ok(result.and_then(|()| rig.queue.finish())?)
        };
        // SAFETY: the host's memory is as long as the buffer, and each command is waited for.
        let write = |blocking| unsafe {
            clEnqueueWriteBuffer(queue, mem, blocking, 0, len, start(), 0, null(), null_mut())
        };
        // SAFETY: as above.
        let read = |blocking, to| unsafe {
            clEnqueueReadBuffer(queue, mem, blocking, 0, len, to, 0, null(), null_mut())
        };

        self.row(
            "`write`",
            [
                &mut || landed(write(CL_TRUE)),
                &mut || ocl_landed(theirs.write(&*host.borrow()).enq()),
                &mut || we_landed(ours.write(&*host.borrow()).enq()),
            ],
        )?;
        self.row(
            "`read`",
            [
                &mut || check(read(CL_TRUE, start())),
                &mut || Ok(theirs.read(&mut *host.borrow_mut()).enq()?),
                &mut || Ok(ours.read(&mut *host.borrow_mut()).enq()?),
            ],
        )?;
        self.row(
            "`to_vec`",
            [
                &mut || check(read(CL_TRUE, vec![0u8; len].as_mut_ptr().cast())),
                &mut || Ok(theirs.read(&mut vec![0; len]).enq()?),
                &mut || Ok(ours.to_vec().map(drop)?),
            ],
        )?;
        for (writes, names) in [
            (true, ["`write_async`", "The call of `write_async` alone, µs"]),
            (false, ["`read_async`", "The call of `read_async` alone, µs"]),
        ] {
            let (mut raw_calls, mut our_calls) = (Vec::new(), Vec::new());
            let mut raw = || {
                raw_calls.push(time(|| {
                    check(if writes { write(CL_FALSE) } else { read(CL_FALSE, start()) })
                })?);
                rig.finish_theirs()
            };
            let mut started = || {
                let (data, start) = (host.take(), Instant::now());
                let in_flight = if writes { ours.write_async(data) } else { ours.read_async(data) };
                our_calls.push(start.elapsed().as_secs_f64() * 1e6);
                host.replace(in_flight.and_then(|it| it.wait()).map_err(ocl_dyn::Error::from)?);
                Ok(())
            };
            self.pair(names[0], [&mut raw, &mut started])?;
            self.note(names[1], [median(raw_calls), f64::NAN, median(our_calls)]);
        }

        // The box leaves out the first and the last byte of each row.
        let (origin, region) = ([1, 0, 0], [width - 2, rows, 1]);
        let [at, size] = [origin.as_ptr(), region.as_ptr()];
        macro_rules! rectangles {
            ($name:literal, $function:ident, $method:ident, $data:expr) => {
                self.row(
                    $name,
                    [
                        &mut || {
                            // SAFETY: the box lies inside both, and the call blocks.
                            landed(unsafe {
                                $function(
                                    queue,
                                    mem,
                                    CL_TRUE,
                                    at,
                                    at,
                                    size,
                                    width,
                                    0,
                                    width,
                                    0,
                                    start(),
                                    0,
                                    null(),
                                    null_mut(),
                                )
                            })
                        },
                        &mut || {
                            ocl_landed(
                                theirs
                                    .$method($data)
                                    .rect(origin, origin, region, width, 0, width, 0)
                                    .enq(),
                            )
                        },
                        &mut || {
                            we_landed(
                                ours.$method($data)
                                    .rect(origin, origin, region, width, 0, width, 0)
                                    .enq(),
                            )
                        },
                    ],
                )
            };
        }
        rectangles!("Rectangle write", clEnqueueWriteBufferRect, write, &*host.borrow())?;
        rectangles!("Rectangle read", clEnqueueReadBufferRect, read, &mut *host.borrow_mut())?;

        let mut raw_map = || {
            let mut status = 0;
            // SAFETY: the range is the whole buffer, and the pointer is that of the map.
            landed(unsafe {
                let mapped = clEnqueueMapBuffer(
                    queue,
                    mem,
                    CL_TRUE,
                    CL_MAP_READ,
                    0,
                    len,
                    0,
                    null(),
                    null_mut(),
                    &mut status,
                );
                check(status)?;
                clEnqueueUnmapMemObject(queue, mem, mapped, 0, null(), null_mut())
            })
        };
        // SAFETY: nothing else uses the buffer while it is mapped.
        let mut ocl_map = || ocl_landed(unsafe { theirs.map().read().enq() }.map(drop));
        self.row(
            "`map_read`",
            [&mut raw_map, &mut ocl_map, &mut || we_landed(ours.map_read(..).map(drop))],
        )?;
        self.row(
            "`copy`",
            [
                &mut || {
                    // SAFETY: the buffers are equally long.
                    landed(unsafe {
                        clEnqueueCopyBuffer(
                            queue,
                            mem,
                            their_copy.as_ptr(),
                            0,
                            0,
                            len,
                            0,
                            null(),
                            null_mut(),
                        )
                    })
                },
                &mut || ocl_landed(theirs.copy(&their_copy, None, None).enq()),
                &mut || we_landed(ours.copy(&our_copy, None, None).enq()),
            ],
        )?;
        self.row(
            "`fill`",
            [
                &mut || {
                    // SAFETY: the pattern is one byte.
                    landed(unsafe {
                        clEnqueueFillBuffer(queue, mem, start(), 1, 0, len, 0, null(), null_mut())
                    })
                },
                &mut || ocl_landed(theirs.cmd().fill(1, None).enq()),
                &mut || we_landed(ours.cmd().fill(1, None).enq()),
            ],
        )
    }

    /// Each is used by one copy on the device, since a driver may move the data only then.
    fn new_buffers(&mut self) -> Result {
        let Self { rig, host, .. } = *self;
        let (host, pool) = (&host.borrow()[..], BufferPool::new(&rig.queue)?);
        let their_byte =
            ocl::Buffer::<u8>::builder().queue(rig.ocl_queue.clone()).len(1).build()?;
        let our_byte = Buffer::<u8>::builder().queue(rig.queue.clone()).len(1).build()?;
        let used = |mem| {
            // SAFETY: both buffers have that byte.
            check(unsafe {
                clEnqueueCopyBuffer(
                    rig.raw_queue,
                    mem,
                    their_byte.as_ptr(),
                    0,
                    0,
                    1,
                    0,
                    null(),
                    null_mut(),
                )
            })?;
            rig.finish_theirs()
        };
        let we_used = |buffer: Buffer<u8>| {
            Ok(buffer.copy(&our_byte, None, Some(1)).enq().and_then(|()| rig.queue.finish())?)
        };
        let mut raw = || {
            let (mut status, data) = (0, host.as_ptr().cast_mut().cast());
            // SAFETY: the driver only reads the data.
            let mem = unsafe {
                clCreateBuffer(rig.raw_context, CL_MEM_COPY_HOST_PTR, host.len(), data, &mut status)
            };
            let buffer = check(status).map(|()| RawBuffer(mem))?;
            used(buffer.0)
        };
        let mut ocl = || {
            used(
                ocl::Buffer::builder()
                    .queue(rig.ocl_queue.clone())
                    .len(host.len())
                    .copy_host_slice(host)
                    .build()?
                    .as_ptr(),
            )
        };
        let mut ours =
            || we_used(Buffer::builder().queue(rig.queue.clone()).copy_host_slice(host).build()?);
        self.row("`copy_host_slice`", [&mut raw, &mut ocl, &mut ours])?;
        self.pair(
            "`create_buffer_from_slice`",
            [&mut raw, &mut || we_used(pool.create_buffer_from_slice(host)?)],
        )
    }

    fn images(&mut self) -> Result {
        let Self { rig, host, shape: [width, rows], .. } = *self;
        let (origin, region) = ([0; 3], [width / 4, rows, 1]);
        let ours =
            Image::<u8>::builder().queue(rig.queue.clone()).image_type(MemObjectType::Image2d);
        let ours = ours.channel_data_type(ImageChannelDataType::UnormInt8).dims(region).build()?;
        let theirs = ocl::Image::<u8>::builder()
            .queue(rig.ocl_queue.clone())
            .image_type(ocl::enums::MemObjectType::Image2d);
        let theirs = theirs
            .channel_data_type(ocl::enums::ImageChannelDataType::UnormInt8)
            .dims(region)
            .build()?;
        macro_rules! images {
            ($name:literal, $function:ident, $method:ident, $data:expr) => {
                self.row(
                    $name,
                    [
                        &mut || {
                            let (at, size, data) = (
                                origin.as_ptr(),
                                region.as_ptr(),
                                host.borrow_mut().as_mut_ptr().cast(),
                            );
                            // SAFETY: the host's memory holds the image, and the call blocks.
                            check(unsafe {
                                $function(
                                    rig.raw_queue,
                                    theirs.as_ptr(),
                                    CL_TRUE,
                                    at,
                                    size,
                                    0,
                                    0,
                                    data,
                                    0,
                                    null(),
                                    null_mut(),
                                )
                            })?;
                            rig.finish_theirs()
                        },
                        &mut || {
                            Ok(theirs.$method($data).enq().and_then(|()| rig.ocl_queue.finish())?)
                        },
                        &mut || Ok(ours.$method($data).enq().and_then(|()| rig.queue.finish())?),
                    ],
                )
            };
        }
        images!("Image write", clEnqueueWriteImage, write, &host.borrow())?;
        images!("Image read", clEnqueueReadImage, read, &mut host.borrow_mut())
    }

    fn shared_memory(&mut self) -> Result {
        let Self { rig, host, .. } = *self;
        if !rig.queue.device().supports_svm_kind(SvmKind::Coarse) {
            return Ok(());
        }
        let len = host.borrow().len();
        let (ours, theirs) = (
            Svm::<u8>::new(&rig.queue, SvmKind::Coarse, len)?,
            Svm::<u8>::new(&rig.queue, SvmKind::Coarse, len)?,
        );
        let (shared, data): (*mut c_void, *mut c_void) =
            (theirs.as_ptr().cast(), host.borrow_mut().as_mut_ptr().cast());
        let raw = |to, from| {
            // SAFETY: both sides have `len` bytes, and the call blocks.
            check(unsafe {
                clEnqueueSVMMemcpy(rig.raw_queue, CL_TRUE, to, from, len, 0, null(), null_mut())
            })
        };
        self.pair(
            "SVM write",
            [&mut || raw(shared, data).and_then(|()| rig.finish_theirs()), &mut || {
                Ok(ours.write(&host.borrow()).enq().and_then(|()| rig.queue.finish())?)
            }],
        )?;
        self.pair(
            "SVM read",
            [&mut || raw(data, shared), &mut || Ok(ours.read(&mut host.borrow_mut()).enq()?)],
        )
    }
}
