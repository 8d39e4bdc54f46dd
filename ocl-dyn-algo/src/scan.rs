//! Scans: the sum of each tile, the scan of those sums, and then the scan of each tile from its carry.
//!
//! That reads the input twice. In return no work-group waits for another, and floats are added in a
//! fixed order.

use ocl_dyn::core::Mem;
use ocl_dyn::{Buffer, Result};

use crate::Values;
use crate::expr::{Arena, AsNode, Expr, Node};
use crate::launch::{Argument, Device, LANES, template};
use crate::reduce::{Operator, operands};
use crate::scalar::{Scalar, Ty};

/// How many elements a work-group scans: [`LANES`] rows of `items`.
pub(crate) struct Tiling {
    pub items: usize,
}

impl Tiling {
    pub fn new(device: Device<'_>, operator: &Operator) -> Self {
        // Beside the rows there are a gap and two sums for each.
        let room = device.local_bytes / (LANES * operator.size());
        Self {
            items: if device.is_serial() {
                32
            } else {
                1 << room.saturating_sub(3).clamp(1, 16).ilog2()
            },
        }
    }

    pub fn len(&self) -> usize {
        LANES * self.items
    }
}

/// What a scan stores for an element. These may use the variables of `finish` in `scan.cl`.
pub(crate) struct Store {
    pub condition: Node,
    /// It is inside the output, whatever the input holds.
    pub place: Node,
    pub value: Node,
}

/// What the last step of a scan writes.
enum Output<'a> {
    /// The sum of each tile.
    Totals,
    /// The inclusive sums, as those of tiles are kept.
    Sums,
    Stored(&'a Store),
}

/// The scan of `len` `items`, whose first members are those of the operator's sums.
pub(crate) struct Scan<'a> {
    pub device: Device<'a>,
    pub len: usize,
    pub items: &'a [Node],
    pub operator: &'a Operator,
}

impl Scan<'_> {
    fn tiles(&self) -> usize {
        self.len.div_ceil(Tiling::new(self.device, self.operator).len())
    }

    /// The sums of the tiles, or their inclusive scan if they are many.
    fn carries(&self) -> Result<Mem> {
        let Self { device, operator, .. } = *self;
        let sums =
            operator.partial_sums(device, self.len, &self.items[..operator.members.len()], 1)?;
        if self.tiles() <= LANES {
            return Ok(sums);
        }
        let (upper, carries) = (
            Scan { len: self.tiles(), items: &operator.load(&sums), ..*self },
            device.memory(sums.size(), 1)?,
        );
        upper.launch(&Output::Sums, &carries, None).map(|()| carries)
    }

    /// New memory for `len` values, and in it what `store` says. The sum of all goes to `whole`.
    pub fn store(&self, store: &Store, whole: Option<&Mem>) -> Result<Mem> {
        let output = self.device.memory(self.len, store.value.ty.size())?;
        self.launch(&Output::Stored(store), &output, whole).map(|()| output)
    }

    fn launch(&self, kind: &Output<'_>, output: &Mem, whole: Option<&Mem>) -> Result<()> {
        let needs_carries =
            !matches!(kind, Output::Totals) && (self.tiles() > 1 || whole.is_some());
        let carries = needs_carries.then(|| self.carries()).transpose()?;
        let members =
            self.items.iter().zip(["item.f0", "item.f1"]).take(self.operator.members.len());
        let members: Vec<_> = members.map(|(item, name)| Node::variable(item.ty, name)).collect();
        let mut source = self.operator.source()?;
        source
            .define("LANES", LANES)
            .define("ITEMS", Tiling::new(self.device, self.operator).items);
        source.define("ROUNDS", self.items[0].ty.is_float());
        source.define("TOTALS", matches!(kind, Output::Totals));
        source.define("STORES_SUMS", matches!(kind, Output::Sums));
        source.function_of_its_own_type("Item", "fetch(size_t i", self.items)?;
        source.function("Sum", "measure(Item item", &members)?;
        if let Output::Stored(Store { condition, place, value }) = kind {
            let head = "finish(size_t i, bool is_first, Item item, Sum before, Sum after, size_t first, Sum carry, Sum total";
            source.define("OUTPUT", value.ty.name());
            source.function_of_its_own_type(
                "Result",
                head,
                &[condition, place, value].map(Node::clone),
            )?;
        } else {
            source.define("OUTPUT", "ulong");
        }
        let arguments = [
            Argument::Output(output),
            whole.map_or(Argument::Memory(None), Argument::Output),
            Argument::Memory(carries.as_ref()),
            Argument::Number(self.len),
        ];
        let kernel = template!("scan" in "sums.cl", "group.cl", "scan.cl");
        let kernel = self.device.prepare(kernel, source, self.device.group())?;
        // SAFETY: the kernel fetches only the first `len` elements. It reads a carry for each tile, if
        // there are several. Each kind of output has been given the room that it needs.
        unsafe { kernel.launch(self.tiles(), &arguments, None) }
    }
}

