//! Compares a case's results with the reference, and says whose fault a difference is.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::env;

use ocl_dyn::Device;
use ocl_dyn::core::DeviceFpConfig;

use crate::harness::case::{Case, Reference, Trial};
use crate::harness::execute::{Route, lack, offers};
use crate::harness::numbers::hash;
use crate::harness::store::{self, Outcome, TIMED_OUT};
use crate::sets;
use crate::worker::{CRASHED, REPORTED, Worker};

const REFERENCE: &str = "intel";
const INTERPRETER: &str = "oclgrind";

/// The checked memory of a trial, then what it printed.
type Blocks = Vec<Vec<u8>>;

/// The kinds of failure, which `declared.txt` describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Reference,
    Refused,
    Crash,
    Wrong,
}

impl Fault {
    pub const ALL: [Self; 4] = [Self::Reference, Self::Refused, Self::Crash, Self::Wrong];
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// The result is the reference's.
    Agrees,
    /// The result is the reference's, and the original source gives another on this driver.
    BeatsSource,
    /// Where it is not the reference's, it is what the original source gives on this driver.
    AsSource,
    /// The device lacks something that the module needs.
    Lacking,
    /// The producer cannot make the module.
    NoModule,
    Declared(Fault),
    Fails(Fault),
}

pub struct Finding {
    pub case: String,
    pub check: String,
    pub verdict: Verdict,
    pub detail: String,
}

pub struct Judge {
    reference: Worker,
    interpreter: Worker,
    /// A device whose results from source stand in for those that the store lacks.
    stand_in: Option<String>,
    subject: Worker,
    device: Device,
}

impl Judge {
    pub fn new(device: Device) -> Self {
        let stand_in = env::var("SPIRV_PROOF_REFERENCE").ok();
        let [reference, interpreter] = [REFERENCE, INTERPRETER]
            .map(|driver| stand_in.as_deref().map_or(Worker::on_driver(driver), Worker::on_device));
        Self { reference, interpreter, stand_in, subject: Worker::default(), device }
    }

    /// Stores the modules and the reference results that [`Self::judge`] will want.
    pub fn prepare(&mut self, name: &str) {
        let case = sets::case(name);
        if case.modules().is_err() || self.reference(&case).iter().any(Result::is_err) {
            case.parts.iter().for_each(|part| self.prepare(part));
        }
    }

    pub fn judge(&mut self, name: &str) -> Vec<Finding> {
        let case = sets::case(name);
        let whole = |verdict, detail: &str| {
            let checks = case.trials.iter().flat_map(names);
            findings(&case, checks.map(|check| (check, verdict, detail.into())))
        };
        let lack = match case.modules() {
            Ok(modules) => lack(self.device, &case, &modules),
            Err(_) if !case.parts.is_empty() => return self.judge_parts(&case),
            Err(failure) => return whole(Verdict::NoModule, &failure),
        };
        if let Some(lack) = lack {
            return whole(Verdict::Lacking, &format!("the device lacks {lack}"));
        }

        let divisible = |all: &[Outcome]| !case.parts.is_empty() && all.iter().any(Result::is_err);
        let expected = self.reference(&case);
        if divisible(&expected) {
            return self.judge_parts(&case);
        }
        let mut routes = vec![("lowered", self.subject.run(&case, Route::Lowered))];
        if divisible(&routes[0].1) {
            return self.judge_parts(&case);
        }
        if let Some(Err(failure)) = routes[0].1.first()
            && let Some((_, name)) = failure.split_once("the device lacks ")
            && (name.starts_with("cl_") || name.starts_with("__opencl_c_"))
            && !offers(self.device, name)
        {
            return whole(Verdict::Lacking, &format!("the device lacks {name}"));
        }
        // The built-in functions are the driver's own there, and take long to build.
        if self.device.supports_il() && !name.starts_with("builtins/") {
            routes.push(("by the default route", self.subject.run(&case, Route::Default)));
        }

        let device = self.device;
        let flushes = !device.single_fp_config().unwrap().contains(DeviceFpConfig::DENORM);
        let mut subject = Some(&mut self.subject);
        let original = LazyCell::new(|| {
            let driver = format!("{} {}", device.name().unwrap(), device.driver_version().unwrap());
            stored(subject.take().unwrap(), &driver, &case, Route::Source)
        });
        // Elsewhere the source is run only to explain a difference.
        let always = ["real/", "debian/", "barriers/"].iter().any(|set| name.starts_with(set));
        let mut verdicts = Vec::new();
        for (route, actual) in &routes {
            for (at, trial) in case.trials.iter().enumerate() {
                let source = || original[at].clone();
                let mut found = assess(trial, &expected[at], &actual[at], source, flushes);
                let is_right = |outcome| {
                    let verdicts =
                        assess(trial, &expected[at], outcome, || Err(String::new()), flushes);
                    verdicts.iter().all(|it| it.1 == Verdict::Agrees)
                };
                if always && is_right(&actual[at]) && !is_right(&original[at]) {
                    found.iter_mut().for_each(|it| it.1 = Verdict::BeatsSource);
                }
                let named =
                    |(check, verdict, detail)| (check, verdict, format!("{route}: {detail}"));
                verdicts.extend(found.into_iter().map(named));
            }
        }
        let found = findings(&case, verdicts.into_iter());
        // One call that the driver cannot build hides what the source gives for the others.
        if found.iter().any(|it| matches!(it.verdict, Verdict::Fails(_))) && divisible(&original) {
            return self.judge_parts(&case);
        }
        found
    }

    fn judge_parts(&mut self, case: &Case) -> Vec<Finding> {
        case.parts.iter().flat_map(|part| self.judge(part)).collect()
    }

