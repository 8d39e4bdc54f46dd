//! The platform and device that are used when the program names none.

use super::PlatformId;
use crate::base::{DeviceType, Error, Result};
use crate::device::{DeviceId, if_offered};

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

/// The platform of the device that is used when the program names none.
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
        matching.retain(|device| platform.is_none_or(|platform| device.platform_id() == platform));
        for device in ranked(matching)? {
            if types.map_or(Ok(true), |types| has_type(&device, types))? {
                return Ok(vec![device]);
            }
        }
    }
    let platforms = platform.map_or_else(allowed_platforms, |platform| Ok(vec![platform]))?;
    let types = types.map_or_else(default_device_type, Ok)?;
    let mut devices = devices_of(&platforms, types)?;
    devices.retain(|device| device.is_available().unwrap_or(true));
    let mut devices = ranked(devices)?;
    let best = devices.first().ok_or_else(|| no_device_error(&platforms, types))?.platform_id();
    devices.retain(|device| device.platform_id() == best);
    Ok(devices)
}

fn has_type(device: &DeviceId, types: DeviceType) -> Result<bool> {
    let listed = if_offered(device.platform_id().device_ids(Some(types)))?;
    Ok(listed.is_some_and(|devices| devices.contains(device)))
}

/// The same devices, the preferred ones first.
fn ranked(devices: Vec<DeviceId>) -> Result<Vec<DeviceId>> {
    let ranks = devices.into_iter().map(|device| Ok((rank(&device)?, device)));
    let mut ranks = ranks.collect::<Result<Vec<_>>>()?;
    ranks.sort_by_key(|&(rank, _)| rank);
    Ok(ranks.into_iter().map(|(_, device)| device).collect())
}

/// Lower is better.
fn rank(device: &DeviceId) -> Result<usize> {
    if device.cuts_long_loops_short() {
        return Ok(usize::MAX);
    }
    if device.is_simulator() {
        return Ok(usize::MAX - 1);
    }
    let kind = if_offered(device.device_type())?.unwrap_or(DeviceType::empty());
    let order = [DeviceType::GPU, DeviceType::ACCELERATOR, DeviceType::CPU];
    Ok(order.iter().position(|&preferred| kind.contains(preferred)).unwrap_or(order.len()))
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

/// A platform that fails does not hide the others' devices: its error counts only if there are
/// none.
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
    Ok(ranked(found)?.first().copied().unwrap_or_else(DeviceId::null))
}

/// The devices that `wanted` stands for: at least one. An error calls it `label`.
fn matching(wanted: &str, label: &str) -> Result<Vec<DeviceId>> {
    let platforms = PlatformId::list()?;
    let all = devices_of(&platforms, DeviceType::ALL)?;
    if all.is_empty() {
        return Err(no_device_error(&platforms, DeviceType::ALL));
    }
    let named = |name: fn(&DeviceId) -> Result<String>| -> Result<Vec<DeviceId>> {
        let (part, mut found) = (wanted.to_lowercase(), Vec::new());
        for device in &all {
            let fits =
                if_offered(name(device))?.is_some_and(|it| it.to_lowercase().contains(&part));
            found.extend(fits.then_some(*device));
        }
        Ok(found)
    };
    let found = match (wanted.parse::<usize>(), parse_types(wanted)) {
        // A longer number is a model, such as 4090.
        (Ok(index), _) if wanted.len() <= 2 => all.get(index).copied().into_iter().collect(),
        (_, Some(types)) => devices_of(&platforms, types)?,
        _ => match named(DeviceId::name)? {
            none if none.is_empty() => named(|device| device.platform_id().name())?,
            devices => devices,
        },
    };
    if found.is_empty() {
        let describe = |(index, device): (usize, &DeviceId)| {
            let (name, platform) = (device.name(), device.platform_id().name());
            format!("[{index}] {} ({})", name.unwrap_or_default(), platform.unwrap_or_default())
        };
        let choices: Vec<_> = all.iter().enumerate().map(describe).collect();
        return Err(Error::Unavailable(format!(
            "{label} matches no device by index, type or name; the choices are {}",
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
