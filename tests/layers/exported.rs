//! `libocl_dyn_layers` under a C program. Intel's driver comes with the Khronos loader, and the
//! others run under ocl-icd, so the suite covers both.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;
use std::ptr::{null, null_mut};
use std::{env, fs};

use ocl_dyn::ffi::*;
use tempfile::TempDir;
use testkit::{compile_c, compile_c_library, isolated};

use crate::{assert_line, slices};

fn layers_library() -> PathBuf {
    env::current_exe().unwrap().with_file_name("libocl_dyn_layers.so")
}

fn program(mistake: &str) -> Command {
    let mut command = Command::new(compile_c("program", include_str!("program.c"), &["-lOpenCL"]));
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

/// A table of two slots, at the very end of what can be read.
fn short_table() -> *const Dispatch {
    extern "system" fn platform_ids(_: cl_uint, _: *mut cl_platform_id, _: *mut cl_uint) -> cl_int {
        -77
    }
    // SAFETY: the two pages are new, and the slots lie in the first.
    unsafe {
        let page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
        let (access, kind) =
            (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        let end = libc::mmap(null_mut(), 2 * page, access, kind, -1, 0).byte_add(page);
        assert_eq!(libc::mprotect(end, page, libc::PROT_NONE), 0);
        let table = end.cast::<clGetPlatformIDs_fn>().sub(2);
        table.write(platform_ids);
        table.cast()
    }
}

#[test]
fn once_each_entry_point_checks_its_arguments_and_reads_no_slot_past_the_count() {
    for with_properties in [false, true] {
        // SAFETY: the symbols have these signatures, and the calls are as a loader's.
        isolated(&[("OCL_DYN_LAYERS", "trace")], || unsafe {
            let library = Box::leak(Box::new(libloading::Library::new(layers_library()).unwrap()));
            let info = library.get::<clGetLayerInfo_fn>("clGetLayerInfo").unwrap();
            let old = library.get::<clInitLayer_fn>("clInitLayer").unwrap();
            let new =
                library.get::<clInitLayerWithProperties_fn>("clInitLayerWithProperties").unwrap();

            let mut name = [0_u8; 15];
            assert_eq!(
                info(CL_LAYER_NAME, 14, name.as_mut_ptr().cast(), null_mut()),
                CL_INVALID_VALUE
            );
            assert_eq!(info(CL_LAYER_NAME, 15, name.as_mut_ptr().cast(), null_mut()), CL_SUCCESS);
            assert_eq!(&name, b"ocl-dyn-layers\0");

            let (target, mut entries, mut table) = (short_table(), 0, null());
            assert_eq!(old(2, null(), &mut entries, &mut table), CL_INVALID_VALUE);
            assert_eq!(
                new(2, target, &mut entries, &mut table, [1, 1, 0].as_ptr()),
                CL_INVALID_PROPERTY
            );
            let status = match with_properties {
                true => new(2, target, &mut entries, &mut table, &0),
                false => old(2, target, &mut entries, &mut table),
            };
            assert_eq!((status, entries), (CL_SUCCESS, 2));
            assert_eq!((*table).clGetPlatformIDs.unwrap()(0, null_mut(), null_mut()), -77);
            assert!((*table).clGetPlatformInfo.is_none());
            assert_eq!(old(2, target, &mut entries, &mut table), CL_INVALID_OPERATION);
        });
    }
}
