//! `cl_intel_unified_shared_memory`.

use super::prelude::*;

fn describe(kind: u32, device: Handle) -> Answers {
    answers![
        CL_MEM_ALLOC_TYPE_INTEL => kind,
        CL_MEM_ALLOC_DEVICE_INTEL => device,
    ]
}

api! {
    create fn clHostMemAllocINTEL(d, context: Handle, _properties: In<u64>, size: usize, alignment: u32) {
        d.allocate_pointer(context, size, alignment, describe(CL_MEM_TYPE_HOST_INTEL, Handle::NULL))
    }

    create fn clDeviceMemAllocINTEL(
        d, context: Handle, device: Handle, _properties: In<u64>, size: usize, alignment: u32,
    ) {
        d.get(device, Kind::Device)?;
        d.allocate_pointer(context, size, alignment, describe(CL_MEM_TYPE_DEVICE_INTEL, device))
    }

    create fn clSharedMemAllocINTEL(
        d, context: Handle, device: Handle, _properties: In<u64>, size: usize, alignment: u32,
    ) {
        d.allocate_pointer(context, size, alignment, describe(CL_MEM_TYPE_SHARED_INTEL, device))
    }

    status fn clMemFreeINTEL(d, context: Handle, address: usize) {
        d.context(context)?;
        d.free_pointer(address, false)
    }

    status fn clMemBlockingFreeINTEL(d, context: Handle, address: usize) {
        d.context(context)?;
        d.free_pointer(address, true)
    }

    query[query] fn clGetMemAllocInfoINTEL(d, context: Handle, address: usize, query: u32) {
        d.context(context)?;
        match d.allocation_at(address) {
            Some(allocation) => d.info(allocation, Kind::Pointer, query, Vec::new()),
            None => find(&describe(CL_MEM_TYPE_UNKNOWN_INTEL, Handle::NULL), query),
        }
    }

    status fn clSetKernelArgMemPointerINTEL(d, kernel: Handle, index: u32, address: usize) {
        d.set_pointer_argument(kernel, index, address)
    }

    command[queue] fn clEnqueueMemFillINTEL(d, queue: Handle, to: usize, pattern: In<u8>, length: usize, size: usize) {
        d.fill_pointer(CL_COMMAND_MEMFILL_INTEL, to, pattern.list(length), size)
    }

    command[queue] fn clEnqueueMemsetINTEL(d, queue: Handle, to: usize, value: i32, size: usize) {
        d.fill_pointer(CL_COMMAND_MEMFILL_INTEL, to, vec![value as u8], size)
    }

    command[queue] fn clEnqueueMemcpyINTEL(d, queue: Handle, blocking: u32, to: usize, from: usize, size: usize) {
        Ok(d.copy_pointer(CL_COMMAND_MEMCPY_INTEL, to, from, size)?.blocking(blocking))
    }

    command[queue] fn clEnqueueMemAdviseINTEL(d, queue: Handle, address: usize, _size: usize, _advice: u32) {
        d.touch_pointers(CL_COMMAND_MEMADVISE_INTEL, &[address])
    }

    command[queue] fn clEnqueueMigrateMemINTEL(d, queue: Handle, address: usize, _size: usize, _flags: u64) {
        d.touch_pointers(CL_COMMAND_MIGRATEMEM_INTEL, &[address])
    }
}
