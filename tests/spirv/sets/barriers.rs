//! Seeded random programs of loops around barriers, with parts in which work-items go their own ways.
//!
//! They have no race and no undefined behaviour. The group's conditions are few and come up again
//! and again, so that optimisers thread the work-items' own branches through them.

use std::ops::Range;

use super::files::{PRELUDE, STANDARD_LAUNCH};
use crate::harness::case::{Case, Reference, Trial};
use crate::harness::numbers::Random;

/// The source has no work-group functions, since few drivers do. The module has them if it is
/// compiled as OpenCL C 2.0.
const HEAD: &str = "#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define PARAMETERS global uint *out, global const uint *in, int zero, int two, int three
#define START int me = LID, group = get_group_id(0); uint x = IN(0), y = IN(1), z = 7; \\
    bool on = IN(2) & 1, last = in[5] & 1;
#if __OPENCL_C_VERSION__ >= 200
#define SUM(v) work_group_reduce_add(v)
#else
#define SUM(v) sum(cells, v)
uint sum(local uint *cells, uint value) {
    cells[LID] = value;
    SYNC;
    value = 0;
    for (int i = 0; i < get_local_size(0); i++) value += cells[i];
    SYNC;
    return value;
}
#endif
";
/// How many rows of local memory there are. The first is for sums.
const ROWS: usize = 16;

pub fn case(name: &str, seed: u64, level: &str) -> Case {
    let mut writer =
        Writer { random: Random(seed), names: 0, rows: 0, counters: Vec::new(), calls: false };
    let options = writer.random.pick(&["", "", "-cl-std=CL2.0"]);
    let inlining = writer.random.pick(&["NOINLINE", "static"]);
    let helper = writer.block(1, 2, true);
    // Small programs keep their shape in the lowering, and large ones seldom do.
    let is_large = writer.random.below(2) == 0;
    writer.calls = is_large;
    let first =
        if is_large { writer.shared(2, true, 8..16) } else { writer.shared(1, true, 8..12) };
    let (body, tail) = (first + &writer.block(usize::from(is_large), 1, true), writer.own(2));
    let ending = writer.random.pick(&["", "if (on) ", "if (!on) return; "]);
    let source = format!(
        "{PRELUDE}{HEAD}{inlining} uint helper(PARAMETERS, local uint *cells, uint given) {{\n\
         START x ^= given;\n{helper}done: return x + y + z;\n}}\n\
         kernel void program(PARAMETERS) {{\nlocal uint cells[{ROWS} * 16];\nSTART\n\
         for (int i = 0; i < {ROWS} + zero; i++) cells[i * 16 + me] = i;\nSYNC;\n\
         {body}done: {tail}{ending}OUT(0) = x + 3 * y + 5 * z;\n}}\n"
    );
    let mut case = Case::compiled(name, source, options, level);
    case.reference = Reference::Interpreted;
    case.options = "-cl-std=CL1.2".into();
    case.trials.push(Trial::of(&format!("program {STANDARD_LAUNCH} int=0 int=2 int=3")));
    case
}

struct Writer {
    random: Random,
    /// How many loop counters, labels and outputs there are.
    names: usize,
    rows: usize,
    /// Those of the group's loops around the current statement.
    counters: Vec<String>,
    /// Whether the helper function is written.
    calls: bool,
}

impl Writer {
    /// Statements that the whole group runs. With `may_jump`, they may skip what follows them.
    fn block(&mut self, depth: usize, length: usize, may_jump: bool) -> String {
        (0..length)
            .map(|_| self.shared(depth, may_jump, 0..if depth == 0 { 8 } else { 16 }))
            .collect()
    }

