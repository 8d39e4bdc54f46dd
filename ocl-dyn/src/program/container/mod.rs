//! Binaries with their devices and signatures, safe to keep in a file.

mod format;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

pub(super) use self::format::VERSION;
use super::build::{Build, Unit, refuse};
use super::{IlRoute, KernelSignature, Program};
use crate::Result;
use crate::core::ProgramInternals;
use crate::core::{
    self, DeclaredKernel, DeviceId, OpenclVersion, ProgramBinaryType, Provenance, UnbuiltProgram,
};

/// A built program in a form that can be saved, checked and loaded again.
///
/// Beside each driver binary it has the device and driver version that made it. It also has the
/// kernels' signatures and names, which a bare binary loses. The checksum finds damage; it is no
/// defence against a forged file.
///
/// ```
/// use ocl_dyn::{Context, Program, ProgramContainer};
///
/// let context = Context::builder().build()?;
/// let source = "kernel void clear(global int *to) { *to = 0; }";
/// let program = Program::builder().src(source).build(&context)?;
/// let bytes = program.to_container()?.to_bytes();
///
/// let container = ProgramContainer::from_bytes(&bytes)?;
/// let loaded = Program::builder().container(container).build(&context)?;
/// assert_eq!(loaded.signature("clear"), program.signature("clear"));
/// assert!(ProgramContainer::from_bytes(&bytes[..bytes.len() - 1]).is_err());
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct ProgramContainer(Arc<Contents>);

#[derive(PartialEq, Eq)]
struct Contents {
    /// False for a compiled object or a library.
    executable: bool,
    provenance: Provenance,
    /// By [`describe`]. Identical devices share a binary.
    binaries: BTreeMap<String, Vec<u8>>,
}

/// Names a device's model and driver, as far as they decide which binaries it can load.
pub(super) fn describe(device: DeviceId) -> Result<String> {
    let platform = device.platform_id();
    let (name, driver) = (device.name()?, device.driver_version()?);
    Ok(format!("{name} (driver {driver}; {}, {})", platform.name()?, platform.version_text()?))
}

impl Program {
    /// Gathers the program's binaries and signatures, for
    /// [`ProgramBuilder::container`](super::ProgramBuilder::container).
    pub fn to_container(&self) -> Result<ProgramContainer> {
        ProgramContainer::gather(self)
    }
}

impl ProgramContainer {
    /// Reads what [`to_bytes`](Self::to_bytes) wrote. Damaged bytes and unknown versions of the
    /// format are refused.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        format::read(bytes).map(|contents| Self(Arc::new(contents)))
    }

    /// The container as the contents of a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        format::write(&self.0)
    }

    /// A description of each device and driver that there is a binary for.
    pub fn devices(&self) -> impl Iterator<Item = &str> {
        self.0.binaries.keys().map(String::as_str)
    }

    /// The signatures that were known, in order of name.
    pub fn signatures(&self) -> impl Iterator<Item = &KernelSignature> {
        let kernels = self.0.provenance.kernels.iter().flat_map(BTreeMap::values);
        kernels.filter_map(|kernel| kernel.signature.as_deref())
    }

    /// How the program's SPIR-V reached the driver, or `None` if it was not made from SPIR-V.
    pub fn il_route(&self) -> Option<IlRoute> {
        self.0.provenance.route
    }

    pub(super) fn is_container(bytes: &[u8]) -> bool {
        bytes.starts_with(format::MAGIC)
    }

    pub(super) fn gather(program: &core::Program) -> Result<Self> {
        let pairs = program.binaries()?;
        let Some(&(first, _)) = pairs.first() else {
            return Err(core::Error::unsupported(
                "saving this program",
                "the driver gives no binary for it",
            )
            .into());
        };
        let from_1_2 = program.context().effective_version() >= OpenclVersion::V1_2;
        let executable = !from_1_2 || program.binary_type(first)? == ProgramBinaryType::EXECUTABLE;
        let mut provenance =
            Provenance { cached: false, ..program.provenance().cloned().unwrap_or_default() };
        if provenance.kernels.is_none() && executable {
            let declare = |name: String| {
                let signature = program.try_signature(&name)?;
                Ok((name.clone(), DeclaredKernel { signature, driver_name: name, checks: None }))
            };
            let kernels = program.kernel_names()?.into_iter().map(declare);
            provenance.kernels = Some(kernels.collect::<Result<_>>()?);
        }
        let binaries = pairs.into_iter().map(|(device, binary)| Ok((describe(device)?, binary)));
        Ok(Self(Arc::new(Contents {
            executable,
            provenance,
            binaries: binaries.collect::<Result<_>>()?,
        })))
    }

    /// Makes the program that `build` asks for. `cached` says that the container is the finished
    /// result of `build`.
    pub(super) fn load(&self, build: &Build<'_>, cached: bool) -> Result<core::Program> {
        let mut binaries = Vec::new();
        for &device in &build.devices {
            let wanted = describe(device)?;
            binaries.push(self.0.binaries.get(&wanted).map(Vec::as_slice).ok_or_else(|| {
                let held = self.devices().collect::<Vec<_>>().join(" and ");
                refuse(format!(
                    "the container is for {held}, not {wanted}; build the program again"
                ))
            })?);
        }
        // SAFETY: a driver gave these bytes, and a checksum has covered them since.
        let program =
            unsafe { UnbuiltProgram::with_binaries(build.context, &build.devices, &binaries) }?;
        let provenance = Provenance { cached, ..self.0.provenance.clone() };
        if !self.0.executable {
            return build.finish(vec![Unit::Object(program)], &[], provenance);
        }
        build.only_executable("the container of an executable")?;
        // What linker options did is in the binaries already.
        let build = Build { recipe: &Default::default(), devices: build.devices.clone(), ..*build };
        build.finish(vec![Unit::Binary(program)], &[], provenance)
    }
}

impl fmt::Debug for ProgramContainer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ProgramContainer")
            .field("devices", &self.0.binaries.keys())
            .finish_non_exhaustive()
    }
}
