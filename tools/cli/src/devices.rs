//! `ocl-dyn devices`.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use ocl_dyn::core::{DeviceId, DeviceInfo, DeviceType};
use ocl_dyn::{Device, ErrorKind, Platform, SvmKind};
use serde::Serialize;

use crate::failure::{Exit, Failure, Result};
use crate::output::Report;
use crate::table::write_rows;

type Question = fn(&DeviceId) -> bool;

const CAPABILITIES: &[(&str, Question)] = &[
    ("fp16", DeviceId::supports_fp16),
    ("fp64", DeviceId::supports_fp64),
    ("images", DeviceId::supports_images),
    ("svm", DeviceId::supports_svm),
    ("fine-grained-svm", |device| device.supports_svm_kind(SvmKind::Fine)),
    ("usm", |device| device.supports_svm_kind(SvmKind::UsmDevice)),
    ("pipes", DeviceId::supports_pipes),
    ("sub-groups", DeviceId::supports_sub_groups),
    ("sub-devices", DeviceId::supports_partitioning),
    ("out-of-order", DeviceId::supports_out_of_order_queues),
    ("device-queues", DeviceId::supports_on_device_queues),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// Add the answer to every query that each device has
    #[arg(short, long)]
    all: bool,
}

#[derive(Serialize)]
pub struct Listing {
    platforms: Vec<PlatformEntry>,
    /// Why a program that names no device gets none, although there are some.
    default_error: Option<String>,
    /// Why there is no device.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Failure>,
}

/// Here and in a device, a query that fails gives `None`.
#[derive(Serialize)]
struct PlatformEntry {
    name: Option<String>,
    vendor: Option<String>,
    version: Option<String>,
    /// Why its devices could not be listed.
    error: Option<String>,
    devices: Vec<DeviceEntry>,
}

#[derive(Serialize)]
struct DeviceEntry {
    index: usize,
    default: bool,
    name: Option<String>,
    vendor: Option<String>,
    r#type: Option<String>,
    version: Option<String>,
    effective_version: String,
    driver_version: Option<String>,
    opencl_c_version: Option<String>,
    max_compute_units: Option<u32>,
    max_clock_frequency: Option<u32>,
    max_work_group_size: Option<usize>,
    global_mem_size: Option<u64>,
    max_mem_alloc_size: Option<u64>,
    local_mem_size: Option<u64>,
    spirv_versions: Vec<String>,
    capabilities: Vec<&'static str>,
    extensions: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    queries: BTreeMap<&'static str, String>,
}

impl Arguments {
    pub fn run(self) -> Result<Listing> {
        let (platforms, default) = (Platform::try_list()?, Device::try_default());
        let mut indices = 0..;
        let describe = |platform: Platform| {
            let devices = Device::list(platform, Some(DeviceType::ALL));
            let entry = |(device, index)| self.describe(device, index, default.as_ref().ok());
            PlatformEntry {
                name: platform.name().ok(),
                vendor: platform.vendor().ok(),
                version: platform.version().ok(),
                error: devices.as_ref().err().map(ToString::to_string),
                devices: devices.into_iter().flatten().zip(&mut indices).map(entry).collect(),
            }
        };
        let platforms: Vec<_> = platforms.into_iter().map(describe).collect();
        let has_device = platforms.iter().any(|platform| !platform.devices.is_empty());
        let (default_error, error) = match default.err() {
            error if has_device => (error.map(|error| error.to_string()), None),
            error => (None, error.map(Failure::from)),
        };
        Ok(Listing { platforms, default_error, error })
    }

