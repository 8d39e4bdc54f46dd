//! A memory object that is known to be a pipe, and its queries.

use std::ops::Deref;
use std::ptr;

use crate::base::error::create;
use crate::base::ffi::{self, Function};
use crate::base::{Error, MemFlags, MemObjectType, Result};
use crate::device::Context;
use crate::device::handle::{Handle, Kind};
use crate::device::info::info_table;
use crate::memory::Mem;
use crate::memory::buffer::Facts;

const CALL: &str = "clCreatePipe";

/// A queue of packets that only kernels can read and write. Clones share it.
#[derive(Clone, Debug)]
pub struct Pipe(Mem);

impl Pipe {
    /// An empty pipe with room for `max_packets` of `packet_size` bytes.
    pub fn new(context: &Context, packet_size: usize, max_packets: usize) -> Result<Self> {
        context.require(Function::clCreatePipe)?;
        let mut limit = None;
        for device in context.device_ids() {
            limit =
                limit.max(device.has_pipes()?.then(|| device.pipe_max_packet_size()).transpose()?);
        }
        let limit =
            limit.ok_or_else(|| Error::unsupported(CALL, "no device of the context has pipes"))?;

        let refuse = |rule: &str| {
            Error::invalid(CALL, format!("{max_packets} packets of {packet_size} bytes: {rule}"))
        };
        let packet = u32::try_from(packet_size).ok().filter(|size| (1..=limit).contains(size));
        let packet = packet.ok_or_else(|| refuse(&format!("a packet has 1 to {limit} bytes")))?;
        // Drivers multiply the two as they are given, in 32 bits.
        let size = u32::try_from(max_packets).ok().and_then(|count| count.checked_mul(packet));
        let size = size.filter(|size| (1..1 << 31).contains(size));
        let size =
            size.ok_or_else(|| refuse("a pipe holds at least one packet, and less than 2 GiB"))?;

        let flags = MemFlags::READ_WRITE | MemFlags::HOST_NO_ACCESS;
        // SAFETY: the context is live and has pipes, and the new pipe's reference is ours.
        let handle = unsafe {
            let raw = create(CALL, |status| {
                ffi::clCreatePipe(
                    context.as_ptr(),
                    flags.bits(),
                    packet,
                    size / packet,
                    ptr::null(),
                    status,
                )
            });
            Handle::adopt(Kind::Mem, raw?, context)
        };
        let facts = Facts { kind: MemObjectType::Pipe, flags, image: None };
        Ok(Self(Mem::root(handle, facts, size as usize, None)))
    }
}

impl Deref for Pipe {
    type Target = Mem;

    #[inline]
    fn deref(&self) -> &Mem {
        &self.0
    }
}

info_table! {
    /// What can be asked about a pipe.
    PipeInfo => PipeInfoResult;
    Pipe::info() = |pipe| clGetPipeInfo(pipe.raw()), gate pipe.context();

    /// The size of a packet in bytes.
    PacketSize(u32) = CL_PIPE_PACKET_SIZE, fn packet_size;
    /// How many packets it has room for.
    MaxPackets(u32) = CL_PIPE_MAX_PACKETS, fn max_packets;
    /// The list of properties that it was made with.
    Properties(Vec<isize>) = CL_PIPE_PROPERTIES, since V3_0;
}
