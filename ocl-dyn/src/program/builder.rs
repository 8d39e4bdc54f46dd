//! What a program is to be made from.

use std::marker::PhantomData;
use std::path::PathBuf;

use super::build::{Goal, Recipe};
use super::{BuildFuture, BuildOpt, Program, ProgramContainer, source};
use crate::core::ContextInternals;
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

    /// Appends a file of OpenCL C, in UTF-8, UTF-16 or Latin-1. A file given twice is used once.
    ///
    /// `#include` also searches the file's folder, after those given as options.
    pub fn src_file<P: Into<PathBuf>>(&mut self, file_path: P) -> &mut Self {
        let path = file_path.into();
        if !self.recipe.files.contains(&path) {
            self.recipe.files.push(path);
        }
        self
    }

    /// Gives the text that `#include "name"` finds, with no file on disk. Needs OpenCL 1.2.
    pub fn header(&mut self, name: impl Into<String>, text: impl Into<String>) -> &mut Self {
        self.recipe.headers.push((name.into(), text.into()));
        self
    }

    /// Uses driver binaries, one for each device, in the order of the devices.
    ///
    /// The bytes go to the driver on your word: a damaged binary can crash the process or give
    /// wrong results. A [`container`](Self::container) is checked first, and keeps the kernels'
    /// signatures.
    pub fn binaries(&mut self, bins: &[&[u8]]) -> &mut Self {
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

    /// Defines the macro `name` as `val`.
    pub fn cmplr_def<S: Into<String>>(&mut self, name: S, val: i32) -> &mut Self {
        self.bo(BuildOpt::cmplr_def(name, val))
    }

    /// Adds options as the compiler takes them. Put a value that has spaces in double quotes.
    pub fn cmplr_opt<S: Into<String>>(&mut self, co: S) -> &mut Self {
        self.bo(BuildOpt::CmplrOther(co.into()))
    }

    /// Adds an option or a piece of source.
    pub fn bo(&mut self, bo: BuildOpt) -> &mut Self {
        self.recipe.options.push(bo);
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
    pub(crate) fn options_text(&self) -> String {
        self.recipe.compiler_options()
    }

    /// The OpenCL C so far, files included.
    pub(crate) fn source_text(&self) -> Result<String> {
        source::join(&self.recipe.read_sources()?)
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
        BuildFuture::start(move || recipe.make(&context, Goal::Executable))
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