    /// The module's results on the reference driver, or the source's where it refuses the module.
    fn reference(&mut self, case: &Case) -> Vec<Outcome> {
        let (worker, driver) = match case.reference == Reference::Interpreted {
            true => (&mut self.interpreter, INTERPRETER),
            false => (&mut self.reference, REFERENCE),
        };
        let mut results = |route| match &self.stand_in {
            None => stored(worker, driver, case, route),
            Some(device) => {
                store::recall(key(driver, case, route)).unwrap_or_else(|| match route {
                    Route::Source => stored(worker, device, case, route),
                    _ => vec![Err("it is not in the store".into()); case.trials.len()],
                })
            }
        };
        if case.reference != Reference::Module {
            return results(Route::Source);
        }
        let native = results(Route::Native);
        if native.iter().all(Result::is_ok) || (!case.parts.is_empty() && self.stand_in.is_none()) {
            return native;
        }
        let either = |(native, source): (Outcome, Outcome)| {
            native.or_else(|why| source.map_err(|it| format!("{why}\nits source: {it}")))
        };
        native.into_iter().zip(results(Route::Source)).map(either).collect()
    }
}

fn key(driver: &str, case: &Case, route: Route) -> u64 {
    let inputs: Vec<_> = case.trials.iter().map(|it| (&it.memory, &it.launches)).collect();
    let program = match route {
        Route::Source => {
            vec![case.source.clone().unwrap_or_default().into(), case.options.clone().into()]
        }
        _ => case.modules().unwrap(),
    };
    hash((driver, program, format!("{:?}", case.constants), inputs))
}

fn stored(worker: &mut Worker, driver: &str, case: &Case, route: Route) -> Vec<Outcome> {
    if route == Route::Source && case.source.is_none() {
        return vec![Err("there is none".into()); case.trials.len()];
    }
    store::remember(key(driver, case, route), || worker.run(case, route))
}

fn names(trial: &Trial) -> Vec<&str> {
    let names: Vec<_> = trial.checks.iter().map(|check| check.name.as_str()).collect();
    if names.is_empty() { vec![&trial.name] } else { names }
}

/// A verdict on each check of `trial`, and on what it printed. `original` runs the source.
pub fn assess<'a>(
    trial: &'a Trial,
    expected: &Outcome,
    actual: &Outcome,
    original: impl Fn() -> Outcome,
    flushes: bool,
) -> Vec<(&'a str, Verdict, String)> {
    let fail_all = |fault, detail: String| {
        names(trial).into_iter().map(|name| (name, Verdict::Fails(fault), detail.clone())).collect()
    };
    let (expected, actual) = match (expected, actual) {
        (Ok(expected), Ok(actual)) => (expected, actual),
        (Err(failure), _) => {
            return fail_all(Fault::Reference, format!("the reference: {failure}"));
        }
        (_, Err(failure)) => {
            let source = original().map_or_else(|why| why, |_| "runs".into());
            let fault = match failure {
                _ if failure.starts_with(CRASHED) || failure == TIMED_OUT => Fault::Crash,
                _ if failure.starts_with(REPORTED) => Fault::Wrong,
                _ => Fault::Refused,
            };
            return fail_all(fault, format!("{failure}\nthe source: {source}"));
        }
    };
    let verdict = |difference: &dyn Fn(&[&Blocks]) -> Option<String>| {
        let Some(first) = difference(&[expected]) else { return (Verdict::Agrees, String::new()) };
        match original().map(|source| (difference(&[expected, &source]), source == *expected)) {
            Ok((None, _)) => (Verdict::AsSource, first),
            Ok((Some(left), true)) => {
                (Verdict::Fails(Fault::Wrong), format!("{left}\nthe source: agrees"))
            }
            Ok((Some(left), false)) => (Verdict::Fails(Fault::Wrong), left),
            Err(failure) => {
                (Verdict::Fails(Fault::Wrong), format!("{first}\nthe source: {failure}"))
            }
        }
    };

    let mut verdicts = Vec::new();
    for check in &trial.checks {
        let (verdict, detail) = verdict(&|accepted| {
            let part = |blocks| part(blocks, check.memory, &check.range);
            let accepted: Vec<_> = accepted.iter().map(|blocks| part(blocks)).collect();
            let difference = check.rule.difference(&accepted, part(actual), flushes)?;
            Some(format!("in memory {}, {difference}", check.memory))
        });
        verdicts.push((check.name.as_str(), verdict, detail));
    }
    let (verdict, detail) = verdict(&|accepted| {
        let [found, wanted] = [actual, expected].map(|it| it.last().unwrap().escape_ascii());
        let differs = accepted.iter().all(|blocks| blocks.last() != actual.last());
        differs.then(|| format!("prints \"{found}\", not \"{wanted}\""))
    });
    verdicts.push((names(trial)[0], verdict, detail));
    verdicts
}

fn part<'a>(blocks: &'a [Vec<u8>], memory: usize, range: &std::ops::Range<usize>) -> &'a [u8] {
    &blocks[memory][range.clone()]
}

/// Keeps the worst verdict under each name.
fn findings<'a>(
    case: &Case,
    verdicts: impl Iterator<Item = (&'a str, Verdict, String)>,
) -> Vec<Finding> {
    let mut worst = BTreeMap::new();
    for (check, verdict, detail) in verdicts {
        if worst.get(check).is_none_or(|(known, _)| *known < verdict) {
            worst.insert(check, (verdict, detail));
        }
    }
    let finding = |(check, (verdict, detail)): (&str, _)| Finding {
        case: case.name.clone(),
        check: check.into(),
        verdict,
        detail,
    };
    worst.into_iter().map(finding).collect()
}
