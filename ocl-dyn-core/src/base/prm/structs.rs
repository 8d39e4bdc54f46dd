//! Structs that are defined once, for both the host and the device.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::lane::Lane;
use super::{OclPrm, Vector};

/// Defines a struct that has the same layout on the host and on the device, or does not compile.
///
/// The struct is `repr(C)`, and gets `Clone`, `Copy`, `Debug`, `PartialEq`, `Default` (all zeros),
/// [`OclPrm`] and [`OclStruct`], which yields its OpenCL C `typedef`. A field is a scalar, a vector,
/// another such struct, or an array of any of these.
///
/// ```
/// #![forbid(unsafe_code)]
/// use ocl_dyn::prm::Float3;
/// use ocl_dyn::{OclStruct, ocl_struct};
///
/// ocl_struct! {
///     /// A body in space.
///     pub struct Body {
///         pub position: Float3,
///         pub mass: f32,
///         pub neighbours: [u32; 3],
///     }
/// }
///
/// assert!(Body::typedef().contains("float3 position;\n    float mass;\n    uint neighbours[3];"));
/// ```
///
/// On the device a scalar or vector is aligned to its size, and a struct to its widest field. Gaps
/// must be spelled out as fields, so that no uninitialised byte is ever copied. The compiler names
/// the field and the remedy:
///
/// ```compile_fail,E0080
/// # use ocl_dyn::{ocl_struct, prm::Float3};
/// // `Body::position` is at byte 4, but the device aligns it to 16: put wider fields first, or add
/// // a field of type `[u8; 12]` before it
/// ocl_struct! { struct Body { mass: f32, position: Float3 } }
/// ```
///
/// So does a gap at the end, which would put the elements of an array at different places:
///
/// ```compile_fail,E0080
/// # use ocl_dyn::{ocl_struct, prm::Float3};
/// ocl_struct! { struct Body { position: Float3, mass: f32 } }
/// ```
///
/// A field cannot have a type for which the device could produce an invalid value:
///
/// ```compile_fail,E0277
/// # use ocl_dyn::ocl_struct;
/// ocl_struct! { struct Switch { on: bool } }
/// ```
///
/// Nor one whose width depends on the host:
///
/// ```compile_fail,E0277
/// # use ocl_dyn::ocl_struct;
/// ocl_struct! { struct Cursor { index: usize } }
/// ```
///
/// A struct inside another has the alignment of its widest field:
///
/// ```compile_fail,E0080
/// # use ocl_dyn::{ocl_struct, prm::Float4};
/// ocl_struct! {
///     struct Colour { rgba: Float4 }
///     struct Light { power: [f32; 2], colour: Colour, reach: [f32; 2] }
/// }
/// ```
///
/// And the definition must be valid OpenCL C, with no keyword for a name and no empty array:
///
/// ```compile_fail,E0080
/// # use ocl_dyn::ocl_struct;
/// ocl_struct! { struct Position { local: u32 } }
/// ```
///
/// ```compile_fail,E0080
/// # use ocl_dyn::ocl_struct;
/// ocl_struct! { struct List { len: u32, items: [u32; 0] } }
/// ```
#[macro_export]
macro_rules! ocl_struct {
    ($(
        $(#[$meta:meta])*
        $vis:vis struct $name:ident {
            $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $ty:ty),+ $(,)?
        }
    )+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[repr(C)]
        $(#[$meta])*
        $vis struct $name {
            $($(#[$field_meta])* $field_vis $field: $ty,)+
        }

        impl ::core::default::Default for $name {
            fn default() -> Self {
                <Self as $crate::OclField>::ZEROED
            }
        }

        // SAFETY: each field is an `OclField`, so it has no padding and no invalid value, and the
        // evaluation of `DEVICE_ALIGN` below fails if there is padding between or after them.
        unsafe impl $crate::OclPrm for $name {
            const STRUCT_NAME: ::core::option::Option<&'static str> =
                ::core::option::Option::Some(::core::stringify!($name));
            const ELEMENT_ALIGN: usize = <Self as $crate::OclField>::DEVICE_ALIGN;
        }

        // SAFETY: as above.
        unsafe impl $crate::OclField for $name {
            const ZEROED: Self = Self { $($field: <$ty as $crate::OclField>::ZEROED,)+ };
            const DEVICE_ALIGN: usize = $crate::internal::FieldLayout::check_struct(
                ::core::stringify!($name),
                ::core::mem::size_of::<Self>(),
                &[$($crate::internal::FieldLayout {
                    name: ::core::stringify!($field),
                    size: ::core::mem::size_of::<$ty>(),
                    device_align: <$ty as $crate::OclField>::DEVICE_ALIGN,
                },)+],
            );

            fn declare(declarator: &str, typedefs: &mut $crate::internal::Typedefs) -> ::std::string::String {
                let fields = [$(
                    <$ty as $crate::OclField>::declare(::core::stringify!($field), typedefs),
                )+];
                typedefs.declare_struct(::core::stringify!($name), &fields, declarator)
            }
        }

        impl $crate::OclStruct for $name {}

        const _: usize = <$name as $crate::OclField>::DEVICE_ALIGN;
    )+};
}

/// A type that can be a field in [`ocl_struct!`](crate::ocl_struct).
///
/// # Safety
///
/// As for [`OclPrm`]. It is implemented by this crate and by that macro, not by hand.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of a struct that is shared with a device",
    note = "use a number of fixed width, a vector, an `ocl_struct!` or an array of these"
)]
pub unsafe trait OclField: Copy {
    /// The value whose bits are all zero.
    const ZEROED: Self;

