//! Generates the raw bindings from the Khronos registry.
