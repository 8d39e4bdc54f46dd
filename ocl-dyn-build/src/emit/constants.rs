//! The struct of the specialization constants.

use std::collections::BTreeMap;

use ocl_dyn::spirv::{Scalar, SpecConstant};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::names::Scope;
use super::{allowances, doc, number};
use crate::interface::Module;

/// A constant of the same id, name, type and default is one field for all modules that have it.
type Key = (u32, Option<String>, String, u64);

pub(super) struct Constants<'a>(BTreeMap<Key, (&'a SpecConstant, Ident)>);

/// The constants of `module` that can be set, one for each id.
fn keyed(module: &Module) -> BTreeMap<u32, (Key, &SpecConstant)> {
    let is_typed = |it: &&SpecConstant| !matches!(it.scalar, Scalar::Int(bits) if ![8, 16, 32, 64].contains(&bits));
    let key = |it: &SpecConstant| (it.id, it.name.clone(), it.scalar.to_string(), it.default_bits);
    module.constants.iter().rev().filter(is_typed).map(|it| (it.id, (key(it), it))).collect()
}

impl<'a> Constants<'a> {
    pub fn new(modules: &'a [Module]) -> Self {
        let all: BTreeMap<_, _> = modules.iter().flat_map(|it| keyed(it).into_values()).collect();
        let name =
            |it: &&SpecConstant| it.name.clone().unwrap_or_else(|| format!("constant{}", it.id));
        let names: Vec<_> = all.values().map(name).collect();
        let names = Scope::new(&[]).take_all(names.iter().map(String::as_str));
        Self(all.into_iter().zip(names).map(|((key, it), name)| (key, (it, name))).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The calls that give `module` its values from the variable `constants`.
    pub fn settings(&self, module: &Module) -> TokenStream {
        let calls = keyed(module).into_iter().map(|(id, (key, _))| {
            let (id, name) = (number(id), &self.0[&key].1);
            quote!(.constant(#id, constants.#name))
        });
        calls.collect()
    }

    pub fn items(&self) -> Vec<TokenStream> {
        if self.is_empty() {
            return Vec::new();
        }
        let all = self.0.values().map(|(constant, name)| {
            let (ty, value) = typed_default(constant);
            let about = doc(format!("The constant whose `SpecId` is {}.", constant.id));
            (quote!(#about pub #name: #ty), quote!(#name: #value))
        });
        let ((fields, defaults), allow): ((Vec<_>, Vec<_>), _) = (all.unzip(), allowances());
        vec![
            quote! {
                #[doc = " The specialization constants, for `Kernels::with_constants`."]
                #[derive(Clone, Copy, Debug, PartialEq)]
                #allow
                pub struct Constants { #(#fields),* }
            },
            quote! {
                #[allow(clippy::approx_constant, clippy::derivable_impls)]
                impl ::core::default::Default for Constants {
                    fn default() -> Self {
                        Self { #(#defaults),* }
                    }
                }
            },
        ]
    }
}

/// Integers have no sign, and a `half` is its bits.
fn typed_default(constant: &SpecConstant) -> (Ident, TokenStream) {
    let (bits, width) = (constant.default_bits, 8 * constant.scalar.size());
    let (exact, is_set) = (number(bits), bits != 0);
    let (ty, value) = match constant.scalar {
        Scalar::Bool => return (format_ident!("bool"), quote!(#is_set)),
        Scalar::Float(32) => {
            let value = Some(f32::from_bits(bits as u32)).filter(|it| it.is_finite());
            (format_ident!("f32"), value.map(Literal::f32_unsuffixed))
        }
        Scalar::Float(64) => {
            let value = Some(f64::from_bits(bits)).filter(|it| it.is_finite());
            (format_ident!("f64"), value.map(Literal::f64_unsuffixed))
        }
        _ => return (format_ident!("u{width}"), quote!(#exact)),
    };
    let value = value.map_or_else(|| quote!(#ty::from_bits(#exact)), |value| quote!(#value));
    (ty, value)
}
