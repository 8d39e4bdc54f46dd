//! Reads and checks OpenCL SPIR-V modules, and lowers them to OpenCL C.
