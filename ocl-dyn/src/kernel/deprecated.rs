//! The spellings that `ocl` itself has deprecated.

use std::borrow::{Borrow, Cow};

use super::{ArgValConverter, Kernel, KernelBuilder, KernelCmd};
use crate::core::{ArgVal, AsMem};
use crate::{OclPrm, Result, SpatialDims};

/// Each row is a method, the one that replaces it, and its body.
macro_rules! spellings {
    ($($name:ident [$($generics:tt)*] ($($parameters:tt)*) -> $Output:ty, $new:literal, $body:expr;)*) => {$(
        #[doc = concat!("An old spelling of `", $new, "`.")]
        #[deprecated(note = $new)]
        pub fn $name<$($generics)*>($($parameters)*) -> $Output {
            $body
        }
    )*};
}

fn memory<'a, T: OclPrm>(
    mem: Option<&'a impl AsMem<T>>,
    none: ArgVal<'a>,
) -> ArgValConverter<'a, T> {
    ArgValConverter::borrowed(mem.map_or(none, |mem| ArgVal::mem_of::<T>(mem.as_mem())))
}

impl KernelCmd<'_> {
    spellings! {
        gwo[D: Into<SpatialDims>](self, dims: D) -> Self, "global_work_offset", self.global_work_offset(dims);
        gws[D: Into<SpatialDims>](self, dims: D) -> Self, "global_work_size", self.global_work_size(dims);
        lws[D: Into<SpatialDims>](self, dims: D) -> Self, "local_work_size", self.local_work_size(dims);
    }
}

impl Kernel {
    spellings! {
        get_gwo[](&self) -> SpatialDims, "default_global_work_offset", self.default_global_work_offset();
        get_gws[](&self) -> SpatialDims, "default_global_work_size", self.default_global_work_size();
        get_lws[](&self) -> SpatialDims, "default_local_work_size", self.default_local_work_size();
        set_arg_buf_named[T: OclPrm, M: AsMem<T>](&self, name: &'static str, buffer: Option<M>)
            -> Result<()>, "set_arg", self.set_arg::<T, _, _>(name, memory(buffer.as_ref(), ArgVal::mem_null()));
        set_arg_img_named[T: OclPrm, M: AsMem<T>](&self, name: &'static str, image: Option<M>)
            -> Result<()>, "set_arg", self.set_arg::<T, _, _>(name, memory(image.as_ref(), ArgVal::unset()));
        set_arg_scl_named[T: OclPrm, B: Borrow<T>](&self, name: &'static str, value: B)
            -> Result<()>, "set_arg", self.set_arg::<T, _, T>(name, *value.borrow());
        set_arg_vec_named[T: OclPrm, B: Borrow<T>](&self, name: &'static str, value: B)
            -> Result<()>, "set_arg", self.set_arg::<T, _, T>(name, *value.borrow());
    }
}

impl<'b> KernelBuilder<'b> {
    spellings! {
        gwo[D: Into<SpatialDims>](&mut self, dims: D) -> &mut Self, "global_work_offset", self.global_work_offset(dims);
        gws[D: Into<SpatialDims>](&mut self, dims: D) -> &mut Self, "global_work_size", self.global_work_size(dims);
        lws[D: Into<SpatialDims>](&mut self, dims: D) -> &mut Self, "local_work_size", self.local_work_size(dims);
        arg_scl[T: OclPrm](&mut self, value: T) -> &mut Self, "arg", self.arg::<T, T>(value);
        arg_vec[T: OclPrm](&mut self, value: T) -> &mut Self, "arg", self.arg::<T, T>(value);
        arg_loc[T: OclPrm](&mut self, len: usize) -> &mut Self, "arg_local", self.arg_local::<T>(len);
        arg_buf[T: OclPrm, M: AsMem<T>](&mut self, buffer: &'b M)
            -> &mut Self, "arg", self.arg::<T, _>(memory(Some(buffer), ArgVal::unset()));
        arg_img[T: OclPrm, M: AsMem<T>](&mut self, image: &'b M)
            -> &mut Self, "arg", self.arg::<T, _>(memory(Some(image), ArgVal::unset()));
        arg_scl_named[T: OclPrm](&mut self, name: &'static str, value: T)
            -> &mut Self, "arg_named", self.arg_named::<T, _, T>(name, value);
        arg_vec_named[T: OclPrm](&mut self, name: &'static str, value: T)
            -> &mut Self, "arg_named", self.arg_named::<T, _, T>(name, value);
        arg_buf_named[T: OclPrm, S: Into<Cow<'static, str>>, M: AsMem<T>](&mut self, name: S, buffer: Option<&'b M>)
            -> &mut Self, "arg_named", self.arg_named::<T, _, _>(name, memory(buffer, ArgVal::mem_null()));
        arg_img_named[T: OclPrm, S: Into<Cow<'static, str>>, M: AsMem<T>](&mut self, name: S, image: Option<&'b M>)
            -> &mut Self, "arg_named", self.arg_named::<T, _, _>(name, memory(image, ArgVal::unset()));
    }
}
