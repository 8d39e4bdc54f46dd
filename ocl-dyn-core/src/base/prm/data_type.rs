//! The scalar and vector types of OpenCL C, as values.

use std::fmt;

/// A scalar type of OpenCL C.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ScalarType {
    /// `char`: signed, 8 bits.
    Char,
    /// `uchar`: unsigned, 8 bits.
    Uchar,
    /// `short`: signed, 16 bits.
    Short,
    /// `ushort`: unsigned, 16 bits.
    Ushort,
    /// `int`: signed, 32 bits.
    Int,
    /// `uint`: unsigned, 32 bits.
    Uint,
    /// `long`: signed, 64 bits.
    Long,
    /// `ulong`: unsigned, 64 bits.
    Ulong,
    /// `half`: floating point, 16 bits.
    Half,
    /// `float`: floating point, 32 bits.
    Float,
    /// `double`: floating point, 64 bits.
    Double,
}

/// Each type with its name and size, in the order of the discriminants.
const SCALARS: [(ScalarType, &str, usize); 11] = [
    (ScalarType::Char, "char", 1),
    (ScalarType::Uchar, "uchar", 1),
    (ScalarType::Short, "short", 2),
    (ScalarType::Ushort, "ushort", 2),
    (ScalarType::Int, "int", 4),
    (ScalarType::Uint, "uint", 4),
    (ScalarType::Long, "long", 8),
    (ScalarType::Ulong, "ulong", 8),
    (ScalarType::Half, "half", 2),
    (ScalarType::Float, "float", 4),
    (ScalarType::Double, "double", 8),
];

impl ScalarType {
    /// The name in OpenCL C.
    pub const fn name(self) -> &'static str {
        SCALARS[self as usize].1
    }

    /// The size in bytes.
    pub const fn size(self) -> usize {
        SCALARS[self as usize].2
    }

    /// Whether this is `half`, `float` or `double`.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::Half | Self::Float | Self::Double)
    }
}

impl fmt::Display for ScalarType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A scalar or vector type of OpenCL C, such as `int` or `float4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DataType {
    /// The type of one lane.
    pub scalar: ScalarType,
    /// 1 for a scalar; 2, 3, 4, 8 or 16 for a vector.
    pub lanes: u8,
}

impl DataType {
    /// The type with `lanes` lanes of `scalar`.
    pub const fn new(scalar: ScalarType, lanes: u8) -> Self {
        Self { scalar, lanes }
    }

    /// The unsigned integer of `size` bytes.
    pub(crate) fn unsigned(size: usize) -> Option<Self> {
        use ScalarType::{Uchar, Uint, Ulong, Ushort};
        let scalar = [Uchar, Ushort, Uint, Ulong].into_iter().find(|it| it.size() == size)?;
        Some(Self::new(scalar, 1))
    }

    /// Reads a whole type name, such as `uint4` or `unsigned int`. Any other name, as of a struct
    /// or a typedef, gives `None`.
    pub fn parse(name: &str) -> Option<Self> {
        let name = name.trim();
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let lanes = match &name[stem.len()..] {
            "" => 1,
            digits @ ("2" | "3" | "4" | "8" | "16") => digits.parse().ok()?,
            _ => return None,
        };
        let stem = match stem {
            "signed char" => "char",
            "unsigned char" => "uchar",
            "unsigned short" => "ushort",
            "unsigned int" | "unsigned" => "uint",
            "unsigned long" => "ulong",
            other => other,
        };
        let &(scalar, ..) = SCALARS.iter().find(|row| row.1 == stem)?;
        Some(Self { scalar, lanes })
    }

    /// The size in bytes, which is also the alignment on the device. Three lanes take the room of
    /// four.
    pub const fn size(self) -> usize {
        self.scalar.size() * (self.lanes as usize).next_power_of_two()
    }
}

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lanes {
            1 => self.scalar.fmt(f),
            lanes => write!(f, "{}{lanes}", self.scalar),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_round_trips() {
        for (scalar, ..) in SCALARS {
            for lanes in [1, 2, 3, 4, 8, 16] {
                let ty = DataType { scalar, lanes };
                assert_eq!(DataType::parse(&ty.to_string()), Some(ty));
            }
        }
        assert_eq!(DataType::parse("unsigned int"), DataType::parse("uint"));
        assert_eq!(DataType::parse("double3").map(DataType::size), Some(32));
    }

    #[test]
    fn names_are_compared_whole() {
        for name in ["", "4", "point", "int1", "int32", "int04", "float*", "int_t", "é4"] {
            assert_eq!(DataType::parse(name), None, "{name}");
        }
    }
}
