//! The description of a checked kernel.

use std::fmt;

use crate::Proof;

/// What is known of a checked kernel.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KernelChecks {
    /// The name that its source or module gives it.
    pub name: String,
    /// The user's parameters.
    pub params: Vec<Param>,
    /// The kernels that the driver has for it. The last suits every launch. If there are two, the
    /// first is for launches where the proof holds and no [lone](Param::is_alone) memory is shared.
    pub variants: Vec<Variant>,
    /// The claims that the first of two variants relies on.
    pub proof: Proof,
    /// The numbers that the proof reads from a launch.
    pub arguments: Vec<Argument>,
    /// What can go wrong. A report numbers them from 1.
    pub sites: Vec<Site>,
    /// The memory that it uses. A report numbers them from 1.
    pub objects: Vec<Object>,
    /// The files that the sites are in.
    pub files: Vec<String>,
    /// The most private memory that one work-item can need.
    pub private_bytes: u64,
    /// The local memory of its variables.
    pub local_bytes: u64,
}

/// What a kernel does with the memory behind a parameter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Param {
    /// Whether it may write there, whatever the parameter's qualifiers.
    pub is_written: bool,
    /// Whether it is in constant memory, which nothing may write during a launch.
    pub is_constant: bool,
    /// Whether the first variant needs it to overlap no other argument, unless both are only read.
    pub is_alone: bool,
    /// Whether it is an image whose pixels the kernel reads or writes as floats.
    pub has_floats: bool,
    /// The same for integers.
    pub has_integers: bool,
    /// What its address must be a multiple of, or 0.
    pub align: u64,
}

/// One kernel in the driver's program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    /// The driver's name for it.
    pub name: String,
    /// The parameters whose sizes it takes after the user's arguments, each as a `ulong` of bytes.
    pub sizes: Vec<u32>,
    /// Whether it next takes null or a buffer of `ulong`s: the number of further allocations that it
    /// may reach, and for each the address, the size, and 1 if it may be written.
    pub takes_regions: bool,
    /// Whether it has checks. It then ends with a buffer, and the `uint` where its report starts there.
    pub may_fault: bool,
}

/// A number that is read from a launch's arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Argument {
    /// The parameter's position.
    pub param: u32,
    /// Where the number starts in the argument's bytes.
    pub offset: u32,
    /// How many bytes it has. 0 stands for the size of the argument's memory.
    pub bytes: u32,
}

/// What a kernel does at a [`Site`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// It reads memory, or a pixel.
    Read,
    /// It writes memory, or a pixel.
    Write,
    /// It writes to memory that is constant.
    WriteConstant,
    /// It waits for its work-group.
    Wait,
    /// It runs what its module calls unreachable.
    Unreachable,
}

impl Action {
    /// One word for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write | Self::WriteConstant => "write",
            Self::Wait => "wait",
            Self::Unreachable => "unreachable",
        }
    }
}

/// When a [`Site`] is known to be right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// For every launch.
    Proved,
    /// When the host has proved it for a launch. Other launches check it in the kernel.
    ProvedAtLaunch,
    /// The kernel checks it.
    Checked,
}

/// An instruction that can go wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    /// What it does.
    pub action: Action,
    /// How it is kept from going wrong.
    pub status: Status,
    /// The number of its object, or 0 if that is not always the same.
    pub object: u32,
    /// How many bytes it moves, or 0 if that varies.
    pub bytes: u64,
    /// What its address must be a multiple of.
    pub align: u64,
    /// For an image, 1 more than the axis. Otherwise 0.
    pub axis: u32,
    /// Its place among the kernel's files.
    pub file: u32,
    /// Its line, or 0 if the module does not tell.
    pub line: u32,
}

/// A buffer, an image or a variable.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Object {
    /// Its name, or one that is made up, such as `argument_2`.
    pub name: String,
    /// The size of what its indices count.
    pub element: u64,
}

impl KernelChecks {
    /// The object that a site or a report gives the number of.
    pub fn object(&self, number: u32) -> Option<&Object> {
        self.objects.get((number as usize).checked_sub(1)?)
    }

    /// The file and the line of `site`, if the module tells them.
    pub fn place(&self, site: &Site) -> Option<(&str, u32)> {
        Some((self.files.get(site.file as usize).filter(|_| site.line != 0)?, site.line))
    }
}

/// A count of the sites, and then a line for each. Neighbours that read alike share one.
impl fmt::Display for KernelChecks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = [
            (Status::Proved, "proved"),
            (Status::ProvedAtLaunch, "proved at launch"),
            (Status::Checked, "checked at run time"),
        ];
        let count = |status| self.sites.iter().filter(|site| site.status == status).count();
        let counts = kinds.map(|(status, words)| format!("{} {words}", count(status)));
        write!(f, "kernel {}: {}", self.name.escape_debug(), counts.join(", "))?;
        let line = |site: &Site| {
            let name = self.object(site.object).map(|it| format!("`{}`", it.name.escape_debug()));
            let name = name.unwrap_or_else(|| "memory that is chosen at run time".into());
            let what = match site.action {
                Action::Read => format!("reads {name}"),
                Action::Write | Action::WriteConstant => format!("writes {name}"),
                Action::Wait => "waits for its work-group".into(),
                Action::Unreachable => "is marked unreachable".into(),
            };
            let place = self.place(site).map(|(file, at)| format!("{}:{at} ", file.escape_debug()));
            format!("{:21}{}{what}", kinds[site.status as usize].1, place.unwrap_or_default())
        };
        let lines: Vec<_> = self.sites.iter().map(line).collect();
        lines.chunk_by(|a, b| a == b).try_for_each(|same| match same.len() {
            1 => write!(f, "\n  {}", same[0]),
            count => write!(f, "\n  {} ({count} times)", same[0]),
        })
    }
}
