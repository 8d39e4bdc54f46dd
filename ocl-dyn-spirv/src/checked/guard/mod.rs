//! Decides the variants of a kernel, and describes it for the host.

mod variant;

use std::collections::{HashMap, HashSet};

use ocl_dyn_checks::{Action, KernelChecks, Param, Status};
use spirv::{Decoration, ExecutionMode, FunctionParameterAttribute as Attribute, Op, StorageClass};

use super::address::{Addressed, is_collective};
use super::ranges::{Ranges, Subject};
use super::{Checkable, Refusal, divergence};
use crate::Result;
use crate::analysis::Program;
use crate::edit::Editor;
use crate::model::ExecutionModes;
use crate::read::{Code, Flow, Id, Inst, dominators, ids};

/// The most private memory of one work-item. Drivers for processors keep it on a thread's stack.
const MOST_PRIVATE_BYTES: u64 = 512 << 10;

/// What the lowering must know of a variant's function.
#[derive(Clone, Default)]
pub(crate) struct Guarded {
    pub may_fault: bool,
    /// Whether the work-items must be compared at each barrier.
    pub may_diverge: bool,
    /// The parameters that are local memory, each with the one that has its size.
    pub locals: Vec<(Id, Id)>,
}

pub(super) struct Guards<'a> {
    editor: Editor<'a>,
    modes: ExecutionModes,
    /// The instructions that set each function's modes.
    settings: HashMap<Id, Vec<Inst<'a>>>,
    functions: HashMap<Id, Guarded>,
}

/// What has been found of one kernel.
struct Findings<'a> {
    function: Inst<'a>,
    flow: Flow<'a>,
    kernel: Addressed,
    ranges: Ranges,
    /// When it is known that all work-items reach the barriers together.
    barriers: Status,
    /// The parameters that the first of two variants may take to be `restrict`.
    restricted: HashSet<Id>,
}

impl<'a> Guards<'a> {
    pub fn new(program: Program<'a>) -> Self {
        let mut settings = HashMap::<_, Vec<_>>::new();
        for inst in program.code.globals() {
            if matches!(inst.op, Op::ExecutionMode | Op::ExecutionModeId) {
                settings.entry(inst.arg(0)).or_default().push(inst);
            }
        }
        let modes = ExecutionModes::new(program.code, program.model);
        Self { editor: Editor::new(program), modes, settings, functions: HashMap::new() }
    }

    pub fn finish(self) -> Result<(Code, HashMap<Id, Guarded>)> {
        Ok((self.editor.finish()?, self.functions))
    }

    /// Writes the variants of the kernel `entry`, and returns its description and their functions.
    pub fn kernel(
        &mut self,
        entry: Inst<'a>,
        kernel: Addressed,
    ) -> Checkable<(KernelChecks, Vec<Id>)> {
        let program = self.editor.program;
        let mut found = self.analyse(entry, kernel)?;
        let mut checks = std::mem::take(&mut found.kernel.checks);
        for (at, site) in checks.sites.iter_mut().enumerate() {
            let status = |subject| found.ranges.status(subject);
            site.status = match site.action {
                Action::Wait => found.barriers,
                Action::Unreachable => Status::Checked,
                _ => status(Subject::Inside(at)).max(status(Subject::Aligned(at))),
            };
        }
        let has_two = checks.sites.iter().any(|site| site.status == Status::ProvedAtLaunch);
        let count = program.code.parameters(found.function).count() - found.kernel.sizes.len() - 1;
        checks.params = vec![Param::default(); count];
        for object in &found.kernel.objects {
            let bytes = object.bytes.unwrap_or(0);
            match (object.class, object.param) {
                (StorageClass::Workgroup, _) => checks.local_bytes += bytes,
                (StorageClass::Function, _) | (_, None) => {}
                (_, Some(at)) => {
                    let is_trusted =
                        found.barriers == Status::ProvedAtLaunch && !object.usage.is_written;
                    checks.params[at as usize] = Param {
                        is_written: object.usage.is_written,
                        is_constant: object.is_constant,
                        is_alone: is_trusted || found.restricted.contains(&object.id),
                        align: object.usage.align,
                        ..Param::default()
                    };
                }
            }
        }
        for (parameter, param) in program.code.parameters(found.function).zip(&mut checks.params) {
            let pixels = found.kernel.pixels.get(&parameter.id).copied().unwrap_or_default();
            (param.has_floats, param.has_integers) = (pixels.as_floats, pixels.as_integers);
        }
        checks.private_bytes = private_bytes(program, &found, &checks);
        if checks.private_bytes > MOST_PRIVATE_BYTES {
            let reason = format!(
                "it needs {} bytes of private memory, and the limit is {MOST_PRIVATE_BYTES}",
                checks.private_bytes
            );
            return Err(Refusal::of(program.code, entry, reason));
        }

        self.editor.omit(entry);
        let mut functions = Vec::new();
        for &level in &[Status::ProvedAtLaunch, Status::Proved][usize::from(!has_two)..] {
            let (function, variant, guarded) =
                variant::write(&mut self.editor, &found, &checks.sites, level);
            // The lowering makes up a name for the second, which has none.
            let name = if functions.is_empty() { entry.args_from(2) } else { &[0] };
            let name =
                &name[..=name.iter().position(|word| word.to_le_bytes().contains(&0)).unwrap_or(0)];
            self.editor.annotate(Op::EntryPoint, &[&[entry.arg(0), function], name].concat());
            for setting in self.settings.get(&entry.arg(1)).into_iter().flatten() {
                self.editor.annotate(setting.op, &[&[function], setting.args_from(1)].concat());
            }
            self.functions.insert(function, guarded);
            checks.variants.push(variant);
            functions.push(function);
        }
        if has_two {
            let mut seen = HashSet::new();
            found.ranges.proof.claims.retain(|&claim| seen.insert(claim));
            (checks.proof, checks.arguments) = (found.ranges.proof, found.ranges.arguments);
        }
        Ok((checks, functions))
    }

