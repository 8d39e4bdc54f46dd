//! Reads, writes, copies, fills and maps of buffers and images.

use super::prelude::*;
use crate::pixel;

/// The flags under which the host may not read, and may not write.
const NO_READ: u64 = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
const NO_WRITE: u64 = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;

/// One end of a rectangular transfer: a buffer, an origin, and the two pitches.
pub(super) type Rectangle = (Handle, In<Extent>, [usize; 2]);
/// One end of a transfer between images.
pub(super) type Corner = (Handle, In<Extent>);

impl Driver {
    fn view(
        &mut self,
        buffer: Handle,
        origin: Extent,
        pitches: [usize; 2],
        extent: Extent,
    ) -> Result<View> {
        let memory = self.memory(buffer)?;
        ensure(memory.image.is_none(), CL_INVALID_MEM_OBJECT)?;
        View::new(Some(buffer), (memory.address, memory.size), origin, pitches, extent)
    }

    pub fn span(&mut self, buffer: Handle, offset: usize, size: usize) -> Result<View> {
        self.view(buffer, [offset, 0, 0], [0; 2], [size, 1, 1])
    }

    fn rectangle(&mut self, (buffer, origin, pitches): Rectangle, extent: Extent) -> Result<View> {
        self.view(buffer, origin.get()?, pitches, extent)
    }

    fn host_may(&mut self, view: View, forbidden: u64) -> Result<View> {
        let flags = view.owner.map_or(0, |owner| self.held_memory(owner).flags);
        ensure(flags & forbidden == 0, CL_INVALID_OPERATION).and(Ok(view))
    }

    /// A transfer to or from the host.
    fn with_host(
        &mut self,
        kind: u32,
        blocking: u32,
        from: View,
        to: View,
        extent: Extent,
    ) -> Result<Command> {
        let (from, to) = (self.host_may(from, NO_READ)?, self.host_may(to, NO_WRITE)?);
        Ok(copy(kind, from, to, extent)?.blocking(blocking))
    }

    fn map(
        &mut self,
        kind: u32,
        blocking: u32,
        flags: u64,
        view: View,
    ) -> Result<(Command, usize)> {
        let reads = if flags & CL_MAP_READ != 0 { NO_READ } else { 0 };
        let writes = if flags & !CL_MAP_READ != 0 { NO_WRITE } else { 0 };
        self.host_may(view, reads | writes)?;
        Ok((Command::new(kind, view.owner).blocking(blocking), view.address))
    }

    pub(super) fn copy_buffer(
        &mut self,
        from: (Handle, usize),
        to: (Handle, usize),
        size: usize,
    ) -> Result<Command> {
        let (from, to) = (self.span(from.0, from.1, size)?, self.span(to.0, to.1, size)?);
        copy(CL_COMMAND_COPY_BUFFER, from, to, [size, 1, 1])
    }

    pub(super) fn copy_rectangle(
        &mut self,
        from: Rectangle,
        to: Rectangle,
        extent: Extent,
    ) -> Result<Command> {
        copy(
            CL_COMMAND_COPY_BUFFER_RECT,
            self.rectangle(from, extent)?,
            self.rectangle(to, extent)?,
            extent,
        )
    }

    pub(super) fn copy_image(
        &mut self,
        from: Corner,
        to: Corner,
        region: In<Extent>,
    ) -> Result<Command> {
        let (source, from, extent) = self.pixels(from.0, from.1, region)?;
        let (target, to, _) = self.pixels(to.0, to.1, region)?;
        ensure(source.format == target.format, CL_IMAGE_FORMAT_MISMATCH)?;
        copy(CL_COMMAND_COPY_IMAGE, from, to, extent)
    }

    /// A copy between an image and a buffer, in the direction that `kind` gives.
    pub(super) fn copy_across(
        &mut self,
        kind: u32,
        image: Corner,
        region: In<Extent>,
        buffer: Handle,
        offset: usize,
    ) -> Result<Command> {
        let (_, image, extent) = self.pixels(image.0, image.1, region)?;
        let buffer = self.view(buffer, [offset, 0, 0], [0; 2], extent)?;
        match kind {
            CL_COMMAND_COPY_IMAGE_TO_BUFFER => copy(kind, image, buffer, extent),
            _ => copy(kind, buffer, image, extent),
        }
    }

