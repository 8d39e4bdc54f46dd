//! Compares a case's lowered results with the reference, and says whose fault a difference is.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use ocl_dyn::Device;
use ocl_dyn::core::DeviceFpConfig;

use crate::harness::case::{Case, Trial};
use crate::harness::execute::{Route, lack};
use crate::harness::store::{self, Outcome};
use crate::harness::translate;
use crate::worker::Worker;
use crate::{declared, sets};

const REFERENCE: &str = "intel";

/// The checked memory of a trial, then what it printed.
type Blocks = Vec<Vec<u8>>;

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// The result is the reference's.
    Agrees,
    /// Where it is not the reference's, it is what the original source gives on this driver.
    AsSource,
    /// A fault of the driver or of the reference that `declared.txt` lists.
    Declared,
    /// The device lacks something that the module needs, and `declared.txt` says so.
    Lacking,
    /// llvm-spirv cannot make the module.
    NoModule,
    Fails,
}

pub struct Finding {
    pub case: String,
    pub check: String,
    pub verdict: Verdict,
    pub detail: String,
}

pub struct Judge {
    reference: Worker,
    subject: Worker,
    device: Device,
}

impl Judge {
    pub fn new(device: Device) -> Self {
        Self { reference: Worker::new(Some(REFERENCE)), subject: Worker::new(None), device }
    }

    /// Stores the modules and the reference results that [`Self::judge`] will want.
    pub fn prepare(&mut self, name: &str) {
        let case = sets::case(name);
        if case.modules().is_err() || self.reference(&case).iter().any(Result::is_err) {
            case.parts.iter().for_each(|part| self.prepare(part));
        }
    }

    pub fn judge(&mut self, name: &str) -> Vec<Finding> {
        let mut case = sets::case(name);
        if !translate::tools_are_installed() {
            // A store that was filled elsewhere has no modules for the parts.
            case.parts.clear();
        }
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
            let declared = declared::reason(&format!("lacks {lack}")).is_some();
            let verdict = if declared { Verdict::Lacking } else { Verdict::Fails };
            return whole(verdict, &format!("the device lacks {lack}"));
        }

        let divisible = |all: &[Outcome]| !case.parts.is_empty() && all.iter().any(Result::is_err);
        let expected = self.reference(&case);
        if divisible(&expected) {
            return self.judge_parts(&case);
        }
        let actual = self.subject.run(&case, Route::Lowered);
        if divisible(&actual) {
            return self.judge_parts(&case);
        }

        let device = self.device;
        let flushes = !device.single_fp_config().unwrap().contains(DeviceFpConfig::DENORM);
        let mut subject = Some(&mut self.subject);
        let original = LazyCell::new(|| {
            let driver = format!("{} {}", device.name().unwrap(), device.driver_version().unwrap());
            stored(subject.take().unwrap(), &driver, &case, Route::Source)
        });
        let verdicts = case.trials.iter().enumerate().flat_map(|(at, trial)| {
            assess(trial, &expected[at], &actual[at], || original[at].clone(), flushes)
        });
        let found = findings(&case, verdicts);
        // One call that the driver cannot build hides what the source gives for the others.
        if found.iter().any(|it| it.verdict == Verdict::Fails) && divisible(&original) {
            return self.judge_parts(&case);
        }
        found
    }

    fn judge_parts(&mut self, case: &Case) -> Vec<Finding> {
        case.parts.iter().flat_map(|part| self.judge(part)).collect()
    }

    /// The module's results on the reference driver, or the source's where it refuses the module.
    fn reference(&mut self, case: &Case) -> Vec<Outcome> {
        let native = stored(&mut self.reference, REFERENCE, case, Route::Native);
        if native.iter().all(Result::is_ok) || !case.parts.is_empty() {
            return native;
        }
        let source = stored(&mut self.reference, REFERENCE, case, Route::Source);
        let either =
            |(native, source): (Outcome, Outcome)| native.or_else(|why| source.or(Err(why)));
        native.into_iter().zip(source).map(either).collect()
    }
}

fn stored(worker: &mut Worker, driver: &str, case: &Case, route: Route) -> Vec<Outcome> {
    let inputs: Vec<_> = case.trials.iter().map(|it| (&it.memory, &it.launches)).collect();
    let program = match (route, &case.source) {
        (Route::Source, None) => return vec![Err("there is none".into()); inputs.len()],
        (Route::Source, Some(source)) => vec![source.clone().into(), case.options.clone().into()],
        _ => case.modules().unwrap(),
    };
    let key = (driver, program, format!("{:?}", case.constants), inputs);
    store::remember(key, || worker.run(case, route))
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
    let fail_all = |detail: String| {
        names(trial).into_iter().map(|name| (name, Verdict::Fails, detail.clone())).collect()
    };
    let (expected, actual) = match (expected, actual) {
        (Ok(expected), Ok(actual)) => (expected, actual),
        (Err(failure), _) => return fail_all(format!("the reference: {failure}")),
        (_, Err(failure)) => {
            let source = original().map_or_else(|why| why, |_| "runs".into());
            return fail_all(format!("{failure}\nthe source: {source}"));
        }
    };
    let verdict = |difference: &dyn Fn(&[&Blocks]) -> Option<String>| {
        let Some(first) = difference(&[expected]) else { return (Verdict::Agrees, String::new()) };
        match original().map(|source| (difference(&[expected, &source]), source == *expected)) {
            Ok((None, _)) => (Verdict::AsSource, first),
            Ok((Some(left), true)) => (Verdict::Fails, format!("{left}\nthe source: agrees")),
            Ok((Some(left), false)) => (Verdict::Fails, left),
            Err(failure) => (Verdict::Fails, format!("{first}\nthe source: {failure}")),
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

/// Keeps the worst verdict under each name, and excuses the failures that are declared.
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
    let finding = |(check, (verdict, detail)): (&str, _)| {
        let (verdict, detail) = match declared::reason(&format!("{} {check}", case.name)) {
            Some(reason) if verdict == Verdict::Fails => (Verdict::Declared, reason.into()),
            _ => (verdict, detail),
        };
        Finding { case: case.name.clone(), check: check.into(), verdict, detail }
    };
    worst.into_iter().map(finding).collect()
}
