//! The arrays of `ndarray`. A buffer holds their elements in logical order, with the last index
//! changing fastest, whatever their strides.

use std::borrow::Cow;

use ndarray::{Array, ArrayView, ArrayViewMut, Dimension, IntoDimension};

use super::{Buffer, BufferBuilder};
use crate::{Error, OclPrm, Result};

fn elements<'a, T: OclPrm, D: Dimension>(array: ArrayView<'a, T, D>) -> Cow<'a, [T]> {
    array.to_slice().map_or_else(
        || {
            // Unlike an iterator, this walks the innermost axis in a tight loop.
            let mut copy = Array::from_elem(array.raw_dim(), T::default());
            copy.assign(&array);
            copy.into_raw_vec_and_offset().0.into()
        },
        Cow::Borrowed,
    )
}

impl<'a, T: OclPrm> BufferBuilder<'a, T> {
    /// Starts the buffer as a copy of an array or a view of any strides, with the last index
    /// changing fastest.
    pub fn copy_array<D: Dimension>(self, array: impl Into<ArrayView<'a, T, D>>) -> Self {
        self.copy_elements(elements(array.into()))
    }
}

impl<T: OclPrm> Buffer<T> {
    /// Replaces the whole buffer with an array or a view of any strides, with the last index changing
    /// fastest.
    pub fn write_array<'a, D: Dimension>(
        &self,
        array: impl Into<ArrayView<'a, T, D>>,
    ) -> Result<()> {
        let array = array.into();
        self.check_shape("Buffer::write_array", &array.raw_dim())?;
        self.write(&*elements(array)).enq()
    }

    /// Reads the whole buffer into an array or a view of any strides, with the last index changing
    /// fastest.
    pub fn read_array<'a, D: Dimension>(
        &self,
        array: impl Into<ArrayViewMut<'a, T, D>>,
    ) -> Result<()> {
        let mut array = array.into();
        self.check_shape("Buffer::read_array", &array.raw_dim())?;
        match array.as_slice_mut() {
            Some(slice) => self.read(slice).enq(),
            None => self.to_array(array.raw_dim()).map(|read| array.assign(&read)),
        }
    }

    /// Reads the whole buffer as an array of `shape`, with the last index changing fastest.
    ///
    /// ```
    /// # let queue = ocl_dyn::ProQue::builder().src("kernel void k() {}").build()?.queue().clone();
    /// let table = ndarray::array![[1, 2, 3], [4, 5, 6]];
    /// let buffer = ocl_dyn::Buffer::builder().queue(queue).copy_array(table.t()).build()?;
    /// assert_eq!(buffer.to_vec()?, [1, 4, 2, 5, 3, 6]);
    /// assert_eq!(buffer.to_array((3, 2))?, table.t());
    /// # Ok::<(), ocl_dyn::Error>(())
    /// ```
    pub fn to_array<S: IntoDimension>(&self, shape: S) -> Result<Array<T, S::Dim>> {
        const CALL: &str = "Buffer::to_array";
        let shape = shape.into_dimension();
        self.check_shape(CALL, &shape)?;
        Array::from_shape_vec(shape, self.to_vec()?).map_err(|error| Error::invalid(CALL, error))
    }

    fn check_shape(&self, call: &str, shape: &impl Dimension) -> Result<()> {
        if shape.size_checked() == Some(self.len()) {
            return Ok(());
        }
        let problem = format!("the shape is {shape:?}, and the buffer has {} elements", self.len());
        Err(Error::invalid(call, problem))
    }
}
