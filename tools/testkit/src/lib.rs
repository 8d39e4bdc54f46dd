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
mod threads;
mod watchdog;

pub use blocked::{interleave, spawn_until_blocked};
pub use compile::{
    assemble, assemble_for, assemble_to_run, compile_to_spirv, compile_to_spirv_with,
    with_own_addresses,
};
pub use driver::{Driver, driver, held_version, is_wine};
pub use fake::{fake_env, fake_library, fake_library_without, on_fake};
pub use fake_driver::{Config, Device, FailedEvents, Fake, Kind, Platform, Schedule};
pub use fixture::Shared;
pub use isolate::{Isolated, Outcome, exit_as_from_main, isolated};
pub use native::{compile_c, compile_c_library, target_command};
pub use paths::{built_library, is_installed, library_name, repository, scratch, shared};
#[doc(hidden)]
pub use skip::{log_skip, skip_for_fault, skip_for_lack};
pub use spirv_tools::TargetEnv;
pub use threads::library_threads;
pub use watchdog::within;
