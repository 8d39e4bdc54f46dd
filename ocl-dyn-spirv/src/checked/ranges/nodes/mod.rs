//! The values that an integer can have where it is computed.

mod uses;

use std::collections::HashMap;

use ocl_dyn_checks::{Argument, Claim, Node, Operation, WorkValue};
use spirv::{BuiltIn, Decoration, Op, StorageClass};

use self::uses::DEPTH;
use super::facts::{Fact, Known};
use crate::analysis::Program;
use crate::analysis::link::built_in_named;
use crate::analysis::mangling::Mangled;
use crate::checked::address::Addressed;
use crate::model::Type;
use crate::read::{Flow, Id, Inst};

/// A value where it is computed.
#[derive(Clone, Copy)]
struct Value {
    node: u32,
    known: Known,
    /// The same for all instructions that are sure to give the same.
    number: u32,
}

pub(super) struct Nodes<'a> {
    pub program: Program<'a>,
    pub flow: &'a Flow<'a>,
    pub kernel: &'a Addressed,
    pub predecessors: Vec<Vec<usize>>,
    pub list: Vec<Node>,
    pub arguments: Vec<Argument>,
    pub facts: Vec<Fact>,
    /// What is known in each block so far, and on each branch.
    pub blocks: Vec<Known>,
    pub edges: HashMap<(usize, usize), Known>,
    /// The block of each phi.
    pub homes: HashMap<Id, usize>,
    /// How much more work may be spent on precision.
    pub budget: usize,
    /// How many values and conditions are being worked out inside each other.
    nesting: usize,
    interned: HashMap<Node, u32>,
    numbers: HashMap<[u32; 5], u32>,
    values: HashMap<Id, Value>,
    /// The values that are only another name for an earlier one.
    aliases: HashMap<Id, Id>,
    uses: HashMap<(Id, Known), u32>,
    /// The parameters and the loads that give a part of an argument.
    given: HashMap<Id, Argument>,
}

impl<'a> Nodes<'a> {
    pub fn new(
        program: Program<'a>,
        function: Inst<'_>,
        flow: &'a Flow<'a>,
        kernel: &'a Addressed,
    ) -> Self {
        let words = flow.blocks.iter().map(|block| block.terminator.end - block.label.at);
        let mut nodes = Self {
            program,
            flow,
            kernel,
            predecessors: flow.predecessors(program.code),
            list: Vec::new(),
            arguments: Vec::new(),
            facts: Vec::new(),
            blocks: Vec::new(),
            edges: HashMap::new(),
            homes: HashMap::new(),
            budget: 10_000 + 4 * words.sum::<usize>(),
            nesting: 0,
            interned: HashMap::new(),
            numbers: HashMap::new(),
            values: HashMap::new(),
            aliases: HashMap::new(),
            uses: HashMap::new(),
            given: HashMap::new(),
        };
        let own =
            program.code.parameters(function).zip(0..).map(|(inst, param)| (inst.id, param, 0));
        let copied = kernel.accesses.values().filter_map(|access| {
            let (object, offset) = access.source.map(|it| (&kernel.objects[it.0], it.1))?;
            let is_unchanged = object.class == StorageClass::Function && !object.usage.is_written;
            let end = offset?.checked_add(u64::from(nodes.bits(access.result)? / 8))?;
            let is_inside = is_unchanged && Some(end) <= object.bytes;
            // A load that fails its check gives zero.
            let is_aligned = offset? % kernel.checks.sites[access.checks[0].site].align == 0;
            Some((access.result, object.param.filter(|_| is_inside && is_aligned)?, offset? as u32))
        });
        let given = own.chain(copied).filter_map(|(id, param, offset)| {
            Some((id, Argument { param, offset, bytes: u32::from(nodes.bits(id)? / 8) }))
        });
        let sizes =
            kernel.sizes.iter().map(|&(param, id)| (id, Argument { param, offset: 0, bytes: 0 }));
        nodes.given = given.chain(sizes).collect();
        nodes
    }

    /// The width of `id`, if it is a scalar integer of a width that C has.
    pub fn bits(&self, id: Id) -> Option<u8> {
        match self.program.model.types[self.program.model.type_of(self.program.code, id)] {
            Type::Int(bits @ (8 | 16 | 32 | 64)) => Some(bits as u8),
            _ => None,
        }
    }

    pub fn node(&mut self, operation: Operation, bits: u8, signed: bool, inputs: [u32; 3]) -> u32 {
        let node = Node { operation, bits, signed, inputs };
        *self.interned.entry(node).or_insert_with(|| {
            self.list.push(node);
            self.list.len() as u32 - 1
        })
    }

