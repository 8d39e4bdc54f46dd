//! Creating a program, and the one step that builds or compiles it.

use std::ffi::CString;
use std::ptr;
use std::sync::Arc;

use super::arg_info::{self, StandIn};
use super::options::Fitted;
use super::types::CompiledSource;
use super::{CompilerOptions, DeviceList, Program, count, log};
use crate::base::error::check;
use crate::base::ffi::{self, Function};
use crate::base::{Error, ErrorKind, Result};
use crate::device::quirks::programs as quirks;
use crate::device::{Context, DeviceId};

/// A program before its build.
///
/// Building consumes it, so that a program is never built from two threads or while it has kernels.
#[derive(Debug)]
pub struct UnbuiltProgram(pub(super) Program, pub(super) Input);

/// What a program was made from. Drivers crash in calls that are meant for another kind.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Input {
    Source { text: Arc<str>, expected_types: Vec<String> },
    Il,
    Binaries,
    BuiltIn,
}

impl UnbuiltProgram {
    /// Loads OpenCL C. Empty text and text with a NUL are refused, since drivers misread both.
    pub fn with_source(context: &Context, source: &str) -> Result<Self> {
        const CALL: &str = "clCreateProgramWithSource";
        if source.is_empty() {
            return Err(Error::invalid(CALL, "the source is empty"));
        }
        let text = CString::new(source)?;
        let (string, length) = (text.as_ptr(), source.len());
        // SAFETY: the context is live, and there is one string of `length` bytes.
        unsafe {
            Program::create(CALL, context, |status| {
                ffi::clCreateProgramWithSource(
                    context.as_ptr(),
                    1,
                    (&raw const string).cast_mut(),
                    &length,
                    status,
                )
            })
        }
        .map(|program| {
            Self(program, Input::Source { text: source.into(), expected_types: Vec::new() })
        })
    }

    /// Names types that the kernels' parameters probably have, such as `real` or `struct body*`.
    ///
    /// [`build`](Self::build) then asks the compiler about those that are not built in, which
    /// spares [`Program::signature`] another run of it. A wrong or a missing name costs only time.
    pub fn expect_types(&mut self, type_names: Vec<String>) {
        if let Input::Source { expected_types, .. } = &mut self.1
            && self.0.context().supports(Function::clGetKernelArgInfo)
        {
            *expected_types = type_names;
        }
    }

    /// Loads an intermediate language, through the core function or `cl_khr_il_program`.
    ///
    /// # Safety
    /// `il` is a well-formed module. Drivers read past the end of a damaged one.
    pub unsafe fn with_il(context: &Context, il: &[u32]) -> Result<Self> {
        let (bytes, length) = (il.as_ptr().cast(), size_of_val(il));
        let takes_il = |found, device: &DeviceId| if found { Ok(true) } else { device.has_il() };
        if !context.device_ids().iter().try_fold(false, takes_il)? {
            return Err(Error::unsupported(
                "clCreateProgramWithIL",
                "no device of the context takes SPIR-V",
            ));
        }
        let (call, function): (_, &dyn Fn(_) -> _) =
            if context.supports(Function::clCreateProgramWithIL) {
                // SAFETY: the context is live, and the caller vouches for the `length` bytes.
                ("clCreateProgramWithIL", &|status| unsafe {
                    ffi::clCreateProgramWithIL(context.as_ptr(), bytes, length, status)
                })
            } else if let Some(khr) = context.extension_functions().clCreateProgramWithILKHR {
                // SAFETY: as above, and the function is that of the context's platform.
                ("clCreateProgramWithILKHR", &move |status| unsafe {
                    khr(context.as_ptr(), bytes, length, status)
                })
            } else {
                return Err(Error::unsupported(
                    "clCreateProgramWithILKHR",
                    "the platform does not have this function",
                ));
            };
        // SAFETY: both functions create a program in `context`.
        unsafe { Program::create(call, context, function) }.map(|program| Self(program, Input::Il))
    }

