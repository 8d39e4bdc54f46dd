//! What only the fake driver can show: calls, failures, and the moment of a free.

mod maps;
mod shared;
