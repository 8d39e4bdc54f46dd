//! Scalars, vectors and structs mean the same on the host and on the device.

mod structs;
mod vectors;
