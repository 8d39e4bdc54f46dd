//! What a child process of `doctor` does.

use ocl_dyn::core::DeviceType;
use ocl_dyn::{Buffer, Context, Device, Kernel, Platform, Program, Queue, Staging, loading};

use super::child::Fault;
use super::findings::{Attempt, Findings, LAST_STEP, Listed};
use super::layers::Requested;
use crate::failure::Exit;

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

impl Probe {
    /// It is not for users, so no mistyped command should come close to it.
    pub const COMMAND: &str = "__child";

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

impl Findings {
    fn list(&mut self) -> ocl_dyn::Result<Vec<Device>> {
        let layers = Requested::from_env();
        self.warnings.extend(Staging::from_env().err().map(|error| error.to_string()));
        self.begin("opening the library");
        self.attempts = loading::attempts().iter().map(Attempt::from).collect();
        let Ok(library) = loading::library() else { return Ok(Vec::new()) };
        self.library = Some(library.into());
        self.layers = layers.list(library, false);

        self.begin("listing platforms");
        let platforms = Platform::try_list()?;
        self.layers = layers.list(library, true);

        let mut all: Vec<Device> = Vec::new();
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
        for device in all.iter().filter(|device| device.cuts_long_loops_short()) {
            let name = device.name().unwrap_or_default();
            self.warnings.push(format!(
                "{name} ends a loop after 65,535 rounds with no error, so it is the default only when there is no other device"
            ));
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
