//! Shared libraries, as the operating system opens them.

use std::error::Error;
use std::ffi::{CStr, OsStr, c_char};
use std::mem::ManuallyDrop;

use crate::Dispatch;
use crate::dispatch::Address;

/// An open library. It is never closed, even if it proves useless: drivers start threads and
/// register exit handlers as they load.
pub(super) struct Module(ManuallyDrop<libloading::Library>);

impl Module {
    /// Opens a library that the system, the user's environment or an `unsafe` call has named.
    pub fn open(name: &OsStr) -> Result<Self, String> {
        if name.is_empty() {
            return Err("the name is empty".to_owned());
        }
        // SAFETY: libraries from those three sources are trusted.
        match unsafe { os::open(name) } {
            Ok(library) => Ok(Self(ManuallyDrop::new(library))),
            Err(error) => {
                let reason = error.source().unwrap_or(&error).to_string();
                let own_name = format!("{}: ", name.display());
                Err(reason.strip_prefix(&own_name).unwrap_or(&reason).replace('\n', " "))
            }
        }
    }

    /// The symbols that the whole process sees, those of preloaded libraries among them.
    pub fn process() -> Option<Self> {
        os::process().map(|library| Self(ManuallyDrop::new(library)))
    }

    pub fn symbol(&self, name: &CStr) -> Address {
        // SAFETY: the symbol is read as a plain address.
        unsafe { self.0.get::<Address>(name) }.map(|symbol| *symbol).unwrap_or_default()
    }

    /// # Safety
    /// `F` is the type of a pointer to the function of that name.
    pub unsafe fn function<F: Copy>(&self, name: &CStr) -> Option<F> {
        // SAFETY: the caller's promise, and the library is never closed.
        unsafe { self.0.get::<Option<F>>(name) }.ok().and_then(|symbol| *symbol)
    }

    /// The OpenCL functions that it exports.
    pub fn table(&self) -> Dispatch {
        let look_up = self.pixel_look_up();
        Dispatch::collect(|function| match look_up {
            _ if !function.is_symbol() => Address::default(),
            // SAFETY: it takes any name.
            Some(look_up) => unsafe { look_up(function.c_name().as_ptr()) },
            None => self.symbol(function.c_name()),
        })
    }

    /// The library of Google's Pixel phones gives its functions by name, once it has been enabled.
    fn pixel_look_up(&self) -> Option<unsafe extern "C" fn(*const c_char) -> Address> {
        // SAFETY: a library with both symbols has these signatures for them.
        unsafe {
            let look_up = self.function(c"loadOpenCLPointer")?;
            self.function::<unsafe extern "C" fn()>(c"enableOpenCL")?();
            Some(look_up)
        }
    }
}

pub(super) use os::file_of;
#[cfg(windows)]
pub(super) use os::pin_own;

#[cfg(unix)]
mod os {
    use std::ffi::{CStr, OsStr, OsString, c_char, c_int};
    use std::os::unix::ffi::OsStrExt;
    use std::ptr;

    use crate::dispatch::Address;

    pub unsafe fn open(name: &OsStr) -> Result<libloading::Library, libloading::Error> {
        // SAFETY: the caller trusts the library.
        unsafe { libloading::Library::new(name) }
    }

    pub fn process() -> Option<libloading::Library> {
        Some(libloading::os::unix::Library::this().into())
    }

    /// The file that a function was loaded from.
    pub fn file_of(address: Address) -> Option<OsString> {
        unsafe extern "C" {
            /// `Dl_info` is four pointers, and the first is the file's name.
            fn dladdr(address: Address, info: *mut [*const c_char; 4]) -> c_int;
        }
        let mut info = [ptr::null(); 4];
        // SAFETY: `dladdr` takes any address, and the name it gives lives as long as the library.
        unsafe {
            (dladdr(address, &mut info) != 0 && !info[0].is_null())
                .then(|| OsStr::from_bytes(CStr::from_ptr(info[0]).to_bytes()).to_owned())
        }
    }
}

#[cfg(windows)]
mod os {
    use std::ffi::{OsStr, OsString};
    use std::os::windows::ffi::OsStringExt;
    use std::path::{self, Path};
    use std::ptr;

    use libloading::os::windows::Library;
    use windows_sys::Win32::System::LibraryLoader::*;

    use crate::dispatch::Address;

    /// Never looks in the working folder or on `PATH`, where anyone may have left an `OpenCL.dll`.
    pub unsafe fn open(name: &OsStr) -> Result<libloading::Library, libloading::Error> {
        let folders = LOAD_LIBRARY_SEARCH_SYSTEM32 | LOAD_LIBRARY_SEARCH_APPLICATION_DIR;
        let is_bare = Path::new(name).file_name() == Some(name);
        let (name, flags) = match path::absolute(name) {
            Ok(path) if !is_bare => (path.into(), folders | LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR),
            _ => (name.to_owned(), folders),
        };
        // SAFETY: the caller trusts the library.
        unsafe { Library::load_with_flags(name, flags) }.map(Into::into)
    }

    /// Keeps a DLL that has this code from being unloaded under our threads and exit handlers.
    pub fn pin_own() {
        let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
        // SAFETY: the address is in this module, and there is a place for the handle.
        unsafe { GetModuleHandleExW(flags, pin_own as *const u16, &mut ptr::null_mut()) };
    }

    /// Windows has no symbols of the whole process. Opening `OpenCL.dll` finds a loaded one first.
    pub fn process() -> Option<libloading::Library> {
        None
    }

    /// The file that a function was loaded from.
    pub fn file_of(address: Address) -> Option<OsString> {
        /// In UTF-16 units.
        const LONGEST_PATH: u32 = 1 << 15;
        let flags =
            GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
        let (mut module, mut path) = (ptr::null_mut(), vec![0; LONGEST_PATH as usize]);
        // SAFETY: the first call takes any address, and the second is given the room of `path`.
        let length = unsafe {
            let is_known =
                !address.is_null() && GetModuleHandleExW(flags, address.cast(), &mut module) != 0;
            is_known.then(|| GetModuleFileNameW(module, path.as_mut_ptr(), LONGEST_PATH))?
        };
        (length != 0).then(|| OsString::from_wide(&path[..length as usize]))
    }
}

#[cfg(all(test, windows))]
mod tests {
    use std::{env, fs, process};

    use super::Module;

    #[test]
    fn a_bare_name_is_found_beside_the_program_and_not_in_the_working_folder_or_on_path() {
        let program = env::current_exe().unwrap();
        let folder = env::temp_dir().join(format!("ocl-dyn-{}", process::id()));
        fs::create_dir_all(&folder).unwrap();
        // A program opens as a library does.
        fs::copy(&program, folder.join("planted.dll")).unwrap();
        fs::copy(&program, program.with_file_name("beside.dll")).unwrap();
        env::set_current_dir(&folder).unwrap();
        // SAFETY: on Windows this is sound on any thread.
        unsafe { env::set_var("PATH", &folder) };

        assert!(Module::open("planted.dll".as_ref()).is_err());
        assert!(Module::open("beside.dll".as_ref()).is_ok());
        assert!(Module::open(".\\planted.dll".as_ref()).is_ok());
    }
}
