//! The one path from a builder to a program, whatever the program is made from.

use std::path::PathBuf;

use super::from_source::Text;
use super::{BuildOpt, Program, ProgramContainer, cache};
use crate::core::{self, DeviceId, Provenance, UnbuiltProgram};
use crate::{Context, DeviceSpecifier, Error, Result};

/// All that a builder has been given.
#[derive(Clone, Debug, Default)]
pub(super) struct Recipe {
    pub(super) options: Vec<BuildOpt>,
    pub(super) files: Vec<PathBuf>,
    pub(super) strings: Vec<Text>,
    pub(super) headers: Vec<(String, String)>,
    pub(super) folders: Vec<PathBuf>,
    #[cfg(feature = "spirv")]
    pub(super) il: super::il::Il,
    pub(super) binaries: Option<Vec<Vec<u8>>>,
    pub(super) container: Option<ProgramContainer>,
    pub(super) built_in: Vec<String>,
    pub(super) objects: Vec<core::Program>,
    pub(super) linker_options: Vec<String>,
    pub(super) devices: Option<DeviceSpecifier>,
    pub(super) cache: cache::Settings,
    pub(super) checking: Checking,
}

/// Which kernels a build checks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "checked"), allow(dead_code))]
pub(crate) enum Checking {
    #[default]
    None,
    /// Those that can be. The others are named on standard error.
    Possible,
    /// Those that can be. The others were named when the bindings were written.
    Known,
    All,
}

/// What a build is to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    Executable,
    Object,
    Library,
}

/// One build of a recipe.
pub(super) struct Build<'a> {
    pub(super) recipe: &'a Recipe,
    pub(super) context: &'a core::Context,
    pub(super) devices: Vec<DeviceId>,
    pub(super) goal: Goal,
}

/// Something loaded into the driver, and what it still needs.
pub(super) enum Unit {
    /// Source or SPIR-V.
    Uncompiled(UnbuiltProgram),
    /// Binaries, of an executable unless they are to be linked.
    Binary(UnbuiltProgram),
    /// The binaries of an object or a library.
    Object(UnbuiltProgram),
}

pub(super) fn refuse(problem: impl std::fmt::Display) -> Error {
    Error::invalid("ProgramBuilder", problem)
}

impl Recipe {
    pub(super) fn make(&self, context: &Context, goal: Goal) -> Result<Program> {
        self.options.iter().try_for_each(BuildOpt::check)?;
        let context = context.as_core();
        let mut devices = context.device_ids().to_vec();
        if let Some(specifier) = &self.devices {
            devices.clear();
            for device in
                specifier.to_device_list(Some(crate::Platform::from(context.platform_id())))?
            {
                if self.binaries.is_some() || !devices.contains(&device) {
                    devices.push(*device);
                }
            }
        }
        let build = Build { recipe: self, context, devices, goal };
        #[cfg(feature = "checked")]
        return build.run_checked().map(Program::from);
        #[cfg(not(feature = "checked"))]
        build.run().map(Program::from)
    }

    pub(super) fn compiler_options(&self) -> String {
        self.options.iter().filter_map(BuildOpt::as_option).collect::<Vec<_>>().join(" ")
    }
}

