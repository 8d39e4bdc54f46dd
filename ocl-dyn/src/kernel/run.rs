//! The safe launches of checked kernels.

use super::{Kernel, KernelArgs, KernelCmd};
use crate::future::started;
use crate::{Event, Result};

impl Kernel {
    /// Enqueues a [checked](crate::builders::ProgramBuilder::checked) kernel with the arguments that it
    /// has, on its default queue. For any other kernel this is an error.
    ///
    /// The kernel cannot leave its memory. If it tries, a [`KernelFault`](crate::KernelFault) comes from
    /// the next wait for the launch, for its queue, or for anything that depends on what it writes.
    ///
    /// ```
    /// let source = "kernel void scale(global float* x, float by) { x[get_global_id(0)] *= by; }";
    /// let pro_que = ocl_dyn::ProQue::builder().src(source).checked().dims(1000).build()?;
    /// let x = pro_que.create_buffer::<f32>()?;
    /// let kernel = pro_que.kernel_builder("scale").arg(&x).arg(10f32).build()?;
    ///
    /// kernel.cmd().global_work_size(1024).run()?;
    /// assert_eq!(x.to_vec().unwrap_err().kernel_fault().unwrap().len, Some(1000));
    /// # Ok::<(), ocl_dyn::Error>(())
    /// ```
    pub fn run(&self) -> Result<()> {
        self.cmd().run()
    }

    /// Sets all arguments from a tuple and [runs](Self::run) the kernel. No other thread comes in between.
    pub fn run_with<Elements, Args: KernelArgs<Elements>>(&self, args: Args) -> Result<()> {
        self.cmd().run_with(args)
    }

    /// Like [`run`](Self::run), and returns the launch's event, which is a future.
    pub fn run_async(&self) -> Result<Event> {
        self.cmd().run_async()
    }

    /// Like [`run_with`](Self::run_with), and returns the launch's event, which is a future.
    pub fn run_with_async<Elements, Args: KernelArgs<Elements>>(
        &self,
        args: Args,
    ) -> Result<Event> {
        self.cmd().run_with_async(args)
    }
}

impl KernelCmd<'_> {
    /// Enqueues a checked kernel with the arguments that it has, as [`Kernel::run`] does.
    pub fn run(self) -> Result<()> {
        self.run_checked(())
    }

    /// Sets all arguments and enqueues a checked kernel, as [`Kernel::run_with`] does.
    pub fn run_with<Elements, Args: KernelArgs<Elements>>(self, args: Args) -> Result<()> {
        self.kernel.check_count(Args::COUNT)?;
        self.run_checked(args)
    }

    /// Like [`run`](Self::run), and returns the launch's event. This replaces [`enew`](Self::enew).
    pub fn run_async(self) -> Result<Event> {
        started(|event| self.enew(event).run())
    }

    /// Like [`run_with`](Self::run_with), and returns the launch's event. This replaces
    /// [`enew`](Self::enew).
    pub fn run_with_async<Elements, Args: KernelArgs<Elements>>(self, args: Args) -> Result<Event> {
        started(|event| self.enew(event).run_with(args))
    }

    fn run_checked<Elements>(self, args: impl KernelArgs<Elements>) -> Result<()> {
        self.with_arguments(args, |guard, on, range| guard.run(on, range))
    }
}
