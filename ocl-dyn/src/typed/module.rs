//! Building the module that bindings embed.

use std::collections::BTreeMap;

use ocl_dyn_spirv::SpecValue;

use crate::builders::ProgramBuilder;
use crate::enums::{KernelWorkGroupInfo, KernelWorkGroupInfoResult};
use crate::program::Checking;
use crate::{Kernel, Program, Queue, Result};

/// A SPIR-V module, and how to build it.
#[derive(Clone, Debug)]
#[must_use = "nothing is made until `load`"]
pub struct Module<'m> {
    bytes: &'m [u8],
    constants: BTreeMap<u32, SpecValue>,
    checking: Checking,
}

impl<'m> Module<'m> {
    /// A module whose kernels can all be checked.
    pub fn checked(bytes: &'m [u8]) -> Self {
        Self { bytes, constants: BTreeMap::new(), checking: Checking::All }
    }

    /// A module of which only some kernels can be checked.
    pub fn partly_checked(bytes: &'m [u8]) -> Self {
        Self { checking: Checking::Known, ..Self::checked(bytes) }
    }

    /// A module of which no kernel can be checked.
    pub fn unchecked(bytes: &'m [u8]) -> Self {
        Self { checking: Checking::None, ..Self::checked(bytes) }
    }

    /// Sets the specialization constant whose `SpecId` is `id`.
    pub fn constant(mut self, id: u32, value: impl Into<SpecValue>) -> Self {
        self.constants.insert(id, value.into());
        self
    }

    /// Builds the module for the device of `queue`, or takes it from the program cache.
    pub fn load(self, queue: &Queue) -> Result<Loaded> {
        let mut builder = ProgramBuilder::embedded(self.bytes, self.constants, self.checking);
        let program = builder.devices(queue.device()).build(&queue.context())?;
        Ok(Loaded { program, queue: queue.clone() })
    }
}

/// A module that has been built for a queue.
#[derive(Clone, Debug)]
pub struct Loaded {
    program: Program,
    queue: Queue,
}

impl Loaded {
    /// The kernel `name`, with the queue and any work-group size that it requires as its defaults.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let mut builder = Kernel::builder();
        builder.program(&self.program).name(name).queue(self.queue.clone()).defer_args();
        let mut kernel = builder.build()?;
        if let KernelWorkGroupInfoResult::CompileWorkGroupSize(size) =
            kernel.wg_info(self.queue.device(), KernelWorkGroupInfo::CompileWorkGroupSize)?
            && size[0] != 0
        {
            kernel.set_default_local_work_size(size.into());
        }
        Ok(kernel)
    }
}
