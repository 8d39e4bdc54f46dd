//! `libocl_dyn_layers` under a C program. Intel's driver comes with the Khronos loader, and the
//! others run under ocl-icd, so the suite covers both.
#![cfg(target_os = "linux")]

use std::ffi::OsStr;
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;
use testkit::{compile_c, compile_c_library, target_command};

use crate::{assert_line, layers_library, slices};

fn program(mistake: &str) -> Command {
    let mut command =
        target_command(compile_c("program", include_str!("program.c"), &["-lOpenCL"]));
    command.arg(mistake);
    command
}

/// Standard output and standard error.
fn run(mut command: Command, libraries: impl AsRef<OsStr>, layers: &str) -> [String; 2] {
    let output =
        command.env("OPENCL_LAYERS", libraries).env("OCL_DYN_LAYERS", layers).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{}\n{stderr}", output.status);
    [stdout, stderr]
}

#[test]
fn all_three_layers_see_a_program_with_a_leak() {
    let folder = TempDir::new().unwrap();
    let [json, trace] = ["timeline.json", "trace.txt"].map(|name| folder.path().join(name));
    let layers = format!("leaks,timeline={},trace={}", json.display(), trace.display());
    let [_, report] = run(program("leak"), layers_library(), &layers);

    assert_line(
        &report,
        &["cl_mem 0x", "alive at exit", "count 2", "by clCreateBuffer(", "size=4096"],
    );
    assert_line(&report, &["leaks: 1 alive at exit, 0 misused, of 9 objects"]);
    assert_line(&report, &["timeline: twice          3 "]);

    let trace = fs::read_to_string(trace).unwrap();
    assert_eq!(trace.lines().count(), 20, "{trace}");
    assert_line(
        &trace,
        &["clCreateBuffer(", "flags=CL_MEM_READ_WRITE|CL_MEM_COPY_HOST_PTR", "= CL_SUCCESS, 0x"],
    );
    assert_line(&trace, &["clBuildProgram(", r#"options="-D UNUSED""#, " us]"]);
    assert_line(
        &trace,
        &["global_work_size=[1024], local_work_size=NULL", "= CL_SUCCESS, event=0x"],
    );

    let json = fs::read_to_string(json).unwrap();
    let (host, kernels) = (slices(&json, "host"), slices(&json, "kernel"));
    let launches: Vec<_> =
        host.iter().filter(|call| call["name"] == "clEnqueueNDRangeKernel").collect();
    assert_eq!((host.len(), launches.len(), kernels.len()), (20, 3, 3));
    let read = host.iter().find(|call| call["name"] == "clEnqueueReadBuffer").unwrap();
    let time = |slice: &serde_json::Value, key| slice[key].as_f64().unwrap();
    for (launch, kernel) in launches.into_iter().zip(&kernels) {
        assert_eq!(kernel["name"], "twice");
        assert!(time(launch, "ts") <= time(kernel, "ts"), "{launch}\n{kernel}");
        assert!(time(kernel, "ts") <= time(read, "ts") + time(read, "dur"), "{kernel}\n{read}");
    }
}

#[test]
fn calls_on_dead_objects_are_reported_and_refused() {
    let [_, report] = run(program("dead"), layers_library(), "leaks");
    assert_line(&report, &["release of dead cl_mem", "by clCreateBuffer(", "clReleaseMemObject("]);
    assert_line(&report, &["use of dead cl_event", "clWaitForEvents("]);
    assert_line(&report, &["use as argument 0 of dead cl_mem", "clEnqueueTask("]);
    assert_line(&report, &["leaks: 0 alive at exit, 3 misused"]);
}

#[test]
fn the_timeline_has_commands_that_were_only_polled() {
    let folder = TempDir::new().unwrap();
    let json = folder.path().join("timeline.json");
    run(program("hurry"), layers_library(), &format!("timeline={}", json.display()));
    let commands = slices(&fs::read_to_string(json).unwrap(), "command");
    let names: Vec<_> = commands.iter().map(|command| command["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["ReadBuffer", "MarkerWithWaitList"]);
}

#[test]
fn it_stacks_above_and_beneath_another_layer() {
    let (ours, other) =
        (layers_library(), compile_c_library("libother.so", include_str!("other_layer.c"), &[]));
    for (order, is_beneath) in [([&ours, &other], true), ([&other, &ours], false)] {
        let [_, report] = run(program(""), env::join_paths(order).unwrap(), "trace,leaks");
        assert_line(&report, &["other: clReleaseContext"]);
        assert_line(&report, &["trace: ", "clReleaseContext("]);
        assert_line(&report, &["leaks: 0 alive at exit, 0 misused, of 6 objects"]);
        assert_eq!(report.contains("CL_CONTEXT_NUM_DEVICES"), is_beneath, "{report}");
    }
}

#[test]
fn clinfo_prints_the_same_under_the_layers() {
    let list = || {
        let mut clinfo = Command::new("clinfo");
        clinfo.arg("--list");
        clinfo
    };
    let [layered, report] = run(list(), layers_library(), "trace,leaks,timeline");
    assert_eq!(layered, run(list(), "", "")[0]);
    let platform = layered.lines().next().unwrap().split_once(": ").unwrap().1;
    assert_line(&report, &["CL_PLATFORM_NAME", &format!("param_value={platform:?}")]);
    assert_line(&report, &["leaks: 0 alive at exit, 0 misused"]);
}
