//! A program's binaries, and which device each belongs to.

use std::{iter, ptr};

use super::Program;
use crate::base::error::check;
use crate::base::{Error, Result, ffi};
use crate::device::DeviceId;
use crate::device::info::query;
use crate::device::quirks::programs as quirks;

const CALL: &str = "clGetProgramInfo";

impl Program {
    /// The driver's binary for each device that the program is built for.
    pub fn binaries(&self) -> Result<Vec<(DeviceId, Vec<u8>)>> {
        let (listed, binaries) = (self.devices()?, self.all_binaries()?);
        let devices = self.0.built_for.get().unwrap_or(&listed);
        let pair = |&device| Some((device, binaries.get(position(&listed, device)?)?.clone()));
        Ok(devices.iter().filter_map(pair).filter(|(_, binary)| !binary.is_empty()).collect())
    }

    /// One size for each of [`devices`](Self::devices).
    pub(super) fn all_binary_sizes(&self) -> Result<Vec<usize>> {
        self.spread(self.reported_sizes()?)
    }

    /// One binary for each of [`devices`](Self::devices).
    pub(super) fn all_binaries(&self) -> Result<Vec<Vec<u8>>> {
        let sizes = self.reported_sizes()?;
        // The driver must not be given a list whose length is in doubt.
        self.spread(sizes.clone())?;
        let mut binaries = Vec::new();
        for size in sizes {
            let mut binary = Vec::new();
            binary
                .try_reserve_exact(size)
                .map_err(|_| Error::bad_answer(CALL, format!("a binary of {size} bytes")))?;
            binary.resize(size, 0);
            binaries.push(binary);
        }
        let mut starts: Vec<*mut u8> = binaries
            .iter_mut()
            .map(|binary| if binary.is_empty() { ptr::null_mut() } else { binary.as_mut_ptr() })
            .collect();
        let (size, value) = (size_of_val(starts.as_slice()), starts.as_mut_ptr().cast());
        let name = ffi::CL_PROGRAM_BINARIES;
        // SAFETY: there is a pointer for each size that the driver gave, to that many bytes. The
        // sizes still hold, because a program is never built again.
        check(CALL, unsafe {
            ffi::clGetProgramInfo(self.as_ptr(), name, size, value, ptr::null_mut())
        })?;
        self.spread(binaries)
    }

    fn reported_sizes(&self) -> Result<Vec<usize>> {
        let name = ffi::CL_PROGRAM_BINARY_SIZES;
        // SAFETY: the program is live, and `query` passes a null `value` or one of `size` bytes.
        query(CALL, "CL_PROGRAM_BINARY_SIZES", |size, value, size_ret| unsafe {
            ffi::clGetProgramInfo(self.as_ptr(), name, size, value, size_ret)
        })
    }

    /// Puts the driver's `answers` in the places of [`devices`](Self::devices).
    fn spread<T: Clone + Default>(&self, answers: Vec<T>) -> Result<Vec<T>> {
        let listed = self.devices()?;
        let mut places = Vec::new();
        match self.0.built_for.get() {
            Some(built_for) if quirks::answers_for_built_devices(self.context().driver()) => {
                for place in built_for.iter().filter_map(|&device| position(&listed, device)) {
                    if !places.contains(&place) {
                        places.push(place);
                    }
                }
            }
            _ => places.extend(0..listed.len()),
        }
        if answers.len() == listed.len() && places.len() < listed.len() {
            return Ok(answers);
        }
        if answers.len() != places.len() {
            let problem = format!("{} binary sizes for {} devices", answers.len(), listed.len());
            return Err(Error::bad_answer(CALL, problem));
        }
        let mut spread = vec![T::default(); listed.len()];
        for (place, answer) in places.into_iter().zip(answers) {
            spread[place] = answer;
        }
        Ok(spread)
    }
}

/// Where `device` is in `listed`. A sub-device may be there as a device that it is part of.
fn position(listed: &[DeviceId], device: DeviceId) -> Option<usize> {
    let lineage = iter::successors(Some(device), |device| device.parent_device().ok().flatten());
    // Each level has fewer compute units, so only a wild answer goes deeper than this.
    lineage.take(64).find_map(|device| listed.iter().position(|&it| it == device))
}
