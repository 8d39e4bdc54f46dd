//! The types of a module's parameters, with the names and offsets of their members.

use std::collections::{HashMap, HashSet};

use spirv::{ExecutionMode, Op};

use crate::model::{Model, Type};
use crate::read::{Code, Id, Inst, string};
use crate::{Module, Result, ValueType};

/// What a host must know to lay out a module's arguments, from [`Module::declarations`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Declarations {
    /// The types that have a size. Each comes after its parts, and is named by its place here.
    pub types: Vec<DeclaredType>,
    /// One for each of [`Module::entry_points`].
    pub kernels: Vec<DeclaredKernel>,
}

/// A type that lies in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeclaredType {
    /// A scalar or a vector.
    Plain(ValueType),
    /// A pointer.
    Address,
    /// An array: the type of its elements, and their number.
    Array(usize, u64),
    /// A struct.
    Struct {
        /// Its debug name.
        name: Option<String>,
        /// Its size in bytes.
        size: u64,
        /// Its members, in order.
        members: Vec<Member>,
    },
    /// A type whose size depends on a specialization constant.
    Specialized,
}

/// A member of a struct.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// Its debug name.
    pub name: Option<String>,
    /// How many bytes after the struct's start it lies.
    pub offset: u64,
    /// Its type.
    pub ty: usize,
}

/// What [`EntryPoint`](crate::EntryPoint) does not say of a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeclaredKernel {
    /// For each parameter, the type of its value or of what it points to, if that has a size.
    pub types: Vec<Option<usize>>,
    /// Whether its required work-group size depends on a specialization constant.
    pub has_specialized_size: bool,
}

impl Module {
    /// Describes the types that its kernels take.
    ///
    /// # Errors
    ///
    /// None that [`parse`](Self::parse) has not found.
    pub fn declarations(&self) -> Result<Declarations> {
        let (code, model) = (&self.code, &Model::new(&self.code, &HashMap::new())?);
        let of = |op| code.globals().filter(move |inst| inst.op == op);
        let names = of(Op::MemberName).map(|it| ((it.arg(0), it.arg(1)), string(it.args_from(2))));
        let mut reader = Reader { code, model, names: names.collect(), places: HashMap::new() };
        let mut types = Vec::new();
        for inst in code.globals().filter(|inst| inst.op.is_type()) {
            if let Some((id, ty)) = reader.read(inst, &types) {
                reader.places.insert(id, types.len());
                types.push(ty);
            }
        }
        let specialized: HashSet<_> = of(Op::ExecutionModeId)
            .filter(|inst| inst.arg(1) == ExecutionMode::LocalSizeId as u32)
            .filter(|inst| inst.args_from(2).iter().any(|&id| reader.is_specialized(id)))
            .map(|inst| inst.arg(0))
            .collect();
        let kernels = of(Op::EntryPoint).map(|entry| {
            let parameters = code.def(entry.arg(1)).into_iter().flat_map(|it| code.parameters(it));
            let types = parameters.map(|parameter| {
                let pointee = code.def_of(parameter.ty, Op::TypePointer).map(|it| it.arg(1));
                reader.places.get(&pointee.unwrap_or(parameter.ty)).copied()
            });
            let has_specialized_size = specialized.contains(&entry.arg(1));
            DeclaredKernel { types: types.collect(), has_specialized_size }
        });
        Ok(Declarations { kernels: kernels.collect(), types })
    }
}

struct Reader<'a> {
    code: &'a Code,
    model: &'a Model,
    /// The names of members, by their struct and their number.
    names: HashMap<(Id, u32), String>,
    /// Where each type is in the list.
    places: HashMap<Id, usize>,
}

impl Reader<'_> {
    fn is_specialized(&self, id: Id) -> bool {
        self.code.def(id).is_some_and(|it| matches!(it.op, Op::SpecConstant | Op::SpecConstantOp))
    }

    /// The id and the type that `inst` declares, if that has a size.
    fn read(&self, inst: Inst<'_>, known: &[DeclaredType]) -> Option<(Id, DeclaredType)> {
        let types = &self.model.types;
        let id = if inst.op == Op::TypeForwardPointer { inst.arg(0) } else { inst.id };
        let (ty, place) = (types.of(id), |id| self.places.get(&id).copied());
        let size = types.layout(ty)?.size;
        let varies = |&id: &Id| place(id).is_some_and(|at| known[at] == DeclaredType::Specialized);
        let declared = match types[ty] {
            Type::Pointer(..) => DeclaredType::Address,
            Type::Array(..) if varies(&inst.arg(0)) || self.is_specialized(inst.arg(1)) => {
                DeclaredType::Specialized
            }
            Type::Array(_, len) => DeclaredType::Array(place(inst.arg(0))?, len),
            Type::Struct { .. } if inst.args.iter().any(varies) => DeclaredType::Specialized,
            Type::Struct { .. } => {
                let members = inst.args.iter().zip(0..).map(|(&member, index)| {
                    let name = self.names.get(&(id, index)).filter(|it| !it.is_empty()).cloned();
                    let offset = types.offset(ty, index.into())? as u64;
                    Some(Member { name, offset, ty: place(member)? })
                });
                let name = self.model.decorations.name(self.code, id);
                DeclaredType::Struct { name, size, members: members.collect::<Option<_>>()? }
            }
            _ => DeclaredType::Plain(ValueType::new(types, ty)?),
        };
        Some((id, declared))
    }
}
