//! The bytes of a container. `docs/programs.md` describes them.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_128;

use super::Contents;
use crate::TypeDetail;
use crate::core::{
    DataType, DeclaredKernel, IlRoute, KernelChecks, KernelParam, KernelParamKind, KernelSignature,
    Provenance,
};
use crate::enums::MemObjectType;
use crate::{Error, Result};

pub(super) const MAGIC: &[u8; 8] = b"OCLDYNPC";
/// Every version begins with the magic and this number. Any change after them, a new kind of
/// parameter included, needs a new number, and the old versions stay readable.
pub(in crate::program) const VERSION: u32 = 2;

pub(super) fn write(contents: &Contents) -> Vec<u8> {
    let mut out = Writer([MAGIC.as_slice(), &VERSION.to_le_bytes()].concat());
    let Provenance { route, options, kernels, .. } = &contents.provenance;
    out.number(contents.executable);
    out.number(route.map_or(0u8, |route| if route == IlRoute::Native { 1 } else { 2 }));
    out.bytes(options);
    out.list(&contents.binaries, |out, (device, binary)| {
        out.bytes(device);
        out.bytes(binary);
    });
    out.list(kernels, |out, kernels| {
        out.list(kernels, |out, (name, kernel)| {
            out.bytes(name);
            out.bytes(&kernel.driver_name);
            let rows = kernel
                .signature
                .as_ref()
                .and_then(|it| it.params.iter().map(Row::of).collect::<Option<Vec<_>>>());
            out.list(rows, |out, rows| out.list(rows, Writer::param));
            out.list(&kernel.checks, |out, checks| out.bytes(checks.to_bytes()));
        });
    });
    let checksum = xxh3_128(&out.0);
    out.0.extend(checksum.to_le_bytes());
    out.0
}

pub(super) fn read(bytes: &[u8]) -> Result<Contents> {
    let refuse = |problem: &str| Error::invalid("ProgramContainer", problem);
    let damaged = || refuse("the bytes are damaged or cut short; build the program again");
    let after_magic =
        bytes.strip_prefix(MAGIC).ok_or_else(|| refuse("the bytes are not a program container"))?;
    let (version, rest) = after_magic.split_first_chunk().ok_or_else(damaged)?;
    let version = u32::from_le_bytes(*version);
    if !(1..=VERSION).contains(&version) {
        return Err(refuse(&format!(
            "the format is version {version}, and this library reads versions 1 to {VERSION}; \
             update ocl-dyn, or build the program again"
        )));
    }
    let (body, checksum) = rest.split_last_chunk().ok_or_else(damaged)?;
    if xxh3_128(&bytes[..bytes.len() - checksum.len()]) != u128::from_le_bytes(*checksum) {
        return Err(damaged());
    }
    let mut reader = Reader { rest: body, version };
    reader.contents().filter(|_| reader.rest.is_empty()).ok_or_else(damaged)
}

/// A parameter as the fields that every kind has in the file.
struct Row<'a> {
    param: &'a KernelParam,
    tag: u8,
    ty: Option<DataType>,
    read_only: bool,
    size: Option<usize>,
}

impl<'a> Row<'a> {
    fn of(param: &'a KernelParam) -> Option<Self> {
        let row = Self { param, tag: 0, ty: None, read_only: false, size: None };
        Some(match param.kind {
            KernelParamKind::Value { ty, size } => Self { ty, size, ..row },
            KernelParamKind::Global { pointee, read_only } => {
                Self { tag: 1, ty: pointee, read_only, ..row }
            }
            KernelParamKind::Local { pointee } => Self { tag: 2, ty: pointee, ..row },
            KernelParamKind::Image { read_only } => Self { tag: 3, read_only, ..row },
            KernelParamKind::Sampler => Self { tag: 4, ..row },
            KernelParamKind::Pipe => Self { tag: 5, ..row },
            KernelParamKind::Queue => Self { tag: 6, ..row },
            _ => return None,
        })
    }
}

struct Writer(Vec<u8>);

impl Writer {
    fn number(&mut self, number: impl Into<u64>) {
        self.0.extend(number.into().to_le_bytes());
    }

    fn bytes(&mut self, bytes: impl AsRef<[u8]>) {
        self.number(bytes.as_ref().len() as u64);
        self.0.extend(bytes.as_ref());
    }

