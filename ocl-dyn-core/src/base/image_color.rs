//! Colours, and their conversion to the bytes of a pixel.

use super::ImageFormat;
use crate::base::{
    Error, Float4, ImageChannelDataType as Data, ImageChannelOrder as Order, Int4, Result, Uint4,
};

/// Red, green, blue and alpha, as a kernel would give them to `write_imagef`, `write_imagei` or
/// `write_imageui`. Made with `From` an array or a vector of four.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ImageColor {
    /// For normalised and floating-point formats.
    Float([f32; 4]),
    /// For `SignedInt` formats.
    Int([i32; 4]),
    /// For `UnsignedInt` formats.
    Uint([u32; 4]),
}

macro_rules! conversions {
    ($($variant:ident: $($from:ty),+;)+) => {$($(
        impl From<$from> for ImageColor {
            fn from(color: $from) -> Self {
                Self::$variant(color.into())
            }
        }
    )+)+};
}

conversions! {
    Float: [f32; 4], Float4;
    Int: [i32; 4], Int4;
    Uint: [u32; 4], Uint4;
}

/// A colour as drivers read it: they load it as one vector.
#[repr(C, align(16))]
pub(crate) struct Aligned([u32; 4]);

impl ImageColor {
    pub(crate) fn aligned(self) -> Aligned {
        Aligned(match self {
            Self::Float(color) => color.map(f32::to_bits),
            Self::Int(color) => color.map(i32::cast_unsigned),
            Self::Uint(color) => color,
        })
    }

    /// The pixel of `format` that has this colour. Values saturate and round to the nearest.
    pub(crate) fn encode(self, call: &str, format: ImageFormat) -> Result<Vec<u8>> {
        let data = format.channel_data_type;
        if let (Self::Float(color), Some(packed)) = (self, packing(data)) {
            let fields = color.into_iter().zip(packed);
            let bits = fields.fold(0, |bits, (value, &width)| bits << width | unorm(value, width));
            return Ok(native_bytes(bits, format.pixel_bytes()));
        }
        let mut pixel = Vec::new();
        for channel in format.channels() {
            let component = b"rgba".iter().position(|letter| letter == channel);
            let bits = match component {
                Some(component) => self.channel(component, format).ok_or_else(|| {
                    Error::invalid(
                        call,
                        format!("{self:?} is the wrong kind of colour for {format}: {KINDS}"),
                    )
                })?,
                None => 0,
            };
            pixel.extend(native_bytes(bits, format.pixel_bytes() / format.channels().len()));
        }
        Ok(pixel)
    }

    /// The stored bits of one component; `None` if the format takes another kind of colour.
    fn channel(self, component: usize, format: ImageFormat) -> Option<u32> {
        Some(match (self, format.channel_data_type) {
            (Self::Int(color), Data::SignedInt8) => color[component].clamp(-0x80, 0x7F) as u32,
            (Self::Int(color), Data::SignedInt16) => color[component].clamp(-0x8000, 0x7FFF) as u32,
            (Self::Int(color), Data::SignedInt32) => color[component] as u32,
            (Self::Uint(color), Data::UnsignedInt8) => color[component].min(0xFF),
            (Self::Uint(color), Data::UnsignedInt16) => color[component].min(0xFFFF),
            (Self::Uint(color), Data::UnsignedInt32) => color[component],
            (Self::Float(color), Data::UnormInt8) if format.is_srgb() && component < 3 => {
                unorm(to_srgb(color[component]), 8)
            }
            (Self::Float(color), Data::UnormInt8) => unorm(color[component], 8),
            (Self::Float(color), Data::UnormInt16) => unorm(color[component], 16),
            (Self::Float(color), Data::SnormInt8) => {
                (color[component] * 127.0).round_ties_even() as i8 as u32
            }
            (Self::Float(color), Data::SnormInt16) => {
                (color[component] * 32767.0).round_ties_even() as i16 as u32
            }
            (Self::Float(color), Data::HalfFloat) => half_bits(color[component]),
            (Self::Float(color), Data::Float) => color[component].to_bits(),
            _ => return None,
        })
    }
}

impl ImageFormat {
    /// Whether its colours are stored on the sRGB curve.
    pub(crate) fn is_srgb(self) -> bool {
        matches!(self.channel_order, Order::Srgb | Order::Srgbx | Order::Srgba | Order::Sbgra)
    }
}

