//! Faults of drivers' compilers.

use std::env;

use super::driver::Driver;

/// Where a driver understands double quotes in compiler options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quoting {
    /// Anywhere.
    Anywhere,
    /// rusticl starts a new word at every quote, so `-D X="a b"` leaves a stray word.
    WholeWords,
    /// PoCL takes the quotes of `-I "a b"` as part of the folder's name.
    NotInPaths,
}

pub(crate) fn quoting(driver: Driver) -> Quoting {
    match driver {
        Driver::Rusticl => Quoting::WholeWords,
        Driver::Pocl => Quoting::NotInPaths,
        _ => Quoting::Anywhere,
    }
}

/// What a driver puts before the name of a kernel or parameter that is also a built-in function's,
/// such as `step` or `mix`. PoCL renames its built-ins with macros.
pub(crate) fn built_in_prefix(driver: Driver) -> Option<&'static str> {
    (driver == Driver::Pocl).then_some("_cl_")
}

/// The name in the source of a kernel or parameter that the driver calls `name`.
pub(crate) fn name_in_source(driver: Driver, name: &str) -> String {
    built_in_prefix(driver).and_then(|prefix| name.strip_prefix(prefix)).unwrap_or(name).to_owned()
}

/// Whether argument info with this name of a type was made up for a binary that has none. Intel's
/// GPU driver then gives `__opaque_ptr;8` for every pointer, and no address space that can be
/// trusted.
pub(crate) fn is_placeholder_type(type_name: &str) -> bool {
    type_name.starts_with("__opaque") && type_name.contains(';')
}

/// What the user's `queue_t` is called on a driver that [knows queues by name](knows_queues_by_name).
pub(crate) const RENAMED_QUEUE: &str = "ocl_dyn_queue_t";

/// Whether the driver takes each parameter whose type is called `queue_t` for an on-device queue,
/// even before OpenCL C 2.0, where that name is the user's.
pub(crate) fn knows_queues_by_name(driver: Driver) -> bool {
    driver == Driver::IntelCpu
}

/// Whether a word that is no option reaches Clang as a second input file, which kills the process.
pub(crate) fn crashes_on_stray_words(driver: Driver) -> bool {
    matches!(driver, Driver::Rusticl | Driver::Clover | Driver::Oclgrind)
}

/// Whether the environment gives some driver compiler options that we do not see.
pub(crate) fn environment_adds_options() -> bool {
    [
        "POCL_EXTRA_BUILD_FLAGS",
        "OCLGRIND_BUILD_OPTIONS",
        "AMD_OCL_BUILD_OPTIONS",
        "AMD_OCL_BUILD_OPTIONS_APPEND",
        "CLOVER_EXTRA_BUILD_OPTIONS",
    ]
    .iter()
    .any(|name| env::var_os(name).is_some_and(|value| !value.is_empty()))
}

/// Whether a linked program has argument info only if the linker's options ask for it too. The
/// specification has that option for the compiler alone.
pub(crate) fn links_away_argument_info(driver: Driver) -> bool {
    driver == Driver::Pocl
}

/// Whether a program of built-in kernels has no kernels until it is built, which the specification
/// forbids.
pub(crate) fn must_build_built_in_kernels(driver: Driver) -> bool {
    driver == Driver::Pocl
}

/// Whether the driver may give binaries for the devices of the build, in that order, and not for
/// each device of the program. PoCL 3.1 does.
pub(crate) fn answers_for_built_devices(driver: Driver) -> bool {
    driver == Driver::Pocl
}

/// What the driver's log calls the source, if it ignores `#line` and counts the lines that it was
/// given.
pub(crate) fn ignores_line_directives(driver: Driver) -> Option<&'static str> {
    match driver {
        Driver::Oclgrind => Some("input.cl"),
        Driver::Nvidia => Some("<kernel>"),
        _ => None,
    }
}

/// Whether the driver's log shows the name of a `#line` with its backslashes.
pub(crate) fn keeps_escapes_in_file_names(driver: Driver) -> bool {
    driver == Driver::IntelCpu
}

/// Whether a build that left `log` may have failed only because it asked for argument info. For a
/// kernel with no parameters, NVIDIA 580 writes argument info that its own assembler refuses.
pub(crate) fn choked_on_argument_info(driver: Driver, log: impl FnOnce() -> String) -> bool {
    driver == Driver::Nvidia && log().contains("Parsing error near '}'")
}

