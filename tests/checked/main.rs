//! Checked kernels, as a program with no `unsafe` uses them. `tests/spirv` has the mutants.

mod barriers;
mod environment;
#[path = "../support/errors.rs"]
mod errors;
mod fake;
mod faults;
mod hearing;
mod objects;
mod programs;
mod setup;
mod values;
