//! A checked module.

use std::fmt;

use crate::read::{self, Code};
use crate::summary::{EntryPoint, SpecConstant, Summary};
use crate::{Error, Result};

/// The size of the largest module that is read: 256 MiB.
pub const MAX_MODULE_SIZE: usize = 256 << 20;

/// A SPIR-V version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    /// The number before the dot.
    pub major: u8,
    /// The number after the dot.
    pub minor: u8,
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// An OpenCL SPIR-V module whose structure has been checked.
///
/// It displays as a summary of several lines.
///
/// ```
/// # let bytes = spirv_tools::assembler::Assembler::assemble(
/// #     &spirv_tools::assembler::create(None),
/// #     include_str!("../tests/modules/scale.spvasm"), Default::default())?;
/// # let bytes = bytes.as_bytes();
/// let module = ocl_dyn_spirv::Module::parse(bytes)?;
/// let kernel = &module.entry_points()[0];
/// assert_eq!(kernel.name, "scale");
/// assert_eq!(kernel.parameters[0].type_name, "float*");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Module {
    pub(crate) code: Code,
    summary: Summary,
}

impl Module {
    /// Reads a module of either byte order, in time and memory linear in its size.
    ///
    /// # Errors
    ///
    /// The input is not SPIR-V for OpenCL, is too large, or is damaged: every instruction must
    /// fit its grammar, every id must be defined, every block and function must be closed, and
    /// operands must have fitting types.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let (code, model) = read::read(bytes)?;
        let summary = Summary::new(&code, &model)?;
        Ok(Self { code, summary })
    }

    /// The module's words, in this machine's byte order.
    pub fn words(&self) -> &[u32] {
        self.code.words()
    }

    /// The module in this machine's byte order, as drivers want it.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.words().iter().flat_map(|word| word.to_ne_bytes()).collect()
    }

    /// The SPIR-V version in the header.
    pub fn version(&self) -> Version {
        self.code.version()
    }

    /// The width of pointers: 32 for the `Physical32` addressing model, 64 for `Physical64`.
    pub fn address_bits(&self) -> u32 {
        self.summary.address_bits
    }

    /// Checks that the module suits a device with the given `CL_DEVICE_ADDRESS_BITS`.
    pub fn check_address_bits(&self, device: u32) -> Result<()> {
        match self.address_bits() {
            module if module == device => Ok(()),
            module => Err(Error::AddressBits { module, device }),
        }
    }

    /// The declared capabilities, by their names in the specification, such as `Float64`.
    pub fn capabilities(&self) -> &[String] {
        &self.summary.capabilities
    }

    /// The declared SPIR-V extensions.
    pub fn extensions(&self) -> &[String] {
        &self.summary.extensions
    }

    /// The kernels.
    pub fn entry_points(&self) -> &[EntryPoint] {
        &self.summary.entry_points
    }

    /// The specialization constants that can be set.
    pub fn spec_constants(&self) -> &[SpecConstant] {
        &self.summary.spec_constants
    }

    /// The functions and variables that the module expects from elsewhere, work-item built-ins
    /// aside.
    pub fn imports(&self) -> &[String] {
        &self.summary.imports
    }

    /// The functions and variables that the module offers to others.
    pub fn exports(&self) -> &[String] {
        &self.summary.exports
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module")
            .field("version", &self.version())
            .field("words", &self.words().len())
            .field("entry_points", &self.entry_points())
            .finish_non_exhaustive()
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "SPIR-V {}", self.version())?;
        write!(f, "addressing: Physical{}", self.address_bits())?;
        for (title, names) in [
            ("capabilities", self.capabilities()),
            ("extensions", self.extensions()),
            ("imports", self.imports()),
            ("exports", self.exports()),
        ] {
            if !names.is_empty() {
                write!(f, "\n{title}: {}", names.join(", ").escape_debug())?;
            }
        }
        self.entry_points().iter().try_for_each(|kernel| write!(f, "\n{kernel}"))?;
        self.spec_constants().iter().try_for_each(|constant| write!(f, "\n{constant}"))
    }
}
