//! Works out the values that a kernel's integers can have in one launch, and so which claims hold.

use crate::interval::{Interval, limits, products};
use crate::launch::Launches;

/// A value that a work-item can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WorkValue {
    /// `get_global_id`
    GlobalId,
    /// `get_local_id`
    LocalId,
    /// `get_group_id`
    GroupId,
    /// `get_global_size`
    GlobalSize,
    /// `get_local_size`
    LocalSize,
    /// `get_num_groups`
    Groups,
    /// `get_global_offset`
    Offset,
}

/// How a [`Node`] follows from its inputs `a`, `b` and `c`. They are earlier nodes unless said.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// Any value.
    Any,
    /// The number whose low half is `a` and whose high half is `b`.
    Constant,
    /// The [`WorkValue`] numbered `a`, along the axis `b`.
    Work,
    /// The [argument](crate::Launch::arguments) numbered `a`.
    Argument,
    /// A counter that starts as `a`, and comes round again as `b`, which may be a later node. It is
    /// likely to stop at `c`.
    Loop,
    /// `a` or `b`.
    Join,
    /// What is both `a` and `b`.
    Meet,
    /// `a`, given that `a + c <= b` for the number `c`.
    Below,
    /// `a`, given that `a >= b + c` for the number `c`.
    Above,
    /// `a`, given that `a != b`.
    Apart,
    /// `a`, given that its low bits are `b`.
    EndingIn,
    /// `a` with another width.
    Resize,
    /// `a + b`
    Add,
    /// `a - b`
    Subtract,
    /// `a - b`, given that this is at least the number `c`.
    Excess,
    /// `a * b`
    Multiply,
    /// `a / b`, where a divisor of 0 counts as 1.
    Divide,
    /// `a % b`, likewise.
    Remainder,
    /// `a << b`
    ShiftLeft,
    /// `a >> b`
    ShiftRight,
    /// `a & b`
    And,
    /// `a | b` or `a ^ b`
    Mix,
    /// The smaller of `a` and `b`.
    Least,
    /// The larger of `a` and `b`.
    Most,
}

/// The values that an integer can have at some place in a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    /// What it is.
    pub operation: Operation,
    /// Its width, up to 64.
    pub bits: u8,
    /// Whether the operation reads its inputs with a sign.
    pub signed: bool,
    /// `a`, `b` and `c`.
    pub inputs: [u32; 3],
}

impl Node {
    /// How many of its inputs are nodes.
    pub fn arity(&self) -> usize {
        match self.operation {
            Operation::Any | Operation::Constant | Operation::Work | Operation::Argument => 0,
            Operation::Resize => 1,
            Operation::Loop => 3,
            _ => 2,
        }
    }
}

/// Something that makes a check needless. Its fields are nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Claim {
    /// An offset, a count of bytes from there, and a size that they fit in.
    Inside([u32; 3]),
    /// A number, and a constant power of 2 that it is a multiple of.
    Aligned([u32; 2]),
    /// A sum, difference or product that does not overflow as a signed number.
    Exact([u32; 1]),
    /// A counter and its step, which always take it the same way and never make it wrap.
    Advances([u32; 2]),
}

impl Claim {
    /// The nodes that it is about.
    pub fn nodes(&mut self) -> &mut [u32] {
        match self {
            Self::Inside(nodes) => nodes,
            Self::Aligned(nodes) | Self::Advances(nodes) => nodes,
            Self::Exact(nodes) => nodes,
        }
    }
}

/// What is found of a [`Claim`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It holds.
    Holds,
    /// No work-item gets to it.
    Unreached,
    /// It may not hold.
    Unknown,
}

/// Claims about a kernel, and the nodes that they rest on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Proof {
    /// Each comes after those that it follows from.
    pub nodes: Vec<Node>,
    /// The claims.
    pub claims: Vec<Claim>,
}

/// How often the loops are worked out from their start, each time within what the last time found.
const ATTEMPTS: usize = 4;
/// How many passes over the nodes a counter may grow for.
const PASSES: usize = 24;

