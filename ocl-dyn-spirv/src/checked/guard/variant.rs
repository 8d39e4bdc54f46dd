//! Writes one variant of a kernel, with a condition around each access that it cannot take as proved.

use std::collections::{HashMap, HashSet};

use ocl_dyn_checks::{Action, Site, Status, Variant};
use spirv::{Decoration, Op, StorageClass};

use super::{Findings, Guarded};
use crate::checked::Intrinsic;
use crate::checked::address::{Access, Check};
use crate::checked::ranges::Subject;
use crate::edit::Editor;
use crate::read::{Id, Inst, ids};

struct Writer<'a, 'w> {
    editor: &'w mut Editor<'a>,
    found: &'w Findings<'a>,
    sites: &'w [Site],
    /// What has this status or an earlier one is taken as proved.
    level: Status,
    names: HashMap<Id, Id>,
    /// The new label of the current block.
    label: Id,
    word: Id,
    boolean: Id,
}

/// The condition that is open around an access.
struct Open {
    after: Id,
    /// The blocks that lead there if a check fails.
    failures: Vec<Id>,
    /// The access's result, and its name inside the condition.
    result: Option<(Id, Id)>,
}

/// Adds the function, and returns its id and what the host and the lowering must know of it.
pub(super) fn write<'a>(
    editor: &mut Editor<'a>,
    found: &Findings<'a>,
    sites: &[Site],
    level: Status,
) -> (Id, Variant, Guarded) {
    let word = editor.declare(Op::TypeInt, 0, &[editor.program.model.address_bits, 0]);
    let boolean = editor.declare(Op::TypeBool, 0, &[]);
    let mut writer =
        Writer { editor, found, sites, level, names: HashMap::new(), label: 0, word, boolean };
    let (kernel, used) = (&found.kernel, writer.used());
    let function = writer.editor.value(Op::Function, found.function.ty, found.function.args);
    let is_hidden = |id| id == kernel.regions || kernel.sizes.iter().any(|it| it.1 == id);
    for parameter in writer.editor.program.code.parameters(found.function) {
        if !is_hidden(parameter.id) || used.contains(&parameter.id) {
            writer.copy(parameter);
        }
    }
    writer.blocks(&used);
    writer.editor.replace(found.function.id);

    let sizes = kernel.sizes.iter().filter(|size| used.contains(&size.1));
    let variant = Variant {
        name: String::new(),
        sizes: sizes.map(|size| size.0).collect(),
        takes_regions: used.contains(&kernel.regions),
        may_fault: sites.iter().any(|site| site.status > level),
    };
    let locals =
        locals(found).map(|(memory, size)| (writer.name(memory), writer.name(size))).collect();
    let guarded =
        Guarded { may_fault: variant.may_fault, may_diverge: found.barriers > level, locals };
    (function, variant, guarded)
}

/// The parameters that are local memory, each with the one that has its size.
fn locals<'f>(found: &'f Findings<'_>) -> impl Iterator<Item = (Id, Id)> + 'f {
    let objects = found.kernel.objects.iter().filter(|object| object.bytes.is_none());
    let sized = objects
        .zip(&found.kernel.sizes)
        .filter(|(object, _)| object.class == StorageClass::Workgroup);
    sized.map(|(object, size)| (object.id, size.1))
}

/// Whether `op` is one of those that pointers have become, and has no effect.
fn is_idle(op: Op) -> bool {
    use Op::*;
    matches!(op, Phi | CopyObject | Select | IAdd | ISub | IMul | UConvert | SConvert | Undef)
        || matches!(
            op,
            Bitcast | ConvertPtrToU | PtrCastToGeneric | CompositeExtract | ImageQuerySize
        )
}

impl<'a, 'w> Writer<'a, 'w> {
    fn is_needed(&self, subject: Subject) -> bool {
        self.found.ranges.status(subject) > self.level
    }

    fn checks(&self, access: &'w Access) -> Vec<Check> {
        let is_needed = |check: &Check| self.sites[check.site].status > self.level;
        access.checks.iter().copied().filter(is_needed).collect()
    }

    /// The values that have an effect, or that one with an effect needs.
    fn used(&self) -> HashSet<Id> {
        let (code, found) = (self.editor.program.code, self.found);
        let all =
            found.flow.blocks.iter().flat_map(|block| block.body(code).chain([block.terminator]));
        let mut pending: Vec<_> =
            all.filter(|inst| !is_idle(inst.op)).flat_map(|inst| ids(code, inst)).collect();
        for check in found.kernel.accesses.values().flat_map(|access| self.checks(access)) {
            pending.extend([check.object, check.offset, check.bytes, check.size, check.aligned]);
        }
        pending.extend(locals(found).map(|(_, size)| size));
        let mut used = HashSet::new();
        while let Some(id) = pending.pop() {
            if let Some(inst) = code.def(id).filter(|inst| used.insert(id) && is_idle(inst.op)) {
                pending.extend(ids(code, inst));
            }
        }
        used
    }

