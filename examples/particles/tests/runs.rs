//! Runs the program, which checks its own results.

use std::process::Command;

#[test]
fn it_agrees_with_the_host_and_draws_a_picture() {
    let folder = tempfile::tempdir().unwrap();
    let status = Command::new(env!("CARGO_BIN_EXE_particles")).current_dir(&folder).status();
    assert!(status.unwrap().success());
    assert!(std::fs::read(folder.path().join("particles.png")).unwrap().starts_with(b"\x89PNG"));
}
