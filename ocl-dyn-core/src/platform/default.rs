//! The platform and device that are used when the program names none.

use super::PlatformId;
use crate::{DeviceId, DeviceType, Error, Result};

const DEVICE: &str = "OCL_DYN_DEVICE";
const DEVICE_TYPE: &str = "OCL_DEFAULT_DEVICE_TYPE";
const PLATFORM_INDEX: &str = "OCL_DEFAULT_PLATFORM_IDX";

/// An environment variable, trimmed. An empty one counts as unset.
pub(crate) fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name)?;
    Some(value.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
}

/// The value of `OCL_DEFAULT_PLATFORM_IDX`, or 0 if that is unset or no number.
pub fn default_platform_idx() -> usize {
    variable(PLATFORM_INDEX).and_then(|text| text.parse().ok()).unwrap_or(0)
}

/// The types that `OCL_DEFAULT_DEVICE_TYPE` names, such as `GPU` or `CPU | GPU`, or else all.
pub fn default_device_type() -> Result<DeviceType> {
    let Some(text) = variable(DEVICE_TYPE) else {
        return Ok(DeviceType::ALL);
    };
    parse_types(&text).ok_or_else(|| {
        let known = "CPU, GPU, ACCELERATOR, CUSTOM, DEFAULT or ALL";
        Error::invalid(DEVICE_TYPE, format!("{text:?} is not {known}, or several joined by |"))
    })
}

fn parse_types(text: &str) -> Option<DeviceType> {
    let text = text.to_ascii_uppercase();
    let name = |name: &str| {
        DeviceType::from_name(name.trim_start_matches("CL_").trim_start_matches("DEVICE_TYPE_"))
    };
    text.split('|').map(str::trim).map(name).collect()
}

/// The platform of [`default_device`].
///
/// If no platform has a device, it is the one that `OCL_DEFAULT_PLATFORM_IDX` names, or the first.
pub fn default_platform() -> Result<PlatformId> {
    match default_device() {
        Ok(device) => Ok(device.platform_id()),
        Err(error) if variable(DEVICE).is_some() => Err(error),
        Err(error) => allowed_platforms()?.first().copied().ok_or(error),
    }
}

/// The device that is used when the program names none: the first GPU of any platform, else the
/// first accelerator, else the first device.
///
/// `OCL_DYN_DEVICE` overrides this with an index into the devices of all platforms, a type (`cpu`,
/// `gpu`, `accelerator`) or a part of a device's or platform's name. Without it,
/// `OCL_DEFAULT_PLATFORM_IDX` and `OCL_DEFAULT_DEVICE_TYPE` narrow the choice.
pub fn default_device() -> Result<DeviceId> {
    let devices = default_devices(None, None)?;
    devices.first().copied().ok_or_else(|| no_device_error(&[], DeviceType::ALL))
}

/// The devices for a context, given what the program asks for: at least one, all of one platform,
/// the preferred one first.
///
/// What the program asks for comes before the environment.
pub fn default_devices(
    platform: Option<PlatformId>,
    types: Option<DeviceType>,
) -> Result<Vec<DeviceId>> {
    if let Some(wanted) = variable(DEVICE) {
        platform.as_ref().map(PlatformId::live).transpose()?;
        let mut matching = matching(&wanted, &format!("{DEVICE}={wanted}"))?;
        matching.retain(|device| {
            platform.is_none_or(|platform| device.platform_id() == platform)
                && types.is_none_or(|types| has_type(device, types))
        });
        if let Some(&device) = matching.iter().min_by_key(|device| rank(device)) {
            return Ok(vec![device]);
        }
    }
    let platforms = platform.map_or_else(allowed_platforms, |platform| Ok(vec![platform]))?;
    let types = types.map_or_else(default_device_type, Ok)?;
    let mut devices = devices_of(&platforms, types)?;
    devices.retain(|device| device.is_available().unwrap_or(true));
    devices.sort_by_cached_key(rank);
    let best = devices.first().ok_or_else(|| no_device_error(&platforms, types))?.platform_id();
    devices.retain(|device| device.platform_id() == best);
    Ok(devices)
}

fn has_type(device: &DeviceId, types: DeviceType) -> bool {
    let listed = device.platform_id().device_ids(Some(types));
    listed.is_ok_and(|devices| devices.contains(device))
}

