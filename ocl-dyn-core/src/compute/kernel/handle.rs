//! The handle of a kernel, and the ways to get one.

use std::ffi::CString;
use std::ptr;
use std::sync::{Arc, OnceLock};

use ocl_dyn_checks::KernelChecks;

use super::slots::Slots;
use crate::base::error::{check, create};
use crate::base::ffi::{self, Function, cl_kernel};
use crate::base::lock::{KERNEL, LAUNCHES, Ranked};
use crate::base::{Error, Result, Status};
use crate::compute::program::is_probe;
use crate::compute::{KernelSignature, Program};
use crate::device::Context;
use crate::device::handle::{Handle, Kind, identity_by_pointer, non_null};
use crate::device::info::{Answer, query};
use crate::device::quirks::programs::{built_in_prefix, name_in_source};

/// More parameters or kernels than any driver allows, so that a wild count costs nothing.
const MAX_COUNT: u32 = 1 << 16;

/// A kernel and its arguments. Clones share both.
#[derive(Clone)]
pub struct Kernel(pub(super) Arc<Inner>);

pub(super) struct Inner {
    pub(super) handle: Handle,
    /// The driver's arguments are read and changed only under this lock.
    pub(super) slots: Ranked<Slots, KERNEL>,
    /// For each variant, a copy that is made for the first launch that is held or may fault.
    pub(super) twins: [OnceLock<Arc<Ranked<Kernel, LAUNCHES>>>; 2],
    pub(super) program: Program,
    pub(super) name: String,
    pub(super) signature: Option<Arc<KernelSignature>>,
    /// Present if it is checked. `handle` is then its first variant, except in a private copy.
    pub(super) checks: Option<Arc<KernelChecks>>,
}

identity_by_pointer!(Kernel, raw);

impl Kernel {
    /// The kernel `name` of `program`, with no argument set.
    pub fn new(program: &Program, name: &str) -> Result<Self> {
        Self::adopt(create_kernel(program, name)?, program, name.to_owned())
    }

    /// Every kernel of `program`.
    pub fn all_in(program: &Program) -> Result<Vec<Self>> {
        const CALL: &str = "clCreateKernelsInProgram";
        program.require_executable(CALL)?;
        let (raw, mut count) = (program.as_ptr(), 0);
        // SAFETY: the program is live and `count` is writable.
        check(CALL, unsafe { ffi::clCreateKernelsInProgram(raw, 0, ptr::null_mut(), &mut count) })?;
        let mut kernels = vec![ptr::null_mut(); bounded(CALL, count)?];
        if count != 0 {
            // SAFETY: there is room for `count` kernels.
            check(CALL, unsafe {
                ffi::clCreateKernelsInProgram(raw, count, kernels.as_mut_ptr(), ptr::null_mut())
            })?;
        }
        // SAFETY: the new kernels' references are ours. All are adopted before anything can fail.
        let adopt = |raw| unsafe { Handle::adopt(Kind::Kernel, raw, program.context()) };
        let handles: Vec<_> = kernels.into_iter().filter(|raw| !raw.is_null()).map(adopt).collect();
        let kernels = handles.into_iter().map(|handle| Self::adopt_unnamed(handle, program));
        let declared = program.provenance().and_then(|it| it.kernels.as_ref());
        let is_hidden =
            |name: &str| is_probe(name) || declared.is_some_and(|all| !all.contains_key(name));
        kernels.filter(|it| !it.as_ref().is_ok_and(|it| is_hidden(it.function_name()))).collect()
    }

    /// Shares a kernel that other code made, by adding a reference. Its arguments count as unset.
    ///
    /// # Safety
    /// `raw` is null, which is an error, or a live kernel. Nothing else sets its arguments or
    /// launches it while the result lives.
    pub unsafe fn from_raw_copied_ptr(raw: cl_kernel) -> Result<Self> {
        non_null(Kind::Kernel, raw)?;
        // SAFETY: the caller promises a live kernel, which keeps its program alive and as it is.
        let (handle, program) = unsafe {
            let program =
                Program::from_raw_copied_ptr(ask(raw, "the program", ffi::CL_KERNEL_PROGRAM)?)?;
            (Handle::retain(Kind::Kernel, raw, program.context())?, program)
        };
        Self::adopt_unnamed(handle, &program)
    }

    fn adopt_unnamed(handle: Handle, program: &Program) -> Result<Self> {
        // SAFETY: the kernel is live.
        let name: String =
            unsafe { ask(handle.as_ptr(), "the name", ffi::CL_KERNEL_FUNCTION_NAME) }?;
        let name = name_in_source(program.context().driver(), &name);
        let declared = program.provenance().and_then(|it| it.kernels.as_ref());
        let renamed = declared.into_iter().flatten().find(|(_, kernel)| kernel.driver_name == name);
        Self::adopt(handle, program, renamed.map_or(name, |(name, _)| name.clone()))
    }

