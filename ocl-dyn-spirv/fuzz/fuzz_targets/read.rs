//! Any bytes are refused, or give a module that reads back the same.
#![no_main]

use ocl_dyn_spirv::Module;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(module) = Module::parse(bytes) {
        assert_eq!(Module::parse(&module.to_bytes()).unwrap().to_string(), module.to_string());
    }
});
