//! What is known about a program that its driver cannot be asked.

use std::collections::BTreeMap;
use std::sync::Arc;

use ocl_dyn_checks::KernelChecks;

use super::KernelSignature;

/// How a SPIR-V module reaches the driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum IlRoute {
    /// The driver takes the module itself.
    Native,
    /// The module is lowered to OpenCL C, and the driver builds that.
    Lowered,
}

/// Where a program came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    /// Set when the program was made from SPIR-V.
    pub route: Option<IlRoute>,
    /// The options that its binaries are to be built with again.
    pub options: String,
    /// Whether it was loaded from the program cache.
    pub cached: bool,
    /// All its kernels by the user's names, or `None` when only the driver knows them.
    pub kernels: Option<BTreeMap<String, DeclaredKernel>>,
}

/// A kernel as a SPIR-V module or a container describes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeclaredKernel {
    /// The name that the driver knows it by.
    pub driver_name: String,
    /// Its signature, if there was one.
    pub signature: Option<Arc<KernelSignature>>,
    /// What a launch needs to know of it, if it is checked.
    pub checks: Option<Arc<KernelChecks>>,
}
