//! Lists OpenCL devices, diagnoses an installation, builds kernels and lowers SPIR-V.