    /// The id that stands for `id` in this variant. It keeps no promise that has not been proved.
    fn name(&mut self, id: Id) -> Id {
        let (program, function) = (self.editor.program, self.found.function);
        let is_own = |def: Inst<'_>| def.at > function.at && def.op != Op::Function;
        if let Some(&name) = self.names.get(&id) {
            return name;
        } else if !program.code.def(id).is_some_and(is_own) {
            return id;
        }
        let name = self.editor.new_id();
        for &(decoration, literal) in program.model.decorations.literals(id) {
            let is_dropped = decoration == Decoration::Restrict
                || (decoration == Decoration::NoSignedWrap && self.is_needed(Subject::Exact(id)));
            if !is_dropped {
                self.editor.decorate(name, decoration, literal);
            }
        }
        if self.level == Status::ProvedAtLaunch && self.found.restricted.contains(&id) {
            self.editor.decorate(name, Decoration::Restrict, 0);
        }
        *self.names.entry(id).or_insert(name)
    }

    fn operands(&mut self, inst: Inst<'_>) -> Vec<u32> {
        let names: HashMap<_, _> =
            ids(self.editor.program.code, inst).into_iter().map(|id| (id, self.name(id))).collect();
        self.editor.renamed(inst, |_, id| names[&id])
    }

    fn copy(&mut self, inst: Inst<'_>) {
        let (id, args) = (self.name(inst.id), self.operands(inst));
        self.editor.add(inst.op, inst.ty, id, &args);
    }

    fn start_block(&mut self, label: Id) {
        self.editor.add(Op::Label, 0, label, &[]);
        self.label = label;
    }

    fn blocks(&mut self, used: &HashSet<Id>) {
        let (code, found) = (self.editor.program.code, self.found);
        // A block with conditions ends after its last one, which the phis that it leads to must name.
        let (mut afters, mut ends) = (HashMap::new(), HashMap::new());
        for block in &found.flow.blocks {
            let accesses =
                block.body(code).filter_map(|it| Some((it.id, found.kernel.accesses.get(&it.id)?)));
            let mut end = self.name(block.label.id);
            for (marker, access) in accesses {
                if !self.checks(access).is_empty() {
                    end = *afters.entry(marker).or_insert(self.editor.new_id());
                }
            }
            ends.insert(self.name(block.label.id), end);
        }
        let predecessors = found.flow.predecessors(code);
        let endless = self.endless_loops(&predecessors);
        for (rank, block) in found.flow.blocks.iter().enumerate() {
            let label = self.name(block.label.id);
            self.start_block(label);
            let (mut open, mut may_be_endless) = (None, endless[rank]);
            for inst in block.body(code).chain([block.terminator]) {
                if inst.op != Op::Phi && std::mem::take(&mut may_be_endless) {
                    Intrinsic::Round.call(self.editor, None, &[]);
                }
                if let Some(&after) = afters.get(&inst.id) {
                    open = Some(self.open(&found.kernel.accesses[&inst.id], after));
                } else if let Some(&site) = found.kernel.marks.get(&inst.id) {
                    self.mark(site);
                } else if inst.op == Op::Nop {
                    open.take().into_iter().for_each(|open| self.close(open));
                } else if inst.op == Op::Phi && used.contains(&inst.id) {
                    let (id, args) = (self.name(inst.id), self.operands(inst));
                    let pairs = args
                        .chunks_exact(2)
                        .filter_map(|pair| Some([pair[0], *ends.get(&pair[1])?]));
                    self.editor.add(Op::Phi, inst.ty, id, &pairs.flatten().collect::<Vec<_>>());
                } else if !is_idle(inst.op) || used.contains(&inst.id) {
                    self.copy(inst);
                }
            }
        }
    }

