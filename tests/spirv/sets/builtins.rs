//! Kernels that each make many of the calls in `builtins.txt`.
//!
//! The case `builtins/40+8x3/O2` has 8 calls: number 40, and every third after it.

use std::collections::HashMap;

use super::calls::{CALLS, Call, Operand};
use crate::harness::case::{Argument, Case, Check, Launch, Memory, Trial};
use crate::harness::compare::Rule;
use crate::harness::numbers::{Domain, PAIRED, Random, Type};

/// Each call computes this many lanes, whatever its width.
const LANES: usize = 512;
/// The total weight of one kernel's calls.
const CAPACITY: usize = 128;
/// Of the widest type.
const ALIGNMENT: usize = 128;

pub fn chunks() -> Vec<String> {
    let (mut chunks, mut first, mut weight) = (Vec::new(), 0, 0);
    for (at, call) in CALLS.iter().enumerate() {
        weight += call.weight();
        let ends = CALLS.get(at + 1).is_none_or(|next| next.precisions() != call.precisions());
        if ends || weight >= CAPACITY {
            chunks.push(format!("{first}+{}x1", at + 1 - first));
            (first, weight) = (at + 1, 0);
        }
    }
    chunks
}

/// Whether the calls of a chunk need `cl_khr_fp16`.
pub fn has_half(chunk: &str) -> bool {
    CALLS[chunk.split('+').next().unwrap().parse::<usize>().unwrap()].precisions()[0]
}

/// Calls from all over the part of the table that every device can run.
pub fn sample(random: &mut Random) -> String {
    let count = 24;
    let step = CALLS.partition_point(|call| call.precisions() == [false; 2]) / count;
    // A step that shares no factor with the number of widths visits them all.
    let step = step - (step + 5) % 6;
    format!("{}+{count}x{step}", random.below(step))
}

pub fn case(name: &str, stem: &str, level: &str) -> Case {
    let numbers: Vec<usize> = stem.split(['+', 'x']).map(|it| it.parse().unwrap()).collect();
    let [first, count, step] = numbers[..] else { panic!("{stem:?} is not FIRST+COUNTxSTEP") };
    let calls: Vec<_> = CALLS[first..].iter().step_by(step).take(count).collect();
    let mut kernel = Kernel::default();
    calls.iter().for_each(|call| kernel.add(call));

    let mut source = String::new();
    for (at, extension) in ["cl_khr_fp16", "cl_khr_fp64"].into_iter().enumerate() {
        if calls.iter().any(|call| call.precisions()[at]) {
            source += &format!("#pragma OPENCL EXTENSION {extension} : enable\n");
        }
    }
    source += &format!(
        "kernel void calls(global uchar *out, global const uchar *in, global uchar *scratch, \
         constant uchar *fixed) {{\nsize_t id = get_global_id(0);\n{}{}}}\n",
        kernel.locals, kernel.body
    );
    let mut case = Case::compiled(name, source, "", level);
    case.trials.push(kernel.trial());
    if count > 1 {
        let part = |skip, count| format!("builtins/{}+{count}x{step}/{level}", first + skip * step);
        case.parts = vec![part(0, count / 2), part(count / 2, count - count / 2)];
    }
    case
}

/// A kernel in the making. It runs [`LANES`] groups of one work-item, and wide calls use fewer.
#[derive(Default)]
struct Kernel {
    locals: String,
    body: String,
    input: Vec<u8>,
    /// Where the values for a scalar type, a domain and an operand's position are, and which.
    streams: HashMap<(Type, Domain, usize), (usize, Vec<u64>)>,
    output_size: usize,
    scratch_size: usize,
    checks: Vec<Check>,
}

