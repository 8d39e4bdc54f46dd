//! Compiles OpenCL C to a module, with a clang that is on the machine.

mod built_ins;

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

/// A module with what clang knows of its source, from [`Clang::describe`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Described {
    /// The module.
    pub module: Vec<u8>,
    /// The source as LLVM's text, with full debug information.
    pub llvm: String,
    /// The compiler's warnings.
    pub log: String,
    /// The headers that clang read by itself.
    pub headers: Vec<PathBuf>,
}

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
        Self::search(env::var_os(VARIABLE).filter(|name| !name.is_empty()).map(PathBuf::from))
    }

    /// Like [`find`](Self::find), as if `OCL_DYN_CLANG` named `program`.
    ///
    /// # Errors
    ///
    /// It does not run, or cannot make SPIR-V.
    pub fn at(program: &Path) -> Result<Self> {
        Self::search(Some(program.into()))
    }

    fn search(named: Option<PathBuf>) -> Result<Self> {
        let paths = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect::<Vec<_>>();
        let paths: Vec<_> = paths.into_iter().filter(|folder| folder.is_absolute()).collect();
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
        let (_, module, lowers) = self.choose(source, arguments, address_bits)?;
        lowers.map(|()| module)
    }

    /// Like [`compile`](Self::compile), and keeps what SPIR-V loses, such as the names of members. A
    /// module that cannot be lowered is no error.
    ///
    /// # Errors
    ///
    /// The source has a mistake, or no compiler makes a module of it.
    pub fn describe(
        &self,
        source: &str,
        arguments: &[OsString],
        address_bits: u32,
    ) -> Result<Described> {
        let (toolchain, module, _) = self.choose(source, arguments, address_bits)?;
        let more = ["-S", "-emit-llvm", "-g", "-fno-eliminate-unused-debug-types", "-H"];
        let (llvm, said) = toolchain.run_clang(source, &more, arguments, address_bits)?;
        let (mut log, mut headers) = (String::new(), Vec::new());
        for line in said.lines() {
            // `-H` writes a dot for each level of nesting, and then the path.
            let path =
                line.strip_prefix('.').and_then(|it| it.trim_start_matches('.').strip_prefix(' '));
            match path.map(Path::new).filter(|path| path.is_file()) {
                Some(path) => headers.push(path.into()),
                None => log.extend([line, "\n"]),
            }
        }
        Ok(Described { module, llvm: String::from_utf8_lossy(&llvm).into(), log, headers })
    }

    /// The first toolchain whose module can be lowered, or else the first that makes one, with that
    /// module and the outcome of lowering it.
    fn choose(
        &self,
        source: &str,
        arguments: &[OsString],
        address_bits: u32,
    ) -> Result<(&Toolchain, Vec<u8>, Result<()>)> {
        let (mut first_made, mut first_error) = (None, None);
        for toolchain in &self.0 {
            let made = toolchain.compile(source, arguments, address_bits).and_then(|module| {
                let lowers = Lowering::new(&Module::parse(&module)?).lower().map(drop);
                Ok((toolchain, module, lowers))
            });
            match made {
                Ok(made @ (.., Ok(()))) => return Ok(made),
                Ok(made) => first_made = first_made.or(Some(made)),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        first_made.ok_or(first_error.unwrap_or(Error::NoClang { found: "none was found".into() }))
    }
}

impl Toolchain {
    fn compile(&self, source: &str, arguments: &[OsString], address_bits: u32) -> Result<Vec<u8>> {
        let Some(translator) = &self.translator else {
            let (llvm, _) =
                self.run_clang(source, &["-S", "-emit-llvm"], arguments, address_bits)?;
            let llvm = built_ins::define(&String::from_utf8_lossy(&llvm));
            let more = ["-c", "-o", "-", "-x", "ir", "-"];
            return Ok(run(self.command(address_bits).args(more), llvm.as_bytes())?.0);
        };
        let more = ["-c", "-emit-llvm", "-gline-tables-only", "-fdebug-compilation-dir=."];
        let (bitcode, _) = self.run_clang(source, &more, arguments, address_bits)?;
        Ok(run(Command::new(translator).args(["-o", "-", "-"]), &bitcode)?.0)
    }

    fn command(&self, address_bits: u32) -> Command {
        let target = match (&self.translator, address_bits) {
            (Some(_), 32) => "spir",
            (Some(_), _) => "spir64",
            (None, 32) => "spirv32",
            (None, _) => "spirv64",
        };
        let mut clang = Command::new(&self.clang);
        clang.arg(format!("--target={target}"));
        clang.args(["-O0", "-fno-crash-diagnostics", "-fno-color-diagnostics"]);
        clang
    }

    /// `output` are the arguments that say what to make.
    fn run_clang(
        &self,
        source: &str,
        output: &[&str],
        arguments: &[OsString],
        address_bits: u32,
    ) -> Result<(Vec<u8>, String)> {
        let mut clang = self.command(address_bits);
        clang.args(output).args(["-cl-std=CL1.2", "-fno-discard-value-names"]);
        let is_cpp =
            |it: &OsString| it.to_string_lossy().to_lowercase().starts_with("-cl-std=clc++");
        clang.args((!arguments.iter().any(is_cpp)).then_some("-fgnu89-inline"));
        let source = format!("#line 1 \"<source>\"\n{source}");
        run(clang.args(arguments).args(["-o", "-", "-x", "cl", "-"]), source.as_bytes())
    }
}

/// What `command` makes of `input`, and what it says.
fn run(command: &mut Command, input: &[u8]) -> Result<(Vec<u8>, String)> {
    let program = Path::new(command.get_program()).display().to_string();
    let failed = |why: &dyn std::fmt::Display| Error::Compile { log: format!("{program}: {why}") };
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().map_err(|error| failed(&error))?;
    let output = std::thread::scope(|scope| {
        // A program that stops reading has failed, and says why.
        child.stdin.take().map(|mut to| scope.spawn(move || to.write_all(input)));
        child.wait_with_output()
    });
    let output = output.map_err(|error| failed(&error))?;
    match String::from_utf8_lossy(&output.stderr).into_owned() {
        log if output.status.success() => Ok((output.stdout, log)),
        log if log.is_empty() => Err(failed(&output.status)),
        log => Err(Error::Compile { log }),
    }
}
