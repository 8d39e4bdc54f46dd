//! Making vectors, arrays and structs, and taking them apart.

use spirv::Op;

use crate::Result;
use crate::lower::number::Val;
use crate::lower::writer::Writer;
use crate::model::{Ty, Type};
use crate::read::Inst;

impl Writer<'_> {
    pub(super) fn copy_object(&mut self, inst: Inst<'_>) -> Result<String> {
        if self.type_of(inst.id) != self.type_of(inst.arg(0)) {
            return Err(self.refuse("the operand and the result differ in layout"));
        }
        self.pass_hints(inst, false);
        self.value(inst.arg(0))
    }

    /// The member accesses that lead to a part of a `ty`. `None` if an index is out of range, which
    /// leaves the result undefined.
    fn path(&self, mut ty: Ty, indices: &[u32]) -> Option<String> {
        let types = &self.model.types;
        let mut path = String::new();
        for &index in indices {
            types.count(ty).filter(|&count| u64::from(index) < count)?;
            path += &match types[ty] {
                Type::Vector(..) => format!(".s{index:x}"),
                Type::Array(..) => format!(".e[{index}]"),
                _ => format!(".m{index}"),
            };
            ty = types.member(ty, Some(index.into()))?;
        }
        Some(if self.is_pointer(ty) && !indices.is_empty() { path + ".p" } else { path })
    }

    pub(super) fn extract(&mut self, inst: Inst<'_>) -> Result<String> {
        if let Some(lane) = self.built_in_lane(inst.arg(0), inst.arg(1))? {
            return Ok(lane.text);
        }
        match self.path(self.type_of(inst.arg(0)), inst.args_from(1)) {
            // A struct from memory may have any byte for a boolean.
            Some(path)
                if self.frame.is_checked
                    && self
                        .any_num(self.type_of(inst.id))
                        .is_ok_and(|it| it.is_odd() && !it.is_wide()) =>
            {
                Ok(self.result_num()?.masked(self.value(inst.arg(0))? + &path).text)
            }
            Some(path) => Ok(self.value(inst.arg(0))? + &path),
            None => self.zero(self.type_of(inst.id)),
        }
    }

    pub(super) fn insert(&mut self, inst: Inst<'_>) -> Result<String> {
        let ty = self.type_of(inst.id);
        let (part, whole) = (self.value(inst.arg(0))?, self.value(inst.arg(1))?);
        let Some(path) = self.path(ty, inst.args_from(2)) else { return Ok(whole) };
        let (name, copy) = (self.value_type(inst.id, ty)?, self.temporary());
        self.line(format_args!("{name} {copy} = {whole}; {copy}{path} = {part};"));
        Ok(copy)
    }

    pub(super) fn construct(&mut self, inst: Inst<'_>) -> Result<String> {
        let ty = self.type_of(inst.id);
        let name = self.member_type(ty)?;
        let parts = inst.args.iter().map(|&id| self.value(id)).collect::<Result<Vec<_>>>()?;
        if self.model.types.lanes(ty) > 1 {
            return Ok(format!("({name})({})", parts.join(", ")));
        }
        if self.model.types.count(ty) != Some(parts.len() as u64) {
            return Err(self.refuse("it does not list the parts of a composite"));
        }
        // A compiler would turn a list in braces into a copy from constant memory.
        let whole = self.temporary();
        self.line(format_args!("{name} {whole};"));
        for (index, part) in (0..).zip(parts) {
            let path = self.path(ty, &[index]).unwrap_or_default();
            self.line(format_args!("{whole}{path} = {part};"));
        }
        Ok(whole)
    }

    pub(super) fn shuffle(&mut self, inst: Inst<'_>) -> Result<Val> {
        let num = self.result_num()?;
        let sources = [self.operand(0)?, self.operand(1)?];
        let picks: Vec<_> = (inst.args_from(2).iter())
            .map(|&lane| match lane.checked_sub(sources[0].num.lanes) {
                _ if lane == u32::MAX => None,
                Some(lane) => Some((1, lane)),
                None => Some((0, lane)),
            })
            .collect();
        // An undefined lane may be any.
        let any = picks.iter().flatten().next().copied().unwrap_or((0, 0));
        let picks: Vec<_> = picks.into_iter().map(|pick| pick.unwrap_or(any)).collect();
        if picks.iter().all(|&(source, _)| source == any.0) {
            let digits = picks.iter().filter_map(|&(_, lane)| char::from_digit(lane, 16));
            return Ok(num.of(format!("{}.s{}", sources[any.0], digits.collect::<String>())));
        }
        Ok(num.build(|lane| {
            let (source, lane) = picks[lane as usize];
            sources[source].lane(lane)
        }))
    }

    /// OpenCL C 1.2 cannot index a vector, so this compares the index with each lane's.
    pub(super) fn dynamic_lane(&mut self, inst: Inst<'_>) -> Result<Val> {
        let (num, vector) = (self.result_num()?, self.operand(0)?);
        let index = self.operand(inst.args.len() - 1)?;
        if inst.op == Op::VectorInsertDynamic {
            let part = self.operand(1)?;
            return Ok(num.build(|lane| {
                num.lane().wrap(format_args!("{index} == {lane} ? {part} : {}", vector.lane(lane)))
            }));
        }
        if let Some(lane) = self.built_in_lane(inst.arg(0), format_args!("(uint){index}"))? {
            return Ok(lane);
        }
        let tests =
            (1..vector.num.lanes).map(|n| format!("{index} == {n} ? {} : ", vector.lane(n)));
        Ok(num.wrap(tests.collect::<String>() + &vector.lane(0).text))
    }
}
