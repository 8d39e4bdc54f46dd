//! `vload` and `vstore`, and their forms for halves.

use spirv::OpenclStd100Op as Std;

use super::convert::rounding;
use crate::Result;
use crate::lower::writer::Writer;
use crate::model::Ty;
use crate::read::Inst;

impl Writer<'_> {
    /// These are plain accesses at a lane's alignment. The drivers' functions assume that no other
    /// type is stored at the same place.
    pub(super) fn vector_data(&mut self, inst: Inst<'_>, stores: bool) -> Result<String> {
        let first = 2 + usize::from(stores);
        let data = stores.then(|| self.operand(2)).transpose()?;
        let num = data.as_ref().map_or_else(|| self.result_num(), |data| Ok(data.num))?;
        let (offset, mut at) = (self.operand(first)?, self.address(inst.arg(first + 1), &[])?);
        // Clang 22 may give a pointer to any type.
        let (ty, name) = (self.alias(&num.lane().to_string(), None), self.temporary());
        let (space, base) = (at.pointer.space, &at.pointer.text);
        self.line(format_args!(
            "{space} {ty}* {name} = ({space} {ty}*){base} + {offset} * {};",
            num.lanes
        ));
        (at.pointer.text, at.align, at.is_variable) = (name, Some(num.lane().size()), false);
        at.pointer.pointee = Ty::VOID;
        Ok(match data {
            Some(data) => {
                self.write_number(&at, 0, &data);
                String::new()
            }
            None => self.read_number(&at, 0, num).text,
        })
    }

    pub(super) fn half_data(&mut self, inst: Inst<'_>, op: Std) -> Result<String> {
        use Std::*;
        let loads = matches!(op, vload_half | vload_halfn | vloada_halfn);
        let first = 3 - usize::from(loads);
        let data = (!loads).then(|| self.widened_operand(2)).transpose()?;
        let num = data.as_ref().map_or_else(|| self.result_num(), |data| Ok(data.num))?;
        let is_aligned = matches!(op, vloada_halfn | vstorea_halfn | vstorea_halfn_r);
        let name =
            format!("{}_half{}", if is_aligned && num.lanes > 1 { "a" } else { "" }, num.suffix());
        let (offset, pointer) = (self.operand(first)?, self.pointer(inst.arg(first + 1))?);
        let place = format!("{offset}, ({} half*){}", pointer.space, pointer.text);
        let mode = inst.args.get(5).map_or("", |&mode| rounding(mode));
        Ok(match data {
            Some(data) => format!("vstore{name}{mode}({data}, {place})"),
            None if num.bits == 64 => format!("convert_{num}(vload{name}({place}))"),
            None => self.narrow(num, format!("vload{name}({place})")).text,
        })
    }
}
