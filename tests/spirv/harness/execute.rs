//! Builds a case by one route and runs its trials, in this process.

use ocl_dyn::IlRoute;
use ocl_dyn::core::ArgVal;
use ocl_dyn::enums::MemObjectType;
use ocl_dyn::enums::{AddressingMode, FilterMode, ImageChannelDataType, ImageChannelOrder};
use ocl_dyn::{
    Buffer, Context, Device, Image, Kernel, Program, Queue, Result, Sampler, SpatialDims,
};
use ocl_dyn_spirv::Module;

use super::case::{Argument, Case, Launch, Memory, Trial};
use super::guarded::Guarded;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    Native,
    Lowered,
    /// The one that the library chooses.
    Default,
    /// The OpenCL C that the module was made from.
    Source,
    /// Lowered, with checks.
    Checked,
}

impl Route {
    pub const ALL: [Self; 5] =
        [Self::Native, Self::Lowered, Self::Default, Self::Source, Self::Checked];
}

/// Something that `case` needs and `device` does not have.
pub fn lack(device: Device, case: &Case, modules: &[Vec<u8>]) -> Option<String> {
    let has_doubles = |bytes: &Vec<u8>| {
        Module::parse(bytes).is_ok_and(|it| it.capabilities().iter().any(|name| name == "Float64"))
    };
    let doubles = modules.iter().any(has_doubles).then(|| "cl_khr_fp64".to_owned());
    case.needs.iter().cloned().chain(doubles).find(|name| !offers(device, name))
}

/// Whether `device` has an extension or a feature.
pub fn offers(device: Device, name: &str) -> bool {
    let features = device.opencl_c_features().unwrap_or_default();
    device.has_extension(name) || features.iter().any(|it| it.name == name)
}

/// The default device, ready for work.
pub struct Bench {
    context: Context,
    queue: Queue,
    /// Whether buffers lie beside pages that cannot be touched.
    pub has_guards: bool,
}

/// A trial with its memory on the device and its arguments set.
pub struct Ready<'a> {
    bench: &'a Bench,
    trial: &'a Trial,
    memory: Vec<Object>,
    kernels: Vec<Kernel>,
    guards: Vec<Guarded>,
}

#[derive(Clone)]
enum Object {
    Buffer(Buffer<u8>),
    Image(Image<u8>),
}

impl Bench {
    pub fn new() -> Result<Self> {
        let device = Device::try_default()?;
        let context = Context::builder().platform(device.platform()).devices(device).build()?;
        Ok(Self { queue: Queue::new(&context, device, None)?, context, has_guards: false })
    }

    pub fn build(&self, case: &Case, route: Route) -> Result<Program> {
        let mut builder = Program::builder();
        builder.no_cache();
        if route == Route::Source {
            // `-Xclang` and what follows it are for the compiler that makes modules.
            let options = case.options.split("-Xclang").next().unwrap_or_default();
            builder.src(case.source.as_deref().ok_or("there is none")?).cmplr_opt(options);
            return builder.build(&self.context);
        }
        for mut module in case.modules()? {
            // The library lowers what clang's own back end makes. That gets some sources wrong, so
            // the reference must be the module, which it takes under no producer's number.
            if route == Route::Native && module[10..12] == 43u16.to_le_bytes() {
                module[10..12].fill(0);
            }
            builder.il(module);
        }
        for (id, value) in &case.constants {
            builder.spec_constant(*id, value.clone());
        }
        let route = match route {
            Route::Native => IlRoute::Native,
            Route::Lowered => IlRoute::Lowered,
            Route::Checked => return builder.checked().build(&self.context),
            _ => return builder.build(&self.context),
        };
        let program = builder.il_route(route).build(&self.context)?;
        assert_eq!(program.il_route(), Some(route));
        Ok(program)
    }

    pub fn prepare<'a>(&'a self, program: &Program, trial: &'a Trial) -> Result<Ready<'a>> {
        let (mut memory, mut guards) = (Vec::new(), Vec::new());
        for wanted in &trial.memory {
            memory.push(match self.has_guards && wanted.image.is_none() {
                true => {
                    let (buffer, guard) = Guarded::buffer(&self.queue, &wanted.bytes)?;
                    guards.push(guard);
                    Object::Buffer(buffer)
                }
                false => self.object(wanted)?,
            });
        }
        Ready { bench: self, trial, memory, kernels: Vec::new(), guards }.with(program)
    }

