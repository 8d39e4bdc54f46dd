//! The pages say what the code does.

mod compiler;
#[path = "../support/coverage.rs"]
mod coverage;
mod functions;
mod snippets;
