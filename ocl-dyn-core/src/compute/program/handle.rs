//! The handle of a program.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::arg_info::StandIn;
use super::types::Sources;
use super::unbuilt::Input;
use super::{
    DeclaredKernel, DeviceList, IlRoute, KernelSignature, Provenance, UnbuiltProgram, arg_info,
};
use crate::base::error::create;
use crate::base::ffi::{self, Function, cl_program};
use crate::base::{Error, Result};
use crate::device::handle::{Handle, Kind, context_of, identity_by_pointer};
use crate::device::{Context, DeviceId};

/// A program that has been built, compiled or linked. Clones share it.
///
/// It is never built again, so its kernels and their signatures cannot change.
#[derive(Clone)]
pub struct Program(pub(super) Arc<Shared>);

identity_by_pointer!(Program, as_ptr);

pub(super) struct Shared {
    handle: Handle,
    /// The devices of the build. Unset for a program that other code made.
    pub(super) built_for: OnceLock<Vec<DeviceId>>,
    /// Set for a compiled object or a library.
    is_object: AtomicBool,
    provenance: OnceLock<Provenance>,
    /// Unset unless it was compiled or linked here.
    pub(super) sources: OnceLock<Sources>,
    /// Set if the driver could build it only without argument info.
    pub(super) stand_in: OnceLock<StandIn>,
    /// The signatures read from the driver so far.
    signatures: Mutex<HashMap<String, Arc<KernelSignature>>>,
}

impl Program {
    pub(super) fn new(handle: Handle) -> Self {
        Self(Arc::new(Shared {
            handle,
            built_for: OnceLock::new(),
            is_object: AtomicBool::new(false),
            provenance: OnceLock::new(),
            sources: OnceLock::new(),
            stand_in: OnceLock::new(),
            signatures: Mutex::default(),
        }))
    }

    /// Makes a call that creates a program in `context`.
    ///
    /// # Safety
    /// `make` returns null or a reference, which it gives up, to a program in `context`.
    pub(super) unsafe fn create(
        call: &'static str,
        context: &Context,
        make: impl FnOnce(*mut ffi::cl_int) -> cl_program,
    ) -> Result<Self> {
        let raw = create(call, make)?;
        // SAFETY: `raw` is not null, so the caller's promise applies.
        Ok(Self::new(unsafe { Handle::adopt(Kind::Program, raw, context) }))
    }

    /// A program of kernels that `devices` have built in. Needs OpenCL 1.2.
    pub fn with_built_in_kernels(
        context: &Context,
        devices: &[DeviceId],
        names: &[&str],
    ) -> Result<Self> {
        const CALL: &str = "clCreateProgramWithBuiltInKernels";
        context.require(Function::clCreateProgramWithBuiltInKernels)?;
        let raw_devices = DeviceList::new(CALL, context, devices)?;
        for device in devices {
            let offered = device.built_in_kernels()?;
            if let Some(name) =
                names.iter().find(|name| !offered.split(';').any(|it| it.trim() == **name))
            {
                let why = format!("the device's built-in kernels are {offered:?}");
                return Err(Error::unsupported(format!("the built-in kernel {name:?}"), why));
            }
        }
        let names = std::ffi::CString::new(names.join(";"))?;
        if names.is_empty() {
            return Err(Error::invalid(CALL, "no kernel is named"));
        }
        // SAFETY: the context and its devices are live, and `names` ends in a NUL.
        let program = unsafe {
            Self::create(CALL, context, |status| {
                let (count, list) = raw_devices.parts();
                ffi::clCreateProgramWithBuiltInKernels(
                    context.as_ptr(),
                    count,
                    list,
                    names.as_ptr(),
                    status,
                )
            })
        }?;
        if crate::device::quirks::programs::must_build_built_in_kernels(context.driver()) {
            return UnbuiltProgram(program, Input::BuiltIn).build(devices, "");
        }
        Ok(program)
    }

    /// Shares a program that other code made, by adding a reference to it.
    ///
    /// # Safety
    /// `raw` is null or a live program, which is not built or compiled again while the result
    /// lives.
    pub unsafe fn from_raw_copied_ptr(raw: cl_program) -> Result<Self> {
        // SAFETY: the caller promises a live program, and that is the context it belongs to.
        unsafe {
            Ok(Self::new(Handle::retain(Kind::Program, raw, &context_of(Kind::Program, raw)?)?))
        }
    }

