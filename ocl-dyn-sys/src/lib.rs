//! The raw OpenCL API, loaded at run time.
