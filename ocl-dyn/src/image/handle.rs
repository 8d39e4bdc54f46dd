//! An image.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use super::{ImageBuilder, ImageCmd};
use crate::core::{
    self, ArgVal, AsMem, ImageFormatParseResult, ImageInfo, ImageInfoResult, Mem, MemInfo,
    MemInfoResult, MemObjectType,
};
use crate::ffi::cl_mem;
use crate::kernel::ArgValConverter;
use crate::wrapper::show_fields;
use crate::{Context, MemFlags, OclPrm, Queue, Result, SpatialDims};

/// Pixels in a device's memory, which the host sees as elements `T`. Clones share them.
///
/// A pixel is a whole number of elements: four 8-bit channels can be four `u8`, one `Uchar4` or one
/// `u32`. A new image reads as zeros unless it is given contents.
///
/// ```
/// use ocl_dyn::enums::{ImageChannelDataType, ImageChannelOrder};
/// use ocl_dyn::{Context, Image, Queue};
///
/// let context = Context::builder().build()?;
/// let image = Image::<u8>::builder()
///     .queue(Queue::new(&context, context.devices()[0], None)?)
///     .channel_order(ImageChannelOrder::Rgba)
///     .channel_data_type(ImageChannelDataType::UnormInt8)
///     .dims((2, 1))
///     .build()?;
///
/// image.cmd().origin((1, 0)).fill_color([1.0, 0.0, 0.0, 1.0]).enq()?;
/// assert_eq!(image.to_vec()?, [0, 0, 0, 0, 255, 0, 0, 255]);
/// assert!(image.write(&[1, 2, 3]).enq().is_err());
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Image<T: OclPrm> {
    image: core::Image,
    queue: Option<Queue>,
    dims: SpatialDims,
    element: PhantomData<T>,
}

impl<T: OclPrm> Image<T> {
    /// The formats that an image of this type can have, when kernels access it as `flags` say. A
    /// vendor's own format is an `Err` entry that holds its number.
    pub fn supported_formats(
        context: &Context,
        flags: MemFlags,
        mem_obj_type: MemObjectType,
    ) -> Result<Vec<ImageFormatParseResult>> {
        Ok(context.supported_image_formats(flags, mem_obj_type)?)
    }

    /// A builder, which needs a queue or a context, and dimensions.
    pub fn builder<'a>() -> ImageBuilder<'a, T> {
        ImageBuilder::new()
    }

    /// An image of `core`, whose pixel is a whole number of elements `T`.
    pub(crate) fn from_core(image: core::Image, default_queue: Option<Queue>) -> Result<Self> {
        image.pixel_len::<T>("Image::from_core")?;
        let [width, height, depth] = image.extent();
        let dims = SpatialDims::Three(width, height, depth);
        Ok(Self { image, queue: default_queue, dims, element: PhantomData })
    }

    /// Shares an image that other code made, by adding a reference. [`as_ptr`](Mem::as_ptr) is the
    /// way back.
    ///
    /// # Safety
    /// As for [`Mem::from_raw_copied_ptr`].
    pub unsafe fn retain_raw(raw: cl_mem, default_queue: Option<Queue>) -> Result<Self> {
        // SAFETY: the caller makes the same promise.
        Self::from_core(unsafe { core::Image::from_raw_copied_ptr(raw) }?, default_queue)
    }

