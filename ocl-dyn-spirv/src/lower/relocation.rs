//! Pointers inside constants, for compilers that cannot put an address there.
//!
//! The constant then holds a number from the top of the address space, and each pointer to
//! constant memory that is read goes through a function that swaps those numbers for addresses.

use spirv::{Op, StorageClass};

use super::writer::Writer;
use crate::model::{Model, Type, mask};
use crate::read::{Code, Inst};

const SIGNATURE: &str = "constant void* spv_relocate(constant void* pointer)";

/// Whether any variable starts with a pointer in it.
pub(super) fn is_needed(code: &Code, model: &Model) -> bool {
    let variables = code.globals().filter(|inst| inst.op == Op::Variable);
    let mut values = variables.map(|variable| model.type_of(code, variable.arg(1)));
    values.any(|ty| model.types.layout(ty).is_some_and(|layout| layout.has_pointer))
}

impl Writer<'_> {
    fn stand_in(&self, index: usize) -> String {
        self.size_type().literal(mask(self.model.address_bits) - 0x100 - index as u64).text
    }

    /// The initializer of a pointer to `address`, if it needs a stand-in.
    pub fn relocation(&mut self, address: &str) -> Option<String> {
        let addresses = self.file.relocations.as_mut()?;
        let index = addresses.len();
        addresses.push(address.into());
        Some(format!("{{.bits = {}}}", self.stand_in(index)))
    }

    /// `value`, the result of `inst`, with a stand-in swapped for its address.
    pub fn relocated(&mut self, inst: Inst<'_>, value: String) -> String {
        let may_stand_in = self.file.relocations.is_some()
            && matches!(inst.op, Op::Load | Op::CompositeExtract | Op::ConvertUToPtr)
            && matches!(
                self.model.types[self.type_of(inst.id)],
                Type::Pointer(StorageClass::UniformConstant, _)
            );
        if !may_stand_in {
            return value;
        }
        let storage = self.function_storage();
        self.declare("spv_relocate".into(), |_| format!("{storage}{SIGNATURE};"));
        format!("spv_relocate({value})")
    }

    /// Defines the function, once all variables are written.
    pub fn define_relocations(&mut self) {
        let Some(addresses) = self.file.relocations.take() else { return };
        let (storage, number) = (self.function_storage(), self.size_type());
        let mut text = format!("{storage}{SIGNATURE} {{\n  switch (({number})pointer) {{\n");
        for (index, address) in addresses.iter().enumerate() {
            text += &format!("  case {}: return {address};\n", self.stand_in(index));
        }
        self.file.variables += &(text + "  default: return pointer;\n  }\n}\n");
    }
}
