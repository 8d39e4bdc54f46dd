//! `ocl-dyn doctor`.

use crate::tool;

#[test]
fn a_working_driver_passes() {
    let diagnosis = tool("doctor --json --timeout 200").exits(0).json();
    assert_eq!(diagnosis["verdict"], "success");
    let listing = tool("devices --json").exits(0).json();
    assert_eq!(diagnosis["devices"][0]["name"], listing["platforms"][0]["devices"][0]["name"]);
    assert!(diagnosis["devices"][0]["fault"].is_null());
    let warns = diagnosis["loading"]["warnings"].to_string().contains("65,535 rounds");
    assert_eq!(warns, testkit::driver() == testkit::Driver::Rusticl);
}

#[test]
fn once_it_shows_layers_and_a_variable_that_would_stop_a_program() {
    let doctor = tool("doctor --timeout 200").env("OCL_DYN_LAYERS", "leaks,trcae");
    doctor.env("OCL_DYN_DEVICE", "no such").env("OCL_DYN_STAGING", "yes").exits(1).prints(&[
        "leaks (from OCL_DYN_LAYERS): active",
        "warn  OCL_DYN_STAGING",
        "warn  OCL_DYN_LAYERS names \"trcae\"",
        "FAIL  OCL_DYN_DEVICE=no such matches no device",
        "): ran the test kernel",
    ]);
}

#[test]
fn fake_faults_are_put_down_to_their_step() {
    for (variable, call, kind, step) in [
        ("FAKE_DRIVER_ABORT", "clBuildProgram", "crash", "building the test kernel"),
        ("FAKE_DRIVER_FAIL", "clCreateContext", "error", "making a context and a queue"),
        // The fake's kernels do nothing.
        ("FAKE_DRIVER_VERSION", "1.1", "error", "checking the result"),
    ] {
        let diagnosis = tool("doctor --json").on_fake().env(variable, call).exits(1).json();
        let fault = &diagnosis["devices"][0]["fault"];
        assert_eq!([&fault["kind"], &fault["step"]], [kind, step], "{fault}");
    }
}

#[test]
fn fake_bad_variable_is_no_reason_to_install_anything() {
    let doctor = tool("doctor --json").on_fake().env("OCL_DYN_MAX_VERSION", "new");
    let diagnosis = doctor.exits(1).json();
    let detail = diagnosis["loading"]["fault"]["detail"].as_str().unwrap();
    assert!(detail.contains("OCL_DYN_MAX_VERSION"), "{detail}");
    assert_eq!(diagnosis["advice"], serde_json::json!([]));
}

#[test]
fn fake_hangs_are_stopped() {
    let hanging = tool("doctor --timeout 2").on_fake().env("FAKE_DRIVER_HANG", "clGetDeviceIDs");
    hanging.exits(1).prints(&["hung while", "stopped after 2 s"]);
}
