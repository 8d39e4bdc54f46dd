//! Values that outlive the loop that computes them, for cautious targets.
//!
//! Rusticl on llvmpipe goes on computing them for work-items that have left the loop. Memory is
//! safe, so each passes through an array, at an index that the compiler cannot work out.

use std::collections::{HashMap, HashSet};

use spirv::Op;

use super::value::name;
use super::writer::Writer;
use crate::Result;
use crate::analysis::flow::{Loops, Plan, Selector};
use crate::model::Type;
use crate::read::{Id, visit_ids};

#[derive(Default)]
pub(super) struct LoopResults {
    /// The values that are used after a loop around their block.
    escaping: HashSet<Id>,
    /// Those whose blocks are written. `%7` is then `k7[zero]`.
    pub kept: HashSet<Id>,
    /// The phis that are set in a loop and read after it. `%7` is set through `p7[zero]`.
    pub phis: HashSet<Id>,
}

impl Writer<'_> {
    pub fn find_loop_results(&mut self, plan: &Plan<'_>) -> Result<()> {
        let (code, types, flow) = (self.code, &self.model.types, &plan.flow);
        let loops = Loops::new(&flow.predecessors(code)).unwrap_or_default();
        let (mut found, mut homes) = (LoopResults::default(), HashMap::new());
        for (rank, block) in flow.blocks.iter().enumerate() {
            for inst in block.body(code) {
                let lane = &types[types.lane(types.of(inst.ty))];
                let is_small =
                    matches!(lane, Type::Bool | Type::Int(_) | Type::Float(_) | Type::Pointer(..));
                homes.extend(is_small.then_some((inst.id, rank)));
            }
        }
        for (rank, block) in flow.blocks.iter().enumerate() {
            for inst in block.body(code).chain([block.terminator]) {
                visit_ids(code, inst, &mut |index| {
                    let (id, mut user) = (inst.args[index], rank);
                    if inst.op == Op::Phi {
                        user = flow.rank(inst.args[index | 1]).unwrap_or(rank);
                        let is_after = homes.contains_key(&inst.id) && loops.leaves(user, rank);
                        found.phis.extend(is_after.then_some(inst.id));
                    }
                    let escapes = homes.get(&id).is_some_and(|&home| loops.leaves(home, user));
                    found.escaping.extend(escapes.then_some(id));
                    Ok(())
                })?;
            }
        }
        if plan.graph.uses(Selector::Region)
            || !(found.escaping.is_empty() && found.phis.is_empty())
        {
            self.frame.head += "  uint zero = get_work_dim() / 4;\n";
        }
        self.frame.loop_results = found;
        Ok(())
    }

    /// Ends a block that defines the values `ids`.
    pub fn keep_loop_results(&mut self, ids: impl Iterator<Item = Id>) -> Result<()> {
        for id in ids {
            if self.frame.loop_results.escaping.contains(&id)
                && self.pointer_slot(id).is_none()
                && self.value(id).is_ok_and(|text| text == name(id))
            {
                let ty = self.value_type(id, self.type_of(id))?;
                self.frame.head += &format!("  {ty} k{id}[2];\n");
                self.line(format_args!("k{id}[zero] = v{id};"));
                self.frame.loop_results.kept.insert(id);
            }
        }
        Ok(())
    }
}
