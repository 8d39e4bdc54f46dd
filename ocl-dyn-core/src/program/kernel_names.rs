//! The names of a program's kernels, on every version.

use std::ptr;

use super::{Program, ProgramInfo};
use crate::error::check;
use crate::handle::{Handle, Kind};
use crate::info::query;
use crate::{Error, OpenclVersion, Result, ffi};

/// More kernels than a program has, so that a wild count costs nothing.
const MAX_KERNELS: ffi::cl_uint = 1 << 20;

impl Program {
    /// The names of the program's kernels.
    pub fn kernel_names(&self) -> Result<Vec<String>> {
        if let Some(names) = self.declared_names() {
            return Ok(names);
        }
        if self.context().effective_version() < OpenclVersion::V1_2 {
            return self.create_kernels()?.iter().map(function_name).collect();
        }
        let names = self.info(ProgramInfo::KernelNames)?.to_string();
        Ok(names.split(';').filter(|name| !name.is_empty()).map(String::from).collect())
    }

    pub(super) fn declared_names(&self) -> Option<Vec<String>> {
        Some(self.declared_kernels()?.keys().cloned().collect())
    }

    fn create_kernels(&self) -> Result<Vec<Handle>> {
        const CALL: &str = "clCreateKernelsInProgram";
        let (program, mut count) = (self.as_ptr(), 0);
        // SAFETY: the program is live, and only the count is asked for.
        check(CALL, unsafe {
            ffi::clCreateKernelsInProgram(program, 0, ptr::null_mut(), &mut count)
        })?;
        if count > MAX_KERNELS {
            return Err(Error::bad_answer(CALL, format!("{count} kernels")));
        }
        let mut kernels = vec![ptr::null_mut(); count as usize];
        if count > 0 {
            // SAFETY: the program is live, and there is room for `count` kernels.
            check(CALL, unsafe {
                ffi::clCreateKernelsInProgram(program, count, kernels.as_mut_ptr(), ptr::null_mut())
            })?;
        }
        // SAFETY: each handle that the driver wrote is a new kernel, whose reference is ours.
        let adopt = |raw| unsafe { Handle::adopt(Kind::Kernel, raw, self.context()) };
        Ok(kernels.into_iter().filter(|raw| !raw.is_null()).map(adopt).collect())
    }
}

fn function_name(kernel: &Handle) -> Result<String> {
    // SAFETY: the kernel is live, and `query` passes a null `value` or one of `size` bytes.
    query("clGetKernelInfo", "CL_KERNEL_FUNCTION_NAME", |size, value, size_ret| unsafe {
        ffi::clGetKernelInfo(kernel.as_ptr(), ffi::CL_KERNEL_FUNCTION_NAME, size, value, size_ret)
    })
}
