//! `ocl-dyn bind`.

use std::fmt;
use std::path::PathBuf;

use ocl_dyn_build::{Builder, Error};
use serde::Serialize;

use crate::failure::{Exit, Failure, Result};
use crate::options::Options;
use crate::output::{Report, one_line};

#[derive(clap::Args)]
pub struct Arguments {
    /// OpenCL C, .spv modules, or folders of .cl files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder to write to
    #[arg(short, long, value_name = "FOLDER", default_value = ".")]
    output: PathBuf,
    /// What the files' names begin with [default: the name of the first FILE]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    options: Options,
    /// The width of the devices' addresses
    #[arg(long, value_name = "32|64", default_value_t = 64)]
    address_bits: u32,
    /// Give this kernel an unsafe method if it cannot be checked
    #[arg(long, value_name = "KERNEL")]
    allow_unchecked: Vec<String>,
    /// The name of the dependency on ocl-dyn
    #[arg(long, value_name = "NAME", default_value = "ocl-dyn")]
    crate_name: String,
}

#[derive(Serialize)]
pub struct Written {
    files: Vec<String>,
    warnings: String,
}

impl Arguments {
    pub fn run(self) -> Result<Written> {
        let builder = self.files[1..].iter().fold(Builder::new(&self.files[0]), Builder::file);
        let builder = self.name.iter().fold(self.options.for_bindings(builder), Builder::name);
        let builder = self.allow_unchecked.iter().fold(builder, Builder::allow_unchecked);
        let bindings =
            builder.address_bits(self.address_bits).crate_name(&self.crate_name).generate()?;
        let files = bindings.write_to(&self.output)?;
        let files = files.iter().map(|path| path.display().to_string()).collect();
        Ok(Written { files, warnings: bindings.warnings().into() })
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Source(error) => error.into(),
            Error::Io { .. } => Self::new(Exit::Io, error),
            _ => Self::new(Exit::Failed, error),
        }
    }
}

impl Report for Written {
    fn remarks(&self) -> String {
        self.warnings.clone()
    }
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.files.iter().try_for_each(|file| writeln!(f, "wrote {}", one_line(file)))
    }
}
