//! The drivers that the registry of Windows names, as `cl_khr_icd` describes.

use std::env;

use windows_registry::{Key, LOCAL_MACHINE, Type};

const VENDORS: &str = r"SOFTWARE\Khronos\OpenCL\Vendors";
const CLASSES: &str = r"SYSTEM\CurrentControlSet\Control\Class";
const DISPLAY_ADAPTERS: &str = "{4d36e968-e325-11ce-bfc1-08002be10318}";
const SOFTWARE_COMPONENTS: &str = "{5c4c3332-344d-483c-8739-259e934c9cc8}";

/// Each library once, with the key that names it. Those of adapters come first.
///
/// An adapter that was removed keeps its key. Its driver is then found to have no platform.
pub fn drivers() -> Vec<(String, String)> {
    let mut drivers = Vec::new();
    let mut add = |library: String, key: &str| {
        if !drivers.iter().any(|(known, _): &(String, _)| known.eq_ignore_ascii_case(&library)) {
            drivers.push((library, format!(r"HKEY_LOCAL_MACHINE\{key}")));
        }
    };
    for class in [DISPLAY_ADAPTERS, SOFTWARE_COMPONENTS] {
        let class = format!(r"{CLASSES}\{class}");
        let Ok(devices) = LOCAL_MACHINE.open(&class) else { continue };
        for device in devices.keys().into_iter().flatten() {
            if let Some(library) = devices.open(&device).ok().as_ref().and_then(library_of) {
                add(library, &format!(r"{class}\{device}"));
            }
        }
    }
    if let Ok(vendors) = LOCAL_MACHINE.open(VENDORS) {
        for (library, value) in vendors.values().into_iter().flatten() {
            if value.ty() == Type::U32 && u32::try_from(value) == Ok(0) {
                add(library, VENDORS);
            }
        }
    }
    drivers
}

fn library_of(device: &Key) -> Option<String> {
    // Windows sets this for a 32-bit program on a 64-bit system.
    let name = match env::var_os("PROCESSOR_ARCHITEW6432") {
        Some(_) if usize::BITS == 32 => "OpenCLDriverNameWow",
        _ => "OpenCLDriverName",
    };
    let library = match device.get_type(name).ok()? {
        Type::MultiString => device.get_multi_string(name).ok()?.into_iter().next(),
        _ => device.get_string(name).ok(),
    };
    library.filter(|library| !library.is_empty())
}
