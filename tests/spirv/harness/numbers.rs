//! OpenCL C's scalar and vector types, and seeded values of them.

use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use half::f16;

pub fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// A SplitMix64 generator.
pub struct Random(pub u64);

impl Random {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.bits() % limit as u64) as usize
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// A number between `low` and `high`. Half of them are multiples of a quarter, to make ties.
    fn between(&mut self, low: f64, high: f64) -> f64 {
        let value = low + (high - low) * (self.bits() >> 11) as f64 / (1u64 << 53) as f64;
        if self.below(2) == 0 { value } else { (value * 4.0).ceil() / 4.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Signed,
    Unsigned,
    Float,
}

/// Which values an input takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Domain {
    /// Edge values, mixed with numbers of every magnitude.
    Any,
    /// From -100 to 100.
    Plain,
    /// Above 0, up to 126.
    Positive,
    /// Above 0, up to 1.
    Unit,
    Zero,
}

impl Domain {
    pub fn parse(name: &str) -> Option<Self> {
        Some(match name {
            "plain" => Self::Plain,
            "positive" => Self::Positive,
            "unit" => Self::Unit,
            "zero" => Self::Zero,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub kind: Kind,
    /// Of one lane, in bytes.
    pub size: usize,
    pub lanes: usize,
}

pub const SCALARS: [(&str, Kind, usize); 11] = [
    ("char", Kind::Signed, 1),
    ("uchar", Kind::Unsigned, 1),
    ("short", Kind::Signed, 2),
    ("ushort", Kind::Unsigned, 2),
    ("int", Kind::Signed, 4),
    ("uint", Kind::Unsigned, 4),
    ("long", Kind::Signed, 8),
    ("ulong", Kind::Unsigned, 8),
    ("float", Kind::Float, 4),
    ("double", Kind::Float, 8),
    ("half", Kind::Float, 2),
];

/// How many of a type's edge values are tried in every pairing.
pub const PAIRED: usize = 20;

impl Type {
    pub const BYTE: Self = Self { kind: Kind::Unsigned, size: 1, lanes: 1 };

    pub fn parse(text: &str) -> Self {
        let (name, lanes) = text.split_at(text.trim_end_matches(char::is_numeric).len());
        let found = SCALARS.iter().find(|scalar| scalar.0 == name);
        let &(_, kind, size) = found.unwrap_or_else(|| panic!("{text:?} is not a type"));
        Self { kind, size, lanes: lanes.parse().unwrap_or(1) }
    }

    pub fn with_lanes(self, lanes: usize) -> Self {
        Self { lanes, ..self }
    }

    pub fn with_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// The lanes that it takes in memory.
    pub fn stride(self) -> usize {
        self.lanes.next_power_of_two()
    }

    pub fn bytes(self) -> usize {
        self.stride() * self.size
    }

    pub fn encode(self, value: f64) -> u64 {
        match (self.kind, self.size) {
            (Kind::Float, 2) => f16::from_f64(value).to_bits().into(),
            (Kind::Float, 4) => (value as f32).to_bits().into(),
            (Kind::Float, _) => value.to_bits(),
            _ => value as i64 as u64,
        }
    }

    /// The value of a floating-point lane.
    pub fn decode(self, bits: u64) -> f64 {
        match self.size {
            2 => f16::from_bits(bits as u16).into(),
            4 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    pub fn sign_bit(self) -> u64 {
        1 << (8 * self.size - 1)
    }

    /// The bits of the smallest normal number.
    fn smallest(self) -> u64 {
        self.encode(2.0) - self.encode(1.0)
    }

    pub fn is_subnormal(self, bits: u64) -> bool {
        self.kind == Kind::Float && (1..self.smallest()).contains(&(bits & (self.sign_bit() - 1)))
    }

    /// Edge values as bits, the [`PAIRED`] most telling ones first.
    pub fn edges(self) -> Vec<u64> {
        let sign = self.sign_bit();
        if self.kind != Kind::Float {
            let width = 8 * self.size as u64;
            let mut edges = vec![sign, sign + 1, sign - 1, sign - 2, sign / 2, width - 1, width];
            edges.extend([0, 1, 2, 3, 7, 100, -1, -2, -7, -100].map(|value: i64| value as u64));
            edges.extend([0x5555_5555_5555_5555, 0x0123_4567_89ab_cdef, 0xffff_ffff_0000_ff00]);
            for power in [7, 8, 11, 15, 16, 24, 31, 32, 53].map(|exponent| 1u64 << exponent) {
                edges.extend([power - 1, power, power + 1, power.wrapping_neg(), !power]);
            }
            return edges;
        }
        let (infinity, one) = (self.encode(f64::INFINITY), self.encode(1.0));
        let mut edges = vec![infinity, infinity | sign, infinity - 1, (infinity - 1) | sign];
        edges.extend([self.smallest(), 1, one - 1, self.encode(f64::NAN)]);
        let plain = [0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 2.0, 2.5, -3.0, 0.1, -7.3, 1000.0];
        edges.extend(plain.map(|value| self.encode(value)));
        for power in [7, 8, 15, 16, 23, 31, 32, 63, 64].map(|exponent| 2f64.powi(exponent)) {
            edges.extend([power, power - 0.5, -power, -power - 1.0].map(|it| self.encode(it)));
            edges.push(self.encode(power) - 1);
        }
        edges.extend([(self.smallest() - 1) | sign, one + 1, self.encode(0.5) - 1]);
        edges
    }

    /// `count` lanes, as bits.
    pub fn values(self, domain: Domain, count: usize, random: &mut Random) -> Vec<u64> {
        let edges = self.edges();
        let float = self.kind == Kind::Float;
        let mut value = || match (domain, random.below(3)) {
            (Domain::Zero, _) => 0,
            (Domain::Unit, _) => self.encode(random.between(0.01, 1.0)),
            (Domain::Positive, _) if float => self.encode(random.between(0.01, 126.0)),
            (Domain::Positive, _) => self.encode(random.between(1.0, 126.0)),
            (Domain::Plain, _) => self.encode(random.between(-100.0, 100.0)),
            (Domain::Any, 0) => random.pick(&edges),
            (Domain::Any, 1) if float => self.encode(random.between(-4.0, 4.0)),
            (Domain::Any, 1) => (random.bits() as i64 >> random.below(64)) as u64,
            // Decoding makes a signalling NaN quiet; OpenCL leaves those undefined.
            _ if float => self.encode(self.decode(random.bits()) + 0.0),
            _ => random.bits(),
        };
        (0..count).map(|_| value()).collect()
    }

    pub fn pack(self, lanes: &[u64]) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(lanes.len() * self.size);
        lanes.iter().for_each(|lane| bytes.extend_from_slice(&lane.to_le_bytes()[..self.size]));
        bytes
    }

    pub fn unpack(self, bytes: &[u8]) -> Vec<u64> {
        let lane = |bytes: &[u8]| bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        bytes.chunks(self.size).map(lane).collect()
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scalar = SCALARS.iter().find(|it| (it.1, it.2) == (self.kind, self.size));
        f.write_str(scalar.expect("a type of OpenCL C").0)?;
        if self.lanes > 1 { write!(f, "{}", self.lanes) } else { Ok(()) }
    }
}
