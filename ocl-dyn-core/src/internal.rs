//! What only `ocl-dyn` and the exported macros need. Any of it may change in any release.

use std::sync::Arc;

pub use ocl_dyn_checks::KernelChecks;

use crate::base::Result;
pub use crate::base::flags::flag_sets;
#[cfg(feature = "bytemuck")]
pub use crate::base::prm::pod;
pub use crate::base::prm::{FieldLayout, GeneratedField, Typedefs, field_size, vectors};
pub use crate::base::threads::build_unless_exiting;
pub use crate::compute::program::{DeclaredKernel, Provenance};
use crate::compute::{KernelSignature, Program};
use crate::device::Context;
pub use crate::device::info::if_offered;
pub use crate::device::platform::no_device_error;
pub use crate::order::queue::note_thread;
pub use crate::{device_info_rows, platform_info_rows};

/// Declares a trait that lets `ocl-dyn` call the private methods of the same names.
macro_rules! expose {
    ($(#[$meta:meta])* trait $Trait:ident for $Type:ty {$(
        fn $name:ident (&self $(, $arg:ident: $Arg:ty)*) -> $Output:ty;
    )*}) => {
        $(#[$meta])*
        pub trait $Trait {
            $(fn $name (&self $(, $arg: $Arg)*) -> $Output;)*
        }

        impl $Trait for $Type {$(
            fn $name (&self $(, $arg: $Arg)*) -> $Output {
                <$Type>::$name(self $(, $arg)*)
            }
        )*}
    };
}

expose! {
    /// The faults of a context's compiler.
    trait ContextInternals for Context {
        fn needs_cautious_source(&self) -> bool;
        fn needs_cautious_modules(&self) -> bool;
        fn misplaces_barriers(&self) -> bool;
        fn adds_barriers(&self) -> bool;
        fn mishandles_breaks(&self) -> bool;
        fn misplaces_addresses(&self) -> bool;
        fn unlisted_spirv_extensions(&self) -> &'static [&'static str];
        fn builds_on_calling_thread(&self) -> bool;
        fn lowered_source_options(&self) -> &'static str;
        fn missing_functions(&self, source: &str) -> String;
    }
}

expose! {
    /// Where a program came from, and what that says of its kernels.
    trait ProgramInternals for Program {
        fn try_signature(&self, kernel_name: &str) -> Result<Option<Arc<KernelSignature>>>;
        fn provenance(&self) -> Option<&Provenance>;
    }
}

/// Records where a new program came from. Only the first call has an effect.
///
/// # Safety
/// Each signature, and each description of checks, is that of the kernel which it is declared for.
pub unsafe fn set_provenance(program: &Program, provenance: Provenance) {
    // SAFETY: the caller's promise.
    unsafe { program.set_provenance(provenance) }
}