impl crate::device::Context {
    /// Whether source made from SPIR-V must avoid what this compiler gets wrong.
    ///
    /// Oclgrind 21.10 leaves an address in a constant null, and does not saturate a NaN to 0.
    /// rusticl 22 dies on one, and on a struct
    /// copy that starts at a constant byte. It loses the index in `((T*)&s)[i]` if the first member
    /// of `s` is a `T`, ignores a variable's `aligned`, drops the padding at a struct's end,
    /// and rounds misaligned private addresses down.
    pub(crate) fn needs_cautious_source(&self) -> bool {
        matches!(self.driver(), Driver::Oclgrind | Driver::Rusticl | Driver::Clover)
    }

    /// Whether the driver takes SPIR-V and runs some of it wrongly, which `Consumer::cautious` lists.
    pub(crate) fn needs_cautious_modules(&self) -> bool {
        self.driver() == Driver::Pocl
    }

    /// Whether the compiler drops work-items' paths between some barriers. PoCL does, up to 7.1 at
    /// least, and so does Intel's CPU driver 2026.2.
    pub(crate) fn misplaces_barriers(&self) -> bool {
        matches!(self.driver(), Driver::Pocl | Driver::IntelCpu)
    }

    /// Whether the compiler may add a barrier inside a work-item's own branch. PoCL 3.1 and 7.1 do.
    pub(crate) fn adds_barriers(&self) -> bool {
        self.driver() == Driver::Pocl
    }

    /// Whether the compiler aborts on some loops that have a barrier and several ways out. PoCL 5
    /// does, 3.1 and 7.1 do not, and those between are untried.
    pub(crate) fn mishandles_breaks(&self) -> bool {
        self.driver() == Driver::Pocl && (4..7).contains(&self.driver_release()[0])
    }

    /// Whether a variable in global memory may get a wrong value if it starts with an address, as in
    /// PoCL 5 and 7.1.
    pub(crate) fn misplaces_addresses(&self) -> bool {
        self.driver() == Driver::Pocl
    }

    /// The SPIR-V extensions that the driver takes and does not list. DPC++ writes these.
    pub(crate) fn unlisted_spirv_extensions(&self) -> &'static [&'static str] {
        match self.driver() {
            Driver::IntelCpu => &[
                "SPV_INTEL_arbitrary_precision_integers",
                "SPV_INTEL_fp_fast_math_mode",
                "SPV_INTEL_function_pointers",
                "SPV_INTEL_memory_access_aliasing",
                "SPV_INTEL_optnone",
                "SPV_INTEL_variable_length_array",
                "SPV_KHR_expect_assume",
                "SPV_KHR_no_integer_wrap_decoration",
                "SPV_KHR_uniform_group_instructions",
            ],
            _ => &[],
        }
    }

    /// Whether the compiler shares unguarded state with the rest of the driver, as Oclgrind's does,
    /// so that a build must not run beside the program's own calls.
    pub(crate) fn builds_on_calling_thread(&self) -> bool {
        self.driver() == Driver::Oclgrind
    }

    /// Built-in functions that the driver declares and does not define, for the end of `source`.
    ///
    /// PoCL before 6 aborts on the width of an image made from a buffer. All its image types
    /// share one representation, so another type's function will do.
    pub(crate) fn missing_functions(&self, source: &str) -> String {
        let is_missing = self.driver() == Driver::Pocl && self.driver_release()[0] < 6;
        let kinds = ["read_only", "write_only", "read_write"].into_iter();
        let used =
            kinds.filter(|it| is_missing && source.contains(&format!("{it} image1d_buffer_t")));
        used.fold(String::new(), |text, access| {
            text + &format!(
                "int __attribute__((overloadable)) get_image_width({access} image1d_buffer_t it) {{\n  \
                 return get_image_width(__builtin_astype(it, {access} image1d_t));\n}}\n"
            )
        })
    }

    /// The options that source made from SPIR-V needs on this driver.
    ///
    /// Oclgrind's optimiser writes LLVM intrinsics, such as `llvm.fshl`, that its interpreter lacks.
    /// PoCL 7.1 declares its image functions only under a macro that OpenCL C 1.2 does not define.
    pub(crate) fn lowered_source_options(&self) -> &'static str {
        match self.driver() {
            Driver::Oclgrind => "-cl-opt-disable",
            Driver::Pocl if self.driver_release()[0] >= 7 => "-D__opencl_c_images=1",
            _ => "",
        }
    }
}
