//! The same bits as another type.

use crate::Result;
use crate::lower::number::{Num, Val};
use crate::lower::writer::Writer;
use crate::read::Inst;

impl Val {
    /// The integers of at most 64 bits that this is made of, lowest first.
    fn pieces(&self) -> Vec<Val> {
        if self.num.is_wide() {
            return self.halves().into();
        }
        (0..self.num.lanes)
            .map(|lane| self.lane(lane).reinterpret(self.num.lane().as_int()))
            .collect()
    }
}

/// The `bits` bits from `start` on, of integers that lie end to end.
pub(super) fn gather(pieces: &[Val], start: u32, bits: u32) -> Val {
    let (mut terms, mut at) = (Vec::new(), 0);
    for piece in pieces {
        if at < start + bits && start < at + piece.num.bits {
            let word = Num::int(bits.max(piece.num.bits).max(32));
            terms.push(match at.checked_sub(start) {
                Some(up) => format!("({word}){piece} << {up}"),
                None => format!("({word}){piece} >> {}", start - at),
            });
        }
        at += piece.num.bits;
    }
    Num::int(bits).cast(terms.join(" | "))
}

impl Writer<'_> {
    pub(super) fn bitcast(&mut self, inst: Inst<'_>) -> Result<Val> {
        let to = self.any_num(self.type_of(inst.id))?;
        let from = self.any_number(inst.arg(0))?;
        self.same_bits(&from, to)
    }

    /// `from` as a type of the same size. Clang folds a literal that is cast to a vector into a
    /// vector of one lane, which not every driver takes, so a scalar gets a name first.
    pub(super) fn regroup(&mut self, from: &Val, to: Num) -> Val {
        match (from.num.lanes, to.lanes) {
            (1, 2..) => self.keep(from.num, from).reinterpret(to),
            _ => from.reinterpret(to),
        }
    }

    pub(super) fn same_bits(&mut self, from: &Val, to: Num) -> Result<Val> {
        if from.num.bits * from.num.lanes != to.bits * to.lanes {
            return Err(self.refuse("the operand and the result differ in size"));
        }
        if !from.num.is_odd() && !to.is_odd() {
            return Ok(self.regroup(from, to));
        }
        let pieces = from.pieces();
        Ok(match to.is_wide() {
            true => to.join(gather(&pieces, 0, 64), gather(&pieces, 64, to.bits - 64)),
            false => {
                to.build(|lane| gather(&pieces, lane * to.bits, to.bits).reinterpret(to.lane()))
            }
        })
    }
}
