//! What the fake driver plays.

use std::env;

use opencl_sys::*;

use crate::answer::{Answer, Answers};
use crate::functions::{Function, ROWS};

/// Major and minor.
pub(crate) type Version = (u32, u32);

#[track_caller]
fn parse_version(text: &str) -> Version {
    let parts = text.split_once('.');
    let version = parts.and_then(|(major, minor)| major.parse().ok().zip(minor.parse().ok()));
    version.expect("a version such as \"1.2\"")
}

/// When commands run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Schedule {
    /// Inside the call that makes them ready. Callbacks run there too.
    #[default]
    Inline,
    /// On the driver's own thread, as do callbacks.
    Background,
}

/// What the event of a failed command shows. `clWaitForEvents` always reports the failure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FailedEvents {
    /// The callback and the query both give the error.
    #[default]
    AsSpecified,
    /// No callback; the query gives -1.
    LikePocl3,
    /// The callback gives 0; the query gives -1.
    LikePocl7,
    /// The callback gives the error; the query gives 0.
    LikeIntelCpu,
    /// No callback; the query gives the error.
    LikeRusticl,
    /// The callback gives 0; the query gives the error.
    LikeNvidia,
    /// The command never ends, and a wait for it never returns.
    LikeOclgrind,
}

/// Declares a builder: its fields with their defaults, and a setter for each documented one.
macro_rules! builder {
    (
        $(#[$doc:meta])* $name:ident {
            $($(#[$field_doc:meta])+ $field:ident: $ty:ty = $default:expr,)*
        }
        with { $($private:ident: $private_ty:ty = $private_default:expr,)* }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name {
            $(pub(crate) $field: $ty,)*
            $(pub(crate) $private: $private_ty,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* $($private: $private_default,)* }
            }
        }

        impl $name {
            /// The defaults.
            pub fn new() -> Self {
                Self::default()
            }

            $($(#[$field_doc])+
            pub fn $field(mut self, $field: impl Into<$ty>) -> Self {
                self.$field = $field.into();
                self
            })*
        }
    };
}

builder! {
    /// The whole driver. By default: one OpenCL 3.0 platform with one GPU.
    Config {
        /// When commands run.
        schedule: Schedule = Schedule::Inline,
        /// Whether a command waits for its queue to be flushed.
        needs_flush: bool = false,
        /// Whether a command runs after an event of its own queue in its wait list has failed, as in
        /// ROCm.
        ignores_own_events: bool = false,
        /// What the event of a failed command shows.
        failed_events: FailedEvents = FailedEvents::AsSpecified,
        /// Whether to load the fake as an ICD behind the system's loader. The slots of functions
        /// newer than the platform are then null. Loaded directly, a call of one is a fault
        /// instead of a crash.
        through_loader: bool = false,
    }
    with {
        platforms: Option<Vec<Platform>> = None,
        omitted: Vec<Function> = Vec::new(),
        memory_limit: usize = 1 << 30,
    }
}

builder! {
    /// One platform.
    Platform {
        /// Its name.
        name: String = "Fake platform".into(),
        /// Its vendor, and that of its devices.
        vendor: String = "Fake vendor".into(),
        /// The extensions of the platform and its devices, separated by spaces. `name@1.2.3` gives
        /// one a version. `cl_khr_icd` is always there.
        extensions: String = "cl_khr_fp64".into(),
    }
    with {
        version: Version = (3, 0),
        devices: Vec<Device> = vec![Device::new()],
        answers: Answers = Answers::new(),
    }
}

builder! {
    /// One device. By default: a GPU with all that its version can have.
    Device {
        /// Its name.
        name: String = "Fake device".into(),
        /// Extensions beside those of the platform.
        extensions: String = String::new(),
        /// Whether it has images.
        images: bool = true,
        /// Whether it has pipes and on-device queues, from 2.0 on.
        pipes: bool = true,
        /// The IL that it takes, from 2.1 on or with `cl_khr_il_program`. Empty for none.
        il: String = "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2".into(),
    }
    with {
        kind: u64 = CL_DEVICE_TYPE_GPU,
        svm: u64 = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER
            | CL_DEVICE_SVM_FINE_GRAIN_BUFFER
            | CL_DEVICE_SVM_ATOMICS,
        version: Option<Version> = None,
        answers: Answers = Answers::new(),
    }
}

impl Config {
    /// OpenCL 3.1 with every extension that the fake has functions for.
    pub fn everything() -> Self {
        let mut names: Vec<_> = ROWS.iter().filter_map(|row| row.extension).collect();
        names.extend(["cl_khr_fp64", "cl_khr_fp16", "cl_khr_device_uuid"]);
        names.sort_unstable();
        names.dedup();
        Self::new().version("3.1").extensions(&names.join(" "))
    }

    /// What the library plays in a program that is not a test: the version in
    /// `FAKE_DRIVER_VERSION`. `FAKE_DRIVER_FAIL`, `FAKE_DRIVER_ABORT` and `FAKE_DRIVER_HANG` name a
    /// function that fails, one that aborts the process, and one that never returns.
    pub fn from_env() -> Self {
        env::var("FAKE_DRIVER_VERSION").map_or_else(|_| Self::new(), |v| Self::new().version(&v))
    }

    /// Adds a platform. The first takes the place of the default one.
    pub fn platform(mut self, platform: Platform) -> Self {
        self.platforms.get_or_insert_default().push(platform);
        self
    }

    /// Has no platform, and answers -1001 as a loader does.
    pub fn no_platform(mut self) -> Self {
        self.platforms = Some(Vec::new());
        self
    }

    pub(crate) fn all_platforms(&self) -> Vec<Platform> {
        self.platforms.clone().unwrap_or_else(|| vec![Platform::new()])
    }

    fn each_platform(mut self, change: impl Fn(Platform) -> Platform) -> Self {
        self.platforms = Some(self.all_platforms().into_iter().map(change).collect());
        self
    }

    /// [`Platform::version`] for each platform so far.
    pub fn version(self, version: &str) -> Self {
        self.each_platform(|platform| platform.version(version))
    }

    /// [`Platform::extensions`] for each platform so far.
    pub fn extensions(self, names: &str) -> Self {
        self.each_platform(|platform| platform.extensions(names))
    }

    /// [`Platform::devices`] for each platform so far.
    pub fn devices(self, devices: impl IntoIterator<Item = Device> + Clone) -> Self {
        self.each_platform(|platform| platform.devices(devices.clone()))
    }

    /// Takes functions out of the library's symbols, its ICD tables and its extension look-up.
    pub fn omit(mut self, functions: &[&str]) -> Self {
        self.omitted.extend(functions.iter().map(|name| Function::named(name)));
        self
    }

    /// Omits every function that came after `version`, as an old library does.
    pub fn omit_after(mut self, version: &str) -> Self {
        let newer = ROWS.iter().filter(|row| row.since > parse_version(version));
        self.omitted.extend(newer.map(|row| row.function));
        self
    }

    /// The bytes that buffers, images, pipes, SVM and USM may take together. The default is 1 GiB.
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.memory_limit = bytes;
        self
    }

    /// The symbols that the library must not export.
    pub fn absent_symbols(&self) -> Vec<&'static str> {
        let rows = self.omitted.iter().map(|function| function.row());
        rows.filter(|row| row.slot.is_some()).map(|row| row.name).collect()
    }

    /// Whether [`Config::through_loader`] is set.
    pub fn is_through_loader(&self) -> bool {
        self.through_loader
    }
}