impl Build<'_> {
    pub(super) fn run(&self) -> Result<core::Program> {
        let recipe = self.recipe;
        let has_source = !recipe.files.is_empty() || !recipe.strings.is_empty();
        let inputs = [
            (has_source, "source"),
            #[cfg(feature = "spirv")]
            (recipe.il.is_given(), "SPIR-V or its specialization constants"),
            (recipe.binaries.is_some(), "binaries"),
            (recipe.container.is_some(), "a container"),
            (!recipe.built_in.is_empty(), "built-in kernels"),
        ];
        let given: Vec<_> =
            inputs.iter().filter(|(given, _)| *given).map(|(_, name)| *name).collect();
        if given.len() > 1 {
            return Err(refuse(format!(
                "a program is made from one kind of input, and this has {}",
                given.join(" and ")
            )));
        }
        if self.goal == Goal::Object && self.links() {
            return Err(refuse("compile does not link; use build or build_library"));
        }

        #[cfg(feature = "spirv")]
        if recipe.il.is_given() {
            return self.make_from_il();
        }
        if let Some(container) = &recipe.container {
            container.load(self, false)
        } else if let Some(binaries) = &recipe.binaries {
            self.make_from_binaries(binaries)
        } else if !recipe.built_in.is_empty() {
            self.only_executable("built-in kernels")?;
            let names: Vec<_> = recipe.built_in.iter().map(String::as_str).collect();
            Ok(core::Program::with_built_in_kernels(self.context, &self.devices, &names)?)
        } else if has_source
            || recipe.options.iter().any(|option| matches!(option, BuildOpt::IncludeRaw(_)))
        {
            self.make_from_source()
        } else if !recipe.objects.is_empty() {
            self.finish(Vec::new(), &[], Provenance::default())
        } else {
            Err(refuse("there is nothing to build; give it source, SPIR-V or binaries"))
        }
    }

    fn links(&self) -> bool {
        !self.recipe.objects.is_empty() || !self.recipe.linker_options.is_empty()
    }

    /// Refuses to compile or link what can only be built whole.
    pub(super) fn only_executable(&self, input: &str) -> Result<()> {
        if self.goal != Goal::Executable || !self.recipe.objects.is_empty() {
            return Err(refuse(format!(
                "{input} cannot be compiled separately or linked with compiled objects"
            )));
        }
        Ok(())
    }

    fn make_from_binaries(&self, binaries: &[Vec<u8>]) -> Result<core::Program> {
        let binaries: Vec<_> = binaries.iter().map(Vec::as_slice).collect();
        if binaries.iter().any(|binary| ProgramContainer::is_container(binary)) {
            return Err(refuse(
                "these bytes are a container; read them with ProgramContainer::from_bytes",
            ));
        }
        // SAFETY: whoever called `ProgramBuilder::binaries` vouched for the bytes.
        let program =
            unsafe { UnbuiltProgram::with_binaries(self.context, &self.devices, &binaries) }?;
        let provenance =
            Provenance { options: self.recipe.compiler_options(), ..Provenance::default() };
        self.finish(vec![Unit::Binary(program)], &[], provenance)
    }

    /// Builds `units` with the options of `provenance`: in one step where that will do, or else by
    /// compiling and linking. The signatures of `provenance` must come from the same module or
    /// container as the units.
    pub(super) fn finish(
        &self,
        mut units: Vec<Unit>,
        headers: &[(&str, &str)],
        mut provenance: Provenance,
    ) -> Result<core::Program> {
        let (devices, options) = (&self.devices, provenance.options.as_str());
        let one_step = self.goal == Goal::Executable
            && units.len() == 1
            && headers.is_empty()
            && !self.links();
        let compile = |unit| match unit {
            Unit::Uncompiled(program) => program.compile(devices, options, headers),
            Unit::Binary(program) | Unit::Object(program) => program.into_object(),
        };
        let program = match units.pop() {
            Some(Unit::Uncompiled(program) | Unit::Binary(program)) if one_step => {
                program.build(devices, options)?
            }
            Some(unit) if self.goal == Goal::Object => compile(unit)?,
            last => {
                let mut inputs =
                    units.into_iter().chain(last).map(compile).collect::<core::Result<Vec<_>>>()?;
                inputs.extend_from_slice(&self.recipe.objects);
                let mut options = self.recipe.linker_options.join(" ");
                if self.goal == Goal::Library {
                    options += " -create-library";
                }
                provenance.options.clear();
                core::Program::link(self.context, devices, &options, &inputs)?
            }
        };
        // SAFETY: the signatures and checks were read from the SPIR-V that the units were made from, or saved
        // beside their binaries under one checksum.
        unsafe { crate::core::set_provenance(&program, provenance) };
        Ok(program)
    }
}