    /// For each block, whether it starts a loop that is not proved to end and has no barrier at its
    /// start or at a way back.
    fn endless_loops(&self, predecessors: &[Vec<usize>]) -> Vec<bool> {
        let (code, found) = (self.editor.program.code, self.found);
        let waits = |inst: Inst<'_>| found.kernel.marks.contains_key(&inst.id);
        let mut has_waited: Vec<Option<usize>> = Vec::new();
        for (rank, block) in found.flow.blocks.iter().enumerate() {
            let earlier = predecessors[rank].iter().filter(|&&from| from < rank);
            let since = earlier.map(|&from| has_waited[from]).min().flatten();
            has_waited.push(if block.body(code).any(waits) { Some(rank) } else { since });
        }
        let is_endless = |(rank, from): (usize, &Vec<usize>)| {
            from.iter().any(|&from| from >= rank && has_waited[from] < Some(rank))
                && self.is_needed(Subject::Ends(found.flow.blocks[rank].label.id))
        };
        predecessors.iter().enumerate().map(is_endless).collect()
    }

    fn constant(&mut self, value: u64) -> Id {
        self.editor.constant(self.word, self.editor.program.model.address_bits, value)
    }

    fn mark(&mut self, site: usize) {
        let (number, zero) = (self.constant(site as u64 + 1), self.constant(0));
        if self.sites[site].action == Action::Unreachable {
            Intrinsic::Fault.call(self.editor, None, &[number, zero, zero, zero, zero]);
        } else if self.sites[site].status > self.level {
            Intrinsic::Arrive.call(self.editor, None, &[number]);
        }
    }

    fn open(&mut self, access: &'w Access, after: Id) -> Open {
        let mut failures = Vec::new();
        for check in self.checks(access) {
            let [good, bad] = [(); 2].map(|()| self.editor.new_id());
            let holds = self.condition(check);
            self.editor.add(Op::BranchConditional, 0, 0, &[holds, good, bad, 1, 0]);
            self.start_block(bad);
            let site = self.constant(check.site as u64 + 1);
            let is_read = self.constant((self.sites[check.site].action == Action::Read).into());
            let details = [check.object, check.offset, check.size].map(|id| self.name(id));
            Intrinsic::Fault.call(self.editor, None, &[&[site, is_read], &details[..]].concat());
            // A second way out keeps a compiler from unrolling a loop, so the fast variant has none.
            if self.level == Status::Proved {
                Intrinsic::GiveUp.call(self.editor, None, &[]);
            }
            self.editor.add(Op::Branch, 0, 0, &[after]);
            failures.push(bad);
            self.start_block(good);
        }
        let result = (access.result != 0).then(|| {
            let outside = self.name(access.result);
            self.names.remove(&access.result);
            self.name(access.result);
            (access.result, outside)
        });
        Open { after, failures, result }
    }

    fn close(&mut self, Open { after, failures, result }: Open) {
        let last = self.label;
        self.editor.add(Op::Branch, 0, 0, &[after]);
        self.start_block(after);
        if let Some((old, outside)) = result {
            let ty = self.editor.program.code.def(old).map_or(0, |inst| inst.ty);
            let (inside, zero) = (self.name(old), self.editor.declare(Op::ConstantNull, ty, &[]));
            let failed = failures.into_iter().flat_map(|label| [zero, label]);
            self.editor.add(
                Op::Phi,
                ty,
                outside,
                &Vec::from_iter([inside, last].into_iter().chain(failed)),
            );
            self.names.insert(old, outside);
        }
    }

    /// Whether the access of `check` may run. What does not depend on its offset can leave a loop.
    fn condition(&mut self, check: Check) -> Id {
        let [offset, bytes, size, aligned] =
            [check.offset, check.bytes, check.size, check.aligned].map(|id| self.name(id));
        let [zero, one, low_bits] =
            [0, 1, self.sites[check.site].align - 1].map(|it| self.constant(it));
        let (word, boolean, mut parts) = (self.word, self.boolean, Vec::new());
        if self.is_needed(Subject::Inside(check.site)) {
            let fits = self.editor.value(Op::ULessThanEqual, boolean, &[bytes, size]);
            let last = self.editor.value(Op::ISub, word, &[size, bytes]);
            let count = self.editor.value(Op::IAdd, word, &[last, one]);
            let limit = self.editor.value(Op::Select, word, &[fits, count, zero]);
            parts.push(self.editor.value(Op::ULessThan, boolean, &[offset, limit]));
        }
        if self.is_needed(Subject::Aligned(check.site)) {
            let rest = self.editor.value(Op::BitwiseAnd, word, &[aligned, low_bits]);
            parts.push(self.editor.value(Op::IEqual, boolean, &[rest, zero]));
        }
        match parts[..] {
            [only] => only,
            _ => self.editor.value(Op::LogicalAnd, boolean, &parts),
        }
    }
}
