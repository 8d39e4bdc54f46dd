//! Runs tests on the fake driver.

use std::ffi::OsString;
use std::fs;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use fake_driver::{ADDRESSES, Address, Config, Fake};

use crate::driver::DRIVER_VARIABLE;
use crate::isolate::{Isolated, Outcome};
use crate::paths::{binaries, cached};

const LIBRARY_NAME: &str = "libfake_opencl.so";

/// Runs `body` in a child process whose only driver is the fake. The test fails if the body does,
/// or if the driver noted a fault that the body did not take.
#[track_caller]
pub fn on_fake(config: Config, body: impl FnOnce(&Fake)) {
    if links_opencl() && !config.absent_symbols().is_empty() {
        crate::skip!("a linked library cannot lack symbols");
    }
    Isolated::new().fake(&config).run_on_fake(config, body).assert_success();
}

impl Isolated {
    /// Sets the variables that [`Isolated::run_on_fake`] needs. Later ones override them.
    pub fn fake(self, config: &Config) -> Self {
        let library = fake_library_without(&config.absent_symbols());
        let inherited = ["OCL_DYN_DEVICE", "OCL_DYN_MAX_VERSION", "OCL_ICD_FILENAMES"];
        let child = inherited.into_iter().fold(self, Self::env_remove);
        let child = variables(&library)
            .into_iter()
            .fold(child, |child, (name, value)| child.env(name, value));
        if config.is_through_loader() {
            child.env_remove("OCL_DYN_LIBRARY")
        } else if links_opencl() {
            child.env("LD_PRELOAD", library)
        } else {
            child
        }
    }

    /// [`on_fake`] for a child with more settings. Call [`Isolated::fake`] first.
    #[track_caller]
    pub fn run_on_fake(self, config: Config, body: impl FnOnce(&Fake)) -> Outcome {
        self.run(|| {
            attach(&fake_library_without(&config.absent_symbols()));
            let fake = Fake::start(config);
            body(&fake);
            // The exit waits for pending commands.
            fake.heal();
            fake.resume();
            fake.assert_no_faults();
        })
    }
}

/// Whether this is the `static` build, in which the linker has chosen the library.
fn links_opencl() -> bool {
    // SAFETY: the symbol is not used.
    unsafe { libloading::os::unix::Library::this().get::<usize>(b"clGetPlatformIDs") }.is_ok()
}

/// Makes the library send its calls to the driver that is linked into this test.
fn attach(library: &Path) {
    // SAFETY: the library is ours and runs nothing when loaded; the function has this signature.
    unsafe {
        let library =
            ManuallyDrop::new(libloading::Library::new(library).expect("the fake library"));
        let attach = library.get::<unsafe extern "C" fn(*const Address)>(b"fake_opencl_attach");
        attach.expect("the fake library's attach function")(ADDRESSES.as_ptr());
    }
}

/// The variables that make the fake the only driver of another program.
pub fn fake_env() -> Vec<(&'static str, OsString)> {
    variables(&fake_library())
}

fn variables(library: &Path) -> Vec<(&'static str, OsString)> {
    let icd = cached(library, "fake.icd", |icd| {
        fs::write(icd, format!("{}\n", library.display())).expect("writing the .icd file");
    });
    vec![
        (DRIVER_VARIABLE, "fake".into()),
        ("OCL_DYN_LIBRARY", library.into()),
        ("OCL_ICD_VENDORS", icd.with_file_name("").into()),
        // Keeps ocl-icd from reordering the platforms.
        ("OCL_ICD_PLATFORM_SORT", "none".into()),
    ]
}

/// The fake driver's library. It exports every core and GL function, and is an ICD too.
pub fn fake_library() -> PathBuf {
    let library = binaries().join(LIBRARY_NAME);
    assert!(library.exists(), "{} was not built", library.display());
    library
}

/// A copy of the library in which these symbols cannot be found.
pub fn fake_library_without(symbols: &[&str]) -> PathBuf {
    let library = fake_library();
    if symbols.is_empty() {
        return library;
    }
    let built =
        fs::metadata(&library).and_then(|file| file.modified()).expect("the library's time");
    cached((built, symbols), LIBRARY_NAME, |copy| {
        let mut bytes = fs::read(&library).expect("reading the library");
        // The names of the exported symbols come first in the file, each between two NULs.
        let mut names: Vec<_> = bytes.split_mut(|byte| *byte == 0).take(1 << 16).collect();
        for symbol in symbols {
            let name =
                names.iter_mut().find(|name| name[1.min(name.len())..] == symbol.as_bytes()[1..]);
            name.unwrap_or_else(|| panic!("the fake does not export {symbol}"))[0] = b'_';
        }
        fs::write(copy, bytes).expect("writing the copy");
    })
}
