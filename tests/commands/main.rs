//! Buffers, kernels, queues and events, and the order of their commands.

mod argument_mistakes;
mod arguments;
mod buffers;
mod cancelled;
#[path = "../support/crowds.rs"]
mod crowds;
#[path = "../support/errors.rs"]
mod errors;
mod events;
mod everyday;
mod failures;
mod fake;
mod launches;
mod limits;
mod model;
mod ocl_surface;
mod ordering;
mod pro_que;
mod process;
mod raw_handles;
mod rectangles;
mod sequences;
mod setup;
mod slices;
mod sub_buffers;
