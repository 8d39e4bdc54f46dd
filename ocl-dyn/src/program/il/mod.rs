//! SPIR-V: checking modules, and choosing between giving them to the driver and lowering them.

#[cfg(feature = "spirv-lowering")]
mod lowered;
mod native;
mod signature;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use ocl_dyn_spirv::Module;
pub use ocl_dyn_spirv::SpecValue;

#[cfg(feature = "checked")]
pub(super) use self::lowered::offered;
use super::build::{Build, Checking};
use super::cache::{self, Key};
use crate::core::{self, CompilerOptions, DeviceId, IlRoute, Provenance, Status};
use crate::{Error, ErrorKind, Result};

/// What a builder has been told about SPIR-V.
#[derive(Clone, Default)]
pub(super) struct Il {
    modules: Vec<Arc<[u8]>>,
    constants: BTreeMap<u32, SpecValue>,
    route: Option<IlRoute>,
}

impl Il {
    /// Constants count too, so that they are never silently ignored.
    pub(super) fn is_given(&self) -> bool {
        !self.modules.is_empty() || !self.constants.is_empty()
    }
}

impl fmt::Debug for Il {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes: Vec<_> = self.modules.iter().map(|module| module.len()).collect();
        let mut fields = f.debug_struct("Il");
        fields
            .field("sizes", &sizes)
            .field("constants", &self.constants)
            .field("route", &self.route)
            .finish()
    }
}

#[cfg(feature = "opencl_version_2_1")]
impl super::ProgramBuilder<'_> {
    /// Adds a SPIR-V module, of either byte order. Several modules are linked together.
    ///
    /// The build checks the module before a driver sees it. Where a device cannot take it, or
    /// is not known to handle it, it is lowered to OpenCL C (with the feature `spirv-lowering`).
    /// Kernels have the same names and signatures either way.
    pub fn il(&mut self, il: impl AsRef<[u8]>) -> &mut Self {
        self.recipe.il.modules.push(il.as_ref().into());
        self
    }

    /// Sets the specialization constant whose `SpecId` is `id`. The value's type must be the
    /// constant's.
    pub fn spec_constant(&mut self, id: u32, value: impl Into<SpecValue>) -> &mut Self {
        self.recipe.il.constants.insert(id, value.into());
        self
    }

    /// Makes SPIR-V take `route`, or else fail to build.
    pub fn il_route(&mut self, route: IlRoute) -> &mut Self {
        self.recipe.il.route = Some(route);
        self
    }
}

#[cfg(feature = "checked")]
impl super::ProgramBuilder<'_> {
    /// A builder of the module that typed bindings embed.
    pub(crate) fn embedded(
        module: &[u8],
        constants: BTreeMap<u32, SpecValue>,
        checking: Checking,
    ) -> Self {
        let mut builder = Self::new();
        builder.recipe.il = Il { modules: vec![module.into()], constants, route: None };
        builder.recipe.checking = checking;
        builder
    }
}

