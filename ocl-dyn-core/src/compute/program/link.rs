//! Linking compiled objects and libraries.

use std::ffi::CString;
use std::ptr;

use super::types::Sources;
use super::{CompilerOptions, DeviceList, Program, count, log};
use crate::base::ffi::{self, Function};
use crate::base::{Error, ProgramBinaryType, Result};
use crate::device::handle::{Handle, Kind};
use crate::device::quirks::programs as quirks;
use crate::device::{Context, DeviceId};

const CALL: &str = "clLinkProgram";

impl Program {
    /// Links compiled objects and libraries into an executable or, with `-create-library`, a
    /// library.
    ///
    /// Each input must have been compiled for all of `devices`. Needs OpenCL 1.2.
    pub fn link(
        context: &Context,
        devices: &[DeviceId],
        options: &str,
        inputs: &[Program],
    ) -> Result<Self> {
        context.require(Function::clLinkProgram)?;
        let raw_devices = DeviceList::new(CALL, context, devices)?;
        check_inputs(context, devices, inputs)?;
        let mut fitted = CompilerOptions::parse(options)?.fit(context.driver())?;
        if quirks::links_away_argument_info(context.driver()) {
            fitted.ask_for_argument_info();
        }
        let text = CString::new(fitted.text.as_str())?;
        let raw_inputs: Vec<_> = inputs.iter().map(Program::as_ptr).collect();
        let (input_count, (count, list)) = (count(CALL, inputs.len())?, raw_devices.parts());

        let mut status = ffi::CL_SUCCESS;
        // SAFETY: the context, its devices and its programs are live and counted, and `text` ends
        // in a NUL. A link that fails may return a program too, for its log, and the reference is
        // ours either way.
        let program = unsafe {
            let (text, inputs, no_data) = (text.as_ptr(), raw_inputs.as_ptr(), ptr::null_mut());
            let raw = ffi::clLinkProgram(
                context.as_ptr(),
                count,
                list,
                text,
                input_count,
                inputs,
                None,
                no_data,
                &mut status,
            );
            (!raw.is_null()).then(|| Self::new(Handle::adopt(Kind::Program, raw, context)))
        };
        log::check_build(CALL, status, program.as_ref(), devices, &fitted)?;
        if let Some(program) = &program {
            program.0.sources.get_or_init(|| Sources::linking(inputs));
        }
        let is_library = fitted.text.split(' ').any(|word| word == "-create-library");
        program
            .map(|program| if is_library { program.into_unlinked() } else { program })
            .ok_or_else(|| Error::bad_answer(CALL, "the driver reported success and returned null"))
    }
}

fn check_inputs(context: &Context, devices: &[DeviceId], inputs: &[Program]) -> Result<()> {
    if inputs.is_empty() {
        return Err(Error::invalid(CALL, "there is nothing to link"));
    }
    for (index, input) in inputs.iter().enumerate() {
        if input.context() != context {
            return Err(Error::invalid(CALL, format!("input {index} belongs to another context")));
        }
        for &device in devices {
            let binary_type = input.binary_type(device)?;
            if !binary_type
                .intersects(ProgramBinaryType::COMPILED_OBJECT | ProgramBinaryType::LIBRARY)
            {
                let problem = format!(
                    "input {index} is not a compiled object or a library for {:?}",
                    device.name()?
                );
                return Err(Error::invalid(CALL, problem));
            }
        }
    }
    Ok(())
}
