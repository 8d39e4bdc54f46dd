//! Images and samplers.

use spirv::{ImageOperands, Op};

use crate::Result;
use crate::lower::number::{Num, Val};
use crate::lower::origin::Choice;
use crate::lower::writer::Writer;
use crate::model::{Image, Type};
use crate::read::{CLANG, Id, Inst};

/// An image operand, and the arguments of a read or a write that follow it and the sampler.
struct Access {
    image: Image,
    handle: Choice,
    arguments: String,
    /// Whether integers have a sign. Modules before SPIR-V 1.4 do not say.
    signed: Option<bool>,
}

impl Access {
    /// Chooses between the calls for signed and for unsigned integers.
    fn by_sign(&self, image: &str, signed: String, unsigned: String) -> String {
        match self.signed {
            Some(true) => signed,
            Some(false) => unsigned,
            None => {
                let place =
                    format!("(uint)(get_image_channel_data_type({image}) - CLK_SIGNED_INT8)");
                format!("({place} < 3 ? {signed} : {unsigned})")
            }
        }
    }
}

impl Writer<'_> {
    /// Declares an `OpConstantSampler`, and returns its name.
    pub fn literal_sampler(&mut self, sampler: Inst<'_>) -> String {
        let modes = ["NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"];
        // With no mode, a driver may read outside the image. Only normalized coordinates can repeat.
        let mode = match (sampler.arg(0) as usize % modes.len(), sampler.arg(1)) {
            (0, _) | (3.., 0) if self.frame.is_checked => 1,
            (mode, _) => mode,
        };
        let address = modes[mode];
        let normalized = if sampler.arg(1) == 0 { "FALSE" } else { "TRUE" };
        let filter = if sampler.arg(2) == 0 { "NEAREST" } else { "LINEAR" };
        self.declare(format!("spv_sampler{}_{mode}", sampler.id), |name| {
            let flags = format!("CLK_NORMALIZED_COORDS_{normalized} | CLK_FILTER_{filter}");
            format!("constant sampler_t {name} = CLK_ADDRESS_{address} | {flags};")
        })
    }

    /// The image and the sampler of a sampled image.
    pub(super) fn sampled_image(&self, id: Id) -> Result<(Id, Id)> {
        let def = self.code.def_of(id, Op::SampledImage);
        let def = def.ok_or_else(|| self.refuse("its operand is no OpSampledImage"))?;
        Ok((def.arg(0), def.arg(1)))
    }

    fn image(&mut self, id: Id) -> Result<(Image, Choice)> {
        match self.model.types[self.type_of(id)] {
            Type::Image(image) => Ok((image, self.handle(id)?)),
            _ => Err(self.refuse("its operand is no image")),
        }
    }

    /// The first `count` lanes of `id` as an `int` or a `float` vector, which has 4 lanes for 3.
    fn coordinates(&mut self, id: Id, count: u32) -> Result<String> {
        let given = self.number(id).map(|value| self.widen(value))?;
        let num = given.num.with_bits(32).with_lanes(count.next_power_of_two());
        let built = num.build(|lane| match given.lane(lane) {
            _ if lane >= count => num.lane().literal(0),
            // A driver may turn a NaN or a huge number into an undefined integer.
            value if num.float && self.frame.is_checked => {
                num.lane().of(format!("fmin(fmax((float){value}, -0x1p24f), 0x1p24f)"))
            }
            value if num.float => num.lane().of(format!("(float){value}")),
            value => value.resize(32, true),
        });
        Ok(built.with_sign(!num.float))
    }

    fn access(&mut self, id: Id, coordinates: Id, operands: &[u32]) -> Result<Access> {
        let (image, handle) = self.image(id)?;
        let count = image.extents().len() as u32;
        let mut arguments = self.coordinates(coordinates, count)?;
        let (mut ids, mut signed) = (operands.iter().skip(1).copied(), None);
        for operand in ImageOperands::from_bits_retain(operands.first().copied().unwrap_or(0)) {
            let counts: &[u32] = match operand {
                ImageOperands::LOD | ImageOperands::SAMPLE => &[1],
                ImageOperands::GRAD => &[count - u32::from(image.arrayed); 2],
                ImageOperands::NONTEMPORAL => &[],
                ImageOperands::SIGN_EXTEND | ImageOperands::ZERO_EXTEND => {
                    signed = Some(operand == ImageOperands::SIGN_EXTEND);
                    &[]
                }
                _ => return Err(self.refuse(format!("OpenCL C has no {operand:?}"))),
            };
            for (&count, id) in counts.iter().zip(&mut ids) {
                match (operand, self.inst.op) {
                    (ImageOperands::LOD, _) if self.model.constants.int(id) == Some(0) => continue,
                    (ImageOperands::SAMPLE, _) => {}
                    (_, Op::ImageWrite) => self.need_extension("cl_khr_mipmap_image_writes")?,
                    _ => self.need_extension("cl_khr_mipmap_image")?,
                }
                arguments += &format!(", {}", self.coordinates(id, count)?);
            }
        }
        Ok(Access { image, handle, arguments, signed })
    }

    pub(super) fn image_read(&mut self, inst: Inst<'_>) -> Result<Val> {
        let num = self.result_num()?;
        let (image, sampler) = match inst.op {
            Op::ImageRead => (inst.arg(0), None),
            _ => self.sampled_image(inst.arg(0)).map(|(image, sampler)| (image, Some(sampler)))?,
        };
        let access = self.access(image, inst.arg(1), inst.args_from(2))?;
        let mut handles = vec![access.handle.clone()];
        handles.extend(sampler.map(|id| self.handle(id)).transpose()?);
        let call = self.choose(&handles, |handles| {
            let list = format!("{}, {}", handles.join(", "), access.arguments);
            match (num.float, access.image.depth) {
                (true, true) => format!("(float4)(read_imagef({list}), 0.0f, 0.0f, 1.0f)"),
                (true, false) => format!("read_imagef({list})"),
                _ => {
                    let signed = format!("as_uint4(read_imagei({list}))");
                    access.by_sign(handles[0], signed, format!("read_imageui({list})"))
                }
            }
        })?;
        let texel = self.keep(num.with_bits(32).with_lanes(4), call);
        let lanes = num.with_bits(32).build(|lane| texel.lane(lane));
        match (num.float, num.bits) {
            (true, 64) => Err(self.refuse("an image holds no doubles")),
            (true, _) => Ok(self.narrow(num, lanes.text)),
            _ => Ok(lanes.resize(num.bits, access.signed == Some(true))),
        }
    }

    pub(super) fn image_write(&mut self, inst: Inst<'_>) -> Result<()> {
        let access = self.access(inst.arg(0), inst.arg(1), inst.args_from(3))?;
        let given = self.widened_operand(2)?;
        let lanes = if access.image.depth { 1 } else { 4 };
        let texel = given.num.with_lanes(lanes).build(|lane| given.lane(lane));
        let call = self.choose(std::slice::from_ref(&access.handle), |image| {
            let call = |kind, texel| {
                format!("write_image{kind}({}, {}, {texel})", image[0], access.arguments)
            };
            if texel.num.float {
                return call("f", texel.text.clone());
            }
            let signed = call("i", texel.resize(32, true).signed());
            access.by_sign(image[0], signed, call("ui", texel.resize(32, false).text))
        })?;
        self.line(format_args!("{call};"));
        Ok(())
    }

    /// Clang 22 takes the result of `OpImageQueryFormat` for OpenCL C's number, where other
    /// producers add the difference.
    fn keeps_format(&self, query: Inst<'_>) -> bool {
        let adds = |next: Inst<'_>| {
            next.op == Op::IAdd && self.model.constants.int(next.arg(1)) == Some(0x10d0)
        };
        self.code.producer() == CLANG && !self.code.at(query.end).is_some_and(adds)
    }

    pub(super) fn image_query(&mut self, inst: Inst<'_>) -> Result<Val> {
        let (num, (image, handle)) = (self.result_num()?, self.image(inst.arg(0))?);
        // SPIR-V counts formats and orders from 0.
        let (queries, base) = match inst.op {
            Op::ImageQueryFormat if self.keeps_format(inst) => (vec!["channel_data_type"], ""),
            Op::ImageQueryFormat => (vec!["channel_data_type"], " - CLK_SNORM_INT8"),
            Op::ImageQueryOrder => (vec!["channel_order"], " - CLK_R"),
            Op::ImageQuerySamples => (vec!["num_samples"], ""),
            Op::ImageQueryLevels => {
                self.need_extension("cl_khr_mipmap_image").map(|()| (vec!["num_mip_levels"], ""))?
            }
            _ => (image.extents(), ""),
        };
        let level = inst.args.get(1).filter(|&&id| self.model.constants.int(id) != Some(0));
        let level = level.map(|&id| self.number(id)).transpose()?;
        let call = self.choose(&[handle], |image| {
            let lane = |lane| match (queries.get(lane as usize), &level) {
                (None, _) => Num::int(32).literal(0).text,
                (Some(&query), Some(level)) if query != "array_size" => {
                    format!("max(get_image_{query}({}) >> {level}, 1)", image[0])
                }
                (Some(query), _) => format!("get_image_{query}({}){base}", image[0]),
            };
            num.build(|index| num.lane().cast(lane(index))).text
        })?;
        Ok(num.of(call))
    }
}
