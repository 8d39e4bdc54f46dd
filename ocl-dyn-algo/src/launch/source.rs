//! Writing expressions as functions of OpenCL C.

use std::fmt::Display;

use ocl_dyn::core::{Error, Mem};
use ocl_dyn::{MemFlags, Result};

use rustc_hash::FxHashMap;

use crate::expr::{Kind, MAX_DEPTH, Node};
use crate::scalar::Ty;

/// With the kernel's own, this many parameters fit the 1,024 bytes that every device allows.
const MAX_BUFFERS: usize = 48;
/// Further constants become part of the source.
const MAX_CONSTANTS: usize = 64;
const MAX_OPERATIONS: usize = 20_000;

/// The part of a program that differs from call to call. Each of its functions, and the kernel, takes
/// the buffers and constants of them all: `PARAMETERS` declares those, and `ARGUMENTS` passes them on.
#[derive(Clone)]
pub(crate) struct Source {
    pub(super) text: String,
    /// Each with the type of its elements.
    pub(super) buffers: Vec<(Ty, Mem)>,
    pub(super) constants: Vec<u64>,
    pub(super) uses_doubles: bool,
    /// The number of each node that is a buffer or a constant. Keeping the node keeps its address its own.
    places: FxHashMap<usize, (usize, Node)>,
    operations: usize,
}

fn refuse(problem: impl Display) -> ocl_dyn::Error {
    Error::invalid("an expression", format_args!("{problem}; `collect` a part of it first")).into()
}

/// A piece of text. Every call of an algorithm writes its source, and `write!` would take most of that time.
pub(crate) trait Piece {
    fn add_to(self, text: &mut String);
}

impl Piece for &str {
    fn add_to(self, text: &mut String) {
        text.push_str(self);
    }
}

impl Piece for usize {
    fn add_to(self, text: &mut String) {
        (self as u64).add_to(text);
    }
}

impl Piece for u64 {
    fn add_to(self, text: &mut String) {
        text.push_str(itoa::Buffer::new().format(self));
    }
}

impl Piece for bool {
    fn add_to(self, text: &mut String) {
        text.push(if self { '1' } else { '0' });
    }
}

macro_rules! put {
    ($source:expr, $($piece:expr),+) => {{
        $($piece.add_to(&mut $source.text);)+
    }};
}

impl Default for Source {
    fn default() -> Self {
        let (buffers, constants, uses_doubles, places, operations) = Default::default();
        Self {
            text: String::with_capacity(2048),
            buffers,
            constants,
            uses_doubles,
            places,
            operations,
        }
    }
}

impl Source {
    pub fn define(&mut self, name: &str, value: impl Piece) -> &mut Self {
        put!(self, "#define ", name, " ", value, "\n");
        self
    }

    /// The room that each of the `members` of a struct takes.
    pub fn member_size(members: &[Node]) -> usize {
        members
            .iter()
            .map(|it| it.ty.size())
            .fold(if members.len() > 1 { 4 } else { 1 }, usize::max)
    }

    /// Defines the struct `name`, with the members `f0`, `f1` and so on.
    pub fn record(&mut self, name: &str, members: &[Node]) -> &mut Self {
        self.text += "typedef struct {";
        // rusticl miscopies a struct that has a gap or begins with a byte. So all members take the
        // same room, and narrow ones are kept as `int`.
        let room = Self::member_size(members);
        for (index, member) in members.iter().enumerate() {
            let is_narrow = member.ty.size() < room.min(4);
            put!(self, " ", if is_narrow { "int" } else { member.ty.name() }, " f", index, ";");
            if member.ty.size() < room && room == 8 {
                put!(self, " int gap", index, ";");
            }
        }
        put!(self, " } ", name, ";\n");
        self
    }

    /// Defines a function that gives `values` as the struct `result`. `head` is its name and its
    /// parameters, without the closing parenthesis.
    pub fn function(&mut self, result: &str, head: &str, values: &[Node]) -> Result<&mut Self> {
        put!(self, "FUNCTION ", result, " ", head, " PARAMETERS) {\n");
        let mut numbers = FxHashMap::with_capacity_and_hasher(32, Default::default());
        let mut next: Vec<_> = values.iter().rev().map(|node| (node, false)).collect();
        while let Some((node, has_operands)) = next.pop() {
            if has_operands {
                self.line(node, &numbers)?;
                numbers.insert(node.address(), numbers.len());
            } else if !numbers.contains_key(&node.address()) {
                next.push((node, true));
                next.extend(node.operands.iter().rev().map(|node| (node, false)));
            }
        }
        put!(self, "  ", result, " result;\n");
        for (index, value) in values.iter().enumerate() {
            put!(self, "  result.f", index, " = v", numbers[&value.address()], ";\n");
        }
        self.text += "  return result;\n}\n";
        Ok(self)
    }

