//! What `ocl-dyn-spirv` learns of a checked kernel, and `ocl-dyn-core` needs at each of its launches.
//!
//! [`KernelChecks`] describes the kernel. Its [`Proof`] tells whether a launch can do without the
//! checks that depend only on arguments and work sizes. A failed check becomes a [`KernelFault`].
//!
//! Use [`KernelFault`] through `ocl-dyn`. The rest is for those crates, and may change in any release.
#![forbid(unsafe_code)]

mod bytes;
mod fault;
mod interval;
mod kernel;
mod launch;
mod proof;

pub use fault::{ENTRY_WORDS, FaultKind, KernelFault, MOST_ENTRIES, REPORT_WORDS};
pub use kernel::{Action, Argument, KernelChecks, Object, Param, Site, Status, Variant};
pub use launch::{Findings, Launch, Launches};
pub use proof::{Claim, Node, Operation, Proof, Verdict, WorkValue};