/// Writes the sum of each tile to `sums`.
pub(crate) fn totals(
    device: Device<'_>,
    len: usize,
    items: &[Node],
    operator: &Operator,
    sums: &Mem,
) -> Result<()> {
    Scan { device, len, items, operator }.launch(&Output::Totals, sums, None)
}

/// A scan of `values`. With `initial` it is exclusive, and `heads` are true where it starts again.
pub(crate) fn scan<T: Scalar>(
    values: &Values<T>,
    heads: Option<Node>,
    initial: Option<T>,
    operator: Combine<'_>,
) -> Result<Buffer<T>> {
    let ((device, len), [a, b]) = (values.domain.get()?, operands(T::TY, 0));
    let mut items = vec![values.node.clone()];
    let mut starts = Node::variable(Ty::Bool, "is_first");
    let whole = match (heads, operator) {
        (None, Combine::Sum) => Operator::sum(T::TY),
        (None, _) => Operator::of(T::TY, |a, b| operator.apply(a, b)),
        (Some(heads), _) => {
            items.push(heads);
            starts = Node::variable(Ty::Bool, "is_first | item.f1");
            let [earlier, later] = operands(Ty::Bool, 1);
            let members = vec![
                later.select(&b, &operator.apply(&a, &b)),
                Node::test("$0 | $1", &[&earlier, &later]),
            ];
            Operator { members, identity: None }
        }
    };
    let value = match (initial.map(Node::constant), Node::variable(T::TY, "before.f0")) {
        (Some(initial), before) if matches!(operator, Combine::Sum) => {
            starts.select(&initial, &before)
        }
        (Some(initial), before) => starts.select(&initial, &operator.apply(&initial, &before)),
        (None, _) => Node::variable(T::TY, "after.f0"),
    };
    let store = Store { condition: Node::literal(Ty::Bool, 1), place: Node::index(), value };
    let scan = Scan { device, len, items: &items, operator: &whole };
    device.buffer(scan.store(&store, None)?)
}

/// How a scan adds two values.
#[derive(Clone, Copy)]
pub(crate) enum Combine<'a> {
    /// By addition. An initial value is zero.
    Sum,
    With(&'a dyn Fn(&Node, &Node) -> Node),
}

impl Combine<'_> {
    fn apply(self, a: &Node, b: &Node) -> Node {
        match self {
            Self::Sum => a.add(b),
            Self::With(operator) => operator(a, b),
        }
    }
}

/// A user's operator, as one on nodes.
pub(crate) fn on_nodes<T: Scalar>(
    operator: impl for<'e> Fn(Expr<'e, T>, Expr<'e, T>) -> Expr<'e, T>,
) -> impl Fn(&Node, &Node) -> Node {
    move |a, b| {
        let arena = Arena::default();
        operator(arena.expr(a.clone()), arena.expr(b.clone())).node_in(&arena)
    }
}
