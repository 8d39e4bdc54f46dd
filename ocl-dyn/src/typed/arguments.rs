//! The named arguments of a kernel.

use crate::core::{self, ArgVal, KernelGuard, Mem};
use crate::kernel::ArgValConverter;
use crate::{Buffer, Image, LocalMem, OclPrm};

/// A struct with a field for each parameter of one kernel.
pub trait Arguments {
    /// Gives each parameter its argument.
    fn set(self, parameters: &mut Parameters<'_, '_>) -> core::Result<()>;
}

/// The arguments of a kernel that does not require one size of its work-groups.
#[diagnostic::on_unimplemented(
    message = "the kernel of `{Self}` has a `reqd_work_group_size`, so its local size cannot be set",
    note = "every launch uses the required size"
)]
pub trait AnyGroupSize: Arguments {}

/// A [`Buffer`] of any elements, for a parameter such as `global void*`.
#[diagnostic::on_unimplemented(message = "the parameter takes a `Buffer`, and this is `{Self}`")]
pub trait AnyBuffer: std::fmt::Debug + Sync {
    /// Its memory object.
    fn mem(&self) -> &Mem;
}

/// An [`Image`] of any elements.
#[diagnostic::on_unimplemented(message = "the parameter takes an `Image`, and this is `{Self}`")]
pub trait AnyImage: std::fmt::Debug + Sync {
    /// Its memory object.
    fn mem(&self) -> &Mem;
}

impl<T: OclPrm> AnyBuffer for Buffer<T> {
    fn mem(&self) -> &Mem {
        self
    }
}

impl<T: OclPrm> AnyImage for Image<T> {
    fn mem(&self) -> &Mem {
        self
    }
}

/// The parameters of a kernel that is about to be launched.
pub struct Parameters<'g, 'k>(pub(super) &'g mut KernelGuard<'k>);

impl Parameters<'_, '_> {
    /// Sets one argument, as [`Kernel::set_arg`](crate::Kernel::set_arg) does.
    #[inline(always)]
    pub fn set<'a, T: OclPrm>(
        &mut self,
        index: u32,
        argument: impl Into<ArgValConverter<'a, T>>,
    ) -> core::Result<()> {
        argument.into().set(|| &mut *self.0, index)
    }

    /// Sets memory whose elements are not compared with the module's.
    pub fn set_memory(&mut self, index: u32, memory: &Mem) -> core::Result<()> {
        self.0.set_arg(index, ArgVal::mem(memory))
    }

    /// Sets local memory whose elements are not compared with the module's.
    pub fn set_local<T: OclPrm>(&mut self, index: u32, memory: LocalMem<T>) -> core::Result<()> {
        let bytes = memory.0.saturating_mul(size_of::<T>());
        // SAFETY: a null value is local memory, and nothing is read through it.
        self.0.set_arg(index, unsafe { ArgVal::from_raw(bytes, std::ptr::null(), false) })
    }
}
