//! `ocl-dyn devices`.

use std::process::Command;

use crate::tool;

#[test]
fn the_values_are_those_of_clinfo() {
    let clinfo = Command::new("clinfo").arg("--raw").output().expect("Debian's package clinfo");
    let clinfo = String::from_utf8_lossy(&clinfo.stdout);
    let theirs = |query: &str| {
        let value =
            |line: &'_ str| Some(line.split_once(&format!(" {query} "))?.1.trim().to_owned());
        clinfo.lines().find_map(value)
    };
    let listing = tool("devices --all --json").exits(0).json();
    let platform = &listing["platforms"][0];
    let device = &platform["devices"][0];
    for (ours, query) in [
        (&platform["name"], "CL_PLATFORM_NAME"),
        (&platform["version"], "CL_PLATFORM_VERSION"),
        (&device["name"], "CL_DEVICE_NAME"),
        (&device["vendor"], "CL_DEVICE_VENDOR"),
        (&device["version"], "CL_DEVICE_VERSION"),
        (&device["driver_version"], "CL_DRIVER_VERSION"),
        (&device["opencl_c_version"], "CL_DEVICE_OPENCL_C_VERSION"),
        (&device["max_compute_units"], "CL_DEVICE_MAX_COMPUTE_UNITS"),
        (&device["max_work_group_size"], "CL_DEVICE_MAX_WORK_GROUP_SIZE"),
        (&device["global_mem_size"], "CL_DEVICE_GLOBAL_MEM_SIZE"),
        (&device["max_mem_alloc_size"], "CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
        (&device["local_mem_size"], "CL_DEVICE_LOCAL_MEM_SIZE"),
    ] {
        let ours = ours.as_str().map_or_else(|| ours.to_string(), |text| text.trim().to_owned());
        assert_eq!(Some(ours), theirs(query), "{query}");
    }

    // Every other plain number or truth value that both list. The clock changes as it runs.
    let mut compared = 0;
    for (query, ours) in device["queries"].as_object().unwrap() {
        let ours = match ours.as_str().unwrap() {
            "true" => "CL_TRUE",
            "false" => "CL_FALSE",
            number if number.parse::<u64>().is_ok() && !query.contains("CLOCK") => number,
            _ => continue,
        };
        if let Some(theirs) = theirs(query).filter(|text| !text.starts_with("0x")) {
            assert_eq!(ours, theirs, "{query}");
            compared += 1;
        }
    }
    assert!(compared >= 40, "only {compared} values were compared");
}

#[test]
fn fake_devices_read_as_a_table() {
    let ran = tool("devices").on_fake().env("OCL_DYN_MAX_VERSION", "1.2").exits(0);
    ran.prints(&[
        "Platform 0: Fake platform (OpenCL 3.0",
        "\n  Device 0: Fake device (default)\n    Type             GPU\n",
        "Used as          OpenCL 1.2\n",
        "SPIR-V           lowered to OpenCL C\n",
    ]);
    assert_eq!(ran.stderr, "");
}

#[test]
fn fake_variable_that_leaves_no_default_device_is_a_warning() {
    let devices = |line| tool(line).on_fake().env("OCL_DYN_DEVICE", "radeon").exits(0);
    devices("devices").prints(&["Fake device\n"]).complains(&["warning: ", "radeon"]);
    let listing = devices("devices --json").json();
    assert!(listing["default_error"].is_string() && listing.get("error").is_none(), "{listing}");
}

#[test]
fn fake_failures_are_shown_in_place() {
    let failing = |call| tool("devices").on_fake().env("FAKE_DRIVER_FAIL", call);
    for call in ["clGetDeviceIDs", "clGetDeviceInfo"] {
        failing(call).exits(1).prints(&["Fake platform", call, "CL_OUT_OF_RESOURCES"]);
    }
}
