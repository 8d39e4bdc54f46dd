//! The route on which the driver takes the modules themselves.

use std::collections::BTreeSet;

use ocl_dyn_spirv::{Consumer, Module};

use super::common;
use crate::Result;
use crate::core::{self, ContextInternals, DeviceId, IlRoute, Provenance, UnbuiltProgram};
use crate::ffi::Function;
use crate::program::build::{Build, Unit};

/// The SPIR-V extensions that come with an extension of OpenCL, by its specification.
const IMPLIED: [(&str, &str); 13] = [
    ("cl_ext_float_atomics", "SPV_EXT_shader_atomic_float_add"),
    ("cl_ext_float_atomics", "SPV_EXT_shader_atomic_float_min_max"),
    (
        "cl_intel_spirv_device_side_avc_motion_estimation",
        "SPV_INTEL_device_side_avc_motion_estimation",
    ),
    ("cl_intel_spirv_media_block_io", "SPV_INTEL_media_block_io"),
    ("cl_intel_spirv_subgroups", "SPV_INTEL_subgroups"),
    ("cl_khr_expect_assume", "SPV_KHR_expect_assume"),
    ("cl_khr_extended_bit_ops", "SPV_KHR_bit_instructions"),
    ("cl_khr_integer_dot_product", "SPV_KHR_integer_dot_product"),
    ("cl_khr_kernel_clock", "SPV_KHR_shader_clock"),
    ("cl_khr_spirv_linkonce_odr", "SPV_KHR_linkonce_odr"),
    ("cl_khr_spirv_no_integer_wrap_decoration", "SPV_KHR_no_integer_wrap_decoration"),
    ("cl_khr_subgroup_rotate", "SPV_KHR_subgroup_rotate"),
    ("cl_khr_work_group_uniform_arithmetic", "SPV_KHR_uniform_group_instructions"),
];

/// The words of each module as the driver is to get them, or why it cannot be given them.
pub(super) type Prepared = std::result::Result<Vec<Vec<u32>>, String>;

impl Build<'_> {
    /// Most modules with barriers run right, so they go through unless the caller `may_lower` them.
    pub(super) fn prepare_native(&self, modules: &[Module], may_lower: bool) -> Result<Prepared> {
        for device in &self.devices {
            if let Some(lack) = lack(device, modules)? {
                return Ok(Err(lack));
            }
        }
        let specializes = self.context.supports(Function::clSetProgramSpecializationConstant);
        if !self.recipe.il.constants.is_empty() && !specializes {
            return Ok(Err("specialization constants need OpenCL 2.2".into()));
        }
        let mut extensions = common(&self.devices, listed_extensions)?;
        extensions.extend(self.context.unlisted_spirv_extensions().iter().map(|&name| name.into()));
        let consumer = Consumer::new(extensions)
            .misplaces_barriers(may_lower && self.context.misplaces_barriers())
            .cautious(self.context.needs_cautious_modules())
            .non_uniform_groups(
                self.devices.iter().all(DeviceId::supports_non_uniform_work_groups),
            );
        Ok(modules.iter().map(|it| consumer.prepare(it).map_err(|why| why.to_string())).collect())
    }

    pub(super) fn build_native(
        &self,
        modules: &[Module],
        prepared: &[Vec<u32>],
        provenance: Provenance,
    ) -> Result<core::Program> {
        let mut units = Vec::new();
        for (module, words) in modules.iter().zip(prepared) {
            // SAFETY: `Module::parse` has checked the module, and `Consumer::prepare` this copy.
            let mut program = unsafe { UnbuiltProgram::with_il(self.context, words) }?;
            for constant in module.spec_constants() {
                if let Some(value) = self.recipe.il.constants.get(&constant.id) {
                    program.set_specialization_constant(constant.id, value.as_bytes())?;
                }
            }
            units.push(Unit::Uncompiled(program));
        }
        self.finish(units, &[], Provenance { route: Some(IlRoute::Native), ..provenance })
    }
}

/// What `device` would need to take `modules`.
fn lack(device: &DeviceId, modules: &[Module]) -> Result<Option<String>> {
    let (taken, name) = (device.try_spirv_versions()?, || device.name().unwrap_or_default());
    let Some(newest) = taken.last() else {
        return Ok(Some(format!("the device {:?} takes no SPIR-V", name())));
    };
    for version in modules.iter().map(Module::version) {
        let wanted = (version.major.into(), version.minor.into());
        if !taken.iter().any(|it| (it.major, it.minor) == wanted) {
            let (name, major, minor) = (name(), newest.major, newest.minor);
            return Ok(Some(format!(
                "the module is SPIR-V {version}, and {name:?} takes {major}.{minor}"
            )));
        }
    }
    let needs_linker = modules.len() > 1 && !device.has_linker()?;
    Ok(needs_linker.then(|| format!("the device {:?} has no linker", name())))
}

fn listed_extensions(device: &DeviceId) -> core::Result<BTreeSet<String>> {
    let listed = core::if_offered(device.spirv_extensions())?.unwrap_or_default();
    let implied = IMPLIED.iter().filter(|(name, _)| device.has_extension(name));
    Ok(listed.into_iter().chain(implied.map(|&(_, name)| name.into())).collect())
}
