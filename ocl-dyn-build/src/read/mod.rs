//! From files to the [`Interface`] of their kernels.

mod debug_info;
mod declared;
mod metadata;

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use ocl_dyn::spirv::{self, EntryPoint, Lowering, MAX_MODULE_SIZE, ParameterKind};

use self::debug_info::DebugInfo;
use crate::interface::{GroupSize, Interface, Kernel, Module, Parameter, TypeId, Types};
use crate::{Builder, Error, Result};

/// A parameter's name if it has one, and the type of its value or elements if that is known. The
/// error says why the type has no Rust form.
type Found = (Option<String>, std::result::Result<Option<TypeId>, String>);

pub(crate) struct Reader<'a> {
    builder: &'a Builder,
    interface: Interface,
    /// The file of each kernel.
    kernels: HashMap<String, PathBuf>,
    dependencies: BTreeSet<PathBuf>,
    warnings: String,
    /// The kernels that cannot be checked and must be, each with the reason.
    refusals: Vec<String>,
}

impl<'a> Reader<'a> {
    pub fn new(builder: &'a Builder) -> Self {
        let (interface, kernels, dependencies, warnings, refusals) = Default::default();
        Self { builder, interface, kernels, dependencies, warnings, refusals }
    }

    pub fn add(&mut self, path: &Path) -> Result<()> {
        let failed = |error| Error::in_file(path, error);
        let is_module = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("spv"));
        let (bytes, llvm) = if is_module { (contents(path)?, None) } else { self.compile(path)? };
        let module = spirv::Module::parse(&bytes).map_err(failed)?;
        let declarations = module.declarations().map_err(failed)?;
        let mut unchecked = reasons_against_checks(&module);
        let mut debug_info = llvm.as_deref().map(DebugInfo::new);
        let mut declared = declared::Reader::new(&declarations.types, module.address_bits());

        let mut kernels = Vec::new();
        for (entry, declaration) in module.entry_points().iter().zip(&declarations.kernels) {
            let types = &mut self.interface.types;
            let found = match &mut debug_info {
                Some(debug_info) => debug_info.parameters(entry, types),
                None => Some(declared.parameters(entry, declaration, types)),
            };
            let name = &entry.name;
            let parameters = found
                .ok_or_else(|| "has no debug information, which tells its types".to_owned())
                .and_then(|found| parameters(entry, found, types))
                .map_err(|why| Error::in_file(path, format!("the kernel `{name}` {why}")))?;
            if let Some(other) = self.kernels.insert(name.clone(), path.into()) {
                let problem = format!("the kernel `{name}` is also in {}", other.display());
                return Err(Error::in_file(path, problem));
            }
            let reason = unchecked.remove(name);
            if let Some(reason) = reason.as_ref().filter(|_| !self.builder.unchecked.contains(name))
            {
                self.refusals.push(format!(
                    "{}: {reason}\n  for an `unsafe` method, add `.allow_unchecked({name:?})`, or \
                     `--allow-unchecked {name}` to `ocl-dyn bind`",
                    path.display()
                ));
            }
            let group_size = match entry.required_work_group_size {
                Some(_) if declaration.has_specialized_size => GroupSize::Specialized,
                size => size.map_or(GroupSize::Any, GroupSize::Required),
            };
            kernels.push(Kernel {
                name: name.clone(),
                parameters,
                group_size,
                is_checked: reason.is_none(),
            });
        }
        let mut constants = module.spec_constants().to_vec();
        // In a module of clang's they are named after its own temporaries.
        constants
            .iter_mut()
            .for_each(|constant| constant.name = constant.name.take().filter(|_| is_module));
        self.interface.modules.extend((!kernels.is_empty()).then_some(Module {
            bytes,
            kernels,
            constants,
        }));
        Ok(())
    }

    /// The module of a source, and its text for LLVM.
    fn compile(&mut self, path: &Path) -> Result<(Vec<u8>, Option<String>)> {
        let bits = self.builder.address_bits.unwrap_or(64);
        let (described, files) = self
            .builder
            .options
            .clone()
            .src_file(path)
            .with_clang(|clang, text, arguments, files| {
                Ok((clang.describe(text, arguments, bits)?, files.to_vec()))
            })
            .map_err(|error| match error {
                ocl_dyn::Error::Spirv(_) if error.build_log().is_none() => {
                    Error::in_file(path, error)
                }
                _ => error.into(),
            })?;
        self.dependencies.extend(files.into_iter().chain(described.headers));
        self.warnings += &described.log;
        Ok((described.module, Some(described.llvm)))
    }

    /// The interface, the files that it came from, and the compiler's warnings.
    pub fn finish(mut self) -> Result<(Interface, BTreeSet<PathBuf>, String)> {
        let unknown =
            self.builder.unchecked.iter().filter(|name| !self.kernels.contains_key(*name));
        self.refusals
            .extend(unknown.map(|name| format!("there is no kernel `{name}` to leave unchecked")));
        self.refusals.extend(self.kernels.is_empty().then(|| "there is no kernel".into()));
        if self.refusals.is_empty() {
            return Ok((self.interface, self.dependencies, self.warnings));
        }
        Err(Error::Refused(self.refusals.join("\n")))
    }
}

/// One byte more than the limit is enough to refuse an endless file.
fn contents(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = |file: File| file.take(MAX_MODULE_SIZE as u64 + 1).read_to_end(&mut bytes);
    File::open(path).and_then(read).map_err(Error::io(path))?;
    Ok(bytes)
}

/// The kernels that cannot be checked, each with a sentence that says why.
fn reasons_against_checks(module: &spirv::Module) -> HashMap<String, String> {
    match Lowering::new(module).checked(true).lower() {
        Ok(lowered) => lowered
            .checks()
            .filter_map(|(name, checks)| Some((name.into(), checks.as_ref().err()?.to_string())))
            .collect(),
        Err(error) => {
            let mut all = module.entry_points().iter().flat_map(|it| &it.parameters);
            let error = match all
                .find(|it| matches!(it.kind, ParameterKind::Pipe(_) | ParameterKind::Queue))
            {
                Some(_) => "a parameter is a pipe or a device queue".into(),
                None => error.to_string(),
            };
            let reason = |name| {
                format!("the kernel `{name}` cannot be checked, nor any of its file: {error}")
            };
            module.entry_points().iter().map(|it| (it.name.clone(), reason(&it.name))).collect()
        }
    }
}

/// The error is the rest of a sentence about the kernel.
fn parameters(
    entry: &EntryPoint,
    found: Vec<Found>,
    types: &Types,
) -> std::result::Result<Vec<Parameter>, String> {
    let all =
        entry.parameters.iter().zip(found).enumerate().map(|(index, (parameter, (name, ty)))| {
            let name = name.unwrap_or_else(|| format!("arg{index}"));
            let refuse = |why| format!("has the parameter `{name}`, whose type {why}");
            let (kind, ty) =
                (parameter.kind, ty.map_err(refuse)?.filter(|&ty| types.layout(ty).size != 0));
            let ty = match kind {
                ParameterKind::Value { size, .. }
                    if ty.is_none_or(|ty| types.layout(ty).size != size as u64) =>
                {
                    return Err(refuse("is empty, or has no Rust form".into()));
                }
                ParameterKind::Pointer { .. } => ty.map(|ty| types.element(ty)),
                _ => ty,
            };
            Ok(Parameter { name, kind, ty })
        });
    all.collect()
}