    /// One of `kinds` of statement. Those from 8 on have others inside.
    fn shared(&mut self, depth: usize, may_jump: bool, kinds: Range<usize>) -> String {
        self.names += 1;
        let (n, test, length) = (self.names, self.uniform(), 1 + self.random.below(2));
        let body = |writer: &mut Self| writer.block(depth - 1, length, may_jump);
        match kinds.start + self.random.below(kinds.len()) {
            0 | 1 if may_jump => {
                let jumps = ["goto done", "break", "break", "continue"];
                let jump = self.random.pick(&jumps[..if self.counters.is_empty() { 1 } else { 4 }]);
                match self.random.below(3) {
                    0 => format!(
                        "if ({test} && {}) {{ {}}}\nif ({test}) {jump};\n",
                        self.divergent(),
                        self.own(0)
                    ),
                    1 => format!("if ({test}) {{ {}{jump}; }}\n", self.own(1)),
                    _ => format!("if ({test}) {jump};\n"),
                }
            }
            2..=4 if self.rows + 1 < ROWS => self.exchange(may_jump),
            5 if self.calls && self.random.below(2) == 0 => {
                "y = helper(out, in, zero, two, three, cells, x);\nSYNC;\n".into()
            }
            5 => "z ^= SUM(x);\n".into(),
            8..=11 => {
                let rounds = self.random.pick(&[
                    "zero",
                    "two",
                    "two",
                    "three",
                    "three",
                    "3",
                    "(int)(in[1] % 4)",
                    "group",
                ]);
                self.counters.push(format!("i{n}"));
                let inside = self.exchange(may_jump) + &body(self);
                self.counters.pop();
                match self.random.below(4) {
                    0 => format!(
                        "{{ int i{n} = 0; do {{\n{inside}}} while (++i{n} < {rounds}); }}\n"
                    ),
                    1 => format!(
                        "for (int i{n} = 0; i{n} < {rounds}; i{n}++) {{\nlast = i{n} == {rounds} - 1;\n{inside}}}\n"
                    ),
                    _ => format!("for (int i{n} = 0; i{n} < {rounds}; i{n}++) {{\n{inside}}}\n"),
                }
            }
            12 => format!("if ({test}) {{\n{}}}\n", body(self)),
            13 => format!("if ({test}) {{\n{}}} else {{\n{}}}\n", body(self), body(self)),
            14 => {
                // The loop has a barrier only in some rounds.
                self.counters.push(format!("i{n}"));
                let inside = body(self);
                self.counters.pop();
                format!("for (int i{n} = 0; i{n} < three; i{n}++) {{\n{inside}}}\n")
            }
            15 => format!("if ({test}) goto l{n};\n{}l{n}:;\n", body(self)),
            _ => self.own(2),
        }
    }

    /// Each work-item writes its cell of a row of its own, and later reads another's.
    fn exchange(&mut self, may_jump: bool) -> String {
        if self.rows + 1 == ROWS {
            return "SYNC;\n".into();
        }
        self.rows += 1;
        let (start, shift) = (self.rows * 16, 1 + self.random.below(15));
        let [writes, reads] = [(); 2].map(|()| match self.random.below(3) {
            0 => String::new(),
            _ => format!("if ({}) ", self.divergent()),
        });
        let between =
            if self.random.below(2) == 0 { self.block(0, 1, may_jump) } else { String::new() };
        format!(
            "{writes}cells[{start} + me] = x + y;\nSYNC;\n{between}\
             {reads}x = x * 3 + cells[{start} + (me + {shift}) % 16];\nSYNC;\n"
        )
    }

    /// A statement without a barrier, in which work-items may part.
    fn own(&mut self, depth: usize) -> String {
        self.names += 1;
        let (n, test) = (self.names, self.divergent());
        match self.random.below(if depth == 0 { 4 } else { 10 }) {
            0 => format!("OUT({}) += x ^ {n};\n", 1 + n % 63),
            1 => format!("y = y * 5 + x + {n};\n"),
            2 => format!("z += y >> {};\n", n % 7),
            3 => format!("on = {test};\n"),
            4 | 5 => format!("if ({test}) {{ {}}}\n", self.own(depth - 1)),
            6 => format!("on = false;\nif ({test}) {{ on = true; {}}}\n", self.own(depth - 1)),
            7 => format!("if ({test}) {{ {}}} else {{ {}}}\n", self.own(depth - 1), self.own(0)),
            8 => format!(
                "for (int i{n} = me % 3; i{n} > 0; i{n}--) {{ {}if ({test}) break; }}\n",
                self.own(depth - 1)
            ),
            _ => format!(
                "switch (IN(3)) {{ case 0: {}case 1: {}break; default: {}}}\n",
                self.own(0),
                self.own(0),
                self.own(0)
            ),
        }
    }

    /// A condition on which the whole group agrees.
    fn uniform(&mut self) -> String {
        let counter = self.counters.last().map_or("group", String::as_str);
        let tests = [
            "last",
            "last",
            "!last",
            "two > 0",
            "zero > 0",
            "(in[2] & 1)",
            "# == two - 1",
            "# % 2 == 0",
        ];
        self.random.pick(&tests).replace('#', counter)
    }

    fn divergent(&mut self) -> String {
        let counter = self.counters.last().map_or("1", String::as_str);
        let tests =
            ["on", "on", "me > #", "me < 15 - #", "ID < 59", "(x & 4)", "me == 0", "me % 3 == 1"];
        let test = self.random.pick(&tests).replace('#', counter);
        match self.random.below(6) {
            0 => format!("({test} && {})", self.uniform()),
            1 => format!("({} || {test})", self.uniform()),
            2 => format!("({test} && {})", self.divergent()),
            _ => test,
        }
    }
}
