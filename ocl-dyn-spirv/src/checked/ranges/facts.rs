//! What the branches on the way to a place say of integers.

use ocl_dyn_checks::Operation;
use spirv::Op;

use super::nodes::Nodes;
use crate::read::{Id, Inst};

/// The latest of the facts that hold at a place. Each leads to the one before.
pub(super) type Known = Option<u32>;

/// How many facts back a search goes, and how many instructions back from a condition.
const MOST_FACTS: usize = 96;
const DEPTH: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Fact {
    earlier: Known,
    /// The number of the value that it is about.
    about: u32,
    /// What the value can be without the fact, and with it.
    before: u32,
    after: u32,
    /// The number of a value that it is not less than, whether with a sign, and by how much.
    exceeds: Option<(u32, bool, u32)>,
}

/// For a comparison of `a` with `b`: whether `a` is the greater, whether with a sign, and by how much.
fn by_size(op: Op) -> Option<(bool, bool, u32)> {
    use Op::*;
    let is_greater =
        matches!(op, UGreaterThan | SGreaterThan | UGreaterThanEqual | SGreaterThanEqual);
    let signed = matches!(op, SGreaterThan | SGreaterThanEqual | SLessThan | SLessThanEqual);
    let is_strict = matches!(op, UGreaterThan | SGreaterThan | ULessThan | SLessThan);
    (UGreaterThan..=SLessThanEqual).contains(&op).then_some((is_greater, signed, is_strict.into()))
}

