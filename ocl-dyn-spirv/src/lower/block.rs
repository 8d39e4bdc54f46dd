//! A function's statements: its blocks, inside the loops and conditions that join them.

use std::fmt::Display;

use spirv::{LoopControl, Op};

use super::op::LOCAL_BARRIER;
use super::writer::Writer;
use crate::Result;
use crate::analysis::flow::{Form, Node, Plan, Selector, Statement, Tree, Trust};
use crate::model::Ty;
use crate::read::{Id, Inst};

/// What the writer looks up while it writes one function.
pub(super) struct Body<'a, 'p> {
    pub plan: &'p Plan<'a>,
    has_label: Vec<bool>,
    /// For each block, the phis that it leads to, each with the value that it gives.
    moves: Vec<Vec<(Inst<'a>, Id)>>,
}

impl<'a> Writer<'a> {
    /// A block that leads to an `OpPhi` sets a variable that only the phi reads. So phis that use
    /// each other's values get the old ones.
    pub fn blocks(&mut self, plan: &Plan<'a>) -> Result<()> {
        let (code, flow) = (self.code, &plan.flow);
        let mut moves = vec![Vec::new(); flow.blocks.len()];
        for phi in flow.blocks.iter().flat_map(|it| it.body(code)).filter(|it| it.op == Op::Phi) {
            for pair in phi.args.chunks_exact(2) {
                if let Some(parent) = flow.rank(pair[1]) {
                    moves[parent].push((phi, pair[0]));
                }
            }
        }
        if self.target.cautious {
            self.find_loop_results(plan)?;
        }
        if plan.graph.uses(Selector::Entrance) {
            // An optimiser that knew the value would undo the detours.
            self.frame.head += "  volatile uint entrance = 0;\n";
        }
        if plan.graph.uses(Selector::Region) {
            self.frame.head += match (self.target.cautious, self.target.trust()) {
                (true, _) => "  uint region[2];\n",
                // PoCL's optimiser would thread the tests, and bring the old branches back.
                (_, Trust::Simple | Trust::Simplest) if plan.form != Form::Own => {
                    "  volatile uint region;\n"
                }
                _ => "  uint region;\n",
            };
        }
        if plan.form != Form::Own {
            self.line(format_args!("{} = 0;", self.selector(Selector::Region)));
        }
        let result = self.model.types.of(plan.function.ty);
        if result != Ty::VOID && plan.graph.nodes.contains(&Node::End) {
            let ty = self.value_type(plan.function.id, result)?;
            let start = self.cleared(plan.function.id, result)?;
            self.frame.head += &format!("  {ty} result{start};\n");
        }
        let is_switch = |node: usize| terminator(plan, node).is_some_and(|it| it.op == Op::Switch);
        let Tree { statements, has_label } = Tree::new(&plan.graph, &is_switch);
        self.statements(&Body { plan, has_label, moves }, &statements)
    }

    pub fn selector(&self, selector: Selector) -> &'static str {
        match selector {
            Selector::Entrance => "entrance",
            Selector::Region if self.target.cautious => "region[zero]",
            Selector::Region => "region",
        }
    }

    fn statements(&mut self, body: &Body<'a, '_>, statements: &[Statement]) -> Result<()> {
        for statement in statements {
            match statement {
                Statement::Label(node) if body.has_label[*node] => {
                    self.line(format_args!("L{node}:;"));
                }
                Statement::Label(_) => {}
                Statement::Node(node) => self.node(body, *node)?,
                Statement::Branch(node, arms) => self.branch(body, *node, arms)?,
                Statement::Loop(head, inside) => {
                    let mut pragma = None;
                    if let Node::Code { block, .. } = body.plan.graph.nodes[*head] {
                        let mut all = body.plan.flow.blocks[block].body(self.code);
                        pragma = all.find(|inst| inst.op == Op::LoopMerge).and_then(unroll_pragma);
                    }
                    pragma.iter().for_each(|pragma| self.line(pragma));
                    self.open("for (;;)");
                    // Clang loses the pragma of a loop whose variables end at a `break`. After a
                    // label, it no longer marks where they end.
                    if pragma.is_some() && !self.avoids_dead_ends {
                        self.line(format_args!("H{head}:;"));
                    }
                    self.statements(body, inside)?;
                    self.close();
                }
                Statement::Break => self.line("break;"),
                Statement::Continue => self.line("continue;"),
                Statement::Goto(node) => self.line(format_args!("goto L{node};")),
            }
        }
        self.check_size(0)
    }

