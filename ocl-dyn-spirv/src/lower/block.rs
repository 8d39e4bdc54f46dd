//! A function's blocks, and the branches between them.

use spirv::{LoopControl, Op};

use super::loops::Loops;
use super::writer::Writer;
use crate::Result;
use crate::model::{Ty, mask};
use crate::read::{Flow, Id, Inst};

impl<'a> Writer<'a> {
    /// A block that leads to an `OpPhi` sets a variable that only the phi reads. So phis that use
    /// each other's values get the old ones.
    pub fn blocks(&mut self, function: Inst<'a>) -> Result<()> {
        let code = self.code;
        let flow = Flow::new(code, function);
        let mut moves = vec![Vec::new(); flow.blocks.len()];
        let mut pragmas = vec![None; flow.blocks.len()];
        for (rank, block) in flow.blocks.iter().enumerate() {
            for inst in block.body(code) {
                if inst.op == Op::LoopMerge {
                    pragmas[rank] = unroll_pragma(inst);
                }
                for pair in inst.args.chunks_exact(2).take_while(|_| inst.op == Op::Phi) {
                    if let Some(parent) = flow.rank(pair[1]) {
                        moves[parent].push((inst, pair[0]));
                    }
                }
            }
        }
        let mut loops = Loops::new(&flow.predecessors(code));
        // A phi has no value on a detour, which misleads NVIDIA's compiler more than two entrances
        // do. Rusticl is better off with the detour.
        let has_phi = |rank: usize| flow.blocks[rank].body(code).any(|inst| inst.op == Op::Phi);
        if !self.target.cautious && loops.entrances().any(has_phi) {
            loops.drop_detours();
        }
        if loops.entrances().next().is_some() {
            // An optimiser that knew the value would undo the detours.
            self.frame.head += "  volatile uint target = 0;\n";
        }
        if self.target.cautious {
            self.find_loop_results(&flow, &loops)?;
        }
        let label_of = |rank: usize| flow.blocks[rank].label.id;
        for (rank, block) in flow.blocks.iter().enumerate() {
            let label = block.label.id;
            self.frame.body += &format!("L{label}:;\n");
            if let Some(pragma) = &pragmas[rank] {
                // A pragma needs a loop statement. The branches back to here go through its end.
                self.line(pragma);
                self.line(format_args!("for (;;) {{ goto body{label}; again{label}:; }}"));
                self.frame.body += &format!("body{label}:;\n");
            }
            for (to, next) in loops.through(rank) {
                let (arrive, next) = (if next == to { "target = 0; " } else { "" }, label_of(next));
                self.line(format_args!("if (target == {to}) {{ {arrive}goto L{next}; }}"));
            }
            for inst in block.body(code) {
                self.instruction(inst)?;
                self.check_size(0)?;
            }
            for &(phi, value) in &moves[rank] {
                self.inst = phi;
                let value = self.value(value)?;
                self.line(format_args!("{} = {value};", self.phi_variable(phi.id, "zero")));
            }
            if self.target.cautious {
                self.keep_loop_results(block.body(code).map(|inst| inst.id))?;
            }
            self.terminator(function, block.terminator, |label| {
                let to = flow.rank(label).unwrap_or(0);
                match loops.first_stop(rank, to) {
                    Some(stop) => format!("{{ target = {to}; goto L{}; }}", label_of(stop)),
                    None if to <= rank && pragmas[to].is_some() => format!("goto again{label};"),
                    None => format!("goto L{label};"),
                }
            })?;
        }
        Ok(())
    }

    pub fn phi(&mut self, inst: Inst<'_>) -> Result<String> {
        let ty = self.value_type(inst.id, self.model.types.of(inst.ty))?;
        self.frame.head += &format!("  {ty} {};\n", self.phi_variable(inst.id, "2"));
        Ok(self.phi_variable(inst.id, "zero"))
    }

    /// The variable that a phi reads, with `index` if it is an array.
    fn phi_variable(&self, id: Id, index: &str) -> String {
        match self.frame.loop_results.phis.contains(&id) {
            true => format!("p{id}[{index}]"),
            false => format!("p{id}"),
        }
    }

    fn terminator(
        &mut self,
        function: Inst<'_>,
        inst: Inst<'a>,
        jump: impl Fn(Id) -> String,
    ) -> Result<()> {
        self.inst = inst;
        let text = match (inst.op, self.model.types.of(function.ty)) {
            (Op::Branch, _) => jump(inst.arg(0)),
            (Op::BranchConditional, _) => {
                let condition = self.value(inst.arg(0))?;
                format!("if ({condition}) {} else {}", jump(inst.arg(1)), jump(inst.arg(2)))
            }
            (Op::Switch, _) => {
                let selector = self.operand(0)?;
                let words = self.code.case_words(inst.arg(0));
                self.line(format_args!("switch ({selector}) {{"));
                for case in inst.args_from(2).chunks_exact(words + 1) {
                    let bits = case[..words].iter().rfold(0, |all, &it| all << 32 | u64::from(it));
                    let literal = selector.num.literal(bits & mask(selector.num.bits));
                    self.line(format_args!("case {literal}: {}", jump(case[words])));
                }
                format!("default: {}\n  }}", jump(inst.arg(1)))
            }
            (Op::ReturnValue, _) => format!("return {};", self.value(inst.arg(0))?),
            (_, Ty::VOID) => "return;".into(),
            (_, result) => format!("return {};", self.zero(result)?),
        };
        self.line(text);
        Ok(())
    }
}

fn unroll_pragma(merge: Inst<'_>) -> Option<String> {
    let control = LoopControl::from_bits_retain(merge.arg(2));
    if control.contains(LoopControl::DONT_UNROLL) {
        Some("#pragma unroll 1".into())
    } else if control.contains(LoopControl::PARTIAL_COUNT) {
        // Five of the lower bits come with a literal each.
        let count = merge.arg(3 + (control.bits() & 0xf8).count_ones() as usize);
        Some(format!("#pragma unroll {}", count.clamp(1, 1024)))
    } else {
        control.contains(LoopControl::UNROLL).then(|| "#pragma unroll".into())
    }
}
