//! Objects and their reference counts.

use opencl_sys::*;

use crate::answer::{self, Answer, Answers};
use crate::api::{CommandBuffer, Context, Kernel, Memory, Program, Queue};
use crate::config::Version;
use crate::driver::{Driver, Result};
use crate::functions::Function;
use crate::schedule::{Callback, Event};

/// How many objects must die before the address of a dead one is given out again.
const QUARANTINE: usize = 1 << 14;

/// The address of a cell that holds the address of an ICD table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub(crate) struct Handle(pub usize);

impl Handle {
    pub const NULL: Self = Self(0);
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident: $invalid:ident, $count_query:expr;)*) => {
        /// A kind of object.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[allow(missing_docs)]
        pub enum Kind { $($(#[$doc])* $kind,)* }

        impl Kind {
            fn invalid(self) -> i32 {
                match self { $(Self::$kind => $invalid,)* }
            }

            fn count_query(self) -> Option<u32> {
                match self { $(Self::$kind => $count_query,)* }
            }
        }
    };
}

kinds! {
    Platform: CL_INVALID_PLATFORM, None;
    Device: CL_INVALID_DEVICE, Some(CL_DEVICE_REFERENCE_COUNT);
    Context: CL_INVALID_CONTEXT, Some(CL_CONTEXT_REFERENCE_COUNT);
    Queue: CL_INVALID_COMMAND_QUEUE, Some(CL_QUEUE_REFERENCE_COUNT);
    /// A buffer, an image or a pipe.
    Memory: CL_INVALID_MEM_OBJECT, Some(CL_MEM_REFERENCE_COUNT);
    /// An SVM or USM allocation.
    Pointer: CL_INVALID_VALUE, None;
    Sampler: CL_INVALID_SAMPLER, Some(CL_SAMPLER_REFERENCE_COUNT);
    Program: CL_INVALID_PROGRAM, Some(CL_PROGRAM_REFERENCE_COUNT);
    Kernel: CL_INVALID_KERNEL, Some(CL_KERNEL_REFERENCE_COUNT);
    Event: CL_INVALID_EVENT, Some(CL_EVENT_REFERENCE_COUNT);
    CommandBuffer: CL_INVALID_COMMAND_BUFFER_KHR, Some(CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR);
}

macro_rules! bodies {
    ($($body:ident: $getter:ident, $peek:ident;)*) => {
        /// The state that only one kind of object has.
        pub(crate) enum Body { None, $($body($body),)* }

        impl Driver {$(
            /// The state behind a handle that the caller gave.
            pub(crate) fn $getter(&mut self, handle: Handle) -> Result<&mut $body> {
                self.get(handle, Kind::$body)?;
                Ok(self.$peek(handle))
            }

            /// The state behind a handle that is known to be good.
            pub(crate) fn $peek(&mut self, handle: Handle) -> &mut $body {
                match &mut self.held(handle).body {
                    Body::$body(body) => body,
                    _ => unreachable!("{handle:?} is not a {}", stringify!($body)),
                }
            }
        )*}
    };
}

bodies! {
    Context: context, held_context;
    Queue: queue, held_queue;
    Memory: memory, held_memory;
    Program: program, held_program;
    Kernel: kernel, held_kernel;
    Event: event, held_event;
    CommandBuffer: command_buffer, held_command_buffer;
}

pub(crate) struct Object {
    pub kind: Kind,
    pub made_by: Function,
    /// The caller's references.
    pub references: u32,
    /// References from other objects and from commands.
    pub holds: u32,
    /// Whether the caller was given the handle again, so that it may use it without a reference.
    pub lent: bool,
    pub parents: Vec<Handle>,
    pub platform: usize,
    pub context: Handle,
    pub answers: Answers,
    pub destructors: Vec<Callback>,
    pub body: Body,
}

/// Queries that are younger than the function that takes them.
const LATER_QUERIES: [(u32, Version); 9] = [
    (CL_CONTEXT_NUM_DEVICES, (1, 1)),
    (CL_PROGRAM_NUM_KERNELS, (1, 2)),
    (CL_PROGRAM_KERNEL_NAMES, (1, 2)),
    (CL_IMAGE_ARRAY_SIZE, (1, 2)),
    (CL_MEM_USES_SVM_POINTER, (2, 0)),
    (CL_QUEUE_DEVICE_DEFAULT, (2, 1)),
    (CL_MEM_PROPERTIES, (3, 0)),
    (CL_QUEUE_PROPERTIES_ARRAY, (3, 0)),
    (CL_SAMPLER_PROPERTIES, (3, 0)),
];

impl Driver {
    /// Makes an object with one reference. It keeps its parents alive, and shares the platform and
    /// context of the first.
    pub(crate) fn create(
        &mut self,
        kind: Kind,
        parents: &[Handle],
        answers: Answers,
        body: Body,
    ) -> Handle {
        let first = parents.first().map(|parent| &self.objects[parent]);
        let (platform, context) =
            first.map_or((self.platforms.len(), Handle::NULL), |p| (p.platform, p.context));
        let reused = (self.graves.len() > QUARANTINE).then(|| self.graves.pop_front()).flatten();
        let cell =
            reused.map_or_else(|| Box::into_raw(Box::new(0usize)), |dead| dead.0 as *mut usize);
        // SAFETY: cells come from `Box::into_raw` above and are never freed.
        unsafe { cell.write(self.icd_tables[platform].as_ptr() as usize) };
        let handle = Handle(cell as usize);
        parents.iter().for_each(|parent| self.hold(*parent));
        let object = Object {
            kind,
            made_by: self.current,
            references: 1,
            holds: 0,
            lent: false,
            parents: parents.to_vec(),
            platform,
            context: if kind == Kind::Context { handle } else { context },
            answers,
            destructors: Vec::new(),
            body,
        };
        self.objects.insert(handle, object);
        handle
    }

    /// The object behind a handle that the caller gave. Any but a live one is a fault.
    pub(crate) fn get(&mut self, handle: Handle, kind: Kind) -> Result<&mut Object> {
        match self.objects.get(&handle) {
            Some(object) if object.kind != kind => {
                self.fault(format!("{handle:x?} is no {kind:?}"))
            }
            Some(object) if object.references > 0 || object.lent => return Ok(self.held(handle)),
            _ if handle == Handle::NULL => {}
            _ => self.fault(format!("the {kind:?} {handle:x?} is dead")),
        }
        Err(kind.invalid())
    }

    pub(crate) fn held(&mut self, handle: Handle) -> &mut Object {
        self.objects.get_mut(&handle).expect("a held object")
    }

    pub(crate) fn hold(&mut self, handle: Handle) {
        self.held(handle).holds += 1;
    }

    pub(crate) fn unhold(&mut self, handle: Handle) {
        self.held(handle).holds -= 1;
        self.collect(handle);
    }

    pub(crate) fn retain(&mut self, handle: Handle, kind: Kind) -> Result {
        self.get(handle, kind)?.references += 1;
        Ok(())
    }

    pub(crate) fn release(&mut self, handle: Handle, kind: Kind) -> Result {
        let object = self.get(handle, kind)?;
        let context = object.context;
        let Some(left) = object.references.checked_sub(1) else {
            self.fault(format!("the {kind:?} {handle:x?} is released once too often"));
            return Err(kind.invalid());
        };
        object.references = left;
        if !matches!(kind, Kind::Event | Kind::Pointer) && self.waits_on_user_event(context) {
            self.fault(format!(
                "a {kind:?} is released while a command waits on an unset user event"
            ));
        }
        self.collect(handle);
        Ok(())
    }

    /// Destroys the object if nothing refers to it.
    fn collect(&mut self, handle: Handle) {
        let object = self.held(handle);
        if object.references > 0 || object.holds > 0 {
            return;
        }
        let object = self.objects.remove(&handle).expect("found above");
        self.graves.push_back(handle);
        if let Body::Memory(memory) = &object.body {
            self.memory_used -= memory.owned_bytes();
        }
        self.due.extend(object.destructors.into_iter().rev());
        object.parents.into_iter().for_each(|parent| self.unhold(parent));
    }

    /// Answers a query from the object's table, or from `changing`.
    pub(crate) fn info(
        &mut self,
        handle: Handle,
        kind: Kind,
        query: u32,
        changing: Answers,
    ) -> Result<Vec<u8>> {
        let platform = self.get(handle, kind)?.platform;
        let version = self.platforms[platform].config.version;
        if LATER_QUERIES.iter().any(|row| row.0 == query && row.1 > version) {
            return Err(CL_INVALID_VALUE);
        }
        let object = self.held(handle);
        if kind.count_query() == Some(query) {
            return Ok(object.references.encode());
        }
        let bytes =
            answer::find(&changing, query).or_else(|_| answer::find(&object.answers, query))?;
        let named = bytes.as_slice().try_into().map(|word| Handle(usize::from_ne_bytes(word)));
        if let Some(object) = named.ok().and_then(|handle| self.objects.get_mut(&handle)) {
            object.lent = true;
        }
        Ok(bytes)
    }

    /// Whether a device of the context gives a non-zero answer to `query`.
    pub(crate) fn some_device_has(&mut self, context: Handle, query: u32) -> Result<bool> {
        let devices = self.context(context)?.devices.clone();
        let answers =
            devices.iter().filter_map(|d| answer::find(&self.objects[d].answers, query).ok());
        Ok(answers.flatten().any(|byte| byte != 0))
    }
}