impl Platform {
    /// The version that it and its devices behave as, `"1.0"` to `"3.1"`.
    pub fn version(mut self, version: &str) -> Self {
        self.version = parse_version(version);
        self
    }

    /// The text of `CL_PLATFORM_VERSION`. Behaviour does not follow it.
    pub fn version_text(self, text: &str) -> Self {
        self.answer(CL_PLATFORM_VERSION, text)
    }

    /// Its devices, in place of the default one.
    pub fn devices(mut self, devices: impl IntoIterator<Item = Device>) -> Self {
        self.devices = devices.into_iter().collect();
        self
    }

    /// Its answer to one query.
    pub fn answer(mut self, query: u32, value: impl Answer) -> Self {
        self.answers.insert(0, (query, value.encode()));
        self
    }
}

impl Device {
    /// A device with no images, SVM, pipes or IL, as OpenCL 3.0 allows.
    pub fn minimal() -> Self {
        Self::new().images(false).svm(0).pipes(false).il("")
    }

    /// Its `CL_DEVICE_TYPE_*` bits.
    pub fn kind(mut self, bits: u64) -> Self {
        self.kind = bits;
        self
    }

    /// Its `CL_DEVICE_SVM_*` bits, from 2.0 on.
    pub fn svm(mut self, bits: u64) -> Self {
        self.svm = bits;
        self
    }

    /// A version other than its platform's.
    pub fn version(mut self, version: &str) -> Self {
        self.version = Some(parse_version(version));
        self
    }

    /// The text of `CL_DEVICE_VERSION`. Behaviour does not follow it.
    pub fn version_text(self, text: &str) -> Self {
        self.answer(CL_DEVICE_VERSION, text)
    }

    /// Its answer to one query.
    pub fn answer(mut self, query: u32, value: impl Answer) -> Self {
        self.answers.insert(0, (query, value.encode()));
        self
    }
}
