//! Samplers.

use super::prelude::*;

fn create(
    d: &mut Driver,
    context: Handle,
    [normalized, addressing, filter]: [u32; 3],
    list: &[u64],
) -> Result<Handle> {
    ensure(d.some_device_has(context, CL_DEVICE_IMAGE_SUPPORT)?, CL_INVALID_OPERATION)?;
    let answers = answers![
        CL_SAMPLER_CONTEXT => context,
        CL_SAMPLER_NORMALIZED_COORDS => normalized,
        CL_SAMPLER_ADDRESSING_MODE => addressing,
        CL_SAMPLER_FILTER_MODE => filter,
        CL_SAMPLER_PROPERTIES => list,
    ];
    Ok(d.create(Kind::Sampler, &[context], answers, Body::None))
}

api! {
    create fn clCreateSampler(d, context: Handle, normalized: u32, addressing: u32, filter: u32) {
        create(d, context, [normalized, addressing, filter], &[])
    }

    create fn clCreateSamplerWithProperties(d, context: Handle, list: In<u64>) {
        let list = list.terminated(2);
        let defaults = [
            (CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE),
            (CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP),
            (CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST),
        ];
        let settings = defaults.map(|(key, usual)| property(&list, key.into()).map_or(usual, |v| v as u32));
        create(d, context, settings, &list)
    }

    query[query] fn clGetSamplerInfo(d, sampler: Handle, query: u32) {
        d.info(sampler, Kind::Sampler, query, Vec::new())
    }
}
