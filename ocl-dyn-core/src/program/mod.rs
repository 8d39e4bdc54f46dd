//! Programs and the signatures of their kernels.

mod signature;

pub use signature::{KernelSignature, Param, ParamKind};
