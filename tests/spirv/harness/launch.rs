//! The notation for launches: `KERNEL GLOBAL/LOCAL[+OFFSET] ARGUMENT...`, with sizes such as `8x4`.
//!
//! | Argument | Meaning |
//! |---|---|
//! | `float4[64]` | A buffer of seeded values. |
//! | `image2d:float`, `image2d[64x64]:float` | An image; 8 by 4 by 3 unless a size is given. |
//! | `int2`, `struct[12]` | A seeded value; a struct of so many bytes. |
//! | `int=7`, `int[2]=7,8` | A given value or buffer. |
//! | `local[128]`, `sampler` | So many bytes of local memory; a sampler. |
//! | `sums@uint[64]`, `sums@` | Memory that later launches use again; such a use. |
//!
//! A [`Domain`] and a [`Tolerance`] may follow, as in `float[64]:plain:ulps=3`.

use super::case::{Argument, Check, Launch, Memory, Shape, Trial};
use super::compare::{Rule, Tolerance};
use super::numbers::{Domain, Kind, Random, Type, hash};

/// Large inputs repeat after this many lanes.
const PERIOD: usize = 65521;

impl Trial {
    /// A trial of one launch, named after its kernel.
    pub fn of(launch: &str) -> Self {
        let mut trial = Self::default();
        trial.launch(launch);
        trial
    }

    pub fn launch(&mut self, text: &str) {
        let mut words = text.split_whitespace();
        let (kernel, work) = (words.next().unwrap(), words.next().unwrap());
        if self.name.is_empty() {
            self.name = kernel.into();
        }
        let (work, offset) = split(work, '+');
        let (global, local) = work.split_once('/').unwrap();
        let arguments = words.enumerate().map(|(at, word)| self.argument(at, word)).collect();
        self.launches.push(Launch {
            kernel: kernel.into(),
            global: sizes(global),
            local: sizes(local),
            offset: offset.map(sizes),
            arguments,
        });
    }

    fn argument(&mut self, position: usize, text: &str) -> Argument {
        let (label, text) = text.split_once('@').unwrap_or(("", text));
        if text.is_empty() {
            return Argument::Memory(self.memory.iter().position(|it| it.label == label).unwrap());
        }
        let mut fields = text.split(':');
        let (head, given) = split(fields.next().unwrap(), '=');
        let (name, size) = split(head.trim_end_matches(']'), '[');
        let size = size.map(sizes);
        let image = name.starts_with("image").then(|| Shape {
            kind: name.into(),
            channel: Type::parse(fields.next().unwrap()),
            size: image_size(name, size.as_deref()),
        });
        let (element, count) = match (name, &image) {
            ("sampler", _) => return Argument::Sampler,
            ("local", _) => return Argument::Local(size.unwrap()[0]),
            (_, Some(shape)) => (shape.channel.with_lanes(4), shape.size.iter().product()),
            ("struct", _) => (Type::BYTE, size.as_ref().unwrap()[0]),
            _ => (Type::parse(name), size.as_ref().map_or(1, |size| size[0])),
        };
        let float_image = image.is_some() && element.kind == Kind::Float;
        let mut domain = if float_image { Domain::Plain } else { Domain::Any };
        let mut tolerance = Tolerance::Exact;
        for field in fields {
            match Domain::parse(field) {
                Some(named) => domain = named,
                None => tolerance = Tolerance::parse(field),
            }
        }

        let lanes = count * element.stride();
        let values = match given {
            Some(list) => list.split(',').map(|number| literal(element, number)).collect(),
            None => {
                let mut random = Random(hash((position, self.launches.len())));
                element.values(domain, lanes.min(PERIOD), &mut random)
            }
        };
        let mut bytes = element.pack(&values).repeat(lanes.div_ceil(values.len()));
        bytes.truncate(lanes * element.size);
        if image.is_none() && (size.is_none() || name == "struct") {
            return Argument::Value(bytes);
        }
        let (memory, rule) = (self.memory.len(), Rule::new(element, tolerance));
        self.checks.push(Check { name: self.name.clone(), memory, range: 0..bytes.len(), rule });
        self.memory.push(Memory { label: label.into(), bytes, image });
        Argument::Memory(memory)
    }
}

/// The bits of a number as written.
pub fn literal(ty: Type, text: &str) -> u64 {
    match ty.kind {
        Kind::Float => ty.encode(text.parse().unwrap()),
        _ => text.parse::<i128>().unwrap() as u64,
    }
}

fn image_size(kind: &str, given: Option<&[usize]>) -> [usize; 3] {
    match (kind, given) {
        (_, Some(size)) => [0, 1, 2].map(|axis| *size.get(axis).unwrap_or(&1)),
        ("image1d" | "image1d_buffer", _) => [8, 1, 1],
        ("image1d_array", _) => [8, 3, 1],
        ("image2d", _) => [8, 4, 1],
        _ => [8, 4, 3],
    }
}

fn split(text: &str, at: char) -> (&str, Option<&str>) {
    text.split_once(at).map_or((text, None), |(head, tail)| (head, Some(tail)))
}

fn sizes(text: &str) -> Vec<usize> {
    text.split('x').map(|size| size.parse().unwrap()).collect()
}
