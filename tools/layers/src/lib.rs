//! The `trace`, `leaks` and `timeline` layers for any OpenCL program, as `libocl_dyn_layers`.
//!
//! ```sh
//! OPENCL_LAYERS=/path/to/libocl_dyn_layers.so OCL_DYN_LAYERS=trace,leaks clinfo
//! ```

use std::io::{self, Write};

use ocl_dyn_sys::layer::{Layer, export_layer};

fn layers() -> Vec<Box<dyn Layer>> {
    let layers = ocl_dyn_debug_layers::from_env();
    if layers.is_empty() {
        let hint = "ocl-dyn: no layer is chosen: set OCL_DYN_LAYERS to trace, leaks or timeline";
        let _ = writeln!(io::stderr(), "{hint}");
    }
    layers
}

export_layer!(..layers());
