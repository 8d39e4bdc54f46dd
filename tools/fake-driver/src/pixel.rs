//! Image formats.

use half::f16;
use opencl_sys::*;

/// Each channel order, with the component of a colour that each channel stores.
const ORDERS: [(u32, &[usize]); 9] = [
    (CL_R, &[0]),
    (CL_A, &[3]),
    (CL_RG, &[0, 1]),
    (CL_RA, &[0, 3]),
    (CL_RGBA, &[0, 1, 2, 3]),
    (CL_BGRA, &[2, 1, 0, 3]),
    (CL_ARGB, &[3, 0, 1, 2]),
    (CL_INTENSITY, &[0]),
    (CL_LUMINANCE, &[0]),
];

type Convert = fn(u32) -> u32;

/// Each channel type, with its size and its conversion from the bits of a component.
const TYPES: [(u32, usize, Convert); 12] = [
    (CL_SNORM_INT8, 1, |bits| normalized(bits, -1.0, 127.0)),
    (CL_SNORM_INT16, 2, |bits| normalized(bits, -1.0, 32767.0)),
    (CL_UNORM_INT8, 1, |bits| normalized(bits, 0.0, 255.0)),
    (CL_UNORM_INT16, 2, |bits| normalized(bits, 0.0, 65535.0)),
    (CL_SIGNED_INT8, 1, |bits| (bits as i32).clamp(-128, 127) as u32),
    (CL_SIGNED_INT16, 2, |bits| (bits as i32).clamp(-32768, 32767) as u32),
    (CL_SIGNED_INT32, 4, |bits| bits),
    (CL_UNSIGNED_INT8, 1, |bits| bits.min(255)),
    (CL_UNSIGNED_INT16, 2, |bits| bits.min(65535)),
    (CL_UNSIGNED_INT32, 4, |bits| bits),
    (CL_HALF_FLOAT, 2, |bits| f16::from_f32(f32::from_bits(bits)).to_bits().into()),
    (CL_FLOAT, 4, |bits| bits),
];

fn normalized(bits: u32, least: f32, scale: f32) -> u32 {
    (f32::from_bits(bits).clamp(least, 1.0) * scale).round_ties_even() as i32 as u32
}

/// Every supported pair of channel order and channel type.
pub(crate) fn formats() -> Vec<[u32; 2]> {
    ORDERS.iter().flat_map(|order| TYPES.map(|ty| [order.0, ty.0])).collect()
}

/// The pixel that stores `colour`, if the format is supported.
pub(crate) fn encode([order, ty]: [u32; 2], colour: [u32; 4]) -> Option<Vec<u8>> {
    let (_, components) = ORDERS.iter().find(|row| row.0 == order)?;
    let (_, size, convert) = TYPES.iter().find(|row| row.0 == ty)?;
    let channel =
        |component: &usize| convert(colour[*component]).to_le_bytes().into_iter().take(*size);
    Some(components.iter().flat_map(channel).collect())
}
