//! `ocl-dyn doctor`.
//!
//! This process never opens a driver. Children do, and say what they are about to do, so that a
//! crash or a hang can be put down to one driver and one step.

mod advice;
mod child;
mod diagnosis;
mod findings;
mod layers;
mod packages;
mod probe;

use std::path::Path;
use std::time::Duration;
use std::{env, thread};

use ocl_dyn::loading::{installed_drivers, probe_drivers};

use self::child::Runner;
use self::diagnosis::{DeviceTest, Diagnosis, Driver};
use self::findings::Listed;
pub use self::probe::Probe;
use crate::failure::{Exit, Failure, Result};

/// The variables that decide which library, drivers and layers are used.
const VARIABLE_PREFIXES: &[&str] = &["OCL_", "OPENCL_", "RUSTICL_ENABLE", "POCL_DEVICES"];

#[derive(clap::Args)]
pub struct Arguments {
    /// How long each driver may take to be listed, and each device to be tested
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

impl Arguments {
    pub fn run(self) -> Result<Diagnosis> {
        let program = env::current_exe().map_err(|error| {
            Failure::new(Exit::Io, format_args!("cannot find this program's own file: {error}"))
        })?;
        let runner = Runner { program, limit: Duration::from_secs(self.timeout.into()) };

        let paths = installed_drivers();
        let (loading, alone) = thread::scope(|scope| {
            let alone = scope.spawn(|| each(&paths, |path| runner.run(Some(path), None)));
            (runner.run(None, None), alone.join().expect("a probe panicked"))
        });
        let drivers: Vec<_> = paths.into_iter().zip(alone).map(Driver::new).collect();

        // One driver that crashes takes down the whole listing. The others are then tested alone.
        let test_alone = |it: &Driver| test_devices(&runner, Some(&it.path), &it.platforms);
        let devices = match loading.fault {
            None => test_devices(&runner, None, &loading.platforms),
            Some(_) => drivers.iter().flat_map(test_alone).collect(),
        };

        // With no driver to open, the probe only says why the search found none.
        let driver_search = if drivers.is_empty() { probe_drivers() } else { Vec::new() };
        let mut diagnosis = Diagnosis {
            environment: environment().collect(),
            loading,
            drivers,
            driver_search: driver_search.iter().map(Into::into).collect(),
            devices,
            advice: Vec::new(),
            verdict: Exit::Success,
        };
        diagnosis.verdict = diagnosis.judge();
        diagnosis.advice = advice::give(&diagnosis, &packages::Machine::detect());
        Ok(diagnosis)
    }
}

fn test_devices(runner: &Runner, driver: Option<&Path>, platforms: &[Listed]) -> Vec<DeviceTest> {
    let platforms = platforms.iter();
    let devices = platforms.flat_map(|it| it.devices.iter().map(move |name| (&it.name, name)));
    each(&Vec::from_iter(devices.enumerate()), |&(index, (platform, name))| DeviceTest {
        name: name.clone(),
        platform: platform.clone(),
        alone: driver.map(|path| path.display().to_string()),
        fault: runner.run(driver, Some(index)).fault,
    })
}

/// Maps all items at once, so that time limits do not add up.
fn each<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    thread::scope(|scope| {
        let threads: Vec<_> = items.iter().map(|item| scope.spawn(|| work(item))).collect();
        threads.into_iter().map(|thread| thread.join().expect("a probe panicked")).collect()
    })
}

fn environment() -> impl Iterator<Item = (String, String)> {
    env::vars_os()
        .map(|(name, value)| (name.display().to_string(), value.display().to_string()))
        .filter(|(name, _)| VARIABLE_PREFIXES.iter().any(|prefix| name.starts_with(prefix)))
}
