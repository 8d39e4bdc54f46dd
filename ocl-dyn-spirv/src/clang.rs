//! Compiles OpenCL C to a module, with a clang that is on the machine.

use std::env;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Error, Lowering, Module, Result};

const VARIABLE: &str = "OCL_DYN_CLANG";
/// The first version whose own SPIR-V back end is tried.
const FIRST_BACK_END: u32 = 20;

/// The compilers on this machine that can make SPIR-V of OpenCL C.
///
/// They do not optimise, which makes the most modules and the best proofs. The driver optimises later.
#[derive(Clone, Debug)]
pub struct Clang(Vec<Toolchain>);

/// A clang, and the `llvm-spirv` that translates what it makes, unless its own back end is used.
#[derive(Clone, Debug)]
struct Toolchain {
    clang: PathBuf,
    translator: Option<PathBuf>,
}

/// The program `name`, in the first of `folders` that has it.
fn locate(name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    let name = format!("{name}{}", env::consts::EXE_SUFFIX);
    folders.iter().map(|folder| folder.join(&name)).find(|path| path.is_file())
}

/// The first number in what `program --version` says.
fn version(program: &Path) -> Option<u32> {
    let said = Command::new(program).arg("--version").stdin(Stdio::null()).output().ok()?.stdout;
    String::from_utf8_lossy(&said).split_once("version ")?.1.split('.').next()?.parse().ok()
}

impl Clang {
    /// Finds the clang that `OCL_DYN_CLANG` names, or else those on the `PATH`.
    ///
    /// # Errors
    ///
    /// There is none that can make SPIR-V. The message says what to install.
    pub fn find() -> Result<Self> {
        let paths = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect::<Vec<_>>();
        let paths: Vec<_> = paths.into_iter().filter(|folder| folder.is_absolute()).collect();
        let named = env::var_os(VARIABLE).filter(|name| !name.is_empty()).map(PathBuf::from);
        let numbered =
            (14..=40).rev().filter_map(|it| Some((locate(&format!("clang-{it}"), &paths)?, it)));
        let mut all: Vec<_> = numbered.filter(|_| named.is_none()).collect();
        let other = named.clone().or_else(|| locate("clang", &paths));
        all.extend(other.and_then(|path| Some((path.clone(), version(&path)?))));

        let mut toolchains = Vec::new();
        for (clang, major) in &all {
            let beside = clang.parent().filter(|folder| !folder.as_os_str().is_empty());
            let folders: Vec<_> =
                beside.map(Path::to_path_buf).into_iter().chain(paths.clone()).collect();
            let plain =
                || locate("llvm-spirv", &folders).filter(|path| version(path) == Some(*major));
            let translator = locate(&format!("llvm-spirv-{major}"), &folders).or_else(plain);
            toolchains.extend(
                translator.map(|it| Toolchain { clang: clang.clone(), translator: Some(it) }),
            );
        }
        let alone = all.into_iter().filter(|(_, major)| *major >= FIRST_BACK_END);
        toolchains.extend(alone.map(|(clang, _)| Toolchain { clang, translator: None }));
        if !toolchains.is_empty() {
            return Ok(Self(toolchains));
        }
        let found = match named {
            Some(path) if version(&path).is_none() => {
                format!("{VARIABLE} is {path:?}, which does not run as a clang")
            }
            Some(path) => {
                format!("{VARIABLE} is {path:?}, which has no `llvm-spirv` of its version")
            }
            None => "none was found".into(),
        };
        Err(Error::NoClang { found })
    }

    /// Compiles `source` for a device with addresses of `address_bits`. `arguments` go to clang as they
    /// are. The standard is OpenCL C 1.2 unless they name another.
    ///
    /// # Errors
    ///
    /// The source has a mistake, or no compiler makes a module of it that can be lowered.
    pub fn compile(
        &self,
        source: &str,
        arguments: &[OsString],
        address_bits: u32,
    ) -> Result<Vec<u8>> {
        let mut first = None;
        for toolchain in &self.0 {
            let made = toolchain
                .compile(source, arguments, address_bits)
                .and_then(|module| Lowering::new(&Module::parse(&module)?).lower().map(|_| module));
            match made {
                Ok(module) => return Ok(module),
                Err(error) => first = first.or(Some(error)),
            }
        }
        Err(first.unwrap_or(Error::NoClang { found: "none was found".into() }))
    }
}

impl Toolchain {
    fn compile(&self, source: &str, arguments: &[OsString], address_bits: u32) -> Result<Vec<u8>> {
        let target = match (&self.translator, address_bits) {
            (Some(_), 32) => "spir",
            (Some(_), _) => "spir64",
            (None, 32) => "spirv32",
            (None, _) => "spirv64",
        };
        let mut clang = Command::new(&self.clang);
        clang.arg(format!("--target={target}")).args([
            "-c",
            "-O0",
            "-cl-std=CL1.2",
            "-fgnu89-inline",
        ]);
        clang.args([
            "-fno-discard-value-names",
            "-fno-crash-diagnostics",
            "-fno-color-diagnostics",
        ]);
        if self.translator.is_some() {
            clang.args(["-emit-llvm", "-gline-tables-only", "-fdebug-compilation-dir=."]);
        }
        let source = format!("#line 1 \"<source>\"\n{source}");
        let made =
            run(clang.args(arguments).args(["-o", "-", "-x", "cl", "-"]), source.as_bytes())?;
        match &self.translator {
            Some(translator) => run(Command::new(translator).args(["-o", "-", "-"]), &made),
            None => Ok(made),
        }
    }
}

/// What `command` makes of `input`.
fn run(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    let program = Path::new(command.get_program()).display().to_string();
    let failed = |why: &dyn std::fmt::Display| Error::Compile { log: format!("{program}: {why}") };
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().map_err(|error| failed(&error))?;
    let output = std::thread::scope(|scope| {
        // A program that stops reading has failed, and says why.
        child.stdin.take().map(|mut to| scope.spawn(move || to.write_all(input)));
        child.wait_with_output()
    });
    match output.map_err(|error| failed(&error))? {
        output if output.status.success() => Ok(output.stdout),
        output if output.stderr.is_empty() => Err(failed(&output.status)),
        output => Err(Error::Compile { log: String::from_utf8_lossy(&output.stderr).into() }),
    }
}
