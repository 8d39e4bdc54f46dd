#include "particle.h"

// Counts the particles in each pixel of a square that reaches from -1 to 1.
kernel void count(global const Particle* particles, global uint* counts, uint side)
{
    uint2 pixel = convert_uint2_sat((particles[get_global_id(0)].position + 1.0f) * (0.5f * side));
    if (pixel.x < side && pixel.y < side)
        atomic_inc(&counts[pixel.y * side + pixel.x]);
}

kernel void shade(global const uint* counts, global uchar* greys, float gain)
{
    greys[get_global_id(0)] = convert_uchar_sat(gain * sqrt((float)counts[get_global_id(0)]));
}
