//! Describes an image and makes it.

use std::borrow::Cow;
use std::ptr;

use crate::core::{
    self, ImageChannelDataType, ImageChannelOrder, ImageDescriptor, ImageFormat, Mem, MemFlags,
    MemObjectType, OclPrm,
};
use crate::queue::context_of;
use crate::{Context, Error, Image, Queue, Result, SpatialDims};

const CALL: &str = "ImageBuilder::build";

/// Describes an [`Image`]. It needs a [queue](Self::queue) or a [context](Self::context),
/// [dimensions](Self::dims), and the [data type](Self::channel_data_type) of its channels.
///
/// The channels are `Rgba` unless their order is set. An image that is given no contents is all
/// zeros.
#[must_use = "nothing is made until `build`"]
#[derive(Debug)]
pub struct ImageBuilder<'a, T: Clone> {
    context: Option<&'a Context>,
    queue: Option<Queue>,
    flags: MemFlags,
    host: Option<Cow<'a, [T]>>,
    /// The flag that says what becomes of `host`.
    host_flag: MemFlags,
    /// Whether the caller has promised to write each pixel before it is read.
    uninitialized: bool,
    properties: Vec<(u64, u64)>,
    order: ImageChannelOrder,
    data_type: Option<ImageChannelDataType>,
    descriptor: ImageDescriptor,
    /// The type and size that were set; they replace those of `descriptor`.
    kind: Option<MemObjectType>,
    dims: Option<SpatialDims>,
}

impl<'a, T: OclPrm> ImageBuilder<'a, T> {
    /// A builder with nothing set.
    pub fn new() -> Self {
        Self {
            context: None,
            queue: None,
            flags: MemFlags::new(),
            host: None,
            host_flag: MemFlags::new(),
            uninitialized: false,
            properties: Vec::new(),
            order: ImageChannelOrder::Rgba,
            data_type: None,
            descriptor: ImageDescriptor::new(MemObjectType::Image1d, 0, 0, 0, 0, 0, 0, None),
            kind: None,
            dims: None,
        }
    }

    /// Sets the context, for an image with no default queue.
    pub fn context<'o: 'a>(mut self, context: &'o Context) -> Self {
        self.context = Some(context);
        self
    }

    /// Sets the default queue, and so the context.
    pub fn queue(mut self, default_queue: Queue) -> Self {
        self.queue = Some(default_queue);
        self
    }

    /// Sets who may access the image. The default lets kernels and the host read and write.
    pub fn flags(mut self, flags: MemFlags) -> Self {
        self.flags = flags;
        self
    }

    /// Lets the image keep its pixels in `host_slice`.
    ///
    /// # Safety
    /// The slice outlives the image, its clones and their commands. Nothing else accesses it while a
    /// command on the image may run, and if anything writes the image, the slice is memory that
    /// the caller may write and that no other reference is used to read.
    pub unsafe fn use_host_slice<'d: 'a>(mut self, host_slice: &'d [T]) -> Self {
        (self.host, self.host_flag) = (Some(host_slice.into()), MemFlags::USE_HOST_PTR);
        self
    }

    /// Gives the image a copy of `host_slice` as its contents.
    pub fn copy_host_slice<'d: 'a>(self, host_slice: &'d [T]) -> Self {
        self.copy_elements(host_slice.into())
    }

    pub(super) fn copy_elements(mut self, elements: Cow<'a, [T]>) -> Self {
        (self.host, self.host_flag) = (Some(elements), MemFlags::COPY_HOST_PTR);
        self
    }

    /// Leaves in the image whatever its memory held, to save zeroing what a kernel overwrites.
    ///
    /// # Safety
    /// No pixel is read before it has been written.
    pub unsafe fn uninitialized(mut self) -> Self {
        self.uninitialized = true;
        self
    }

    /// Adds a property of `clCreateImageWithProperties`, as extensions define them.
    ///
    /// # Safety
    /// `value` is valid for `name`. The image is not zeroed, so that imported memory keeps its
    /// contents: no pixel is read before it has been written.
    #[cfg(feature = "opencl_version_3_0")]
    pub unsafe fn property(mut self, name: u64, value: u64) -> Self {
        self.properties.push((name, value));
        Self { uninitialized: true, ..self }
    }

    /// Sets the channels of a pixel.
    pub fn channel_order(mut self, order: ImageChannelOrder) -> Self {
        self.order = order;
        self
    }

    /// Sets how a channel is stored.
    pub fn channel_data_type(mut self, data_type: ImageChannelDataType) -> Self {
        self.data_type = Some(data_type);
        self
    }

