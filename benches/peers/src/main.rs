//! Times ocl-dyn beside raw calls, `ocl` and `opencl3`, and prints Markdown tables.
//!
//! `cargo run --release --manifest-path benches/peers/Cargo.toml -- CASE`
//!
//! `OCL_DYN_DEVICE` chooses the device.

mod chart;
mod launch;
mod measure;
mod paths;
mod patterns;
mod pool;
mod rig;
mod staging;
mod streams;
mod transfers;
mod zeroing;

use std::env;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A case takes the arguments after its name.
type Case = fn(&[String]) -> Result;

const CASES: &[(&str, Case)] = &[
    ("launch", launch::rate),
    ("instructions", launch::instructions),
    ("sequence", launch::sequence),
    ("paths", paths::run),
    ("transfers", transfers::run),
    ("chart", chart::run),
    ("staging", staging::run),
    ("pool", pool::run),
    ("zeroing", zeroing::run),
];

fn main() -> Result {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match CASES.iter().find(|(name, _)| arguments.first().is_some_and(|first| first == name)) {
        Some((_, case)) => case(&arguments[1..]),
        None => {
            let names: Vec<_> = CASES.iter().map(|(name, _)| *name).collect();
            Err(format!("name a case: {}", names.join(", ")).into())
        }
    }
}
