//! A kernel's description as the bytes that a program container keeps.
//!
//! Each number is 8 bytes, with the lowest first. A list has its length before it. A struct is its
//! fields in order, and an enum the number of its variant. Any change needs a new container version.

use crate::*;

trait Stored: Sized {
    fn write(&self, out: &mut Vec<u8>);
    fn read(from: &mut &[u8]) -> Option<Self>;
}

macro_rules! numbers {
    ($($Number:ty),*) => {$(
        impl Stored for $Number {
            fn write(&self, out: &mut Vec<u8>) {
                out.extend(u64::from(*self).to_le_bytes());
            }

            fn read(from: &mut &[u8]) -> Option<Self> {
                let number = from.split_off(..8)?.try_into().ok()?;
                u64::from_le_bytes(number).try_into().ok()
            }
        }
    )*};
}

macro_rules! enums {
    ($($Enum:ty: $($variant:expr),*;)*) => {$(
        impl Stored for $Enum {
            fn write(&self, out: &mut Vec<u8>) {
                ([$($variant),*].iter().take_while(|it| *it != self).count() as u64).write(out);
            }

            fn read(from: &mut &[u8]) -> Option<Self> {
                [$($variant),*].get(usize::from(u8::read(from)?)).copied()
            }
        }
    )*};
}

macro_rules! structs {
    ($($Struct:ident: $($field:ident)*;)*) => {$(
        impl Stored for $Struct {
            fn write(&self, out: &mut Vec<u8>) {
                $(self.$field.write(out);)*
            }

            fn read(from: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Stored::read(from)?),* })
            }
        }
    )*};
}

use Operation::*;

numbers!(u8, u32, u64);

enums! {
    bool: false, true;
    Status: Status::Proved, Status::ProvedAtLaunch, Status::Checked;
    Action: Action::Read, Action::Write, Action::WriteConstant, Action::Wait, Action::Unreachable;
    Operation: Any, Constant, Work, Operation::Argument, Loop, Join, Meet, Below, Above, Apart,
        EndingIn, Resize, Add, Subtract, Excess, Multiply, Divide, Remainder, ShiftLeft, ShiftRight,
        And, Mix, Least, Most;
}

type LaunchArgument = crate::Argument;

structs! {
    KernelChecks: name params variants proof arguments sites objects files private_bytes local_bytes;
    Param: is_written is_constant is_alone has_floats has_integers align;
    Variant: name sizes takes_regions may_fault;
    LaunchArgument: param offset bytes;
    Site: action status object bytes align axis file line;
    Object: name element;
    Proof: nodes claims;
    Node: operation bits signed inputs;
}

impl<T: Stored> Stored for Vec<T> {
    fn write(&self, out: &mut Vec<u8>) {
        (self.len() as u64).write(out);
        self.iter().for_each(|item| item.write(out));
    }

    /// Every item takes some bytes, so a wild length soon fails.
    fn read(from: &mut &[u8]) -> Option<Self> {
        (0..u64::read(from)?).map(|_| T::read(from)).collect()
    }
}

impl<const N: usize> Stored for [u32; N] {
    fn write(&self, out: &mut Vec<u8>) {
        self.to_vec().write(out);
    }

    fn read(from: &mut &[u8]) -> Option<Self> {
        Vec::read(from)?.try_into().ok()
    }
}

/// Its length, and then its UTF-8.
impl Stored for String {
    fn write(&self, out: &mut Vec<u8>) {
        (self.len() as u64).write(out);
        out.extend(self.bytes());
    }

    fn read(from: &mut &[u8]) -> Option<Self> {
        let length = u64::read(from)?.try_into().ok()?;
        String::from_utf8(from.split_off(..length)?.to_vec()).ok()
    }
}

/// The number of its variant, and then its nodes.
impl Stored for Claim {
    fn write(&self, out: &mut Vec<u8>) {
        let number: u8 = match self {
            Self::Inside(_) => 0,
            Self::Aligned(_) => 1,
            Self::Exact(_) => 2,
            Self::Advances(_) => 3,
        };
        number.write(out);
        { *self }.nodes().to_vec().write(out);
    }

    fn read(from: &mut &[u8]) -> Option<Self> {
        match u8::read(from)? {
            0 => Stored::read(from).map(Self::Inside),
            1 => Stored::read(from).map(Self::Aligned),
            2 => Stored::read(from).map(Self::Exact),
            3 => Stored::read(from).map(Self::Advances),
            _ => None,
        }
    }
}

impl KernelChecks {
    /// The description as bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        self.write(&mut out);
        out
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. `None` if the bytes describe no kernel.
    pub fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        Self::read(&mut bytes).filter(|checks| bytes.is_empty() && checks.is_consistent())
    }

    /// Whether each number in it stands for something that it has.
    fn is_consistent(&self) -> bool {
        let Proof { nodes, claims } = &self.proof;
        let exist = |list: &[u32], count: usize| list.iter().all(|&it| (it as usize) < count);
        let is_sound = |node: &Node| {
            (1..=64).contains(&node.bits)
                && exist(&node.inputs[..node.arity()], nodes.len())
                && match node.operation {
                    Work => node.inputs[0] <= WorkValue::Offset as u32 && node.inputs[1] < 3,
                    Operation::Argument => exist(&node.inputs[..1], self.arguments.len()),
                    _ => true,
                }
        };
        (1..=2).contains(&self.variants.len())
            && self.variants.iter().all(|variant| exist(&variant.sizes, self.params.len()))
            && self
                .arguments
                .iter()
                .all(|it| exist(&[it.param], self.params.len()) && it.bytes <= 8)
            && nodes.iter().all(is_sound)
            && claims.iter().all(|&claim| exist({ claim }.nodes(), nodes.len()))
    }
}
