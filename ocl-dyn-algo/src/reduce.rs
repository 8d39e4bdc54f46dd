//! Reductions, and the operators that scans share with them.
//!
//! Each work-group makes the sum of a fixed part of the elements, and those sums are reduced in the same
//! way. So the order of the operations depends only on the length and the device.

use ocl_dyn::Result;
use ocl_dyn::core::Mem;

use crate::Values;
use crate::answer::Answer;
use crate::expr::Node;
use crate::launch::{Argument, Device, LANES, Source, template};
use crate::scalar::{Scalar, Ty};
use crate::scan::{self, Tiling};
use crate::values::Domain;

/// An associative operator on sums of one or two members.
pub(crate) struct Operator {
    /// The members of the result, from those of `a` and `b`.
    pub members: Vec<Node>,
    /// The bits of a sum that changes nothing. Only an operator that commutes has one.
    pub identity: Option<Vec<u64>>,
}

/// The member `index` of the variables `a` and `b`.
pub(crate) fn operands(ty: Ty, index: usize) -> [Node; 2] {
    [["a.f0", "b.f0"], ["a.f1", "b.f1"]][index].map(|name| Node::variable(ty, name))
}

impl Operator {
    pub fn sum(ty: Ty) -> Self {
        let [a, b] = operands(ty, 0);
        // Only a negative zero leaves every float as it is.
        Self {
            members: vec![a.add(&b)],
            identity: Some(vec![if ty.is_float() { ty.sign_bit() } else { 0 }]),
        }
    }

    /// One that need not commute.
    pub fn of(ty: Ty, operator: impl Fn(&Node, &Node) -> Node) -> Self {
        let [a, b] = operands(ty, 0);
        Self { members: vec![operator(&a, &b)], identity: None }
    }

    /// The bytes of a sum in local memory.
    pub fn size(&self) -> usize {
        Source::member_size(&self.members) * self.members.len()
    }

    /// Defines `Sum`, `combine`, and what `sums.cl` needs.
    pub fn source(&self) -> Result<Source> {
        let mut source = Source::default();
        source.define("WORDS", self.members.len());
        for (member, [name, bits]) in
            self.members.iter().zip([["TYPE0", "BITS0"], ["TYPE1", "BITS1"]])
        {
            source.define(name, member.ty.name()).define(bits, member.ty.bits().name());
        }
        source.function_of_its_own_type("Sum", "combine(Sum a, Sum b", &self.members)?;
        Ok(source)
    }

    /// The members of the elements of `sums`, which a kernel has written for this operator.
    pub fn load(&self, sums: &Mem) -> Vec<Node> {
        let number = |value: usize| Node::literal(Ty::ULONG, value as u64);
        let member = |(index, member): (usize, &Node)| {
            let at = Node::code(
                Ty::ULONG,
                "i * $0 + $1",
                &[&number(self.members.len()), &number(index)],
            );
            Node::load(Ty::ULONG, sums, &at).cast(member.ty.bits()).reinterpret(member.ty)
        };
        self.members.iter().enumerate().map(member).collect()
    }

    /// The sum of each `tiles` tiles of the `len` `items`. Only an operator that commutes takes more than one.
    pub fn partial_sums(
        &self,
        device: Device<'_>,
        len: usize,
        items: &[Node],
        tiles: usize,
    ) -> Result<Mem> {
        let tiling = Tiling::new(device, self);
        let groups = len.div_ceil(tiling.len() * tiles);
        let sums = device.memory(groups, 8 * self.members.len())?;
        let Some(identity) = &self.identity else {
            return scan::totals(device, len, items, self, &sums).map(|()| sums);
        };
        // A processor likes rows of a few of its vectors.
        let (lanes, rows) = if device.is_serial() { (32, 16) } else { (LANES, tiling.items) };
        let identity: Vec<_> = self
            .members
            .iter()
            .zip(identity)
            .map(|(it, &bits)| Node::literal(it.ty, bits))
            .collect();
        let mut source = self.source()?;
        source
            .define("LEVELS", if device.is_serial() { 6usize } else { 1 })
            .define("LANES", lanes)
            .define("ITEMS", rows);
        source.function("Sum", "identity(int unused", &identity)?.function(
            "Sum",
            "fetch(size_t i",
            items,
        )?;
        let rounds = tiles * tiling.len() / (lanes * rows);
        let arguments = [Argument::Output(&sums), Argument::Number(len), Argument::Number(rounds)];
        let kernel = template!("reduce" in "sums.cl", "reduce.cl");
        let kernel = device.prepare(kernel, source, device.group())?;
        // SAFETY: the kernel fetches only the first `len` elements, and each group stores one sum.
        unsafe { kernel.launch(groups, &arguments, None) }.map(|()| sums)
    }

    /// Reduces `items` to one sum, of which `finish` makes the result.
    pub fn reduce<R>(
        &self,
        domain: &Domain,
        items: &[Node],
        finish: impl FnOnce([u64; 2]) -> R + Send + Sync + 'static,
    ) -> Result<Answer<R>> {
        /// How many tiles one work-group may take, if that saves a launch.
        const MOST_TILES: usize = 4;
        let (device, mut len) = domain.get()?;
        let (tile, words, mut items) =
            (Tiling::new(device, self).len(), self.members.len(), items.to_vec());
        loop {
            let count = len.div_ceil(tile);
            let saves = self.identity.is_some() && !(MOST_TILES + 1..tile).contains(&count);
            let sums =
                self.partial_sums(device, len, &items, if saves { MOST_TILES } else { 1 })?;
            len = sums.size() / (8 * words);
            if len == 1 {
                return Answer::new(device, sums, words, |words| Ok(finish(words)));
            }
            items = self.load(&sums);
        }
    }
}

pub(crate) fn reduce<T: Scalar>(values: &Values<T>, operator: &Operator) -> Result<Answer<T>> {
    operator
        .reduce(&values.domain, std::slice::from_ref(&values.node), |[word, _]| T::from_word(word))
}

pub(crate) fn count(domain: &Domain, holds: &Node) -> Result<Answer<usize>> {
    let ty = Ty::for_counting(domain.len()?);
    Operator::sum(ty).reduce(domain, &[holds.cast(ty)], |[count, _]| count as usize)
}

/// The least element in the order of `total_cmp`, or the greatest, with its first index if that is wanted.
pub(crate) fn extreme<T: Scalar>(
    values: &Values<T>,
    is_greatest: bool,
    with_index: bool,
) -> Result<Answer<(T, usize)>> {
    let (key, index) = (
        values.node.ordered(T::TY, is_greatest),
        Node::index().cast(Ty::for_counting(values.domain.len()?)),
    );
    let ([a, b], [a_index, b_index]) = (operands(key.ty, 0), operands(index.ty, 1));
    let mut members = vec![Node::code(key.ty, "min($0, $1)", &[&a, &b])];
    let mut items = vec![key];
    if with_index {
        let is_first =
            Node::test("($0 < $1) | ($0 == $1 & $2 < $3)", &[&a, &b, &a_index, &b_index]);
        members.push(is_first.select(&a_index, &b_index));
        items.push(index);
    }
    let identity = Some(members.iter().map(|it| it.ty.all_bits()).collect());
    Operator { members, identity }.reduce(&values.domain, &items, move |[key, index]| {
        (T::from_word(T::TY.value_of_key(if is_greatest { !key } else { key })), index as usize)
    })
}
