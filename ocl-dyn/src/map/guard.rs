//! The guards of mapped buffers and shared memory.

use std::ops::{Deref, DerefMut};

use crate::OclPrm;
use crate::core::Mapping;
use crate::host::holds_slice;

/// Defines guards over a [`Mapping`], with what they all have.
macro_rules! guards {
    ($($(#[$meta:meta])* $Guard:ident;)*) => {$(
        $(#[$meta])*
        #[derive(Debug)]
        pub struct $Guard<T: OclPrm>(pub(crate) Mapping<T>);

        impl<T: OclPrm> $Guard<T> {
            /// Enqueues the unmap as dropping does, and gives its event or its error.
            pub fn unmap(mut self) -> $crate::Result<$crate::Event> {
                let queue = self.0.queue().clone();
                Ok(self.0.unmap($crate::core::Submission::on(&queue))?.into())
            }
        }
    )*};
}
pub(super) use guards;

guards! {
    /// Elements that are mapped for reading, as a slice.
    ///
    /// While it lives, a command or map that writes the memory, through any clone or sub-buffer, is
    /// an [error](crate::ErrorKind::Mapped). It keeps the memory alive, and may go to another thread
    /// or be held across an await. Dropping it enqueues the unmap and does not wait. Forgetting it
    /// leaves the memory mapped for ever.
    ///
    /// ```compile_fail,E0594
    /// fn clear(mut map: ocl_dyn::ReadMap<u32>) {
    ///     map[0] = 0;
    /// }
    /// ```
    ReadMap;

    /// Elements that are mapped for writing, as a slice.
    ///
    /// It is like a [`ReadMap`], except that commands and maps that only read are errors too.
    ///
    /// ```
    /// use ocl_dyn::{Buffer, Context, ErrorKind, Queue};
    ///
    /// let context = Context::builder().build()?;
    /// let queue = Queue::new(&context, context.devices()[0], None)?;
    /// let buffer = Buffer::builder().queue(queue).copy_host_slice(&[1, 2, 3]).build()?;
    ///
    /// let mut map = buffer.map_write(1..)?;
    /// map[0] += 40;
    /// assert_eq!(buffer.to_vec().unwrap_err().kind(), ErrorKind::Mapped);
    /// drop(map);
    /// assert_eq!(*buffer.map_read(..)?, [1, 42, 3]);
    /// # Ok::<(), ocl_dyn::Error>(())
    /// ```
    ///
    /// The slice does not outlive the map:
    ///
    /// ```compile_fail,E0505
    /// fn late(mut map: ocl_dyn::WriteMap<u32>) {
    ///     let elements = &mut map[..];
    ///     map.unmap().unwrap();
    ///     elements[0] = 1;
    /// }
    /// ```
    WriteMap;
}

macro_rules! slices {
    ($($Guard:ident),*) => {$(
        impl<T: OclPrm> Deref for $Guard<T> {
            type Target = [T];

            #[inline]
            fn deref(&self) -> &[T] {
                self.0.row(0, 0).unwrap_or_default()
            }
        }
    )*};
}
slices!(ReadMap, WriteMap);

impl<T: OclPrm> DerefMut for WriteMap<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        self.0.row_mut(0, 0).unwrap_or_default()
    }
}

holds_slice!(ReadMap);
holds_slice!(mut WriteMap);
