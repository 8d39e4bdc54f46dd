//! Seeded random programs that have no undefined behaviour.
//!
//! They mix integers and vectors of every width, structs, unions, pointers, calls and jumps.
//! Expressions have no side effects, so the order of evaluation does not matter.

mod expression;

use super::files::{PRELUDE, STANDARD_LAUNCH};
use crate::harness::case::{Case, Trial};
use crate::harness::numbers::{Random, SCALARS, Type};

const FUNCTIONS: usize = 3;

pub fn case(name: &str, seed: u64, level: &str) -> Case {
    let writer =
        Writer { random: Random(seed), places: Vec::new(), names: 0, functions: Vec::new() };
    let mut case = Case::compiled(name, format!("{PRELUDE}{}", writer.program()), "", level);
    case.trials.push(Trial::of(&format!("program {STANDARD_LAUNCH}")));
    case
}

/// Something to read and assign. Each `#` in its text stands for an index below 3.
type Place = (String, Type);

struct Writer {
    random: Random,
    places: Vec<Place>,
    /// How many loop counters and labels there are.
    names: usize,
    /// The type that each finished function takes and returns.
    functions: Vec<Type>,
}

impl Writer {
    fn program(mut self) -> String {
        let (inner, inner_fields) = self.record("Inner", "");
        let members = "Inner one, many[3]; union { uint2 words; ushort shorts[4]; long wide; } u;";
        let (outer, mut fields) = self.record("Outer", members);
        fields.extend(within("one.", &inner_fields).chain(within("many[#].", &inner_fields)));
        let union = [("u.words", "uint2"), ("u.shorts[#]", "ushort"), ("u.wide", "long")];
        fields.extend(union.map(|(name, ty)| (name.into(), Type::parse(ty))));
        let table: Vec<_> = (0..3).map(|_| self.constant(Type::parse("long"))).collect();
        let mut text =
            format!("{inner}{outer}constant long table[3] = {{{}}};\n", table.join(", "));

        for at in 0..FUNCTIONS {
            let ty = self.any_type();
            self.places = within("s->", &fields).chain(within("copy.", &inner_fields)).collect();
            self.places.push(("given".into(), ty));
            let inlining = self.random.pick(&["NOINLINE", "static", ""]);
            text += &format!(
                "{inlining} {ty} f{at}(global const uint *in, Outer *s, Inner copy, {ty} given) \
                 {{\n{}{}return {};\n}}\n",
                self.variables(),
                self.block(2, 3, false),
                self.expression(ty, 2)
            );
            self.functions.push(ty);
        }

        text += "CASE(program) {\nlocal uint2 shared[16];\nshared[LID] = ID;\n";
        text += "Outer state = {0}, *s = &state;\nInner copy = {0};\nstate.u.wide = IN64(0);\n";
        self.places = vec![("shared[LID]".into(), Type::parse("uint2"))];
        self.places.push(("OUT(63)".into(), Type::parse("uint")));
        text += &self.variables();
        for (name, ty) in within("s->", &fields).collect::<Vec<_>>() {
            text += &format!("{} = {};\n", name.replace('#', "1"), self.input(ty));
            self.places.push((name, ty));
        }
        text += &self.block(3, 6, false);
        for at in 0..FUNCTIONS {
            text += &self.call(at);
        }
        for (at, (name, ty)) in self.places.iter().enumerate() {
            let place = name.replace('#', "ID % 3");
            let lane =
                |lane| if ty.lanes == 1 { place.clone() } else { format!("{place}.s{lane:x}") };
            let terms = (0..ty.lanes).map(|at| format!("(ulong){} * {}", lane(at), 2 * at + 1));
            text += &format!("OUT64({}, {});\n", 2 * at, terms.collect::<Vec<_>>().join(" + "));
        }
        text + "}\n"
    }

    /// A struct type with `members` after some random ones, and the places in those.
    fn record(&mut self, name: &str, members: &str) -> (String, Vec<Place>) {
        let (mut text, mut fields) = (String::new(), Vec::new());
        for at in 0..3 {
            let (ty, index) = (self.any_type(), self.random.pick(&["", "", "[#]"]));
            text += &format!("{ty} m{at}{}; ", index.replace('#', "3"));
            fields.push((format!("m{at}{index}"), ty));
        }
        let layout = self.random.pick(&["", "", "", "__attribute__((packed))"]);
        (format!("typedef struct {layout} {{ {text}{members} }} {name};\n"), fields)
    }

    fn any_type(&mut self) -> Type {
        let (_, kind, size) = self.random.pick(&SCALARS[..8]);
        Type { kind, size, lanes: self.random.pick(&[1, 1, 1, 1, 1, 1, 1, 2, 3, 4, 4, 8, 16]) }
    }

