//! The functions by which calls enter the layers.
//!
//! Those of the table end in the library's table. An extension function has another address in each
//! driver, and C gives a function no state. So there are several banks of entries, and a look-up
//! answers with the one whose bank remembers the driver's address.

use std::ffi::CStr;
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};

use super::signature::{Place, Reply, Returned};
use super::stack;
use crate::dispatch::Address;
use crate::*;

const FUNCTIONS: usize = Function::ALL.len();
const BANKS: usize = 4;
/// In place of a bank: the entries of the table.
const TABLE: usize = BANKS;

const BANK_ENTRIES: [fn(Function) -> Address; BANKS] =
    [entry::<0>, entry::<1>, entry::<2>, entry::<3>];

static LOOKED_UP: [[AtomicPtr<c_void>; BANKS]; FUNCTIONS] =
    [const { [const { AtomicPtr::new(ptr::null_mut()) }; BANKS] }; FUNCTIONS];

macro_rules! entries {
    ($($reach:ident $name:ident $pointer:ident [$major:expr, $minor:expr, $extension:expr, $cfg:meta]
        ($($argument:ident: $ty:ty),*) -> $result:ty;)*) => {
        fn entry<const BANK: usize>(function: Function) -> Address {
            match function {$(
                Function::$name => {
                    unsafe extern "system" fn entry<const BANK: usize>($($argument: $ty),*) -> $result {
                        let places = [$(&raw const $argument as Place),*];
                        // SAFETY: the caller makes a valid call.
                        Returned::from_reply(unsafe { enter(Function::$name, BANK, &places) })
                    }
                    // The constant condition spares the compiler the entries that are never used.
                    if const { BANK == TABLE || Option::<&str>::is_some(&$extension) } {
                        entry::<BANK> as $pointer as Address
                    } else {
                        ptr::null_mut()
                    }
                }
            )*}
        }
    };
}
functions!(entries);

/// The table that takes the place of `beneath`. It has the same functions.
pub(super) fn table(beneath: &Dispatch) -> Dispatch {
    Dispatch::collect(|function| match beneath.has(function) {
        true => entry::<TABLE>(function),
        false => ptr::null_mut(),
    })
}

/// # Safety
///
/// `places` hold the arguments of a valid call of `function`.
unsafe fn enter(function: Function, bank: usize, places: &[Place]) -> Reply {
    let mut top = stack::top();
    let address = LOOKED_UP[function as usize].get(bank);
    top.looked_up = address.map(|address| (function, address.load(Ordering::Acquire)));
    // SAFETY: the caller vouches for the arguments.
    let mut reply = unsafe { top.call(function, places) };
    let is_look_up = matches!(
        function,
        Function::clGetExtensionFunctionAddress
            | Function::clGetExtensionFunctionAddressForPlatform
    );
    if let Some(name) = places.last().filter(|_| is_look_up && !reply.pointer.is_null()) {
        // SAFETY: the last argument of a look-up that found something is a C string.
        let name = unsafe { CStr::from_ptr(name.cast::<*const c_char>().read()) };
        reply.pointer = looked_up_entry(name, reply.pointer).unwrap_or(reply.pointer);
    }
    reply
}

/// The entry that leads through the layers to `address`, if the function is known and a bank is free.
fn looked_up_entry(name: &CStr, address: Address) -> Option<Address> {
    let function = Function::from_name(name.to_str().ok()?)?;
    function.extension()?;
    // For a function with a slot, a loader answers with its own, which passes its layers already.
    if stack::is_exported() && (function as usize) < Dispatch::SLOTS {
        return None;
    }
    let claim = |bank: &AtomicPtr<c_void>| {
        let free = ptr::null_mut();
        let claimed = bank.compare_exchange(free, address, Ordering::AcqRel, Ordering::Acquire);
        claimed.is_ok() || claimed == Err(address)
    };
    let bank = LOOKED_UP[function as usize].iter().position(claim)?;
    Some(BANK_ENTRIES[bank](function))
}
