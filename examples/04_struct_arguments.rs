//! Shares structs with a kernel. Each is defined once, in Rust: the compiler checks its layout
//! against the device's rules, and the OpenCL C `typedef` is made from it.

use ocl_dyn::prm::Float3;
use ocl_dyn::{OclStruct, ProQue, ocl_struct};

ocl_struct! {
    struct Particle {
        position: Float3,
        velocity: Float3,
    }

    struct Step {
        gravity: Float3,
        seconds: f32,
        // The device pads this struct to 32 bytes. Without this field the program does not compile,
        // and the error says what to add.
        padding: [u8; 12],
    }
}

const KERNEL: &str = "
    __kernel void advance(Step step, __global Particle* particles) {
        __global Particle* particle = particles + get_global_id(0);
        particle->velocity += step.gravity * step.seconds;
        particle->position += particle->velocity * step.seconds;
    }";

fn main() -> ocl_dyn::Result<()> {
    let launch = |index| Particle {
        position: Float3::zero(),
        velocity: Float3::new(index as f32, 20.0, 0.0),
    };
    let mut particles: Vec<_> = (0..1024).map(launch).collect();
    let step = Step { gravity: Float3::new(0.0, -10.0, 0.0), seconds: 0.5, ..Step::default() };

    let source = Particle::typedef() + &Step::typedef() + KERNEL;
    let pro_que = ProQue::builder().src(source).dims(particles.len()).build()?;
    let buffer = pro_que.buffer_builder().copy_host_slice(&particles).build()?;
    let kernel = pro_que.kernel_builder("advance").arg(step).arg(&buffer).build()?;

    // SAFETY: there is one particle for each work-item.
    unsafe { kernel.enq()? };
    buffer.read(&mut particles).enq()?;

    // The vectors have the same operators on the host.
    let seconds = Float3::splat(step.seconds);
    for (index, particle) in particles.iter().enumerate() {
        let velocity = launch(index).velocity + step.gravity * seconds;
        assert_eq!(*particle, Particle { position: velocity * seconds, velocity });
    }
    println!("{}particle 3 is now {:?}", Particle::typedef(), particles[3]);
    Ok(())
}
