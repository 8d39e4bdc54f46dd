//! The whole API under failing driver calls, under long use, and against the coverage page.

#[macro_use]
mod step;

#[path = "../support/coverage.rs"]
mod coverage;
mod drivers;
mod first_use;
mod scenarios;
mod soak;
mod sweep;

/// Whether the children of this test run under valgrind, and so do only a part of their work.
fn is_under_valgrind() -> bool {
    std::env::var_os("TEST_CHILD_WRAPPER").is_some()
}
