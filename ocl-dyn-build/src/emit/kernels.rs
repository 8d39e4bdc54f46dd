//! The struct that holds the kernels, and its methods.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::constants::Constants;
use super::names::cleaned;
use super::{Named, allowances, arguments, doc, module_file};
use crate::interface::Interface;

pub(super) fn items(
    interface: &Interface,
    kernels: &[Named<'_>],
    constants: &Constants<'_>,
    name: &str,
) -> [TokenStream; 2] {
    let variable = |index: usize| format_ident!("module{index}");
    let modules = interface.modules.iter().enumerate().map(|(index, module)| {
        let kind = match module.kernels.iter().filter(|kernel| kernel.is_checked).count() {
            0 => quote!(unchecked),
            all if all == module.kernels.len() => quote!(checked),
            _ => quote!(partly_checked),
        };
        let (variable, file, settings) = (variable(index), module_file(name, index), constants.settings(module));
        quote!(let #variable = ocl_dyn::typed::Module::#kind(include_bytes!(#file)) #settings.load(queue)?;)
    });
    let values = kernels.iter().map(|Named { kernel, module, method, .. }| {
        let (module, name) = (variable(*module), &kernel.name);
        quote!(#method: #module.kernel(#name)?)
    });
    let load = quote!(#(#modules)* Ok(Self { #(#values),* }));
    let about = doc("Builds the kernels for the device of `queue`, which they then run on.");
    let constructors = if constants.is_empty() {
        quote!(#about pub fn new(queue: &ocl_dyn::Queue) -> ocl_dyn::Result<Self> { #load })
    } else {
        quote! {
            #about
            pub fn new(queue: &ocl_dyn::Queue) -> ocl_dyn::Result<Self> {
                Self::with_constants(queue, ::core::default::Default::default())
            }
            #[doc = " Like `new`, with other values for the specialization constants."]
            pub fn with_constants(queue: &ocl_dyn::Queue, constants: Constants) -> ocl_dyn::Result<Self> {
                #load
            }
        }
    };
    let (fields, methods) = (kernels.iter().map(|it| &it.method), kernels.iter().map(method));
    let allow = allowances();
    [
        quote! {
            #[doc = " The kernels, built for one device. Each keeps the memory of its last launch alive."]
            #[derive(Debug)]
            #allow
            pub struct Kernels { #(#fields: ocl_dyn::Kernel),* }
        },
        quote! {
            #allow
            #[allow(clippy::wrong_self_convention)]
            impl Kernels { #constructors #(#methods)* }
        },
    ]
}

fn method(Named { kernel, method, arguments, .. }: &Named<'_>) -> TokenStream {
    let about =
        doc(format!("A launch of `size` work-items of the kernel `{}`.", cleaned(&kernel.name)));
    let generics = arguments::generics(kernel, quote!('a));
    let signature = quote! {
        fn #method<'a>(
            &'a self,
            size: impl ::core::convert::Into<ocl_dyn::SpatialDims>,
            args: #arguments #generics,
        ) -> ocl_dyn::typed::Launch<'a, #arguments #generics>
    };
    if kernel.is_checked {
        return quote!(#about pub #signature { ocl_dyn::typed::Launch::new(&self.#method, size, args) });
    }
    quote! {
        #about
        #[doc = ""]
        #[doc = " # Safety"]
        #[doc = " The kernel is not checked. The caller makes the promises of `Kernel::enq`."]
        #[allow(clippy::undocumented_unsafe_blocks)]
        pub unsafe #signature {
            unsafe { ocl_dyn::typed::Launch::unchecked(&self.#method, size, args) }
        }
    }
}
