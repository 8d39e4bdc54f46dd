//! A radix sort from the lowest byte up. For each byte, one launch counts and one moves.
//!
//! On a GPU each work-group moves one tile. Neighbouring tiles then run together, and the cache joins
//! their stores. With many tiles, a launch between the two finds their places.

use ocl_dyn::core::{Error, Mem};
use ocl_dyn::{Buffer, MemFlags, OclPrm, Result};

use crate::expr::Node;
use crate::launch::{Argument, Device, LANES, Source, template};
use crate::rearrange::{gather, part_size};
use crate::reduce::Operator;
use crate::scalar::{Scalar, Ty};
use crate::values::{check_target, collect};

/// These two are also in `digits.cl`.
const DIGITS: usize = 256;
const BAND: usize = 32;

/// Sorting. Every sort is stable, and floats have the order of `total_cmp`.
///
/// A sort takes as much scratch memory as its keys and values have.
pub trait Sort<T: Scalar> {
    /// Sorts in place, from the least to the greatest.
    fn sort(&self) -> Result<()>;

    /// Sorts in place, from the greatest to the least.
    fn sort_descending(&self) -> Result<()>;

    /// Sorts in place, and moves each element of `values` with its key.
    fn sort_with<V: OclPrm>(&self, values: &Buffer<V>) -> Result<()>;

    /// Like [`sort_with`](Self::sort_with), from the greatest to the least.
    fn sort_descending_with<V: OclPrm>(&self, values: &Buffer<V>) -> Result<()>;

    /// The indices that would sort the buffer, which stays as it is. For more than 2³² elements, use
    /// `sort_with` and [`Values::indices`](crate::Values::indices).
    fn argsort(&self) -> Result<Buffer<u32>>;

    /// Like [`argsort`](Self::argsort), from the greatest to the least.
    fn argsort_descending(&self) -> Result<Buffer<u32>>;
}

impl<T: Scalar> Sort<T> for Buffer<T> {
    fn sort(&self) -> Result<()> {
        Sorter::in_place(self, false)?.sort(self, None)
    }

    fn sort_descending(&self) -> Result<()> {
        Sorter::in_place(self, true)?.sort(self, None)
    }

    fn sort_with<V: OclPrm>(&self, values: &Buffer<V>) -> Result<()> {
        Sorter::in_place(self, false)?.sort_with(self, values)
    }

    fn sort_descending_with<V: OclPrm>(&self, values: &Buffer<V>) -> Result<()> {
        Sorter::in_place(self, true)?.sort_with(self, values)
    }

    fn argsort(&self) -> Result<Buffer<u32>> {
        Sorter::new(self, false)?.argsort(self)
    }

    fn argsort_descending(&self) -> Result<Buffer<u32>> {
        Sorter::new(self, true)?.argsort(self)
    }
}

/// A sort of `len` keys.
struct Sorter<'q> {
    device: Device<'q>,
    len: usize,
    key: Ty,
    is_descending: bool,
}

/// Refuses a buffer that a sort of `len` elements cannot read and write.
fn check_sortable<T: OclPrm>(buffer: &Buffer<T>, len: usize) -> Result<()> {
    if buffer.mem_flags().contains(MemFlags::WRITE_ONLY) {
        return Err(Error::invalid("sort", "the buffer is write-only").into());
    }
    check_target("sort", buffer, len)
}

impl<'q> Sorter<'q> {
    fn new<T: Scalar>(keys: &'q Buffer<T>, is_descending: bool) -> Result<Self> {
        Ok(Self {
            device: Device::of(keys.default_queue())?,
            len: keys.len(),
            key: T::TY,
            is_descending,
        })
    }

    fn in_place<T: Scalar>(keys: &'q Buffer<T>, is_descending: bool) -> Result<Self> {
        check_sortable(keys, keys.len()).and_then(|()| Self::new(keys, is_descending))
    }

    fn argsort(&self, keys: &Mem) -> Result<Buffer<u32>> {
        if u32::try_from(self.len - 1).is_err() {
            let problem =
                format!("{} elements have indices that no `u32` holds; use `sort_with`", self.len);
            return Err(Error::invalid("argsort", problem).into());
        }
        let copy =
            collect(self.device, self.len, &Node::load(self.key.bits(), keys, &Node::index()))?;
        self.device.buffer(self.sort_with_indices(&copy, Ty::UINT)?)
    }

    fn sort_with_indices(&self, keys: &Mem, ty: Ty) -> Result<Mem> {
        let indices = collect(self.device, self.len, &Node::index().cast(ty))?;
        self.sort(keys, Some((&indices, ty))).map(|()| indices)
    }

    fn sort_with<V: OclPrm>(&self, keys: &Mem, values: &Buffer<V>) -> Result<()> {
        check_sortable(values, self.len)?;
        if values.overlaps(keys) || values.as_core().context() != keys.context() {
            return Err(Error::invalid(
                "sort_with",
                "the values overlap the keys, or are of another context",
            )
            .into());
        }
        let moves_values = part_size::<V>(&[values]).min(8) == size_of::<V>();
        if !moves_values || self.key.size() == 1 {
            // Two commands will store the keys and the values, and a map must not stop only the second.
            let kernel =
                self.device.prepare(template!("claim" in "claim.cl"), Source::default(), 1)?;
            // SAFETY: the kernel does nothing.
            unsafe {
                kernel.launch(1, &[keys, values].map(|it| Argument::Memory(Some(it))), None)
            }?;
        }
        if moves_values {
            return self.sort(keys, Some((values, Ty::unsigned(size_of::<V>()))));
        }
        // Larger values are moved once. The keys stay as they are until all memory has been had.
        let ty = Ty::for_counting(self.len);
        let copy =
            collect(self.device, self.len, &Node::load(self.key.bits(), keys, &Node::index()))?;
        let index = Node::load(ty, &self.sort_with_indices(&copy, ty)?, &Node::index());
        let moved = gather(self.device, values, self.len, &index)?;
        self.device.copy(&moved, values, moved.size())?;
        self.device.copy(&copy, keys, copy.size())
    }