const KINDS: &str = "`SignedInt` formats take `[i32; 4]`, `UnsignedInt` formats `[u32; 4]`, and all others `[f32; 4]`";

/// The widths of the components of a packed data type, from the most significant.
fn packing(data: Data) -> Option<&'static [u32]> {
    Some(match data {
        Data::UnormShort565 => &[5, 6, 5],
        Data::UnormShort555 => &[5, 5, 5],
        Data::UnormInt101010 => &[10, 10, 10],
        Data::UnormInt101010_2 => &[10, 10, 10, 2],
        Data::UnormInt24 => &[24],
        _ => return None,
    })
}

/// The low `size` bytes of `bits`, in the host's order.
fn native_bytes(bits: u32, size: usize) -> Vec<u8> {
    match size {
        1 => vec![bits as u8],
        2 => (bits as u16).to_ne_bytes().into(),
        _ => bits.to_ne_bytes().into(),
    }
}

/// Scales 0 to 1 onto `width` bits. NaN gives 0.
fn unorm(value: f32, width: u32) -> u32 {
    (value.clamp(0.0, 1.0) * ((1 << width) - 1) as f32).round_ties_even() as u32
}

fn to_srgb(linear: f32) -> f32 {
    if linear < 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// The nearest `half`. The `half` crate is optional, and a fill must not depend on that feature.
fn half_bits(value: f32) -> u32 {
    let sign = value.to_bits() >> 16 & 0x8000;
    if value.is_nan() {
        return sign | 0x7E00;
    }
    // Subnormals have the spacing of the smallest normal exponent. A significand that rounds up to
    // 2048 carries into the exponent, and everything past the largest `half` is infinity.
    let exponent = ((value.abs().to_bits() >> 23) as i32 - 127).clamp(-14, 16);
    let scale = f32::from_bits(((127 + 10 - exponent) as u32) << 23);
    let significand = (value.abs() * scale).round_ties_even() as u32;
    sign | (((exponent + 14) as u32) << 10).saturating_add(significand).min(0x7C00)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encode(color: impl Into<ImageColor>, order: Order, data: Data) -> Vec<u8> {
        color.into().encode("fill", ImageFormat::new(order, data)).unwrap()
    }

    #[test]
    fn packed_formats_put_red_in_the_high_bits() {
        let color = [1.0, 0.0, 0.5, 1.0];
        assert_eq!(encode(color, Order::Rgb, Data::UnormShort565), 0xF810_u16.to_ne_bytes());
        assert_eq!(encode(color, Order::Rgbx, Data::UnormShort555), 0x7C10_u16.to_ne_bytes());
        assert_eq!(encode(color, Order::Rgb, Data::UnormInt101010), 0x3FF0_0200_u32.to_ne_bytes());
        assert_eq!(
            encode(color, Order::Rgba, Data::UnormInt101010_2),
            0xFFC0_0803_u32.to_ne_bytes()
        );
    }

    #[test]
    fn channels_are_ordered_saturated_and_converted() {
        assert_eq!(encode([1_u32, 2, 300, 4], Order::Argb, Data::UnsignedInt8), [4, 1, 2, 255]);
        assert_eq!(encode([-300, 2, 3, 300], Order::Ra, Data::SignedInt8), [0x80, 0x7F]);
        assert_eq!(
            encode([f32::NAN, -1.0, 2.0, 0.5], Order::Bgra, Data::UnormInt8),
            [255, 0, 0, 128]
        );
        assert_eq!(
            encode([0.5, 0.001, 1.0, 0.5], Order::Srgba, Data::UnormInt8),
            [188, 3, 255, 128]
        );
    }

    #[cfg(feature = "half")]
    #[test]
    fn halves_round_as_in_the_half_crate() {
        // Every tie and every exact `half` is a multiple of 0x1000.
        for bits in (0..=u32::MAX).step_by(0x1000).flat_map(|bits| [bits, bits | 1]) {
            let value = f32::from_bits(bits);
            if !value.is_nan() {
                assert_eq!(
                    half_bits(value),
                    half::f16::from_f32(value).to_bits().into(),
                    "{value}"
                );
            }
        }
    }
}
