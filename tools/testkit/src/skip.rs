//! Skips that are declared and counted, so that a test never passes silently without running.

use std::fs::OpenOptions;
use std::io::Write;

use crate::driver::{Driver, driver, held_version, is_wine, parse_version};

/// Skips the rest of the test when the driver lacks an ability, provided the lack is declared.
///
/// An undeclared lack fails the test, except on [`Driver::Unknown`]. `since` declares the lack for
/// every driver that `OCL_DYN_MAX_VERSION` holds below that version.
///
/// ```ignore
/// require!(has_svm, "SVM", since "2.0", Rusticl: "has none", Oclgrind: "is OpenCL 1.2");
/// require!(has_fp16, "fp16", Pocl | Rusticl: "not offered on a CPU");
/// ```
#[macro_export]
macro_rules! require {
    ($has:expr, $ability:expr, since $since:literal $($drivers:tt)*) => {
        $crate::require!(@[$since] $has, $ability $($drivers)*)
    };
    (@$since:tt $has:expr, $ability:expr $(, $($driver:ident)|+ : $why:expr)* $(,)?) => {{
        let has: bool = $has;
        if !has {
            let declared = [$((&[$($crate::Driver::$driver),+][..], $why)),*];
            $crate::skip_for_lack($ability, &$since, &declared);
            return;
        }
    }};
    ($has:expr, $($rest:tt)+) => {
        $crate::require!(@[] $has, $($rest)+)
    };
}

/// Skips the rest of the test on drivers with a fault that no query reveals.
///
/// ```ignore
/// skip_on!(Oclgrind: "never gets past a failed user event");
/// ```
#[macro_export]
macro_rules! skip_on {
    ($($($driver:ident)|+ : $why:expr),+ $(,)?) => {
        if $crate::skip_for_fault(&[$((&[$($crate::Driver::$driver),+][..], $why)),+]) {
            return;
        }
    };
}

/// Skips the rest of the test for a reason that is not the driver, such as a missing folder.
///
/// ```ignore
/// let Some(shared) = testkit::shared() else { skip!("../shared is not there") };
/// ```
#[macro_export]
macro_rules! skip {
    ($($why:tt)+) => {{
        $crate::log_skip(&format!($($why)+));
        return;
    }};
}

type Declared<'a> = [(&'a [Driver], &'a str)];

fn declared_reason<'a>(declared: &Declared<'a>, driver: Driver) -> Option<&'a str> {
    let applies = |it: &Driver| *it == driver || (*it == Driver::Wine && is_wine());
    let (_, why) = declared.iter().find(|(drivers, _)| drivers.iter().any(applies))?;
    Some(why)
}

/// Logs the skip of [`require!`], or panics if the lack is not declared.
#[track_caller]
pub fn skip_for_lack(ability: &str, since: &[&str], declared: &Declared<'_>) {
    let driver = driver();
    let needed = since.first().map(|text| parse_version(text).expect("a version such as \"2.0\""));
    let why = match (declared_reason(declared, driver), held_version(), needed) {
        (Some(why), ..) => why,
        (_, Some(held), Some(needed)) if held < needed => "held to an older version",
        _ if driver == Driver::Unknown => "not offered",
        _ => panic!("{driver:?} lacks {ability}, and this test does not declare that"),
    };
    log_skip(&format!("{ability}: {why}"));
}

/// Logs the skip of [`skip_on!`], if there is one.
pub fn skip_for_fault(declared: &Declared<'_>) -> bool {
    declared_reason(declared, driver()).map(log_skip).is_some()
}

/// Appends a line to the file that `TEST_SKIP_LOG` names, or else to standard error.
pub fn log_skip(why: &str) {
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("unnamed");
    let line = format!("SKIP {test} [{:?}] {why}\n", driver());
    // Unlike `eprintln!`, a direct write is not captured by the test harness.
    match std::env::var_os("TEST_SKIP_LOG") {
        Some(path) => OpenOptions::new()
            .create(true)
            .append(true)
            .open(path)
            .and_then(|mut log| log.write_all(line.as_bytes())),
        None => std::io::stderr().write_all(line.as_bytes()),
    }
    .expect("logging a skip");
}