    /// The alignment in bytes on the device.
    const DEVICE_ALIGN: usize;

    /// The C declaration of `declarator` with this type. Adds the structs that it needs.
    fn declare(declarator: &str, typedefs: &mut Typedefs) -> String;
}

/// A struct defined with [`ocl_struct!`](crate::ocl_struct).
pub trait OclStruct: OclPrm + OclField {
    /// The OpenCL C definition of this struct, after those of the structs inside it. Put it in
    /// front of a program's source. Each definition is guarded, so one may appear several times.
    fn typedef() -> String {
        let mut typedefs = Typedefs(Vec::new());
        Self::declare("", &mut typedefs);
        typedefs.0.concat()
    }
}

/// The definitions collected so far, inner structs first.
#[derive(Debug)]
pub struct Typedefs(Vec<String>);

impl Typedefs {
    /// Defines the struct `name`, and declares `declarator` with it.
    pub fn declare_struct(&mut self, name: &str, fields: &[String], declarator: &str) -> String {
        // Raw identifiers lose their prefix; `#` occurs nowhere else.
        let name = name.replace("r#", "");
        let body = format!("    {};\n", fields.join(";\n    ")).replace("r#", "");
        // With the fields in the guard, two different structs of one name are a build error
        // instead of one silently standing for both.
        let mut hasher = DefaultHasher::new();
        body.hash(&mut hasher);
        let guard = format!("OCL_STRUCT_{name}_{:08X}", hasher.finish() as u32);
        let definition = format!(
            "#ifndef {guard}\n#define {guard}\ntypedef struct {name} {{\n{body}}} {name};\n#endif\n"
        );
        if !self.0.contains(&definition) {
            self.0.push(definition);
        }
        format!("{name} {declarator}")
    }
}

// SAFETY: `Lane` requires `OclPrm`.
unsafe impl<T: Lane> OclField for T {
    const ZEROED: Self = T::ZERO;
    const DEVICE_ALIGN: usize = T::SCALAR.size();

    fn declare(declarator: &str, _: &mut Typedefs) -> String {
        format!("{} {declarator}", T::SCALAR)
    }
}

// SAFETY: a vector is `OclPrm`.
unsafe impl<T: Lane, const N: usize, const ROOM: usize> OclField for Vector<T, N, ROOM> {
    const ZEROED: Self = Self::zero();
    const DEVICE_ALIGN: usize = Self::TYPE.size();

    fn declare(declarator: &str, _: &mut Typedefs) -> String {
        format!("{} {declarator}", Self::TYPE)
    }
}

// SAFETY: an array adds no padding and no invalid value to its elements.
unsafe impl<T: OclField, const N: usize> OclField for [T; N] {
    const ZEROED: Self = [T::ZEROED; N];
    const DEVICE_ALIGN: usize = T::DEVICE_ALIGN;

    fn declare(declarator: &str, typedefs: &mut Typedefs) -> String {
        T::declare(&format!("{declarator}[{N}]"), typedefs)
    }
}
