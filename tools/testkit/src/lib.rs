//! What the tests share: declared skips, child processes, SPIR-V tools and the fake driver.

mod blocked;
mod compile;
mod driver;
mod fake;
mod fixture;
mod isolate;
mod native;
mod paths;
mod skip;
mod watchdog;

pub use blocked::{interleave, spawn_until_blocked};
pub use compile::{assemble, assemble_for, compile_to_spirv, compile_to_spirv_with};
pub use driver::{Driver, driver, held_version};
pub use fake::{fake_env, fake_library, fake_library_without, on_fake};
pub use fake_driver::{Config, Device, FailedEvents, Fake, Kind, Platform, Schedule};
pub use fixture::Shared;
pub use isolate::{Isolated, Outcome, isolated};
pub use native::{compile_c, compile_c_library};
pub use paths::{repository, scratch, shared};
#[doc(hidden)]
pub use skip::{log_skip, skip_for_fault, skip_for_lack};
pub use spirv_tools::TargetEnv;
pub use watchdog::within;
