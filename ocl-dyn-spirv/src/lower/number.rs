//! Scalars and vectors as OpenCL C holds them.
//!
//! An integer is held zero-extended in the next unsigned type, or in a `ulong2` beyond 64 bits. A
//! boolean is an integer of one bit. A half is held as its bits, so no device needs `cl_khr_fp16`.

use std::fmt::{self, Display};

use crate::model::mask;

/// A scalar or vector type. It displays as the C type that holds it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Num {
    pub float: bool,
    pub bits: u32,
    pub lanes: u32,
}

/// A C expression that has exactly the type that holds `num`, and can be any operator's operand.
#[derive(Clone)]
pub(super) struct Val {
    pub num: Num,
    pub text: String,
}

/// `format!` with room for a usual expression, which saves growing the string several times.
fn roomy(text: fmt::Arguments<'_>) -> String {
    let mut string = String::with_capacity(64);
    // Writing to a string cannot fail.
    let _ = fmt::write(&mut string, text);
    string
}

impl Num {
    pub const fn int(bits: u32) -> Self {
        Self { float: false, bits, lanes: 1 }
    }

    pub const fn float(bits: u32) -> Self {
        Self { float: true, bits, lanes: 1 }
    }

    /// A type whose size and alignment are `bytes`, a power of 2, or 128 at most. Only that one has
    /// lanes of 64 bits, which a device may lack.
    pub fn aligned_to(bytes: u64) -> Self {
        let bits = bytes.min(128) as u32 * 8;
        let lane = if bits > 512 { 64 } else { bits.min(32) };
        Self::int(lane).with_lanes(bits / lane)
    }

    pub fn with_lanes(self, lanes: u32) -> Self {
        Self { lanes, ..self }
    }

    pub fn with_bits(self, bits: u32) -> Self {
        Self { bits, ..self }
    }

    pub fn lane(self) -> Self {
        self.with_lanes(1)
    }

    /// The integer type of the same shape.
    pub fn as_int(self) -> Self {
        Self { float: false, ..self }
    }

    /// The bits of the C type that holds a lane.
    pub fn width(self) -> u32 {
        self.bits.next_power_of_two().max(8)
    }

    /// The size in memory, which is also the natural alignment.
    pub fn size(self) -> u64 {
        u64::from(self.width() / 8 * self.lanes.next_power_of_two())
    }

    /// Whether the C type has bits to spare.
    pub fn is_odd(self) -> bool {
        self.bits != self.width()
    }

    pub fn is_half(self) -> bool {
        self.float && self.bits == 16
    }

    pub fn is_wide(self) -> bool {
        self.bits > 64
    }

    fn lane_name(self) -> &'static str {
        match (self.float, self.width()) {
            (true, 32) => "float",
            (true, 64) => "double",
            (_, 8) => "uchar",
            (_, 16) => "ushort",
            (_, 32) => "uint",
            (_, 64) => "ulong",
            _ => "ulong2",
        }
    }

    /// What follows the name of a type or a function for this many lanes.
    pub fn suffix(self) -> &'static str {
        match self.lanes {
            1 => "",
            2 => "2",
            3 => "3",
            4 => "4",
            8 => "8",
            _ => "16",
        }
    }

    /// The signed C type of this shape.
    pub fn signed(self) -> String {
        [&self.as_int().lane_name()[1..], self.suffix()].concat()
    }

    /// Takes `text`, which is a name or a call, as it is.
    pub fn of(self, text: String) -> Val {
        Val { num: self, text }
    }

    /// Every lane set to `bits`.
    pub fn literal(self, bits: u64) -> Val {
        let number = |text: String| if text.starts_with('-') { format!("({text})") } else { text };
        let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
        let lane = match (self.float, self.width()) {
            (true, 32) if single.is_finite() => number(format!("{single:?}f")),
            (true, 32) => format!("as_float({bits:#x}u)"),
            (true, 64) if double.is_finite() => number(format!("{double:?}")),
            (true, 64) => format!("as_double({bits:#x}ul)"),
            (_, 32) => format!("{bits}u"),
            (_, 64) => format!("{bits}ul"),
            _ => format!("({}){bits}", self.lane()),
        };
        self.splat(lane)
    }

    /// Every lane set to the scalar `lane`.
    pub fn splat(self, lane: String) -> Val {
        self.of(if self.lanes == 1 { lane } else { format!("(({self})({lane}))") })
    }

    /// Puts together the scalars that `lane` gives for each index.
    pub fn build<T: Display>(self, mut lane: impl FnMut(u32) -> T) -> Val {
        let lanes: Vec<_> = (0..self.lanes).map(|index| lane(index).to_string()).collect();
        self.splat(lanes.join(", "))
    }

    /// The result of C arithmetic on values of this type, cut back to its bits.
    pub fn wrap(self, expression: impl Display) -> Val {
        let is_promoted = self.lanes == 1 && self.width() < 32;
        self.of(match (self.is_odd().then(|| self.literal(mask(self.bits))), is_promoted) {
            (Some(mask), true) => format!("({self})(({expression}) & {mask})"),
            (Some(mask), false) => format!("(({expression}) & {mask})"),
            (None, true) => format!("({self})({expression})"),
            (None, false) => roomy(format_args!("({expression})")),
        })
    }

    /// An integer expression of either sign: any scalar, or a vector of this shape.
    pub fn cast(self, expression: impl Display) -> Val {
        self.masked(match self.lanes {
            1 => roomy(format_args!("({self})({expression})")),
            _ => roomy(format_args!("as_{self}({expression})")),
        })
    }

    /// Clears the spare bits of `text`, which has the right C type.
    pub fn masked(self, text: String) -> Val {
        if self.is_odd() { self.wrap(text) } else { self.of(text) }
    }
}

impl Display for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.lane_name())?;
        f.write_str(self.suffix())
    }
}

impl Val {
    /// One lane. A scalar stands for every lane, and a lane that does not exist is zero.
    pub fn lane(&self, index: u32) -> Val {
        match self.num.lanes {
            1 => self.clone(),
            lanes if index < lanes => self.num.lane().of(format!("{self}.s{index:x}")),
            _ => self.num.lane().literal(0),
        }
    }

    /// The value in the signed C type, sign-extended.
    pub fn signed(&self) -> String {
        let signed = self.num.signed();
        match (self.num.lanes, self.num.width() - self.num.bits) {
            (1, 0) => ["(", &signed, ")", &self.text].concat(),
            (_, 0) => format!("as_{signed}({self})"),
            (1, spare) => format!("({signed})(({signed})({self} << {spare}) >> {spare})"),
            (_, spare) => format!("(as_{signed}({self} << {spare}) >> {spare})"),
        }
    }

    pub fn with_sign(&self, signed: bool) -> String {
        if signed { self.signed() } else { self.text.clone() }
    }

    /// The same bits as another type of the same size.
    pub fn reinterpret(&self, to: Num) -> Val {
        if self.num == to { self.clone() } else { to.of(format!("as_{to}({self})")) }
    }

    /// An integer extended or cut to `bits`.
    pub fn resize(&self, bits: u32, signed: bool) -> Val {
        let to = self.num.with_bits(bits);
        match self.num.lanes {
            _ if to == self.num => self.clone(),
            1 => to.masked(format!("({to}){}", self.with_sign(signed))),
            _ => to.masked(format!("convert_{to}({})", self.with_sign(signed))),
        }
    }
}

impl Display for Val {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
