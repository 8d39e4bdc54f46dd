//! A kernel.

use std::borrow::Cow;

use std::ops::Deref;

use super::sizes::WorkSizes;
use super::{ArgIdxSpecifier, ArgValConverter, KernelArgs, KernelBuilder, KernelCmd};
use crate::core::{self, ArgVal, NdRange};
use crate::{Error, OclPrm, Queue, Result, SpatialDims};

/// A kernel, its arguments, and the queue and sizes that it is launched with by default.
///
/// It keeps its arguments alive, and checks each against its parameter wherever a
/// [signature](core::Kernel::signature) is known. Threads can share it: [`launch`](Self::launch) sets
/// the arguments and enqueues in one step. It is not `Clone`: put it in an `Arc` to share its
/// arguments, or call [`try_clone`](Self::try_clone) for separate ones.
///
/// ```
/// let source = "kernel void add(global int* data, int step) { data[get_global_id(0)] += step; }";
/// let pro_que = ocl_dyn::ProQue::builder().src(source).dims(3).build()?;
/// let data = pro_que.create_buffer::<i32>()?;
/// let kernel = pro_que.kernel_builder("add").arg(&data).arg(1).build()?;
///
/// // SAFETY: each work-item uses its own element of `data`.
/// unsafe { kernel.enq()? };
/// // SAFETY: as above.
/// unsafe { kernel.launch((&data, 10))? };
/// assert_eq!(data.to_vec()?, [11, 11, 11]);
/// assert!(kernel.set_arg(1, 0.5).is_err());
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
///
/// A kernel that is not [checked](Self::run) can do anything to memory, so safe code cannot launch it:
///
/// ```compile_fail,E0133
/// fn run(kernel: &ocl_dyn::Kernel) -> ocl_dyn::Result<()> {
///     kernel.enq()
/// }
/// ```
#[derive(Debug)]
pub struct Kernel {
    core: core::Kernel,
    pub(super) arg_count: usize,
    pub(super) queue: Option<Queue>,
    pub(super) sizes: WorkSizes,
    /// `sizes` as checked, if they are complete and valid.
    pub(super) range: Option<NdRange>,
    pub(super) names: Vec<(Cow<'static, str>, u32)>,
}

impl Kernel {
    /// A builder, which needs a program, a name and the arguments.
    pub fn builder<'p>() -> KernelBuilder<'p> {
        KernelBuilder::new()
    }

    /// Shares a kernel that other code made, by adding a reference. Its arguments count as unset.
    ///
    /// # Safety
    /// As for [`core::Kernel::from_raw_copied_ptr`].
    pub unsafe fn retain_raw(raw: crate::ffi::cl_kernel) -> Result<Self> {
        // SAFETY: the caller makes the same promise.
        Ok(unsafe { core::Kernel::from_raw_copied_ptr(raw) }?.into())
    }

    /// A kernel that starts with the same arguments and defaults, and has its own from then on.
    pub fn try_clone(&self) -> Result<Self> {
        let (queue, names) = (self.queue.clone(), self.names.clone());
        Ok(Self { core: self.core.try_clone()?, queue, names, ..*self })
    }

    /// Sets one argument, by position or by name. After an error the old one stays.
    #[inline(always)]
    pub fn set_arg<'a, 'n, T, I, A>(&self, index: I, arg: A) -> Result<()>
    where
        T: OclPrm,
        I: Into<ArgIdxSpecifier<'n>>,
        A: Into<ArgValConverter<'a, T>>,
    {
        let index = match index.into() {
            ArgIdxSpecifier::Uint(index) => index,
            ArgIdxSpecifier::Str(name) => {
                self.named_arg_idx(&name).ok_or_else(|| self.no_arg(&name))?
            }
        };
        Ok(arg.into().set(
            #[inline(always)]
            || self.core.lock(),
            index,
        )?)
    }

    /// Sets all arguments from a tuple, as [`launch`](Self::launch) does, and enqueues nothing.
    pub fn set_args<Elements, Args: KernelArgs<Elements>>(&self, args: Args) -> Result<()> {
        self.check_count(Args::COUNT)?;
        Ok(args.set_all(&mut self.core.lock())?)
    }

    /// Hands one argument to the driver, whatever the signature says.
    ///
    /// # Safety
    /// The parameter takes this kind of argument.
    pub unsafe fn set_arg_unchecked(&self, index: u32, arg: ArgVal<'_>) -> Result<()> {
        // SAFETY: the caller makes the same promise.
        Ok(unsafe { self.core.lock().set_arg_unchecked(index, arg) }?)
    }

