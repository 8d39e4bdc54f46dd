//! The numbers of a launch, and the launches that a proof has been found to hold for.

use crate::{Proof, Verdict};

/// How many sets of launches a kernel remembers.
const MOST_SETS: usize = 8;

/// The sizes and arguments of a launch that is not empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Launch {
    /// The number of the first work-item.
    pub offset: [u64; 3],
    /// The number of work-items.
    pub global: [u64; 3],
    /// The size of a work-group, unless the driver chooses it.
    pub local: Option<[u64; 3]>,
    /// The most work-items that the device puts in a group.
    pub largest_group: u64,
    /// The value of each of the kernel's [arguments](crate::KernelChecks::arguments).
    pub arguments: Vec<u64>,
}

impl Launch {
    /// Its work-groups, and along which axes the last is smaller.
    fn shape(&self) -> (Option<[u64; 3]>, u64, [bool; 3]) {
        let is_cut = |axis: usize| {
            self.local.is_some_and(|it| !self.global[axis].is_multiple_of(it[axis].max(1)))
        };
        (self.local, self.largest_group, [0, 1, 2].map(is_cut))
    }

    fn numbers(&self) -> impl Iterator<Item = u64> {
        self.global.iter().chain(&self.offset).chain(&self.arguments).copied()
    }
}

/// The launches of one shape whose numbers each lie between two ends.
#[derive(Clone, Debug)]
pub struct Launches {
    shape: (Option<[u64; 3]>, u64, [bool; 3]),
    ends: Vec<(u64, u64)>,
}

impl From<&Launch> for Launches {
    fn from(launch: &Launch) -> Self {
        Self { shape: launch.shape(), ends: launch.numbers().map(|it| (it, it)).collect() }
    }
}

impl Launches {
    /// The ends of the [`WorkValue`](crate::WorkValue) numbered `value`.
    pub(crate) fn work(&self, value: u32, axis: usize) -> (u64, u64) {
        let ((local, largest, is_cut), (first, last)) = (self.shape, self.ends[3 + axis]);
        let (fewest, most) = (self.ends[axis].0.max(1), self.ends[axis].1.max(1));
        let (least, size) = match local {
            Some(local) => (local[axis].max(1), local[axis].max(1)),
            None => (1, most.min(largest.max(1))),
        };
        [
            (first, last.saturating_add(most - 1)),
            (0, size - 1),
            (0, most.div_ceil(least) - 1),
            (fewest, most),
            (if is_cut[axis] { 1 } else { least }, size),
            (fewest.div_ceil(size), most.div_ceil(least)),
            (first, last),
        ][value as usize]
    }

    pub(crate) fn argument(&self, number: usize) -> (u64, u64) {
        self.ends[6 + number]
    }

    fn spans(&self, launch: &Launch) -> bool {
        launch.numbers().zip(&self.ends).all(|(it, &(low, high))| low <= it && it <= high)
    }

    /// These and `launch`, and as many again beyond it.
    fn grown_past(&self, launch: &Launch) -> Self {
        let grow = |(it, &(low, high)): (u64, &(u64, u64))| match it {
            _ if it > high => (low, it.saturating_add(it - low - 1)),
            _ if it < low => (it.saturating_sub(high - it - 1), high),
            _ => (low, high),
        };
        Self { shape: self.shape, ends: launch.numbers().zip(&self.ends).map(grow).collect() }
    }
}

/// What has been found of one proof. A loop that steps an argument needs it worked out only now and then.
#[derive(Clone, Default)]
pub struct Findings {
    /// Each with whether the proof holds for it. The latest is first.
    sets: Vec<(Launches, bool)>,
}

impl Findings {
    /// Whether all claims of `proof`, which is always the same, hold for `launch`.
    pub fn hold(&mut self, proof: &Proof, launch: &Launch) -> bool {
        let shape = launch.shape();
        if let Some((_, holds)) =
            self.sets.iter().find(|(set, _)| set.shape == shape && set.spans(launch))
        {
            return *holds;
        }
        let holds = |set: &Launches| !proof.verdicts(Some(set)).contains(&Verdict::Unknown);
        let latest = self.sets.first_mut().filter(|(set, holds)| *holds && set.shape == shape);
        if let Some((set, _)) = latest
            && let Some(grown) = Some(set.grown_past(launch)).filter(holds)
        {
            *set = grown;
            return true;
        }
        let alone = Launches::from(launch);
        let verdict = holds(&alone);
        self.sets.truncate(MOST_SETS - 1);
        self.sets.insert(0, (alone, verdict));
        verdict
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Claim, Node, Operation};

    #[test]
    fn once_what_is_remembered_is_what_a_new_proof_finds() {
        // The global id plus the first argument is an offset within the second.
        let node = |operation, inputs| Node { operation, bits: 64, signed: false, inputs };
        let nodes = vec![
            node(Operation::Work, [0; 3]),
            node(Operation::Argument, [0; 3]),
            node(Operation::Add, [0, 1, 0]),
            node(Operation::Constant, [1, 0, 0]),
            node(Operation::Argument, [1, 0, 0]),
        ];
        let (proof, mut findings) =
            (Proof { nodes, claims: vec![Claim::Inside([2, 3, 4])] }, Findings::default());
        for step in 0..5000u64 {
            let (items, offset, shift, size) =
                (1 + step / 7 % 40, step / 300, step % 23, 70 - step / 50 % 30);
            let launch = Launch {
                offset: [offset, 0, 0],
                global: [items, 1, 1],
                arguments: vec![shift, size],
                ..Launch::default()
            };
            assert_eq!(
                findings.hold(&proof, &launch),
                offset + items + shift <= size,
                "{launch:?}"
            );
        }
    }
}