    /// Takes over a reference to a program that other code made. On an error the reference is still
    /// the caller's.
    ///
    /// # Safety
    /// As for [`from_raw_copied_ptr`](Self::from_raw_copied_ptr), and the caller owns a reference
    /// to `raw`.
    pub unsafe fn from_raw_create_ptr(raw: cl_program) -> Result<Self> {
        // SAFETY: the caller promises a live program and a reference, and that is the context it
        // belongs to.
        unsafe {
            Ok(Self::new(Handle::adopt(Kind::Program, raw, &context_of(Kind::Program, raw)?)))
        }
    }

    /// The driver's handle, valid while this program lives. It must not be built or compiled again.
    pub fn as_ptr(&self) -> cl_program {
        self.0.handle.as_ptr()
    }

    /// Notes that this new program is a compiled object or a library.
    pub(super) fn into_unlinked(self) -> Self {
        self.0.is_object.store(true, Ordering::Relaxed);
        self
    }

    /// Refuses a compiled object or a library. Some drivers crash when asked for its kernels.
    pub(crate) fn require_executable(&self, call: &str) -> Result<()> {
        if self.0.is_object.load(Ordering::Relaxed) {
            return Err(Error::invalid(
                call,
                "an object or a library has no kernels; link it first",
            ));
        }
        Ok(())
    }

    /// The context that the program belongs to.
    pub fn context(&self) -> &Context {
        self.0.handle.context()
    }

    /// The parameters of the kernel `kernel_name`.
    ///
    /// They come from the SPIR-V module, the container, or the driver's argument info. `None` when
    /// there is no such kernel, or when the driver does not tell, as before OpenCL 1.2 and often
    /// for bare binaries.
    ///
    /// The first signature with a typedef or a struct may take a short run of the compiler.
    pub fn signature(&self, kernel_name: &str) -> Option<Arc<KernelSignature>> {
        self.try_signature(kernel_name).ok()?
    }

    /// Like [`signature`](Self::signature), with an error if the driver had no resources to answer
    /// with. What keeps a signature uses this, or a passing failure would turn its checks off.
    pub(crate) fn try_signature(&self, kernel_name: &str) -> Result<Option<Arc<KernelSignature>>> {
        if let Some(declared) = self.declared_kernels() {
            return Ok(declared.get(kernel_name).and_then(|kernel| kernel.signature.clone()));
        }
        let mut signatures = self.0.signatures.lock();
        if !signatures.contains_key(kernel_name)
            && let Some(mut signature) = arg_info::read(self, kernel_name)?
        {
            if let Some(sources) = self.0.sources.get() {
                sources.resolve(self, &mut signature)?;
            }
            signatures.insert(kernel_name.into(), Arc::new(signature));
        }
        Ok(signatures.get(kernel_name).cloned())
    }

    /// The name that the driver knows the kernel `name` by. Lowering renames kernels whose names
    /// OpenCL C forbids.
    pub(crate) fn driver_kernel_name<'a>(&'a self, name: &'a str) -> Cow<'a, str> {
        let declared = self.declared_kernels().and_then(|kernels| kernels.get(name));
        Cow::Borrowed(declared.map_or(name, |kernel| &kernel.driver_name))
    }

    /// How the program's SPIR-V reached the driver, or `None` if it was not made from SPIR-V.
    pub fn il_route(&self) -> Option<IlRoute> {
        self.provenance()?.route
    }

    /// Whether the program was loaded from the program cache instead of being compiled.
    pub fn is_from_cache(&self) -> bool {
        self.provenance().is_some_and(|provenance| provenance.cached)
    }

    pub(crate) fn provenance(&self) -> Option<&Provenance> {
        self.0.provenance.get()
    }

    /// Records where a new program came from. Only the first call has an effect.
    ///
    /// # Safety
    /// Each signature, and each description of checks, is that of the kernel which it is declared for.
    pub(crate) unsafe fn set_provenance(&self, provenance: Provenance) {
        let _ = self.0.provenance.set(provenance);
    }

    pub(super) fn declared_kernels(&self) -> Option<&BTreeMap<String, DeclaredKernel>> {
        self.provenance()?.kernels.as_ref()
    }
}
