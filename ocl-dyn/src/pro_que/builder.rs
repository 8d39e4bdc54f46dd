//! Making a [`ProQue`].

use super::ProQue;
use crate::device::DeviceSpecifier;
use crate::program::ProgramBuilder;
use crate::{CommandQueueProperties, Context, Device, Error, Platform, Queue, Result, SpatialDims};

const CALL: &str = "ProQueBuilder::build";

/// Makes a [`ProQue`]. It needs a program, and uses the [default device](Device::try_default)
/// unless it is told otherwise.
#[derive(Clone, Debug, Default)]
#[must_use = "nothing is made until `build`"]
pub struct ProQueBuilder<'b> {
    platform: Option<Platform>,
    context: Option<Context>,
    device: Option<DeviceSpecifier>,
    program: Option<ProgramBuilder<'b>>,
    sources: Vec<String>,
    #[cfg(feature = "checked")]
    is_checked: bool,
    dims: SpatialDims,
    queue_properties: Option<CommandQueueProperties>,
}

impl<'b> ProQueBuilder<'b> {
    /// The same as [`ProQue::builder`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks for the device on this platform.
    pub fn platform(&mut self, platform: Platform) -> &mut Self {
        self.platform = Some(platform);
        self
    }

    /// Uses this context, and its first device unless another is named.
    pub fn context(&mut self, context: Context) -> &mut Self {
        self.context = Some(context);
        self
    }

    /// Names the device. Of several that fit a type, the first is taken.
    pub fn device<D: Into<DeviceSpecifier>>(&mut self, device: D) -> &mut Self {
        self.device = Some(device.into());
        self
    }

    /// Adds OpenCL C source to the program.
    pub fn src<S: Into<String>>(&mut self, source: S) -> &mut Self {
        self.sources.push(source.into());
        self
    }

    /// Sets the builder of the program, by value or by reference: for SPIR-V, binaries, files and
    /// options.
    pub fn prog_bldr(&mut self, program: impl Into<ProgramBuilder<'b>>) -> &mut Self {
        self.program = Some(program.into());
        self
    }

    /// Makes the program [checked](ProgramBuilder::checked), so that its kernels have a safe
    /// [`run`](crate::Kernel::run).
    #[cfg(feature = "checked")]
    pub fn checked(&mut self) -> &mut Self {
        self.is_checked = true;
        self
    }

    /// Sets the size of the work, and so the default size of kernels and buffers.
    pub fn dims<D: Into<SpatialDims>>(&mut self, dims: D) -> &mut Self {
        self.dims = dims.into();
        self
    }

    /// Sets the properties of the queue.
    pub fn queue_properties(&mut self, properties: CommandQueueProperties) -> &mut Self {
        self.queue_properties = Some(properties);
        self
    }

    /// Makes the context if none was given, then the queue, and builds the program.
    pub fn build(&self) -> Result<ProQue> {
        if self.program.is_none() && self.sources.is_empty() {
            return Err(Error::invalid(CALL, "give it a program, with `src` or `prog_bldr`"));
        }
        let mut program = self.program.clone().unwrap_or_default();
        let device =
            self.choose_device(self.device.as_ref().or(program.get_device_spec().as_ref()))?;
        let context = match &self.context {
            Some(context) => context.clone(),
            None => Context::builder().platform(device.platform()).devices(device).build()?,
        };
        let queue = Queue::new(&context, device, self.queue_properties)?;
        for source in &self.sources {
            program.src(source);
        }
        #[cfg(feature = "checked")]
        if self.is_checked {
            program.checked();
        }
        let program = program.devices(device).build(&context)?;
        Ok(ProQue::new(context, queue, program, Some(self.dims)))
    }

    fn choose_device(&self, wanted: Option<&DeviceSpecifier>) -> Result<Device> {
        let own = self.context.as_ref().map(Context::devices);
        let platform = own.as_ref().map(|devices| devices[0].platform()).or(self.platform);
        let mut devices = match (&own, wanted) {
            (Some(own), None) => own.clone(),
            _ => DeviceSpecifier::select(wanted, platform)?,
        };
        let is_list = matches!(
            wanted,
            Some(
                DeviceSpecifier::List(_)
                    | DeviceSpecifier::Indices(_)
                    | DeviceSpecifier::WrappingIndices(_)
            )
        );
        if is_list && devices.len() > 1 {
            return Err(Error::invalid(
                CALL,
                format!("it takes one device, and was given {}", devices.len()),
            ));
        }
        devices.retain(|device| {
            own.as_ref().is_none_or(|own| own.contains(device))
                && self.platform.is_none_or(|platform| platform == device.platform())
        });
        let problem = "the device is not of the context or platform that it was given";
        devices.first().copied().ok_or_else(|| Error::invalid(CALL, problem))
    }
}
