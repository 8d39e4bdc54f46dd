//! The struct of a kernel's arguments.

use ocl_dyn::spirv::{AddressSpace, ParameterKind, Scalar, ValueType};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::names::{Scope, cleaned};
use super::types::TypeNames;
use super::{Named, allowances, doc, number};
use crate::interface::{GroupSize, Kernel, Parameter, Type};

/// `<'lifetime>` if the arguments of `kernel` borrow anything.
pub(super) fn generics(kernel: &Kernel, lifetime: TokenStream) -> Option<TokenStream> {
    let is_owned = |it: &Parameter| {
        matches!(
            it.kind,
            ParameterKind::Value { .. } | ParameterKind::Pointer { space: AddressSpace::Local, .. }
        )
    };
    (!kernel.parameters.iter().all(is_owned)).then(|| quote!(<#lifetime>))
}

pub(super) fn items(named: &Named<'_>, types: &TypeNames<'_>) -> [TokenStream; 3] {
    let Named { kernel, arguments: name, .. } = named;
    let names = Scope::new(&[]).take_all(kernel.parameters.iter().map(|it| &*it.name));
    let all = kernel.parameters.iter().zip(&names).zip(0..);
    let (fields, settings): (Vec<_>, Vec<_>) =
        all.map(|((it, name), at)| field(it, name, at, types)).unzip();
    let (declared, elided) = (generics(kernel, quote!('a)), generics(kernel, quote!('_)));
    let about = doc(format!("The arguments of the kernel `{}`.", cleaned(&kernel.name)));
    let to = if names.is_empty() { quote!(_) } else { quote!(to) };
    let allow = allowances();
    let group_size = match kernel.group_size {
        GroupSize::Any => quote!(impl ocl_dyn::typed::AnyGroupSize for #name #elided {}),
        GroupSize::Required(size) => {
            let size = size.map(number);
            quote! {
                #allow
                impl #name #elided {
                    #[doc = " The size of the work-groups of every launch."]
                    pub const WORK_GROUP_SIZE: [usize; 3] = [#(#size),*];
                }
            }
        }
        GroupSize::Specialized => TokenStream::new(),
    };
    [
        quote! {
            #about
            #[derive(Clone, Debug)]
            #allow
            pub struct #name #declared { #(#fields),* }
        },
        quote! {
            impl ocl_dyn::typed::Arguments for #name #elided {
                #[inline]
                fn set(self, #to: &mut ocl_dyn::typed::Parameters<'_, '_>) -> ocl_dyn::core::Result<()> {
                    #(to.#settings?;)*
                    Ok(())
                }
            }
        },
        group_size,
    ]
}

/// The field of a parameter, and the call that sets it.
fn field(
    parameter: &Parameter,
    name: &Ident,
    index: u32,
    types: &TypeNames<'_>,
) -> (TokenStream, TokenStream) {
    let (index, element) = (number(index), parameter.ty.map(|ty| types.rust(ty)));
    let spelling = parameter.ty.map_or("void".into(), |ty| types.spelling(ty));
    let typed = quote!(set(#index, self.#name));
    let untyped = quote!(set_memory(#index, self.#name.mem()));
    let (ty, spelling, setting) = match parameter.kind {
        ParameterKind::Value { .. } => (quote!(#element), spelling, typed),
        ParameterKind::Pointer { space, pointee, .. } => {
            let agrees = agrees(parameter, pointee, types);
            let (ty, setting) = match (space, element) {
                (AddressSpace::Local, element) => {
                    let element = element.unwrap_or(quote!(u8));
                    let setting =
                        if agrees { typed } else { quote!(set_local(#index, self.#name)) };
                    (quote!(ocl_dyn::LocalMem<#element>), setting)
                }
                (_, None) => (quote!(&'a dyn ocl_dyn::typed::AnyBuffer), untyped),
                (_, element) => {
                    let setting =
                        if agrees { typed } else { quote!(set_memory(#index, self.#name)) };
                    (quote!(&'a ocl_dyn::Buffer<#element>), setting)
                }
            };
            (ty, spelling + "*", setting)
        }
        ParameterKind::Image(_) => {
            (quote!(&'a dyn ocl_dyn::typed::AnyImage), "image".into(), untyped)
        }
        ParameterKind::Sampler => (quote!(&'a ocl_dyn::Sampler), "sampler_t".into(), typed),
        ParameterKind::Pipe(_) => {
            (quote!(&'a ocl_dyn::core::Mem), "pipe".into(), quote!(set_memory(#index, self.#name)))
        }
        _ => (quote!(&'a ocl_dyn::DeviceQueue), "queue_t".into(), typed),
    };
    let about = doc(format!("`{}`", format!("{} {spelling}", parameter.kind.qualifiers()).trim()));
    (quote!(#about pub #name: #ty), setting)
}

/// Whether the module takes the elements that the source declares. Where pointers have no type in
/// LLVM, the module has that of their first use.
fn agrees(parameter: &Parameter, pointee: Option<ValueType>, types: &TypeNames<'_>) -> bool {
    match (pointee, parameter.ty.map(|ty| &types.types[ty])) {
        (None, _) => true,
        (Some(own), Some(Type::Plain(ty))) => {
            let own_is_float = matches!(own.scalar, Scalar::Float(_));
            (own.lanes, own.scalar.size(), own_is_float)
                == (ty.lanes.into(), ty.scalar.size(), ty.scalar.is_float())
        }
        _ => false,
    }
}
