//! With the `static` feature, tells the linker where OpenCL is. Without it, does nothing.

use std::env;

fn variable(name: &str) -> Option<String> {
    println!("cargo::rerun-if-env-changed={name}");
    let value = env::var_os(name).filter(|value| !value.is_empty())?;
    let complain = |value: &_| println!("cargo::error={name} is {value:?}, which is not Unicode");
    value.into_string().inspect_err(complain).ok()
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_STATIC").is_none() {
        return;
    }
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let folder = variable("OCL_DYN_LIB_DIR");
    let name = variable("OCL_DYN_LIB_NAME").unwrap_or_else(|| "OpenCL".to_owned());
    let archive = match variable("OCL_DYN_LIB_ARCHIVE").as_deref() {
        None | Some("0") => false,
        Some("1") => true,
        Some(other) => {
            return println!("cargo::error=OCL_DYN_LIB_ARCHIVE is {other:?}: use 0 or 1");
        }
    };

    if let Some(folder) = &folder {
        println!("cargo::rustc-link-search=native={folder}");
    }
    let kind = match (archive, &folder) {
        (true, _) => "static:-bundle",
        (false, None) if target("VENDOR") == "apple" => "framework",
        (false, _) => "dylib",
    };
    println!("cargo::rustc-link-lib={kind}={name}");
    if archive && target("OS") == "windows" {
        // What the Khronos loader uses to read the registry.
        for library in ["advapi32", "cfgmgr32", "ole32", "runtimeobject"] {
            println!("cargo::rustc-link-lib=dylib={library}");
        }
    }
}
