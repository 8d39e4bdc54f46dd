//! Calls as text. A parameter's name and type in the registry say how to read it.

use std::ffi::CStr;
use std::fmt;

use super::names::{self, Group};
use super::signature::ArgumentType;
use super::{Argument, Call, Outcome};
use crate::*;

const MOST_ELEMENTS: usize = 16;
const MOST_CHARACTERS: usize = 200;

const HANDLES: &[&str] = &[
    "cl_accelerator_intel",
    "cl_command_buffer_khr",
    "cl_command_queue",
    "cl_context",
    "cl_device_id",
    "cl_event",
    "cl_kernel",
    "cl_mem",
    "cl_mutable_command_khr",
    "cl_platform_id",
    "cl_program",
    "cl_sampler",
    "cl_semaphore_khr",
];

impl fmt::Display for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}(", self.function)?;
        for argument in self.arguments().filter(|argument| argument.name() != "errcode_ret") {
            let comma = if argument.index == 0 { "" } else { ", " };
            write!(f, "{comma}{}={argument}", argument.name())?;
        }
        f.write_str(")")
    }
}

impl fmt::Display for Argument<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.value();
        f.pad(&match (self.name(), self.ty()) {
            (_, ArgumentType::Input(pointee)) if value != 0 => {
                input(self, pointee).unwrap_or_else(|| address(value as usize))
            }
            (_, ArgumentType::Input(_) | ArgumentType::Output(_)) => address(value as usize),
            (_, ArgumentType::Value(ty)) if HANDLES.contains(&ty) || ty.starts_with("Option") => {
                address(value as usize)
            }
            ("execution_status" | "command_exec_callback_type", _) => {
                names::describe("execution_status", value)
            }
            ("param_name", ArgumentType::Value(ty)) if Group::of(ty).is_none() => {
                names::enumerant(value)
            }
            _ if self.is_signed() => (value as i64).to_string(),
            (_, ArgumentType::Value(ty)) => names::describe(ty, value),
        })
    }
}

impl fmt::Display for Outcome<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let signature = self.call.signature();
        let mut parts = Vec::new();
        if signature.result == "cl_int" || signature.errcode_ret().is_some() {
            parts.push(names::status_name(self.status()));
        }
        match signature.result {
            "cl_int" => {}
            "()" => parts.push("void".to_owned()),
            _ => parts.push(address(self.result().addr())),
        }
        for argument in self.call.arguments().filter(|_| self.status() == CL_SUCCESS) {
            parts.extend(output(self, &argument).map(|text| format!("{}={text}", argument.name())));
        }
        f.pad(&parts.join(", "))
    }
}

fn address(address: usize) -> String {
    if address == 0 { "NULL".to_owned() } else { format!("{address:#x}") }
}

fn list(elements: impl Iterator<Item = String>) -> String {
    let mut shown: Vec<_> = elements.take(MOST_ELEMENTS + 1).collect();
    if let Some(excess) = shown.get_mut(MOST_ELEMENTS) {
        "...".clone_into(excess);
    }
    format!("[{}]", shown.join(", "))
}

fn quote(bytes: &[u8]) -> String {
    let shown = String::from_utf8_lossy(&bytes[..bytes.len().min(MOST_CHARACTERS)]);
    format!("{shown:?}{}", if bytes.len() > MOST_CHARACTERS { "..." } else { "" })
}

/// What an input that is not null points to, where that is known.
fn input(argument: &Argument, pointee: &str) -> Option<String> {
    let (call, name) = (argument.call, argument.name());
    // SAFETY: the call is valid and in progress, and each input is read as the specification has it.
    unsafe {
        let sizes = |count| list(argument.elements::<usize>(count).map(|size| size.to_string()));
        Some(match (name, pointee) {
            (_, "c_char") => quote(CStr::from_ptr(argument.pointer()).to_bytes()),
            (_, "usize") if name == "region" || name.ends_with("origin") => sizes(3),
            (_, "usize") if name.contains("_work_") => {
                sizes(call.value("work_dim").filter(|n| *n <= 3)? as usize)
            }
            (_, "cl_image_format") => image_format(argument.elements(1).next()?),
            (_, "cl_image_desc") => image_desc(argument.pointer()),
            (_, "cl_context_properties") => {
                let pairs = info::properties::<isize>(argument.pointer());
                list(pairs.map(|(key, value)| property(key as u64, value as u64)))
            }
            (
                _,
                "cl_queue_properties"
                | "cl_queue_properties_khr"
                | "cl_sampler_properties"
                | "cl_mem_properties",
            ) => list(
                info::properties::<u64>(argument.pointer())
                    .map(|(key, value)| property(key, value)),
            ),
            ("arg_value", _) => format!("&{:#x}", integer(argument, call.value("arg_size")?)?),
            ("pattern", _) => format!("&{:#x}", integer(argument, call.value("pattern_size")?)?),
            _ if HANDLES.contains(&pointee) => {
                list(argument.elements(argument.count()?).map(address))
            }
            _ => return None,
        })
    }
}

