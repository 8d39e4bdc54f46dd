//! The output of `tools/codegen`.
#![allow(
    non_upper_case_globals,
    clippy::approx_constant,
    clippy::excessive_precision,
    clippy::type_complexity
)]

#[rustfmt::skip]
pub(crate) mod constants;
#[rustfmt::skip]
#[macro_use]
mod functions;
#[rustfmt::skip]
pub(crate) mod pointers;
#[rustfmt::skip]
pub(crate) mod tables;
#[rustfmt::skip]
pub(crate) mod types;
