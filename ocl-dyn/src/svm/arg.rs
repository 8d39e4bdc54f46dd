//! Shared memory in a kernel: as an argument, or reached indirectly.

use super::Svm;
use crate::core::{self, ArgVal};
use crate::kernel::ArgValConverter;
use crate::{Kernel, OclPrm, Result};

impl Kernel {
    /// Declares the shared memory that the kernel reaches other than through its arguments, in place
    /// of what was declared before: what it only `reads`, and what it `writes`.
    ///
    /// The kernel keeps that memory alive, and its launches are ordered by it as by arguments. A
    /// launch that reaches undeclared memory, or writes what it only reads, is undefined behaviour.
    pub fn set_indirect_memory(&self, reads: &[&core::Svm], writes: &[&core::Svm]) -> Result<()> {
        Ok(self.lock().set_indirect_memory(reads, writes)?)
    }
}

impl<T: OclPrm> From<&Svm<T>> for ArgValConverter<'_, T> {
    fn from(memory: &Svm<T>) -> Self {
        Self::borrowed(ArgVal::svm::<T>(memory))
    }
}

impl<T: OclPrm> From<&mut Svm<T>> for ArgValConverter<'_, T> {
    fn from(memory: &mut Svm<T>) -> Self {
        Self::from(&*memory)
    }
}

impl<T: OclPrm> From<Svm<T>> for ArgValConverter<'_, T> {
    fn from(memory: Svm<T>) -> Self {
        Self::from(&memory)
    }
}
