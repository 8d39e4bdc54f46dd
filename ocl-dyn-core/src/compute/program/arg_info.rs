//! Reading a kernel's signature from the driver's argument info.

use super::signature::{image_type, pointed_to};
use super::{KernelParam, KernelParamKind, KernelSignature, Program};
use crate::base::ffi::{self, Function, cl_uint};
use crate::base::{DataType, Result};
use crate::compute::kernel::create_kernel;
use crate::device::handle::Handle;
use crate::device::if_offered;
use crate::device::info::query;
use crate::device::quirks::programs::{is_placeholder_type, name_in_source};

/// More parameters than any device allows, so that a wild count costs nothing.
const MAX_PARAMS: cl_uint = 1 << 16;

/// A copy of a program, whose argument info stands in for the program's own.
pub(super) struct StandIn {
    pub(super) program: Program,
    /// The kernels that have one parameter here, and none in the program.
    pub(super) padded: Vec<String>,
}

/// The kernels of `program` that have no parameters, and the macros that give each of them one.
pub(super) fn pad_empty_kernels(program: &Program) -> Result<(Vec<String>, String)> {
    let (mut names, mut macros) = (Vec::new(), String::new());
    for name in program.kernel_names()? {
        if parameter_count(&create_kernel(program, &name)?)? == 0 {
            macros += &format!("#define {name}(nothing) {name}(int ocl_dyn_padding)\n");
            names.push(name);
        }
    }
    Ok((names, macros))
}

/// The signature of the kernel `name`, if the driver describes every parameter beyond doubt.
pub(super) fn read(program: &Program, name: &str) -> Result<Option<KernelSignature>> {
    if !program.context().supports(Function::clGetKernelArgInfo) {
        return Ok(None);
    }
    match program.0.stand_in.get() {
        Some(it) if it.padded.iter().any(|padded| padded == name) => {
            Ok(Some(KernelSignature::new(name.into(), Vec::new())))
        }
        other => {
            if_offered(read_all(other.map_or(program, |it| &it.program), name)).map(Option::flatten)
        }
    }
}

/// The names of the types of the kernel's parameters, or none if the driver does not tell.
pub(super) fn type_names(program: &Program, name: &str) -> Result<Vec<String>> {
    let params = read(program, name)?.into_iter().flat_map(|signature| signature.params);
    Ok(params.map(|param| param.type_name).collect())
}

fn parameter_count(kernel: &Handle) -> Result<cl_uint> {
    // SAFETY: the kernel is live, and `query` passes a null `value` or one of `size` bytes.

    query("clGetKernelInfo", "CL_KERNEL_NUM_ARGS", |size, value, size_ret| unsafe {
        ffi::clGetKernelInfo(kernel.as_ptr(), ffi::CL_KERNEL_NUM_ARGS, size, value, size_ret)
    })
}

fn read_all(program: &Program, name: &str) -> Result<Option<KernelSignature>> {
    let kernel = create_kernel(program, name)?;
    let count = parameter_count(&kernel)?;
    if count > MAX_PARAMS {
        return Ok(None);
    }
    let params = (0..count).map(|index| read_param(&kernel, index));
    let params = params.collect::<Result<Option<_>>>()?;
    Ok(params.map(|params| KernelSignature::new(name.into(), params)))
}

fn read_param(kernel: &Handle, index: cl_uint) -> Result<Option<KernelParam>> {
    macro_rules! ask {
        ($constant:ident) => {
            // SAFETY: the kernel is live, and `query` passes a null `value` or one of `size` bytes.
            query("clGetKernelArgInfo", stringify!($constant), |size, value, size_ret| unsafe {
                ffi::clGetKernelArgInfo(
                    kernel.as_ptr(),
                    index,
                    ffi::$constant,
                    size,
                    value,
                    size_ret,
                )
            })
        };
    }
    let type_name: String = ask!(CL_KERNEL_ARG_TYPE_NAME)?;
    let address = ask!(CL_KERNEL_ARG_ADDRESS_QUALIFIER)?;
    let access = ask!(CL_KERNEL_ARG_ACCESS_QUALIFIER)?;
    let kind = classify(&type_name, address, access, ask!(CL_KERNEL_ARG_TYPE_QUALIFIER)?);
    let name = if_offered(ask!(CL_KERNEL_ARG_NAME))?.filter(|name: &String| !name.is_empty());
    let name = name.map(|name| name_in_source(kernel.context().driver(), &name));
    let type_name = type_name.trim();
    let array = pointed_to(type_name).filter(|&(_, count)| count != 1);
    let array_size =
        array.and_then(|(name, count)| DataType::parse(&name)?.size().checked_mul(count));
    Ok(kind.map(|kind| KernelParam {
        array_size,
        ..KernelParam::new(name, qualifiers(kind, address, access), type_name, kind)
    }))
}

