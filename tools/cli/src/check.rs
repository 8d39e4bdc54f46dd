//! `ocl-dyn check`.

use std::fmt;
use std::path::PathBuf;

use ocl_dyn::Program;
use ocl_dyn_checks::{KernelChecks, Status};
use ocl_dyn_spirv::{Lowering, Module};
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::failure::{Exit, Failure, Result};
use crate::input::Input;
use crate::options::Options;
use crate::output::{Report, one_line};

#[derive(clap::Args)]
pub struct Arguments {
    /// OpenCL C or a SPIR-V module, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    options: Options,
}

/// Each kernel's name, with its checks or the reason why it has none.
pub struct Kernels(Vec<(String, ocl_dyn_spirv::Result<KernelChecks>)>);

impl Arguments {
    pub fn run(self) -> Result<Kernels> {
        let failed = |error| Failure::in_file(Exit::Failed, &self.file, error);
        let mut builder = Program::builder();
        self.options.apply(&mut builder);
        let module = match Input::read(&self.file)? {
            Input::Module(module) => Ok(*module),
            Input::SourceFile => Module::parse(&builder.src_file(&self.file).to_spirv()?),
            Input::SourceText(text) => {
                Module::parse(&builder.src_named("<stdin>", text).to_spirv()?)
            }
        };
        let lowered =
            module.and_then(|it| Lowering::new(&it).checked(true).lower()).map_err(failed)?;
        Ok(Kernels(lowered.checks().map(|(name, checks)| (name.into(), checks.clone())).collect()))
    }
}

impl Report for Kernels {
    fn exit(&self) -> Exit {
        if self.0.iter().all(|(_, checks)| checks.is_ok()) { Exit::Success } else { Exit::Failed }
    }
}

impl fmt::Display for Kernels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return writeln!(f, "there is no kernel");
        }
        self.0.iter().try_for_each(|(name, checks)| match checks {
            Ok(checks) => writeln!(f, "{checks}"),
            Err(why) => {
                writeln!(f, "kernel {}: refused\n  {}", one_line(name), one_line(&why.to_string()))
            }
        })
    }
}

impl Serialize for Kernels {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let sites = |checks: &KernelChecks| {
            Vec::from_iter(checks.sites.iter().map(|site| {
                let status = match site.status {
                    Status::Proved => "proved",
                    Status::ProvedAtLaunch => "proved_at_launch",
                    Status::Checked => "checked",
                };
                json!({
                    "status": status,
                    "action": site.action.name(),
                    "name": checks.object(site.object).map(|object| &object.name),
                    "file": checks.place(site).map(|(file, _)| file),
                    "line": checks.place(site).map(|(_, line)| line),
                })
            }))
        };
        let kernels = self.0.iter().map(|(name, checks)| {
            let refusal = checks.as_ref().err().map(ToString::to_string);
            json!({ "name": name, "refusal": refusal, "sites": checks.as_ref().ok().map(sites) })
        });
        json!({ "kernels": Vec::from_iter(kernels) }).serialize(serializer)
    }
}