/// What a successful call left in an output, where that is known.
fn output(outcome: &Outcome, argument: &Argument) -> Option<String> {
    let (ArgumentType::Output(pointee), 1..) = (argument.ty(), argument.value()) else {
        return None;
    };
    let name = argument.name();
    // SAFETY: the call succeeded, so each output is filled as the specification has it.
    unsafe {
        Some(match (name, pointee) {
            ("param_value", _) => answer(outcome, argument)?,
            (_, "cl_event") => address(outcome.output(name)?),
            (_, "cl_uint") => outcome.output::<cl_uint>(name)?.to_string(),
            (_, "cl_ulong") => outcome.output::<cl_ulong>(name)?.to_string(),
            (_, "usize") if !name.contains("_work_") => outcome.output::<usize>(name)?.to_string(),
            (_, "cl_platform_id" | "cl_device_id" | "cl_kernel") => {
                // Their number is the next argument. A caller that does not ask has at least one.
                let number = outcome.call.arguments().nth(argument.index + 1)?;
                let number = outcome.output::<cl_uint>(number.name()).unwrap_or(1);
                list(argument.elements(argument.count()?.min(number as usize)).map(address))
            }
            _ => return None,
        })
    }
}

/// The answer to a query. Its type is not in the registry, so its size and bytes decide.
///
/// # Safety
///
/// `value` is the `param_value` of a call that succeeded.
unsafe fn answer(outcome: &Outcome, value: &Argument) -> Option<String> {
    let room = outcome.call.value("param_value_size")? as usize;
    // SAFETY: the buffer has `room` bytes. Text is read only as far as its end.
    unsafe {
        let size = outcome.output("param_value_size_ret").unwrap_or(room).min(room);
        let is_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        let text: Vec<_> = value.elements::<u8>(size).take_while(is_text).collect();
        let is_ended = value.elements::<u8>(size).nth(text.len()) == Some(0);
        let number = integer(value, size as u64);
        Some(match number {
            _ if is_ended && text.len() + 1 == size => quote(&text),
            Some(number) if number > u32::MAX.into() => format!("{number:#x}"),
            Some(number) => number.to_string(),
            None if is_ended && text.len() > 1 => quote(&text),
            None => format!("<{size} bytes>"),
        })
    }
}

/// # Safety
///
/// The argument points to `size` bytes.
unsafe fn integer(argument: &Argument, size: u64) -> Option<u64> {
    // SAFETY: the caller vouches for the bytes.
    unsafe {
        match size {
            1 => argument.elements::<u8>(1).next().map(u64::from),
            2 => argument.elements::<u16>(1).next().map(u64::from),
            4 => argument.elements::<u32>(1).next().map(u64::from),
            8 => argument.elements::<u64>(1).next(),
            _ => None,
        }
    }
}

fn property(key: u64, value: u64) -> String {
    let value = match key == CL_QUEUE_PROPERTIES.into() {
        true => names::describe("cl_command_queue_properties", value),
        false => names::enumerant(value),
    };
    format!("{}={value}", names::enumerant(key))
}

fn image_format(format: cl_image_format) -> String {
    let parts = [format.image_channel_order, format.image_channel_data_type];
    list(parts.into_iter().map(|part| names::enumerant(part.into())))
}

/// Shows only the fields that the type of image uses: callers need not set the others.
///
/// # Safety
///
/// `desc` is the descriptor of a valid call.
unsafe fn image_desc(desc: *const cl_image_desc) -> String {
    // SAFETY: the caller vouches for it.
    unsafe {
        let kind = (*desc).image_type;
        let mut sizes = vec![(*desc).image_width];
        if matches!(
            kind,
            CL_MEM_OBJECT_IMAGE2D | CL_MEM_OBJECT_IMAGE2D_ARRAY | CL_MEM_OBJECT_IMAGE3D
        ) {
            sizes.push((*desc).image_height);
        }
        match kind {
            CL_MEM_OBJECT_IMAGE3D => sizes.push((*desc).image_depth),
            CL_MEM_OBJECT_IMAGE1D_ARRAY | CL_MEM_OBJECT_IMAGE2D_ARRAY => {
                sizes.push((*desc).image_array_size)
            }
            _ => {}
        }
        format!("{}{sizes:?}", names::enumerant(kind.into()))
    }
}