    /// A node of the width of `a`.
    pub fn pair(&mut self, operation: Operation, signed: bool, a: u32, b: u32) -> u32 {
        match operation {
            Operation::Join | Operation::Meet if a == b => a,
            _ => self.node(operation, self.list[a as usize].bits, signed, [a, b, 0]),
        }
    }

    pub fn resized(&mut self, node: u32, bits: u8, signed: bool) -> u32 {
        match self.list[node as usize].bits == bits {
            true => node,
            false => self.node(Operation::Resize, bits, signed, [node, 0, 0]),
        }
    }

    pub fn constant(&mut self, value: u64, bits: u8) -> u32 {
        self.node(Operation::Constant, bits, false, [value as u32, (value >> 32) as u32, 0])
    }

    /// The instruction that really computes `id`.
    pub fn source(&self, id: Id) -> Option<Inst<'a>> {
        self.program.code.def(self.aliases.get(&id).copied().unwrap_or(id))
    }

    pub fn is_head(&self, rank: usize) -> bool {
        self.predecessors[rank].last() >= Some(&rank)
    }

    pub fn number(&mut self, id: Id) -> u32 {
        self.value(id).number
    }

    fn numbered(&mut self, key: [u32; 5]) -> u32 {
        let next = self.numbers.len() as u32;
        *self.numbers.entry(key).or_insert(next)
    }

    /// `id` where it is computed. What has not been defined is a constant, a parameter or unknown.
    fn value(&mut self, id: Id) -> Value {
        let id = self.aliases.get(&id).copied().unwrap_or(id);
        if let Some(&value) = self.values.get(&id) {
            return value;
        }
        let bits = self.bits(id).unwrap_or(64);
        let node = match (self.program.model.constants.int(id), self.given.get(&id).copied()) {
            (Some(value), _) => self.constant(value, bits),
            (_, Some(argument)) => {
                let key = [1, argument.param, argument.offset, argument.bytes, 0];
                let count = self.numbers.len();
                let number = self.numbered(key) as usize;
                self.arguments.resize(self.arguments.len().max(count + 1), argument);
                self.arguments[number] = argument;
                self.node(Operation::Argument, bits, false, [number as u32, 0, 0])
            }
            _ => self
                .work_value(id, bits)
                .unwrap_or_else(|| self.node(Operation::Any, bits, false, [0; 3])),
        };
        let is_unknown = self.list[node as usize].operation == Operation::Any;
        let number = self.numbered(if is_unknown { [2, id, 0, 0, 0] } else { [3, node, 0, 0, 0] });
        *self.values.entry(id).or_insert(Value { node, known: None, number })
    }

    /// The node of `id`, if that is one of the values that a work-item asks for.
    fn work_value(&mut self, id: Id, bits: u8) -> Option<u32> {
        use {BuiltIn::*, WorkValue as Work};
        const NAMES: [(BuiltIn, &str, WorkValue); 7] = [
            (GlobalInvocationId, "get_global_id", Work::GlobalId),
            (LocalInvocationId, "get_local_id", Work::LocalId),
            (WorkgroupId, "get_group_id", Work::GroupId),
            (GlobalSize, "get_global_size", Work::GlobalSize),
            (WorkgroupSize, "get_local_size", Work::LocalSize),
            (NumWorkgroups, "get_num_groups", Work::Groups),
            (GlobalOffset, "get_global_offset", Work::Offset),
        ];
        let Program { code, model, symbols } = self.program;
        let inst = code.def(id)?;
        let loaded = || symbols.built_in(code.def_of(inst.arg(0), Op::Load)?.arg(0));
        let name = symbols.missing(inst.arg(0)).and_then(Mangled::name_of).unwrap_or_default();
        let (built_in, axis) = match inst.op {
            Op::CompositeExtract => (loaded(), inst.arg(1).into()),
            Op::VectorExtractDynamic => (loaded(), model.constants.int(inst.arg(1))?),
            Op::FunctionCall => (built_in_named(name), model.constants.int(inst.arg(1))?),
            _ => return None,
        };
        let is_it = |row: &&(_, _, _)| {
            Some(row.0) == built_in || (inst.op == Op::FunctionCall && row.1 == name)
        };
        let (.., value) = NAMES.iter().find(is_it).filter(|_| axis < 3)?;
        Some(self.node(Operation::Work, bits, false, [*value as u32, axis as u32, 0]))
    }

    /// The earlier value that `inst` gives again.
    fn same_as(&self, inst: Inst<'_>) -> Option<Id> {
        let mut id = inst.arg(0);
        match inst.op {
            Op::CopyObject | Op::ExpectKHR | Op::Bitcast | Op::UConvert | Op::SConvert => {}
            Op::CompositeExtract if inst.args.len() == 2 => {
                let vectors = std::iter::successors(self.program.code.def(id), |it| {
                    let is_other_lane = it.op == Op::CompositeInsert && it.arg(2) != inst.arg(1);
                    self.program.code.def(it.arg(1)).filter(|_| is_other_lane)
                });
                let last = vectors.take(16).last()?;
                let count = self.program.model.types.count(self.program.model.types.of(last.ty));
                id = match last.op {
                    Op::CompositeInsert if last.args_from(2) == inst.args_from(1) => last.arg(0),
                    Op::CompositeConstruct | Op::ConstantComposite
                        if count == Some(last.args.len() as u64) =>
                    {
                        *last.args.get(inst.arg(1) as usize)?
                    }
                    _ => return None,
                };
                // A lane that the vector does not have is written as zero.
                count.filter(|&count| u64::from(inst.arg(1)) < count)?;
            }
            _ => return None,
        }
        let is_same = self.bits(id) == self.bits(inst.id)
            && !self.program.model.decorations.has(inst.id, Decoration::SaturatedConversion);
        is_same.then(|| self.aliases.get(&id).copied().unwrap_or(id))
    }

    /// Describes the result of `inst` in the block `rank`, and returns its node if that is new.
    pub fn define(&mut self, inst: Inst<'a>, rank: usize) -> Option<u32> {
        self.homes.extend((inst.op == Op::Phi).then_some((inst.id, rank)));
        let (bits, known) = (self.bits(inst.id)?, self.blocks[rank]);
        if let Some(earlier) = self.same_as(inst) {
            self.aliases.insert(inst.id, earlier);
            return None;
        }
        let (node, key) = if inst.op == Op::Phi {
            let entry = self.joined(inst, rank, |from| from < rank)?;
            let own = self.list.len() as u32;
            let counter =
                Node { operation: Operation::Loop, bits, signed: false, inputs: [entry, own, own] };
            self.list.extend(self.is_head(rank).then_some(counter));
            (if self.is_head(rank) { own } else { entry }, [2, inst.id, 0, 0, 0])
        } else {
            let node = self.computed(inst, known, DEPTH)?;
            let (kind, operands) = match inst.op {
                Op::ExtInst => (inst.arg(1), inst.args_from(2)),
                _ => (0, inst.args),
            };
            let [a, b, c] = [0, 1, 2].map(|at| operands.get(at).map_or(0, |&id| self.number(id)));
            (node, [(inst.op as u32) << 16 | kind, bits.into(), a, b, c])
        };
        let number = self.numbered(key);
        self.values.insert(inst.id, Value { node, known, number });
        Some(node)
    }

    /// The values that `phi`, in the block `rank`, gets from the blocks that are `chosen`.
    fn joined(
        &mut self,
        phi: Inst<'_>,
        rank: usize,
        chosen: impl Fn(usize) -> bool,
    ) -> Option<u32> {
        let mut all = None;
        for pair in phi.args.chunks_exact(2) {
            if let Some(from) = self.flow.rank(pair[1]).filter(|&from| chosen(from)) {
                let known = self.edge(from, rank);
                let node = self.at(pair[0], known);
                all = Some(all.map_or(node, |all| self.pair(Operation::Join, false, all, node)));
            }
        }
        all
    }

    /// Tells the counter `node` of `phi` what comes round. If it goes by a step, the claim is that it
    /// cannot do so for ever.
    pub fn close_loop(&mut self, phi: Inst<'a>, rank: usize, node: u32) -> Option<Claim> {
        self.list[node as usize].inputs[1] = self.joined(phi, rank, |from| from >= rank)?;
        let mut backs =
            phi.args.chunks_exact(2).filter(|pair| self.flow.rank(pair[1]) >= Some(rank));
        let back = backs.next().filter(|_| backs.next().is_none())?;
        let known = self.edge(self.flow.rank(back[1])?, rank);
        let stops = [back[0], phi.id].map(|id| self.stop(id, known));
        self.list[node as usize].inputs[2] = stops[0].or(stops[1]).unwrap_or(node);

        let next = self.source(back[0])?;
        let is_counter = |at: usize| self.source(next.arg(at)).is_some_and(|it| it.id == phi.id);
        let step = match next.op {
            Op::IAdd | Op::ISub if is_counter(0) => next.arg(1),
            Op::IAdd if is_counter(1) => next.arg(0),
            _ => return None,
        };
        let (counter, mut step) = (self.at(phi.id, known), self.at(step, known));
        if next.op == Op::ISub {
            let zero = self.constant(0, self.bits(phi.id)?);
            step = self.pair(Operation::Subtract, false, zero, step);
        }
        Some(Claim::Advances([counter, step]))
    }
}
