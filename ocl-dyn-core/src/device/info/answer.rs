//! How each type is read from the answer to a query.

use std::ffi::c_void;
use std::ptr;

use super::Query;
use crate::base::OpenclVersion;
use crate::base::{Error, enums, flags};
use crate::base::{NameVersion, NumericVersion};

/// Why an answer has no typed value.
pub(crate) enum Fault {
    /// The driver gave a code that has no name. Result enums keep `code`; getters give `error`.
    Unknown {
        code: i64,
        error: Error,
    },
    Failed(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let (Fault::Unknown { error, .. } | Fault::Failed(error)) = fault;
        error
    }
}

/// A type that a query can be answered with.
pub(crate) trait Answer: Sized {
    fn read(query: &Query<'_>) -> Result<Self, Fault>;
}

/// The variant that the driver's code `code` stands for.
pub(crate) fn code<T>(query: &Query<'_>, code: i64, variant: Option<T>) -> Result<T, Fault> {
    variant.ok_or_else(|| Fault::Unknown {
        code,
        error: query.bad_answer(format_args!("the unknown code {code} ({code:#x})")),
    })
}

/// Text that a driver may answer with 0 bytes when there is none: a log, or a list of names.
pub(crate) fn optional_text(query: &Query<'_>) -> Result<String, Fault> {
    Ok(text(&query.bytes()?))
}

/// The text before the first NUL. Drivers pad names, and leave old bytes after the terminator.
pub(crate) fn text(bytes: &[u8]) -> String {
    let end = bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len());
    String::from_utf8_lossy(&bytes[..end]).into_owned()
}

impl Answer for String {
    fn read(query: &Query<'_>) -> Result<Self, Fault> {
        match query.bytes()?.as_slice() {
            [] => Err(query.bad_answer("0 bytes").into()),
            bytes => Ok(text(bytes)),
        }
    }
}

impl Answer for bool {
    fn read(query: &Query<'_>) -> Result<Self, Fault> {
        Ok(u32::read(query)? != 0)
    }
}

impl<const N: usize> Answer for [u8; N] {
    fn read(query: &Query<'_>) -> Result<Self, Fault> {
        Ok(query.array()?)
    }
}

impl Answer for [usize; 3] {
    fn read(query: &Query<'_>) -> Result<Self, Fault> {
        Self::try_from(Vec::read(query)?).map_err(|sizes| {
            let count = sizes.len();
            query.bad_answer(format_args!("{count} sizes where 3 were expected")).into()
        })
    }
}

impl Answer for *mut c_void {
    fn read(query: &Query<'_>) -> Result<Self, Fault> {
        usize::read(query).map(ptr::with_exposed_provenance_mut)
    }
}

impl Answer for Vec<*mut c_void> {
    fn read(query: &Query<'_>) -> Result<Self, Fault> {
        let addresses = Vec::<usize>::read(query)?;
        Ok(addresses.into_iter().map(ptr::with_exposed_provenance_mut).collect())
    }
}

macro_rules! integer_answers {
    ($($Integer:ty),*) => {$(
        impl Answer for $Integer {
            fn read(query: &Query<'_>) -> Result<Self, Fault> {
                Ok(Self::from_ne_bytes(query.array()?))
            }
        }

        impl Answer for Vec<$Integer> {
            fn read(query: &Query<'_>) -> Result<Self, Fault> {
                Ok(query.items()?.into_iter().map(<$Integer>::from_ne_bytes).collect())
            }
        }
    )*};
}
integer_answers!(i32, u32, u64, isize, usize);

macro_rules! flag_answers {
    ($($Flags:ident),*) => {$(
        impl Answer for flags::$Flags {
            fn read(query: &Query<'_>) -> Result<Self, Fault> {
                Answer::read(query).map(Self::from_bits_retain)
            }
        }
    )*};
}
flag_answers!(
    CommandQueueProperties,
    DeviceAffinityDomain,
    DeviceAtomicCapabilities,
    DeviceEnqueueCapabilities,
    DeviceExecCapabilities,
    DeviceFpConfig,
    DeviceSvmCapabilities,
    DeviceType,
    KernelArgTypeQualifier,
    MemFlags,
    ProgramBinaryType
);

macro_rules! code_answers {
    ($($Enum:ident: $Code:ty),*) => {$(
        impl Answer for enums::$Enum {
            fn read(query: &Query<'_>) -> Result<Self, Fault> {
                let number = <$Code>::read(query)?;
                code(query, number.into(), Self::from_code(number))
            }
        }
    )*};
}
code_answers!(
    AddressingMode: u32,
    CommandExecutionStatus: i32,
    CommandType: u32,
    DeviceLocalMemType: u32,
    DeviceMemCacheType: u32,
    FilterMode: u32,
    KernelArgAccessQualifier: u32,
    KernelArgAddressQualifier: u32,
    MemObjectType: u32,
    ProgramBuildStatus: i32
);

impl Answer for NumericVersion {
    fn read(query: &Query<'_>) -> Result<Self, Fault> {
        u32::read(query).map(Self::unpack)
    }
}

impl Answer for Vec<NameVersion> {
    fn read(query: &Query<'_>) -> Result<Self, Fault> {
        let items = query.items::<{ size_of::<crate::base::ffi::cl_name_version>() }>()?;
        let unpack = |[a, b, c, d, name @ ..]: [u8; 68]| NameVersion {
            name: text(&name),
            version: NumericVersion::unpack(u32::from_ne_bytes([a, b, c, d])),
        };
        Ok(items.into_iter().map(unpack).collect())
    }
}

impl Answer for OpenclVersion {
    fn read(query: &Query<'_>) -> std::result::Result<Self, Fault> {
        let text = String::read(query)?;
        Self::from_info_str(&text)
            .map_err(|_| query.bad_answer(format_args!("{text:?}, which names no version")).into())
    }
}