    /// Declares two pairs of variables.
    fn variables(&mut self) -> String {
        let mut text = String::new();
        for pair in 0..2 {
            let ty = self.any_type();
            for name in [format!("x{pair}"), format!("y{pair}")] {
                text += &format!("{ty} {name} = {};\n", self.input(ty));
                self.places.push((name, ty));
            }
        }
        text
    }

    fn block(&mut self, depth: usize, length: usize, in_loop: bool) -> String {
        (0..length).map(|_| self.statement(depth, in_loop)).collect()
    }

    fn statement(&mut self, depth: usize, in_loop: bool) -> String {
        self.names += 1;
        let (n, test) = (self.names, self.condition(1));
        let length = 1 + self.random.below(2);
        let body = |writer: &mut Self, in_loop| writer.block(depth - 1, length, in_loop);
        match self.random.below(if depth == 0 { 8 } else { 16 }) {
            0 if in_loop => format!("if ({test}) {};\n", self.random.pick(&["break", "continue"])),
            1 => {
                let pair = self.random.below(2);
                let (x, y) = (format!("x{pair}"), format!("y{pair}"));
                let ty = self.places.iter().find(|place| place.0 == x).unwrap().1;
                match self.random.below(2) {
                    0 => format!("{{ {ty} t = {x}; {x} = {y}; {y} = t; }}\n"),
                    _ => format!("*({test} ? &{x} : &{y}) = {};\n", self.expression(ty, 2)),
                }
            }
            2 => {
                let copies = ["copy = s->many[#];\n", "s->many[#] = s->one;\n", "s->one = copy;\n"];
                let copy = self.random.pick(&copies);
                self.indexed(copy)
            }
            3 if !self.functions.is_empty() && !in_loop => {
                let at = self.random.below(self.functions.len());
                self.call(at)
            }
            8 | 9 => {
                format!(
                    "if ({test}) {{\n{}}} else {{\n{}}}\n",
                    body(self, in_loop),
                    body(self, in_loop)
                )
            }
            10 | 11 => {
                let rounds = self.indexed("1 + #");
                format!("for (int i{n} = {rounds}; i{n} > 0; i{n}--) {{\n{}}}\n", body(self, true))
            }
            12 => format!(
                "{{ uchar i{n} = 0; do {{\n{}}} while (++i{n} < 3 && {test}); }}\n",
                body(self, true)
            ),
            13 => {
                // A selector with a known range would be narrowed to a width that SPIR-V lacks.
                let mut text = format!("switch (IN({})) {{\n", self.random.below(16));
                for label in ["case 0", "case 0xffffffff: case 2", "default", "case 1: case 128"] {
                    let ending = self.random.pick(&["break;\n", "break;\n", ""]);
                    text += &format!("{label}:;\n{}{ending}", self.statement(depth - 1, in_loop));
                }
                text + "}\n"
            }
            14 => format!("if ({test}) goto l{n};\n{}l{n}:;\n", body(self, in_loop)),
            15 => format!(
                "{{ int i{n} = 2; if ({test}) goto m{n};\nl{n}:;\n{}m{n}:;\n\
                 {}if (i{n}--) goto l{n}; }}\n",
                body(self, in_loop),
                body(self, in_loop)
            ),
            _ => {
                let (place, ty) = self.place();
                let (place, ty) = match self.random.below(ty.lanes * 2) {
                    lane if ty.lanes > 1 && lane < ty.lanes => {
                        (format!("{place}.s{lane:x}"), ty.with_lanes(1))
                    }
                    _ => (place, ty),
                };
                let operator = self.random.pick(&["=", "^=", "^="]);
                format!("{place} {operator} {};\n", self.expression(ty, 3))
            }
        }
    }

    fn call(&mut self, at: usize) -> String {
        let (ty, (place, into)) = (self.functions[at], self.place());
        let argument = self.expression(ty, 1);
        let result = self.converted("r".into(), ty, into);
        format!("{{ {ty} r = f{at}(in, s, s->one, {argument}); {place} ^= {result}; }}\n")
    }

    fn place(&mut self) -> Place {
        let (name, ty) = self.random.pick(&self.places);
        (self.indexed(&name), ty)
    }

    fn indexed(&mut self, text: &str) -> String {
        let index = match self.random.below(6) {
            fixed @ 0..3 => fixed.to_string(),
            _ => format!("IN({}) % 3", self.random.below(16)),
        };
        text.replace('#', &index)
    }
}

fn within<'a>(prefix: &'a str, fields: &'a [Place]) -> impl Iterator<Item = Place> + 'a {
    fields.iter().map(move |(name, ty)| (format!("{prefix}{name}"), *ty))
}
