//! What is made of one trial's results.

use std::collections::BTreeMap;

use crate::harness::case::{Case, Trial};
use crate::harness::store::{Outcome, TIMED_OUT};
use crate::worker::{CRASHED, REPORTED};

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

pub fn names(trial: &Trial) -> Vec<&str> {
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
pub fn findings<'a>(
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
