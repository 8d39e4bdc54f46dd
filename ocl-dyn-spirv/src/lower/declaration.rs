//! The C type and the alignment that a variable is declared with.
//!
//! Each function here takes the pointer `id` that leads to the variable, and the `ty` it holds.

use std::fmt::Display;

use spirv::{Decoration, StorageClass};

use super::number::Num;
use super::writer::Writer;
use crate::Result;
use crate::analysis::spaces::MEMORY;
use crate::model::{Ty, Type};
use crate::read::Id;

impl Writer<'_> {
    /// The alignment that decorations promise.
    pub fn declared_alignment(&self, id: Id) -> Option<u64> {
        let literal = |decoration| self.model.decorations.literal(id, decoration);
        let by_id = || self.model.constants.int(literal(Decoration::AlignmentId)?);
        let align = literal(Decoration::Alignment).map(u64::from).or_else(by_id)?;
        Some(1 << (align | 1 << 16).trailing_zeros())
    }

    fn is_private_on_nvidia(&self, id: Id) -> bool {
        self.target.is_nvidia()
            && match self.model.types[self.type_of(id)] {
                Type::Pointer(class, _) => {
                    matches!(class, StorageClass::Function | StorageClass::Private)
                }
                _ => true,
            }
    }

    /// The variable's alignment, if that is more than its type's.
    fn extra_alignment(&self, id: Id, ty: Ty) -> Option<u64> {
        let natural = self.model.types.layout(ty)?.align;
        self.declared_alignment(id).filter(|&align| align > natural)
    }

    /// Whether the variable is a struct around its value `v`.
    pub fn is_boxed(&self, id: Id, ty: Ty) -> bool {
        self.is_private_on_nvidia(id)
            || (self.target.cautious && self.extra_alignment(id, ty).is_some())
    }

    /// Where a variable in global memory points, if it is a pointer that starts with an address.
    ///
    /// It is then declared without the union that pointers in memory have, because PoCL 5 and 7.1
    /// get an address wrong inside the initializer of an aggregate.
    pub fn bare_pointer(&self, id: Id, ty: Ty) -> Option<StorageClass> {
        let types = &self.model.types;
        let (&Type::Pointer(StorageClass::CrossWorkgroup, _), &Type::Pointer(class, _)) =
            (&types[self.type_of(id)], &types[ty])
        else {
            return None;
        };
        self.constant_address(self.code.def(id)?.arg(1))?;
        let is_global =
            self.spaces.home(StorageClass::CrossWorkgroup, id) == StorageClass::CrossWorkgroup;
        let is_plain = is_global && !self.target.cautious && self.extra_alignment(id, ty).is_none();
        is_plain.then(|| self.spaces.resolve(class, MEMORY))
    }

    /// `TYPE NAME`, with the alignment.
    pub fn declaration(&mut self, id: Id, ty: Ty, name: &str) -> Result<String> {
        let natural = self.layout(ty)?.align;
        let (mut held, align) = (self.memory_type(ty)?, self.extra_alignment(id, ty));
        if self.is_private_on_nvidia(id) {
            // NVIDIA's optimiser gives variables of one type the same memory, and then takes the
            // start of one's scope to wipe the other. So each has its own type, of the same size.
            self.file.tags += 1;
            held = format!("struct {{ {held} v; uchar tag[0][{}]; }}", self.file.tags);
        } else if let Some(align) = align.filter(|_| self.target.cautious) {
            let unit = Num::aligned_to(align);
            held = self.declare(format!("{held}_with_{unit}"), |name| {
                format!("typedef struct {{ {held} v; {unit} unit; }} {name};")
            });
        }
        // Some targets align no vector to more than 16 bytes.
        Ok(match align.or(Some(natural).filter(|&natural| natural > 16)) {
            Some(align) => format!("{held} {name} __attribute__((aligned({align})))"),
            None => format!("{held} {name}"),
        })
    }

    /// The value of the variable that [`Self::declaration`] declared.
    pub fn object(&self, id: Id, ty: Ty, name: impl Display) -> String {
        format!("{name}{}", if self.is_boxed(id, ty) { ".v" } else { "" })
    }
}
