//! The objects that kernels have as arguments.

use ocl_dyn_sys::layer::{Call, Outcome};
use ocl_dyn_sys::*;

use super::objects::{Kind, Object, Objects};
use super::{Misuse, refuse, roles};

/// The memory object or sampler that `clSetKernelArg` is given.
fn kernel_argument<'a>(objects: &'a mut Objects, call: &Call) -> Option<(usize, &'a mut Object)> {
    let handle = roles::kernel_argument(call)?;
    let object = objects.by_handle.get_mut(&handle)?;
    [Kind::MEM, Kind::SAMPLER].contains(&object.kind).then_some((handle, object))
}

/// A kernel does not keep its arguments alive, so each must still be so when it is launched.
pub(super) fn check(objects: &mut Objects, call: &Call) -> Result<(), Misuse> {
    let given = kernel_argument(objects, call).map(|(_, object)| object);
    refuse("use of", given.filter(|object| object.is_dead()))?;
    let kernel = call.value("kernel").filter(|_| roles::is_launch(call));
    let Some(kernel) = kernel.and_then(|kernel| objects.by_handle.get(&(kernel as usize))) else {
        return Ok(());
    };
    for (index, (handle, serial)) in &kernel.arguments {
        let what = match objects.by_handle.get(handle).filter(|object| object.serial == *serial) {
            Some(object) if !object.is_dead() => continue,
            Some(object) => format!("{object}, made by {}", object.made_by),
            None => format!("object {handle:#x}"),
        };
        return Err((format!("use as argument {index} of dead {what}"), CL_INVALID_KERNEL_ARGS));
    }
    Ok(())
}

/// Remembers what the call gave to a kernel.
pub(super) fn note(objects: &mut Objects, outcome: &Outcome) -> Option<()> {
    let call = outcome.call();
    let (kind, kernel) = roles::receiver(call).filter(|_| outcome.status() == CL_SUCCESS)?;
    if call.function() == Function::clCloneKernel {
        let arguments = objects.get(kind, kernel)?.arguments.clone();
        objects.get(kind, outcome.result().addr())?.arguments = arguments;
    } else if call.function().name().starts_with("clSetKernelArg") {
        let given = kernel_argument(objects, call).map(|(handle, object)| (handle, object.serial));
        let (arguments, index) =
            (&mut objects.get(kind, kernel)?.arguments, call.value("arg_index")?);
        match given {
            Some(given) => arguments.insert(index, given),
            None => arguments.remove(&index),
        };
    }
    Some(())
}
