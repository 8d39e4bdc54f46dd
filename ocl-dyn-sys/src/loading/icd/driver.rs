//! One vendor's library, and the table of each of its platforms.

use std::ffi::OsStr;
use std::mem::transmute;

use crate::dispatch::Address;
use crate::loading::module::{Module, file_of};
use crate::*;

pub struct Driver {
    pub(super) name: String,
    pub(super) platforms: Vec<Platform>,
}

pub(super) struct Platform {
    pub id: cl_platform_id,
    /// The address of the driver's own table, with which each of its objects begins.
    pub key: *const Address,
    /// The slots that its version has. The driver's own table may end after those.
    pub table: Dispatch,
    pub suffix: String,
    pub lookup: clGetExtensionFunctionAddress_fn,
    /// For version 2 of the extension, in which objects point to a table of the loader's.
    pub set_data: Option<clIcdSetPlatformDispatchDataKHR_fn>,
}

// SAFETY: OpenCL's handles and tables may be used from any thread.
unsafe impl Send for Platform {}
// SAFETY: as above, and nothing here changes.
unsafe impl Sync for Platform {}

/// Whether `table` is a placeholder, as version 2 of the extension has it.
///
/// # Safety
///
/// `table` is a driver's ICD table.
pub(super) unsafe fn is_tagged(table: *const Address, function: Function) -> bool {
    // SAFETY: the tags are in slots of OpenCL 1.0, which every table has.
    unsafe { table.add(function as usize).read().addr() == CL_ICD2_TAG_KHR as usize }
}

impl Driver {
    /// The error completes a sentence that begins with the library's name.
    pub fn new(name: &OsStr, module: &Module) -> Result<Self, String> {
        let address = module.symbol(c"clGetExtensionFunctionAddress");
        // SAFETY: the symbol is that function, or null.
        let lookup: Option<clGetExtensionFunctionAddress_fn> = unsafe { transmute(address) };
        let lookup = lookup.ok_or("has no clGetExtensionFunctionAddress")?;
        // SAFETY: the lookup and the symbols give the function of each name, or null.
        let entries = unsafe {
            ExtensionFunctions::from_lookup(|name| match name.to_bytes().starts_with(b"clIcd") {
                true => Some(lookup(name.as_ptr()))
                    .filter(|found| !found.is_null())
                    .unwrap_or_else(|| module.symbol(name)),
                false => Address::default(),
            })
        };
        let list = entries.clIcdGetPlatformIDsKHR.ok_or("has no clIcdGetPlatformIDsKHR")?;
        // SAFETY: `info` passes an array with its length.
        let ids = match info::handles(|n, ids, count| unsafe { list(n, ids, count) }) {
            Ok(ids) if !ids.is_empty() => ids,
            Ok(_) | Err(CL_PLATFORM_NOT_FOUND_KHR) => return Err("has no platform".to_owned()),
            Err(status) => {
                return Err(format!("failed to list its platforms, with status {status}"));
            }
        };
        // SAFETY: the driver listed each platform through `cl_khr_icd`.
        let platforms = ids.into_iter().map(|id| unsafe { Platform::new(id, lookup, &entries) });
        Ok(Self {
            name: file_of(address).as_deref().unwrap_or(name).display().to_string(),
            platforms: platforms.collect::<Result<_, _>>()?,
        })
    }
}

impl Platform {
    /// # Safety
    ///
    /// `id` is an ICD platform of the driver that `lookup` and `entries` belong to.
    unsafe fn new(
        id: cl_platform_id,
        lookup: clGetExtensionFunctionAddress_fn,
        entries: &ExtensionFunctions,
    ) -> Result<Self, &'static str> {
        // SAFETY: an ICD object begins with the address of its table.
        let key = unsafe { id.cast::<*const Address>().read() };
        if key.is_null() {
            return Err("has a platform with no dispatch table");
        }
        let tags = [Function::clGetPlatformIDs, Function::clUnloadCompiler];
        // SAFETY: `key` is the driver's table.
        let tags = tags.map(|function| unsafe { is_tagged(key, function) });
        let managed = entries
            .clIcdGetFunctionAddressForPlatformKHR
            .zip(entries.clIcdSetPlatformDispatchDataKHR);
        let managed = match (tags, managed) {
            ([false, false], _) => None,
            ([true, true], Some(managed)) => Some(managed),
            _ => return Err("implements only part of cl_khr_icd 2.0"),
        };
        // SAFETY: the driver gives the function of each name, and its table has its version's slots.
        let table_of = |version| unsafe {
            match managed {
                Some((find, _)) => {
                    Dispatch::collect(|function| find(id, function.c_name().as_ptr()))
                }
                None => Dispatch::from_icd(key.cast(), slots(version)),
            }
        };
        let get = table_of((1, 0)).clGetPlatformInfo.ok_or("has no clGetPlatformInfo")?;
        // SAFETY: `info` passes a buffer with its size.
        let query =
            |name| move |size, value, size_ret| unsafe { get(id, name, size, value, size_ret) };
        Ok(Self {
            id,
            key,
            table: table_of(info::version(query(CL_PLATFORM_VERSION)).unwrap_or((1, 1))),
            suffix: info::text(query(CL_PLATFORM_ICD_SUFFIX_KHR)).unwrap_or_default(),
            lookup,
            set_data: managed.map(|(_, set_data)| set_data),
        })
    }
}

/// How many slots the table of a driver of this version is sure to have.
fn slots(version: (u16, u16)) -> usize {
    let required =
        |function: &Function| function.is_symbol() && function.since() <= version.max((1, 0));
    Function::ALL.iter().rposition(required).map_or(0, |last| last + 1)
}
