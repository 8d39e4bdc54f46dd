//! Simulates particles on a device, checks them against the host, and draws `particles.png`.
#![forbid(unsafe_code)]

use std::error::Error;
use std::fs::File;

use kernels::{AdvanceArgs, CountArgs, Kernels, MeasureArgs, Particle, ShadeArgs};
use ocl_dyn::prm::Float2;
use ocl_dyn::{Buffer, Context, Queue};

mod kernels {
    ocl_dyn::include_kernels!("kernels");
}

const COUNT: usize = 2000;
const STEPS: usize = 10;
const DT: f32 = 0.25;
const PULL: f32 = 1.0;
const SIDE: u32 = 96;

/// The particles start along a line, and the light ones circle faster.
fn particle(index: usize) -> Particle {
    let radius = 1.8 * index as f32 / COUNT as f32 - 0.9;
    let mass = 0.2 + radius.abs() + 0.02 * (index % 16) as f32;
    let velocity = Float2::new(0.0, radius * (PULL / mass).sqrt());
    Particle { position: Float2::new(radius, 0.0), velocity, mass, ..Default::default() }
}

fn main() -> Result<(), Box<dyn Error>> {
    let context = Context::builder().build()?;
    let queue = Queue::new(&context, context.devices()[0], None)?;
    let kernels = Kernels::new(&queue)?;

    let mut on_host: Vec<_> = (0..COUNT).map(particle).collect();
    let particles = &Buffer::builder().queue(queue.clone()).copy_host_slice(&on_host).build()?;
    for _ in 0..STEPS {
        kernels.advance(COUNT, AdvanceArgs { particles, dt: DT, pull: PULL }).run()?;
        for p in &mut on_host {
            p.velocity -= p.position * (PULL / p.mass * DT);
            p.position += p.velocity * DT;
        }
    }
    for (got, expected) in particles.to_vec()?.iter().zip(&on_host) {
        let error = got.position - expected.position;
        assert!(error.x().hypot(error.y()) < 1e-4, "{got:?} is not {expected:?}");
    }

    let energies = &Buffer::builder().queue(queue.clone()).len(COUNT).build()?;
    kernels.measure(COUNT, MeasureArgs { particles, energies, pull: PULL }).run()?;
    println!("The energy is {:.1}.", energies.to_vec()?.iter().sum::<f32>());

    let counts = &Buffer::builder().queue(queue.clone()).len(SIDE * SIDE).build()?;
    let greys = &Buffer::builder().queue(queue.clone()).len(SIDE * SIDE).build()?;
    kernels.count(COUNT, CountArgs { particles, counts, side: SIDE }).run()?;
    kernels.shade(greys.len(), ShadeArgs { counts, greys, gain: 120.0 }).run()?;
    let mut picture =
        png::Encoder::new(File::create("particles.png")?, SIDE, SIDE).write_header()?;
    picture.write_image_data(&greys.to_vec()?)?;
    picture.finish()?;
    println!("The device agrees with the host. Wrote particles.png.");
    Ok(())
}
