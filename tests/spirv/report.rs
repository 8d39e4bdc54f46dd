//! Runs many cases, shows each failure as it comes, and counts the verdicts.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::{LazyLock, Mutex};
use std::{env, fs, io, thread};

use ocl_dyn::Device;
use ocl_dyn_spirv::{Lowering, Module};

use crate::harness::case::Unit;
use crate::harness::numbers::hash;
use crate::harness::store;
use crate::judge::{Finding, Judge, Verdict};
use crate::{sets, worker};

const COLUMNS: [(Verdict, &str); 6] = [
    (Verdict::Agrees, "agree"),
    (Verdict::AsSource, "as source"),
    (Verdict::Declared, "declared"),
    (Verdict::Lacking, "lacking"),
    (Verdict::NoModule, "no module"),
    (Verdict::Fails, "FAIL"),
];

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

/// Judges the cases, and fails if any check does. Every verdict goes to a file in the store.
pub fn prove(names: &[String]) {
    assert!(!names.is_empty(), "no case is selected");
    let file = format!("{:?}-{:x}.tsv", testkit::driver(), hash(names) as u32);
    let path = store::folder().join(file.to_lowercase());
    let log = Mutex::new(fs::File::create(&path).unwrap());
    let findings = each(names, |judge, name| {
        let findings = judge.judge(name);
        for Finding { case, check, verdict, detail } in &findings {
            let detail: String = detail.escape_debug().take(2000).collect();
            writeln!(log.lock().unwrap(), "{verdict:?}\t{case}\t{check}\t{detail}").unwrap();
        }
        findings.iter().filter(|it| it.verdict == Verdict::Fails).for_each(show);
        findings
    });
    let findings: Vec<_> = findings.into_iter().flatten().collect();
    println!("{}Each verdict is in {}", table(&findings), path.display());

    let mut skips = BTreeMap::<_, usize>::new();
    for finding in &findings {
        let reason = match finding.verdict {
            Verdict::Agrees | Verdict::Fails => continue,
            Verdict::AsSource => "the original source differs from the reference in the same way",
            Verdict::NoModule => "llvm-spirv cannot make the module",
            Verdict::Declared | Verdict::Lacking => &finding.detail,
        };
        *skips.entry(reason).or_default() += 1;
    }
    skips.iter().for_each(|(why, count)| testkit::log_skip(&format!("{count} checks: {why}")));
    let failures = findings.iter().filter(|it| it.verdict == Verdict::Fails).count();
    assert_eq!(failures, 0, "checks failed; the modules are in {}", store::folder().display());
}

fn table(findings: &[Finding]) -> String {
    let mut text = format!("{:10}", format!("{:?}", testkit::driver()));
    text.extend(COLUMNS.map(|(_, title)| format!("{title:>11}")));
    for set in sets::NAMES.into_iter().chain([""]) {
        text += &format!("\n{:10}", if set.is_empty() { "all" } else { set });
        text.extend(COLUMNS.map(|(verdict, _)| {
            let counted = |it: &&Finding| it.verdict == verdict && it.case.starts_with(set);
            format!("{:11}", findings.iter().filter(counted).count())
        }));
    }
    text + "\n"
}

/// Prints a failure, and saves its module, its text and its lowered source for a closer look.
fn show(Finding { case, check, detail, .. }: &Finding) {
    let lines = detail.lines().filter(|line| !line.trim().is_empty()).take(8);
    let lines: String = lines.map(|line| format!("    {line:.400}\n")).collect();
    // Unlike `eprint!`, this is not held back until the test ends.
    io::stderr().write_all(format!("FAIL {case} {check}\n{lines}").as_bytes()).unwrap();

    let folder = store::folder().join("failed").join(case);
    fs::create_dir_all(&folder).unwrap();
    let case = sets::case(case);
    for (at, (unit, bytes)) in case.units.iter().zip(case.modules().unwrap()).enumerate() {
        let save =
            |ending: &str, bytes: &[u8]| fs::write(folder.join(format!("{at}.{ending}")), bytes);
        match unit {
            Unit::Assembly(text) => save("spvasm", text.as_bytes()).unwrap(),
            Unit::Compiled(text, _) => save("cl", text.as_bytes()).unwrap(),
        }
        save("spv", &bytes).unwrap();
        let lower = || Module::parse(&bytes).and_then(|module| Lowering::new(&module).lower());
        if let Ok(Ok(lowered)) = std::panic::catch_unwind(lower) {
            save("lowered.cl", lowered.source().as_bytes()).unwrap();
        }
    }
}
