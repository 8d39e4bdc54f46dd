//! Shared memory as a kernel's argument.

use std::sync::Arc;

use super::Svm;
use super::handle::Part;
use crate::enqueue::View;
use crate::ffi::cl_kernel;
use crate::kernel::{Class, Resource};
use crate::{ArgVal, Context, OclPrm, Result};

impl ArgVal<'_> {
    /// A pointer to the first element `T` of shared memory.
    pub fn svm<T: OclPrm>(memory: &Svm) -> Self {
        Self::resource_of::<T>(memory.as_resource())
    }
}

impl Svm {
    pub(crate) fn as_resource(&self) -> Arc<dyn Resource> {
        self.0.clone()
    }
}

impl Resource for Part {
    fn class(&self) -> Class {
        Class::Pointer
    }

    fn context(&self) -> &Context {
        &self.whole.block.context
    }

    fn view(&self) -> Option<&View> {
        Some(&self.whole.view)
    }

    unsafe fn set(&self, kernel: cl_kernel, index: u32) -> Result<()> {
        let block = &self.whole.block;
        // SAFETY: the part begins inside the block, and the rest is the caller's promise.
        unsafe { block.api.set_arg(kernel, index, block.start.0.byte_add(self.bytes.start)) }
    }
}
