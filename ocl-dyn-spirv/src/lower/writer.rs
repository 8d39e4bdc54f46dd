//! The source as it grows, and what it needs from the device.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt::{Display, Write};

use spirv::{Decoration, ExecutionMode, Op, StorageClass};

use super::Target;
use super::function::{Frame, Written};
use super::scope::Local;
use crate::analysis::link::Symbols;
use crate::analysis::slots::Slots;
use crate::analysis::spaces::Spaces;
use crate::checked::Guarded;
use crate::model::{Model, Ty};
use crate::read::{Code, Id, IdMap, Inst};
use crate::{Error, Result};

/// Shared constants can stand for exponentially many bytes, so the source may be this many times
/// the modules' size, and `FREE_OUTPUT` more.
const GROWTH: usize = 64;
const FREE_OUTPUT: usize = 4 << 20;

pub(super) struct Writer<'a> {
    pub code: &'a Code,
    pub model: &'a Model,
    pub target: &'a Target,
    pub symbols: &'a Symbols,
    pub slots: &'a Slots,
    pub spaces: &'a Spaces,
    /// The functions of the checked kernels.
    pub guarded: &'a HashMap<Id, Guarded>,
    /// Whether the driver runs a group's work-items in a loop.
    pub is_cpu: bool,
    /// Whether generic pointers are global ones with a tag.
    pub has_tags: bool,
    /// Whether the driver's optimiser cannot be trusted with this program.
    pub is_unoptimised: bool,
    /// Whether no function may be [`static`](Self::function_storage).
    pub exposes_functions: bool,
    /// Whether the compiled code must have no [dead end](super::dead_end).
    pub avoids_dead_ends: bool,
    pub locals: IdMap<Option<Local>>,
    /// The instruction being lowered, which errors name.
    pub inst: Inst<'a>,
    /// The function being written.
    pub frame: Frame,
    pub written: HashMap<Id, Written>,
    pub file: File,
}

/// What is at file scope. Every name there starts with `spv_`, but for the kernels'.
#[derive(Default)]
pub(super) struct File {
    extensions: BTreeSet<&'static str>,
    /// Whether OpenCL C 1.2 is not enough.
    needs_version_2: bool,
    declared: HashSet<String>,
    /// Types, samplers and helper functions, each after those it uses.
    declarations: String,
    pub type_names: IdMap<String>,
    pub pointer_names: BTreeMap<(StorageClass, Ty), String>,
    /// The program-scope variables in use.
    pub used_variables: BTreeSet<Id>,
    /// The addresses that constants hold stand-ins for, if they must.
    pub relocations: Option<Vec<String>>,
    /// How many variables have a type of their own.
    pub tags: usize,
    pub variables: String,
    pub functions: String,
}

impl<'a> Writer<'a> {
    /// An error about the current instruction.
    pub fn refuse(&self, reason: impl Into<String>) -> Error {
        Error::Unsupported { instruction: self.code.full_name(self.inst), reason: reason.into() }
    }