    fn adopt(handle: Handle, program: &Program, name: String) -> Result<Self> {
        // SAFETY: the kernel is live.
        let count = unsafe { ask(handle.as_ptr(), "the arguments", ffi::CL_KERNEL_NUM_ARGS) }?;
        let declared = program.provenance().and_then(|it| it.kernels.as_ref()?.get(&name));
        let checks = declared.and_then(|kernel| kernel.checks.clone());
        let count =
            checks.as_ref().map_or(bounded("clGetKernelInfo", count)?, |it| it.params.len());
        let signature = program.try_signature(&name)?.filter(|it| it.params.len() == count);
        let (slots, program) = (Ranked::new(Slots::new(count, checks.is_some())), program.clone());
        let twins = Default::default();
        Ok(Self(Arc::new(Inner { handle, slots, twins, program, name, signature, checks })))
    }

    /// A kernel that starts with the same arguments, and has its own from then on.
    pub fn try_clone(&self) -> Result<Self> {
        let slots = self.0.slots.lock();
        let handle = if self.context().supports(Function::clCloneKernel) && slots.are_sent() {
            // SAFETY: the kernel is live and locked, so are the arguments that the driver copies,
            // and the new kernel's reference is ours.
            unsafe {
                let raw = create("clCloneKernel", |status| ffi::clCloneKernel(self.raw(), status));
                Handle::adopt(Kind::Kernel, raw?, self.context())
            }
        } else {
            create_kernel(&self.0.program, &self.0.name)?
        };
        Ok(self.0.copy(handle, slots.unsent()))
    }

    /// The raw handle, valid while this one lives. Its arguments must be set through this one.
    pub fn as_ptr(&self) -> cl_kernel {
        self.context().note_exposure();
        self.raw()
    }

    /// The raw handle, for the library's own calls.
    #[inline(always)]
    pub(super) fn raw(&self) -> cl_kernel {
        self.0.handle.as_ptr()
    }

    /// The context that it belongs to.
    #[inline(always)]
    pub fn context(&self) -> &Context {
        self.0.handle.context()
    }

    /// The program that it belongs to.
    pub fn program(&self) -> Result<Program> {
        Ok(self.0.program.clone())
    }

    /// The devices of its program.
    pub fn devices(&self) -> Result<Vec<crate::device::DeviceId>> {
        self.0.program.devices()
    }

    /// The name that its source or SPIR-V module gives it.
    pub fn function_name(&self) -> &str {
        &self.0.name
    }

    /// Its parameters, if they are [known](Program::signature). Without them, arguments are not
    /// checked.
    pub fn signature(&self) -> Option<&KernelSignature> {
        self.0.signature.as_deref()
    }
}

impl Inner {
    /// The same kernel, as another of the driver's with no argument set.
    pub(super) fn blank_copy(&self, variant: usize) -> Result<Kernel> {
        let handle = match &self.checks {
            Some(checks) => create_named(&self.program, &self.name, &checks.variants[variant].name),
            None => create_kernel(&self.program, &self.name),
        };
        Ok(self.copy(handle?, Slots::new(0, false)))
    }

    fn copy(&self, handle: Handle, slots: Slots) -> Kernel {
        let (program, name, signature) =
            (self.program.clone(), self.name.clone(), self.signature.clone());
        let (slots, twins, checks) = (Ranked::new(slots), Default::default(), self.checks.clone());
        Kernel(Arc::new(Inner { handle, slots, twins, program, name, signature, checks }))
    }
}

pub(crate) fn create_kernel(program: &Program, name: &str) -> Result<Handle> {
    create_named(program, name, &program.driver_kernel_name(name))
}

/// The kernel that users call `name`, and the driver `driver_name`.
fn create_named(program: &Program, name: &str, driver_name: &str) -> Result<Handle> {
    program.require_executable("clCreateKernel")?;
    let named = |name: &str| {
        let name = CString::new(name)?;
        // SAFETY: the program is live and the name ends in a NUL.
        create("clCreateKernel", |status| unsafe {
            ffi::clCreateKernel(program.as_ptr(), name.as_ptr(), status)
        })
    };
    let raw =
        named(driver_name).or_else(|error| match built_in_prefix(program.context().driver()) {
            Some(prefix) => named(&format!("{prefix}{driver_name}")).map_err(|_| error),
            None => Err(error),
        });
    let raw = raw.map_err(|error| match (error.api_status(), program.kernel_names()) {
        (Some(Status::CL_INVALID_KERNEL_NAME), Ok(names)) => {
            error.with_detail(format!("there is no kernel {name:?}; the program has {names:?}"))
        }
        _ => error.with_detail(format!("the kernel {name:?}")),
    })?;
    // SAFETY: the new kernel's reference is ours.
    Ok(unsafe { Handle::adopt(Kind::Kernel, raw, program.context()) })
}

/// # Safety
/// `kernel` is live.
unsafe fn ask<T: Answer>(kernel: cl_kernel, what: &str, name: u32) -> Result<T> {
    // SAFETY: the kernel is live, and `query` passes valid pointers.
    query("clGetKernelInfo", what, |size, value, size_ret| unsafe {
        ffi::clGetKernelInfo(kernel, name, size, value, size_ret)
    })
}

fn bounded(call: &str, count: u32) -> Result<usize> {
    if count > MAX_COUNT {
        return Err(Error::bad_answer(call, format!("the driver gave a count of {count}")));
    }
    Ok(count as usize)
}
