//! `cl_khr_command_buffer`, with the signatures of revision 0.9.8.

use super::prelude::*;

pub(crate) struct CommandBuffer {
    queue: Handle,
    commands: Vec<Command>,
    finalized: bool,
}

impl Driver {
    /// Records a command. The buffer keeps the objects that it uses alive.
    fn append(
        &mut self,
        buffer: Handle,
        command: Command,
        waits: Vec<u32>,
        point: Out<u32>,
    ) -> Result {
        let state = self.command_buffer(buffer)?;
        ensure(!state.finalized, CL_INVALID_OPERATION)?;
        let next = state.commands.len() as u32;
        ensure(waits.iter().all(|wait| *wait < next), CL_INVALID_SYNC_POINT_WAIT_LIST_KHR)?;
        point.set(next);
        let uses = command.uses.clone();
        state.commands.push(command);
        uses.iter().for_each(|object| self.hold(*object));
        self.held(buffer).parents.extend(uses);
        Ok(())
    }
}

api! {
    create fn clCreateCommandBufferKHR(d, count: u32, queues: In<Handle>, properties: In<u64>) {
        let [queue] = queues.list(count)[..] else { return Err(CL_INVALID_VALUE) };
        let answers = answers![
            CL_COMMAND_BUFFER_CONTEXT_KHR => d.get(queue, Kind::Queue)?.context,
            CL_COMMAND_BUFFER_QUEUES_KHR => queue,
            CL_COMMAND_BUFFER_NUM_QUEUES_KHR => count,
            CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR => properties.terminated(2),
        ];
        let buffer = CommandBuffer { queue, commands: Vec::new(), finalized: false };
        Ok(d.create(Kind::CommandBuffer, &[queue], answers, Body::CommandBuffer(buffer)))
    }

    status fn clFinalizeCommandBufferKHR(d, buffer: Handle) {
        ensure(!std::mem::replace(&mut d.command_buffer(buffer)?.finalized, true), CL_INVALID_OPERATION)
    }

    query[query] fn clGetCommandBufferInfoKHR(d, buffer: Handle, query: u32) {
        let changing = answers![CL_COMMAND_BUFFER_STATE_KHR => d.command_buffer(buffer)?.finalized];
        d.info(buffer, Kind::CommandBuffer, query, changing)
    }

    status fn clEnqueueCommandBufferKHR(
        d, queue_count: u32, queues: In<Handle>, buffer: Handle, count: u32, waits: In<Handle>,
        event: Out<Handle>,
    ) {
        let state = d.command_buffer(buffer)?;
        ensure(state.finalized, CL_INVALID_OPERATION)?;
        let queue = queues.list(queue_count).pop().unwrap_or(state.queue);
        let commands = state.commands.clone();
        let uses: Vec<_> = commands.iter().flat_map(|command| command.uses.clone()).chain([buffer]).collect();
        let all = Command::new(CL_COMMAND_COMMAND_BUFFER_KHR, uses)
            .doing(move |d| commands.iter().flat_map(|command| &command.work).for_each(|work| work(d)));
        // The buffer's own queue serves even if the caller has released it.
        if queue_count == 0 {
            d.held(queue).lent = true;
        }
        d.enqueue(queue, all, count, waits, event)
    }

    record[buffer] fn clCommandBarrierWithWaitListKHR(_d, buffer: Handle, _queue: Handle, _properties: In<u64>) {
        Ok(Command::new(CL_COMMAND_BARRIER, []))
    }

    record[buffer] fn clCommandNDRangeKernelKHR(
        d, buffer: Handle, _queue: Handle, _properties: In<u64>, kernel: Handle, dims: u32,
        _offset: In<usize>, global: In<usize>, local: In<usize>,
    ) {
        d.launch(kernel, global.list(dims), local.list(dims))
    }

    record[buffer] fn clCommandCopyBufferKHR(
        d, buffer: Handle, _queue: Handle, _properties: In<u64>, from: Handle, to: Handle,
        from_offset: usize, to_offset: usize, size: usize,
    ) {
        d.copy_buffer((from, from_offset), (to, to_offset), size)
    }

    record[buffer] fn clCommandCopyBufferRectKHR(
        d, buffer: Handle, _queue: Handle, _properties: In<u64>, from: Handle, to: Handle,
        from_origin: In<Extent>, to_origin: In<Extent>, region: In<Extent>, from_row: usize,
        from_slice: usize, to_row: usize, to_slice: usize,
    ) {
        let from = (from, from_origin, [from_row, from_slice]);
        d.copy_rectangle(from, (to, to_origin, [to_row, to_slice]), region.get()?)
    }

    record[buffer] fn clCommandCopyBufferToImageKHR(
        d, buffer: Handle, _queue: Handle, _properties: In<u64>, from: Handle, image: Handle,
        offset: usize, origin: In<Extent>, region: In<Extent>,
    ) {
        d.copy_across(CL_COMMAND_COPY_BUFFER_TO_IMAGE, (image, origin), region, from, offset)
    }

    record[buffer] fn clCommandCopyImageToBufferKHR(
        d, buffer: Handle, _queue: Handle, _properties: In<u64>, image: Handle, to: Handle,
        origin: In<Extent>, region: In<Extent>, offset: usize,
    ) {
        d.copy_across(CL_COMMAND_COPY_IMAGE_TO_BUFFER, (image, origin), region, to, offset)
    }

    record[buffer] fn clCommandCopyImageKHR(
        d, buffer: Handle, _queue: Handle, _properties: In<u64>, from: Handle, to: Handle,
        from_origin: In<Extent>, to_origin: In<Extent>, region: In<Extent>,
    ) {
        d.copy_image((from, from_origin), (to, to_origin), region)
    }

    record[buffer] fn clCommandFillBufferKHR(
        d, buffer: Handle, _queue: Handle, _properties: In<u64>, to: Handle, pattern: In<u8>,
        length: usize, offset: usize, size: usize,
    ) {
        d.fill_buffer(to, pattern.list(length), offset, size)
    }

    record[buffer] fn clCommandFillImageKHR(
        d, buffer: Handle, _queue: Handle, _properties: In<u64>, image: Handle, colour: In<[u32; 4]>,
        origin: In<Extent>, region: In<Extent>,
    ) {
        d.fill_image((image, origin), colour.get()?, region)
    }

    record[buffer] fn clCommandSVMMemcpyKHR(
        d, buffer: Handle, _queue: Handle, _properties: In<u64>, to: usize, from: usize, size: usize,
    ) {
        d.copy_pointer(CL_COMMAND_SVM_MEMCPY, to, from, size)
    }

    record[buffer] fn clCommandSVMMemFillKHR(
        d, buffer: Handle, _queue: Handle, _properties: In<u64>, to: usize, pattern: In<u8>,
        length: usize, size: usize,
    ) {
        d.fill_pointer(CL_COMMAND_SVM_MEMFILL, to, pattern.list(length), size)
    }
}