    fn object(&self, Memory { bytes, image, .. }: &Memory) -> Result<Object> {
        let buffer = || {
            Buffer::builder()
                .queue(self.queue.clone())
                .len(bytes.len())
                .copy_host_slice(bytes)
                .build()
        };
        let Some(shape) = image else { return buffer().map(Object::Buffer) };
        let channel = match shape.channel.size {
            1 => ImageChannelDataType::UnsignedInt8,
            2 => ImageChannelDataType::SignedInt16,
            _ => ImageChannelDataType::Float,
        };
        let [width, height, depth] = shape.size;
        let (kind, dims): (_, SpatialDims) = match shape.kind.as_str() {
            "image1d" => (MemObjectType::Image1d, width.into()),
            "image1d_buffer" => (MemObjectType::Image1dBuffer, width.into()),
            "image1d_array" => (MemObjectType::Image1dArray, (width, height).into()),
            "image2d" => (MemObjectType::Image2d, (width, height).into()),
            "image2d_array" => (MemObjectType::Image2dArray, (width, height, depth).into()),
            _ => (MemObjectType::Image3d, (width, height, depth).into()),
        };
        let builder = Image::builder().queue(self.queue.clone()).image_type(kind).dims(dims);
        let builder = builder.channel_order(ImageChannelOrder::Rgba).channel_data_type(channel);
        let builder = match kind {
            MemObjectType::Image1dBuffer => builder.buffer_sync(buffer()?.as_core().clone()),
            _ => builder.copy_host_slice(bytes),
        };
        builder.build().map(Object::Image)
    }
}

impl Ready<'_> {
    /// The same launches on the same memory, with the kernels of `program`.
    pub fn with(&self, program: &Program) -> Result<Self> {
        let kernels = self.trial.launches.iter().map(|launch| self.kernel(program, launch));
        let (memory, guards) = (self.memory.clone(), self.guards.clone());
        Ok(Self { memory, guards, kernels: kernels.collect::<Result<_>>()?, ..*self })
    }

    fn kernel(&self, program: &Program, launch: &Launch) -> Result<Kernel> {
        let dims = |sizes: &[usize]| match *sizes {
            [x] => SpatialDims::One(x),
            [x, y] => SpatialDims::Two(x, y),
            _ => SpatialDims::Three(sizes[0], sizes[1], sizes[2]),
        };
        let mut builder = Kernel::builder();
        builder.program(program).name(&launch.kernel).queue(self.bench.queue.clone());
        builder.global_work_size(dims(&launch.global)).local_work_size(dims(&launch.local));
        if let Some(offset) = &launch.offset {
            builder.global_work_offset(dims(offset));
        }
        let kernel = builder.defer_args().build()?;
        for (index, argument) in (0..).zip(&launch.arguments) {
            let sampler;
            let value = match argument {
                Argument::Memory(at) => match &self.memory[*at] {
                    Object::Buffer(buffer) => ArgVal::mem(buffer),
                    Object::Image(image) => ArgVal::mem(image.as_core()),
                },
                Argument::Local(size) => ArgVal::local::<u8>(size),
                // SAFETY: the bytes are borrowed, and are plain data.
                Argument::Value(bytes) => unsafe {
                    ArgVal::from_raw(bytes.len(), bytes.as_ptr().cast(), false)
                },
                Argument::Sampler => {
                    let edge = AddressingMode::ClampToEdge;
                    sampler = Sampler::new(&self.bench.context, false, edge, FilterMode::Nearest)?;
                    ArgVal::sampler(&sampler)
                }
            };
            // SAFETY: each trial gives a parameter the kind of argument that it takes.
            unsafe { kernel.set_arg_unchecked(index, value) }?;
        }
        Ok(kernel)
    }

    /// Makes all launches `repeats` times, and waits for them.
    pub fn launch(&self, repeats: usize) -> Result<()> {
        for kernel in (0..repeats).flat_map(|_| &self.kernels) {
            // SAFETY: each trial gives its kernels as much memory as they use.
            unsafe { kernel.enq() }?;
        }
        let outcome = self.bench.queue.finish();
        assert!(self.guards.iter().all(Guarded::is_intact), "a kernel wrote beside its buffer");
        outcome
    }

    /// The contents of each piece of memory, left empty where nothing is checked.
    pub fn results(&self) -> Result<Vec<Vec<u8>>> {
        let read = |(at, object): (usize, &Object)| {
            if !self.trial.checks.iter().any(|check| check.memory == at) {
                return Ok(Vec::new());
            }
            let mut bytes = vec![0; self.trial.memory[at].bytes.len()];
            match object {
                Object::Buffer(buffer) => buffer.read(&mut bytes).enq()?,
                Object::Image(image) => image.read(&mut bytes).enq()?,
            }
            Ok(bytes)
        };
        self.memory.iter().enumerate().map(read).collect()
    }
}
