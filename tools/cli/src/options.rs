//! The options of the commands that compile OpenCL C.

use std::path::PathBuf;

use ocl_dyn::builders::{BuildOpt, ProgramBuilder};
use ocl_dyn_build::Builder;

#[derive(clap::Args)]
pub struct Options {
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Search a folder for included files
    #[arg(short = 'I', value_name = "FOLDER")]
    includes: Vec<PathBuf>,
    /// More options for the compiler, such as "-cl-std=CL2.0 -Werror"
    #[arg(long, allow_hyphen_values = true)]
    options: Vec<String>,
}

impl Options {
    fn macros(&self) -> impl Iterator<Item = (&str, &str)> {
        self.defines.iter().map(|define| define.split_once('=').unwrap_or((define, "1")))
    }

    pub fn apply(&self, builder: &mut ProgramBuilder<'_>) {
        for (ident, val) in self.macros() {
            builder.bo(BuildOpt::CmplrDefine { ident: ident.into(), val: val.into() });
        }
        for folder in &self.includes {
            builder.include_dir(folder);
        }
        builder.cmplr_opt(self.options.join(" "));
    }

    pub fn for_bindings(&self, builder: Builder) -> Builder {
        let builder = self.macros().fold(builder, |it, (name, text)| it.define_text(name, text));
        self.includes.iter().fold(builder, Builder::include_dir).options(&self.options.join(" "))
    }
}
