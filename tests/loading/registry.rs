//! Drivers that the registry of Windows names.
#![cfg(windows)]

use ocl_dyn::loading::*;
use windows_registry::{CURRENT_USER, Key};
use windows_sys::Win32::System::Registry::{HKEY_LOCAL_MACHINE, RegOverridePredefKey};

use crate::raw::platform_names;
use crate::*;

const CLASSES: &str = r"SYSTEM\CurrentControlSet\Control\Class";

/// An empty key that this process sees as the machine's. It lasts until the user logs out.
fn machine() -> Key {
    let path = format!(r"Software\ocl-dyn-test-{}", std::process::id());
    let _ = CURRENT_USER.remove_tree(&path);
    let key = CURRENT_USER.options().read().write().create().volatile().open(path).unwrap();
    // SAFETY: both keys are open.
    assert_eq!(unsafe { RegOverridePredefKey(HKEY_LOCAL_MACHINE, key.as_raw()) }, 0);
    key
}

#[test]
fn once_adapters_components_and_vendors_are_read_in_that_order() {
    let [display, component, vendor, disabled] = ["Display", "Component", "Vendor", "Disabled"]
        .map(|name| small_driver(&[&format!("-DNAME=\"{name}\"")]).display().to_string());
    let hidden = usual_names(&[]);
    let outcome = child_with_path(&hidden).run(|| {
        let machine = machine();
        let key = |path: &str| machine.options().write().create().volatile().open(path).unwrap();
        let adapter =
            |index| key(&format!(r"{CLASSES}\{{4d36e968-e325-11ce-bfc1-08002be10318}}\{index}"));
        adapter("0000").set_string("OpenCLDriverName", &display).unwrap();
        adapter("0001").set_string("OpenCLDriverName", display.to_uppercase()).unwrap();
        adapter("0002").set_string("OpenCLDriverNameWow", &disabled).unwrap();
        let components = key(&format!(r"{CLASSES}\{{5c4c3332-344d-483c-8739-259e934c9cc8}}\0000"));
        components.set_multi_string("OpenCLDriverName", &[&component]).unwrap();
        let vendors = key(r"SOFTWARE\Khronos\OpenCL\Vendors");
        for (library, value) in [(r"A:\gone.dll", 0), (&vendor, 0), (&disabled, 1), (&display, 0)] {
            vendors.set_u32(library, value).unwrap();
        }

        assert_eq!(platform_names(), ["Display", "Component", "Vendor"]);
        assert_eq!(library().unwrap().source(), Source::Drivers);
        assert_attempts_without_loader(&[
            &[r"08002be10318}\0000): loaded"],
            &[r"259e934c9cc8}\0000): loaded"],
            &[r"gone.dll (from HKEY_LOCAL_MACHINE\SOFTWARE\Khronos\OpenCL\Vendors)", "os error"],
            &[r"Vendors): loaded"],
        ]);
        assert_eq!(installed_drivers().len(), 4);
    });
    outcome.assert_success();
}

#[test]
fn once_with_an_empty_registry_and_no_loader_the_error_says_what_to_install() {
    let hidden = usual_names(&[]);
    let outcome = child_with_path(&hidden).run(|| {
        let _machine = machine();
        assert!(library().unwrap_err().to_string().contains("the driver of your GPU"));
        assert_attempts_without_loader(&[]);
    });
    outcome.assert_success();
}
