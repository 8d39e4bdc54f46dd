//! What a program is to be made from.

use std::marker::PhantomData;
use std::path::PathBuf;

use super::build::{Goal, Recipe};
use super::from_source::Text;
use super::{BuildFuture, BuildOpt, Number, Program, ProgramContainer};
use crate::core::{CompilerOptions, ContextInternals};
use crate::{Context, DeviceSpecifier, Result};

/// Describes a [`Program`].
///
/// A program is made from one of these: OpenCL C, SPIR-V, driver binaries, a container, or built-in
/// kernels. No method but those that build can fail: they read the files and report any mistake.
///
/// ```
/// use ocl_dyn::builders::ProgramBuilder;
/// use ocl_dyn::{Context, ErrorKind};
///
/// let context = Context::builder().build()?;
/// let mut builder = ProgramBuilder::new();
/// builder.src("kernel void fill(global int *to) { to[get_global_id(0)] = VALUE; }");
///
/// let error = builder.build(&context).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Build);
/// assert!(error.to_string().contains("VALUE"));
///
/// builder.cmplr_def("VALUE", 7).build(&context)?;
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "a builder does nothing until it builds"]
pub struct ProgramBuilder<'b> {
    pub(super) recipe: Recipe,
    /// The builder owns all that it is given. The lifetime is that of the `ocl` crate's builder.
    borrow: PhantomData<&'b [u8]>,
}

