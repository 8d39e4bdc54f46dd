//! Making kernels.

use std::borrow::Cow;

use super::cmd::wrong_count;
use super::sizes::WorkSizes;
use super::{ArgValConverter, Kernel, LocalMem};
use crate::core::{self, OwnedArg};
use crate::{Error, OclPrm, Program, Queue, Result, SpatialDims};

const CALL: &str = "KernelBuilder::build";

/// Makes a [`Kernel`]. It needs a program, a name, and one argument for each parameter, in order.
#[derive(Clone, Debug, Default)]
#[must_use = "nothing is made until `build`"]
pub struct KernelBuilder<'b> {
    program: Option<&'b Program>,
    name: Option<String>,
    queue: Option<Queue>,
    sizes: WorkSizes,
    args: Vec<OwnedArg>,
    names: Vec<(Cow<'static, str>, u32)>,
    deferred: bool,
    unchecked: bool,
}

impl<'b> KernelBuilder<'b> {
    /// The same as [`Kernel::builder`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the program that has the kernel.
    pub fn program(&mut self, program: &'b Program) -> &mut Self {
        self.program = Some(program);
        self
    }

    /// Sets the name of the kernel.
    pub fn name<S: Into<String>>(&mut self, name: S) -> &mut Self {
        self.name = Some(name.into());
        self
    }

    /// Sets the default queue.
    pub fn queue(&mut self, queue: Queue) -> &mut Self {
        self.queue = Some(queue);
        self
    }

    /// Sets the default number of the first work-item.
    pub fn global_work_offset<D: Into<SpatialDims>>(&mut self, offset: D) -> &mut Self {
        self.sizes.offset = offset.into();
        self
    }

    /// Sets the default number of work-items.
    pub fn global_work_size<D: Into<SpatialDims>>(&mut self, size: D) -> &mut Self {
        self.sizes.global = size.into();
        self
    }

    /// Sets the default size of a work-group, which the driver chooses otherwise.
    pub fn local_work_size<D: Into<SpatialDims>>(&mut self, size: D) -> &mut Self {
        self.sizes.local = size.into();
        self
    }

    /// Adds the next argument. See [`ArgValConverter`] for what it can be.
    ///
    /// `None` for a buffer is a null pointer. `None` for an image must be replaced before a launch.
    pub fn arg<T: OclPrm, A: Into<ArgValConverter<'b, T>>>(&mut self, arg: A) -> &mut Self {
        self.args.push(arg.into().into_owned());
        self
    }

    /// Adds the next argument, under a name for [`Kernel::set_arg`]. The name cannot be that of
    /// another parameter.
    pub fn arg_named<T, S, A>(&mut self, name: S, arg: A) -> &mut Self
    where
        S: Into<Cow<'static, str>>,
        T: OclPrm,
        A: Into<ArgValConverter<'b, T>>,
    {
        self.names.insert(0, (name.into(), self.args.len() as u32));
        self.arg(arg)
    }

    /// Adds local memory for `len` elements as the next argument.
    pub fn arg_local<T: OclPrm>(&mut self, len: usize) -> &mut Self {
        self.arg(LocalMem::<T>::new(len))
    }

    /// Lets the arguments that are not given here come later, from [`Kernel::launch`] or
    /// [`Kernel::set_arg`].
    pub fn defer_args(&mut self) -> &mut Self {
        self.deferred = true;
        self
    }

    /// Does not check arguments against the signature, now or later.
    ///
    /// # Safety
    /// At each launch, every argument is of the kind and size of its parameter.
    pub unsafe fn disable_arg_type_check(&mut self) -> &mut Self {
        self.unchecked = true;
        self
    }

    /// Makes the kernel.
    pub fn build(&self) -> Result<Kernel> {
        let program = self.program.ok_or_else(|| Error::invalid(CALL, "give it a `program`"))?;
        let name = self.name.as_ref().ok_or_else(|| Error::invalid(CALL, "give it a `name`"))?;
        let mut kernel = Kernel::from(core::Kernel::new(program, name)?);
        let (given, expected) = (self.args.len(), kernel.arg_count);
        if given > expected || (given < expected && !self.deferred) {
            return Err(wrong_count(name, expected, given));
        }
        self.check_names(&kernel)?;
        let mut guard = kernel.lock();
        if self.unchecked {
            guard.disable_checks();
        }
        (0..).zip(&self.args).try_for_each(|(index, arg)| guard.set_arg(index, arg.as_arg()))?;
        drop(guard);
        (kernel.queue, kernel.names) = (self.queue.clone(), self.names.clone());
        kernel.resize(self.sizes);
        Ok(kernel)
    }

    /// Refuses an argument under the name of another parameter: it is in the wrong place.
    fn check_names(&self, kernel: &Kernel) -> Result<()> {
        let Some(signature) = kernel.signature() else { return Ok(()) };
        for (name, index) in &self.names {
            let own = signature.params.iter().position(|it| it.name.as_deref() == Some(name));
            if let Some(own) = own.filter(|&own| own != *index as usize) {
                let (kernel, param) = (&signature.name, &signature.params[*index as usize]);
                let problem = format!(
                    "the argument named {name:?} is in the place of parameter {index} (`{param}`), \
                     and `{name}` is parameter {own} of the kernel `{kernel}`; give \
                     arguments in order"
                );
                return Err(Error::invalid(CALL, problem));
            }
        }
        Ok(())
    }
}
