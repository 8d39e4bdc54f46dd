//! Random expressions. Each has exactly the type asked for, and needs no parentheses around it.

use super::Writer;
use crate::harness::numbers::{Domain, Kind, Type};

impl Writer {
    pub(super) fn expression(&mut self, ty: Type, depth: usize) -> String {
        if depth == 0 {
            return self.leaf(ty);
        }
        let choice = self.random.below(14);
        if choice < 2 {
            let from = self.any_type();
            let value = self.expression(from, depth - 1);
            return self.converted(value, from, ty);
        }
        let lower = self.random.below(depth);
        let (a, b) = (self.expression(ty, depth - 1), self.expression(ty, lower));
        let scalar = ty.lanes == 1;
        // Narrow scalars are promoted to `int`, where a product can overflow.
        let size = if scalar { ty.size.max(4) } else { ty.size };
        let unsigned = Type { kind: Kind::Unsigned, size, ..ty };
        let mut pick = |choices: &[&'static str]| self.random.pick(choices);
        let text = match choice {
            2..=4 => {
                let operator = pick(&["+", "-", "*"]);
                format!("{} {operator} {}", cast(&a, unsigned), cast(&b, unsigned))
            }
            5 | 6 => format!("{a} {} {b}", pick(&["&", "|", "^", "<<", ">>"])),
            7 => format!("{a} {} (({b} & ({ty})63) + ({ty})2)", pick(&["/", "%"])),
            8 => format!("{a} {} {b}", pick(&["<", "<=", "==", "!=", ">", "&&", "||"])),
            9 if scalar => format!("{} ? {a} : {b}", self.condition(depth - 1)),
            9 => format!("{a} > {} ? {b} : {}", self.leaf(ty), self.leaf(ty)),
            10 => format!("{}({a}, {b})", pick(&["min", "max", "rotate", "add_sat", "hadd"])),
            11 => format!("{}({a})", pick(&["~", "!", "abs", "clz", "popcount"])),
            12 => {
                let float = Type { kind: Kind::Float, size: 4, ..ty };
                let [a, b] = [a, b].map(|it| {
                    format!("convert_{float}({})", cast(&it, Type::BYTE.with_lanes(ty.lanes)))
                });
                format!("convert_{ty}_sat({a} * 0.25f {} {b})", pick(&["+", "-", "*"]))
            }
            _ => format!("{a} {} {}", pick(&[">>", "<<", "&", "^"]), self.constant(ty)),
        };
        cast(&text, ty)
    }

    pub(super) fn condition(&mut self, depth: usize) -> String {
        let ty = self.any_type();
        let (a, b) = (self.expression(ty, depth), self.leaf(ty));
        let test = format!("{a} {} {b}", self.random.pick(&["<", ">", "<=", ">=", "!="]));
        match (ty.lanes, self.random.below(4)) {
            (1, 0) if depth > 0 => format!("({test} && {})", self.condition(0)),
            (1, 1) if depth > 0 => format!("({test} || {})", self.condition(0)),
            (1, _) => format!("({test})"),
            (_, 0) => format!("all({test})"),
            _ => format!("any({test})"),
        }
    }

    fn leaf(&mut self, ty: Type) -> String {
        match self.random.below(8) {
            0 => self.constant(ty),
            1 => {
                let entry = self.indexed("table[#]");
                self.converted(entry, Type::parse("long"), ty)
            }
            _ => {
                let (place, from) = self.place();
                self.converted(place, from, ty)
            }
        }
    }

    pub(super) fn constant(&mut self, ty: Type) -> String {
        let lanes = ty.values(Domain::Any, ty.lanes, &mut self.random);
        let lanes: Vec<_> =
            lanes.iter().map(|bits| format!("({}){bits:#x}", ty.with_lanes(1))).collect();
        format!("(({ty})({}))", lanes.join(", "))
    }

    pub(super) fn input(&mut self, ty: Type) -> String {
        let at = self.random.below(12);
        let (text, from) = match ty {
            Type { lanes: 1, size: 8, .. } => (format!("IN64({at})"), "ulong"),
            Type { lanes: 1, .. } => (format!("IN({at})"), "uint"),
            _ => (format!("vload4(ID + {at}, in)"), "uint4"),
        };
        self.converted(text, Type::parse(from), ty)
    }

    /// Makes a `to` of `value`: by reinterpreting, or by choosing lanes and converting them.
    pub(super) fn converted(&mut self, value: String, from: Type, to: Type) -> String {
        if from == to {
            return value;
        }
        // The optimizer makes an integer as wide as a reinterpreted vector.
        if from.bytes() == to.bytes() && to.bytes() <= 8 && from.lanes != 3 {
            return format!("as_{to}({value})");
        }
        let value = if from.lanes == to.lanes {
            value
        } else if from.lanes == 1 {
            format!("({})({value})", from.with_lanes(to.lanes))
        } else {
            let lanes = (0..to.lanes).map(|_| format!("{:x}", self.random.below(from.lanes)));
            format!("({value}).s{}", lanes.collect::<String>())
        };
        if self.random.below(8) == 0 {
            format!("convert_{to}_sat({value})")
        } else {
            cast(&value, to)
        }
    }
}

fn cast(value: &str, to: Type) -> String {
    if to.lanes == 1 { format!("(({to})({value}))") } else { format!("convert_{to}({value})") }
}