impl<'b> ProgramBuilder<'b> {
    /// An empty builder.
    pub fn new() -> ProgramBuilder<'b> {
        Self::default()
    }

    /// Appends OpenCL C, on a line of its own. All strings come after all files.
    pub fn src<S: Into<String>>(&mut self, src: S) -> &mut Self {
        self.bo(BuildOpt::IncludeRawEof(src.into()))
    }

    /// Appends OpenCL C that messages call `name`, such as the text of `include_str!`. Bytes are
    /// decoded as a file's are.
    pub fn src_named(&mut self, name: impl Into<String>, src: impl AsRef<[u8]>) -> &mut Self {
        self.recipe.strings.push(Text { name: Some(name.into()), bytes: src.as_ref().into() });
        self
    }

    /// Appends a file of OpenCL C, in UTF-8, or in UTF-16 with a byte order mark. A file given
    /// twice is used once.
    ///
    /// `#include "name"` looks beside the file that has the directive, then among the
    /// [headers](Self::header), and then in the [folders](Self::include_dir). The working folder
    /// comes last.
    pub fn src_file<P: Into<PathBuf>>(&mut self, file_path: P) -> &mut Self {
        let path = file_path.into();
        if !self.recipe.files.contains(&path) {
            self.recipe.files.push(path);
        }
        self
    }

    /// Gives the text that `#include "name"` finds, with no file on disk.
    pub fn header(&mut self, name: impl Into<String>, text: impl Into<String>) -> &mut Self {
        self.recipe.headers.push((name.into(), text.into()));
        self
    }

    /// Adds a folder for `#include` to search, after those given with `-I`.
    pub fn include_dir(&mut self, folder: impl Into<PathBuf>) -> &mut Self {
        self.recipe.folders.push(folder.into());
        self
    }

    /// Uses driver binaries, one for each device, in the order of the devices.
    ///
    /// A [`container`](Self::container) is the safe way: it is checked first, and keeps the
    /// kernels' signatures.
    ///
    /// # Safety
    /// Each binary is all that a driver gave for a program, unchanged. A damaged one can crash the
    /// process or give wrong results.
    ///
    /// ```compile_fail,E0133
    /// ocl_dyn::Program::builder().binaries(&[b"any bytes"]);
    /// ```
    pub unsafe fn binaries(&mut self, bins: &[&[u8]]) -> &mut Self {
        self.recipe.binaries = Some(bins.iter().map(|binary| binary.to_vec()).collect());
        self
    }

    /// Uses the binaries of a container, which must have one for each device's model and driver
    /// version.
    pub fn container(&mut self, container: ProgramContainer) -> &mut Self {
        self.recipe.container = Some(container);
        self
    }

    /// Adds a kernel that the devices have built in. Needs OpenCL 1.2.
    pub fn built_in_kernel(&mut self, name: impl Into<String>) -> &mut Self {
        self.recipe.built_in.push(name.into());
        self
    }

    /// Links in an object from [`compile`](Self::compile) or a library from
    /// [`build_library`](Self::build_library).
    ///
    /// A builder needs nothing but these. Needs OpenCL 1.2.
    pub fn link_with(&mut self, object: &Program) -> &mut Self {
        self.recipe.objects.push(object.as_core().clone());
        self
    }

    /// Adds options for the linker, as it takes them. Needs OpenCL 1.2.
    pub fn linker_opt(&mut self, options: impl Into<String>) -> &mut Self {
        self.recipe.linker_options.push(options.into());
        self
    }

    /// Defines the macro `name` as exactly `value`, which is any [`Number`].
    ///
    /// ```
    /// ocl_dyn::Program::builder().define("STEP", 0.1f32).define("SEED", u64::MAX);
    /// ```
    pub fn define(&mut self, name: impl Into<String>, value: impl Into<Number>) -> &mut Self {
        self.bo(BuildOpt::CmplrDefine { ident: name.into(), val: value.into().to_string() })
    }

    /// Defines the macro `name` as `val`. [`define`](Self::define) takes any number.
    pub fn cmplr_def<S: Into<String>>(&mut self, name: S, val: i32) -> &mut Self {
        self.bo(BuildOpt::cmplr_def(name, val))
    }

    /// Adds options as the compiler takes them. Put a value that has spaces in double quotes.
    pub fn cmplr_opt<S: Into<String>>(&mut self, co: S) -> &mut Self {
        self.bo(BuildOpt::CmplrOther(co.into()))
    }

    /// Adds an option or a piece of source.
    pub fn bo(&mut self, bo: BuildOpt) -> &mut Self {
        match bo {
            BuildOpt::IncludeRawEof(text) => {
                self.recipe.strings.push(Text { name: None, bytes: text.into() })
            }
            _ => self.recipe.options.push(bo),
        }
        self
    }

    /// Builds for these devices, which must be in the context. The default is all of the context's.
    pub fn devices<D: Into<DeviceSpecifier>>(&mut self, device_spec: D) -> &mut Self {
        self.recipe.devices = Some(device_spec.into());
        self
    }

    /// What [`devices`](Self::devices) was last given.
    pub fn get_device_spec(&self) -> &Option<DeviceSpecifier> {
        &self.recipe.devices
    }

    /// The compiler options so far.
    pub(crate) fn options_text(&self) -> Result<String> {
        self.recipe.options.iter().try_for_each(BuildOpt::check)?;
        Ok(self.recipe.compiler_options())
    }

    /// Appends OpenCL C that has yet to be decoded.
    pub(crate) fn src_bytes(&mut self, bytes: Vec<u8>) -> &mut Self {
        self.recipe.strings.push(Text { name: None, bytes });
        self
    }

    /// The OpenCL C so far, files included.
    pub(crate) fn source_text(&self) -> Result<String> {
        Ok(self
            .recipe
            .sources(&CompilerOptions::parse(&self.options_text()?)?)?
            .resolve(&Default::default())?
            .text)
    }

    /// Builds an executable program. The error of a failed build has the compiler's log.
    pub fn build(&self, context: &Context) -> Result<Program> {
        self.recipe.make(context, Goal::Executable)
    }

    /// Starts [`build`](Self::build) on another thread, and returns at once.
    ///
    /// The future needs no particular runtime, and the build proceeds whether or not it is polled.
    /// All such builds of a process take turns on one thread, which exists only while there is one
    /// to do. Oclgrind is not thread-safe, so there this call does the build.
    ///
    /// ```
    /// # use ocl_dyn::{Context, Program, Result};
    /// async fn load(context: &Context) -> Result<Program> {
    ///     Program::builder().src_file("kernels.cl").build_async(context).await
    /// }
    /// ```
    pub fn build_async(&self, context: &Context) -> BuildFuture {
        if context.builds_on_calling_thread() {
            return BuildFuture::ready(self.build(context));
        }
        let (recipe, context) = (self.recipe.clone(), context.clone());
        BuildFuture::start(move || {
            let program = recipe.make(&context, Goal::Executable)?;
            // A signature may need the compiler again, and the task must not wait for that.
            for name in program.kernel_names().unwrap_or_default() {
                program.signature(&name);
            }
            Ok(program)
        })
    }

    /// Compiles OpenCL C to an object for [`link_with`](Self::link_with). Needs OpenCL 1.2.
    ///
    /// Given the binaries or the container of an object or a library, it loads that.
    pub fn compile(&self, context: &Context) -> Result<Program> {
        self.recipe.make(context, Goal::Object)
    }

    /// Compiles and links a library for [`link_with`](Self::link_with). Needs OpenCL 1.2.
    pub fn build_library(&self, context: &Context) -> Result<Program> {
        self.recipe.make(context, Goal::Library)
    }
}

impl<'b> From<&ProgramBuilder<'b>> for ProgramBuilder<'b> {
    fn from(builder: &ProgramBuilder<'b>) -> Self {
        builder.clone()
    }
}

impl<'b> From<&mut ProgramBuilder<'b>> for ProgramBuilder<'b> {
    fn from(builder: &mut ProgramBuilder<'b>) -> Self {
        builder.clone()
    }
}
