//! A pipe.

use std::marker::PhantomData;
use std::ops::Deref;

use crate::core::{self};
use crate::kernel::ArgValConverter;
use crate::{Context, OclPrm, Result};

/// A queue of packets `T` that only kernels can read and write. Clones share it.
///
/// It is the argument for a `pipe` parameter. Kernels that share a pipe run in the order in which
/// they were enqueued, whatever their queues.
///
/// ```
/// use ocl_dyn::{Context, Pipe};
///
/// let context = Context::builder().build()?;
/// if context.devices()[0].supports_pipes() {
///     let pipe = Pipe::<f32>::new(&context, 256)?;
///     assert_eq!(pipe.packet_size()?, 4);
/// }
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pipe<T: OclPrm>(core::Pipe, PhantomData<T>);

impl<T: OclPrm> Pipe<T> {
    /// An empty pipe with room for `max_packets`.
    pub fn new(context: &Context, max_packets: usize) -> Result<Self> {
        Ok(Self(core::Pipe::new(context, size_of::<T>(), max_packets)?, PhantomData))
    }

    /// The handle of [`core`] that this wraps.
    pub fn as_core(&self) -> &core::Pipe {
        &self.0
    }
}

impl<T: OclPrm> Deref for Pipe<T> {
    type Target = core::Pipe;

    fn deref(&self) -> &core::Pipe {
        &self.0
    }
}

impl<T: OclPrm> From<Pipe<T>> for ArgValConverter<'_, T> {
    fn from(pipe: Pipe<T>) -> Self {
        Self::owned(core::Mem::clone(&pipe))
    }
}

impl<'b, T: OclPrm> From<&'b Pipe<T>> for ArgValConverter<'b, T> {
    fn from(pipe: &'b Pipe<T>) -> Self {
        Self::mem(pipe)
    }
}
