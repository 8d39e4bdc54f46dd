//! Turns kernels into ones that cannot leave their memory. `soundness.md` has the argument.
//!
//! Calls are inlined and variables promoted, so that a kernel is one function of values. Then
//! [`address`] turns each pointer into an object and an offset, [`ranges`] finds which offsets can be
//! proved, [`divergence`] whether all work-items reach each barrier, and [`guard`] writes the kernel
//! with the checks that remain.

mod address;
mod divergence;
mod guard;
mod intrinsic;
mod ranges;

use std::collections::{HashMap, HashSet};

use ocl_dyn_checks::KernelChecks;
use spirv::Op;

pub(crate) use self::address::may_wait;
pub(crate) use self::guard::Guarded;
pub(crate) use self::intrinsic::Intrinsic;
use crate::analysis::link::Symbols;
use crate::analysis::{Program, call_graph};
use crate::edit::Editor;
use crate::edit::inline::inline;
use crate::edit::promote::promote;
use crate::model::Model;
use crate::read::{Code, Id, Inst, string};
use crate::{EntryPoint, Error, Result};

/// How often variables are promoted. Each time uncovers those that a pointer variable led to.
const PROMOTIONS: usize = 4;

/// Why an instruction cannot be checked.
#[derive(Clone)]
struct Refusal {
    instruction: String,
    reason: String,
}

type Checkable<T> = std::result::Result<T, Refusal>;

/// A kernel's description, and the function of each of its variants.
pub(crate) type Described = (KernelChecks, Vec<Id>);

/// A program whose kernels are checked, except those that cannot be.
pub(crate) struct Checked {
    pub code: Code,
    pub kernels: Vec<(String, Result<Described>)>,
    pub functions: HashMap<Id, Guarded>,
}

/// The program between two passes.
struct Stage {
    code: Code,
    model: Model,
    symbols: Symbols,
}

impl Stage {
    fn program(&self) -> Program<'_> {
        Program { code: &self.code, model: &self.model, symbols: &self.symbols }
    }

    fn entry_points(&self) -> impl Iterator<Item = (Inst<'_>, Inst<'_>)> {
        let entries = self.code.globals().filter(|inst| inst.op == Op::EntryPoint);
        entries.filter_map(|it| Some((it, self.code.def(self.symbols.resolve(it.arg(1)))?)))
    }
}

/// `model` evaluates a program's declarations, and `entry_points` are those of its modules.
pub(crate) fn check(
    code: &Code,
    model: impl Fn(&Code) -> Result<Model>,
    entry_points: &[&EntryPoint],
) -> Result<Checked> {
    let next = |code: Code| {
        let model = model(&code)?;
        Ok::<_, Error>(Stage { symbols: Symbols::new(&code, &model)?, model, code })
    };
    let mut stage = next(code.clone())?;
    let functions = call_graph::callees_first(&stage.code, &stage.symbols)?;
    let all: HashSet<_> = functions.iter().map(|function| function.id).collect();
    stage = next(inline(stage.program(), &functions, &all)?)?;
    for _ in 0..PROMOTIONS {
        let functions = call_graph::callees_first(&stage.code, &stage.symbols)?;
        let Some(code) = promote(stage.program(), &functions)? else { break };
        stage = next(code)?;
    }

    let described: HashMap<_, _> = entry_points.iter().map(|&it| (&*it.name, it)).collect();
    let exposed = address::exposed(stage.program());
    let (mut refusals, mut firsts) = (HashMap::new(), HashMap::new());
    for (at, (entry, function)) in stage.entry_points().enumerate() {
        if let Some(other) = firsts.insert(function.id, at) {
            let refusal = || Refusal::of(&stage.code, entry, "its function is another kernel too");
            refusals.extend([(at, refusal()), (other, refusal())]);
        }
    }
    // A kernel that is refused must stay as it was, so the others are then written once more.
    loop {
        let (mut editor, mut addressed) = (Editor::new(stage.program()), Vec::new());
        for (at, (entry, function)) in stage.entry_points().enumerate() {
            let entry_point = described[&*string(entry.args_from(2))];
            addressed.push(match refusals.remove(&at) {
                Some(refusal) => Err(refusal),
                None => address::rewrite(&mut editor, function, entry_point, &exposed),
            });
        }
        let stage = next(editor.finish()?)?;
        let mut guards = guard::Guards::new(stage.program());
        let (mut kernels, mut is_spoiled) = (Vec::new(), false);
        for (at, ((entry, _), addressed)) in stage.entry_points().zip(addressed).enumerate() {
            let checked = addressed
                .and_then(|it| guards.kernel(entry, it).inspect_err(|_| is_spoiled = true));
            refusals.extend(checked.as_ref().err().map(|refusal| (at, refusal.clone())));
            let kernel = string(entry.args_from(2));
            let refuse = |Refusal { instruction, reason }| Error::Uncheckable {
                kernel: kernel.clone(),
                instruction,
                reason,
            };
            kernels.push((kernel.clone(), checked.map_err(refuse)));
        }
        if !is_spoiled {
            let (code, functions) = guards.finish()?;
            return Ok(Checked { code, kernels, functions });
        }
    }
}

impl Refusal {
    fn of(code: &Code, inst: Inst<'_>, reason: impl Into<String>) -> Self {
        Self { instruction: code.full_name(inst), reason: reason.into() }
    }
}