impl Proof {
    /// The verdict on each claim for all of `launches`, or else for every launch.
    pub fn verdicts(&self, launches: Option<&Launches>) -> Vec<Verdict> {
        let mut known: Vec<_> = self.nodes.iter().map(|node| Interval::any(node.bits)).collect();
        let mut state = State { proof: self, launches, values: known.clone(), varying: Vec::new() };
        state.start();
        let mut verdicts = state.verdicts();
        for _ in 0..ATTEMPTS {
            if !verdicts.contains(&Verdict::Unknown) || state.values == known {
                break;
            }
            known.clone_from(&state.values);
            state.settle_loops(&known);
            verdicts = state.verdicts();
        }
        verdicts
    }
}

struct State<'a> {
    proof: &'a Proof,
    launches: Option<&'a Launches>,
    /// Between two calls, each holds every value that its node can have.
    values: Vec<Interval>,
    /// The loops, and the nodes that depend on one.
    varying: Vec<usize>,
}

impl State<'_> {
    /// Works out each node, for counters that may be anything.
    fn start(&mut self) {
        let mut varies = vec![false; self.values.len()];
        for (at, node) in self.proof.nodes.iter().enumerate() {
            varies[at] = node.operation == Operation::Loop
                || node.inputs[..node.arity()].iter().any(|&input| varies[input as usize]);
            self.varying.extend(varies[at].then_some(at));
            self.values[at] = self.evaluate(node);
        }
    }

    /// Lets the counters grow from nothing until a pass changes none, and then shrinks them to what
    /// really comes round. `known` holds every possible value, so they need not grow past that.
    fn settle_loops(&mut self, known: &[Interval]) {
        self.varying.iter().for_each(|&at| self.values[at] = Interval::empty(known[at].bits));
        let grow = |old: Interval, at: usize, [entry, back, stop]: [Interval; 3]| {
            let (entry, back) = (entry.meet(known[at]), back.meet(known[at]));
            let start = if old.contains(entry) { old } else { old.join(entry) };
            match start.contains(back) {
                true => start,
                false => widened(start, start.join(back), stop).meet(known[at]),
            }
        };
        // A counter that is kept the same must hold what comes to it, or the pass proves nothing.
        let is_settled = (0..PASSES).any(|_| !self.pass(grow) && self.is_inductive(known));
        if !is_settled {
            self.values.copy_from_slice(known);
        }
        (0..2).all(|_| self.pass(|old, _, [entry, back, _]| old.meet(entry.join(back))));
    }

    fn is_inductive(&self, known: &[Interval]) -> bool {
        self.varying.iter().all(|&at| {
            let Node { operation, inputs, .. } = self.proof.nodes[at];
            let fits =
                |&it: &u32| self.values[at].contains(self.values[it as usize].meet(known[at]));
            operation != Operation::Loop || inputs[..2].iter().all(fits)
        })
    }

    /// Gives each counter the value of `update`, and tells whether any changed.
    fn pass(&mut self, update: impl Fn(Interval, usize, [Interval; 3]) -> Interval) -> bool {
        let mut has_changed = false;
        for &at in &self.varying {
            let (node, old) = (&self.proof.nodes[at], self.values[at]);
            if node.operation == Operation::Loop {
                self.values[at] = update(old, at, node.inputs.map(|it| self.values[it as usize]));
                has_changed |= self.values[at] != old;
            } else {
                self.values[at] = self.evaluate(node);
            }
        }
        has_changed
    }

    fn evaluate(&self, node: &Node) -> Interval {
        use Operation::*;
        let Node { operation, bits, signed, inputs: [first, second, third] } = *node;
        match (operation, self.launches) {
            (Any | Loop, _) | (Work | Argument, None) => return Interval::any(bits),
            (Constant, _) => {
                return Interval::exactly(u64::from(second) << 32 | u64::from(first), bits);
            }
            (Work | Argument, Some(all)) => {
                let (low, high) = match operation {
                    Work => all.work(first, second as usize),
                    _ => all.argument(first as usize),
                };
                return Interval::new((low.into(), high.into()), 0, bits);
            }
            _ => {}
        }
        let a = self.values[first as usize];
        let b = if operation == Resize { a } else { self.values[second as usize] };
        match operation {
            Join => a.join(b),
            _ if a.is_empty() || b.is_empty() => Interval::empty(bits),
            Meet => a.meet(b),
            Below => a.below(b, third.into(), signed),
            Above => a.above(b, third.into(), signed),
            Apart => a.apart(b),
            EndingIn => a.ending_in(b),
            Resize => a.resize(bits, signed),
            Add => a.add(b),
            Subtract => a.subtract(b),
            Excess => a.excess(b, third.into(), signed),
            Multiply => a.multiply(b),
            Divide => a.divide(b, signed),
            Remainder => a.remainder(b, signed),
            ShiftLeft => a.shift_left(b),
            ShiftRight => a.shift_right(b, signed),
            And => a.and(b),
            Mix => a.mix(b),
            Least => a.pick(b, signed, i128::min),
            Most => a.pick(b, signed, i128::max),
            Any | Constant | Work | Argument | Loop => Interval::any(bits),
        }
    }

    fn verdicts(&self) -> Vec<Verdict> {
        let verdict = |mut claim: Claim| match claim
            .nodes()
            .iter()
            .any(|&node| self.values[node as usize].is_empty())
        {
            true => Verdict::Unreached,
            false if self.holds(claim) => Verdict::Holds,
            false => Verdict::Unknown,
        };
        self.proof.claims.iter().copied().map(verdict).collect()
    }

    fn holds(&self, claim: Claim) -> bool {
        let value = |node: u32| self.values[node as usize];
        let fits = |(low, high), bits, signed| {
            let (least, most) = limits(bits, signed);
            least <= low && high <= most
        };
        match claim {
            Claim::Inside(nodes) => {
                let [offset, bytes, size] = nodes.map(|node| value(node).ends(false));
                offset.1 + bytes.1 <= size.0
            }
            Claim::Aligned([number, align]) => value(number).zeros >= value(align).zeros,
            Claim::Exact([node]) => {
                let node = self.proof.nodes[node as usize];
                let ends = |input: usize| value(node.inputs[input]).ends(true);
                let result = match node.operation {
                    Operation::Add => Some((ends(0).0 + ends(1).0, ends(0).1 + ends(1).1)),
                    Operation::Subtract => Some((ends(0).0 - ends(1).1, ends(0).1 - ends(1).0)),
                    Operation::Multiply => products(ends(0), ends(1)),
                    _ => None,
                };
                result.is_some_and(|ends| fits(ends, node.bits, true))
            }
            Claim::Advances([counter, step]) => {
                let (counter, (least, most)) = (value(counter), value(step).ends(true));
                let stays = |signed| {
                    let (low, high) = counter.ends(signed);
                    fits((low + least, high + most), counter.bits, signed)
                };
                (least > 0 || most < 0) && (stays(true) || stays(false))
            }
        }
    }
}

/// `new`, with each end that has passed that of `old` moved on to the next likely place to stay.
/// A quarter of the type's range leaves room for a step that is taken before the test.
fn widened(old: Interval, new: Interval, stop: Interval) -> Interval {
    if old.is_empty() {
        return new;
    }
    let ((least, most), (low, high), before) =
        (limits(new.bits, true), new.ends(true), old.ends(true));
    let stop = if stop.is_empty() { (least, most) } else { stop.ends(true) };
    let up = [stop.1 - 1, stop.1, most / 2, most].into_iter().filter(|&it| it >= high).min();
    let down = [stop.0 + 1, stop.0, 0, least / 2, least].into_iter().filter(|&it| it <= low).max();
    let low = down.filter(|_| low < before.0).unwrap_or(low);
    Interval::new((low, up.filter(|_| high > before.1).unwrap_or(high)), new.zeros, new.bits)
}