fn qualifiers(kind: KernelParamKind, address: cl_uint, access: cl_uint) -> &'static str {
    let writes_only = access == ffi::CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    match kind {
        KernelParamKind::Global { .. } if address == ffi::CL_KERNEL_ARG_ADDRESS_CONSTANT => {
            "constant"
        }
        KernelParamKind::Global { read_only: true, .. } => "global const",
        KernelParamKind::Global { .. } => "global",
        KernelParamKind::Local { .. } => "local",
        KernelParamKind::Image { read_only: true } => "read_only",
        KernelParamKind::Image { .. } if writes_only => "write_only",
        KernelParamKind::Image { .. } => "read_write",
        KernelParamKind::Pipe if writes_only => "write_only pipe",
        KernelParamKind::Pipe => "read_only pipe",
        KernelParamKind::Value { .. } | KernelParamKind::Sampler | KernelParamKind::Queue => "",
    }
}

/// What the four answers say that a parameter is, or `None` when they contradict each other.
fn classify(
    type_name: &str,
    address: cl_uint,
    access: cl_uint,
    qualifiers: u64,
) -> Option<KernelParamKind> {
    let type_name = type_name.trim();
    let is_pointer = type_name.ends_with('*');
    let pointee = pointed_to(type_name).and_then(|(name, _)| DataType::parse(&name));
    let has_access = matches!(
        access,
        ffi::CL_KERNEL_ARG_ACCESS_READ_ONLY
            | ffi::CL_KERNEL_ARG_ACCESS_WRITE_ONLY
            | ffi::CL_KERNEL_ARG_ACCESS_READ_WRITE
    );
    let ty = DataType::parse(type_name);
    Some(match address {
        _ if type_name.is_empty() || is_placeholder_type(type_name) => return None,
        _ if qualifiers & ffi::CL_KERNEL_ARG_TYPE_PIPE != 0 => KernelParamKind::Pipe,
        _ if type_name == "sampler_t" => KernelParamKind::Sampler,
        _ if type_name == "queue_t" => KernelParamKind::Queue,
        // Only images and pipes have an access qualifier, so this also finds an image behind a
        // typedef.
        _ if has_access && !is_pointer && ty.is_none() => {
            KernelParamKind::Image { read_only: access == ffi::CL_KERNEL_ARG_ACCESS_READ_ONLY }
        }
        _ if image_type(type_name).is_some() => KernelParamKind::Image { read_only: false },
        ffi::CL_KERNEL_ARG_ADDRESS_PRIVATE if !is_pointer => {
            KernelParamKind::Value { ty, size: ty.map(DataType::size) }
        }
        _ if ty.is_some() => return None,
        ffi::CL_KERNEL_ARG_ADDRESS_GLOBAL => KernelParamKind::Global {
            pointee,
            read_only: qualifiers & ffi::CL_KERNEL_ARG_TYPE_CONST != 0,
        },
        ffi::CL_KERNEL_ARG_ADDRESS_CONSTANT => KernelParamKind::Global { pointee, read_only: true },
        ffi::CL_KERNEL_ARG_ADDRESS_LOCAL => KernelParamKind::Local { pointee },
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use ffi::{
        CL_KERNEL_ARG_ACCESS_NONE as NONE, CL_KERNEL_ARG_ADDRESS_GLOBAL as GLOBAL,
        CL_KERNEL_ARG_ADDRESS_PRIVATE as PRIVATE,
    };

    use super::*;

    #[test]
    fn contradictory_answers_give_no_signature() {
        for (type_name, address) in
            [("float*", PRIVATE), ("ulong", GLOBAL), ("", PRIVATE), ("int*", 0), ("T", 7)]
        {
            assert_eq!(
                classify(type_name, address, NONE, 0),
                None,
                "{type_name:?} in {address:#x}"
            );
        }
    }
}
