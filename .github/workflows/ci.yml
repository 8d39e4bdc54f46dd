name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    # The drivers' known faults, and so the declared skips, are those of Debian 12's versions.
    container: rust:1.95-bookworm
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt
      - run: .ci/run
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: logs
          path: target/test-logs

  # These machines have no driver to test on. The suites left out need clang or spirv-as.
  fake-driver:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2022, macos-14]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: cargo test --lib -p ocl-dyn-sys -p ocl-dyn-core -p ocl-dyn
      - run: >-
          cargo test --no-fail-fast -p ocl-dyn-workspace --test commands --test devices --test futures
          --test images --test layers --test memory --test speedups fake
      - run: cargo build --examples -p ocl-dyn-examples
      - run: cargo run --example 02_optional_gpu
        env:
          OCL_DYN_LIBRARY: absent
