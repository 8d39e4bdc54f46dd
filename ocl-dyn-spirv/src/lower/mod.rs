//! Lowers modules to OpenCL C.
#![allow(dead_code)]

mod target;

pub use target::Target;

use crate::{Error, Module, Result};

/// Turns one module, or several that link together, into OpenCL C.
///
/// ```
/// use ocl_dyn_spirv::{Lowering, Module};
///
/// # let bytes = spirv_tools::assembler::Assembler::assemble(
/// #     &spirv_tools::assembler::create(None),
/// #     include_str!("../../tests/modules/scale.spvasm"), Default::default())?;
/// # let bytes = bytes.as_bytes();
/// let module = Module::parse(bytes)?;
/// let lowered = Lowering::new(&module).specialize(7, &3.0f32.to_ne_bytes()).lower()?;
/// assert!(lowered.source().contains("void scale("));
/// assert_eq!(lowered.kernel_name("scale"), Some("scale"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Lowering<'a> {
    modules: Vec<&'a Module>,
    values: Vec<(u32, Vec<u8>)>,
    target: Target,
}

impl<'a> Lowering<'a> {
    /// Starts with one module and the default [`Target`].
    pub fn new(module: &'a Module) -> Self {
        Self { modules: vec![module], values: Vec::new(), target: Target::default() }
    }

    /// Adds a module. Imports are resolved among all of them, and the kernels of all are kept.
    pub fn link(mut self, module: &'a Module) -> Self {
        self.modules.push(module);
        self
    }

    /// Sets the specialization constant `id` to `value`, in this machine's byte order. A boolean
    /// takes one byte. The last value for an id counts.
    pub fn specialize(mut self, id: u32, value: &[u8]) -> Self {
        self.values.push((id, value.to_vec()));
        self
    }

    /// Names the device that will build the source.
    pub fn target(mut self, target: Target) -> Self {
        self.target = target;
        self
    }

    /// Writes the source.
    ///
    /// # Errors
    ///
    /// An instruction has no equivalent on the target, an import is not found, or a
    /// specialization value fits no constant.
    pub fn lower(&self) -> Result<Lowered> {
        Err(Error::Unsupported {
            instruction: "OpFunction".into(),
            reason: "not written yet".into(),
        })
    }
}

/// OpenCL C that does what the modules do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lowered {
    source: String,
    options: &'static str,
    kernels: Vec<(String, String)>,
}

impl Lowered {
    /// The source text, which is ASCII.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The build options that the source needs, such as `-cl-std=CL1.2`.
    pub fn options(&self) -> &str {
        self.options
    }

    /// The name in the source of the kernel for `entry_point`. It is the entry point's own, unless
    /// that is no identifier or means something in OpenCL C.
    pub fn kernel_name(&self, entry_point: &str) -> Option<&str> {
        self.kernel_names().find(|&(name, _)| name == entry_point).map(|(_, name)| name)
    }

    /// Each entry point's name, with the name of its kernel in the source.
    pub fn kernel_names(&self) -> impl Iterator<Item = (&str, &str)> {
        self.kernels.iter().map(|(entry_point, name)| (entry_point.as_str(), name.as_str()))
    }
}
