//! Every block of Rust in the pages compiles, but for those marked `rust,ignore`, which need other
//! crates.

use std::fs;
use std::path::Path;

use crate::compiler::complaints;

/// What a fragment may use without making it.
const GIVEN: &str = "
    platform: ffi::cl_platform_id, context: Context, device: Device, first: Device, second: Device, queue: Queue, other: Queue,
    queues: Vec<Queue>, pro_que: ProQue, program: Program, kernel: Kernel, event: Event,
    ready: Event, buffer: Buffer<f32>, x: Buffer<f32>, y: Buffer<f32>, input: Buffer<f32>,
    output: Buffer<f32>, data: Vec<f32>, samples: Vec<f32>, frames: &[Vec<f32>], len: usize,
    consume: fn(&[f32])";

/// `code` as a module on one line more than it has, so that an error's line is that of the page.
fn module(code: &str, index: usize) -> String {
    if code.contains("fn main") {
        return format!("mod m{index} {{\n{code}}}");
    }
    let imports = "use ocl_dyn::{enums::*, spirv as ocl_dyn_spirv, *};";
    let head = format!("async fn f({}) -> Outcome", GIVEN.replace('\n', " "));
    format!("mod m{index} {{ use super::Outcome; {imports} {head} {{ {{\n{code}}}; Ok(()) }} }}")
}

/// The blocks of Rust in `page` as one crate, each line where the page has it.
fn source_of(page: &str) -> String {
    let mut source = String::new();
    for (index, part) in page.split("```").enumerate() {
        match part.split_once('\n') {
            Some((kind, code)) if index % 2 == 1 && kind == "rust" => {
                source += &module(code, index);
            }
            _ => source += &"\n".repeat(part.matches('\n').count()),
        }
    }
    source + "\ntype Outcome = Result<(), Box<dyn std::error::Error>>;\n"
}

#[test]
fn once_the_rust_in_each_page_compiles() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let (mut pages, mut errors) = (0, Vec::new());
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let page = fs::read_to_string(&path).unwrap();
        if page.contains("```rust") {
            pages += 1;
            let name = path.file_name().unwrap().display();
            errors.extend(complaints(&source_of(&page)).iter().map(|it| format!("{name}: {it}")));
        }
    }
    assert!(pages > 0 && errors.is_empty(), "{errors:#?}");
}

#[test]
fn once_a_wrong_block_is_found_at_its_line() {
    let found = complaints(&source_of("Text.\n\n```rust\nqueue.flush()?;\nqueue.drain()?;\n```\n"));
    assert!(found.len() == 1 && found[0].contains("probe.rs:5:"), "{found:#?}");
}