    pub fn nested(
        &mut self,
        body: &Body<'a, '_>,
        head: impl Display,
        inside: &[Statement],
    ) -> Result<()> {
        self.open(head);
        self.statements(body, inside)?;
        self.close();
        Ok(())
    }

    fn node(&mut self, body: &Body<'a, '_>, node: usize) -> Result<()> {
        let (code, plan) = (self.code, body.plan);
        match plan.graph.nodes[node] {
            Node::Code { block, start, end } => {
                for inst in code.starting_at(start).take_while(|inst| inst.at < end) {
                    self.instruction(inst)?;
                    self.check_size(0)?;
                }
                if terminator(plan, node).is_some() {
                    self.end_block(body, block, !plan.graph.successors[node].is_empty())?;
                }
            }
            Node::Wait { at, region, .. } => {
                let selector = self.selector(Selector::Region);
                self.frame.guard = region.map(|region| format!("{selector} == {region}"));
                code.at(at).map_or(Ok(()), |inst| self.instruction(inst))?;
                self.frame.guard = None;
            }
            Node::Set(selector, value) => {
                self.line(format_args!("{} = {value};", self.selector(selector)));
            }
            Node::Barrier => self.line(self.waiting(LOCAL_BARRIER)),
            Node::End if self.model.types.of(plan.function.ty) == Ty::VOID => self.line("return;"),
            Node::End => self.line("return result;"),
            Node::Test(..) | Node::Vote(_) | Node::Join => {}
        }
        Ok(())
    }

    /// What a block does between its last instruction and its branch, or else its return.
    fn end_block(&mut self, body: &Body<'a, '_>, block: usize, goes_on: bool) -> Result<()> {
        for &(phi, value) in &body.moves[block] {
            self.inst = phi;
            let value = self.passed(value, phi.id, self.type_of(phi.id))?;
            self.line(format_args!("{} = {value};", self.phi_variable(phi.id, "zero")));
        }
        let (block, result) = (&body.plan.flow.blocks[block], body.plan.function.ty);
        if self.target.cautious {
            self.keep_loop_results(block.body(self.code).map(|inst| inst.id))?;
        }
        self.inst = block.terminator;
        let text = match (self.inst.op, self.model.types.of(result)) {
            (Op::ReturnValue, _) if goes_on => {
                format!("result = {};", self.value(self.inst.arg(0))?)
            }
            _ if goes_on => return Ok(()),
            (Op::ReturnValue, _) => format!("return {};", self.value(self.inst.arg(0))?),
            (_, Ty::VOID) => "return;".into(),
            (_, result) => format!("return {};", self.zero(result)?),
        };
        self.line(text);
        Ok(())
    }

    pub fn phi(&mut self, inst: Inst<'_>) -> Result<String> {
        let ty = self.model.types.of(inst.ty);
        let (name, variable) = (self.value_type(inst.id, ty)?, self.phi_variable(inst.id, "2"));
        let start =
            if variable.ends_with(']') { String::new() } else { self.cleared(inst.id, ty)? };
        self.frame.head += &format!("  {name} {variable}{start};\n");
        Ok(self.phi_variable(inst.id, "zero"))
    }

    /// The variable that a phi reads, with `index` if it is an array.
    fn phi_variable(&self, id: Id, index: &str) -> String {
        match self.frame.loop_results.phis.contains(&id) {
            true => format!("p{id}[{index}]"),
            false => format!("p{id}"),
        }
    }
}

/// The branch or the return that `node` ends with, if it ends a block.
pub(super) fn terminator<'a>(plan: &Plan<'a>, node: usize) -> Option<Inst<'a>> {
    let Node::Code { block, end, .. } = plan.graph.nodes[node] else { return None };
    Some(plan.flow.blocks[block].terminator).filter(|inst| inst.at == end)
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
