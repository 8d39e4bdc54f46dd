//! Why a module was refused.

use std::fmt;

/// The result of reading or lowering a module.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a module was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The input is something other than an OpenCL SPIR-V binary.
    WrongInput(InputKind),
    /// The input is larger than [`MAX_MODULE_SIZE`](crate::MAX_MODULE_SIZE).
    #[non_exhaustive]
    TooLarge {
        /// The input's length in bytes.
        size: usize,
    },
    /// The module is cut short, damaged or invalid.
    #[non_exhaustive]
    Invalid {
        /// Where the fault is, in bytes from the start.
        offset: usize,
        /// What is wrong there.
        reason: String,
    },
    /// The module's pointers are not as wide as the device's.
    #[non_exhaustive]
    AddressBits {
        /// The module's pointer width.
        module: u32,
        /// The device's pointer width.
        device: u32,
    },
    /// An instruction has no equivalent in the target's OpenCL C.
    #[non_exhaustive]
    Unsupported {
        /// The instruction's name, such as `OpReadPipe`.
        instruction: String,
        /// Why it cannot be lowered.
        reason: String,
    },
    /// A kernel does something that cannot be checked.
    #[non_exhaustive]
    Uncheckable {
        /// The kernel's name.
        kernel: String,
        /// The instruction's name, with its file and line if the module has them.
        instruction: String,
        /// Why it cannot be checked.
        reason: String,
    },
    /// OpenCL C needs a clang, and there is none that makes SPIR-V.
    #[non_exhaustive]
    NoClang {
        /// What was found in its place.
        found: String,
    },
    /// Clang made no module of a source.
    #[non_exhaustive]
    Compile {
        /// What the compiler said.
        log: String,
    },
    /// A symbol is missing or defined twice, or the modules do not fit together.
    #[non_exhaustive]
    Link {
        /// What does not fit.
        reason: String,
    },
    /// A value does not fit any specialization constant.
    #[non_exhaustive]
    Specialization {
        /// The constant's `SpecId`.
        id: u32,
        /// What is wrong with the value.
        reason: String,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongInput(kind) => write!(f, "not an OpenCL SPIR-V module: the input is {kind}"),
            Self::TooLarge { size } => {
                write!(f, "the SPIR-V module has {size} bytes, and the limit is 256 MiB")
            }
            Self::Invalid { offset, reason } => {
                write!(f, "invalid SPIR-V at byte {offset}: {reason}")
            }
            Self::AddressBits { module, device } => write!(
                f,
                "the SPIR-V module has {module}-bit addresses and the device has {device}-bit \
                 addresses: compile it for the `{}` target",
                if *device == 32 { "spir" } else { "spir64" }
            ),
            Self::Unsupported { instruction, reason } => {
                write!(f, "cannot lower {instruction} to OpenCL C: {reason}")
            }
            Self::Uncheckable { kernel, instruction, reason } => {
                write!(f, "cannot check {instruction} in the kernel {kernel:?}: {reason}")
            }
            Self::NoClang { found } => write!(
                f,
                "checking OpenCL C needs clang, and {found}: install clang and llvm-spirv of one \
                 version (on Debian, `apt install clang-15 llvm-spirv-15`), or clang 22; \
                 `OCL_DYN_CLANG` names one that is not on the PATH"
            ),
            Self::Compile { log } => write!(f, "the program did not build:\n{log}"),
            Self::Link { reason } => write!(f, "cannot link the SPIR-V modules: {reason}"),
            Self::Specialization { id, reason } => {
                write!(f, "cannot set specialization constant {id}: {reason}")
            }
        }
    }
}

impl std::error::Error for Error {}

impl Error {
    pub(crate) fn link(reason: impl Into<String>) -> Self {
        Self::Link { reason: reason.into() }
    }

    pub(crate) fn at_word(word: usize, reason: impl Into<String>) -> Self {
        Self::Invalid { offset: word * 4, reason: reason.into() }
    }
}

/// What an input that is not an OpenCL SPIR-V binary appears to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputKind {
    /// No bytes at all.
    Empty,
    /// SPIR-V assembly text.
    Assembly,
    /// LLVM bitcode, which includes the older SPIR format.
    LlvmBitcode,
    /// LLVM IR as text.
    LlvmText,
    /// OpenCL C source.
    OpenclC,
    /// A SPIR-V shader for Vulkan or OpenGL.
    Shader,
    /// A SPIR-V module with the `Logical` addressing model.
    LogicalAddressing,
    /// Anything else without the SPIR-V magic number.
    Unknown,
}

impl fmt::Display for InputKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Empty => "empty",
            Self::Assembly => "SPIR-V assembly text; assemble it with `spirv-as`",
            Self::LlvmBitcode => "LLVM bitcode; translate it with `llvm-spirv`",
            Self::LlvmText => "LLVM IR text; translate it with `llvm-as` and `llvm-spirv`",
            Self::OpenclC => "OpenCL C source; build it as source, or compile it to SPIR-V first",
            Self::Shader => "a Vulkan or OpenGL shader; OpenCL needs the Kernel capability",
            Self::LogicalAddressing => {
                "a module with Logical addressing; OpenCL needs Physical32 or Physical64"
            }
            Self::Unknown => "data that does not start with the SPIR-V magic number",
        })
    }
}
