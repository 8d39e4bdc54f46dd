//! Lowers modules to OpenCL C.
//!
//! Each SPIR-V function becomes a C function with a variable for each value, and each entry point a
//! kernel that calls one. [`crate::analysis`] decides their shape, and the driver's optimiser does
//! the rest.

mod block;
mod branch;
mod ctype;
mod dead_end;
mod declaration;
mod function;
mod initializer;
mod kernel;
mod layout;
mod loop_result;
mod names;
mod number;
mod op;
mod origin;
mod relocation;
mod scope;
mod target;
mod value;
mod variable;
mod writer;

use std::collections::BTreeMap;

pub use target::Target;

use self::writer::Writer;
use crate::analysis::flow::{Planned, Trust};
use crate::analysis::link::{self, Symbols};
use crate::analysis::slots::Slots;
use crate::analysis::spaces::Spaces;
use crate::analysis::{Program, call_graph, flow, records};
use crate::edit::inline::inline;
use crate::model::Model;
use crate::read::{Code, IdMap, Inst};
use crate::{Module, Result, SpecValue, check_program, read};
use spirv::{Op, StorageClass};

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
/// let lowered = Lowering::new(&module).spec_constant(7, 3.0f32).lower()?;
/// assert!(lowered.source().contains("void scale("));
/// assert_eq!(lowered.kernel_name("scale"), Some("scale"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Lowering<'a> {
    modules: Vec<&'a Module>,
    values: BTreeMap<u32, SpecValue>,
    target: Target,
}

impl<'a> Lowering<'a> {
    /// Starts with one module and the default [`Target`].
    pub fn new(module: &'a Module) -> Self {
        Self { modules: vec![module], values: BTreeMap::new(), target: Target::default() }
    }

    /// Adds a module. Imports are resolved among all of them, and the kernels of all are kept.
    pub fn link(mut self, module: &'a Module) -> Self {
        self.modules.push(module);
        self
    }

    /// Sets the specialization constant whose `SpecId` is `id`. The value's type must be the
    /// constant's.
    pub fn spec_constant(mut self, id: u32, value: impl Into<SpecValue>) -> Self {
        self.values.insert(id, value.into());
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
        let code = &*link::merge(&self.modules)?;
        check_program(&self.modules, &self.values)?;
        if !self.values.is_empty() {
            read::check_types(code, &self.model(code)?)?;
        }
        self.write(code)
    }

    fn model(&self, code: &Code) -> Result<Model> {
        Model::new(code, &self.values.iter().map(|(&id, value)| (id, value.bits())).collect())
    }

    fn write(&self, code: &Code) -> Result<Lowered> {
        let model = &self.model(code)?;
        let symbols = &Symbols::new(code, model)?;
        let functions = call_graph::callees_first(code, symbols)?;
        let (program, target) = (&Program { code, model, symbols }, &self.target);
        let plans = match flow::plan(program, &functions, target.trust())? {
            Planned::Ready(plans) => plans,
            Planned::Inline(chosen) => return self.write(&inline(*program, &functions, &chosen)?),
        };
        let slots = &Slots::new(code, model)?;
        let moves_constants = !target.has_feature("__opencl_c_program_scope_global_variables");
        let spaces = &Spaces::new(program, slots, &functions, moves_constants);
        let is_local = |inst: Inst<'_>| {
            inst.op == Op::Variable && inst.arg(0) == StorageClass::Workgroup as u32
        };
        let is_cpu = matches!(target.trust(), Trust::Simple | Trust::Simplest);
        let has_waits = plans.iter().any(|plan| plan.graph.has_waits());
        let mut writer = Writer {
            code,
            model,
            target,
            symbols,
            slots,
            spaces,
            has_tags: !target.has_feature(ctype::GENERIC)
                || spaces.mix_with_constants()
                || (model.address_bits == 64 && spaces.are_tested()),
            is_unoptimised: target.is_nvidia()
                && records::are_in_private_memory(code, model, &functions),
            exposes_functions: is_cpu && (has_waits || code.globals().any(is_local)),
            avoids_dead_ends: is_cpu && has_waits,
            locals: IdMap::new(code.words().len()),
            inst: code.instructions().next().ok_or_else(|| code.invalid_end("it is empty"))?,
            frame: Default::default(),
            written: Default::default(),
            file: Default::default(),
        };
        if self.target.cautious && relocation::is_needed(code, model) {
            writer.file.relocations = Some(Vec::new());
        }
        writer.check_explicit_layouts()?;
        plans.iter().try_for_each(|plan| writer.function(plan))?;
        let kernels = writer.kernels()?;
        writer.program_variables()?;
        writer.define_relocations();
        let (source, options) = writer.finish();
        Ok(Lowered { source, options, kernels })
    }
}

/// OpenCL C that does what the modules do, from [`Lowering::lower`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lowered {
    source: String,
    options: String,
    kernels: Vec<(String, String)>,
}

impl Lowered {
    /// The source text, which is ASCII.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The build options that the source needs, such as `-cl-std=CL1.2`.
    pub fn options(&self) -> &str {
        &self.options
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