    /// Loads one driver binary for each device.
    ///
    /// # Safety
    /// Each binary is all that a driver gave for a program, unchanged. Drivers crash on damaged
    /// ones.
    pub unsafe fn with_binaries(
        context: &Context,
        devices: &[DeviceId],
        binaries: &[&[u8]],
    ) -> Result<Self> {
        const CALL: &str = "clCreateProgramWithBinary";
        let raw_devices = DeviceList::new(CALL, context, devices)?;
        if binaries.len() != devices.len() {
            let problem =
                format!("{} binaries were given for {} devices", binaries.len(), devices.len());
            return Err(Error::invalid(CALL, problem));
        }
        if let Some(index) = binaries.iter().position(|binary| binary.is_empty()) {
            return Err(Error::invalid(CALL, format!("binary {index} is empty")));
        }
        let lengths: Vec<_> = binaries.iter().map(|binary| binary.len()).collect();
        let mut starts: Vec<_> = binaries.iter().map(|binary| binary.as_ptr()).collect();
        let mut statuses = vec![ffi::CL_SUCCESS; devices.len()];
        // SAFETY: the context and its devices are live, each array has an element for each device,
        // and the caller vouches for the bytes.
        let program = unsafe {
            Program::create(CALL, context, |status| {
                let ((count, list), each) = (raw_devices.parts(), statuses.as_mut_ptr());
                ffi::clCreateProgramWithBinary(
                    context.as_ptr(),
                    count,
                    list,
                    lengths.as_ptr(),
                    starts.as_mut_ptr(),
                    each,
                    status,
                )
            })
        };
        match statuses.iter().position(|&status| status != ffi::CL_SUCCESS) {
            Some(index) => Err(Error::api(CALL, statuses[index])
                .with_detail(format!("binary {index} was refused"))),
            None => program.map(|program| Self(program, Input::Binaries)),
        }
    }

    /// Gives the SPIR-V specialization constant `id` a value. A boolean is one byte. Needs OpenCL
    /// 2.2.
    pub fn set_specialization_constant(&mut self, id: u32, value: &[u8]) -> Result<()> {
        self.0.context().require(Function::clSetProgramSpecializationConstant)?;
        if self.1 != Input::Il {
            let problem = "the program was not made from an intermediate language";
            return Err(Error::invalid("clSetProgramSpecializationConstant", problem));
        }
        // SAFETY: the program is live and ours alone, and `value` has the size given.
        let status = unsafe {
            ffi::clSetProgramSpecializationConstant(
                self.0.as_ptr(),
                id,
                value.len(),
                value.as_ptr().cast(),
            )
        };
        check("clSetProgramSpecializationConstant", status)
            .map_err(|error| error.with_detail(format!("constant {id}, {} bytes", value.len())))
    }

    /// Compiles and links for `devices`, asking for argument info where the version has it.
    pub fn build(self, devices: &[DeviceId], options: &str) -> Result<Program> {
        let Input::Source { text, expected_types } = &self.1 else {
            return self.build_plain(devices, options);
        };
        let source = CompiledSource::new(text.clone(), options, &[]);
        let program = match source.build_asking(self.0.context(), devices, expected_types)? {
            Some(program) => program,
            None => self.build_plain(devices, options)?,
        };
        program.0.sources.get_or_init(|| source.into());
        Ok(program)
    }

    /// Builds without keeping the source to ask about its types.
    pub(super) fn build_plain(self, devices: &[DeviceId], options: &str) -> Result<Program> {
        let driver = self.0.context().driver();
        match self.build_with(devices, options, true) {
            Err(error) if quirks::choked_on_argument_info(driver, || error.to_string()) => {
                self.build_with(devices, options, false)?;
                self.add_stand_in(devices, options)
            }
            result => result,
        }?;
        Ok(self.0)
    }

