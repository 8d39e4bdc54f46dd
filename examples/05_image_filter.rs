//! Blurs a picture with an image and a sampler, and writes the result as a PNG.
//!
//! The file is the first argument, or `blurred.png` in the temporary folder.

use std::error::Error;
use std::fs::File;
use std::io::BufWriter;
use std::path::PathBuf;

use ocl_dyn::enums::{AddressingMode, FilterMode, ImageChannelDataType, ImageChannelOrder};
use ocl_dyn::{Image, ProQue, Sampler};

const WIDTH: usize = 160;
const HEIGHT: usize = 96;

const KERNEL: &str = "
    __kernel void blur(sampler_t sampler, __read_only image2d_t in, __write_only image2d_t out) {
        int2 centre = (int2)(get_global_id(0), get_global_id(1));
        float4 sum = 0.0f;
        for (int y = -1; y <= 1; y++)
            for (int x = -1; x <= 1; x++)
                sum += read_imagef(in, sampler, centre + (int2)(x, y));
        write_imagef(out, centre, sum / 9.0f);
    }";

/// A chequerboard over two gradients.
fn picture(x: usize, y: usize) -> [u8; 4] {
    let square = if (x / 16 + y / 16).is_multiple_of(2) { 255 } else { 0 };
    [square, (x * 255 / WIDTH) as u8, (y * 255 / HEIGHT) as u8, 255]
}

/// One channel of the blurred picture, computed on the host.
fn expected(x: usize, y: usize, channel: usize) -> u32 {
    let around = |at: usize, len: usize| [at.saturating_sub(1), at, (at + 1).min(len - 1)];
    let rows = around(y, HEIGHT).map(|y| around(x, WIDTH).map(|x| picture(x, y)[channel]));
    (rows.into_iter().flatten().map(u32::from).sum::<u32>() + 4) / 9
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut pixels: Vec<u8> =
        (0..WIDTH * HEIGHT).flat_map(|i| picture(i % WIDTH, i / WIDTH)).collect();

    let pro_que = ProQue::builder().src(KERNEL).dims((WIDTH, HEIGHT)).build()?;
    let rgba = || {
        Image::<u8>::builder()
            .queue(pro_que.queue().clone())
            .channel_order(ImageChannelOrder::Rgba)
            .channel_data_type(ImageChannelDataType::UnormInt8)
            .dims((WIDTH, HEIGHT))
    };
    let input = rgba().copy_host_slice(&pixels).build()?;
    let output = rgba().build()?;
    // Outside the picture, this sampler gives the nearest pixel of the edge.
    let sampler =
        Sampler::new(pro_que.context(), false, AddressingMode::ClampToEdge, FilterMode::Nearest)?;

    let kernel =
        pro_que.kernel_builder("blur").arg_sampler(&sampler).arg(&input).arg(&output).build()?;
    // SAFETY: each work-item writes its own pixel of `output`, and the sampler bounds the reads.
    unsafe { kernel.enq()? };
    output.read(&mut pixels).enq()?;

    for (i, &value) in pixels.iter().enumerate() {
        let (x, y) = (i / 4 % WIDTH, i / 4 / WIDTH);
        assert!(expected(x, y, i % 4).abs_diff(value.into()) <= 1, "pixel ({x}, {y}) is wrong");
    }

    let path = std::env::args_os()
        .nth(1)
        .map_or_else(|| std::env::temp_dir().join("blurred.png"), PathBuf::from);
    let mut encoder =
        png::Encoder::new(BufWriter::new(File::create(&path)?), WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    println!("wrote {}", path.display());
    Ok(())
}