    /// Sets the channel order and the data type together.
    pub fn image_format(mut self, image_format: ImageFormat) -> Self {
        (self.order, self.data_type) =
            (image_format.channel_order, Some(image_format.channel_data_type));
        self
    }

    /// Sets the type. Otherwise it follows from the number of [dimensions](Self::dims), the
    /// [array size](Self::array_size) and the [buffer](Self::buffer_sync).
    pub fn image_type(mut self, image_type: MemObjectType) -> Self {
        self.kind = Some(image_type);
        self
    }

    /// Sets the width, height and depth in pixels. For an array type, the last may count the layers.
    pub fn dims<D: Into<SpatialDims>>(mut self, dims: D) -> Self {
        self.dims = Some(dims.into());
        self
    }

    /// Sets the number of layers of an array.
    pub fn array_size(mut self, array_size: usize) -> Self {
        self.descriptor.image_array_size = array_size;
        self
    }

    /// Sets the distance between rows in the host slice or buffer. The default leaves no gaps.
    pub fn row_pitch_bytes(mut self, row_pitch: usize) -> Self {
        self.descriptor.image_row_pitch = row_pitch;
        self
    }

    /// Sets the distance between slices or layers in the host slice. The default leaves no gaps.
    pub fn slc_pitch_bytes(mut self, slc_pitch: usize) -> Self {
        self.descriptor.image_slice_pitch = slc_pitch;
        self
    }

    /// Makes the image a view of `buffer`'s memory, which it keeps alive. Commands on the two are
    /// ordered like commands on one object.
    ///
    /// A 1D view needs OpenCL 1.2, and a 2D view `cl_khr_image2d_from_buffer`. From OpenCL 2.0,
    /// `buffer` can also be a 2D image, to be seen with another channel order.
    pub fn buffer_sync(mut self, buffer: Mem) -> Self {
        self.descriptor.buffer = Some(buffer);
        self
    }

    /// Sets the type, the sizes, the pitches and the buffer together.
    pub fn image_desc(mut self, image_desc: ImageDescriptor) -> Self {
        (self.kind, self.dims) = (Some(image_desc.image_type), None);
        self.descriptor = image_desc;
        self
    }

    /// Makes the image.
    pub fn build(self) -> Result<Image<T>> {
        let context = context_of(CALL, self.context, self.queue.as_ref())?;
        if (self.flags - self.host_flag).contains(MemFlags::USE_HOST_PTR) {
            return Err(Error::invalid(
                CALL,
                "USE_HOST_PTR borrows host memory: call use_host_slice",
            ));
        }
        let mut descriptor = self.descriptor;
        match self.dims.map(|dims| dims.to_lens()) {
            Some(Ok(lens)) => {
                [descriptor.image_width, descriptor.image_height, descriptor.image_depth] = lens
            }
            None if descriptor.image_width != 0 => {}
            _ => return Err(Error::invalid(CALL, "give it `dims`")),
        }
        descriptor.image_type = self.kind.unwrap_or_else(|| implied_type(&descriptor, self.dims));
        let problem =
            "give it a `channel_data_type`, such as `UnormInt8` or `Float`, or an `image_format`";
        let data_type = self.data_type.ok_or_else(|| Error::invalid(CALL, problem))?;
        let (flags, format) =
            (self.flags | self.host_flag, ImageFormat::new(self.order, data_type));
        let image = if self.uninitialized || flags.contains(MemFlags::USE_HOST_PTR) {
            let host = self.host.as_deref().map(|host| ptr::from_ref(host).cast_mut());
            // SAFETY: `use_host_slice`, `uninitialized` and `property` took the promises.
            unsafe {
                core::Image::with_host_ptr(
                    context,
                    &self.properties,
                    flags,
                    format,
                    &descriptor,
                    host,
                )
            }
        } else {
            core::Image::new(context, flags, format, &descriptor, self.host.as_deref())
        };
        Image::from_core(image?, self.queue)
    }
}

impl<T: OclPrm> Default for ImageBuilder<'_, T> {
    fn default() -> Self {
        Self::new()
    }
}

fn implied_type(descriptor: &ImageDescriptor, dims: Option<SpatialDims>) -> MemObjectType {
    use MemObjectType::*;
    let is_array = descriptor.image_array_size > 0;
    match dims {
        Some(SpatialDims::One(_)) if descriptor.buffer.is_some() => Image1dBuffer,
        Some(SpatialDims::One(_)) if is_array => Image1dArray,
        Some(SpatialDims::One(_)) => Image1d,
        _ if is_array => Image2dArray,
        Some(SpatialDims::Three(..)) => Image3d,
        _ => Image2d,
    }
}
