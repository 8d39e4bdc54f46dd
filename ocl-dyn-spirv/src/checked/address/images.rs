//! Reads and writes of pixels. Coordinates are checked unless a sampler keeps them in the image.

use ocl_dyn_checks::Action;
use spirv::{ImageOperands, Op, SamplerAddressingMode};

use super::Rewriter;
use super::access::Check;
use crate::checked::Checkable;
use crate::model::Type;
use crate::read::{Id, Inst};

/// How a kernel uses the pixels of an image.
#[derive(Clone, Copy, Default)]
pub(in crate::checked) struct Pixels {
    pub as_floats: bool,
    pub as_integers: bool,
    /// Whether integers are read with a sampler that may blend them.
    may_blend_integers: bool,
}

impl<'a> Rewriter<'a, '_> {
    pub(super) fn pixel(&mut self, inst: Inst<'a>) -> Checkable<()> {
        let (code, model) = (self.program.code, self.program.model);
        self.refuse_pointers(inst, &[])?;
        let operands = inst.args_from(if inst.op == Op::ImageWrite { 3 } else { 2 });
        let flags = ImageOperands::from_bits_retain(operands.first().copied().unwrap_or(0));
        let is_first_level = operands.get(1).is_none_or(|&id| model.constants.int(id) == Some(0));
        if flags.intersects(ImageOperands::GRAD | ImageOperands::SAMPLE) || !is_first_level {
            return Err(self.refuse("mipmap levels and samples are not checked"));
        }
        let coordinates = self.type_of(inst.arg(1));
        let are_whole = matches!(model.types[model.types.lane(coordinates)], Type::Int(..=64));
        let image = match (inst.op, code.def_of(inst.arg(0), Op::SampledImage)) {
            (Op::ImageSampleExplicitLod, sampled) => sampled
                .filter(|sampled| {
                    let sampler = code.def_of(sampled.arg(1), Op::ConstantSampler);
                    are_whole
                        && sampler.is_some_and(|it| it.arg(0) == SamplerAddressingMode::None as u32)
                })
                .map(|sampled| sampled.arg(0)),
            _ if are_whole => Some(inst.arg(0)),
            _ => return Err(self.refuse("its coordinates are not integers")),
        };
        self.note_pixels(inst);
        let checks = image.map(|image| self.axes(inst, image)).transpose()?.unwrap_or_default();
        self.guarded(checks, |this| {
            this.editor.add(inst.op, inst.ty, inst.id, inst.args);
            Ok(inst.id)
        })
        .map(drop)
    }

    fn note_pixels(&mut self, inst: Inst<'_>) {
        let (code, types) = (self.program.code, &self.program.model.types);
        let sampled = code.def_of(inst.arg(0), Op::SampledImage);
        let image =
            Some(sampled.unwrap_or(inst).arg(0)).filter(|id| self.origins.images.contains_key(id));
        let pixel = self.type_of(if inst.op == Op::ImageWrite { inst.arg(2) } else { inst.id });
        let is_integer = matches!(types[types.lane(pixel)], Type::Int(_));
        let is_nearest = |id| code.def_of(id, Op::ConstantSampler).is_some_and(|it| it.arg(2) == 0);
        let uses = self.kernel.pixels.entry(image.unwrap_or(0)).or_default();
        uses.as_floats |= !is_integer;
        uses.as_integers |= is_integer;
        uses.may_blend_integers |= is_integer && sampled.is_some_and(|it| !is_nearest(it.arg(1)));
    }

    /// Counts the uses of images that are chosen at run time for every image. The host checks an image's
    /// type unless it is used as both, and a driver may crash when it blends floats as integers.
    pub(super) fn settle_pixels(&mut self) -> Checkable<()> {
        let chosen = self.kernel.pixels.remove(&0).unwrap_or_default();
        for &image in self.origins.images.keys() {
            let uses = self.kernel.pixels.entry(image).or_default();
            uses.as_floats |= chosen.as_floats;
            uses.as_integers |= chosen.as_integers;
            if uses.as_floats && (uses.may_blend_integers || chosen.may_blend_integers) {
                return Err(self.refuse("an image is used as floats, and read as integers with a sampler that may be linear"));
            }
        }
        Ok(())
    }

    /// A check of each coordinate, as the `int` that it is given to the driver as.
    fn axes(&mut self, inst: Inst<'_>, image: Id) -> Checkable<Vec<Check>> {
        let types = &self.program.model.types;
        let Type::Image(kind) = types[self.type_of(image)] else {
            return Err(self.refuse("its operand is no image"));
        };
        let (count, given) = (kind.extents().len() as u32, types.lanes(self.type_of(inst.arg(1))));
        let int = self.editor.declare(Op::TypeInt, 0, &[32, 0]);
        let mut ints = |count| match count {
            1 => int,
            _ => self.editor.declare(Op::TypeVector, 0, &[int, count]),
        };
        let (sizes, coordinates) = (ints(count), ints(given));
        let sizes = self.editor.value(Op::ImageQuerySize, sizes, &[image]);
        let coordinates = self.editor.value(Op::SConvert, coordinates, &[inst.arg(1)]);
        let number = self.origins.images.get(&image).map_or(0, |&index| index as u32 + 1);
        let (object, bytes) = (self.constant(number.into()), self.constant(1));
        let action = if inst.op == Op::ImageWrite { Action::Write } else { Action::Read };
        if given < count {
            return Err(self.refuse("it has too few coordinates"));
        }
        let check = |axis| {
            let mut lane = |vector, lanes| match lanes {
                1 => vector,
                _ => self.editor.value(Op::CompositeExtract, int, &[vector, axis]),
            };
            let (at, size) = (lane(coordinates, given), lane(sizes, count));
            let (offset, size) =
                (self.compute(Op::SConvert, &[at]), self.compute(Op::UConvert, &[size]));
            let site = self.site(action);
            let entry = &mut self.kernel.checks.sites[site];
            (entry.object, entry.bytes, entry.axis) = (number, 1, axis + 1);
            Check { site, object, offset, bytes, size, aligned: offset }
        };
        Ok((0..count).map(check).collect())
    }
}