    /// Also writes an `Option`, as a list of at most one.
    fn list<I: IntoIterator<IntoIter: ExactSizeIterator>>(
        &mut self,
        items: I,
        mut write: impl FnMut(&mut Self, I::Item),
    ) {
        let items = items.into_iter();
        self.number(items.len() as u64);
        items.for_each(|item| write(self, item));
    }

    fn param(&mut self, row: Row<'_>) {
        self.list(&row.param.name, Self::bytes);
        self.bytes(&row.param.qualifiers);
        self.bytes(&row.param.type_name);
        self.number(row.tag);
        self.list(row.ty, |out, ty| out.bytes(ty.to_string()));
        self.number(row.read_only);
        self.list(row.size, |out, size| out.number(size as u64));
        self.list(row.param.array_size, |out, size| out.number(size as u64));
        match &row.param.detail {
            Some(TypeDetail::Void) => self.number(1u8),
            Some(TypeDetail::Struct { size, name }) => {
                self.number(2u8);
                self.number(*size as u64);
                self.list(name, Self::bytes);
            }
            Some(TypeDetail::Image(kind)) => {
                self.number(3u8);
                self.number(kind.code());
            }
            _ => self.number(0u8),
        }
    }
}

struct Reader<'a> {
    rest: &'a [u8],
    version: u32,
}

impl Reader<'_> {
    fn number(&mut self) -> Option<usize> {
        let (number, rest) = self.rest.split_first_chunk()?;
        self.rest = rest;
        u64::from_le_bytes(*number).try_into().ok()
    }

    fn flag(&mut self) -> Option<bool> {
        [false, true].get(self.number()?).copied()
    }

    fn bytes(&mut self) -> Option<Vec<u8>> {
        let length = self.number()?;
        let (bytes, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        Some(bytes.to_vec())
    }

    fn text(&mut self) -> Option<String> {
        String::from_utf8(self.bytes()?).ok()
    }

    /// Every item takes at least one number from the input, so a wild count soon fails.
    fn list<T, C: FromIterator<T>>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<C> {
        (0..self.number()?).map(|_| read(self)).collect()
    }

    fn option<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<Option<T>> {
        if self.flag()? { read(self).map(Some) } else { Some(None) }
    }

    fn contents(&mut self) -> Option<Contents> {
        let executable = self.flag()?;
        let route = *[None, Some(IlRoute::Native), Some(IlRoute::Lowered)].get(self.number()?)?;
        let options = self.text()?;
        let binaries = self.list(|from| Some((from.text()?, from.bytes()?)))?;
        let kernels = self.option(|from| from.list(Self::kernel))?;
        Some(Contents {
            executable,
            binaries,
            provenance: Provenance { route, options, cached: false, kernels },
        })
    }

    fn kernel(&mut self) -> Option<(String, DeclaredKernel)> {
        let (name, driver_name) = (self.text()?, self.text()?);
        let params = self.option(|from| from.list(Self::param))?;
        let signature = params.map(|params| Arc::new(KernelSignature::new(name.clone(), params)));
        let checks = match self.version {
            1 => None,
            _ => self.option(|from| KernelChecks::from_bytes(&from.bytes()?).map(Arc::new))?,
        };
        Some((name, DeclaredKernel { driver_name, signature, checks }))
    }

    fn param(&mut self) -> Option<KernelParam> {
        let (name, qualifiers) = (self.option(Self::text)?, self.text()?);
        let (type_name, tag) = (self.text()?, self.number()?);
        let ty = self.option(|from| DataType::parse(&from.text()?))?;
        let (read_only, size) = (self.flag()?, self.option(Self::number)?);
        let by_tag = [
            KernelParamKind::Value { ty, size },
            KernelParamKind::Global { pointee: ty, read_only },
            KernelParamKind::Local { pointee: ty },
            KernelParamKind::Image { read_only },
            KernelParamKind::Sampler,
            KernelParamKind::Pipe,
            KernelParamKind::Queue,
        ];
        let mut param = KernelParam::new(name, &qualifiers, &type_name, *by_tag.get(tag)?);
        if self.version >= 2 {
            (param.array_size, param.detail) = (self.option(Self::number)?, self.detail()?);
        }
        Some(param)
    }

    fn detail(&mut self) -> Option<Option<TypeDetail>> {
        Some(Some(match self.number()? {
            0 => return Some(None),
            1 => TypeDetail::Void,
            2 => TypeDetail::Struct { size: self.number()?, name: self.option(Self::text)? },
            3 => TypeDetail::Image(MemObjectType::from_code(self.number()?.try_into().ok()?)?),
            _ => return None,
        }))
    }
}