    pub fn def(&self, id: Id) -> Result<Inst<'a>> {
        self.code.def(id).ok_or_else(|| self.refuse("an operand is missing"))
    }

    pub fn type_of(&self, id: Id) -> Ty {
        self.model.type_of(self.code, id)
    }

    /// Whether the current instruction's result has a decoration.
    pub fn is_decorated(&self, decoration: Decoration) -> bool {
        self.model.decorations.has(self.inst.id, decoration)
    }

    pub fn need_extension(&mut self, name: &'static str) -> Result<()> {
        if !self.target.has(name) {
            return Err(self.refuse(format!("the device lacks {name}")));
        }
        self.file.extensions.insert(name);
        Ok(())
    }

    /// Asks for a feature of OpenCL C 2.0 that 3.0 makes optional.
    pub fn need_feature(&mut self, name: &str) -> Result<()> {
        if !self.target.has_feature(name) {
            return Err(self.refuse(format!("the device lacks {name}")));
        }
        self.file.needs_version_2 = true;
        Ok(())
    }

    pub fn need_version_2(&mut self) -> Result<()> {
        if !self.target.has_version_2() {
            return Err(self.refuse("the device lacks OpenCL C 2.0"));
        }
        self.file.needs_version_2 = true;
        Ok(())
    }

    pub fn need_sub_groups(&mut self) -> Result<()> {
        let target = self.target;
        if target.has("cl_khr_subgroups") && target.has_version_2() {
            self.need_version_2()?;
            self.need_extension("cl_khr_subgroups")
        } else if target.has("__opencl_c_subgroups") {
            self.need_feature("__opencl_c_subgroups")
        } else if target.has("cl_intel_subgroups") {
            self.need_extension("cl_intel_subgroups")
        } else {
            Err(self.refuse("the device lacks sub-groups"))
        }
    }

    /// Adds the file-scope declaration of `name` unless it is there, and returns the name.
    pub fn declare(&mut self, name: String, text: impl FnOnce(&str) -> String) -> String {
        if !self.file.declared.contains(&name) {
            self.file.declarations += &text(&name);
            self.file.declarations.push('\n');
            self.file.declared.insert(name.clone());
        }
        name
    }

    /// Declares a helper function `name` as `result name rest`.
    pub fn helper(&mut self, name: String, result: impl Display, rest: impl Display) -> String {
        let storage = self.function_storage();
        self.declare(name, |name| format!("{storage}{result} {name}{rest}"))
    }

    /// OpenCL C 1.1 has no `static`. And an optimiser may put a kernel's local variable into a `static`
    /// function in place of a parameter, after which PoCL 3.1 lets all work-groups share it.
    pub fn function_storage(&self) -> &'static str {
        if self.target.is_before_1_2() || self.exposes_functions { "" } else { "static " }
    }

    /// Adds a line to the current function.
    pub fn line(&mut self, text: impl Display) {
        self.indent();
        // Writing to a string cannot fail.
        let _ = writeln!(self.frame.body, "{text}");
    }

    pub fn indent(&mut self) {
        (0..=self.frame.scopes.depth().min(16)).for_each(|_| self.frame.body += "  ");
    }

    /// A new name in the current function.
    pub fn temporary(&mut self) -> String {
        self.frame.temporaries += 1;
        format!("t{}", self.frame.temporaries)
    }

    /// Fails if the source, with `pending` more bytes, is out of proportion to the modules.
    pub fn check_size(&self, pending: usize) -> Result<()> {
        let File { declarations, variables, functions, .. } = &self.file;
        let parts = [declarations, variables, functions, &self.frame.head, &self.frame.body];
        let limit = FREE_OUTPUT.saturating_add(self.code.words().len().saturating_mul(4 * GROWTH));
        if parts.iter().map(|part| part.len()).sum::<usize>() + pending > limit {
            return Err(self.refuse(format!("the source would grow past {limit} bytes")));
        }
        Ok(())
    }

    /// The whole source, and its build options.
    pub fn finish(self) -> (String, String) {
        let allows_uneven_groups = self.target.non_uniform_groups && self.target.has_version_2();
        let options = match self.file.needs_version_2 || allows_uneven_groups {
            true if self.target.has_version((3, 0)) => "-cl-std=CL3.0",
            true => "-cl-std=CL2.0",
            false if self.target.is_before_1_2() => "",
            false => "-cl-std=CL1.2",
        };
        let restraint = if self.is_unoptimised { " -cl-opt-disable" } else { "" };
        let options = format!("{options}{restraint}");
        let mut source = format!("// Lowered from SPIR-V. Build options: {options}\n");
        for name in &self.file.extensions {
            source += &format!("#pragma OPENCL EXTENSION {name} : enable\n");
        }
        // Some compilers fuse across statements and functions, so one ban holds for the whole file.
        if self.code.globals().any(|inst| match inst.op {
            Op::ExecutionMode => inst.arg(1) == ExecutionMode::ContractionOff as u32,
            Op::Decorate => inst.arg(1) == Decoration::NoContraction as u32,
            _ => false,
        }) {
            source += "#pragma OPENCL FP_CONTRACT OFF\n";
        }
        source.extend([self.file.declarations, self.file.variables, self.file.functions]);
        (source, options)
    }
}
