//! The route on which the driver builds OpenCL C made from the modules.

use std::collections::BTreeSet;

use ocl_dyn_spirv::{Lowering, Module, Target};

use super::common;
use crate::Result;
use crate::core::ContextInternals;
use crate::core::{self, DeviceId, IlRoute, Provenance, UnbuiltProgram};
use crate::program::build::{Build, Checking, Unit, refuse};

impl Build<'_> {
    pub(super) fn build_lowered(
        &self,
        modules: &[Module],
        mut provenance: Provenance,
    ) -> Result<core::Program> {
        let (first, others) =
            modules.split_first().ok_or_else(|| refuse("there is no SPIR-V module"))?;
        let target = target(&self.devices)?
            .cautious(self.context.needs_cautious_source())
            .misplaces_barriers(self.context.misplaces_barriers())
            .adds_barriers(self.context.adds_barriers())
            .mishandles_breaks(self.context.mishandles_breaks())
            .misplaces_addresses(self.context.misplaces_addresses())
            .non_uniform_groups(
                self.devices.iter().all(DeviceId::supports_non_uniform_work_groups),
            );
        let mut lowering = others.iter().fold(Lowering::new(first), Lowering::link).target(target);
        for (&id, value) in &self.recipe.il.constants {
            lowering = lowering.spec_constant(id, value.clone());
        }
        let lowered = lowering.checked(self.recipe.checking != Checking::None).lower()?;

        for (name, driver_name) in lowered.kernel_names() {
            if let Some(kernel) =
                provenance.kernels.as_mut().and_then(|kernels| kernels.get_mut(name))
            {
                kernel.driver_name = driver_name.into();
            }
        }
        #[cfg(feature = "checked")]
        for (name, checks) in lowered.checks() {
            match (checks, provenance.kernels.as_mut().and_then(|kernels| kernels.get_mut(name))) {
                (Ok(checks), Some(kernel)) => kernel.checks = Some(checks.clone().into()),
                (Err(error), _) if self.recipe.checking == Checking::All => {
                    return Err(error.clone().into());
                }
                (Err(_), _) if self.recipe.checking == Checking::Known => {}
                (Err(error), _) => crate::program::checked::tell(error),
                (Ok(_), None) => {}
            }
        }
        provenance.route = Some(IlRoute::Lowered);
        let needed = [lowered.options(), self.context.lowered_source_options()].join(" ");
        provenance.options = format!("{} {}", needed.trim(), provenance.options);
        let missing = self.context.missing_functions(lowered.source());
        let program =
            UnbuiltProgram::with_source(self.context, &[lowered.source(), &missing].concat())?;
        self.finish(vec![Unit::Uncompiled(program)], &[], provenance)
    }
}

/// What the compilers of all `devices` have. A query that a device does not answer adds nothing.
fn target(devices: &[DeviceId]) -> core::Result<Target> {
    let versions = common(devices, |device| {
        let listed = core::if_offered(device.opencl_c_all_versions())?.unwrap_or_default();
        let mut versions: BTreeSet<_> =
            listed.iter().map(|it| (it.version.major, it.version.minor)).collect();
        // The older query gives the newest version that is backwards compatible, and 1.0 does not
        // have it.
        let text = core::if_offered(device.opencl_c_version())?.unwrap_or_default();
        let number = text
            .split_whitespace()
            .nth(2)
            .and_then(|number| number.parse::<core::OpenclVersion>().ok());
        let newest = number.map_or((1, 0), |version| version.to_raw());
        versions.extend(
            [(1, 0), (1, 1), (1, 2), (2, 0)].into_iter().filter(|&version| version <= newest),
        );
        Ok(versions
            .into_iter()
            .filter_map(|(major, minor)| Some((major.try_into().ok()?, minor.try_into().ok()?)))
            .collect())
    })?;
    Ok(Target::new(versions, offered(devices)?))
}

/// The extensions and the features of OpenCL C that all `devices` have.
pub(in crate::program) fn offered(devices: &[DeviceId]) -> core::Result<BTreeSet<String>> {
    common(devices, |device| {
        let features = core::if_offered(device.opencl_c_features())?
            .unwrap_or_default()
            .into_iter()
            .map(|feature| feature.name);
        let extensions = core::if_offered(device.extensions())?.unwrap_or_default();
        Ok(extensions.split_whitespace().map(String::from).chain(features).collect())
    })
}
