//! Conditions and switches.

use spirv::Op;

use super::block::{Body, terminator};
use super::dead_end::HIDDEN_ZERO;
use super::writer::Writer;
use crate::Result;
use crate::analysis::flow::{DONE, Node, Selector, Statement};
use crate::model::mask;

impl<'a> Writer<'a> {
    pub fn branch(
        &mut self,
        body: &Body<'a, '_>,
        node: usize,
        arms: &[(usize, Vec<Statement>)],
    ) -> Result<()> {
        let graph = &body.plan.graph;
        self.inst = terminator(body.plan, node).unwrap_or(self.inst);
        let (yes, no) = match graph.nodes[node] {
            Node::Test(selector, value) => {
                let selector = self.selector(selector);
                (format!("{selector} == {value}"), format!("{selector} != {value}"))
            }
            Node::Vote(None)
                if self.guarded.get(&body.plan.function.id).is_some_and(|it| it.may_diverge) =>
            {
                let vote = self.compare_regions(self.selector(Selector::Region));
                (vote.clone(), format!("!{vote}"))
            }
            Node::Vote(region) => {
                let test = region.map_or(format!("!= {DONE}"), |region| format!("== {region}"));
                let vote = self.vote(format_args!("{} {test}", self.selector(Selector::Region)));
                (vote.clone(), format!("!{vote}"))
            }
            _ if self.inst.op == Op::Switch => return self.switch(body, node, arms),
            _ => {
                let is_of_loop = |(to, arm): &(usize, Vec<Statement>)| {
                    *to <= node || matches!(arm.last(), Some(Statement::Break))
                };
                let value = self.condition(self.inst.arg(0), arms.iter().any(is_of_loop))?;
                // A check says by its weights that it seldom fails.
                let is_likely =
                    self.is_cpu && self.frame.is_checked && self.inst.args_from(3) == [1, 0];
                let value = if is_likely { format!("__builtin_expect({value}, 1)") } else { value };
                (value.clone(), format!("!{value}"))
            }
        };
        for (place, (to, arm)) in arms.iter().filter(|(_, arm)| !arm.is_empty()).enumerate() {
            let condition = if *to == graph.successors[node][0] { &yes } else { &no };
            match (place, &arm[..]) {
                (0, [Statement::Break]) => self.line(format_args!("if ({condition}) break;")),
                (0, _) => self.nested(body, format_args!("if ({condition})"), arm)?,
                _ => self.nested(body, "else", arm)?,
            }
        }
        Ok(())
    }

    fn switch(
        &mut self,
        body: &Body<'a, '_>,
        node: usize,
        arms: &[(usize, Vec<Statement>)],
    ) -> Result<()> {
        let (inst, mut selector) = (self.inst, self.operand(0)?);
        if self.avoids_dead_ends {
            selector = selector.num.wrap(format_args!("{selector} ^ {HIDDEN_ZERO}"));
        }
        let words = self.code.case_words(inst.arg(0));
        let cases = inst.args_from(2).chunks_exact(words + 1).map(|case| {
            let bits = case[..words].iter().rfold(0, |all, &it| all << 32 | u64::from(it));
            format!("case {}: ", selector.num.literal(bits & mask(selector.num.bits)))
        });
        let mut labels = vec![String::new(); arms.len()];
        let targets = &body.plan.graph.successors[node];
        for (label, to) in std::iter::once("default: ".into()).chain(cases).zip(targets) {
            labels[arms.partition_point(|arm| arm.0 < *to)] += &label;
        }
        self.open(format_args!("switch ({selector})"));
        for (label, (_, arm)) in labels.iter().zip(arms) {
            self.nested(body, label.trim_end(), arm)?;
        }
        self.close();
        Ok(())
    }
}