    /// The position of the argument that the builder, or else the signature, gives this name.
    pub fn named_arg_idx(&self, name: &str) -> Option<u32> {
        self.arg_names().find(|(known, _)| *known == name).map(|(_, index)| index)
    }

    fn arg_names(&self) -> impl Iterator<Item = (&str, u32)> {
        let params = self.signature().into_iter().flat_map(|it| it.params.iter().zip(0..));
        let declared = params.filter_map(|(param, index)| Some((param.name.as_deref()?, index)));
        self.names.iter().map(|(name, index)| (&**name, *index)).chain(declared)
    }

    #[cold]
    fn no_arg(&self, name: &str) -> Error {
        let known: Vec<_> = self.arg_names().map(|(name, _)| name).collect();
        let problem = format!("no argument is named {name:?}; the known names are {known:?}");
        Error::invalid(format_args!("the kernel `{}`", self.function_name()), problem)
    }

    /// Starts a launch with other sizes, another queue, or events.
    #[inline(always)]
    pub fn cmd(&self) -> KernelCmd<'_> {
        KernelCmd::new(self)
    }

    /// Enqueues the kernel with the arguments that it has, on its default queue.
    ///
    /// # Safety
    /// - For these arguments and sizes, the kernel stays inside its memory and has no other
    ///   undefined behaviour. On some devices it runs in this process.
    /// - It does not write through a `const` or `constant` parameter, or to a read-only buffer.
    /// - Each argument that could not be checked is of the kind and size of its parameter.
    #[inline(always)]
    pub unsafe fn enq(&self) -> Result<()> {
        // SAFETY: the caller makes the same promise.
        unsafe { self.launch_plainly(self.queue.as_ref().map(Queue::as_ref), None, ()) }
    }

    /// Sets all arguments from a tuple and enqueues the kernel. No other thread comes in between.
    ///
    /// If one argument is refused, nothing is enqueued, and those before it stay set.
    ///
    /// # Safety
    /// As for [`enq`](Self::enq).
    #[inline(always)]
    pub unsafe fn launch<Elements, Args: KernelArgs<Elements>>(&self, args: Args) -> Result<()> {
        self.check_count(Args::COUNT)?;
        // SAFETY: the caller makes the same promise.
        unsafe { self.launch_plainly(self.queue.as_ref().map(Queue::as_ref), None, args) }
    }

    /// The queue that it is launched on unless the command is given another.
    #[inline(always)]
    pub fn default_queue(&self) -> Option<&Queue> {
        self.queue.as_ref()
    }

    /// Changes the default queue.
    pub fn set_default_queue(&mut self, queue: Queue) -> &mut Self {
        self.queue = Some(queue);
        self
    }

    /// The number of the first work-item, unless the command is given another.
    pub fn default_global_work_offset(&self) -> SpatialDims {
        self.sizes.offset
    }

    /// The number of work-items, unless the command is given another.
    pub fn default_global_work_size(&self) -> SpatialDims {
        self.sizes.global
    }

    /// The size of a work-group, unless the command is given another.
    pub fn default_local_work_size(&self) -> SpatialDims {
        self.sizes.local
    }

    /// Changes the default offset.
    pub fn set_default_global_work_offset(&mut self, offset: SpatialDims) -> &mut Self {
        self.resize(WorkSizes { offset, ..self.sizes })
    }

    /// Changes the default number of work-items.
    pub fn set_default_global_work_size(&mut self, global: SpatialDims) -> &mut Self {
        self.resize(WorkSizes { global, ..self.sizes })
    }

    /// Changes the default size of a work-group.
    pub fn set_default_local_work_size(&mut self, local: SpatialDims) -> &mut Self {
        self.resize(WorkSizes { local, ..self.sizes })
    }

    pub(super) fn resize(&mut self, sizes: WorkSizes) -> &mut Self {
        (self.sizes, self.range) = (sizes, sizes.range(self.function_name()).ok());
        self
    }

    /// The context that it belongs to.
    pub fn context(&self) -> crate::Context {
        self.as_core().context().clone().into()
    }

    /// The handle of [`core`] that this wraps.
    #[inline(always)]
    pub fn as_core(&self) -> &core::Kernel {
        &self.core
    }
}

/// With no default queue or sizes.
impl From<core::Kernel> for Kernel {
    fn from(core: core::Kernel) -> Self {
        let arg_count = core.lock().arg_count();
        Self {
            core,
            arg_count,
            queue: None,
            sizes: WorkSizes::default(),
            range: None,
            names: Vec::new(),
        }
    }
}

impl Deref for Kernel {
    type Target = core::Kernel;

    #[inline(always)]
    fn deref(&self) -> &core::Kernel {
        &self.core
    }
}
