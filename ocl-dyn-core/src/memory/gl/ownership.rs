//! Taking in an object of a graphics API, and passing it between that API and OpenCL.

use smallvec::SmallVec;

use super::d3d11;
use crate::base::CommandType;
use crate::base::error::create;
use crate::base::ffi::{self, Function, cl_int, cl_mem, cl_uint};
use crate::base::{Error, MemFlags, Result};
use crate::device::Context;
use crate::device::handle::{Handle, Kind};
use crate::memory::Mem;
use crate::order::enqueue::{Effect, issue};
use crate::order::{Event, Submission};

/// Which way shared objects pass, and with which API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Handover {
    /// From OpenGL to OpenCL.
    GlAcquire,
    /// From OpenCL to OpenGL.
    GlRelease,
    /// From Direct3D 11 to OpenCL.
    D3d11Acquire,
    /// From OpenCL to Direct3D 11.
    D3d11Release,
}

impl Submission<'_> {
    /// Passes shared `objects` to OpenCL or back. The command is ordered like a write of each.
    pub fn hand_over(self, handover: Handover, objects: &[&Mem]) -> Result<Event> {
        let (function, kind) = match handover {
            Handover::GlAcquire => {
                (Function::clEnqueueAcquireGLObjects, CommandType::AcquireGlObjects)
            }
            Handover::GlRelease => {
                (Function::clEnqueueReleaseGLObjects, CommandType::ReleaseGlObjects)
            }
            Handover::D3d11Acquire => {
                (Function::clEnqueueAcquireD3D11ObjectsKHR, CommandType::AcquireD3d11ObjectsKhr)
            }
            Handover::D3d11Release => {
                (Function::clEnqueueReleaseD3D11ObjectsKHR, CommandType::ReleaseD3d11ObjectsKhr)
            }
        };
        let (name, context) = (function.name(), self.context());
        let direct3d = match handover {
            Handover::GlAcquire | Handover::GlRelease => context.require(function).map(|()| None),
            Handover::D3d11Acquire => {
                d3d11::find(context, function, |it| it.clEnqueueAcquireD3D11ObjectsKHR).map(Some)
            }
            Handover::D3d11Release => {
                d3d11::find(context, function, |it| it.clEnqueueReleaseD3D11ObjectsKHR).map(Some)
            }
        }?;
        let len = cl_uint::try_from(objects.len()).ok().filter(|&len| len > 0);
        let len = len
            .ok_or_else(|| Error::invalid(name, format!("a list of {} objects", objects.len())))?;
        let accesses = objects.iter().map(|object| object.view().access(Effect::PartialWrite));
        let owned: SmallVec<[Mem; 8]> = objects.iter().copied().cloned().collect();
        // SAFETY: the context has the function, and the list holds `len` live objects of it.
        self.enqueue((name, kind), accesses, move |call| unsafe {
            let list: SmallVec<[_; 8]> = owned.iter().map(Mem::raw).collect();
            let list = list.as_ptr();
            match (direct3d, handover) {
                (Some(enqueue), _) => call.make(name, |queue, count, waits, event| {
                    enqueue(queue, len, list, count, waits, event)
                }),
                (None, Handover::GlAcquire) => {
                    issue!(call, clEnqueueAcquireGLObjects(len, list))
                }
                (None, _) => issue!(call, clEnqueueReleaseGLObjects(len, list)),
            }
        })
    }
}

/// The object that `make` creates, given the driver's context, the flags and a place for the status.
/// Its size is asked of the driver, and its contents are left alone.
///
/// # Safety
/// `make` calls `function`, which gives a new reference to a memory object of the context. The
/// graphics API keeps to what [`Mem::from_gl_buffer`] asks.
pub(super) unsafe fn share(
    context: &Context,
    function: Function,
    flags: MemFlags,
    make: impl FnOnce(ffi::cl_context, u64, *mut cl_int) -> cl_mem,
) -> Result<Mem> {
    let flags = if flags.is_empty() { MemFlags::READ_WRITE } else { flags };
    if ![MemFlags::READ_WRITE, MemFlags::READ_ONLY, MemFlags::WRITE_ONLY].contains(&flags) {
        let problem =
            format!("the flags are {flags:?}, and must be READ_WRITE, READ_ONLY or WRITE_ONLY");
        return Err(Error::invalid(function.name(), problem));
    }
    let raw = create(function.name(), |status| make(context.as_ptr(), flags.bits(), status))?;
    // SAFETY: the new reference is ours, and `created` gives it up once the result has its own.
    unsafe {
        let created = Handle::adopt(Kind::Mem, raw, context);
        Mem::from_raw_copied_ptr(created.as_ptr())
    }
}