    pub(super) fn fill_buffer(
        &mut self,
        buffer: Handle,
        pattern: Vec<u8>,
        offset: usize,
        size: usize,
    ) -> Result<Command> {
        ensure(offset.is_multiple_of(pattern.len()), CL_INVALID_VALUE)?;
        fill(CL_COMMAND_FILL_BUFFER, self.span(buffer, offset, size)?, pattern, [size, 1, 1])
    }

    pub(super) fn fill_image(
        &mut self,
        image: Corner,
        colour: [u32; 4],
        region: In<Extent>,
    ) -> Result<Command> {
        let (image, view, extent) = self.pixels(image.0, image.1, region)?;
        let pattern = pixel::encode(image.format, colour).expect("checked at creation");
        fill(CL_COMMAND_FILL_IMAGE, view, pattern, extent)
    }

    /// A command that only names memory objects.
    pub(super) fn touch(&mut self, kind: u32, objects: Vec<Handle>) -> Result<Command> {
        objects.iter().try_for_each(|object| self.memory(*object).map(drop))?;
        Ok(Command::new(kind, objects))
    }
}

api! {
    command[queue] fn clEnqueueReadBuffer(
        d, queue: Handle, buffer: Handle, blocking: u32, offset: usize, size: usize, host: usize,
    ) {
        let (device, extent) = (d.span(buffer, offset, size)?, [size, 1, 1]);
        d.with_host(CL_COMMAND_READ_BUFFER, blocking, device, View::packed(host, extent)?, extent)
    }

    command[queue] fn clEnqueueWriteBuffer(
        d, queue: Handle, buffer: Handle, blocking: u32, offset: usize, size: usize, host: usize,
    ) {
        let (device, extent) = (d.span(buffer, offset, size)?, [size, 1, 1]);
        d.with_host(CL_COMMAND_WRITE_BUFFER, blocking, View::packed(host, extent)?, device, extent)
    }

    command[queue] fn clEnqueueReadBufferRect(
        d, queue: Handle, buffer: Handle, blocking: u32, origin: In<Extent>, host_origin: In<Extent>,
        region: In<Extent>, row: usize, slice: usize, host_row: usize, host_slice: usize, host: usize,
    ) {
        let device = d.rectangle((buffer, origin, [row, slice]), region.get()?)?;
        let host = View::host(host, host_origin.get()?, [host_row, host_slice], region.get()?)?;
        d.with_host(CL_COMMAND_READ_BUFFER_RECT, blocking, device, host, region.get()?)
    }

    command[queue] fn clEnqueueWriteBufferRect(
        d, queue: Handle, buffer: Handle, blocking: u32, origin: In<Extent>, host_origin: In<Extent>,
        region: In<Extent>, row: usize, slice: usize, host_row: usize, host_slice: usize, host: usize,
    ) {
        let device = d.rectangle((buffer, origin, [row, slice]), region.get()?)?;
        let host = View::host(host, host_origin.get()?, [host_row, host_slice], region.get()?)?;
        d.with_host(CL_COMMAND_WRITE_BUFFER_RECT, blocking, host, device, region.get()?)
    }

    command[queue] fn clEnqueueReadImage(
        d, queue: Handle, image: Handle, blocking: u32, origin: In<Extent>, region: In<Extent>,
        row: usize, slice: usize, host: usize,
    ) {
        let (image, device, extent) = d.pixels(image, origin, region)?;
        let host = View::host(host, [0; 3], image.steps([row, slice]), extent)?;
        d.with_host(CL_COMMAND_READ_IMAGE, blocking, device, host, extent)
    }

    command[queue] fn clEnqueueWriteImage(
        d, queue: Handle, image: Handle, blocking: u32, origin: In<Extent>, region: In<Extent>,
        row: usize, slice: usize, host: usize,
    ) {
        let (image, device, extent) = d.pixels(image, origin, region)?;
        let host = View::host(host, [0; 3], image.steps([row, slice]), extent)?;
        d.with_host(CL_COMMAND_WRITE_IMAGE, blocking, host, device, extent)
    }

    command[queue] fn clEnqueueCopyBuffer(
        d, queue: Handle, from: Handle, to: Handle, from_offset: usize, to_offset: usize, size: usize,
    ) {
        d.copy_buffer((from, from_offset), (to, to_offset), size)
    }

    command[queue] fn clEnqueueCopyBufferRect(
        d, queue: Handle, from: Handle, to: Handle, from_origin: In<Extent>, to_origin: In<Extent>,
        region: In<Extent>, from_row: usize, from_slice: usize, to_row: usize, to_slice: usize,
    ) {
        let from = (from, from_origin, [from_row, from_slice]);
        d.copy_rectangle(from, (to, to_origin, [to_row, to_slice]), region.get()?)
    }

    command[queue] fn clEnqueueCopyImage(
        d, queue: Handle, from: Handle, to: Handle, from_origin: In<Extent>, to_origin: In<Extent>,
        region: In<Extent>,
    ) {
        d.copy_image((from, from_origin), (to, to_origin), region)
    }

    command[queue] fn clEnqueueCopyImageToBuffer(
        d, queue: Handle, image: Handle, buffer: Handle, origin: In<Extent>, region: In<Extent>,
        offset: usize,
    ) {
        d.copy_across(CL_COMMAND_COPY_IMAGE_TO_BUFFER, (image, origin), region, buffer, offset)
    }

    command[queue] fn clEnqueueCopyBufferToImage(
        d, queue: Handle, buffer: Handle, image: Handle, offset: usize, origin: In<Extent>,
        region: In<Extent>,
    ) {
        d.copy_across(CL_COMMAND_COPY_BUFFER_TO_IMAGE, (image, origin), region, buffer, offset)
    }

    command[queue] fn clEnqueueFillBuffer(
        d, queue: Handle, buffer: Handle, pattern: In<u8>, length: usize, offset: usize, size: usize,
    ) {
        d.fill_buffer(buffer, pattern.list(length), offset, size)
    }

    command[queue] fn clEnqueueFillImage(
        d, queue: Handle, image: Handle, colour: In<[u32; 4]>, origin: In<Extent>, region: In<Extent>,
    ) {
        d.fill_image((image, origin), colour.get()?, region)
    }

    map[queue] fn clEnqueueMapBuffer(
        d, queue: Handle, buffer: Handle, blocking: u32, flags: u64, offset: usize, size: usize,
    ) {
        let view = d.span(buffer, offset, size)?;
        d.map(CL_COMMAND_MAP_BUFFER, blocking, flags, view)
    }

    map[queue] fn clEnqueueMapImage(
        d, queue: Handle, image: Handle, blocking: u32, flags: u64, origin: In<Extent>,
        region: In<Extent>, row: Out<usize>, slice: Out<usize>,
    ) {
        let (image, view, _) = d.pixels(image, origin, region)?;
        let [row_pitch, slice_pitch] = image.shown_pitches();
        ensure(!row.is_null() && (slice_pitch == 0 || !slice.is_null()), CL_INVALID_VALUE)?;
        row.set(row_pitch);
        slice.set(slice_pitch);
        d.map(CL_COMMAND_MAP_IMAGE, blocking, flags, view)
    }

    command[queue] fn clEnqueueUnmapMemObject(d, queue: Handle, memory: Handle, address: usize) {
        let maps = &mut d.memory(memory)?.maps;
        maps.swap_remove(maps.iter().position(|mapped| *mapped == address).ok_or(CL_INVALID_VALUE)?);
        Ok(Command::new(CL_COMMAND_UNMAP_MEM_OBJECT, [memory]))
    }

    command[queue] fn clEnqueueMigrateMemObjects(d, queue: Handle, count: u32, objects: In<Handle>, _flags: u64) {
        ensure(count > 0, CL_INVALID_VALUE)?;
        d.touch(CL_COMMAND_MIGRATE_MEM_OBJECTS, objects.list(count))
    }
}
