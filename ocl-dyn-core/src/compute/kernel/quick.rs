//! The usual launch: arguments like the last ones, on the queue that had their memory last.
//!
//! All of this is inlined, and `benches/peers` counts its instructions. Anything unusual goes to the
//! general methods.

use std::hint::unreachable_unchecked;
use std::mem::{self, ManuallyDrop};
use std::ptr::{self, null, null_mut};

use super::arg::Stored;
use super::launch::CALL;
use super::slots::key;
use super::{ArgVal, KernelGuard, NdRange};
use crate::base::{Error, OclPrm, Result, ffi};
use crate::memory::Mem;
use crate::memory::buffer::Pattern;
use crate::order::argument::{set_arg, set_handle_arg};
use crate::order::{CommandQueue, Submission};

impl KernelGuard<'_> {
    /// [`set_arg`](Self::set_arg) for a value, which is quick if the last one had its type.
    #[inline(always)]
    pub fn set_value<T: OclPrm>(&mut self, index: u32, value: &T) -> Result<()> {
        let wanted =
            const { key(T::DATA_TYPE, T::SCALAR_TYPE, T::STRUCT_NAME, false, size_of::<T>()) };
        let Some(slot) = self.slots.list.get_mut(index as usize).filter(|it| it.key == wanted)
        else {
            return self.aside(move |it| it.set_arg(index, ArgVal::primitive(value)));
        };
        let (kernel, bytes) = (self.kernel.handle.as_ptr(), Pattern::of(value).bytes());
        // SAFETY: the key says that the slot holds a value of this type and size, which the locked
        // kernel took.
        unsafe {
            set_arg(kernel, index, bytes.len(), bytes.as_ptr().cast())?;
            let Stored::Value(stored) = &mut slot.stored else { unreachable_unchecked() };
            stored.as_mut_ptr().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        }
        Ok(())
    }

    /// [`set_arg`](Self::set_arg) for memory of elements `T`, which is quick if the last was alike.
    #[inline(always)]
    pub fn set_mem<T: OclPrm>(&mut self, index: u32, mem: &Mem) -> Result<()> {
        if let Some(slot) = self.slots.list.get_mut(index as usize)
            && slot.key
                == const { key(T::DATA_TYPE, T::SCALAR_TYPE, T::STRUCT_NAME, true, size_of::<T>()) }
        {
            // SAFETY: the key says that the slot holds memory.
            let Stored::Mem(stored) = &mut slot.stored else { unsafe { unreachable_unchecked() } };
            if stored.is_clone_of(mem) {
                return Ok(());
            }
            if stored.is_like(mem) {
                // SAFETY: the kernel is locked, and took an object like this one before.
                unsafe { set_handle_arg(self.kernel.handle.as_ptr(), index, mem.as_raw()) }?;
                drop(mem::replace(stored, mem.clone()));
                return Ok(());
            }
        }
        self.aside(move |it| it.set_arg(index, ArgVal::mem_of::<T>(mem)))
    }

    /// [`launch`](Self::launch) with no wait list and no event, which is quicker.
    ///
    /// # Safety
    /// As for that method.
    #[inline(always)]
    pub unsafe fn launch_on(&mut self, queue: &CommandQueue, range: &NdRange) -> Result<()> {
        let (raw, kernel) = (queue.raw_queue(), &self.kernel.handle);
        if self.slots.are_quick() && range.is_plain() {
            // This is `Submission::enqueue`'s own short path, with nothing to pass on. The stamp also shows
            // that the queue is of the context of the memory, and so of the kernel's.
            let tail = raw.lock();
            if self.has_stamp(tail.stamp()) {
                let (dims, offset, global, local) = range.parts();
                // SAFETY: as in `launch`, and the queue is live.
                let status = unsafe {
                    let (queue, kernel) = (raw.as_ptr(), kernel.as_ptr());
                    ffi::clEnqueueNDRangeKernel(
                        queue,
                        kernel,
                        dims,
                        offset,
                        global,
                        local,
                        0,
                        null(),
                        null_mut(),
                    )
                };
                drop(tail);
                if status == ffi::CL_SUCCESS {
                    return Ok(());
                }
                return Err(self.aside(move |it| {
                    it.kernel.explain(
                        raw.context().explain(Error::api(CALL, status)),
                        raw.device(),
                        range,
                    )
                }));
            }
        }
        // SAFETY: the caller's promise.
        self.aside(move |it| unsafe { it.launch(Submission::on(queue), range) }.map(drop))
    }

    #[inline(always)]
    fn has_stamp(&self, stamp: u64) -> bool {
        for slot in &self.slots.list {
            let is_stamped = match &slot.stored {
                Stored::Mem(mem) => mem.view().has_stamp(slot.writes, stamp),
                Stored::Resource(it) => {
                    it.view().is_none_or(|view| view.has_stamp(slot.writes, stamp))
                }
                _ => continue,
            };
            if !is_stamped {
                return false;
            }
        }
        true
    }

    /// Runs rare work out of line, on a copy of the guard, so that the guard can stay in registers.
    #[inline(always)]
    fn aside<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        #[cold]
        #[inline(never)]
        fn run<G, R>(guard: &mut G, work: impl FnOnce(&mut G) -> R) -> R {
            work(guard)
        }
        // SAFETY: a guard is two references that never change. The copy is not dropped, and stands
        // in for `self` only while that is borrowed.
        run(&mut *ManuallyDrop::new(unsafe { ptr::read(self) }), work)
    }
}
