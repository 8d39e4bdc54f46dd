//! Platforms, devices and extension look-up.

use super::prelude::*;
use crate::device_info::{COMPUTE_UNITS, Names};
use crate::functions::ROWS;
use crate::schedule::now;

impl Driver {
    /// A null platform is the first.
    pub fn platform_index(&mut self, platform: Handle) -> Result<usize> {
        if platform == Handle::NULL && !self.platforms.is_empty() {
            return Ok(0);
        }
        Ok(self.get(platform, Kind::Platform)?.platform)
    }

    pub fn devices_of_type(&mut self, platform: Handle, kind: u64) -> Result<Vec<Handle>> {
        let index = self.platform_index(platform)?;
        let platform = &self.platforms[index];
        let all = platform.devices.iter().zip(&platform.config.devices).enumerate();
        let wanted = all.filter(|(i, (_, device))| {
            device.kind & kind != 0 || *i == 0 && kind & CL_DEVICE_TYPE_DEFAULT != 0
        });
        let devices: Vec<_> = wanted.map(|(_, (handle, _))| *handle).collect();
        ensure(!devices.is_empty(), CL_DEVICE_NOT_FOUND)?;
        Ok(devices)
    }

    fn list_platforms(&self, room: u32, out: Out<Handle>, count: Out<u32>) -> Result {
        let handles: Vec<_> = self.platforms.iter().map(|platform| platform.handle).collect();
        out.list(&handles, room, count)?;
        ensure(!handles.is_empty(), CL_PLATFORM_NOT_FOUND_KHR)
    }

    /// An extension function of one platform, or of any.
    fn look_up(&self, platform: Option<usize>, name: &str) -> Result<usize> {
        let row = ROWS.iter().find(|row| row.name == name).ok_or(CL_INVALID_VALUE)?;
        let platforms =
            self.platforms.iter().enumerate().filter(|(i, _)| platform.is_none_or(|p| p == *i));
        let mut extensions =
            platforms.map(|(_, p)| Names::extensions(&p.config, &p.config.devices));
        // Loaders ask for these two this way.
        let offered =
            matches!(row.function, Function::clIcdGetPlatformIDsKHR | Function::clGetPlatformInfo)
                || row.extension.is_some_and(|name| extensions.any(|names| names.has(name)));
        ensure(offered && !self.config.omitted.contains(&row.function), CL_INVALID_VALUE)?;
        Ok(row.function.address())
    }
}

api! {
    status fn clGetPlatformIDs(d, room: u32, out: Out<Handle>, count: Out<u32>) {
        d.list_platforms(room, out, count)
    }

    status fn clIcdGetPlatformIDsKHR(d, room: u32, out: Out<Handle>, count: Out<u32>) {
        d.list_platforms(room, out, count)
    }

    query[query] fn clGetPlatformInfo(d, platform: Handle, query: u32) {
        let index = d.platform_index(platform)?;
        d.info(d.platforms[index].handle, Kind::Platform, query, Vec::new())
    }

    pointer fn clGetExtensionFunctionAddress(d, name: Text) {
        d.look_up(None, &name.text())
    }

    pointer fn clGetExtensionFunctionAddressForPlatform(d, platform: Handle, name: Text) {
        let platform = d.platform_index(platform)?;
        d.look_up(Some(platform), &name.text())
    }

    status fn clUnloadCompiler(_d) {
        Ok(())
    }

    status fn clUnloadPlatformCompiler(d, platform: Handle) {
        d.platform_index(platform).map(drop)
    }

    status fn clGetDeviceIDs(d, platform: Handle, kind: u64, room: u32, out: Out<Handle>, count: Out<u32>) {
        count.set(0);
        out.list(&d.devices_of_type(platform, kind)?, room, count)
    }

    query[query] fn clGetDeviceInfo(d, device: Handle, query: u32) {
        d.info(device, Kind::Device, query, Vec::new())
    }

    status fn clCreateSubDevices(
        d, parent: Handle, properties: In<isize>, room: u32, out: Out<Handle>, count: Out<u32>,
    ) {
        let inherited = d.get(parent, Kind::Device)?.answers.clone();
        let (properties, all) = (properties.terminated(1), COMPUTE_UNITS as isize);
        let units = match properties[..] {
            [CL_DEVICE_PARTITION_EQUALLY, each @ (1..), 0] => vec![each; (all / each) as usize],
            [CL_DEVICE_PARTITION_BY_COUNTS, ref counts @ .., 0] => counts.to_vec(),
            _ => return Err(CL_INVALID_VALUE),
        };
        ensure((1..=all).contains(&units.iter().sum()), CL_DEVICE_PARTITION_FAILED)?;
        ensure(out.is_null() || room as usize >= units.len(), CL_INVALID_VALUE)?;
        count.set(units.len() as u32);
        let mut devices = Vec::new();
        for units in units.into_iter().filter(|_| !out.is_null()) {
            let own = answers![
                CL_DEVICE_MAX_COMPUTE_UNITS => units as u32,
                CL_DEVICE_PARENT_DEVICE => parent,
                CL_DEVICE_PARTITION_TYPE => properties,
            ];
            devices.push(d.create(Kind::Device, &[parent], [own, inherited.clone()].concat(), Body::None));
        }
        out.fill(&devices, room);
        Ok(())
    }

    status fn clGetDeviceAndHostTimer(d, device: Handle, on_device: Out<u64>, on_host: Out<u64>) {
        d.get(device, Kind::Device)?;
        on_device.set(now());
        on_host.set(now());
        Ok(())
    }

    status fn clGetHostTimer(d, device: Handle, on_host: Out<u64>) {
        d.get(device, Kind::Device)?;
        on_host.set(now());
        Ok(())
    }
}
