//! A pipe.

use std::marker::PhantomData;
use std::ops::Deref;

use crate::core::{self, Mem, PipeInfo, PipeInfoResult};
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

    /// The size of a packet in bytes.
    pub fn packet_size(&self) -> Result<u32> {
        Ok(self.0.packet_size()?)
    }

    /// How many packets it has room for.
    pub fn max_packets(&self) -> Result<u32> {
        Ok(self.0.max_packets()?)
    }

    /// Asks the driver one query.
    pub fn info(&self, info: PipeInfo) -> Result<PipeInfoResult> {
        Ok(self.0.info(info)?)
    }

    /// The context that it belongs to.
    pub fn context(&self) -> Context {
        self.as_core().context().clone().into()
    }

    /// Its memory object.
    pub fn as_core(&self) -> &Mem {
        &self.0
    }
}

impl<T: OclPrm> Deref for Pipe<T> {
    type Target = Mem;

    fn deref(&self) -> &Mem {
        &self.0
    }
}

impl<T: OclPrm> From<Pipe<T>> for ArgValConverter<'_, T> {
    fn from(pipe: Pipe<T>) -> Self {
        Self::owned(Mem::clone(&pipe))
    }
}

impl<'b, T: OclPrm> From<&'b Pipe<T>> for ArgValConverter<'b, T> {
    fn from(pipe: &'b Pipe<T>) -> Self {
        Self::mem(pipe)
    }
}
