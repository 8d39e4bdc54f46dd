//! All of a kernel's arguments at once.

use super::ArgValConverter;
use crate::OclPrm;
use crate::core::{self, KernelGuard};

/// A tuple of up to 24 arguments, for [`Kernel::launch`](super::Kernel::launch). `Elements` is
/// inferred. Only this crate implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple of kernel arguments",
    note = "a single argument needs a comma, as in `(&buffer,)`"
)]
pub trait KernelArgs<Elements>: sealed::SetAll<Elements> {}

#[diagnostic::do_not_recommend]
impl<Elements, Args: sealed::SetAll<Elements>> KernelArgs<Elements> for Args {}

pub(crate) mod sealed {
    pub trait SetAll<Elements> {
        const COUNT: usize;

        fn set_all(self, kernel: &mut super::KernelGuard<'_>) -> super::core::Result<()>;
    }
}

macro_rules! tuples {
    ([$($index:tt $A:ident $T:ident)*]) => {
        impl<'b, $($T: OclPrm, $A: Into<ArgValConverter<'b, $T>>),*> sealed::SetAll<($($T,)*)> for ($($A,)*) {
            const COUNT: usize = <[usize]>::len(&[$($index),*]);

            #[inline(always)]
            fn set_all(self, _kernel: &mut KernelGuard<'_>) -> core::Result<()> {
                $(self.$index.into().set(|| &mut *_kernel, $index)?;)*
                Ok(())
            }
        }
    };
    ([$($done:tt)*] $index:tt $A:ident $T:ident $($rest:tt)*) => {
        tuples!([$($done)*]);
        tuples!([$($done)* $index $A $T] $($rest)*);
    };
}

tuples!([]
    0 A0 T0 1 A1 T1 2 A2 T2 3 A3 T3 4 A4 T4 5 A5 T5 6 A6 T6 7 A7 T7
    8 A8 T8 9 A9 T9 10 A10 T10 11 A11 T11 12 A12 T12 13 A13 T13 14 A14 T14 15 A15 T15
    16 A16 T16 17 A17 T17 18 A18 T18 19 A19 T19 20 A20 T20 21 A21 T21 22 A22 T22 23 A23 T23
);
