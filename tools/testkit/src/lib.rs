//! What the tests share: declared skips, child processes, SPIR-V tools and the fake driver.

mod compile;
mod driver;
mod isolate;
mod paths;
mod skip;
mod watchdog;

pub use compile::{assemble, assemble_for, compile_to_spirv, compile_to_spirv_with};
pub use driver::{Driver, driver, held_version};
pub use isolate::{Isolated, Outcome, isolated};
pub use paths::{repository, scratch, shared};
#[doc(hidden)]
pub use skip::{log_skip, skip_for_fault, skip_for_lack};
pub use spirv_tools::TargetEnv;
pub use watchdog::within;
