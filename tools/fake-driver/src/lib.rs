//! An OpenCL driver for tests. It plays any version, counts calls and references, reports misuse,
//! and fails on request. Memory has real bytes and commands keep their order; kernels do nothing.
//!
//! Tests reach it through `testkit::on_fake`: a [`Config`] says what it plays, and a [`Fake`]
//! controls and inspects it. Other programs load the library `fake_opencl`; see [`Config::from_env`].

#[macro_use]
mod answer;
#[macro_use]
mod entry;

mod api;
mod bytes;
mod config;
mod control;
mod device_info;
mod driver;
mod functions;
mod objects;
mod pixel;
mod pointer;
mod schedule;
mod signature;

pub use answer::Answer;
pub use config::{Config, Device, FailedEvents, Platform, Schedule};
pub use control::{Fake, Live};
#[doc(hidden)]
pub use functions::{ADDRESSES, Address, Function};
pub use objects::Kind;
