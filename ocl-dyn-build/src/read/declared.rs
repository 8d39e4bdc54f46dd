//! The types of parameters, as a SPIR-V module declares them. Its integers have no sign.

use std::collections::HashMap;

use ocl_dyn::spirv::{DeclaredKernel, DeclaredType, EntryPoint, ParameterKind, Scalar};

use super::Found;
use crate::interface::{Field, MAX_DEPTH, Number, Struct, Type, TypeId, Types, too_deep};

pub(super) struct Reader<'a> {
    declared: &'a [DeclaredType],
    address_bits: u32,
    known: HashMap<usize, TypeId>,
}

impl<'a> Reader<'a> {
    pub fn new(declared: &'a [DeclaredType], address_bits: u32) -> Self {
        Self { declared, address_bits, known: HashMap::new() }
    }

    pub fn parameters(
        &mut self,
        entry: &EntryPoint,
        kernel: &DeclaredKernel,
        types: &mut Types,
    ) -> Vec<Found> {
        let all = entry.parameters.iter().zip(&kernel.types).map(|(parameter, ty)| {
            // Compilers write `void*` as a pointer to bytes, so that says nothing about the elements.
            let is_void = matches!(
                parameter.kind,
                ParameterKind::Pointer { pointee: Some(it), .. } if (it.scalar, it.lanes) == (Scalar::Int(8), 1)
            );
            let ty = ty.filter(|_| !is_void).map(|ty| self.read(ty, 0, types));
            (parameter.name.clone(), ty.transpose())
        });
        all.collect()
    }

    fn read(&mut self, index: usize, depth: u32, types: &mut Types) -> Result<TypeId, String> {
        if let Some(&known) = self.known.get(&index) {
            return Ok(known);
        }
        let id = match &self.declared[index] {
            _ if depth > MAX_DEPTH => Err(too_deep()),
            DeclaredType::Specialized => {
                Err("has a size that depends on a specialization constant".into())
            }
            DeclaredType::Address => types.number(Number::Unsigned, self.address_bits.into(), 1),
            DeclaredType::Plain(ty) => match ty.scalar {
                Scalar::Float(bits) => types.number(Number::Float, bits.into(), ty.lanes.into()),
                Scalar::Int(bits) => types.number(Number::Unsigned, bits.into(), ty.lanes.into()),
                _ => types.number(Number::Unsigned, 8, ty.lanes.into()),
            },
            DeclaredType::Array(element, len) => {
                let element = self.read(*element, depth + 1, types)?;
                types.add(Type::Array(element, *len))
            }
            DeclaredType::Struct { name, size, members } => {
                let fields = members.iter().enumerate().map(|(index, member)| {
                    let name = member.name.clone().unwrap_or_else(|| format!("field{index}"));
                    Ok(Field {
                        name,
                        offset: member.offset,
                        ty: self.read(member.ty, depth + 1, types)?,
                    })
                });
                let fields = fields.collect::<Result<_, String>>()?;
                // LLVM begins a name with the kind of the type.
                let name = name.as_deref().unwrap_or("Struct");
                let name = ["struct.", "class."]
                    .iter()
                    .find_map(|it| name.strip_prefix(it))
                    .unwrap_or(name);
                types.add(Type::Struct(Struct {
                    name: name.into(),
                    size: *size,
                    fields,
                    is_union: false,
                    declared_align: 0,
                }))
            }
        }?;
        self.known.insert(index, id);
        Ok(id)
    }
}