impl Nodes<'_> {
    /// Starts the block `rank`, whose nearest dominator is `parent`.
    pub(super) fn enter(&mut self, rank: usize, parent: usize) -> Known {
        let known = match self.predecessors[rank][..] {
            [] => None,
            [only] => self.edge(only, rank),
            _ => self.blocks[parent],
        };
        self.blocks.push(known);
        known
    }

    /// What is known on the branch between two blocks.
    pub(super) fn edge(&mut self, from: usize, to: usize) -> Known {
        let (branch, label) = (self.flow.blocks[from].terminator, self.flow.blocks[to].label.id);
        if branch.op != Op::BranchConditional || branch.arg(1) == branch.arg(2) {
            return self.blocks[from];
        }
        if let Some(&known) = self.edges.get(&(from, to)) {
            return known;
        }
        let known = self.assume(self.blocks[from], branch.arg(0), branch.arg(1) == label);
        *self.edges.entry((from, to)).or_insert(known)
    }

    fn facts(&self, known: Known) -> impl Iterator<Item = &Fact> {
        let fact = |at: Known| self.facts.get(at? as usize);
        std::iter::successors(fact(known), move |it| fact(it.earlier)).take(MOST_FACTS)
    }

    /// `node`, which is the value `number`, within what is known of that.
    pub(super) fn narrowed(&mut self, node: u32, number: u32, known: Known) -> u32 {
        let found = self.facts(known).find(|fact| fact.about == number).copied();
        match found {
            Some(fact) if fact.before == node => fact.after,
            Some(fact) => self.pair(Operation::Meet, false, node, fact.after),
            None => node,
        }
    }

    /// If `a` is known not to be less than `b`: whether with a sign, and by how much.
    pub(super) fn order(&mut self, a: Id, b: Id, known: Known) -> Option<(bool, u32)> {
        let (a, b) = (self.number(a), self.number(b));
        let mut orders =
            self.facts(known).filter(|fact| fact.about == a).filter_map(|it| it.exceeds);
        orders.find(|order| order.0 == b).map(|(_, signed, gap)| (signed, gap))
    }

    /// The node of a value that `id` is known to differ from.
    pub(super) fn stop(&mut self, id: Id, known: Known) -> Option<u32> {
        let number = self.number(id);
        let nodes = self
            .facts(known)
            .filter(|it| it.about == number)
            .map(|it| self.list[it.after as usize]);
        nodes.filter(|node| node.operation == Operation::Apart).map(|node| node.inputs[1]).next()
    }

    /// What is known when the boolean `id` is `truth` too.
    pub(super) fn assume(&mut self, known: Known, id: Id, truth: bool) -> Known {
        self.nested(|this| this.deduce(known, id, truth, DEPTH)).unwrap_or(known)
    }

    /// What is known when the boolean or the integer `id` is other than 0, or else is 0.
    fn deduce(&mut self, known: Known, id: Id, truth: bool, depth: usize) -> Known {
        use Op::*;
        let (Some(inst), Some(depth), 1..) = (self.source(id), depth.checked_sub(1), self.budget)
        else {
            return known;
        };
        self.budget -= 1;
        let (constants, types) = (&self.program.model.constants, &self.program.model.types);
        let (a, b) = (inst.arg(0), inst.arg(1));
        let is_ruled_out = |id| constants.int(id).is_some_and(|value| (value != 0) != truth);
        match inst.op {
            _ if types.lanes(types.of(inst.ty)) > 1 => known,
            LogicalNot => self.deduce(known, a, !truth, depth),
            CopyObject | ExpectKHR => self.deduce(known, a, truth, depth),
            UConvert | SConvert
                if truth || self.bits(a).zip(self.bits(id)).is_some_and(|it| it.0 < it.1) =>
            {
                self.deduce(known, a, truth, depth)
            }
            LogicalAnd | BitwiseAnd | LogicalOr | BitwiseOr
                if truth == matches!(inst.op, LogicalAnd | BitwiseAnd) =>
            {
                let known = self.deduce(known, a, truth, depth);
                self.deduce(known, b, truth, depth)
            }
            Select if is_ruled_out(b) || is_ruled_out(inst.arg(2)) => {
                let is_first = !is_ruled_out(b);
                let known = self.deduce(known, a, is_first, depth);
                self.deduce(known, if is_first { b } else { inst.arg(2) }, truth, depth)
            }
            Phi => self.only_way(known, inst, truth, depth).unwrap_or(known),
            IEqual | INotEqual | LogicalEqual | LogicalNotEqual => {
                let is_equal = truth == matches!(inst.op, IEqual | LogicalEqual);
                let known = match constants.int(b) {
                    Some(0) => self.deduce(known, a, !is_equal, depth),
                    Some(_) if is_equal => self.deduce(known, a, true, depth),
                    Some(_) if self.bits(a).is_none() && inst.op == LogicalNotEqual => {
                        self.deduce(known, a, false, depth)
                    }
                    _ => known,
                };
                let operation = if is_equal { Operation::Meet } else { Operation::Apart };
                let known = self.compare(known, a, b, operation, false, 0);
                self.compare(known, b, a, operation, false, 0)
            }
            op => {
                let Some((is_greater, signed, gap)) = by_size(op) else { return known };
                let (high, low) = if is_greater == truth { (a, b) } else { (b, a) };
                let gap = if truth { gap } else { 1 - gap };
                let known = self.compare(known, low, high, Operation::Below, signed, gap);
                self.compare(known, high, low, Operation::Above, signed, gap)
            }
        }
    }

    /// If only one way into `phi` can make it `truth`, what is known on that way holds too.
    fn only_way(
        &mut self,
        mut known: Known,
        phi: Inst<'_>,
        truth: bool,
        depth: usize,
    ) -> Option<Known> {
        let rank = *self.homes.get(&phi.id).filter(|&&rank| !self.is_head(rank))?;
        self.budget = self.budget.checked_sub(phi.args.len())?;
        let constants = &self.program.model.constants;
        let is_possible =
            |pair: &&[Id]| constants.int(pair[0]).is_none_or(|value| (value != 0) == truth);
        let mut ways = phi.args.chunks_exact(2).filter(is_possible);
        let way = ways.next().filter(|_| ways.next().is_none())?;
        let (there, shared) = (self.edge(self.flow.rank(way[1])?, rank), self.blocks[rank]);
        let count = |it: Known| self.facts(it).take_while(|it| it.earlier != shared).count() + 1;
        let own: Vec<_> = self
            .facts(there)
            .take(if there == shared { 0 } else { count(there) })
            .copied()
            .collect();
        self.budget = self.budget.checked_sub(own.len())?;
        for fact in own.into_iter().rev() {
            let after = self.narrowed(fact.after, fact.about, known);
            known = self.add(Fact { earlier: known, after, ..fact });
        }
        Some(self.deduce(known, way[0], truth, depth))
    }

    fn add(&mut self, fact: Fact) -> Known {
        self.facts.push(fact);
        Some(self.facts.len() as u32 - 1)
    }

    /// Adds that `id` stands to `other` as `operation` says.
    fn compare(
        &mut self,
        known: Known,
        id: Id,
        other: Id,
        operation: Operation,
        signed: bool,
        gap: u32,
    ) -> Known {
        let is_constant = self.program.model.constants.int(id).is_some();
        let Some(bits) = self.bits(id).filter(|&it| !is_constant && Some(it) == self.bits(other))
        else {
            return known;
        };
        let inputs = [self.at(id, known), self.at(other, known), gap];
        let after = self.node(operation, bits, signed, inputs);
        let exceeds = (operation == Operation::Above).then(|| (self.number(other), signed, gap));
        let mut known = self.learn(known, id, after, exceeds, 4);
        // A compiler tests two signs at once.
        let least =
            self.program.model.constants.signed(other).map(|it| it.saturating_add(gap.into()));
        if let Some(both) = self.source(id).filter(|it| it.op == Op::BitwiseOr)
            && (operation, signed, least) == (Operation::Above, true, Some(0))
        {
            for &part in both.args {
                let inputs = [self.at(part, known), inputs[1], gap];
                let after = self.node(operation, bits, signed, inputs);
                known = self.learn(known, part, after, None, 4);
            }
        }
        known
    }

    /// Adds that `id` is within `after`, and what follows for the value that it is made from.
    fn learn(
        &mut self,
        known: Known,
        id: Id,
        after: u32,
        exceeds: Option<(u32, bool, u32)>,
        depth: usize,
    ) -> Known {
        let (about, before) = (self.number(id), self.at(id, known));
        let now = self.add(Fact { earlier: known, about, before, after, exceeds });
        let Some(inst) = self.source(id).filter(|_| depth > 0) else { return now };
        let (constants, inner) = (&self.program.model.constants, inst.arg(0));
        let is_plain = constants.int(inner).is_none()
            && !self.program.model.decorations.has(inst.id, spirv::Decoration::SaturatedConversion);
        let (operation, limit) = match (inst.op, self.bits(inner).filter(|_| is_plain)) {
            (Op::UConvert | Op::SConvert, bits @ Some(_)) if bits > self.bits(id) => {
                (Operation::EndingIn, after)
            }
            (Op::UConvert | Op::SConvert, Some(bits)) => {
                (Operation::Meet, self.resized(after, bits, false))
            }
            (Op::IAdd | Op::ISub, Some(_)) => {
                let undo = if inst.op == Op::IAdd { Operation::Subtract } else { Operation::Add };
                let step = self.at(inst.arg(1), known);
                (Operation::Meet, self.pair(undo, false, after, step))
            }
            _ => return now,
        };
        let old = self.at(inner, known);
        let after = self.pair(operation, false, old, limit);
        self.learn(now, inner, after, None, depth - 1)
    }
}