impl Kernel {
    fn add(&mut self, call: &Call) {
        let result = call.result;
        let values = call.operands.iter().filter(|it| it.pointer.is_none()).map(|it| it.ty);
        let items = LANES / values.chain([call.ty, result]).map(Type::stride).max().unwrap();
        let mut rule = Rule::new(result, call.tolerance);
        self.body += &format!("if (id < {items}) {{\n");
        for (position, operand) in call.operands.iter().enumerate() {
            let (name, ty) = (char::from(b'a' + position as u8), operand.ty);
            if operand.pointer.is_some() {
                self.point(name, operand, call.ty.stride(), items);
                continue;
            }
            let (offset, values) = self.stream(ty.with_lanes(1), operand.domain, position);
            rule.from_subnormal.extend((0..items * result.stride()).filter(|lane| {
                let (item, within) = (lane / result.stride(), lane % result.stride());
                let from = values.get(item * ty.stride() + within % ty.stride());
                ty.size == 4 && from.is_some_and(|&bits| ty.is_subnormal(bits))
            }));
            let address = format!("(global const {ty} *)(in + {offset})");
            self.body += &format!("    {ty} {name} = ({address})[id];\n");
        }
        if call.expression.contains("&event") {
            self.body += "    event_t event;\n";
        }
        let range = self.output_size..self.output_size + items * result.bytes();
        self.output_size = range.end.next_multiple_of(ALIGNMENT);
        let place = format!("((global {result} *)(out + {}))[id]", range.start);
        self.body += &format!("    {place} = {};\n}}\n", call.expression);
        self.checks.push(Check { name: call.name(), memory: 0, range, rule });
    }

    /// Declares `name` as a pointer to memory of the work-item's own.
    fn point(&mut self, name: char, operand: &Operand, stride: usize, items: usize) {
        let (ty, (space, filled)) = (operand.ty, operand.pointer.as_ref().unwrap());
        let count = if ty.lanes == 1 { 2 * stride + 2 } else { 4 };
        let fixed = format!("((constant {ty} *)fixed + id * {})", stride / ty.stride());
        let array = format!("{name}{}", self.checks.len());
        let declaration =
            format!("{ty} {array}[{count}] __attribute__((aligned({})));\n", ty.size * stride);
        let target = match space.as_str() {
            "constant" => fixed.clone(),
            "private" => {
                self.body += &format!("    {declaration}");
                array
            }
            "local" => {
                self.locals += &format!("local {declaration}");
                array
            }
            _ => {
                let (start, each) = (self.scratch_size, (count * ty.bytes()).next_power_of_two());
                self.scratch_size = (start + items * each).next_multiple_of(ALIGNMENT);
                format!("(global {ty} *)(scratch + {start} + id * {each})")
            }
        };
        self.body += &format!("    {space} {ty} *{name} = {target};\n");
        if *filled && space != "constant" {
            self.body +=
                &format!("    for (int k = 0; k < {count}; k++) {name}[k] = {fixed}[k];\n");
        }
    }

    /// The first two operands go through every pair of the main edge values.
    fn stream(&mut self, ty: Type, domain: Domain, position: usize) -> &(usize, Vec<u64>) {
        self.streams.entry((ty, domain, position)).or_insert_with(|| {
            let mut values = ty.values(domain, LANES, &mut Random(position as u64));
            if domain == Domain::Any {
                let edges = ty.edges();
                for (at, value) in values[..PAIRED * PAIRED].iter_mut().enumerate() {
                    *value = edges[(at + at / PAIRED * [0, 1, 7][position]) % PAIRED];
                }
                let rest = edges[PAIRED..].iter().cycle().skip(position).take(edges.len() - PAIRED);
                values[PAIRED * PAIRED..].iter_mut().zip(rest).for_each(|(to, from)| *to = *from);
            }
            let offset = self.input.len();
            self.input.extend(ty.pack(&values));
            (offset, values)
        })
    }

    fn trial(mut self) -> Trial {
        let word = Type::parse("uint");
        let fixed = word.pack(&word.values(Domain::Any, 4 * LANES, &mut Random(0)));
        self.input.push(0);
        let memory = [vec![0; self.output_size], self.input, vec![0; self.scratch_size + 1], fixed];
        let launch = Launch {
            kernel: "calls".into(),
            global: vec![LANES],
            local: vec![1],
            offset: None,
            arguments: (0..memory.len()).map(Argument::Memory).collect(),
        };
        Trial {
            name: launch.kernel.clone(),
            memory: memory.map(|bytes| Memory { label: String::new(), bytes, image: None }).into(),
            launches: vec![launch],
            checks: self.checks,
        }
    }
}
