//! What to do about a diagnosis.

use super::child::FaultKind;
use super::diagnosis::{Diagnosis, Driver};
use super::layers::State;
use super::packages::{Machine, Need};

pub fn give(diagnosis: &Diagnosis, machine: &Machine) -> Vec<String> {
    let Diagnosis { environment, loading, drivers, devices, .. } = diagnosis;
    let is_set = |name| environment.get(name).is_some_and(|value| !value.is_empty());
    let mut advice: Vec<_> = drivers.iter().filter_map(about_driver).collect();

    let has_no_library = loading.library.is_none() && loading.fault.is_none();
    let is_hidden = devices.is_empty() && drivers.iter().any(Driver::has_device);
    if is_set("OCL_DYN_LIBRARY") && (has_no_library || is_hidden) {
        advice.push("Correct or unset OCL_DYN_LIBRARY: no other library is tried.".into());
    } else if has_no_library {
        advice.push(machine.install(Need::Loader));
    } else if is_hidden && loading.fault.is_none() {
        advice.push(
            "The loader misses a driver that works alone. Name it in OCL_DYN_LIBRARY.".into(),
        );
    }

    let working = devices.iter().filter(|device| device.fault.is_none());
    if let Some(driver) = working.filter_map(|device| device.alone.as_ref()).next() {
        advice.push(format!("To use only a driver that works, set OCL_DYN_LIBRARY={driver}"));
    }
    for device in devices {
        advice.extend(device.fault.as_ref().map(|fault| match fault.kind {
            FaultKind::Timeout => format!("If {} is only slow, raise --timeout.", device.name),
            _ => format!(
                "Update the driver of {}, or choose another device with OCL_DYN_DEVICE.",
                device.name
            ),
        }));
    }
    if loading.fault.is_some() && !loading.layers.is_empty() {
        advice.push("A layer may be the cause: try again without them.".into());
    }
    let has_layer = |state| loading.layers.iter().any(|layer| layer.state == state);
    if has_layer(State::Unsupported) {
        let remedy = match machine.system {
            "windows" => "Put such an OpenCL.dll beside the program.",
            "macos" => "Name such a library in OCL_DYN_LIBRARY.",
            _ => "Put such a libOpenCL.so.1 first, with LD_PRELOAD or LD_LIBRARY_PATH.",
        };
        advice.push(format!(
            "OPENCL_LAYERS needs ocl-icd or Khronos's loader; CUDA's takes no layers.\n{remedy}"
        ));
    } else if has_layer(State::Refused) {
        advice.push("OPENCL_LAYERS needs the full path of each layer's library.".into());
    }

    let platforms = || drivers.iter().flat_map(|driver| &driver.platforms);
    if platforms().any(|it| it.name == "rusticl" && it.devices.is_empty())
        && !is_set("RUSTICL_ENABLE")
    {
        advice.push("rusticl needs RUSTICL_ENABLE set to radeonsi, iris or llvmpipe.".into());
    }

    // A listing that was refused, as for a bad variable, does not show that anything is missing.
    if loading.fault.as_ref().is_some_and(|fault| fault.kind == FaultKind::Error) {
        return advice;
    }
    let served = platforms().chain(&loading.platforms).filter(|it| !it.devices.is_empty());
    let names = served.flat_map(|platform| platform.devices.iter().chain([&platform.name]));
    let names = names.map(|name| name.to_lowercase()).collect::<Vec<_>>().join(" ");
    let unserved = machine.gpus.iter().filter(|gpu| !gpu.is_among(&names));
    advice.extend(unserved.map(|&gpu| machine.install(Need::Gpu(gpu))));
    if devices.is_empty() && !is_hidden {
        if is_set("OCL_ICD_VENDORS") {
            advice.push("Unset OCL_ICD_VENDORS to use the drivers that the system has.".into());
        }
        advice.push(machine.install(Need::Cpu));
    }
    advice
}

fn about_driver(Driver { path, attempts, fault, .. }: &Driver) -> Option<String> {
    let path = path.display();
    let mut errors = attempts.iter().filter_map(|attempt| attempt.error.as_deref());
    if fault.as_ref().is_some_and(|fault| fault.kind != FaultKind::Error) {
        Some(format!("Update or remove {path}: it stops every program that lists devices."))
    } else if errors.any(|error| !error.ends_with("has no platform")) {
        Some(format!("Reinstall the driver of {path}, or remove that entry."))
    } else {
        None
    }
}
