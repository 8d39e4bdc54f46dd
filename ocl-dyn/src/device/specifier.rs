//! A description of which devices to use.

use std::borrow::Borrow;

use crate::core::{self, DeviceId, DeviceType};
use crate::{Device, Error, Platform, Result};

/// Which devices of a platform to use. Builders take anything that converts to it: a device, a list
/// of devices, an index, a list of indices, or a [`DeviceType`].
#[derive(Clone, Debug, Default)]
pub enum DeviceSpecifier {
    /// All of them.
    #[default]
    All,
    /// The first.
    First,
    /// This one.
    Single(Device),
    /// These.
    List(Vec<Device>),
    /// Those at these indices. An index past the end is an error.
    Indices(Vec<usize>),
    /// Those at these indices, counting round and round.
    WrappingIndices(Vec<usize>),
    /// Those that have one of these types.
    TypeFlags(DeviceType),
}

impl DeviceSpecifier {
    /// The devices that this describes on `platform`, or on the default platform.
    pub fn to_device_list<P: Borrow<Platform>>(&self, platform: Option<P>) -> Result<Vec<Device>> {
        let platform = || match &platform {
            Some(platform) => Ok(*platform.borrow()),
            None => Platform::try_default(),
        };
        match self {
            Self::All => Device::list_all(platform()?),
            Self::First => Ok(vec![Device::first(platform()?)?]),
            Self::Single(device) => Ok(vec![*device]),
            Self::List(devices) => Ok(devices.clone()),
            Self::Indices(indices) => at_indices(indices, &Device::list_all(platform()?)?),
            Self::WrappingIndices(indices) => {
                Ok(at_wrapping_indices(indices, &Device::list_all(platform()?)?))
            }
            Self::TypeFlags(types) => Device::list(platform()?, Some(*types)),
        }
    }

    /// The devices for a new context, given what a builder was told: at least one, and the one to
    /// prefer first. A type with no platform is looked for on every platform.
    pub(crate) fn select(spec: Option<&Self>, platform: Option<Platform>) -> Result<Vec<Device>> {
        let id = platform.map(Into::into);
        let devices = match spec {
            None => Device::list_from_core(core::default_devices(id, None)?),
            Some(Self::TypeFlags(types)) => {
                Device::list_from_core(core::default_devices(id, Some(*types))?)
            }
            Some(spec) => spec.to_device_list(platform)?,
        };
        match spec {
            _ if !devices.is_empty() => Ok(devices),
            Some(Self::All | Self::WrappingIndices(_)) => {
                // Says that the platform has no device, if that is the reason.
                Self::First.to_device_list(platform)?;
                Err(empty_list())
            }
            _ => Err(empty_list()),
        }
    }
}

/// The devices at `indices`. An index past the end is an error.
pub(crate) fn at_indices(indices: &[usize], devices: &[Device]) -> Result<Vec<Device>> {
    let count = devices.len();
    let past_the_end =
        |index| Error::invalid("Device", format!("there is no index {index} among {count}"));
    let device = |&index| devices.get(index).copied().ok_or_else(|| past_the_end(index));
    indices.iter().map(device).collect()
}

/// The devices at `indices`, counting round and round.
pub(crate) fn at_wrapping_indices(indices: &[usize], devices: &[Device]) -> Vec<Device> {
    let wrapped = indices.iter().filter_map(|index| index.checked_rem(devices.len()));
    wrapped.map(|index| devices[index]).collect()
}

fn empty_list() -> Error {
    Error::invalid("DeviceSpecifier", "the list of devices is empty")
}

macro_rules! specifier_from {
    ($($Source:ty => |$source:ident| $specifier:expr;)*) => {$(
        impl From<$Source> for DeviceSpecifier {
            fn from($source: $Source) -> Self {
                $specifier
            }
        }
    )*};
}

specifier_from! {
    usize => |index| Self::WrappingIndices(vec![index]);
    &[usize] => |indices| Self::WrappingIndices(indices.to_vec());
    &Vec<usize> => |indices| Self::WrappingIndices(indices.clone());
    Device => |device| Self::Single(device);
    &Device => |device| Self::Single(*device);
    DeviceId => |device| Self::Single(device.into());
    &DeviceId => |device| Self::Single((*device).into());
    &[Device] => |devices| Self::List(devices.to_vec());
    &Vec<Device> => |devices| Self::List(devices.clone());
    Vec<Device> => |devices| Self::List(devices);
    DeviceType => |types| Self::TypeFlags(types);
}

impl<const N: usize> From<[Device; N]> for DeviceSpecifier {
    fn from(devices: [Device; N]) -> Self {
        Self::List(devices.into())
    }
}
