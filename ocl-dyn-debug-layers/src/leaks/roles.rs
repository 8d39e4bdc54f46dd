//! What a call does to objects. The names and types in the registry say nearly all of it.

use std::ptr;

use ocl_dyn_sys::layer::{ArgumentType, Call, Outcome};
use ocl_dyn_sys::*;

use super::objects::Kind;

/// Queries whose answer is a handle, which the program may use without retaining it.
const LENDING: &[cl_uint] = &[
    CL_COMMAND_BUFFER_CONTEXT_KHR,
    CL_COMMAND_BUFFER_QUEUES_KHR,
    CL_EVENT_COMMAND_QUEUE,
    CL_EVENT_CONTEXT,
    CL_IMAGE_BUFFER,
    CL_KERNEL_CONTEXT,
    CL_KERNEL_PROGRAM,
    CL_MEM_ASSOCIATED_MEMOBJECT,
    CL_MEM_CONTEXT,
    CL_PROGRAM_CONTEXT,
    CL_QUEUE_CONTEXT,
    CL_QUEUE_DEVICE_DEFAULT,
    CL_SAMPLER_CONTEXT,
    CL_SEMAPHORE_CONTEXT_KHR,
];

type Handle = (Kind, usize);

/// The first argument, if it is an object.
pub(super) fn receiver(call: &Call) -> Option<Handle> {
    let first = call.arguments().next()?;
    let ArgumentType::Value(ty) = first.ty() else { return None };
    Some((Kind::of(ty)?, first.value() as usize))
}

/// The objects among the arguments, in lists too.
pub(super) fn used(call: &Call) -> Vec<Handle> {
    let mut used = Vec::new();
    for argument in call.arguments() {
        match argument.ty() {
            ArgumentType::Value(ty) => {
                used.extend(Kind::of(ty).map(|kind| (kind, argument.value() as usize)))
            }
            ArgumentType::Input(ty) => {
                let Some((kind, count)) = Kind::of(ty).zip(argument.count()) else { continue };
                // SAFETY: in a valid call, a list is null or has the length given before it.
                used.extend(unsafe { argument.elements(count) }.map(|handle| (kind, handle)));
            }
            ArgumentType::Output(_) => {}
        }
    }
    used
}

/// The value given to `clSetKernelArg`, if it has the size of a handle.
pub(super) fn kernel_argument(call: &Call) -> Option<usize> {
    call.value("arg_size").filter(|size| *size as usize == size_of::<cl_mem>())?;
    // SAFETY: in a valid call, the value is null or has that size.
    unsafe { call.argument("arg_value")?.elements(1) }.next()
}

pub(super) fn is_launch(call: &Call) -> bool {
    use Function::*;
    matches!(call.function(), clEnqueueNDRangeKernel | clEnqueueTask | clCommandNDRangeKernelKHR)
}

pub(super) fn retained(outcome: &Outcome) -> Option<Handle> {
    let is_retain = outcome.call().function().name().starts_with("clRetain");
    receiver(outcome.call()).filter(|_| is_retain && outcome.status() == CL_SUCCESS)
}

pub(super) fn released(call: &Call) -> Option<Handle> {
    use Function::*;
    let pointer = match call.function() {
        clSVMFree | clSVMFreeARM => "svm_pointer",
        clMemFreeINTEL | clMemBlockingFreeINTEL | clSVMFreeWithPropertiesKHR => "ptr",
        function => return receiver(call).filter(|_| function.name().starts_with("clRelease")),
    };
    Some((Kind::ALLOCATION, call.value(pointer)? as usize))
}

/// The allocations that a command will free. A callback that takes them frees them itself.
pub(super) fn freed_later(outcome: &Outcome) -> Vec<usize> {
    let frees = outcome.status() == CL_SUCCESS && outcome.call().value("pfn_free_func") == Some(0);
    let list = outcome.call().argument("svm_pointers").filter(|_| frees);
    // SAFETY: the call succeeded, so the list has the length given before it.
    list.map_or_else(Vec::new, |list| unsafe { list.elements(list.count().unwrap_or(0)) }.collect())
}

/// The object that the program gets without a reference: from a query, or later in a callback.
pub(super) fn lent(outcome: &Outcome) -> Option<usize> {
    let query = outcome.call().value("param_name")? as cl_uint;
    let has_room = outcome.call().value("param_value_size")? as usize >= size_of::<cl_mem>();
    // SAFETY: these queries answer with handles.
    (LENDING.contains(&query) && has_room).then(|| unsafe { outcome.output("param_value") })?
}

pub(super) fn has_callback(call: &Call) -> bool {
    call.value("pfn_notify").is_some_and(|callback| callback != 0)
}

/// The objects that the call made.
pub(super) fn made(outcome: &Outcome) -> Vec<Handle> {
    let call = outcome.call();
    let allocates = call.function().name().contains("Alloc").then_some(Kind::ALLOCATION);
    let kind = Kind::of(call.result_type()).or(allocates);
    let mut made = Vec::from_iter(kind.map(|kind| (kind, outcome.result().addr())));
    if call.argument("event").is_some_and(|event| event.ty() == ArgumentType::Output("cl_event")) {
        // SAFETY: the type was just checked.
        made.extend(unsafe { outcome.output("event") }.map(|event| (Kind::EVENT, event)));
    }
    made.extend(kernels(outcome).into_iter().flatten().map(|kernel| (Kind::KERNEL, kernel)));
    made.retain(|(_, handle)| *handle != 0);
    made
}

/// What `clCreateKernelsInProgram` made. The caller need not have asked how many.
fn kernels(outcome: &Outcome) -> Option<Vec<usize>> {
    let call = outcome.call();
    let list = call
        .argument("kernels")
        .filter(|list| list.value() != 0 && outcome.status() == CL_SUCCESS)?;
    let program = call.argument("program")?.pointer();
    // SAFETY: the call succeeded, so the program is valid and the list holds each of its kernels.
    unsafe {
        let count = outcome.output("num_kernels_ret").unwrap_or_else(|| {
            let mut count = 0;
            clCreateKernelsInProgram(program, 0, ptr::null_mut(), &mut count);
            count
        });
        Some(list.elements(list.count()?.min(count as usize)).collect())
    }
}