impl Build<'_> {
    pub(super) fn make_from_il(&self) -> Result<core::Program> {
        let il = &self.recipe.il;
        if il.modules.is_empty() {
            return Err(super::build::refuse(
                "specialization constants are set, and there is no SPIR-V module",
            ));
        }
        self.only_executable("SPIR-V, whose modules are linked by giving each to `il`,")?;
        let (options, checking) =
            (CompilerOptions::parse(&self.recipe.compiler_options())?, self.recipe.checking);
        let options = if checking == Checking::None {
            options.for_il()
        } else {
            options.for_checked_kernels()
        };

        // An entry shows that the same bytes passed every check, so a hit needs no parsing.
        // The number rises when what earlier entries hold is found to be wrong.
        let key = |mut key: Key| {
            key.add("il 2")
                .add(&options)
                .add(format!("{il:?} {checking:?} {}", cfg!(feature = "spirv-lowering")));
            for module in &il.modules {
                key.add(module);
            }
            CompilerOptions::parse(&options).ok()?.is_self_contained().then_some(key)
        };
        cache::through(self, key, || true, || self.compile_il(&il.modules, &options))
    }

    pub(super) fn compile_il(&self, modules: &[Arc<[u8]>], options: &str) -> Result<core::Program> {
        let il = &self.recipe.il;
        let modules = modules
            .iter()
            .map(|bytes| Module::parse(bytes))
            .collect::<std::result::Result<Vec<_>, _>>()?;
        for device in &self.devices {
            let bits = device.address_bits()?;
            modules.iter().try_for_each(|module| module.check_address_bits(bits))?;
        }
        ocl_dyn_spirv::check_program(&Vec::from_iter(&modules), &il.constants)?;
        let provenance = Provenance {
            options: options.into(),
            kernels: Some(signature::declare(&modules)),
            ..Provenance::default()
        };

        let native = |words: &[Vec<u32>]| self.build_native(&modules, words, provenance.clone());
        let lowered = || self.build_lowered(&modules, provenance.clone());
        match (il.route, self.recipe.checking) {
            (Some(IlRoute::Native), Checking::All | Checking::Possible | Checking::Known) => {
                return Err(super::build::refuse("a checked program cannot take the native route"));
            }
            (Some(IlRoute::Lowered), _)
            | (_, Checking::All | Checking::Possible | Checking::Known) => {
                return lowered();
            }
            _ => {}
        }
        let may_lower = cfg!(feature = "spirv-lowering") && il.route.is_none();
        match (il.route, self.prepare_native(&modules, may_lower)?) {
            (Some(_), Ok(words)) => native(&words),
            (Some(_), Err(why)) => Err(unsupported("the native route for SPIR-V", why)),
            (None, Err(why)) if cfg!(not(feature = "spirv-lowering")) => {
                Err(unsupported("SPIR-V", format!("{why}; turn on the feature `spirv-lowering`")))
            }
            (None, Err(why)) => match lowered() {
                Err(error)
                    if error.kind() == ErrorKind::Unsupported
                        && self.devices.iter().all(DeviceId::supports_il) =>
                {
                    let remedy = match self.prepare_native(&modules, false)? {
                        Ok(_) => {
                            "; `il_route(IlRoute::Native)` gives it to the driver all the same"
                        }
                        Err(_) => "",
                    };
                    Err(unsupported("this SPIR-V module", format!("{error}, and {why}{remedy}")))
                }
                result => result,
            },
            // A driver may list a version and still lack a capability that the module uses.
            (None, Ok(words)) => native(&words).or_else(|error| {
                if is_refusal(&error) { lowered().or(Err(error)) } else { Err(error) }
            }),
        }
    }

    #[cfg(not(feature = "spirv-lowering"))]
    fn build_lowered(&self, _: &[Module], _: Provenance) -> Result<core::Program> {
        Err(unsupported("the lowered route for SPIR-V", "the feature `spirv-lowering` is off"))
    }
}

/// What all `devices` offer.
fn common<T: Ord + Clone>(
    devices: &[DeviceId],
    offered: impl Fn(&DeviceId) -> core::Result<BTreeSet<T>>,
) -> core::Result<BTreeSet<T>> {
    let sets = devices.iter().map(offered).collect::<core::Result<Vec<_>>>()?;
    Ok(sets.into_iter().reduce(|all, next| &all & &next).unwrap_or_default())
}

/// Whether `error` is the driver turning down a module, and not running out of something.
fn is_refusal(error: &Error) -> bool {
    error.kind() == ErrorKind::Build
        || matches!(
            error.api_status(),
            Some(
                Status::CL_INVALID_VALUE | Status::CL_INVALID_BINARY | Status::CL_INVALID_OPERATION
            )
        )
}

fn unsupported(what: &str, why: impl fmt::Display) -> Error {
    core::Error::unsupported(what, why).into()
}
