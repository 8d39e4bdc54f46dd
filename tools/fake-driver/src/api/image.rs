//! Images.

use super::buffer::Memory;
use super::prelude::*;
use crate::pixel;

/// `cl_image_desc`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Description {
    kind: u32,
    size: [usize; 3],
    layers: usize,
    pitches: [usize; 2],
    mip_levels: u32,
    samples: u32,
    buffer: Handle,
}

impl Description {
    pub fn new(kind: u32, size: [usize; 3], pitches: [usize; 2]) -> Self {
        Self { kind, size, pitches, layers: size[2], ..Self::default() }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Image {
    pub kind: u32,
    pub format: [u32; 2],
    pub pixel: usize,
    /// In pixels. Layers count as the dimension after the last.
    pub size: [usize; 3],
    pub pitches: [usize; 2],
}

impl Image {
    /// The caller's row and slice pitch, as the steps of the second and third dimension.
    pub fn steps(&self, [row, slice]: [usize; 2]) -> [usize; 2] {
        match self.kind {
            CL_MEM_OBJECT_IMAGE1D_ARRAY => [if slice == 0 { row } else { slice }, 0],
            _ => [row, slice],
        }
    }

    /// The row and slice pitch as the caller is told them.
    pub fn shown_pitches(&self) -> [usize; 2] {
        match self.kind {
            CL_MEM_OBJECT_IMAGE1D_ARRAY => [self.pitches[0]; 2],
            CL_MEM_OBJECT_IMAGE2D_ARRAY | CL_MEM_OBJECT_IMAGE3D => self.pitches,
            _ => [self.pitches[0], 0],
        }
    }
}

impl Driver {
    pub fn create_image(
        &mut self,
        context: Handle,
        flags: u64,
        format: [u32; 2],
        description: Description,
        host: usize,
        mut answers: Answers,
    ) -> Result<Handle> {
        ensure(self.some_device_has(context, CL_DEVICE_IMAGE_SUPPORT)?, CL_INVALID_OPERATION)?;
        let Description { kind, size: [width, height, depth], layers, buffer, .. } = description;
        let (size, [height, depth, layers]) = match kind {
            CL_MEM_OBJECT_IMAGE1D | CL_MEM_OBJECT_IMAGE1D_BUFFER => ([width, 1, 1], [0; 3]),
            CL_MEM_OBJECT_IMAGE1D_ARRAY => ([width, layers, 1], [0, 0, layers]),
            CL_MEM_OBJECT_IMAGE2D => ([width, height, 1], [height, 0, 0]),
            CL_MEM_OBJECT_IMAGE2D_ARRAY => ([width, height, layers], [height, 0, layers]),
            CL_MEM_OBJECT_IMAGE3D => ([width, height, depth], [height, depth, 0]),
            _ => return Err(CL_INVALID_IMAGE_DESCRIPTOR),
        };
        ensure(size.iter().all(|side| (1..=1 << 20).contains(side)), CL_INVALID_IMAGE_SIZE)?;
        let pixel = pixel::encode(format, [0; 4]).ok_or(CL_IMAGE_FORMAT_NOT_SUPPORTED)?.len();
        let mut image = Image { kind, format, pixel, size, pitches: [0; 2] };

        let extent = [width * pixel, size[1], size[2]];
        let borrows = buffer != Handle::NULL || flags & CL_MEM_USE_HOST_PTR != 0;
        let has_bytes = borrows || host != 0;
        ensure(has_bytes || description.pitches == [0; 2], CL_INVALID_IMAGE_DESCRIPTOR)?;
        let given = View::host(host.max(1), [0; 3], image.steps(description.pitches), extent);
        let given = given.or(Err(CL_INVALID_IMAGE_DESCRIPTOR))?;
        let own = if borrows { given } else { View::packed(1, extent)? };
        image.pitches = [own.row_pitch, own.slice_pitch];
        let bytes = own.slice_pitch.checked_mul(size[2]).ok_or(CL_INVALID_IMAGE_SIZE)?;

        let (parent, mut memory) = match buffer {
            Handle::NULL => (context, self.storage(context, flags, bytes, host)?),
            _ => (buffer, Memory::at(self.span(buffer, 0, bytes)?.address, bytes, flags)),
        };
        if flags & CL_MEM_COPY_HOST_PTR != 0 {
            given.copy_now(View { address: memory.address, ..own }, extent);
        }
        memory.image = Some(image);
        answers.extend(answers![
            CL_IMAGE_FORMAT => format,
            CL_IMAGE_ELEMENT_SIZE => pixel,
            CL_IMAGE_ROW_PITCH => image.shown_pitches()[0],
            CL_IMAGE_SLICE_PITCH => image.shown_pitches()[1],
            CL_IMAGE_WIDTH => width,
            CL_IMAGE_HEIGHT => height,
            CL_IMAGE_DEPTH => depth,
            CL_IMAGE_ARRAY_SIZE => layers,
            CL_IMAGE_BUFFER => buffer,
            CL_IMAGE_NUM_MIP_LEVELS => description.mip_levels,
            CL_IMAGE_NUM_SAMPLES => description.samples,
        ]);
        Ok(self.create_memory(parent, kind, memory, answers))
    }

    /// A box of an image, given in pixels, and its extent in bytes.
    pub fn pixels(
        &mut self,
        handle: Handle,
        origin: In<Extent>,
        region: In<Extent>,
    ) -> Result<(Image, View, Extent)> {
        let memory = self.memory(handle)?;
        let image = memory.image.ok_or(CL_INVALID_MEM_OBJECT)?;
        let (origin, region) = (origin.get()?, region.get()?);
        ensure(
            (0..3).all(|i| origin[i].saturating_add(region[i]) <= image.size[i]),
            CL_INVALID_VALUE,
        )?;
        let [origin, extent] = [origin, region].map(|[x, y, z]| [x * image.pixel, y, z]);
        let view =
            View::new(Some(handle), (memory.address, memory.size), origin, image.pitches, extent)?;
        Ok((image, view, extent))
    }
}

api! {
    create fn clCreateImage(
        d, context: Handle, flags: u64, format: In<[u32; 2]>, description: In<Description>, host: usize,
    ) {
        d.create_image(context, flags, format.get()?, description.get()?, host, Vec::new())
    }

    create fn clCreateImageWithProperties(
        d, context: Handle, properties: In<u64>, flags: u64, format: In<[u32; 2]>,
        description: In<Description>, host: usize,
    ) {
        let answers = answers![CL_MEM_PROPERTIES => properties.terminated(2)];
        d.create_image(context, flags, format.get()?, description.get()?, host, answers)
    }

    create fn clCreateImage2D(
        d, context: Handle, flags: u64, format: In<[u32; 2]>, width: usize, height: usize,
        row_pitch: usize, host: usize,
    ) {
        let description = Description::new(CL_MEM_OBJECT_IMAGE2D, [width, height, 1], [row_pitch, 0]);
        d.create_image(context, flags, format.get()?, description, host, Vec::new())
    }

    create fn clCreateImage3D(
        d, context: Handle, flags: u64, format: In<[u32; 2]>, width: usize, height: usize,
        depth: usize, row_pitch: usize, slice_pitch: usize, host: usize,
    ) {
        ensure(depth > 1, CL_INVALID_IMAGE_SIZE)?;
        let pitches = [row_pitch, slice_pitch];
        let description = Description::new(CL_MEM_OBJECT_IMAGE3D, [width, height, depth], pitches);
        d.create_image(context, flags, format.get()?, description, host, Vec::new())
    }

    status fn clGetSupportedImageFormats(
        d, context: Handle, _flags: u64, _kind: u32, room: u32, out: Out<[u32; 2]>, count: Out<u32>,
    ) {
        let has_images = d.some_device_has(context, CL_DEVICE_IMAGE_SUPPORT)?;
        out.list(if has_images { &d.image_formats } else { &[] }, room, count)
    }

    query[query] fn clGetImageInfo(d, image: Handle, query: u32) {
        d.memory(image)?.image.ok_or(CL_INVALID_MEM_OBJECT)?;
        d.info(image, Kind::Memory, query, Vec::new())
    }
}
