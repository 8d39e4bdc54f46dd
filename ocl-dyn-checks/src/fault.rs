//! What a checked kernel did wrong, from the report that it leaves.
//!
//! A report starts as zeros. Its first word ranks the lowest work-item that has failed so far, and its
//! second counts the entries. Each work-item that lowers the first adds an entry: the site, the object,
//! and then the offset, the size and its own three numbers, with the low half of each first.

use std::fmt;

use crate::{Action, KernelChecks};

/// The 32-bit words of a launch's report.
pub const REPORT_WORDS: usize = 128;
/// The words of one entry in a report.
pub const ENTRY_WORDS: usize = 12;
/// The most entries in a report.
pub const MOST_ENTRIES: usize = (REPORT_WORDS - 2) / ENTRY_WORDS;

/// The kinds of [`KernelFault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// An access outside a buffer, a variable or an image.
    OutOfBounds,
    /// An access through a null pointer, or one that leads to nothing that the kernel may use so.
    BadPointer,
    /// An access at an address that does not suit its type.
    Misaligned,
    /// A write to constant memory.
    WriteToConstant,
    /// A barrier or a work-group function that only some of a group's work-items reached.
    DivergentBarrier,
    /// Code that the module marks as unreachable.
    Unreachable,
}

/// Something that a checked kernel tried, and was kept from doing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelFault {
    /// The kernel's name.
    pub kernel: String,
    /// What went wrong.
    pub kind: FaultKind,
    /// Whether it was a write.
    pub is_write: bool,
    /// The parameter or the variable, if that is known.
    pub name: Option<String>,
    /// The first element that is out of bounds, or the coordinate of an image. For a misaligned
    /// access it is the offset in bytes.
    pub index: Option<i64>,
    /// How many elements there are, or the image's size along the axis.
    pub len: Option<u64>,
    /// The work-item's global id along each axis of the launch.
    pub work_item: Vec<u64>,
    /// The source file, if the module has line numbers.
    pub file: Option<String>,
    /// The line in that file.
    pub line: Option<u32>,
    /// What the kernel did, in words.
    deed: String,
}

impl KernelFault {
    /// The fault of a kernel with checks of its own: `work_item` tried to use the element `index` of
    /// `name`, which has `len`.
    pub fn out_of_bounds(
        kernel: &str,
        is_write: bool,
        name: &str,
        index: i64,
        len: u64,
        work_item: u64,
    ) -> Self {
        Self {
            kernel: kernel.into(),
            kind: FaultKind::OutOfBounds,
            is_write,
            name: Some(name.into()),
            index: Some(index),
            len: Some(len),
            work_item: vec![work_item],
            file: None,
            line: None,
            deed: past_the_end(
                if is_write { "wrote" } else { "read" },
                name.escape_debug(),
                index,
                len,
            ),
        }
    }
}

fn past_the_end(verb: &str, name: impl fmt::Display, index: i64, len: u64) -> String {
    let plural = if len == 1 { "" } else { "s" };
    format!("{verb} {name}[{index}], but `{name}` has {len} element{plural}")
}

impl KernelChecks {
    /// The fault of the lowest work-item in `report`, from a launch with `axes` dimensions.
    pub fn fault(&self, report: &[u32], axes: usize, address_bits: u32) -> Option<KernelFault> {
        let long = |entry: &[u32], at: usize| u64::from(entry[at + 1]) << 32 | u64::from(entry[at]);
        let entries = report[2..].chunks_exact(ENTRY_WORDS).take(report[1] as usize);
        let entry = entries.min_by_key(|entry| [10, 8, 6].map(|at| long(entry, at)))?;
        let site = self.sites.get((entry[0] as usize).checked_sub(1)?)?;
        let (object, size, spare) = (self.object(entry[1]), long(entry, 4), 64 - address_bits);
        let offset = (long(entry, 2) << spare) as i64 >> spare;

        let (name, is_write) = (object.map(|it| it.name.clone()), site.action != Action::Read);
        let verb = if is_write { "wrote" } else { "read" };
        let shown = name.as_deref().unwrap_or("an image").escape_debug();
        let is_inside = site.bytes != 0
            && (offset as u64).checked_add(site.bytes).is_some_and(|end| end <= size);
        let (mut index, mut len) = (None, None);
        let (kind, deed) = match (site.action, object) {
            (Action::Wait, _) => (
                FaultKind::DivergentBarrier,
                "waited at a barrier that others in its work-group did not reach".into(),
            ),
            (Action::Unreachable, _) => {
                (FaultKind::Unreachable, "reached code that is marked unreachable".into())
            }
            (Action::WriteConstant, _) => {
                (FaultKind::WriteToConstant, format!("wrote to `{shown}`, which is constant"))
            }
            _ if site.axis != 0 => {
                (index, len) = (Some(offset), Some(size));
                let axis = ["x", "y", "z"][(site.axis as usize - 1) % 3];
                let image = if name.is_some() { format!("`{shown}`") } else { shown.to_string() };
                let rest = format!("but its size along {axis} is {size}");
                (FaultKind::OutOfBounds, format!("{verb} {image} at {axis} = {offset}, {rest}"))
            }
            (_, None) if (0..1 << 16).contains(&offset) => {
                (FaultKind::BadPointer, format!("{verb} through a null pointer"))
            }
            (_, None) => {
                let rest = if is_write { "that it may write" } else { "that it was given" };
                (FaultKind::BadPointer, format!("{verb} at {offset:#x}, in no memory {rest}"))
            }
            _ if size == 0 => {
                (FaultKind::BadPointer, format!("{verb} through `{shown}`, which is null"))
            }
            _ if is_inside
                || (site.bytes == 0 && !(offset as u64).is_multiple_of(site.align.max(1))) =>
            {
                index = Some(offset);
                let rest = format!("which is not aligned to {} bytes", site.align);
                (FaultKind::Misaligned, format!("{verb} `{shown}` at byte {offset}, {rest}"))
            }
            (_, Some(object)) => {
                let element = object.element.clamp(1, i64::MAX as u64);
                let (first, count) = (offset.div_euclid(element as i64), size / element);
                let first = if first < 0 { first } else { first.max(count as i64) };
                (index, len) = (Some(first), Some(count));
                (FaultKind::OutOfBounds, past_the_end(verb, &shown, first, count))
            }
        };
        let place = self.place(site);
        Some(KernelFault {
            kernel: self.name.clone(),
            kind,
            is_write: matches!(site.action, Action::Write | Action::WriteConstant),
            name,
            index,
            len,
            work_item: [6, 8, 10].iter().take(axes).map(|&at| long(entry, at)).collect(),
            file: place.map(|(file, _)| file.into()),
            line: place.map(|(_, line)| line),
            deed,
        })
    }
}

impl fmt::Display for KernelFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the kernel `{}` {} (work-item ", self.kernel.escape_debug(), self.deed)?;
        match &self.work_item[..] {
            [only] => write!(f, "{only}")?,
            several => write!(f, "{several:?}")?,
        }
        if let (Some(file), Some(line)) = (&self.file, self.line) {
            let is_plain = !file.contains(char::is_control);
            write!(f, ", {}:{line}", if is_plain { file.clone() } else { format!("{file:?}") })?;
        }
        f.write_str(")")
    }
}

impl std::error::Error for KernelFault {}
