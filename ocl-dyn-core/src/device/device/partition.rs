//! Splitting a device into sub-devices.

use std::collections::HashMap;
use std::sync::LazyLock;

use parking_lot::Mutex;

use super::DeviceId;
use crate::base::ffi::{self, Function};
use crate::base::{DeviceAffinityDomain, DevicePartitionProperty as Scheme, Error, Result};
use crate::device::info::{Answer, Fault, Query, code};
use crate::device::platform::list_handles;

const CALL: &str = "clCreateSubDevices";

/// A way to split a device.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Partition {
    /// As many sub-devices as fit, each with this many compute units.
    Equally(u32),
    /// One sub-device for each count, with that many compute units.
    ByCounts(Vec<u32>),
    /// One sub-device for each NUMA node, or for each cache of one level.
    ByAffinityDomain(DeviceAffinityDomain),
}

/// Sub-devices are never released, so each partition is made once.
static MADE: LazyLock<Mutex<Partitions>> = LazyLock::new(Mutex::default);
type Partitions = HashMap<(DeviceId, Partition), Vec<DeviceId>>;

impl DeviceId {
    /// Splits the device into sub-devices, from OpenCL 1.2.
    ///
    /// They live until the process ends, and the same request gives the same sub-devices again.
    pub fn partition(&self, partition: &Partition) -> Result<Vec<Self>> {
        let device = self.live()?;
        self.require(Function::clCreateSubDevices)?;
        let properties = self.partition_list(partition)?;
        let key = (*self, partition.clone());
        let mut made = MADE.lock();
        if let Some(parts) = made.get(&key) {
            return Ok(parts.clone());
        }
        // SAFETY: the device is valid and has the function, the list ends in 0, and
        // `list_handles` passes an array of `count` entries or none.
        let handles = list_handles(CALL, None, |count, array, available| unsafe {
            ffi::clCreateSubDevices(device, properties.as_ptr(), count, array, available)
        })
        .map_err(|error| error.with_detail(format_args!("{partition:?}")))?;
        let platform = self.platform_id();
        // SAFETY: these are new sub-devices, and their references are never given back.
        let adopt = |raw| unsafe { Self::adopt(raw, platform) };
        let parts: Vec<_> = handles.into_iter().map(adopt).collect();
        made.insert(key, parts.clone());
        Ok(parts)
    }

    /// Checks `partition` against the device, and writes it as the driver takes it.
    fn partition_list(&self, partition: &Partition) -> Result<Vec<isize>> {
        let (scheme, counts) = match partition {
            Partition::Equally(units) => (Scheme::Equally, std::slice::from_ref(units)),
            Partition::ByCounts(counts) => (Scheme::ByCounts, counts.as_slice()),
            Partition::ByAffinityDomain(_) => (Scheme::ByAffinityDomain, [].as_slice()),
        };
        let offered = self.partition_properties()?;
        if !offered.contains(&scheme) {
            let what = format!("partitioning {scheme:?}");
            return Err(Error::unsupported(what, format!("the device offers {offered:?}")));
        }
        if let Partition::ByAffinityDomain(domain) = *partition {
            let offered = self.partition_affinity_domain()?;
            if domain.bits().count_ones() != 1 || !offered.contains(domain) {
                return Err(Error::invalid(CALL, format!("{domain} is not one of {offered}")));
            }
            return Ok(vec![scheme.code(), domain.bits() as isize, 0]);
        }
        let units = self.max_compute_units()?;
        let total: u64 = counts.iter().copied().map(u64::from).sum();
        if counts.contains(&0) || !(1..=units.into()).contains(&total) {
            return Err(Error::invalid(
                CALL,
                format!(
                    "{partition:?} must give each sub-device a compute unit, \
                     and use no more than the device's {units}"
                ),
            ));
        }
        let mut list = vec![scheme.code()];
        list.extend(counts.iter().map(|&count| count as isize));
        // One 0 ends the counts, and one the list.
        list.extend([0, 0]);
        Ok(list)
    }
}

/// Reads a list of schemes. A lone 0 stands for none.
pub(super) fn partition_schemes(query: &Query<'_>) -> std::result::Result<Vec<Scheme>, Fault> {
    let codes = Vec::<isize>::read(query)?.into_iter();
    Ok(codes.filter(|&code| code != 0).filter_map(Scheme::from_code).collect())
}

/// Reads the list that made a sub-device: a scheme, and then its values.
pub(super) fn partition_scheme(query: &Query<'_>) -> std::result::Result<Vec<Scheme>, Fault> {
    match Vec::<isize>::read(query)?.first() {
        None | Some(0) => Ok(Vec::new()),
        Some(&first) => Ok(vec![code(query, first as i64, Scheme::from_code(first))?]),
    }
}
