//! Simulates particles on a device, checks them against the host, and draws `particles.png`.
#![forbid(unsafe_code)]

use std::error::Error;
use std::fs::File;

use kernels::{AdvanceArgs, CountArgs, Kernels, MeasureArgs, Particle, ShadeArgs};
use ocl_dyn::prm::Float2;
use ocl_dyn::{Buffer, Context, Queue};
use ocl_dyn_algo::prelude::*;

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

fn energy_of(p: &Particle) -> f32 {
    let square = |v: Float2| v.x() * v.x() + v.y() * v.y();
    0.5 * (p.mass * square(p.velocity) + PULL * square(p.position))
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
    let energy = energies.sum()?;
    energies.sort_descending_with(particles)?;
    let few = energies.exclusive_sum()?.count(|before| before.lt(energy / 2.0))?;
    println!("The energy is {energy:.1}, and {few} of the {COUNT} particles have half of it.");

    let mut on_host: Vec<_> = on_host.iter().map(energy_of).collect();
    on_host.sort_by(|a, b| b.total_cmp(a));
    let share = on_host[..few].iter().sum::<f32>() / on_host.iter().sum::<f32>();
    assert!((share - 0.5).abs() < 0.005, "on the host they have {share} of it");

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
