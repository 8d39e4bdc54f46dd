//! The program's own references to each object.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use ocl_dyn_sys::*;

/// Dead objects are remembered for at least this many calls.
const MEMORY: u64 = 1 << 16;

/// A type of object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Kind {
    pub name: &'static str,
    /// The status for a bad handle of this type.
    pub invalid: cl_int,
}

impl Kind {
    pub const EVENT: Self = Self::new("cl_event", CL_INVALID_EVENT);
    pub const KERNEL: Self = Self::new("cl_kernel", CL_INVALID_KERNEL);
    pub const MEM: Self = Self::new("cl_mem", CL_INVALID_MEM_OBJECT);
    pub const PROGRAM: Self = Self::new("cl_program", CL_INVALID_PROGRAM);
    pub const SAMPLER: Self = Self::new("cl_sampler", CL_INVALID_SAMPLER);
    /// SVM or USM.
    pub const ALLOCATION: Self = Self::new("allocation", CL_INVALID_VALUE);

    const HANDLES: [Self; 10] = [
        Self::EVENT,
        Self::KERNEL,
        Self::MEM,
        Self::PROGRAM,
        Self::SAMPLER,
        Self::new("cl_context", CL_INVALID_CONTEXT),
        Self::new("cl_command_queue", CL_INVALID_COMMAND_QUEUE),
        Self::new("cl_command_buffer_khr", CL_INVALID_COMMAND_BUFFER_KHR),
        Self::new("cl_semaphore_khr", CL_INVALID_SEMAPHORE_KHR),
        Self::new("cl_accelerator_intel", CL_INVALID_ACCELERATOR_INTEL),
    ];

    const fn new(name: &'static str, invalid: cl_int) -> Self {
        Self { name, invalid }
    }

    /// The kind that handles of this C type are.
    pub fn of(ty: &str) -> Option<Self> {
        Self::HANDLES.into_iter().find(|kind| kind.name == ty)
    }
}

#[derive(Debug)]
pub(super) struct Object {
    pub kind: Kind,
    handle: usize,
    pub references: u32,
    /// Tells it from other objects that have had its address.
    pub serial: u64,
    pub made_by: String,
    /// The program was also given it by a query or a callback, and may use it with no reference.
    pub is_lent: bool,
    pub is_exempt: bool,
    /// For a kernel, the handle and serial of each argument that is an object.
    pub arguments: BTreeMap<u64, (usize, u64)>,
    released_at: u64,
}

impl Object {
    pub fn is_dead(&self) -> bool {
        self.references == 0 && !self.is_lent
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:#x}", self.kind.name, self.handle)
    }
}

#[derive(Debug, Default)]
pub(super) struct Objects {
    pub by_handle: HashMap<usize, Object>,
    pub made: u64,
    pub calls: u64,
    pub misuses: u64,
}

impl Objects {
    pub fn get(&mut self, kind: Kind, handle: usize) -> Option<&mut Object> {
        self.by_handle.get_mut(&handle).filter(|object| object.kind == kind)
    }

    pub fn add(&mut self, kind: Kind, handle: usize, made_by: String, is_exempt: bool) {
        // Creating a default device queue again gives the same one, retained.
        if let Some(same) = self.get(kind, handle).filter(|object| object.references > 0) {
            same.references += 1;
            return;
        }
        self.made += 1;
        let object = Object {
            kind,
            handle,
            references: 1,
            serial: self.made,
            made_by,
            is_lent: false,
            is_exempt,
            arguments: BTreeMap::new(),
            released_at: 0,
        };
        self.by_handle.insert(handle, object);
    }

    pub fn release(&mut self, kind: Kind, handle: usize) {
        let now = self.calls;
        if let Some(object) = self.get(kind, handle) {
            object.references = object.references.saturating_sub(1);
            object.released_at = now;
        }
    }

    /// Counts a call, and now and then forgets the objects that died long ago.
    pub fn tick(&mut self) {
        self.calls += 1;
        if self.calls.is_multiple_of(MEMORY) {
            let limit = self.calls - MEMORY;
            self.by_handle.retain(|_, object| !object.is_dead() || object.released_at >= limit);
        }
    }

    /// What the program still holds, the oldest first.
    pub fn leaked(&self) -> Vec<&Object> {
        let objects = self.by_handle.values();
        let mut leaked: Vec<_> =
            objects.filter(|object| object.references > 0 && !object.is_exempt).collect();
        leaked.sort_by_key(|object| object.serial);
        leaked
    }
}
