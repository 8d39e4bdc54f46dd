//! Asking for a checked program, in code or in the environment.

use std::env;

use super::ProgramBuilder;
use super::build::{Build, Checking, Goal, Recipe, refuse};
use crate::core::{self, ProgramInternals};
use crate::{Error, Result};

const VARIABLE: &str = "OCL_DYN_CHECK";

impl ProgramBuilder<'_> {
    /// Makes each kernel check its own use of memory, so that it has a safe
    /// [`run`](crate::Kernel::run). If one cannot be checked, the build fails and says why.
    ///
    /// SPIR-V needs only the driver. OpenCL C needs clang on this machine, unless the program is in the
    /// cache; `OCL_DYN_CLANG` names one. A container must have been made from a checked program.
    pub fn checked(&mut self) -> &mut Self {
        self.recipe.checking = Checking::All;
        self
    }
}

/// Says on standard error that something runs unchecked although the environment asks for checks.
pub(super) fn tell(problem: impl std::fmt::Display) {
    eprintln!("ocl-dyn: not checked, despite {VARIABLE}: {problem}");
}

fn is_asked_for() -> Result<bool> {
    match env::var_os(VARIABLE).unwrap_or_default().to_string_lossy().trim().to_lowercase().as_str()
    {
        "" | "0" | "false" | "no" | "off" => Ok(false),
        "1" | "true" | "yes" | "on" => Ok(true),
        other => Err(Error::invalid(VARIABLE, format!("{other:?} is not 1 or 0"))),
    }
}

/// The names of the kernels of `program` that are not checked.
fn unchecked(program: &core::Program) -> Result<Vec<String>> {
    let declared = program.provenance().and_then(|it| it.kernels.as_ref());
    let is_checked = |name: &String| {
        declared.and_then(|all| all.get(name)).is_some_and(|it| it.checks.is_some())
    };
    Ok(program.kernel_names()?.into_iter().filter(|name| !is_checked(name)).collect())
}

impl Build<'_> {
    /// Builds the program with the checks that its recipe or the environment asks for.
    pub(super) fn run_checked(&self) -> Result<core::Program> {
        if self.recipe.checking == Checking::All {
            self.only_executable("a checked program")?;
            let program = self.run()?;
            return match &unchecked(&program)?[..] {
                [] => Ok(program),
                [name, ..] => Err(refuse(format!(
                    "the kernel `{name}` is compiled already, and is not checked; give its OpenCL C or its SPIR-V"
                ))),
            };
        }
        if self.goal != Goal::Executable
            || self.recipe.checking == Checking::Known
            || !is_asked_for()?
        {
            return self.run();
        }
        // An entry in the cache would not tell why a kernel is not checked.
        let mut builder = ProgramBuilder::new();
        builder.recipe = Recipe { checking: Checking::Possible, ..self.recipe.clone() };
        let recipe = &builder.no_cache().recipe;
        let attempt = Build { recipe, devices: self.devices.clone(), ..*self };
        let (program, reason) =
            match attempt.only_executable("a checked program").and_then(|()| attempt.run()) {
                Ok(program) if program.il_route().is_some() && recipe.container.is_none() => {
                    return Ok(program);
                }
                Ok(program) => (program, "the program is compiled already".into()),
                Err(error) => (self.run()?, error.to_string()),
            };
        let names = unchecked(&program)?;
        if !names.is_empty() {
            tell(format_args!("the kernels {names:?}: {reason}"));
        }
        Ok(program)
    }
}
