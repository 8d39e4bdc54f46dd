//! Buffers, sub-buffers and pipes, and what all memory objects share.

use super::image::Image;
use super::prelude::*;
use crate::bytes::Allocation;
use crate::device_info::ALIGNMENT;

pub(crate) struct Memory {
    pub address: usize,
    pub size: usize,
    pub flags: u64,
    /// `None` if the bytes are the host's, or another object's.
    pub allocation: Option<Allocation>,
    pub image: Option<Image>,
    /// The addresses that are mapped.
    pub maps: Vec<usize>,
}

impl Memory {
    pub fn at(address: usize, size: usize, flags: u64) -> Self {
        Self { address, size, flags, allocation: None, image: None, maps: Vec::new() }
    }

    pub fn owning(allocation: Allocation, flags: u64) -> Self {
        let borrowed = Self::at(allocation.address, allocation.layout.size(), flags);
        Self { allocation: Some(allocation), ..borrowed }
    }

    pub fn owned_bytes(&self) -> usize {
        self.allocation.as_ref().map_or(0, |allocation| allocation.layout.size())
    }
}

impl Driver {
    /// The bytes of a new buffer or image. The caller sees to `CL_MEM_COPY_HOST_PTR`.
    pub fn storage(
        &mut self,
        context: Handle,
        flags: u64,
        size: usize,
        host: usize,
    ) -> Result<Memory> {
        self.context(context)?;
        let exclusive = [
            CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY,
            CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS,
            CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR,
            CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR,
        ];
        ensure(exclusive.iter().all(|set| (flags & set).count_ones() <= 1), CL_INVALID_VALUE)?;
        let platform = self.held(context).platform;
        let known = self.platforms[platform].config.version >= (1, 2) || flags & exclusive[1] == 0;
        ensure(known, CL_INVALID_VALUE)?;
        ensure((host != 0) == (flags & exclusive[2] != 0), CL_INVALID_HOST_PTR)?;
        ensure(size > 0, CL_INVALID_BUFFER_SIZE)?;
        if flags & CL_MEM_USE_HOST_PTR != 0 {
            return Ok(Memory::at(host, size, flags));
        }
        Ok(Memory::owning(self.allocate(size, 0)?, flags))
    }

    /// `parent` is the context, or the buffer whose bytes these are.
    pub fn create_memory(
        &mut self,
        parent: Handle,
        kind: u32,
        memory: Memory,
        mut answers: Answers,
    ) -> Handle {
        let context = self.held(parent).context;
        answers.extend(answers![
            CL_MEM_TYPE => kind,
            CL_MEM_FLAGS => memory.flags,
            CL_MEM_SIZE => memory.size,
            CL_MEM_HOST_PTR => if memory.flags & CL_MEM_USE_HOST_PTR != 0 { memory.address } else { 0 },
            CL_MEM_CONTEXT => context,
            CL_MEM_ASSOCIATED_MEMOBJECT => if parent == context { Handle::NULL } else { parent },
            CL_MEM_OFFSET => 0usize,
            CL_MEM_USES_SVM_POINTER => self.allocation_at(memory.address).is_some(),
            CL_MEM_PROPERTIES => [0u64; 0],
        ]);
        self.create(Kind::Memory, &[parent], answers, Body::Memory(memory))
    }

    pub fn create_buffer(
        &mut self,
        context: Handle,
        flags: u64,
        size: usize,
        host: usize,
        answers: Answers,
    ) -> Result<Handle> {
        let memory = self.storage(context, flags, size, host)?;
        if flags & CL_MEM_COPY_HOST_PTR != 0 {
            let extent = [size, 1, 1];
            View::packed(host, extent)?.copy_now(View::packed(memory.address, extent)?, extent);
        }
        Ok(self.create_memory(context, CL_MEM_OBJECT_BUFFER, memory, answers))
    }
}

api! {
    create fn clCreateBuffer(d, context: Handle, flags: u64, size: usize, host: usize) {
        d.create_buffer(context, flags, size, host, Vec::new())
    }

    create fn clCreateBufferWithProperties(
        d, context: Handle, properties: In<u64>, flags: u64, size: usize, host: usize,
    ) {
        d.create_buffer(context, flags, size, host, answers![CL_MEM_PROPERTIES => properties.terminated(2)])
    }

    create fn clCreateSubBuffer(d, buffer: Handle, flags: u64, kind: u32, region: In<[usize; 2]>) {
        let is_sub_buffer = d.get(buffer, Kind::Memory)?.made_by == Function::clCreateSubBuffer;
        ensure(!is_sub_buffer, CL_INVALID_MEM_OBJECT)?;
        ensure(kind == CL_BUFFER_CREATE_TYPE_REGION, CL_INVALID_VALUE)?;
        let [offset, size] = region.get()?;
        ensure(size > 0, CL_INVALID_BUFFER_SIZE)?;
        let address = d.span(buffer, offset, size)?.address;
        ensure(offset.is_multiple_of(ALIGNMENT), CL_MISALIGNED_SUB_BUFFER_OFFSET)?;
        let host = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;
        ensure(flags & host == 0, CL_INVALID_VALUE)?;
        let inherited = d.held_memory(buffer).flags & if flags == 0 { u64::MAX } else { host };
        let memory = Memory::at(address, size, flags | inherited);
        Ok(d.create_memory(buffer, CL_MEM_OBJECT_BUFFER, memory, answers![CL_MEM_OFFSET => offset]))
    }

    query[query] fn clGetMemObjectInfo(d, memory: Handle, query: u32) {
        let changing = answers![CL_MEM_MAP_COUNT => d.memory(memory)?.maps.len() as u32];
        d.info(memory, Kind::Memory, query, changing)
    }

    create fn clCreatePipe(d, context: Handle, flags: u64, packet: u32, packets: u32, properties: In<isize>) {
        ensure(d.some_device_has(context, CL_DEVICE_MAX_PIPE_ARGS)?, CL_INVALID_OPERATION)?;
        ensure(packet > 0 && packets > 0, CL_INVALID_PIPE_SIZE)?;
        let memory = d.storage(context, flags, packet as usize * packets as usize, 0)?;
        let answers = answers![
            CL_PIPE_PACKET_SIZE => packet,
            CL_PIPE_MAX_PACKETS => packets,
            CL_PIPE_PROPERTIES => properties.terminated(2),
        ];
        Ok(d.create_memory(context, CL_MEM_OBJECT_PIPE, memory, answers))
    }

    query[query] fn clGetPipeInfo(d, pipe: Handle, query: u32) {
        d.info(pipe, Kind::Memory, query, Vec::new())
    }
}
