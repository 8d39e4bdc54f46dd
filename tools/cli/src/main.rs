//! The `ocl-dyn` command: lists devices, diagnoses an installation, builds kernels, reads SPIR-V.

mod bind;
mod build;
mod check;
mod devices;
mod doctor;
mod failure;
mod input;
mod options;
mod output;
mod spirv;
mod table;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::output::emit;

const EXIT_CODES: &str = "\
Exit codes:
  0  success
  1  a program did not build, a module is invalid, a kernel cannot be checked, or a driver failed
  2  the command line is wrong
  3  there is no OpenCL library, driver or matching device
  4  a file could not be read, or the output could not be written";

/// Lists OpenCL devices, diagnoses an installation, builds kernels and lowers SPIR-V
#[derive(Parser)]
#[command(name = "ocl-dyn", version, after_help = EXIT_CODES)]
struct Arguments {
    /// Print the result, or the error, as JSON
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List the platforms and their devices
    Devices(devices::Arguments),
    /// Say whether OpenCL works on this machine, and if not, why and what to install
    Doctor(doctor::Arguments),
    /// Compile OpenCL C or SPIR-V, and print the diagnostics or the kernels' signatures
    Build(build::Arguments),
    /// Say which accesses of each kernel are proved, checked at run time or refused; needs no driver
    Check(check::Arguments),
    /// Write typed Rust bindings for kernels, to commit with a crate; needs no driver
    Bind(bind::Arguments),
    /// Describe a SPIR-V module or lower it to OpenCL C; needs no driver
    #[command(subcommand)]
    Spirv(Spirv),
    /// The part of `doctor` that runs in a child process
    #[command(hide = true, name = doctor::Probe::COMMAND)]
    Probe(doctor::Probe),
}

#[derive(Subcommand)]
enum Spirv {
    /// Print a module's version, capabilities, kernels and specialization constants
    Info(spirv::Info),
    /// Print OpenCL C that does what a module does
    ToC(spirv::ToC),
}

fn main() -> ExitCode {
    let Arguments { json, command } = Arguments::parse();
    let exit = match command {
        Command::Devices(arguments) => emit(arguments.run(), json),
        Command::Doctor(arguments) => emit(arguments.run(), json),
        Command::Build(arguments) => emit(arguments.run(), json),
        Command::Check(arguments) => emit(arguments.run(), json),
        Command::Bind(arguments) => emit(arguments.run(), json),
        Command::Spirv(Spirv::Info(arguments)) => emit(arguments.run(), json),
        Command::Spirv(Spirv::ToC(arguments)) => emit(arguments.run(), json),
        Command::Probe(probe) => probe.run(),
    };
    ExitCode::from(exit as u8)
}