/// Lower is better.
fn rank(device: &DeviceId) -> usize {
    if device.is_simulator() {
        return usize::MAX;
    }
    let kind = device.device_type().unwrap_or(DeviceType::empty());
    let order = [DeviceType::GPU, DeviceType::ACCELERATOR, DeviceType::CPU];
    order.iter().position(|&preferred| kind.contains(preferred)).unwrap_or(order.len())
}

/// Every platform, or the one that `OCL_DEFAULT_PLATFORM_IDX` names.
fn allowed_platforms() -> Result<Vec<PlatformId>> {
    let platforms = PlatformId::list()?;
    let Some(text) = variable(PLATFORM_INDEX).filter(|_| !platforms.is_empty()) else {
        return Ok(platforms);
    };
    let named = text.parse().ok().and_then(|index: usize| platforms.get(index));
    named.map(|&platform| vec![platform]).ok_or_else(|| {
        let last = platforms.len() - 1;
        Error::invalid(PLATFORM_INDEX, format!("{text:?} is not an index from 0 to {last}"))
    })
}

/// A platform that fails does not hide the others' devices: its error counts only if there are none.
fn devices_of(platforms: &[PlatformId], types: DeviceType) -> Result<Vec<DeviceId>> {
    let (mut devices, mut failure) = (Vec::new(), None);
    for platform in platforms {
        match platform.device_ids(Some(types)) {
            Ok(found) => devices.extend(found),
            Err(error) => failure = failure.or(Some(error)),
        }
    }
    failure.filter(|_| devices.is_empty()).map_or(Ok(devices), Err)
}

/// The device that `wanted` names, as a value of `OCL_DYN_DEVICE` would. Of several, it is the one
/// that [`default_device`] prefers.
pub fn find_device(wanted: &str) -> Result<DeviceId> {
    let found = matching(wanted.trim(), &format!("{wanted:?}"))?;
    Ok(found.into_iter().min_by_key(rank).unwrap_or_else(DeviceId::null))
}

/// The devices that `wanted` stands for: at least one. An error calls it `label`.
fn matching(wanted: &str, label: &str) -> Result<Vec<DeviceId>> {
    let platforms = PlatformId::list()?;
    let all = devices_of(&platforms, DeviceType::ALL)?;
    if all.is_empty() {
        return Err(no_device_error(&platforms, DeviceType::ALL));
    }
    let named = |name: fn(&DeviceId) -> Result<String>| -> Vec<DeviceId> {
        let part = wanted.to_lowercase();
        let fits =
            |device: &DeviceId| name(device).is_ok_and(|it| it.to_lowercase().contains(&part));
        all.iter().copied().filter(fits).collect()
    };
    let found = match (wanted.parse::<usize>(), parse_types(wanted)) {
        // A longer number is a model, such as 4090.
        (Ok(index), _) if wanted.len() <= 2 => all.get(index).copied().into_iter().collect(),
        (_, Some(types)) => devices_of(&platforms, types)?,
        _ => Some(named(DeviceId::name))
            .filter(|devices| !devices.is_empty())
            .unwrap_or_else(|| named(|device| device.platform_id().name())),
    };
    if found.is_empty() {
        let describe = |(index, device): (usize, &DeviceId)| {
            let (name, platform) = (device.name(), device.platform_id().name());
            format!("{index}: {} ({})", name.unwrap_or_default(), platform.unwrap_or_default())
        };
        let choices: Vec<_> = all.iter().enumerate().map(describe).collect();
        return Err(Error::Unavailable(format!(
            "{label} matches no device by index, type or name; there are {}",
            choices.join(", ")
        )));
    }
    Ok(found)
}

/// The error for `platforms` having no device of `types`.
pub fn no_device_error(platforms: &[PlatformId], types: DeviceType) -> Error {
    if platforms.is_empty() {
        return Error::Unavailable(
            "no OpenCL platform: the library loaded but found no driver; install your device's \
             OpenCL driver, or PoCL to use the processor"
                .into(),
        );
    }
    let kind = if types == DeviceType::ALL { String::new() } else { format!(" of type {types}") };
    let names: Vec<_> = platforms.iter().map(|it| it.name().unwrap_or_default()).collect();
    Error::Unavailable(format!("no OpenCL device{kind} is available on the platforms {names:?}"))
}
