//! `ocl-dyn spirv info` and `ocl-dyn spirv to-c`.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use ocl_dyn_spirv::{EntryPoint, Lowering, Module, Parameter, SpecConstant};
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::failure::{Exit, Failure, Result};
use crate::input::read_module;
use crate::output::Report;

#[derive(clap::Args)]
pub struct Info {
    /// A SPIR-V module, or - for standard input
    file: PathBuf,
}

pub struct Summary(Module);

impl Info {
    pub fn run(self) -> Result<Summary> {
        read_module(&self.file).map(Summary)
    }
}

impl Report for Summary {}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.0)
    }
}

impl Serialize for Summary {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let parameter = |it: &Parameter| json!({ "name": it.name, "type": it.type_name, "declaration": it.to_string() });
        let kernel = |it: &EntryPoint| {
            json!({
                "name": it.name,
                "parameters": Vec::from_iter(it.parameters.iter().map(parameter)),
                "required_work_group_size": it.required_work_group_size,
            })
        };
        let constant = |it: &SpecConstant| {
            json!({
                "id": it.id,
                "name": it.name,
                "type": it.scalar.to_string(),
                "default_bits": it.default_bits,
            })
        };
        let Self(module) = self;
        let summary = json!({
            "version": module.version().to_string(),
            "address_bits": module.address_bits(),
            "capabilities": module.capabilities(),
            "extensions": module.extensions(),
            "imports": module.imports(),
            "exports": module.exports(),
            "kernels": Vec::from_iter(module.entry_points().iter().map(kernel)),
            "spec_constants": Vec::from_iter(module.spec_constants().iter().map(constant)),
        });
        summary.serialize(serializer)
    }
}

#[derive(clap::Args)]
pub struct ToC {
    /// A SPIR-V module, or - for standard input
    file: PathBuf,
    /// More modules to link with it
    #[arg(value_name = "LINKED")]
    linked: Vec<PathBuf>,
    /// Show the checks that a checked program gets
    #[arg(long)]
    checked: bool,
}

#[derive(Serialize)]
pub struct Source {
    source: String,
    /// The build options that the source needs.
    options: String,
    /// Each entry point's name in the source.
    kernel_names: BTreeMap<String, String>,
}

impl ToC {
    pub fn run(self) -> Result<Source> {
        let first = read_module(&self.file)?;
        let linked = self.linked.iter().map(|file| read_module(file));
        let linked = linked.collect::<Result<Vec<_>>>()?;
        let lowered =
            linked.iter().fold(Lowering::new(&first), Lowering::link).checked(self.checked).lower();
        let lowered = lowered.map_err(|error| Failure::in_file(Exit::Failed, &self.file, error))?;
        Ok(Source {
            source: lowered.source().into(),
            options: lowered.options().into(),
            kernel_names: lowered
                .kernel_names()
                .map(|(from, to)| (from.into(), to.into()))
                .collect(),
        })
    }
}

impl Report for Source {}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.source.trim_end())
    }
}
