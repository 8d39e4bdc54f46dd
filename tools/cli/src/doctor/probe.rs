//! What a child process of `doctor` does, and what it reports.

use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use ocl_dyn::core::DeviceType;
use ocl_dyn::{Buffer, Context, Device, Kernel, Platform, Program, Queue, ffi};
use serde::{Deserialize, Serialize};

use super::child::Fault;
use crate::failure::Exit;
use crate::output::print;

/// Starts each line that holds [`Findings`]. Any other output is the driver's.
pub const MARK: &str = "ocl-dyn probe: ";

const SOURCE: &str = "
    kernel void probe(global uint *values) {
        uint i = get_global_id(0);
        values[i] = values[i] * 3 + i;
    }
";

#[derive(clap::Args)]
pub struct Probe {
    /// The device to run a kernel on, after listing all
    device: Option<usize>,
}

/// What a child has found so far. It sends all of it before each step.
#[derive(Default, Serialize, Deserialize)]
pub struct Findings {
    #[serde(skip)]
    pub step: String,
    pub attempts: Vec<Attempt>,
    pub library: Option<Library>,
    pub layers: Vec<Layer>,
    pub platforms: Vec<Listed>,
    /// Why a program that names no device gets none, although there are some.
    pub default_error: Option<String>,
    pub fault: Option<Fault>,
}

#[derive(Serialize, Deserialize)]
pub struct Attempt {
    pub name: String,
    pub error: Option<String>,
    /// The name, where it came from, and the result.
    pub summary: String,
}

#[derive(Serialize, Deserialize)]
pub struct Library {
    pub name: String,
    pub source: String,
    /// The highest version whose functions it has.
    pub version: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Layer {
    pub name: String,
    pub variable: String,
    /// `None` if the system cannot be asked, or the listing did not get that far.
    pub active: Option<bool>,
}

#[derive(Serialize, Deserialize)]
pub struct Listed {
    pub name: String,
    pub version: String,
    pub devices: Vec<String>,
    /// Why its devices could not be listed.
    pub error: Option<String>,
}

impl Probe {
    pub fn run(self) -> Exit {
        let mut findings = Findings::default();
        let result = findings.list().and_then(|devices| match self.device {
            Some(index) => findings.test(*devices.get(index).ok_or("the device has gone")?),
            None => Ok(()),
        });
        findings.fault = result.err().map(|error| Fault::error(&findings.step, error));
        findings.begin(LAST_STEP);
        Exit::Success
    }
}

/// The step that a child which did all its work is in.
pub const LAST_STEP: &str = "exiting";

impl Findings {
    fn begin(&mut self, step: impl fmt::Display) {
        self.step = step.to_string();
        // If this fails, the parent is gone.
        let _ =
            print(|out| writeln!(out, "\n{MARK}{}", serde_json::to_string(&(&self.step, &*self))?));
    }

    /// Reads a line that [`Self::begin`] wrote.
    pub fn parse(line: &str) -> Option<Self> {
        let (step, findings) = serde_json::from_str(line.strip_prefix(MARK)?).ok()?;
        Some(Self { step, ..findings })
    }

    pub fn device_count(&self) -> usize {
        self.platforms.iter().map(|platform| platform.devices.len()).sum()
    }

    fn list(&mut self) -> ocl_dyn::Result<Vec<Device>> {
        self.begin("opening the library");
        self.attempts = ffi::attempts().iter().map(Attempt::from).collect();
        let Ok(library) = ffi::library() else { return Ok(Vec::new()) };
        self.library = Some(Library {
            name: library.name().into(),
            source: library.source().to_string(),
            version: library.version().map(|(major, minor)| format!("{major}.{minor}")),
        });

        // A loader opens its layers in the first listing.
        self.layers = layers(library, |_| None);
        self.begin("listing platforms");
        let platforms = Platform::try_list()?;
        self.layers = layers(library, is_mapped);

        let mut all = Vec::new();
        for platform in platforms {
            let name = platform.name().unwrap_or_default();
            self.begin(format_args!("listing the devices of {name}"));
            let listed = Device::list(platform, Some(DeviceType::ALL));
            let devices = listed.as_deref().unwrap_or_default();
            all.extend(devices);
            self.platforms.push(Listed {
                name,
                version: platform.version().unwrap_or_default().trim().into(),
                devices: devices.iter().map(|it| it.name().unwrap_or_default()).collect(),
                error: listed.as_ref().err().map(ToString::to_string),
            });
        }
        if !all.is_empty() {
            self.begin("choosing the default device");
            self.default_error = Device::try_default().err().map(|error| error.to_string());
        }
        Ok(all)
    }

    fn test(&mut self, device: Device) -> ocl_dyn::Result<()> {
        self.begin("making a context and a queue");
        let context = Context::builder().devices(device).build()?;
        let queue = Queue::new(&context, device, None)?;

        self.begin("building the test kernel");
        let program = Program::builder().src(SOURCE).no_cache().build(&context)?;

        self.begin("running the test kernel");
        let mut values: Vec<u32> = (1..=64).collect();
        let buffer = Buffer::builder().queue(queue.clone()).len(values.len());
        let buffer = buffer.copy_host_slice(&values).build()?;
        let mut kernel = Kernel::builder();
        kernel.program(&program).name("probe").queue(queue).global_work_size(values.len());
        let kernel = kernel.arg(&buffer).build()?;
        // SAFETY: each work-item touches only its own element of the buffer.
        unsafe { kernel.enq()? };
        buffer.read(&mut values).enq()?;

        self.begin("checking the result");
        match values
            .iter()
            .zip((3..).step_by(4))
            .enumerate()
            .find(|(_, (got, right))| *got != right)
        {
            Some((at, (got, right))) => Err(format!("element {at} is {got}, not {right}").into()),
            None => Ok(()),
        }
    }
}

impl From<&ffi::Attempt> for Attempt {
    fn from(attempt: &ffi::Attempt) -> Self {
        Self {
            name: attempt.name().into(),
            error: attempt.error().map(Into::into),
            summary: attempt.to_string(),
        }
    }
}

fn layers(library: &ffi::Library, is_active: fn(&Path) -> Option<bool>) -> Vec<Layer> {
    let layer = |name, variable: &str, active| Layer { name, variable: variable.into(), active };
    let ours =
        library.layers().iter().map(|name| layer(name.clone(), "OCL_DYN_LAYERS", Some(true)));
    let named = env::var_os("OPENCL_LAYERS").unwrap_or_default();
    let loaders = env::split_paths(&named)
        .filter(|path| path != &PathBuf::new())
        .map(|path| layer(path.display().to_string(), "OPENCL_LAYERS", is_active(&path)));
    ours.chain(loaders).collect()
}

/// A loader closes a layer that it cannot use, and says nothing.
fn is_mapped(library: &Path) -> Option<bool> {
    let maps = fs::read("/proc/self/maps").ok()?;
    let library = library.canonicalize().unwrap_or_else(|_| library.into());
    let name = format!("/{}", library.file_name()?.display());
    Some(String::from_utf8_lossy(&maps).contains(&name))
}