    fn analyse(&self, entry: Inst<'a>, kernel: Addressed) -> Checkable<Findings<'a>> {
        let program @ Program { code, model, .. } = self.editor.program;
        let tangled = || Refusal::of(program.code, entry, "its branches are too tangled");
        let function = code.def(kernel.function).ok_or_else(tangled)?;
        let flow = Flow::new(code, function);
        let parents = dominators(&flow.predecessors(code)).ok_or_else(tangled)?;
        let group = self.modes.get(entry.arg(1), ExecutionMode::LocalSize);
        let ranges = Ranges::new(program, function, &flow, &parents, &kernel, group);
        let are_shared = |trusts| divergence::barriers_are_shared(program, &flow, &kernel, trusts);
        let barriers = match are_shared(false) {
            true => Status::Proved,
            false if are_shared(true) => Status::ProvedAtLaunch,
            false => Status::Checked,
        };
        let mut all = flow.blocks.iter().flat_map(|block| block.body(code));
        if let Some(inst) = all.find(|&inst| is_collective(inst.op) && !model.waits_for_group(inst))
            && barriers != Status::Proved
        {
            return Err(Refusal::of(
                program.code,
                inst,
                "it is not proved that all work-items reach it together",
            ));
        }
        let is_restricted = |&id: &Id| {
            model.decorations.has(id, Decoration::Restrict)
                || model.decorations.has_attribute(id, Attribute::NoAlias)
        };
        let buffers = kernel
            .objects
            .iter()
            .filter(|it| it.param.is_some() && it.class == StorageClass::CrossWorkgroup);
        let restricted = buffers
            .map(|it| it.id)
            .filter(is_restricted)
            .filter(|_| !kernel.has_searches)
            .collect();
        Ok(Findings { function, flow, kernel, ranges, barriers, restricted })
    }
}

/// The bytes of a work-item's variables, of its structs and arrays, and of the values that a driver
/// may keep for it across a barrier.
fn private_bytes(
    Program { code, model, .. }: Program<'_>,
    found: &Findings<'_>,
    checks: &KernelChecks,
) -> u64 {
    let has_barriers = checks.sites.iter().any(|site| site.action == Action::Wait);
    let size = |ty| model.types.layout(ty).map_or(0, |layout| layout.size);
    let first = found.flow.blocks[0].label.at;
    let outside = found.kernel.objects.iter().filter(|object| {
        object.class == StorageClass::Function
            && code.def(object.id).is_some_and(|it| it.at < first)
    });
    let mut sizes: HashMap<_, _> = outside.map(|it| (it.id, it.bytes.unwrap_or(0))).collect();
    for block in &found.flow.blocks {
        let mut since = block.label.at;
        for inst in block.body(code).chain([block.terminator]) {
            let ty = model.types.of(inst.ty);
            if inst.op == Op::Variable {
                sizes.insert(inst.id, model.types.pointee(ty).map_or(0, size));
            } else if model.types.layout(ty).is_some_and(|layout| layout.depth > 0) {
                sizes.insert(inst.id, size(ty));
            }
            since = if found.kernel.marks.contains_key(&inst.id) { inst.at } else { since };
            for used in
                ids(code, inst).into_iter().filter_map(|id| code.def(id)).filter(|_| has_barriers)
            {
                if used.at > first && !(since..inst.at).contains(&used.at) {
                    sizes.entry(used.id).or_insert_with(|| size(model.types.of(used.ty)));
                }
            }
        }
    }
    sizes.into_values().fold(0, u64::saturating_add)
}
