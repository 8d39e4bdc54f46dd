//! Compares a case's results with the reference, and says whose fault a difference is.

use std::cell::LazyCell;
use std::env;

use ocl_dyn::Device;
use ocl_dyn::core::DeviceFpConfig;

use crate::harness::case::{Case, Reference};
use crate::harness::execute::{Route, lack, offers};
use crate::harness::numbers::hash;
use crate::harness::store::{self, Outcome};
use crate::verdict::{Fault, Finding, Verdict, assess, findings, names};
use crate::worker::Worker;
use crate::{declared, sets};

const REFERENCE: &str = "intel";
const INTERPRETER: &str = "oclgrind";

pub struct Judge {
    reference: Worker,
    interpreter: Worker,
    /// A device whose results from source stand in for those that the store lacks.
    stand_in: Option<String>,
    pub subject: Worker,
    declared: Vec<declared::Entry<'static>>,
    pub device: Device,
}

impl Judge {
    pub fn new(device: Device) -> Self {
        let stand_in = env::var("SPIRV_PROOF_REFERENCE").ok();
        let [reference, interpreter] = [REFERENCE, INTERPRETER]
            .map(|driver| stand_in.as_deref().map_or(Worker::on_driver(driver), Worker::on_device));
        Self {
            reference,
            interpreter,
            stand_in,
            subject: Worker::default(),
            declared: declared::entries(),
            device,
        }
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
                // The library must steer round a driver's faults with barriers, and not share them.
                for (_, verdict, _) in found.iter_mut().filter(|_| name.starts_with("barriers/")) {
                    if *verdict == Verdict::AsSource {
                        *verdict = Verdict::Fails(Fault::Wrong);
                    }
                }
                let named =
                    |(check, verdict, detail)| (check, verdict, format!("{route}: {detail}"));
                verdicts.extend(found.into_iter().map(named));
            }
        }
        let mut found = findings(&case, verdicts.into_iter());
        found.iter_mut().for_each(|finding| declared::excuse(&self.declared, finding));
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
