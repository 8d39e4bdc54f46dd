//! The handle of a sampler, and its queries.

use std::sync::Arc;

use crate::base::error::create;
use crate::base::ffi::{self, Function, cl_sampler};
use crate::base::{AddressingMode, FilterMode, Result};
use crate::device::Context;
use crate::device::handle::{Handle, Kind, context_of, identity_by_pointer};
use crate::device::info::info_table;
use crate::order::argument::{Class, Resource, set_handle_arg};

/// How a kernel reads an image: its coordinates, its edges and its filter. Clones are cheap.
#[derive(Clone)]
pub struct Sampler(Arc<Object>);

struct Object(Handle);

identity_by_pointer!(Sampler, as_ptr);

impl Sampler {
    /// Makes a sampler, with the function that the version in effect prefers.
    pub fn new(
        context: &Context,
        normalized_coords: bool,
        addressing_mode: AddressingMode,
        filter_mode: FilterMode,
    ) -> Result<Self> {
        context.require_images("a sampler")?;
        let (normalized, addressing, filter) =
            (normalized_coords.into(), addressing_mode.code(), filter_mode.code());
        let raw = if context.supports(Function::clCreateSamplerWithProperties) {
            let pairs = [
                [ffi::CL_SAMPLER_NORMALIZED_COORDS, normalized],
                [ffi::CL_SAMPLER_ADDRESSING_MODE, addressing],
                [ffi::CL_SAMPLER_FILTER_MODE, filter],
                [0, 0],
            ];
            let properties = pairs.map(|pair| pair.map(ffi::cl_sampler_properties::from));
            // SAFETY: the context is live and has the function, and the list ends in 0.
            create("clCreateSamplerWithProperties", |status| unsafe {
                ffi::clCreateSamplerWithProperties(
                    context.as_ptr(),
                    properties.as_ptr().cast(),
                    status,
                )
            })
        } else {
            // SAFETY: the context is live, and every version has the function.
            create("clCreateSampler", |status| unsafe {
                ffi::clCreateSampler(context.as_ptr(), normalized, addressing, filter, status)
            })
        };
        let raw = raw.map_err(|error| {
            error.with_detail(format_args!(
                "{addressing_mode:?} and {filter_mode:?}, normalized: {normalized_coords}"
            ))
        })?;
        // SAFETY: the sampler is new, of this context, and its reference is ours.
        Ok(Self(Arc::new(Object(unsafe { Handle::adopt(Kind::Sampler, raw, context) }))))
    }

    /// Shares a sampler that other code made, by adding a reference to it.
    ///
    /// # Safety
    /// `raw` is null, which is an error, or a live sampler of the library that this crate uses.
    pub unsafe fn from_raw_copied_ptr(raw: cl_sampler) -> Result<Self> {
        // SAFETY: the caller promises a live sampler, which keeps its context alive.
        let handle =
            unsafe { Handle::retain(Kind::Sampler, raw, &context_of(Kind::Sampler, raw)?) }?;
        Ok(Self(Arc::new(Object(handle))))
    }

    pub(crate) fn as_resource(&self) -> Arc<dyn Resource> {
        self.0.clone()
    }

    /// The raw handle, valid while this one lives.
    #[inline]
    pub fn as_ptr(&self) -> cl_sampler {
        self.0.0.as_ptr()
    }

    /// Its context. This makes no driver call.
    #[inline]
    pub fn context(&self) -> &Context {
        self.0.context()
    }
}

impl Resource for Object {
    fn class(&self) -> Class {
        Class::Sampler
    }

    fn context(&self) -> &Context {
        self.0.context()
    }

    /// With no addressing mode a driver may read outside an image, and repeating is undefined for
    /// coordinates that are not normalized. So those keep to the edge.
    fn for_checked_kernel(&self) -> Result<Option<Arc<dyn Resource>>> {
        // SAFETY: the sampler is live.
        let own = unsafe { Sampler::from_raw_copied_ptr(self.0.as_ptr()) }?;
        let (normalized, filter) = (own.normalized_coords()?, own.filter_mode()?);
        match own.addressing_mode()? {
            AddressingMode::Clamp | AddressingMode::ClampToEdge => return Ok(None),
            AddressingMode::Repeat | AddressingMode::MirroredRepeat if normalized => {
                return Ok(None);
            }
            _ => {}
        }
        Ok(Some(
            Sampler::new(own.context(), normalized, AddressingMode::ClampToEdge, filter)?
                .as_resource(),
        ))
    }

    unsafe fn set(&self, kernel: ffi::cl_kernel, index: u32) -> Result<()> {
        // SAFETY: the sampler is live, and the rest is the caller's promise.
        unsafe { set_handle_arg(kernel, index, self.0.as_raw()) }
    }
}

info_table! {
    /// What can be asked about a sampler.
    SamplerInfo => SamplerInfoResult;
    Sampler::info() = |sampler| clGetSamplerInfo(sampler.as_ptr()), gate sampler.context();

    /// The driver's count of references.
    ReferenceCount(u32) = CL_SAMPLER_REFERENCE_COUNT, fn reference_count;
    /// Its context.
    Context(Context) = CL_SAMPLER_CONTEXT, with |sampler, _| Ok(sampler.context().clone());
    /// Whether coordinates run from 0 to 1, and not in pixels.
    NormalizedCoords(bool) = CL_SAMPLER_NORMALIZED_COORDS, fn normalized_coords;
    /// What it does with a coordinate outside the image.
    AddressingMode(AddressingMode) = CL_SAMPLER_ADDRESSING_MODE, fn addressing_mode;
    /// How it reads between pixel centres.
    FilterMode(FilterMode) = CL_SAMPLER_FILTER_MODE, fn filter_mode;
    /// The list that it was made with, as C has it; empty if there was none.
    Properties(Vec<u64>) = CL_SAMPLER_PROPERTIES, fn properties, since V3_0;
}
