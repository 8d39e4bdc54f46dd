//! The Rust forms of numbers, arrays and structs.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToUpperCamelCase;
use ocl_dyn::core::{DataType, ScalarType};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::names::{Scope, cleaned};
use super::{allowances, doc, number};
use crate::interface::{Kernel, Struct, Type, TypeId, Types};

/// The types, and the names of the structs that the kernels take.
pub(super) struct TypeNames<'a> {
    pub types: &'a Types,
    structs: BTreeMap<TypeId, (&'a Struct, Ident)>,
}

impl<'a> TypeNames<'a> {
    pub fn new<'k>(
        types: &'a Types,
        kernels: impl Iterator<Item = &'k Kernel>,
        scope: &mut Scope,
    ) -> Self {
        let mut next: Vec<_> =
            kernels.flat_map(|it| &it.parameters).filter_map(|it| it.ty).collect();
        let (mut seen, mut structs) = (BTreeSet::new(), Vec::new());
        while let Some(id) = next.pop() {
            let id = types.element(id);
            if let (true, Type::Struct(found)) = (seen.insert(id), &types[id]) {
                next.extend(found.fields.iter().map(|field| field.ty));
                structs.push((id, found));
            }
        }
        structs.sort_by_key(|&(id, found)| (&found.name, id));
        let named =
            structs.into_iter().map(|(id, found)| (id, (found, scope.take_type(&found.name, ""))));
        Self { types, structs: named.collect() }
    }

    pub fn rust(&self, id: TypeId) -> TokenStream {
        match self.types[id] {
            Type::Plain(ty) => plain(ty),
            Type::Array(element, len) => {
                let (element, len) = (self.rust(element), number(len));
                quote!([#element; #len])
            }
            Type::Struct(_) => {
                let name = &self.structs[&id].1;
                quote!(#name)
            }
        }
    }

    /// The type as OpenCL C spells it, for the docs.
    pub fn spelling(&self, id: TypeId) -> String {
        match &self.types[self.types.element(id)] {
            Type::Struct(found) => cleaned(&found.name),
            Type::Plain(ty) => ty.to_string(),
            Type::Array(..) => unreachable!("an innermost element is no array"),
        }
    }

    pub fn items(&self) -> impl Iterator<Item = TokenStream> {
        self.structs.iter().map(|(&id, (found, name))| self.definition(id, found, name))
    }

    fn definition(&self, id: TypeId, found: &Struct, name: &Ident) -> TokenStream {
        let mut scope = Scope::new(&[]);
        let names = scope.take_all(found.fields.iter().map(|field| &*field.name));
        let (mut fields, mut paddings, mut end) = (Vec::new(), Vec::new(), 0);
        let mut pad = |fields: &mut Vec<_>, gap: u64| {
            if gap != 0 {
                let (name, gap) = (scope.take(&format!("_padding{}", paddings.len())), number(gap));
                fields.push(quote!(#[doc = " Padding, which `==` ignores."] pub #name: [u8; #gap]));
                paddings.push(name);
            }
        };
        for (field, name) in found.fields.iter().zip(&names) {
            pad(&mut fields, field.offset - end);
            let about = doc(format!("`{}`, at byte {}.", self.spelling(field.ty), field.offset));
            let ty = self.rust(field.ty);
            fields.push(quote!(#about pub #name: #ty));
            end = field.offset + self.types.layout(field.ty).size;
        }
        pad(&mut fields, found.size - end);

        let kind = if found.is_union { "union" } else { "struct" };
        let about =
            doc(format!("The {kind} `{}`, as the device lays it out.", cleaned(&found.name)));
        let repr = if self.types.layout(id).is_packed { quote!(C, packed) } else { quote!(C) };
        let (size, offsets) = (number(found.size), found.fields.iter().map(|it| number(it.offset)));
        let (align, allow) = (number(self.types.layout(id).device_align), allowances());
        quote! {
            #about
            #[derive(Clone, Copy)]
            #[repr(#repr)]
            #allow
            pub struct #name { #(#fields),* }
            ocl_dyn::typed::device_layout!(#name, #size, #align, [#(#names = #offsets),*], [#(#paddings),*]);
        }
    }
}

/// A `half` is its bits, so that the bindings need no feature.
fn plain(ty: DataType) -> TokenStream {
    let scalar = if ty.scalar == ScalarType::Half { ScalarType::Ushort } else { ty.scalar };
    if ty.lanes > 1 {
        let name = format_ident!("{}{}", scalar.name().to_upper_camel_case(), ty.lanes);
        return quote!(ocl_dyn::prm::#name);
    }
    let letter = match scalar {
        _ if scalar.is_float() => 'f',
        _ if scalar.name().starts_with('u') => 'u',
        _ => 'i',
    };
    let name = format_ident!("{letter}{}", 8 * scalar.size());
    quote!(#name)
}
