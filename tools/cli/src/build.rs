//! `ocl-dyn build`.

use std::fmt;
use std::path::PathBuf;

use ocl_dyn::builders::ProgramBuilder;
use ocl_dyn::{Context, Device, IlRoute, KernelParam, Program};
use serde::Serialize;

use crate::failure::{Exit, Failure, Result};
use crate::input::Input;
use crate::options::Options;
use crate::output::{Report, one_line};

#[derive(clap::Args)]
pub struct Arguments {
    /// OpenCL C files to join, or SPIR-V modules to link; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The device, by index, type or part of a name [default: as OCL_DYN_DEVICE says, or a GPU]
    #[arg(short, long)]
    device: Option<String>,
    #[command(flatten)]
    options: Options,
    /// How SPIR-V reaches the driver [default: native where the device takes the module]
    #[arg(long)]
    route: Option<Route>,
}

#[derive(Clone, Copy, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
enum Route {
    Native,
    Lowered,
}

#[derive(Serialize)]
pub struct Built {
    device: String,
    route: Option<Route>,
    /// The compiler's messages.
    log: String,
    kernels: Vec<Kernel>,
}

#[derive(Serialize)]
struct Kernel {
    name: String,
    signature: String,
    /// `None` if the driver does not tell them.
    parameters: Option<Vec<Parameter>>,
}

#[derive(Serialize)]
struct Parameter {
    name: Option<String>,
    r#type: String,
    declaration: String,
}

impl Arguments {
    pub fn run(self) -> Result<Built> {
        let builder = self.builder()?;
        let device = self.device.as_deref().map_or_else(Device::try_default, Device::find)?;
        let program = builder.build(&Context::builder().devices(device).build()?)?;
        let mut names = program.kernel_names()?;
        names.sort();
        Ok(Built {
            device: device.name()?,
            route: program.il_route().map(|route| match route {
                IlRoute::Native => Route::Native,
                _ => Route::Lowered,
            }),
            log: program.build_log(device)?.trim().into(),
            kernels: names.into_iter().map(|name| Kernel::new(&program, name)).collect(),
        })
    }

    fn builder(&self) -> Result<ProgramBuilder<'static>> {
        let mut builder = Program::builder();
        // A cached program has no warnings to show.
        builder.no_cache();
        let (mut source, mut is_spirv) = (None, self.route.is_some());
        for file in &self.files {
            let input = Input::read(file)?;
            match input {
                Input::Module(_) => is_spirv = true,
                _ => source = source.or(Some(file)),
            }
            match input {
                Input::Module(module) => builder.il(module.to_bytes()),
                Input::SourceFile => builder.src_file(file),
                Input::SourceText(text) => builder.src_named("<stdin>", text),
            };
        }
        if let Some(source) = source.filter(|_| is_spirv) {
            let problem = "OpenCL C cannot be combined with SPIR-V or with --route";
            return Err(Failure::in_file(Exit::Usage, source, problem));
        }
        self.options.apply(&mut builder);
        match self.route {
            Some(Route::Native) => builder.il_route(IlRoute::Native),
            Some(Route::Lowered) => builder.il_route(IlRoute::Lowered),
            None => &mut builder,
        };
        Ok(builder)
    }
}

impl Kernel {
    fn new(program: &Program, name: String) -> Self {
        let Some(signature) = program.signature(&name) else {
            let signature = format!("kernel void {name}(/* the driver does not tell */)");
            return Self { name, signature, parameters: None };
        };
        let parameter = |param: &KernelParam| Parameter {
            name: param.name.clone(),
            r#type: param.type_name.clone(),
            declaration: param.to_string(),
        };
        let parameters = Some(signature.params.iter().map(parameter).collect());
        Self { name, signature: signature.to_string(), parameters }
    }
}

impl Report for Built {
    fn remarks(&self) -> String {
        self.log.clone()
    }
}

impl fmt::Display for Built {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let route = match self.route {
            Some(Route::Native) => ", from SPIR-V",
            Some(Route::Lowered) => ", from SPIR-V lowered to OpenCL C",
            None => "",
        };
        let none = if self.kernels.is_empty() { "; there is no kernel" } else { "" };
        writeln!(f, "// built for {}{route}{none}", one_line(&self.device))?;
        self.kernels.iter().try_for_each(|kernel| writeln!(f, "{};", one_line(&kernel.signature)))
    }
}