    /// How many keys of a tile a work-item has, if an element takes `size` bytes of local memory, and
    /// whether a run is several tiles.
    fn tiling(&self, size: usize) -> (usize, bool) {
        /// The most runs for which each work-group adds up the counts before its own.
        const FEW_RUNS: usize = 512;
        // The counters of the teams and the shifts take up to 10 KiB.
        let room = self.device.local_bytes.saturating_sub(11 << 10) / (LANES * size);
        match room.min(12) {
            _ if self.device.is_serial() => (8, false),
            items if self.len <= FEW_RUNS * LANES * items => (items, false),
            _ => (room.min(36), true),
        }
    }

    fn source(&self, items: usize) -> Result<Source> {
        let key = Node::variable(self.key.bits(), "key");
        // Doubles are ordered by their bits, so the device need not have them.
        let ordered = key.ordered(self.key, self.is_descending);
        let mut source = Source::default();
        source.define("KEY", key.ty.name()).define("ITEMS", items);
        source.function_of_its_own_type("Key", "ordered(KEY key", &[ordered])?;
        source.function(
            "Key",
            "unordered(KEY key",
            &[key.unordered(self.key, self.is_descending)],
        )?;
        Ok(source)
    }

    /// `keys` and `values` have at least `len` elements.
    fn sort(&self, keys: &Mem, values: Option<(&Mem, Ty)>) -> Result<()> {
        let Self { device, len, .. } = *self;
        let (passes, value) = (self.key.size(), values.map_or(Ty::unsigned(1), |(_, ty)| ty));
        let (items, has_tiles) = self.tiling(passes.max(value.size()));
        let (group, index) = (device.group(), Ty::for_counting(len));
        let tile = items * group;
        let run = if has_tiles || device.is_serial() { device.run_length(len, tile) } else { tile };
        let (runs, rows) =
            (len.div_ceil(run), |count: usize, size| device.memory(count * DIGITS, size));
        let (counts, bands) = (rows(runs, 4)?, rows(passes * runs.div_ceil(BAND), 4)?);
        let tiles = match has_tiles {
            true => Some((rows(len.div_ceil(tile), 4)?, rows(runs, index.size())?)),
            false => None,
        };
        let spare_keys = device.memory(len, passes)?;
        let spare_values = values.map(|_| device.memory(len, value.size())).transpose()?;

        let mut source = self.source(items)?;
        source.define("HAS_TILES", has_tiles);
        let counter =
            device.prepare(template!("count" in "digits.cl", "count.cl"), source.clone(), group)?;
        source.define("INDEX", index.name());
        source.function_of_its_own_type(
            "Sum",
            "combine(Sum a, Sum b",
            &Operator::sum(index).members,
        )?;
        let placer = template!("place" in "digits.cl", "group.cl", "tally.cl", "place.cl");
        let placer =
            has_tiles.then(|| device.prepare(placer, source.clone(), group)).transpose()?;
        source.define("VALUE", value.name()).define("HAS_VALUES", values.is_some());
        source.define("BAND_TYPE", if has_tiles { index } else { Ty::UINT }.name());
        source.define("HAS_WARPS", device.has_warps);
        let mover = template!("distribute" in "digits.cl", "group.cl", "tally.cl", "distribute.cl");
        let mover = device.prepare(mover, source, group)?;

        let mut sides =
            [(keys, values.map(|(values, _)| values)), (&spare_keys, spare_values.as_ref())];
        for pass in 0..passes {
            let [(keys, values), (sorted, moved)] = sides;
            let (numbers, input) =
                ([len, run, pass].map(Argument::Number), |it| Argument::Memory(Some(it)));
            let within = tiles
                .as_ref()
                .map_or(Argument::Memory(None), |(within, _)| Argument::Output(within));
            let counting = [Argument::Output(&counts), input(&bands), within, input(keys)];
            // Only the spare memory is sure to have no bytes after its last element.
            let output =
                |memory| if pass % 2 == 0 { Argument::Output(memory) } else { input(memory) };
            let (rows, groups) = match &tiles {
                Some((within, places)) => ([within, places], len.div_ceil(tile)),
                None => ([&counts, &bands], runs),
            };
            let outputs = [output(sorted), moved.map_or(Argument::Memory(None), output)];
            let inputs = [input(keys), Argument::Memory(values), input(rows[0]), input(rows[1])];
            // SAFETY: the kernels use `len` keys and values, and the rows that `digits.cl` describes.
            // They test each place against `len`.
            unsafe {
                counter.launch(runs, &[&counting[..], &numbers].concat(), None)?;
                if let Some((placer, (_, places))) = placer.as_ref().zip(tiles.as_ref()) {
                    let numbers = [runs, pass].map(Argument::Number);
                    let memory = [Argument::Output(places), input(&counts), input(&bands)];
                    placer.launch(runs.div_ceil(BAND), &[&memory[..], &numbers].concat(), None)?;
                }
                mover.launch(groups, &[&outputs[..], &inputs, &numbers].concat(), None)?;
            }
            sides.reverse();
        }
        if passes == 1 {
            device.copy(&spare_keys, keys, len)?;
            values
                .zip(spare_values)
                .map_or(Ok(()), |((values, _), spare)| device.copy(&spare, values, spare.size()))?;
        }
        Ok(())
    }
}
