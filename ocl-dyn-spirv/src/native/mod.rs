//! What may be handed to a driver that takes SPIR-V itself.
//!
//! Such a driver runs a translator that trusts its input. It ends the process on an extension that
//! it does not know, recurses over types, constants and calls, and finds kernels by their debug
//! names. So it gets a cleaned copy, and only of a module like those that it is tested with.

mod depth;
mod names;

use std::collections::BTreeSet;
use std::fmt;

use spirv::{Decoration, Op, SourceLanguage, StorageClass};

use crate::Module;
use crate::model::{Model, Type};
use crate::read::{Code, Inst, string};

/// The tools that drivers are tested with, by their registered numbers: none, Khronos's LLVM
/// translator, and the assembler of SPIRV-Tools. Its linker is not among them, since it hides the
/// tools whose modules it joins, and Clang runs it unless it is given `-c`.
const PRODUCERS: [u32; 3] = [0, 6, 7];

const INSTRUCTION_SETS: [&str; 3] = ["OpenCL.std", "OpenCL.DebugInfo.100", "SPIRV.debug"];

/// What a driver that takes SPIR-V is known to handle.
///
/// ```
/// use ocl_dyn_spirv::{Consumer, Module};
///
/// # let bytes = spirv_tools::assembler::Assembler::assemble(
/// #     &spirv_tools::assembler::create(None),
/// #     include_str!("../../tests/modules/scale.spvasm"), Default::default())?;
/// let module = Module::parse(bytes.as_bytes())?;
/// let words = Consumer::new(["SPV_KHR_linkonce_odr"]).prepare(&module)?;
/// assert_eq!(words[0], 0x0723_0203);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Consumer {
    extensions: BTreeSet<String>,
    cautious: bool,
    misplaces_barriers: bool,
    non_uniform_groups: bool,
}

/// Why a module must not be handed to a driver. It can still be lowered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hazard(String);

impl fmt::Display for Hazard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the driver is not known to handle a module that {}", self.0)
    }
}

impl std::error::Error for Hazard {}

impl Consumer {
    /// Describes a driver by the SPIR-V extensions that it takes.
    pub fn new(extensions: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { extensions: extensions.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Also keeps from the driver what PoCL gets wrong: variables in global memory that start
    /// with an address, narrow specialization constants, and names that are no identifiers.
    #[must_use]
    pub fn cautious(self, cautious: bool) -> Self {
        Self { cautious, ..self }
    }

    /// Keeps modules with barriers from the driver. PoCL and Intel's CPU driver miscompile some
    /// branches around them.
    #[must_use]
    pub fn misplaces_barriers(self, misplaces_barriers: bool) -> Self {
        Self { misplaces_barriers, ..self }
    }

    /// Says that the device runs work-groups that do not divide the global size. The copy then
    /// claims to be from OpenCL C 2.0, unless it names a later language. Otherwise Intel's CPU
    /// driver rounds the last group up, and so runs work-items that were not asked for.
    #[must_use]
    pub fn non_uniform_groups(self, non_uniform_groups: bool) -> Self {
        Self { non_uniform_groups, ..self }
    }

    /// The words to hand to the driver: the module without the names of its functions.
    ///
    /// # Errors
    ///
    /// The module's producer, extensions, names or depth may crash the driver or mislead it.
    pub fn prepare(&self, module: &Module) -> Result<Vec<u32>, Hazard> {
        let code = &module.code;
        let model =
            &Model::new(code, &Default::default()).map_err(|it| Hazard(format!("is {it}")))?;
        let producer = code.producer();
        let hazard = (!PRODUCERS.contains(&producer))
            .then(|| format!("is from the tool with the SPIR-V generator number {producer}"))
            .or_else(|| {
                code.instructions().find_map(|inst| self.instruction_hazard(module, model, inst))
            })
            .or_else(|| names::hazard(code, model))
            .or_else(|| depth::hazard(code));
        if let Some(hazard) = hazard {
            return Err(Hazard(hazard));
        }
        Ok(self.cleaned(code))
    }

    fn cleaned(&self, code: &Code) -> Vec<u32> {
        use Op::*;
        let names_later_language = |inst: Inst<'_>| match SourceLanguage::from_u32(inst.arg(0)) {
            Some(SourceLanguage::OpenCL_C) => inst.arg(1) >= 200_000,
            language => language == Some(SourceLanguage::OpenCL_CPP),
        };
        let raises = self.non_uniform_groups
            && !code.globals().any(|inst| inst.op == Source && names_later_language(inst));
        let mut source =
            raises.then_some([3 << 16 | Source as u32, SourceLanguage::OpenCL_C as u32, 200_000]);
        let mut words = code.words()[..5].to_vec();
        for inst in code.instructions() {
            match inst.op {
                Capability | Extension | ExtInstImport | MemoryModel | EntryPoint
                | ExecutionMode | ExecutionModeId => {}
                Source | SourceContinued if raises => continue,
                Name if code.def_of(inst.arg(0), Function).is_some() => continue,
                _ => words.extend(source.take().into_iter().flatten()),
            }
            words.extend(&code.words()[inst.at..inst.end]);
        }
        words
    }

    fn instruction_hazard(&self, module: &Module, model: &Model, inst: Inst<'_>) -> Option<String> {
        let (code, is_library) = (&module.code, module.entry_points().is_empty());
        let name = || string(inst.args);
        let holds_an_address = |start| {
            code.def_of(start, Op::ConstantNull).is_none()
                && model.types.layout(model.type_of(code, start)).is_some_and(|it| it.has_pointer)
        };
        Some(match inst.op {
            Op::Extension if !self.extensions.contains(&name()) => format!("declares {:?}", name()),
            Op::ExtInstImport if !INSTRUCTION_SETS.contains(&&*name()) => {
                format!("imports {:?}", name())
            }
            Op::Source if inst.arg(0) > SourceLanguage::SYCL as u32 => {
                format!("is from the source language {}", inst.arg(0))
            }
            // Intel's CPU driver crashes on the first two, and gets the others wrong.
            Op::CopyLogical => "has OpCopyLogical".into(),
            Op::CompositeConstruct
                if model.types.lanes(model.types.of(inst.ty)) == 1
                    && !inst
                        .args
                        .iter()
                        .all(|&id| code.def(id).is_some_and(|it| it.op.is_constant())) =>
            {
                "constructs a struct or an array at run time".into()
            }
            Op::GenericCastToPtrExplicit => "asks where a generic pointer leads".into(),
            Op::Variable if is_library && model.decorations.has(inst.id, Decoration::BuiltIn) => {
                "has no kernel and uses a built-in variable".into()
            }
            Op::SpecConstant
                if self.cautious
                    && matches!(
                        model.types[model.types.of(inst.ty)],
                        Type::Int(..32) | Type::Float(16)
                    ) =>
            {
                "has a specialization constant of under 32 bits".into()
            }
            Op::EntryPoint
                if self.cautious
                    && !string(inst.args_from(2))
                        .bytes()
                        .all(|it| it.is_ascii_alphanumeric() || it == b'_') =>
            {
                "has a kernel whose name is no identifier".into()
            }
            _ if self.misplaces_barriers && model.waits_for_group(inst) => {
                format!("has {}", inst.name())
            }
            Op::Variable
                if self.cautious
                    && inst.arg(0) == StorageClass::CrossWorkgroup as u32
                    && holds_an_address(inst.arg(1)) =>
            {
                "starts global memory with an address".into()
            }
            _ => return None,
        })
    }
}
