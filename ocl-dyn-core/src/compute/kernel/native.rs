//! Host code that a device runs as one of its commands.

use std::ffi::c_void;

use crate::base::CommandType;
use crate::base::ffi::cl_uint;
use crate::base::{DeviceExecCapabilities, Error, Result, callback};
use crate::memory::Mem;
use crate::order::enqueue::{Effect, issue};
use crate::order::{Event, Submission};

type Body = Box<dyn FnOnce(&[*mut c_void]) + Send>;

/// A body that the driver does not have. Its drop is the user's code, and so runs on the callback
/// thread, and not inside the call that cancels its command.
struct Waiting(Option<Body>);

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(|body| callback::run(move || drop(body)));
    }
}

impl Submission<'_> {
    /// Enqueues `body` as a command, on a device with native kernels. It gets the address of each of
    /// `buffers`, and counts as writing them. A panic in it is contained. If the driver takes the
    /// command and never runs it, `body` is leaked.
    ///
    /// # Safety
    /// `body` runs on a thread of the driver, perhaps inside this call, so it makes no OpenCL call
    /// and drops nothing that does. It stays inside the buffers.
    pub unsafe fn native_kernel(
        self,
        buffers: &[&Mem],
        body: impl FnOnce(&[*mut c_void]) + Send + 'static,
    ) -> Result<Event> {
        const CALL: &str = "clEnqueueNativeKernel";
        let abilities = self.queue().device_id().execution_capabilities()?;
        if !abilities.contains(DeviceExecCapabilities::NATIVE_KERNEL) {
            return Err(Error::unsupported(CALL, "the device runs no native kernels"));
        }
        buffers.iter().try_for_each(|buffer| buffer.len_of::<u8>(CALL).map(drop))?;
        let count =
            cl_uint::try_from(buffers.len()).map_err(|error| Error::invalid(CALL, error))?;

        let accesses = buffers.iter().map(|buffer| buffer.view().access(Effect::Write));
        let owned: Vec<Mem> = buffers.iter().copied().cloned().collect();
        let mut waiting = Waiting(Some(Box::new(body)));
        self.enqueue((CALL, CommandType::NativeKernel), accesses, move |call| {
            let Waiting(body) = &mut waiting;
            let Some(boxed) = body.take().map(|body| Box::into_raw(Box::new(body))) else {
                return Err(Error::invalid(CALL, "the driver has the command already"));
            };
            // The driver copies this block, and puts each buffer's address in place of its handle.
            let header = [boxed.cast(), std::ptr::without_provenance_mut(owned.len())];
            let list: Vec<_> = owned.iter().map(Mem::raw).collect();
            let mut block = [&header, &*list].concat();
            let (size, start) = (size_of_val(&*block), block.as_mut_ptr());
            let place = |index| start.wrapping_add(header.len() + index).cast_const().cast();
            let places: Vec<_> = (0..list.len()).map(place).collect();
            let (handles, places) =
                if count == 0 { Default::default() } else { (list.as_ptr(), places.as_ptr()) };
            // SAFETY: the block is laid out as `run` reads it, and the lists have `count` entries.
            let issued = unsafe {
                issue!(
                    call,
                    clEnqueueNativeKernel(Some(run), start.cast(), size, count, handles, places)
                )
            };
            if !matches!(issued, Ok(()) | Err(Error::BadAnswer(_))) {
                // SAFETY: the driver has not taken the box, so it is still ours.
                *body = Some(*unsafe { Box::from_raw(boxed) });
            }
            issued
        })
    }
}

/// # Safety
/// `block` is a copy of the one that [`Submission::native_kernel`] made, and is run once.
unsafe extern "system" fn run(block: *mut c_void) {
    // SAFETY: the block has two words and then one for each buffer. The copy may be unaligned.
    let word = |index| unsafe { block.cast::<*mut c_void>().add(index).read_unaligned() };
    // SAFETY: the first word is the box, which only this call takes.
    let body = unsafe { Box::from_raw(word(0).cast::<Body>()) };
    let addresses: Vec<_> = (0..word(1).addr()).map(|index| word(2 + index)).collect();
    callback::contain(move || body(&addresses));
}
