//! The `leaks` layer.

mod arguments;
mod objects;
mod roles;

use std::cell::Cell;
use std::env;
use std::io::Write;
use std::time::Duration;

use ocl_dyn_sys::layer::{Call, Layer, Outcome, Overrides, internal, status_name};
use ocl_dyn_sys::*;

use crate::lock::Mutex;
use crate::sink::Sink;
use crate::thread;
use objects::{Kind, Object, Objects};

/// At exit, other threads get this long to make another call, so many times over.
const GRACE: (Duration, u32) = (Duration::from_millis(50), 20);

thread_local! {
    static EXEMPT: Cell<bool> = const { Cell::new(false) };
}

/// Reports the objects that are still alive at exit, and each release or use of a dead one.
///
/// It counts the program's own references to every kind of object but devices, and SVM and USM
/// allocations too. A call on a dead object fails with the status for a bad handle, and does not
/// reach the driver.
///
/// ```standalone_crate
/// use ocl_dyn_debug_layers::Leaks;
/// use ocl_dyn_sys::layer;
///
/// layer::install(Leaks::new(std::io::stderr()))?;
/// # Ok::<(), ocl_dyn_sys::loading::SetupError>(())
/// ```
#[derive(Debug)]
pub struct Leaks {
    sink: Sink,
    objects: Mutex<Objects>,
}

/// What is wrong with a call, and the status that it fails with.
type Misuse = (String, cl_int);

impl Leaks {
    /// A check whose findings go to `output`.
    pub fn new(output: impl Write + Send + 'static) -> Self {
        Self { sink: Sink::new(output), objects: Mutex::default() }
    }

    /// Runs `work`. The objects that it makes on this thread may live to the end, as those in a
    /// `static` do. It has no effect on a layer that comes from `OPENCL_LAYERS`.
    pub fn exempt<T>(work: impl FnOnce() -> T) -> T {
        internal::with_value(&EXEMPT, true, work)
    }

    /// Checks the call, and counts its release before the driver can give the address to another.
    fn admit(&self, call: &Call) -> Result<(), Misuse> {
        let used = roles::used(call);
        let mut objects = self.objects.lock();
        objects.tick();
        let released = roles::released(call);
        if let Some((kind, handle)) = released {
            refuse(
                "release of",
                objects.get(kind, handle).filter(|object| object.references == 0),
            )?;
        }
        for (kind, handle) in used {
            refuse("use of", objects.get(kind, handle).filter(|object| object.is_dead()))?;
        }
        arguments::check(&mut objects, call)?;

        if let Some((kind, handle)) = released {
            objects.release(kind, handle);
        } else if roles::has_callback(call) {
            expect_callback(&mut objects, call);
        }
        Ok(())
    }

    fn wait_for_other_threads(&self) {
        for _ in 0..GRACE.1 {
            let calls = match self.objects.lock() {
                objects if objects.leaked().is_empty() => return,
                objects => objects.calls,
            };
            std::thread::sleep(GRACE.0);
            if self.objects.lock().calls == calls {
                return;
            }
        }
    }
}

fn refuse(action: &str, dead: Option<&mut Object>) -> Result<(), Misuse> {
    match dead {
        Some(object) => Err((
            format!("{action} dead {object}, made by {}", object.made_by),
            object.kind.invalid,
        )),
        None => Ok(()),
    }
}

fn expect_callback(objects: &mut Objects, call: &Call) {
    if call.function() == Function::clLinkProgram {
        // The callback may get the new program before we do, at the address of a dead one.
        objects.by_handle.retain(|_, object| object.kind != Kind::PROGRAM || !object.is_dead());
    } else if let Some((kind @ (Kind::EVENT | Kind::PROGRAM), handle)) = roles::receiver(call)
        && let Some(object) = objects.get(kind, handle)
    {
        object.is_lent = true;
    }
}

impl Layer for Leaks {
    fn name(&self) -> &str {
        "leaks"
    }

    fn overrides(&self) -> Option<&dyn Overrides> {
        Some(self)
    }

    fn after(&self, _: &Call, outcome: &Outcome) {
        let made = roles::made(outcome);
        let made_by =
            (!made.is_empty()).then(|| format!("{} on {}", outcome.call(), thread::describe()));
        let mut objects = self.objects.lock();
        for (kind, handle) in made {
            objects.add(kind, handle, made_by.clone().unwrap_or_default(), EXEMPT.get());
        }
        if let Some(object) =
            roles::retained(outcome).and_then(|(kind, handle)| objects.get(kind, handle))
        {
            object.references += 1;
        }
        for pointer in roles::freed_later(outcome) {
            objects.release(Kind::ALLOCATION, pointer);
        }
        if let Some(object) =
            roles::lent(outcome).and_then(|handle| objects.by_handle.get_mut(&handle))
        {
            object.is_lent = true;
        }
        arguments::note(&mut objects, outcome);
    }

    fn finish(&self) {
        self.wait_for_other_threads();
        let objects = self.objects.lock();
        let leaked = objects.leaked();
        for object in &leaked {
            self.sink.line(format_args!(
                "leaks: {object} is alive at exit with reference count {}, made by {}",
                object.references, object.made_by
            ));
        }
        let command: Vec<_> =
            env::args_os().map(|word| word.to_string_lossy().replace('\n', " ")).collect();
        self.sink.line(format_args!(
            "leaks: {} alive at exit, {} misused, of {} objects ({})",
            leaked.len(),
            objects.misuses,
            objects.made,
            command.join(" ")
        ));
        self.sink.flush();
    }
}

// SAFETY: a call either goes on unchanged, or fails with no effect.
unsafe impl Overrides for Leaks {
    unsafe fn any<'a>(&self, call: &'a Call) -> Option<Outcome<'a>> {
        let (what, status) = self.admit(call).err()?;
        self.objects.lock().misuses += 1;
        let name = status_name(status);
        self.sink.line(format_args!("leaks: {what}: {call} is refused with {name}"));
        self.sink.flush();
        // SAFETY: this is `any`, and the status is an error.
        Some(unsafe { call.fail(status) })
    }
}
