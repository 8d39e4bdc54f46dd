//! Async reads and writes of images.

use super::{InFlight, TransferError};
use crate::image::{ImageCmd, ImageCmdKind};
use crate::{Image, OclPrm};

impl<T: OclPrm> Image<T> {
    /// Enqueues a read of the image into the start of `target`, and returns a future that gives it
    /// back. For a queue, a region or a wait list, use [`ImageCmd::read_async`].
    pub fn read_async<M>(&self, target: M) -> Result<InFlight<M>, TransferError<M>>
    where
        M: AsMut<[T]> + Send + 'static,
    {
        self.cmd().read_async(target)
    }

    /// Enqueues a write of the image from the start of `source`, and returns a future that gives it
    /// back. For a queue, a region or a wait list, use [`ImageCmd::write_async`].
    pub fn write_async<M>(&self, source: M) -> Result<InFlight<M>, TransferError<M>>
    where
        M: AsRef<[T]> + Send + 'static,
    {
        self.cmd().write_async(source)
    }
}

impl<T: OclPrm> ImageCmd<'_, T> {
    /// Enqueues [`Image::read_async`] with this command's queue, events, region and pitches.
    pub fn read_async<M>(self, target: M) -> Result<InFlight<M>, TransferError<M>>
    where
        M: AsMut<[T]> + Send + 'static,
    {
        const CALL: &str = "Image::read_async";
        let cmd = self.choose(ImageCmdKind::Unspecified);
        let (image, region) = (cmd.image.as_core_image(), cmd.checked_region(CALL));
        InFlight::start(CALL, cmd.schedule, target, |on, target| {
            // SAFETY: the owner of the slice stays untouched until the command has ended.
            Ok(unsafe { image.start_read::<T>(on, region?, cmd.pitches, target.as_mut()) }?)
        })
    }

    /// Enqueues [`Image::write_async`] with this command's queue, events, region and pitches.
    pub fn write_async<M>(self, source: M) -> Result<InFlight<M>, TransferError<M>>
    where
        M: AsRef<[T]> + Send + 'static,
    {
        const CALL: &str = "Image::write_async";
        let cmd = self.choose(ImageCmdKind::Unspecified);
        let (image, region) = (cmd.image.as_core_image(), cmd.checked_region(CALL));
        InFlight::start(CALL, cmd.schedule, source, |on, source| {
            // SAFETY: the owner of the slice stays untouched until the command has ended.
            Ok(unsafe { image.start_write::<T>(on, region?, cmd.pitches, M::as_ref(source)) }?)
        })
    }
}