    fn describe(&self, device: Device, index: usize, default: Option<&Device>) -> DeviceEntry {
        let spirv = device.spirv_versions().into_iter();
        let capabilities = CAPABILITIES.iter().filter(|(_, has)| has(&device));
        let extensions = device.extensions().map(|all| all.iter().map(String::from).collect());
        DeviceEntry {
            index,
            default: default == Some(&device),
            name: device.name().ok(),
            vendor: device.vendor().ok(),
            r#type: device.device_type().ok().map(|it| (it - DeviceType::DEFAULT).to_string()),
            version: device.version_text().ok(),
            effective_version: device.effective_version().to_string(),
            driver_version: device.driver_version().ok(),
            opencl_c_version: device.opencl_c_version().ok(),
            max_compute_units: device.max_compute_units().ok(),
            max_clock_frequency: device.max_clock_frequency().ok(),
            max_work_group_size: device.max_work_group_size().ok(),
            global_mem_size: device.global_mem_size().ok(),
            max_mem_alloc_size: device.max_mem_alloc_size().ok(),
            local_mem_size: device.local_mem_size().ok(),
            spirv_versions: spirv.map(|it| format!("{}.{}", it.major, it.minor)).collect(),
            capabilities: capabilities.map(|&(name, _)| name).collect(),
            extensions: extensions.unwrap_or_default(),
            queries: if self.all { answers(device) } else { BTreeMap::new() },
        }
    }
}

fn answers(device: Device) -> BTreeMap<&'static str, String> {
    let answer = |&query: &DeviceInfo| match device.info(query) {
        Ok(answer) => Some((query.c_name(), answer.to_string())),
        Err(error) if error.kind() == ErrorKind::Unsupported => None,
        Err(error) => Some((query.c_name(), format!("<{error}>"))),
    };
    DeviceInfo::ALL.iter().filter_map(answer).collect()
}

impl Report for Listing {
    fn exit(&self) -> Exit {
        self.error.as_ref().map_or(Exit::Success, |error| error.kind)
    }

    fn remarks(&self) -> String {
        match (&self.error, &self.default_error) {
            (Some(error), _) => format!("error: {}", error.message),
            (None, Some(error)) => format!("warning: {error}"),
            (None, None) => String::new(),
        }
    }
}

impl Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, platform) in self.platforms.iter().enumerate() {
            let gap = if index == 0 { "" } else { "\n" };
            let (name, version) = (text(&platform.name), text(&platform.version));
            writeln!(f, "{gap}Platform {index}: {name} ({version})")?;
            if platform.devices.is_empty() {
                writeln!(f, "  {}", platform.error.as_deref().unwrap_or("no device"))?;
            }
            platform.devices.iter().try_for_each(|device| device.fmt(f))?;
        }
        Ok(())
    }
}

impl Display for DeviceEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let default = if self.default { " (default)" } else { "" };
        writeln!(f, "  Device {}: {}{default}", self.index, text(&self.name))?;
        let spirv = match self.spirv_versions.as_slice() {
            [] => "lowered to OpenCL C".to_owned(),
            versions => versions.join(" "),
        };
        let rows = [
            ("Type", text(&self.r#type)),
            ("Vendor", text(&self.vendor)),
            ("Version", text(&self.version)),
            ("Used as", format!("OpenCL {}", self.effective_version)),
            ("Driver", text(&self.driver_version)),
            ("Language", text(&self.opencl_c_version)),
            ("SPIR-V", spirv),
            ("Compute units", text(&self.max_compute_units)),
            ("Clock", format!("{} MHz", text(&self.max_clock_frequency))),
            ("Work-group size", text(&self.max_work_group_size)),
            ("Global memory", text(&self.global_mem_size.map(size))),
            ("Largest buffer", text(&self.max_mem_alloc_size.map(size))),
            ("Local memory", text(&self.local_mem_size.map(size))),
            ("Capabilities", self.capabilities.join(" ")),
        ];
        write_rows(f, "    ", rows.map(|(name, value)| [name.into(), value]))?;
        write_rows(
            f,
            "    ",
            self.queries.iter().map(|(&name, value)| [name.into(), value.clone()]),
        )
    }
}

fn text(value: &Option<impl Display>) -> String {
    value.as_ref().map_or_else(|| "?".to_owned(), |value| value.to_string().trim().to_owned())
}

fn size(bytes: u64) -> String {
    let units = [("GiB", 1u64 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)];
    match units.into_iter().find(|&(_, unit)| bytes >= unit) {
        Some((name, unit)) if bytes.is_multiple_of(unit) => {
            format!("{} {name} ({bytes} bytes)", bytes / unit)
        }
        Some((name, unit)) => format!("{:.2} {name} ({bytes} bytes)", bytes as f64 / unit as f64),
        None => format!("{bytes} bytes"),
    }
}
