//! An OpenCL library for tests.
