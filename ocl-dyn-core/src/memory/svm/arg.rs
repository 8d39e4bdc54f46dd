//! Shared memory as a kernel's argument.

use std::ops::Range;
use std::sync::Arc;

use super::Svm;
use super::handle::Part;
use crate::base::Result;
use crate::base::ffi::cl_kernel;
use crate::device::Context;
use crate::order::argument::{Class, Resource};
use crate::order::enqueue::View;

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

    fn addresses(&self) -> Range<usize> {
        let start = self.whole.block.start.0.addr();
        start + self.bytes.start..start + self.bytes.end
    }

    unsafe fn set(&self, kernel: cl_kernel, index: u32) -> Result<()> {
        let block = &self.whole.block;
        // SAFETY: the part begins inside the block, and the rest is the caller's promise.
        unsafe { block.api.set_arg(kernel, index, block.start.0.byte_add(self.bytes.start)) }
    }
}
