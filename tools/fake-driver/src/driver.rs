//! The driver's state, behind one lock.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::{env, process};

use opencl_sys::*;
use rustc_hash::FxHashMap;

use crate::config::{Config, Platform};
use crate::device_info;
use crate::functions::{Function, ROWS};
use crate::objects::{Body, Handle, Kind, Object};
use crate::schedule::{Callback, Pending, Wait};

pub(crate) type Result<T = ()> = std::result::Result<T, i32>;

/// `Ok` if `condition` holds, else the status.
pub(crate) fn ensure(condition: bool, status: i32) -> Result {
    if condition { Ok(()) } else { Err(status) }
}

pub(crate) static DRIVER: OnceLock<Mutex<Driver>> = OnceLock::new();

/// Signalled when a command may have become ready, or has ended.
pub(crate) static PROGRESS: Condvar = Condvar::new();

pub(crate) fn lock() -> MutexGuard<'static, Driver> {
    let driver = DRIVER.get_or_init(|| Mutex::new(Driver::from_env()));
    driver.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct PlatformState {
    pub config: Platform,
    pub handle: Handle,
    pub devices: Vec<Handle>,
}

/// What has been called.
#[derive(Default)]
pub(crate) struct Record {
    pub total: usize,
    /// For each function, its count and its latest arguments.
    pub functions: FxHashMap<Function, (usize, Vec<usize>)>,
    pub recent: VecDeque<Function>,
}

/// What a test has asked to go wrong.
#[derive(Default)]
pub(crate) struct Sabotage {
    /// For each function, the status and how many more times to give it.
    pub calls: FxHashMap<Function, (i32, usize)>,
    /// The status, and how many calls away it is.
    pub countdown: Option<(i32, usize)>,
    /// Whether every call after that one fails too.
    pub lasting: bool,
    pub commands: FxHashMap<Function, i32>,
    pub answers: FxHashMap<(Function, u32), Result<Vec<u8>>>,
    pub hooks: FxHashMap<Function, Arc<dyn Fn() + Send + Sync>>,
}

pub(crate) struct Driver {
    pub config: Config,
    pub platforms: Vec<PlatformState>,
    pub icd_tables: Vec<Vec<usize>>,
    pub image_formats: Vec<[u32; 2]>,

    pub objects: FxHashMap<Handle, Object>,
    /// The handles of dead objects, oldest first.
    pub graves: VecDeque<Handle>,
    /// SVM and USM allocations, by address.
    pub pointers: BTreeMap<usize, Handle>,
    pub memory_used: usize,

    /// Commands that have not ended, in the order in which they were enqueued.
    pub pending: Vec<Pending>,
    /// Whether a pending command may have become ready.
    pub stirred: bool,
    pub paused: bool,
    /// Callbacks to make once the lock is let go.
    pub due: Vec<Callback>,
    /// What the current call must wait for before it returns.
    pub wait: Option<Wait>,

    pub current: Function,
    pub record: Record,
    pub sabotage: Sabotage,
    pub injected: Vec<Function>,
    pub faults: Vec<String>,
}

impl Driver {
    pub fn new(config: Config) -> Self {
        let mut driver = Self {
            config,
            platforms: Vec::new(),
            icd_tables: Vec::new(),
            image_formats: crate::pixel::formats(),
            objects: FxHashMap::default(),
            graves: VecDeque::new(),
            pointers: BTreeMap::new(),
            memory_used: 0,
            pending: Vec::new(),
            stirred: false,
            paused: false,
            due: Vec::new(),
            wait: None,
            current: Function::clGetPlatformIDs,
            record: Record::default(),
            sabotage: Sabotage::default(),
            injected: Vec::new(),
            faults: Vec::new(),
        };
        for platform in driver.config.all_platforms() {
            driver.add_platform(platform);
        }
        driver
    }

    fn from_env() -> Self {
        let mut driver = Self::new(Config::from_env());
        let named = |variable| env::var(variable).ok().map(|name| Function::named(&name));
        if let Some(function) = named("FAKE_DRIVER_FAIL") {
            driver.sabotage.calls.insert(function, (CL_OUT_OF_RESOURCES, usize::MAX));
        }
        if let Some(function) = named("FAKE_DRIVER_ABORT") {
            driver.sabotage.hooks.insert(function, Arc::new(|| process::abort()));
        }
        if let Some(function) = named("FAKE_DRIVER_HANG") {
            driver.sabotage.hooks.insert(
                function,
                Arc::new(|| {
                    loop {
                        std::thread::park()
                    }
                }),
            );
        }
        driver
    }

    fn add_platform(&mut self, config: Platform) {
        // Longer than the 150 slots of today, for a loader that knows more.
        let mut table = vec![0; 256];
        for row in ROWS.iter().filter(|row| row.since <= config.version) {
            if let Some(slot) = row.slot.filter(|_| !self.config.omitted.contains(&row.function)) {
                table[slot] = row.function.address();
            }
        }
        self.icd_tables.push(table);

        let handle =
            self.create(Kind::Platform, &[], device_info::of_platform(&config), Body::None);
        let mut devices = Vec::new();
        for device in &config.devices {
            let mut answers = device_info::of_device(&config, device, self.config.memory_limit);
            answers.extend(answers![CL_DEVICE_PLATFORM => handle]);
            devices.push(self.create(Kind::Device, &[handle], answers, Body::None));
        }
        self.platforms.push(PlatformState { config, handle, devices });
    }

    /// Notes a use of the API that is undefined, or that crashes a real driver.
    pub fn fault(&mut self, what: String) {
        self.faults.push(format!("{}: {what}", self.current.row().name));
    }
}
