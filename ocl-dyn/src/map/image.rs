//! The guards of mapped images.

use super::guard::guards;
use crate::OclPrm;
use crate::core::Mapping;

guards! {
    /// Pixels that are mapped for reading, as rows of elements. The driver may leave gaps between
    /// the rows, so there is no one slice.
    ///
    /// It conflicts and unmaps as a [`ReadMap`](super::ReadMap) of the whole image would.
    ImageReadMap;

    /// Pixels that are mapped for writing, as rows of elements.
    ///
    /// It conflicts and unmaps as a [`WriteMap`](super::WriteMap) of the whole image would.
    ///
    /// ```
    /// use ocl_dyn::enums::ImageChannelDataType::UnsignedInt8;
    /// use ocl_dyn::{Context, Image, Queue};
    ///
    /// let context = Context::builder().build()?;
    /// let queue = Queue::new(&context, context.devices()[0], None)?;
    /// let builder = Image::<u32>::builder().queue(queue).channel_data_type(UnsignedInt8);
    /// let image = builder.dims((3, 2)).build()?;
    ///
    /// image.cmd().origin((1, 0)).map_write()?.rows_mut().for_each(|row| row.fill(7));
    /// assert_eq!(image.map_read()?.row(1, 0), Some(&[0, 7, 7][..]));
    /// # Ok::<(), ocl_dyn::Error>(())
    /// ```
    ImageWriteMap;
}

macro_rules! rows {
    ($($Guard:ident),*) => {$(
        impl<T: OclPrm> $Guard<T> {
            /// The row at `y` and `z`, counted from the origin of the region, if it has one. The
            /// layer of an array is its last coordinate.
            #[inline]
            pub fn row(&self, y: usize, z: usize) -> Option<&[T]> {
                self.0.row(y, z)
            }

            /// The rows of each slice or layer in turn.
            pub fn rows(&self) -> impl ExactSizeIterator<Item = &[T]> + DoubleEndedIterator {
                self.0.rows()
            }

            /// The bytes from one `y` to the next, as the driver gave them.
            pub fn row_pitch(&self) -> usize {
                self.0.pitches()[0]
            }

            /// The bytes from one `z` to the next; 0 for an image with no `z`.
            pub fn slice_pitch(&self) -> usize {
                self.0.pitches()[1]
            }
        }
    )*};
}
rows!(ImageReadMap, ImageWriteMap);

impl<T: OclPrm> ImageWriteMap<T> {
    /// Like [`row`](Self::row), for writing.
    #[inline]
    pub fn row_mut(&mut self, y: usize, z: usize) -> Option<&mut [T]> {
        self.0.row_mut(y, z)
    }

    /// Like [`rows`](Self::rows), for writing.
    pub fn rows_mut(&mut self) -> impl ExactSizeIterator<Item = &mut [T]> + DoubleEndedIterator {
        self.0.rows_mut()
    }
}
