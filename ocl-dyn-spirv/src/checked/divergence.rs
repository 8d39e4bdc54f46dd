//! Proves that all work-items of a group reach each barrier together.
//!
//! A value differs between work-items unless it is computed from ones that do not. After a branch on
//! such a value, everything differs until the ways meet again.

use std::collections::{HashMap, HashSet};

use ocl_dyn_checks::Action;
use spirv::{BuiltIn, Op, OpenclStd100Op as Std, StorageClass};

use super::address::Addressed;
use crate::analysis::Program;
use crate::analysis::link::built_in_named;
use crate::analysis::mangling::Mangled;
use crate::model::Type;
use crate::read::{Flow, Id, Inst, dominators, ids};

/// With `trusts_buffers`, a buffer that the kernel does not write is taken not to change.
pub(super) fn barriers_are_shared(
    program: Program<'_>,
    flow: &Flow<'_>,
    kernel: &Addressed,
    trusts_buffers: bool,
) -> bool {
    let code = program.code;
    let waits = |inst: Inst<'_>| {
        kernel
            .marks
            .get(&inst.id)
            .is_some_and(|&site| kernel.checks.sites[site].action == Action::Wait)
    };
    let has_wait: Vec<_> = flow.blocks.iter().map(|block| block.body(code).any(waits)).collect();
    if !has_wait.contains(&true) {
        return true;
    }
    let successors: Vec<Vec<_>> = (flow.blocks.iter())
        .map(|block| {
            block.successors(code).into_iter().filter_map(|label| flow.rank(label)).collect()
        })
        .collect();
    let Some(meetings) = meetings(&successors, &flow.predecessors(code)) else { return false };

    let unchanging = kernel.accesses.values().filter(|access| {
        access.source.map(|it| &kernel.objects[it.0]).is_some_and(|object| {
            let is_own = object.class == StorageClass::Function
                || (trusts_buffers && object.class == StorageClass::CrossWorkgroup);
            object.is_constant || (is_own && object.param.is_some() && !object.usage.is_written)
        })
    });
    let unchanging: HashSet<_> = unchanging.map(|access| access.result).collect();
    let (mut users, mut pending) = (HashMap::<Id, Vec<(Id, usize)>>::new(), Vec::new());
    for (rank, block) in flow.blocks.iter().enumerate() {
        for inst in block.body(code).filter(|inst| inst.id != 0).chain([block.terminator]) {
            let is_own_source =
                inst.id != 0 && !unchanging.contains(&inst.id) && !is_pure(program, inst);
            pending.extend(is_own_source.then_some((inst.id, rank)));
            ids(code, inst)
                .into_iter()
                .for_each(|id| users.entry(id).or_default().push((inst.id, rank)));
        }
    }

    // Each is a value that differs, or 0 for a branch, with its block.
    let (mut differs, mut is_apart) = (HashSet::new(), vec![false; flow.blocks.len()]);
    let mut steps = 64 * (flow.blocks.len() + successors.iter().map(Vec::len).sum::<usize>());
    pending.reverse();
    while let Some((id, rank)) = pending.pop() {
        if !differs.insert((id, rank)) {
            continue;
        } else if id != 0 {
            pending.extend(users.get(&id).into_iter().flatten().rev());
            continue;
        }
        // The ways of a branch inside another's meet no later than those do.
        let mut ahead = if is_apart[rank] { Vec::new() } else { successors[rank].clone() };
        let mut seen = HashSet::new();
        while let Some(next) = ahead.pop() {
            let is_meeting = next == meetings[rank];
            if steps == 0 || (has_wait[next] && !is_meeting) {
                return false;
            }
            steps -= 1;
            if !seen.insert(next) {
                continue;
            }
            let own = flow.blocks[next].body(code);
            if is_meeting {
                let phis = own.take_while(|inst| inst.op == Op::Phi);
                pending.extend(phis.map(|inst| (inst.id, next)));
            } else {
                if !std::mem::replace(&mut is_apart[next], true) {
                    pending.extend(own.filter(|inst| inst.id != 0).map(|inst| (inst.id, next)));
                }
                ahead.extend(&successors[next]);
            }
        }
    }
    true
}

/// For each block, the first that all ways from it lead through, or one past the last block. `None`
/// if some block leads to no end.
fn meetings(successors: &[Vec<usize>], predecessors: &[Vec<usize>]) -> Option<Vec<usize>> {
    let end = successors.len();
    let lasts: Vec<_> = (0..end).filter(|&block| successors[block].is_empty()).collect();
    let (mut path, mut order, mut is_seen) =
        (vec![(end, lasts.iter())], Vec::new(), vec![false; end]);
    while let Some((block, rest)) = path.last_mut() {
        match rest.next() {
            Some(&next) if std::mem::replace(&mut is_seen[next], true) => {}
            Some(&next) => path.push((next, predecessors[next].iter())),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    let mut places = vec![0; end + 1];
    order.iter().enumerate().for_each(|(place, &block)| places[block] = place);
    let later = |&block: &usize| match successors.get(block).map(Vec::as_slice) {
        None => Vec::new(),
        Some([]) => vec![0],
        Some(blocks) => blocks.iter().map(|&it| places[it]).collect(),
    };
    let reversed: Vec<_> = order.iter().map(later).collect();
    let parents = dominators(&reversed).filter(|_| order.len() > end)?;
    Some((0..end).map(|block| order[parents[places[block]]]).collect())
}

/// Whether the result of `inst` is the same for all work-items of a group if its operands are.
fn is_pure(Program { code, model, symbols }: Program<'_>, inst: Inst<'_>) -> bool {
    use {BuiltIn::*, Op::*};
    let is_shared = |built_in| {
        let sizes = [WorkgroupSize, EnqueuedWorkgroupSize, NumWorkgroups, GlobalSize];
        sizes.contains(&built_in) || [WorkgroupId, GlobalOffset, WorkDim].contains(&built_in)
    };
    let class = |id| match model.types[model.type_of(code, id)] {
        Type::Pointer(class, _) => Some(class),
        _ => None,
    };
    match inst.op {
        Phi | Undef | Variable | InBoundsPtrAccessChain | ExpectKHR => true,
        Load => symbols.built_in(inst.arg(0)).is_some_and(is_shared),
        ConvertPtrToU => {
            !matches!(class(inst.arg(0)), Some(StorageClass::Function | StorageClass::Generic))
        }
        FunctionCall => {
            symbols.missing(inst.arg(0)).and_then(Mangled::name_of).is_some_and(|name| {
                built_in_named(name).is_some_and(is_shared)
                    || name.ends_with("_size")
                    || matches!(name, "get_group_id" | "get_num_groups" | "get_work_dim")
            })
        }
        ExtInst => {
            inst.arg(1) != Std::printf as u32
                && ids(code, inst).into_iter().all(|id| class(id).is_none())
        }
        _ => {
            (VectorExtractDynamic..=CopyObject).contains(&inst.op)
                || (ImageQueryFormat..=ImageQuerySize).contains(&inst.op)
                || (ConvertFToU..=BitCount).contains(&inst.op)
        }
    }
}