    /// Starts any command on the image.
    pub fn cmd(&self) -> ImageCmd<'_, T> {
        ImageCmd::new(self)
    }

    /// Starts a [read](ImageCmd::read).
    pub fn read<'c, 'd: 'c>(&'c self, data: &'d mut [T]) -> ImageCmd<'c, T> {
        self.cmd().read(data)
    }

    /// Starts a [write](ImageCmd::write).
    pub fn write<'c, 'd: 'c>(&'c self, data: &'d [T]) -> ImageCmd<'c, T> {
        self.cmd().write(data)
    }

    /// Reads the whole image on its default queue.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut data = crate::host::allocate("Image::to_vec", self.element_count())?;
        self.read(&mut data).enq().map(|()| data)
    }

    /// The context that it belongs to.
    pub fn context(&self) -> Context {
        self.as_core().context().clone().into()
    }

    /// The queue that its commands use unless they are given another.
    pub fn default_queue(&self) -> Option<&Queue> {
        self.queue.as_ref()
    }

    /// Changes the default queue of this handle, and not of its clones.
    pub fn set_default_queue(&mut self, queue: Queue) -> &mut Self {
        self.queue = Some(queue);
        self
    }

    /// As [`Buffer::on_destroy`](crate::Buffer::on_destroy).
    pub fn on_destroy(&self, closure: impl FnOnce() + Send + 'static) -> Result<()> {
        Ok(self.image.on_destroy(closure)?)
    }

    /// Its type.
    pub fn image_type(&self) -> MemObjectType {
        self.object_type()
    }

    /// Its format. Only an image that other code made can have one without a name.
    pub fn format(&self) -> ImageFormatParseResult {
        self.image.format()
    }

    /// Its size in pixels, always as three numbers. The layers of an array are its last dimension,
    /// and a dimension that its type does not have is 1.
    pub fn dims(&self) -> &SpatialDims {
        &self.dims
    }

    /// The number of its pixels.
    pub fn pixel_count(&self) -> usize {
        self.image.extent().iter().product()
    }

    /// The number of elements `T` in a pixel.
    pub fn pixel_element_len(&self) -> usize {
        self.image.pixel_bytes() / size_of::<T>()
    }

    /// The number of elements `T` in the whole image.
    pub fn element_count(&self) -> usize {
        self.pixel_count() * self.pixel_element_len()
    }

    /// Asks the driver one query about the image.
    pub fn info(&self, info: ImageInfo) -> Result<ImageInfoResult> {
        Ok(self.image.info(info)?)
    }

    /// Asks the driver one query about its memory.
    pub fn mem_info(&self, info: MemInfo) -> Result<MemInfoResult> {
        Ok(self.image.mem_info(info)?)
    }

    /// Its memory object.
    pub fn as_core(&self) -> &Mem {
        &self.image
    }

    /// The image of [`core`] that this wraps.
    pub(crate) fn as_core_image(&self) -> &core::Image {
        &self.image
    }
}

impl<T: OclPrm> Deref for Image<T> {
    type Target = Mem;

    fn deref(&self) -> &Mem {
        &self.image
    }
}

impl<T: OclPrm> AsMem<T> for Image<T> {
    fn as_mem(&self) -> &Mem {
        self
    }
}

/// Lists the answer to every query about the image and about its memory.
impl<T: OclPrm> fmt::Display for Image<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show_fields(f, "Image", ImageInfo::ALL, |info| self.info(info))?;
        show_fields(f, " Mem", MemInfo::ALL, |info| self.mem_info(info))
    }
}

impl<T: OclPrm> From<Image<T>> for ArgValConverter<'_, T> {
    fn from(image: Image<T>) -> Self {
        Self::owned(image.image.into())
    }
}

impl<'b, T: OclPrm> From<&'b Image<T>> for ArgValConverter<'b, T> {
    fn from(image: &'b Image<T>) -> Self {
        Self::mem(image)
    }
}

impl<'b, T: OclPrm> From<&'b mut Image<T>> for ArgValConverter<'b, T> {
    fn from(image: &'b mut Image<T>) -> Self {
        Self::from(&*image)
    }
}

/// An image cannot be null, so after `None` a launch is an error until one is set.
impl<'b, T: OclPrm> From<Option<&'b Image<T>>> for ArgValConverter<'b, T> {
    fn from(image: Option<&'b Image<T>>) -> Self {
        image.map_or_else(|| Self::borrowed(ArgVal::unset()), Self::from)
    }
}
