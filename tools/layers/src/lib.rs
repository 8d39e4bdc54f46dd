//! Trace, leak and timeline layers for any OpenCL program.
