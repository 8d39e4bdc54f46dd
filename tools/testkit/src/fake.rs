//! Runs tests on the fake driver.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use fake_driver::{ADDRESSES, Address, Config, Fake};

use crate::driver::DRIVER_VARIABLE;
use crate::isolate::{Isolated, Outcome};
use crate::paths::{built_library, cached, library_name};

const LIBRARY_NAME: &str = "fake_opencl";

/// Runs `body` in a child process whose only driver is the fake. The test fails if the body does,
/// or if the driver noted a fault that the body did not take.
#[track_caller]
pub fn on_fake(config: Config, body: impl FnOnce(&Fake)) {
    if (links_opencl() || cfg!(target_os = "macos")) && !config.absent_symbols().is_empty() {
        crate::skip!("symbols cannot be taken from a linked library, or from one for macOS");
    }
    if config.is_through_loader() && cfg!(not(target_os = "linux")) {
        crate::skip!("the system's loader cannot be made to take the fake");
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
    #[cfg(unix)]
    // SAFETY: the symbol is not used.
    return unsafe { libloading::os::unix::Library::this().get::<usize>(b"clGetPlatformIDs") }
        .is_ok();
    #[cfg(not(unix))]
    false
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
    built_library(LIBRARY_NAME)
}

/// A copy of the library in which these symbols cannot be found.
pub fn fake_library_without(symbols: &[&str]) -> PathBuf {
    let library = fake_library();
    if symbols.is_empty() {
        return library;
    }
    let built =
        fs::metadata(&library).and_then(|file| file.modified()).expect("the library's time");
    cached((built, symbols), &library_name(LIBRARY_NAME), |copy| {
        let mut bytes = fs::read(&library).expect("reading the library");
        let mut absent = HashSet::new();
        for name in bytes.split_mut(|byte| *byte == 0).filter(|name| name.starts_with(b"cl")) {
            if let Some(symbol) = symbols.iter().find(|symbol| symbol.as_bytes() == name) {
                // Windows searches the sorted names by halves, and this keeps their order.
                name[symbol.len() - 1] -= 1;
                absent.insert(symbol);
            }
        }
        assert!(
            symbols.iter().all(|it| absent.contains(it)),
            "of {symbols:?} it exports {absent:?}"
        );
        fs::write(copy, bytes).expect("writing the copy");
    })
}
