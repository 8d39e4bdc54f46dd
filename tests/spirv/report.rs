//! Runs many cases, shows each failure as it comes, and counts the verdicts.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::{LazyLock, Mutex};
use std::{env, fs, io, thread};

use ocl_dyn::Device;
use ocl_dyn_spirv::{Lowering, Module, Target};

use crate::harness::case::{Unit, read};
use crate::harness::numbers::hash;
use crate::harness::store;
use crate::judge::Judge;
use crate::verdict::{Finding, Verdict};
use crate::{declared, seed, sets, worker};

const COLUMNS: [&str; 7] =
    ["agree", "beat source", "as source", "lacking", "no module", "declared", "FAIL"];

fn column(verdict: Verdict) -> usize {
    match verdict {
        Verdict::Agrees => 0,
        Verdict::BeatsSource => 1,
        Verdict::AsSource => 2,
        Verdict::Lacking => 3,
        Verdict::NoModule => 4,
        Verdict::Declared(_) => 5,
        Verdict::Fails(_) => 6,
    }
}

/// Gives each name to one of `SPIRV_PROOF_JOBS` threads, each with its own workers.
pub fn each<T: Send>(names: &[String], job: impl Fn(&mut Judge, &str) -> T + Sync) -> Vec<T> {
    let jobs = env::var("SPIRV_PROOF_JOBS").map_or(1, |jobs| jobs.parse().unwrap());
    LazyLock::force(&worker::ENVIRONMENT);
    let device = Device::try_default().unwrap();
    let (waiting, done) = (Mutex::new(names.iter()), Mutex::new(Vec::new()));
    let next = || waiting.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..jobs {
            scope.spawn(|| {
                let mut judge = Judge::new(device);
                while let Some(name) = next() {
                    let result = job(&mut judge, name);
                    done.lock().unwrap().push(result);
                }
            });
        }
    });
    done.into_inner().unwrap()
}

/// Counts the words that `job` gives for the cases, shows each error as it comes, and fails if there is any.
pub fn count(
    names: &[String],
    job: impl Fn(&mut Judge, &str) -> Vec<Result<&'static str, String>> + Sync,
) -> BTreeMap<&'static str, usize> {
    let found = each(names, |judge, name| {
        let found = job(judge, name);
        let errors = found.iter().filter_map(|it| it.as_ref().err());
        errors.for_each(|error| io::stderr().write_all(format!("{error}\n").as_bytes()).unwrap());
        found
    });
    let mut counts = BTreeMap::new();
    found
        .iter()
        .flatten()
        .for_each(|it| *counts.entry(*it.as_ref().unwrap_or(&"FAIL")).or_default() += 1);
    println!("{:?}: {counts:?}", testkit::driver());
    assert_eq!(counts.get("FAIL"), None);
    counts
}

/// Judges the cases, and fails if any check does. Every verdict goes to a file in the store.
pub fn prove(names: &[String]) {
    assert!(!names.is_empty(), "no case is selected");
    let file = format!("{:?}-{:x}.tsv", testkit::driver(), hash(names) as u32);
    let path = store::folder().join(file.to_lowercase());
    let log = Mutex::new(fs::File::create(&path).unwrap());
    let (entries, fails) =
        (declared::entries(), |it: &&Finding| matches!(it.verdict, Verdict::Fails(_)));
    let findings = each(names, |judge, name| {
        let findings = judge.judge(name);
        for Finding { case, check, verdict, detail } in &findings {
            let detail: String = detail.escape_debug().take(2000).collect();
            writeln!(log.lock().unwrap(), "{verdict:?}\t{case}\t{check}\t{detail}").unwrap();
        }
        findings.iter().filter(fails).for_each(show);
        findings
    });
    let findings: Vec<_> = findings.into_iter().flatten().collect();
    println!("{}Each verdict is in {}", table(&findings), path.display());

    let mut skips = BTreeMap::<_, usize>::new();
    for finding in &findings {
        let reason = match finding.verdict {
            Verdict::Agrees | Verdict::BeatsSource | Verdict::Fails(_) => continue,
            Verdict::AsSource => "the original source differs from the reference in the same way",
            Verdict::NoModule => "the producer cannot make the module",
            Verdict::Declared(_) | Verdict::Lacking => &finding.detail,
        };
        *skips.entry(reason).or_default() += 1;
    }
    skips.iter().for_each(|(why, count)| testkit::log_skip(&format!("{count} checks: {why}")));
    let failures = findings.iter().filter(fails).count();
    let mut faults = declared::stale(&entries, &sets::every(seed()), names, &findings);
    faults.extend(declared::missing_modules(&read("no_module.txt"), names, &findings));
    let folder = store::folder();
    faults.extend(
        (failures > 0).then(|| format!("{failures} checks failed; see {}", folder.display())),
    );
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn table(findings: &[Finding]) -> String {
    let mut text = format!("{:10}", format!("{:?}", testkit::driver()));
    text.extend(COLUMNS.map(|title| format!("{title:>12}")));
    for set in sets::NAMES.into_iter().chain([""]) {
        text += &format!("\n{:10}", if set.is_empty() { "all" } else { set });
        text.extend((0..COLUMNS.len()).map(|place| {
            let counted = |it: &&Finding| column(it.verdict) == place && it.case.starts_with(set);
            format!("{:12}", findings.iter().filter(counted).count())
        }));
    }
    text + "\n"
}

/// Prints a failure, and saves its module, its text and its lowered source for a closer look.
fn show(Finding { case, check, verdict, detail }: &Finding) {
    let lines = detail.lines().filter(|line| !line.trim().is_empty()).take(8);
    let lines: String = lines.map(|line| format!("    {line:.400}\n")).collect();
    // Unlike `eprint!`, this is not held back until the test ends.
    io::stderr().write_all(format!("{verdict:?} {case} {check}\n{lines}").as_bytes()).unwrap();

    let folder = store::folder().join("failed").join(case);
    fs::create_dir_all(&folder).unwrap();
    let case = sets::case(case);
    for (at, (unit, bytes)) in case.units.iter().zip(case.modules().unwrap()).enumerate() {
        let save =
            |ending: &str, bytes: &[u8]| fs::write(folder.join(format!("{at}.{ending}")), bytes);
        match unit {
            Unit::Assembly(text) => save("spvasm", text.as_bytes()).unwrap(),
            Unit::Translated(text, _) | Unit::Compiled(text, _) | Unit::Library(text) => {
                save("cl", text.as_bytes()).unwrap()
            }
            Unit::Zig(..) | Unit::Sycl(..) => {}
        }
        save("spv", &bytes).unwrap();
        let on = |target| Lowering::new(&Module::parse(&bytes)?).target(target).lower();
        let lower =
            || on(Target::new([(1, 2)], ["cl_khr_fp64"])).or_else(|_| on(Target::default()));
        if let Ok(Ok(lowered)) = std::panic::catch_unwind(lower) {
            save("lowered.cl", lowered.source().as_bytes()).unwrap();
        }
    }
}