    /// Defines the struct `result` too.
    pub fn function_of_its_own_type(
        &mut self,
        result: &str,
        head: &str,
        values: &[Node],
    ) -> Result<&mut Self> {
        self.record(result, values).function(result, head, values)
    }

    /// The buffers that it reads and that share memory with `other`.
    pub fn overlapping<'a>(&'a self, other: &'a Mem) -> impl Iterator<Item = &'a Mem> {
        self.buffers.iter().map(|(_, buffer)| buffer).filter(|buffer| buffer.overlaps(other))
    }

    /// Writes the variable for `node`, whose operands have `numbers`.
    fn line(&mut self, node: &Node, numbers: &FxHashMap<usize, usize>) -> Result<()> {
        self.operations += 1;
        if self.operations > MAX_OPERATIONS {
            return Err(refuse(format_args!("it has more than {MAX_OPERATIONS} operations")));
        }
        self.uses_doubles |= node.ty == Ty::DOUBLE;
        let (name, bits) = (node.ty.name(), node.ty.bits().name());
        let operand = |index: usize| numbers[&node.operands[index].address()];
        let known = self.places.get(&node.address()).map(|(place, _)| *place);
        put!(self, "  ", name, " v", numbers.len(), " = ");
        match &node.kind {
            Kind::Foreign => {
                let problem = "it uses a value of another closure; `zip` the sequences, or compute the inner result first";
                return Err(Error::invalid("an expression", problem).into());
            }
            Kind::TooDeep => {
                return Err(refuse(format_args!(
                    "it has a chain of more than {MAX_DEPTH} operations"
                )));
            }
            Kind::Load(_) if known.is_none() && self.buffers.len() == MAX_BUFFERS => {
                return Err(refuse(format_args!("it uses buffers more than {MAX_BUFFERS} times")));
            }
            Kind::Load(buffer) if buffer.mem_flags().contains(MemFlags::WRITE_ONLY) => {
                return Err(Error::invalid(
                    "an algorithm's input",
                    "kernels may not read its buffer, which is write-only",
                )
                .into());
            }
            Kind::Load(buffer) => {
                let place =
                    known.unwrap_or_else(|| add(&mut self.buffers, (node.ty, buffer.clone())));
                self.places.insert(node.address(), (place, node.clone()));
                put!(self, "buffer", place, "[(size_t)v", operand(0), "]");
            }
            Kind::Constant(value) if known.is_some() || self.constants.len() < MAX_CONSTANTS => {
                let place = known.unwrap_or_else(|| add(&mut self.constants, *value));
                self.places.insert(node.address(), (place, node.clone()));
                put!(self, "as_", name, "((", bits, ")constant", place, ")");
            }
            Kind::Constant(value) | Kind::Literal(value) => {
                put!(self, "as_", name, "((", bits, ")", *value, "ul)")
            }
            Kind::Code(code) => {
                let mut pieces = code.split('$');
                self.text += pieces.next().unwrap_or_default();
                for piece in pieces {
                    match piece.as_bytes()[0] {
                        b'T' => put!(self, name),
                        b'W' => put!(self, Ty::unsigned(node.ty.size().max(4)).name()),
                        b'M' => put!(self, (8 * node.ty.size() - 1)),
                        digit => put!(self, "v", operand(usize::from(digit - b'0'))),
                    }
                    self.text += &piece[1..];
                }
            }
        }
        self.text += ";\n";
        Ok(())
    }

    /// The macros `PARAMETERS` and `ARGUMENTS`, each of which begins with a comma.
    pub(super) fn lists(&self) -> String {
        let buffers = self.buffers.iter().enumerate();
        let buffers = buffers
            .map(|(at, (ty, _))| (format!("global const {}*", ty.name()), format!("buffer{at}")));
        let constants =
            (0..self.constants.len()).map(|at| ("ulong".into(), format!("constant{at}")));
        let lists = buffers
            .chain(constants)
            .map(|(ty, name)| (format!(", {ty} {name}"), format!(", {name}")));
        let (parameters, arguments): (String, String) = lists.unzip();
        format!("#define PARAMETERS {parameters}\n#define ARGUMENTS {arguments}\n")
    }
}

fn add<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}
