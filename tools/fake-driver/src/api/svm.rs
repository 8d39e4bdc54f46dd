//! Shared virtual memory, and what USM shares with it.

use super::buffer::Memory;
use super::kernel::Argument;
use super::prelude::*;

impl Driver {
    pub(super) fn allocate_pointer(
        &mut self,
        context: Handle,
        size: usize,
        alignment: u32,
        mut answers: Answers,
    ) -> Result<usize> {
        self.context(context)?;
        ensure(alignment == 0 || alignment.is_power_of_two(), CL_INVALID_VALUE)?;
        let memory = Memory::owning(self.allocate(size, alignment as usize)?, 0);
        let address = memory.address;
        answers.extend(
            answers![CL_MEM_ALLOC_BASE_PTR_INTEL => address, CL_MEM_ALLOC_SIZE_INTEL => size],
        );
        let handle = self.create(Kind::Pointer, &[context], answers, Body::Memory(memory));
        self.pointers.insert(address, handle);
        Ok(address)
    }

    /// Frees at once, unless `waits` lets the commands that use the memory end first.
    pub(super) fn free_pointer(&mut self, address: usize, waits: bool) -> Result {
        let Some(handle) = self.pointers.remove(&address) else {
            if address != 0 {
                self.fault(format!("{address:#x} is not allocated"));
            }
            return ensure(address == 0, CL_INVALID_VALUE);
        };
        let users = self.pending.iter().filter(|pending| pending.command.uses.contains(&handle));
        let events: Vec<_> = users.map(|pending| pending.event).collect();
        if waits {
            self.block_on(events, false);
        } else if !events.is_empty() {
            self.fault(format!("{address:#x} is freed while a command uses it"));
        }
        self.release(handle, Kind::Pointer)
    }

    /// The SVM or USM allocation that holds an address.
    pub fn allocation_at(&mut self, address: usize) -> Option<Handle> {
        let (&start, &handle) = self.pointers.range(..=address).next_back()?;
        (address - start < self.held_memory(handle).size).then_some(handle)
    }

    pub(super) fn known_allocation(&mut self, address: usize) -> Result<Handle> {
        self.allocation_at(address).ok_or_else(|| {
            self.fault(format!("{address:#x} is in no allocation"));
            CL_INVALID_VALUE
        })
    }

    /// `size` bytes of an allocation, or else of host memory.
    fn pointed_at(&mut self, address: usize, size: usize) -> Result<View> {
        let Some(handle) = self.allocation_at(address) else {
            return View::packed(address, [size, 1, 1]);
        };
        let memory = self.held_memory(handle);
        let origin = [address - memory.address, 0, 0];
        View::new(Some(handle), (memory.address, memory.size), origin, [0; 2], [size, 1, 1])
    }

    pub(super) fn copy_pointer(
        &mut self,
        kind: u32,
        to: usize,
        from: usize,
        size: usize,
    ) -> Result<Command> {
        copy(kind, self.pointed_at(from, size)?, self.pointed_at(to, size)?, [size, 1, 1])
    }

    pub(super) fn fill_pointer(
        &mut self,
        kind: u32,
        to: usize,
        pattern: Vec<u8>,
        size: usize,
    ) -> Result<Command> {
        self.known_allocation(to)?;
        ensure(to.is_multiple_of(pattern.len()), CL_INVALID_VALUE)?;
        fill(kind, self.pointed_at(to, size)?, pattern, [size, 1, 1])
    }

    /// A command that only names allocations.
    pub(super) fn touch_pointers(&mut self, kind: u32, addresses: &[usize]) -> Result<Command> {
        let uses: Result<Vec<_>> =
            addresses.iter().map(|address| self.known_allocation(*address)).collect();
        Ok(Command::new(kind, uses?))
    }

    pub(super) fn set_pointer_argument(
        &mut self,
        kernel: Handle,
        index: u32,
        address: usize,
    ) -> Result {
        let argument = match address {
            0 => Argument::Plain,
            _ => Argument::Object(self.known_allocation(address)?, Kind::Pointer),
        };
        self.set_argument(kernel, index, argument)
    }
}

api! {
    pointer fn clSVMAlloc(d, context: Handle, _flags: u64, size: usize, alignment: u32) {
        ensure(d.some_device_has(context, CL_DEVICE_SVM_CAPABILITIES)?, CL_INVALID_OPERATION)?;
        d.allocate_pointer(context, size, alignment, Vec::new())
    }

    status fn clSVMFree(d, context: Handle, address: usize) {
        d.context(context)?;
        d.free_pointer(address, false)
    }

    command[queue] fn clEnqueueSVMFree(
        _d, queue: Handle, count: u32, addresses: In<usize>, free: FreeSvm, data: usize,
    ) {
        let addresses = addresses.list(count);
        Ok(Command::new(CL_COMMAND_SVM_FREE, []).doing(move |d| {
            let addresses = addresses.clone();
            match free {
                Some(free) => {
                    let call = move || free(queue, count, addresses.as_ptr(), data);
                    d.due.push(Callback(Box::new(call), None));
                }
                // A failure has been noted as a fault.
                None => addresses.into_iter().for_each(|address| _ = d.free_pointer(address, false)),
            }
        }))
    }

    command[queue] fn clEnqueueSVMMemcpy(d, queue: Handle, blocking: u32, to: usize, from: usize, size: usize) {
        Ok(d.copy_pointer(CL_COMMAND_SVM_MEMCPY, to, from, size)?.blocking(blocking))
    }

    command[queue] fn clEnqueueSVMMemFill(d, queue: Handle, to: usize, pattern: In<u8>, length: usize, size: usize) {
        d.fill_pointer(CL_COMMAND_SVM_MEMFILL, to, pattern.list(length), size)
    }

    command[queue] fn clEnqueueSVMMap(d, queue: Handle, blocking: u32, _flags: u64, address: usize, size: usize) {
        d.pointed_at(address, size)?;
        Ok(d.touch_pointers(CL_COMMAND_SVM_MAP, &[address])?.blocking(blocking))
    }

    command[queue] fn clEnqueueSVMUnmap(d, queue: Handle, address: usize) {
        d.touch_pointers(CL_COMMAND_SVM_UNMAP, &[address])
    }

    command[queue] fn clEnqueueSVMMigrateMem(
        d, queue: Handle, count: u32, addresses: In<usize>, _sizes: In<usize>, _flags: u64,
    ) {
        d.touch_pointers(CL_COMMAND_SVM_MIGRATE_MEM, &addresses.list(count))
    }

    status fn clSetKernelArgSVMPointer(d, kernel: Handle, index: u32, address: usize) {
        d.set_pointer_argument(kernel, index, address)
    }
}
