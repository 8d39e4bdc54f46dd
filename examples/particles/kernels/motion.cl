#include "particle.h"

// Pulls each particle toward the origin, and moves it.
kernel void advance(global Particle* particles, float dt, float pull)
{
    global Particle* p = &particles[get_global_id(0)];
    p->velocity -= p->position * (pull / p->mass * dt);
    p->position += p->velocity * dt;
}

kernel void measure(global const Particle* particles, global float* energies, float pull)
{
    Particle p = particles[get_global_id(0)];
    float kinetic = p.mass * dot(p.velocity, p.velocity);
    energies[get_global_id(0)] = 0.5f * (kinetic + pull * dot(p.position, p.position));
}
