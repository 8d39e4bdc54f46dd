//! The handle of a [`ProQue`].

use std::ops::Deref;

use super::ProQueBuilder;
use crate::buffer::BufferBuilder;
use crate::kernel::KernelBuilder;
use crate::{Buffer, Context, Error, Kernel, OclPrm, Program, Queue, Result, SpatialDims};

/// A context, a queue and a program for one device, and the size of the work: all that most
/// programs need. It derefs to its queue.
///
/// ```
/// let source = "kernel void square(global float* x) { x[get_global_id(0)] *= x[get_global_id(0)]; }";
/// let pro_que = ocl_dyn::ProQue::builder().src(source).dims(3).build()?;
/// let buffer = pro_que.buffer_builder().copy_host_slice(&[1.0f32, 2.0, 3.0]).build()?;
/// let kernel = pro_que.kernel_builder("square").arg(&buffer).build()?;
///
/// // SAFETY: each work-item uses its own element of `buffer`.
/// unsafe { kernel.enq()? };
/// assert_eq!(buffer.to_vec()?, [1.0, 4.0, 9.0]);
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ProQue {
    context: Context,
    queue: Queue,
    program: Program,
    dims: SpatialDims,
}

impl ProQue {
    /// A builder, which needs only a program's source.
    pub fn builder<'b>() -> ProQueBuilder<'b> {
        ProQueBuilder::new()
    }

    /// Joins parts that exist already.
    pub fn new<D: Into<SpatialDims>>(
        context: Context,
        queue: Queue,
        program: Program,
        dims: Option<D>,
    ) -> Self {
        Self { context, queue, program, dims: dims.map(Into::into).unwrap_or_default() }
    }

    /// A builder of the kernel `name`, with this program and queue, and the dimensions as its size.
    pub fn kernel_builder<S: Into<String>>(&self, name: S) -> KernelBuilder<'_> {
        let mut builder = Kernel::builder();
        builder.program(&self.program).name(name).queue(self.queue.clone());
        builder.global_work_size(self.dims);
        builder
    }

    /// A buffer on this queue with one `T::default()` for each work-item.
    pub fn create_buffer<T: OclPrm>(&self) -> Result<Buffer<T>> {
        self.buffer_builder().len(self.dims_result()?).fill_val(T::default()).build()
    }

    /// A builder of a buffer on this queue, with the dimensions as its length unless it is given a
    /// `len` or a host slice.
    pub fn buffer_builder<T: OclPrm>(&self) -> BufferBuilder<'_, T> {
        let builder = Buffer::builder().queue(self.queue.clone());
        if self.dims.is_unspecified() { builder } else { builder.default_len(self.dims.to_len()) }
    }

    /// Changes the dimensions, for the kernels and buffers that are made from now on.
    pub fn set_dims<S: Into<SpatialDims>>(&mut self, dims: S) {
        self.dims = dims.into();
    }

    /// The dimensions, which may be `Unspecified`.
    pub fn dims(&self) -> &SpatialDims {
        &self.dims
    }

    /// The dimensions, or an error if none were given.
    pub fn dims_result(&self) -> Result<&SpatialDims> {
        let problem = "it has no dimensions; give them with `dims` or `set_dims`";
        Some(&self.dims)
            .filter(|dims| !dims.is_unspecified())
            .ok_or_else(|| Error::invalid("ProQue", problem))
    }

    /// The queue.
    pub fn queue(&self) -> &Queue {
        &self.queue
    }

    /// The context.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The program.
    pub fn program(&self) -> &Program {
        &self.program
    }
}

impl Deref for ProQue {
    type Target = Queue;

    fn deref(&self) -> &Queue {
        &self.queue
    }
}

impl AsRef<crate::core::CommandQueue> for ProQue {
    fn as_ref(&self) -> &crate::core::CommandQueue {
        &self.queue
    }
}
