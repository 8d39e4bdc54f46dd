//! The fake driver as the shared library `fake_opencl`: an OpenCL library, and an ICD.
//!
//! Each exported function jumps through a table. That is the table of this library's own copy of
//! the driver until a test attaches its copy, which it can then control as plain Rust.

use std::arch::naked_asm;
use std::sync::atomic::{AtomicPtr, Ordering};

use fake_driver::{ADDRESSES, Address, Function};

static TABLE: AtomicPtr<Address> = AtomicPtr::new(ADDRESSES.as_ptr().cast_mut());

/// Sends every later call to another copy of the driver.
///
/// # Safety
///
/// `table` is that copy's `ADDRESSES`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fake_opencl_attach(table: *const Address) {
    TABLE.store(table.cast_mut(), Ordering::SeqCst);
}

#[cfg(target_arch = "x86")]
extern "C" fn table() -> *mut Address {
    TABLE.load(Ordering::SeqCst)
}

macro_rules! export {
    ({ $($name:ident $row:tt)* } $looked_up:tt) => {$(
        // A jump leaves the arguments where they are, whatever the signature.
        #[unsafe(no_mangle)]
        #[unsafe(naked)]
        unsafe extern "C" fn $name() {
            #[cfg(target_arch = "x86_64")]
            naked_asm!(
                "mov r11, [rip + {table}]",
                "jmp [r11 + {offset}]",
                table = sym TABLE,
                offset = const Function::$name as usize * size_of::<Address>(),
            );
            // It has no addresses relative to the instruction, so a call finds the table.
            #[cfg(target_arch = "x86")]
            naked_asm!(
                "sub esp, 12",
                "call {table}",
                "add esp, 12",
                "jmp [eax + {offset}]",
                table = sym table,
                offset = const Function::$name as usize * size_of::<Address>(),
            );
            #[cfg(all(target_arch = "aarch64", target_vendor = "apple"))]
            naked_asm!(
                "adrp x16, {table}@PAGE",
                "ldr x16, [x16, {table}@PAGEOFF]",
                "ldr x16, [x16, {offset}]",
                "br x16",
                table = sym TABLE,
                offset = const Function::$name as usize * size_of::<Address>(),
            );
            #[cfg(all(target_arch = "aarch64", not(target_vendor = "apple")))]
            naked_asm!(
                "adrp x16, {table}",
                "ldr x16, [x16, :lo12:{table}]",
                "ldr x16, [x16, {offset}]",
                "br x16",
                table = sym TABLE,
                offset = const Function::$name as usize * size_of::<Address>(),
            );
        }
    )*};
}

fake_driver::with_functions!(export);
