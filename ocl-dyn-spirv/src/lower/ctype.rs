//! The C names of SPIR-V types.
//!
//! SPIR-V may read any memory as any type, and C may not. So every type that is reached through a
//! pointer has the attribute `may_alias`.

use spirv::{AccessQualifier, Dim, StorageClass};

use super::number::Num;
use super::writer::Writer;
use crate::Result;
use crate::model::{Image, Layout, Ty, Type};
use crate::read::Id;

/// The nesting that SPIR-V asks every consumer to take. Compilers recurse over types, as we do.
const MAX_DEPTH: u32 = 255;

pub(super) const GENERIC: &str = "__opencl_c_generic_address_space";

impl Writer<'_> {
    /// The integer type as wide as a pointer.
    pub fn size_type(&self) -> Num {
        Num::int(self.model.address_bits)
    }

    pub fn layout(&self, ty: Ty) -> Result<Layout> {
        match self.model.types.layout(ty) {
            Some(layout) if layout.depth > MAX_DEPTH => {
                Err(self.refuse(format!("a type is nested more than {MAX_DEPTH} deep")))
            }
            Some(layout) if layout.size < 1 << 48 => Ok(layout),
            _ => Err(self.refuse("a type has no size, or is too large")),
        }
    }

    /// A scalar or vector type, which may be wider than 64 bits. The value of an image, a sampler
    /// or an event is a number that only tells it from others.
    pub fn any_num(&mut self, ty: Ty) -> Result<Num> {
        let types = &self.model.types;
        let lane = match types[types.lane(ty)] {
            Type::Bool => Num::int(1),
            Type::Int(bits) => Num::int(bits),
            Type::Float(bits) => Num::float(bits),
            Type::Image(_) | Type::Sampler | Type::Event => self.size_type(),
            Type::Other(op) => return Err(self.refuse(format!("this Op{op:?} is not supported"))),
            _ => return Err(self.refuse("an operand is not a number or a vector of numbers")),
        };
        if lane == Num::float(64) {
            self.need_extension("cl_khr_fp64")?;
        }
        match types.lanes(ty) {
            1 => Ok(lane),
            lanes @ (2 | 3 | 4 | 8 | 16) if !lane.is_wide() => Ok(lane.with_lanes(lanes)),
            lanes => {
                Err(self.refuse(format!("there is no vector of {lanes} x {} bits", lane.bits)))
            }
        }
    }

    /// A scalar or vector type that C can compute with.
    pub fn num(&mut self, ty: Ty) -> Result<Num> {
        let num = self.any_num(ty)?;
        if num.is_wide() {
            return Err(self.refuse(format!("it is not supported for {}-bit integers", num.bits)));
        }
        Ok(num)
    }

    /// The current instruction's result type.
    pub fn result_num(&mut self) -> Result<Num> {
        self.num(self.model.types.of(self.inst.ty))
    }

    pub fn is_aggregate(&self, ty: Ty) -> bool {
        matches!(self.model.types[ty], Type::Array(..) | Type::Struct { .. })
    }

    /// The address space qualifier of a class that [`Spaces`](crate::analysis::spaces::Spaces) resolved.
    pub fn space(&mut self, class: StorageClass) -> Result<&'static str> {
        use StorageClass::*;
        Ok(match class {
            CrossWorkgroup | DeviceOnlyALTERA | HostOnlyALTERA => "global",
            UniformConstant => "constant",
            Workgroup => "local",
            Function | Private | Input => "private",
            Generic if self.has_tags && self.model.address_bits == 64 => "global",
            Generic if self.has_tags => {
                return Err(self.refuse(format!("the device lacks {GENERIC}")));
            }
            Generic => {
                self.need_feature(GENERIC)?;
                "__generic"
            }
            _ => return Err(self.refuse(format!("OpenCL C has no {class:?} storage class"))),
        })
    }

    /// The type of the value `id`, or of what the function or slot `id` yields, which is `ty`.
    pub fn value_type(&mut self, id: Id, ty: Ty) -> Result<String> {
        match self.model.types[ty] {
            Type::Pointer(class, to) => self.pointer_type(self.spaces.resolve(class, id), to),
            _ => self.member_type(ty),
        }
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Ty) -> Result<String> {
        if let Some(known) = self.file.pointer_names.get(&(class, pointee)) {
            return Ok(known.clone());
        }
        let name = format!("{} {}*", self.space(class)?, self.memory_type(pointee)?);
        self.file.pointer_names.insert((class, pointee), name.clone());
        Ok(name)
    }

    /// The type of a variable, or of what a pointer points to.
    pub fn memory_type(&mut self, ty: Ty) -> Result<String> {
        let name = self.member_type(ty)?;
        Ok(if ty == Ty::VOID || name.starts_with("spv_") { name } else { self.alias(&name, None) })
    }

    /// The C type `name` as one that may alias, with its own alignment unless another is given.
    pub fn alias(&mut self, name: &str, align: Option<u64>) -> String {
        let (suffix, attribute) = match align {
            Some(align) => (format!("_align{align}"), format!(", aligned({align})")),
            None => Default::default(),
        };
        self.declare(format!("spv_{}{suffix}", name.trim_start_matches("spv_")), |alias| {
            format!("typedef {name} __attribute__((may_alias{attribute})) {alias};")
        })
    }

    /// The type of a struct's member.
    pub fn member_type(&mut self, ty: Ty) -> Result<String> {
        if let Some(known) = self.file.type_names.get(ty.0) {
            return Ok(known.clone());
        }
        let name = match self.model.types[ty] {
            Type::Void => "void".into(),
            Type::Pointer(..) | Type::Array(..) | Type::Struct { .. } => self.record(ty)?,
            _ => self.any_num(ty)?.to_string(),
        };
        Ok(self.file.type_names.or_insert(ty.0, name).clone())
    }

    /// A struct of `size` bytes whose alignment is at most `align`.
    pub fn bytes_type(&mut self, size: u64, align: u64) -> String {
        let unit = 1 << (size | align | 16).trailing_zeros();
        let element = Num::aligned_to(unit);
        self.declare(format!("spv_bytes{size}_{unit}"), |name| {
            let member = format!("{element} e[{}]", size / unit);
            format!("typedef struct __attribute__((may_alias)) {{ {member}; }} {name};")
        })
    }

    /// The type of a parameter that takes an image or a sampler, if `ty` is one.
    pub fn handle_type(&mut self, ty: Ty) -> Result<Option<String>> {
        Ok(match self.model.types[ty] {
            Type::Image(image) => Some(self.image_type(image)?),
            Type::Sampler => Some("sampler_t".into()),
            _ => None,
        })
    }

    fn image_type(&mut self, image: Image) -> Result<String> {
        if !matches!(image.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::DimBuffer) {
            return Err(self.refuse(format!("OpenCL C has no {:?} image", image.dim)));
        }
        let writes_3d = image.dim == Dim::Dim3D && image.access != AccessQualifier::ReadOnly;
        for (is_needed, extension) in [
            (image.depth, "cl_khr_depth_images"),
            (image.multisampled, "cl_khr_gl_msaa_sharing"),
            (writes_3d, "cl_khr_3d_image_writes"),
        ] {
            if is_needed {
                self.need_extension(extension)?;
            }
        }
        let access = match image.access {
            AccessQualifier::ReadOnly => "read_only",
            AccessQualifier::WriteOnly => "write_only",
            AccessQualifier::ReadWrite => {
                self.need_feature("__opencl_c_read_write_images")?;
                "read_write"
            }
        };
        Ok(format!("{access} {}", image.name()))
    }
}