    /// Builds the source again with a parameter for each kernel that has none, to describe the others.
    fn add_stand_in(&self, devices: &[DeviceId], options: &str) -> Result<()> {
        let Input::Source { text, .. } = &self.1 else { return Ok(()) };
        let (padded, macros) = arg_info::pad_empty_kernels(&self.0)?;
        if padded.is_empty() {
            return Ok(());
        }
        let copy = Self::with_source(self.0.context(), &(macros + text))?;
        match copy.build_with(devices, options, true) {
            Ok(()) => _ = self.0.0.stand_in.set(StandIn { program: copy.0, padded }),
            // Another kernel calls one of those.
            Err(error) if error.kind() == ErrorKind::Build => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn build_with(&self, devices: &[DeviceId], options: &str, argument_info: bool) -> Result<()> {
        const CALL: &str = "clBuildProgram";
        let raw_devices = DeviceList::new(CALL, self.0.context(), devices)?;
        let (fitted, text) = self.fit(options, argument_info)?;
        let (count, list) = raw_devices.parts();
        // SAFETY: the program is live and ours alone, the devices are its context's, and `text`
        // ends in a NUL.
        let status = unsafe {
            ffi::clBuildProgram(self.0.as_ptr(), count, list, text.as_ptr(), None, ptr::null_mut())
        };
        log::check_build(CALL, status, Some(&self.0), devices, &fitted)
    }

    /// Compiles for `devices`, to an object for [`Program::link`]. Needs OpenCL 1.2.
    ///
    /// Each header is the name that `#include` finds it by, and its text.
    pub fn compile(
        self,
        devices: &[DeviceId],
        options: &str,
        headers: &[(&str, &str)],
    ) -> Result<Program> {
        const CALL: &str = "clCompileProgram";
        let context = self.0.context();
        context.require(Function::clCompileProgram)?;
        let raw_devices = DeviceList::new(CALL, context, devices)?;
        let (fitted, text) = self.fit(options, true)?;

        let mut owned = Vec::new();
        for &(name, source) in headers {
            // The newline makes an empty header loadable.
            owned.push((CString::new(name)?, Self::with_source(context, &format!("{source}\n"))?));
        }
        let mut names: Vec<_> = owned.iter().map(|(name, _)| name.as_ptr()).collect();
        let programs: Vec<_> = owned.iter().map(|(_, header)| header.0.as_ptr()).collect();
        let (header_count, programs, names) = match count(CALL, headers.len())? {
            0 => (0, ptr::null(), ptr::null_mut()),
            count => (count, programs.as_ptr(), names.as_mut_ptr()),
        };

        let (raw, (count, list)) = (self.0.as_ptr(), raw_devices.parts());
        // SAFETY: as in `build`, and there are `header_count` live programs of this context and as
        // many C strings.
        let status = unsafe {
            ffi::clCompileProgram(
                raw,
                count,
                list,
                text.as_ptr(),
                header_count,
                programs,
                names,
                None,
                ptr::null_mut(),
            )
        };
        log::check_build(CALL, status, Some(&self.0), devices, &fitted)?;
        if let Input::Source { text, .. } = self.1 {
            self.0.0.sources.get_or_init(|| CompiledSource::new(text, options, headers).into());
        }
        Ok(self.0.into_unlinked())
    }

    /// Takes the binaries of a compiled object or a library as they are, for [`Program::link`].
    pub fn into_object(self) -> Result<Program> {
        if self.1 != Input::Binaries {
            let problem = "the program was not made from binaries; compile it instead";
            return Err(Error::invalid("UnbuiltProgram::into_object", problem));
        }
        Ok(self.0.into_unlinked())
    }

    fn fit(&self, options: &str, argument_info: bool) -> Result<(Fitted, CString)> {
        let context = self.0.context();
        let mut options = CompilerOptions::parse(options)?;
        if !matches!(self.1, Input::Source { .. }) {
            options = CompilerOptions::parse(&options.without_paths())?;
        }
        let mut fitted = options.fit(context.driver())?;
        if quirks::knows_queues_by_name(context.driver())
            && matches!(&self.1, Input::Source { text, .. } if text.contains("queue_t"))
            && !["-cl-std=CL2", "-cl-std=CL3", "-cl-std=CLC++"]
                .iter()
                .any(|it| fitted.text.contains(it))
        {
            fitted.push(&format!("-D queue_t={}", quirks::RENAMED_QUEUE));
        }
        if argument_info && context.supports(Function::clGetKernelArgInfo) {
            fitted.ask_for_argument_info();
        }
        let text = CString::new(fitted.text.as_str())?;
        Ok((fitted, text))
    }
}
