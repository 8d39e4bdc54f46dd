//! Lowers modules to OpenCL C.
//!
//! Each SPIR-V function becomes a C function with a variable for each value, and each entry point a
//! kernel that calls one. [`crate::analysis`] decides their shape, and the driver's optimiser does
//! the rest.

mod block;
mod branch;
mod checked;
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

use std::collections::{BTreeMap, HashMap};

use ocl_dyn_checks::KernelChecks;

pub use target::Target;

use self::writer::Writer;
use crate::analysis::flow::{Planned, Trust};
use crate::analysis::link::{self, Symbols};
use crate::analysis::slots::Slots;
use crate::analysis::spaces::Spaces;
use crate::analysis::{Program, call_graph, flow, records};
use crate::checked::{Checked, Guarded};
use crate::edit::inline::inline;
use crate::model::Model;
use crate::read::{Code, Id, IdMap, Inst};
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
    is_checked: bool,
}

impl<'a> Lowering<'a> {
    /// Starts with one module and the default [`Target`].
    pub fn new(module: &'a Module) -> Self {
        Self {
            modules: vec![module],
            values: BTreeMap::new(),
            target: Target::default(),
            is_checked: false,
        }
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

    /// Makes each kernel check itself, unless it cannot. [`Lowered::checks`] tells which.
    pub fn checked(mut self, is_checked: bool) -> Self {
        self.is_checked = is_checked;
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
        if !self.is_checked {
            return self.write(code, &HashMap::new()).map(|(lowered, _)| lowered);
        }
        let entry_points: Vec<_> = self.modules.iter().flat_map(|it| it.entry_points()).collect();
        let Checked { code, kernels, functions } =
            crate::checked::check(code, |code| self.model(code), &entry_points)?;
        let (mut lowered, names) = self.write(&code, &functions)?;
        for (name, checked) in kernels {
            let named = |(mut checks, functions): (KernelChecks, Vec<Id>)| {
                let variants = checks.variants.iter_mut().zip(functions);
                variants.for_each(|(variant, function)| variant.name.clone_from(&names[&function]));
                checks
            };
            lowered.checks.push((name, checked.map(named)));
        }
        let variants =
            lowered.checks.iter().filter_map(|(_, checks)| checks.as_ref().ok()?.variants.get(1));
        let seconds: std::collections::HashSet<_> = variants.map(|variant| &variant.name).collect();
        lowered.kernels.retain(|(_, name)| !seconds.contains(name));
        Ok(lowered)
    }

    fn model(&self, code: &Code) -> Result<Model> {
        Model::new(code, &self.values.iter().map(|(&id, value)| (id, value.bits())).collect())
    }

    /// Also returns the name of the kernel for each function. `guarded` are the checked functions.
    fn write(
        &self,
        code: &Code,
        guarded: &HashMap<Id, Guarded>,
    ) -> Result<(Lowered, HashMap<Id, String>)> {
        let model = &self.model(code)?;
        let symbols = &Symbols::new(code, model)?;
        let functions = call_graph::callees_first(code, symbols)?;
        let (program, target) = (&Program { code, model, symbols }, &self.target);
        let may_diverge = |id| guarded.get(&id).is_some_and(|it| it.may_diverge);
        let plans = match flow::plan(program, &functions, target.trust(), may_diverge)? {
            Planned::Ready(plans) => plans,
            Planned::Inline(chosen) => {
                return self.write(&inline(*program, &functions, &chosen)?, guarded);
            }
        };
        let slots = &Slots::new(code, model)?;
        let moves_constants = !target.has_feature("__opencl_c_program_scope_global_variables");
        let spaces = &Spaces::new(program, slots, &functions, moves_constants);
        let is_local = |inst: Inst<'_>| {
            inst.op == Op::Variable && inst.arg(0) == StorageClass::Workgroup as u32
        };
        let is_cpu = matches!(target.trust(), Trust::Simple | Trust::Simplest);
        // A checked kernel clears its local memory, and then waits.
        let has_waits = plans.iter().any(|plan| plan.graph.has_waits())
            || guarded.values().any(|it| !it.locals.is_empty())
            || (!guarded.is_empty() && code.globals().any(is_local));
        let mut writer = Writer {
            code,
            model,
            target,
            symbols,
            slots,
            spaces,
            guarded,
            is_cpu,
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
        let names = kernels.iter().map(|(function, _, name)| (*function, name.clone())).collect();
        let kernels = kernels.into_iter().map(|(_, own, name)| (own, name)).collect();
        Ok((Lowered { source, options, kernels, checks: Vec::new() }, names))
    }
}

/// OpenCL C that does what the modules do, from [`Lowering::lower`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lowered {
    source: String,
    options: String,
    kernels: Vec<(String, String)>,
    checks: Vec<(String, Result<KernelChecks>)>,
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

    /// After [`Lowering::checked`], each entry point's name, with its description or else the reason
    /// why it is not checked. It displays as a report on the kernel's accesses.
    ///
    /// A checked kernel takes further arguments, so it is for `ocl-dyn` to launch.
    pub fn checks(&self) -> impl Iterator<Item = (&str, &Result<KernelChecks>)> {
        self.checks.iter().map(|(name, checks)| (name.as_str(), checks))
    }

    /// Each entry point's name, with the name of its kernel in the source.
    pub fn kernel_names(&self) -> impl Iterator<Item = (&str, &str)> {
        self.kernels.iter().map(|(entry_point, name)| (entry_point.as_str(), name.as_str()))
    }
}
