//! The way into the driver: every call is recorded, may be sabotaged, and then lets commands run.

use opencl_sys::*;

use crate::driver::{Driver, Result, ensure, lock};
use crate::functions::Function;
use crate::objects::Handle;
use crate::pointer::Out;
use crate::schedule;

/// How many calls are remembered in order, so that a long run needs no more memory.
pub(crate) const RECENT_CALLS: usize = 1 << 14;

/// Defines C functions. The word before `fn` adds the last parameters and sets what the body gives.
///
/// | Shape | Adds | The body's `Ok` |
/// |---|---|---|
/// | `status` | | `()` |
/// | `pointer` | | the address; an error is null |
/// | `create` | the status | the handle or address |
/// | `query[q]` | the room, value and size | the bytes that answer `q` |
/// | `command[queue]` | the wait list and event | a `Command` |
/// | `map[queue]` | those and the status | a `Command` and the address |
/// | `record[buffer]` | sync points and a mutable handle | a `Command` |
macro_rules! api {
    ($($shape:ident $([$key:ident])? fn $name:ident($d:ident $(, $arg:ident: $ty:ty)* $(,)?) $body:block)*) => {$(
        api!(@$shape $($key)? { $name $d ($($arg: $ty),*) } $body);
    )*};
    (@status $head:tt $body:block) => {
        api!(@define $head () i32, |d, body| body(d), |result| status(result), $body);
    };
    (@pointer $head:tt $body:block) => {
        api!(@define $head () usize, |d, body| body(d), |result| result.unwrap_or(0), $body);
    };
    (@create $head:tt $body:block) => {
        api!(@define $head (out: Out<i32>) usize,
            |d, body| body(d).map(Word::word), |result| created(result, out), $body);
    };
    (@query $query:ident $head:tt $body:block) => {
        api!(@define $head (room: usize, value: Out<u8>, size: Out<usize>) i32,
            |d, body| reply(d, $query, body, room, value, size), |result| status(result), $body);
    };
    (@command $queue:ident $head:tt $body:block) => {
        api!(@define $head (count: u32, waits: In<Handle>, event: Out<Handle>) i32,
            |d, body| body(d).and_then(|command| d.enqueue($queue, command, count, waits, event)),
            |result| status(result), $body);
    };
    (@map $queue:ident $head:tt $body:block) => {
        api!(@define $head (count: u32, waits: In<Handle>, event: Out<Handle>, out: Out<i32>) usize,
            |d, body| body(d).and_then(|(command, address): (Command, usize)| {
                let memory = command.uses[0];
                d.enqueue($queue, command, count, waits, event)?;
                d.held_memory(memory).maps.push(address);
                Ok(address)
            }),
            |result| created(result, out), $body);
    };
    (@record $buffer:ident $head:tt $body:block) => {
        api!(@define $head (count: u32, points: In<u32>, point: Out<u32>, mutable: usize) i32,
            |d, body| body(d).and_then(|command| d.append($buffer, command, points.list(count), point)),
            |result| status(result), $body);
    };
    (@define { $name:ident $d:ident ($($arg:ident: $ty:ty),*) } ($($more:ident: $more_ty:ty),*) $returns:ty,
        |$driver:ident, $function:ident| $run:expr, |$result:ident| $finish:expr, $body:block) => {
        pub(crate) unsafe extern "system" fn $name($($arg: $ty,)* $($more: $more_ty),*) -> $returns {
            let $function = |$d: &mut Driver| -> Result<_> { $body };
            let arguments = [$($arg.word(),)* $($more.word()),*];
            let $result = call(Function::$name, &arguments, |$driver| $run);
            $finish
        }
    };
}

pub(crate) fn call<T>(
    function: Function,
    arguments: &[usize],
    body: impl FnOnce(&mut Driver) -> Result<T>,
) -> Result<T> {
    let mut driver = lock();
    if let Some(hook) = driver.sabotage.hooks.get(&function).cloned() {
        drop(driver);
        hook();
        driver = lock();
    }
    let admitted = driver.admit(function, arguments);
    // A caller cannot try a failed release again, so it takes effect all the same.
    let name = function.row().name;
    let releases =
        name.starts_with("clRelease") || name.ends_with("FreeINTEL") || name == "clSVMFree";
    let result = match admitted {
        Ok(()) => body(&mut driver),
        Err(status) if releases => body(&mut driver).and(Err(status)),
        Err(status) => Err(status),
    };
    schedule::leave(driver).and(result)
}

impl Driver {
    /// Records a call, and says whether it may go ahead.
    fn admit(&mut self, function: Function, arguments: &[usize]) -> Result {
        self.current = function;
        self.record.total += 1;
        let (count, latest) = self.record.functions.entry(function).or_default();
        *count += 1;
        arguments.clone_into(latest);
        if self.record.recent.len() == RECENT_CALLS {
            self.record.recent.pop_front();
        }
        self.record.recent.push_back(function);

        let object = arguments.first().and_then(|first| self.objects.get(&Handle(*first)));
        if let (Some(object), Some(slot)) = (object, function.row().slot)
            && self.icd_tables[object.platform][slot] == 0
        {
            self.fault("the platform does not have this function: its slot is null".into());
            return Err(CL_INVALID_OPERATION);
        }

        let mut failure = None;
        if let Some((status, times @ 1..)) = self.sabotage.calls.get_mut(&function) {
            *times -= 1;
            failure = Some(*status);
        }
        if let Some((status, away)) = &mut self.sabotage.countdown {
            let is_due = *away == 1 || (*away == 0 && self.sabotage.lasting);
            *away = away.saturating_sub(1);
            failure = failure.or(is_due.then_some(*status));
        }
        self.injected.extend(failure.map(|_| function));
        failure.map_or(Ok(()), Err)
    }
}

pub(crate) fn status(result: Result) -> i32 {
    result.err().unwrap_or(CL_SUCCESS)
}

pub(crate) fn created(result: Result<usize>, out: Out<i32>) -> usize {
    out.set(status(result.map(drop)));
    result.unwrap_or(0)
}

pub(crate) fn reply(
    driver: &mut Driver,
    query: u32,
    usual: impl FnOnce(&mut Driver) -> Result<Vec<u8>>,
    room: usize,
    value: Out<u8>,
    size: Out<usize>,
) -> Result {
    let usual = usual(driver);
    let bytes = driver.sabotage.answers.get(&(driver.current, query)).cloned().unwrap_or(usual)?;
    ensure(value.is_null() || room >= bytes.len(), CL_INVALID_VALUE)?;
    value.fill(&bytes, room);
    size.set(bytes.len());
    Ok(())
}
