//! Where a value comes from.
//!
//! OpenCL C cannot keep an image or a sampler in a variable, and wants `printf`'s strings as
//! literals. So each use is traced to the values that it can have, and chooses among those.

use spirv::Op;

use super::writer::Writer;
use crate::Result;
use crate::analysis::offsets::Offset;
use crate::model::Type;
use crate::read::Id;

/// The most steps of one search, and the most combinations at one use.
const LIMIT: usize = 128;

/// The texts that an argument can have, each with the condition under which it does.
pub(super) type Choice = Vec<(String, String)>;

pub(super) fn only(text: String) -> Choice {
    vec![(String::new(), text)]
}

impl Writer<'_> {
    /// The values that `id` can be a copy of, or `None` if there are too many.
    pub fn origins(&self, id: Id) -> Option<Vec<Id>> {
        let (mut seen, mut origins) = (vec![id], Vec::new());
        let mut next = 0;
        while let Some(&id) = seen.get(next) {
            next += 1;
            let inst = self.code.def(id)?;
            let (sources, step) = match (inst.op, self.slots.stored(inst.arg(0))) {
                (Op::Phi, _) => (inst.args, 2),
                (Op::Select, _) => (inst.args_from(1), 1),
                (Op::CopyObject | Op::Image | Op::SampledImage, _) => (&inst.args[..1], 1),
                (Op::Load, Some(stored)) => (stored, 1),
                (Op::Undef, _) => continue,
                _ => {
                    origins.push(id);
                    continue;
                }
            };
            if seen.len() + sources.len() / step > LIMIT {
                return None;
            }
            for source in sources.iter().step_by(step) {
                if !seen.contains(source) {
                    seen.push(*source);
                }
            }
        }
        Some(origins).filter(|origins| !origins.is_empty())
    }

    /// The parameters and literal samplers that the image or sampler `id` can be.
    pub fn handle(&mut self, id: Id) -> Result<Choice> {
        let unknown = "an image or a sampler is not one of the function's parameters";
        let origins = self.origins(id).ok_or_else(|| self.refuse(unknown))?;
        let value = self.value(id)?;
        let choice = origins.into_iter().map(|origin| {
            let def = self.def(origin)?;
            let name = match def.op {
                Op::FunctionParameter if def.at > self.frame.start => format!("v{origin}"),
                Op::ConstantSampler => self.literal_sampler(def),
                _ => return Err(self.refuse(unknown)),
            };
            Ok((format!("{value} == {origin}"), name))
        });
        choice.collect()
    }

    /// An expression that evaluates `call` with the arguments whose conditions hold.
    pub fn choose(&self, arguments: &[Choice], call: impl Fn(&[&str]) -> String) -> Result<String> {
        let count = arguments.iter().try_fold(1usize, |all, one| all.checked_mul(one.len()));
        let Some(count @ 1..=LIMIT) = count else {
            return Err(self.refuse("too many images, samplers or strings are chosen at run time"));
        };
        let mut text = String::new();
        for combination in 0..count {
            let (mut rest, mut conditions, mut texts) = (combination, Vec::new(), Vec::new());
            for choice in arguments {
                let (condition, text) = &choice[rest % choice.len()];
                rest /= choice.len();
                conditions.extend((choice.len() > 1).then_some(condition.as_str()));
                texts.push(text.as_str());
            }
            text += &match combination + 1 == count {
                true => call(&texts),
                false => format!("{} ? {} : ", conditions.join(" && "), call(&texts)),
            };
            self.check_size(text.len())?;
        }
        Ok(if count > 1 { format!("({text})") } else { text })
    }

    /// The variable that the pointer `id` leads into and the offset in bytes, if both are constant.
    pub fn constant_address(&self, mut id: Id) -> Option<(Id, i64)> {
        use Op::*;
        let (types, constants) = (&self.model.types, &self.model.constants);
        let (mut offset, mut steps) = (0i64, LIMIT);
        loop {
            let inst = self.code.def(id)?.operation();
            steps = steps.checked_sub(inst.args.len())?;
            match inst.op {
                Variable => return Some((self.symbols.resolve(id), offset)),
                Bitcast | CopyObject | PtrCastToGeneric | GenericCastToPtr | ConvertUToPtr => {}
                ConvertPtrToU if types[types.of(inst.ty)] == Type::Int(self.model.address_bits) => {
                }
                IAdd => offset = offset.checked_add(constants.signed(inst.arg(1))?)?,
                AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain => {
                    let step = Offset::at(id).after(self.code, self.model, inst)?;
                    offset =
                        offset.checked_add(step.terms.is_empty().then_some(step.bytes as i64)?)?;
                }
                _ => return None,
            }
            id = inst.arg(0);
        }
    }
}
