//! The failures that `declared.txt` admits, and the sources that `no_module.txt` allows to give no
//! module. Each entry must keep being true.

use std::sync::LazyLock;

use crate::harness::case::read;
use crate::verdict::{Fault, Finding, Verdict};

static TABLE: LazyLock<String> = LazyLock::new(|| read("declared.txt"));

pub struct Entry<'a> {
    pub drivers: &'a str,
    pub reason: &'a str,
    pub fault: Fault,
    /// Patterns.
    pub case: &'a str,
    pub check: &'a str,
}

/// The driver under test, as the table names it.
pub fn driver() -> String {
    format!("{:?}", testkit::driver()).to_lowercase()
}

pub fn parse(table: &str) -> Vec<Entry<'_>> {
    let (mut entries, mut heading) = (Vec::new(), None);
    for line in table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let Some(entry) = line.strip_prefix("    ") else {
            heading = line.split_once(": ");
            continue;
        };
        let (Some((drivers, reason)), [kind, case, check]) =
            (heading, &entry.splitn(3, ' ').collect::<Vec<_>>()[..])
        else {
            panic!("{line:?} is not `KIND CASE CHECK` under `DRIVERS: REASON`")
        };
        let fault = Fault::ALL.into_iter().find(|it| format!("{it:?}").to_lowercase() == *kind);
        let fault = fault.unwrap_or_else(|| panic!("{kind:?} is no kind of failure"));
        entries.push(Entry { drivers, reason, fault, case, check });
    }
    entries
}

pub fn all() -> Vec<Entry<'static>> {
    parse(&TABLE)
}

/// The entries for the driver under test.
pub fn entries() -> Vec<Entry<'static>> {
    let driver = driver();
    all().into_iter().filter(|entry| entry.drivers.split(' ').any(|it| it == driver)).collect()
}

impl Entry<'_> {
    fn admits(&self, finding: &Finding) -> bool {
        [Verdict::Fails(self.fault), Verdict::Declared(self.fault)].contains(&finding.verdict)
            && matches(self.case, &finding.case)
            && matches(self.check, &finding.check)
    }
}

/// Turns a failure that an entry admits into a declared one.
pub fn excuse(entries: &[Entry<'_>], finding: &mut Finding) {
    if let Some(entry) = entries.iter().find(|entry| entry.admits(finding)) {
        (finding.verdict, finding.detail) = (Verdict::Declared(entry.fault), entry.reason.into());
    }
}

/// The entries that admit nothing, though all their cases were run. `known` are all cases there are.
pub fn stale(
    entries: &[Entry<'_>],
    known: &[String],
    run: &[String],
    findings: &[Finding],
) -> Vec<String> {
    let is_stale = |entry: &&Entry<'_>| {
        let cases = |names: &[String]| {
            Vec::from_iter(names.iter().filter(|it| matches(entry.case, it)).cloned())
        };
        let ran = cases(run);
        !ran.is_empty()
            && cases(known).iter().all(|name| ran.contains(name))
            && !findings.iter().any(|finding| entry.admits(finding))
    };
    let describe = |it: &Entry<'_>| format!("{:?} {} {} is stale", it.fault, it.case, it.check);
    entries.iter().filter(is_stale).map(describe).collect()
}

/// What is wrong with the sources that gave no module. Each row of `table` has a pattern, and the
/// most of its cases that may give none: a count, or for random programs a share in percent.
pub fn missing_modules(table: &str, run: &[String], findings: &[Finding]) -> Vec<String> {
    let missing = findings.iter().filter(|it| it.verdict == Verdict::NoModule);
    let mut missing: Vec<_> = missing.map(|finding| &finding.case).collect();
    missing.sort();
    missing.dedup();
    let mut faults = Vec::new();
    for (pattern, limit) in
        table.lines().filter(|it| !it.starts_with('#')).filter_map(|it| it.split_once(' '))
    {
        let count = missing.extract_if(.., |name| matches(pattern, name)).count();
        let limit = match limit.strip_suffix('%') {
            Some(percent) => {
                let cases = run.iter().filter(|name| matches(pattern, name)).count();
                // Three standard deviations allow for the luck of the seeds.
                let mean = cases as f64 * percent.parse::<f64>().unwrap() / 100.0;
                (mean + 3.0 * mean.sqrt()).ceil() as usize
            }
            None => limit.parse().unwrap(),
        };
        faults.extend(
            (count > limit).then(|| format!("{count} of {pattern} gave no module, not {limit}")),
        );
        let has_module = count == 0 && run.iter().any(|name| name == pattern);
        faults.extend(has_module.then(|| format!("{pattern} gives a module now")));
    }
    faults.extend(missing.iter().map(|name| format!("{name} gave no module")));
    faults
}

/// Whether `text` fits `pattern`, in which `*` stands for anything.
pub fn matches(pattern: &str, text: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == text };
    text.strip_prefix(head).is_some_and(|rest| {
        (0..=rest.len()).any(|skip| rest.get(skip..).is_some_and(|rest| matches(tail, rest)))
    })
}
