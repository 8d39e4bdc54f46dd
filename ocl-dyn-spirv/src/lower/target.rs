//! What the device's OpenCL C compiler offers.

use std::collections::BTreeSet;

use crate::analysis::flow::Trust;

/// What a device's OpenCL C compiler offers.
///
/// The default stands for no particular device. It has whatever the module needs.
///
/// ```
/// use ocl_dyn_spirv::{Lowering, Module, Target};
///
/// # let bytes = spirv_tools::assembler::Assembler::assemble(
/// #     &spirv_tools::assembler::create(None),
/// #     include_str!("../../tests/modules/scale.spvasm"), Default::default())?;
/// # let module = Module::parse(bytes.as_bytes())?;
/// let target = Target::new([(1, 0), (1, 1), (1, 2)], ["cl_khr_fp64"]);
/// let lowered = Lowering::new(&module).target(target).lower()?;
/// assert_eq!(lowered.options(), "-cl-std=CL1.2");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Target {
    device: Option<Device>,
    pub(super) cautious: bool,
    pub(super) non_uniform_groups: bool,
    pub(super) misplaces_addresses: bool,
    misplaces_barriers: bool,
    mishandles_breaks: bool,
    pub(super) adds_barriers: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Device {
    versions: BTreeSet<(u8, u8)>,
    names: BTreeSet<String>,
}

impl Target {
    /// Describes a device.
    ///
    /// `versions` are its OpenCL C versions as major and minor numbers, from
    /// `CL_DEVICE_OPENCL_C_VERSION` and `CL_DEVICE_OPENCL_C_ALL_VERSIONS`. `names` are its
    /// extensions and its `CL_DEVICE_OPENCL_C_FEATURES`, together.
    pub fn new(
        versions: impl IntoIterator<Item = (u8, u8)>,
        names: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let versions = versions.into_iter().collect();
        let names = names.into_iter().map(Into::into).collect();
        Self { device: Some(Device { versions, names }), ..Self::default() }
    }

    /// Avoids valid C that some compilers get wrong, at a cost in speed. Rusticl and Oclgrind need
    /// this. What is avoided may change: addresses in constants, copies that are unaligned or from
    /// constant memory, casts from a struct to its first member, members of packed structs, padding
    /// or alignment that no member gives, the functions that saturate floats, and plain variables
    /// for values that outlive a loop.
    #[must_use]
    pub fn cautious(self, cautious: bool) -> Self {
        Self { cautious, ..self }
    }

    /// Says that the device runs work-groups that do not divide the global size. Only a source of
    /// OpenCL C 2.0 or later can be launched so.
    #[must_use]
    pub fn non_uniform_groups(self, non_uniform_groups: bool) -> Self {
        Self { non_uniform_groups, ..self }
    }

    /// Leaves a barrier inside a branch only where the branch ends or skips a loop. PoCL and Intel's
    /// CPU driver need this, and the default target has it. Other functions with barriers are slower.
    #[must_use]
    pub fn misplaces_barriers(self, misplaces_barriers: bool) -> Self {
        Self { misplaces_barriers, ..self }
    }

    /// As [`misplaces_barriers`](Self::misplaces_barriers), and leaves a barrier only in a loop that
    /// has one way out. PoCL 5 aborts on some others.
    #[must_use]
    pub fn mishandles_breaks(self, mishandles_breaks: bool) -> Self {
        Self { mishandles_breaks, ..self }
    }

    /// Writes each barrier twice. Where a barrier stands alone before a work-item's own branch, PoCL
    /// may add another inside that branch. It drops the second of two, so they cost nothing there.
    #[must_use]
    pub fn adds_barriers(self, adds_barriers: bool) -> Self {
        Self { adds_barriers, ..self }
    }

    /// Refuses a variable in global memory that starts with an address inside a struct or an array,
    /// or with the address of a constant. PoCL 5 and 7.1 give those a wrong value.
    #[must_use]
    pub fn misplaces_addresses(self, misplaces_addresses: bool) -> Self {
        Self { misplaces_addresses, ..self }
    }

    /// Whether the device has an extension or feature.
    pub(super) fn has(&self, name: &str) -> bool {
        self.device.as_ref().is_none_or(|device| device.names.contains(name))
    }

    /// Whether this describes an actual device.
    pub(super) fn is_known(&self) -> bool {
        self.device.is_some()
    }

    pub(super) fn is_nvidia(&self) -> bool {
        self.is_known() && self.has("cl_nv_compiler_options")
    }

    pub(super) fn trust(&self) -> Trust {
        if self.mishandles_breaks {
            Trust::Simplest
        } else if self.misplaces_barriers || !self.is_known() {
            Trust::Simple
        } else if self.is_nvidia() {
            // Its work-items wait at a barrier wherever it is, and each added one costs time.
            Trust::All
        } else {
            Trust::Regular
        }
    }

    pub(super) fn has_version(&self, version: (u8, u8)) -> bool {
        self.device.as_ref().is_none_or(|device| device.versions.contains(&version))
    }

    pub(super) fn has_version_2(&self) -> bool {
        self.has_version((2, 0)) || self.has_version((3, 0))
    }

    pub(super) fn is_before_1_2(&self) -> bool {
        self.device.as_ref().is_some_and(|device| device.versions.iter().all(|&it| it < (1, 2)))
    }

    /// Whether the device has a feature that OpenCL C 2.0 requires and 3.0 makes optional.
    pub(super) fn has_feature(&self, feature: &str) -> bool {
        if self.has_version((3, 0)) { self.has(feature) } else { self.has_version((2, 0)) }
    }
}
