//! The packages that give this machine OpenCL.

use std::fs;

/// The maker of a GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gpu {
    Amd,
    Intel,
    Nvidia,
}

#[derive(Clone, Copy)]
pub enum Need {
    Loader,
    Cpu,
    Gpu(Gpu),
}

struct Distribution {
    /// As `/etc/os-release` has it.
    id: &'static str,
    install: &'static str,
    loader: &'static str,
    cpu: &'static str,
    /// In the order of [`Gpu`].
    gpus: [&'static str; 3],
}

const DISTRIBUTIONS: &[Distribution] = &[
    Distribution {
        id: "ubuntu",
        install: "apt install",
        loader: "ocl-icd-libopencl1",
        cpu: "pocl-opencl-icd",
        gpus: ["mesa-opencl-icd", "intel-opencl-icd", "libnvidia-compute-<driver version>"],
    },
    Distribution {
        id: "debian",
        install: "apt install",
        loader: "ocl-icd-libopencl1",
        cpu: "pocl-opencl-icd",
        gpus: ["mesa-opencl-icd", "intel-opencl-icd", "nvidia-opencl-icd  # from non-free"],
    },
    Distribution {
        id: "fedora",
        install: "dnf install",
        loader: "ocl-icd",
        cpu: "pocl",
        gpus: [
            "mesa-libOpenCL",
            "intel-compute-runtime",
            "xorg-x11-drv-nvidia-cuda  # from RPM Fusion",
        ],
    },
    Distribution {
        id: "arch",
        install: "pacman -S",
        loader: "ocl-icd",
        cpu: "pocl",
        gpus: ["opencl-mesa", "intel-compute-runtime", "opencl-nvidia"],
    },
];

pub struct Machine {
    distribution: Option<&'static Distribution>,
    pub gpus: Vec<Gpu>,
}

impl Machine {
    /// Learns nothing on systems other than Linux.
    pub fn detect() -> Self {
        let devices = fs::read_dir("/sys/bus/pci/devices").into_iter().flatten().flatten();
        let mut gpus: Vec<_> = devices
            .filter_map(|device| {
                let read = |name| fs::read_to_string(device.path().join(name)).ok();
                Gpu::from_pci(&read("class")?, &read("vendor")?)
            })
            .collect();
        gpus.sort();
        gpus.dedup();
        let release = fs::read_to_string("/etc/os-release").unwrap_or_default();
        Self { distribution: distribution(&release), gpus }
    }

    /// One sentence that says what to install.
    pub fn install(&self, need: Need) -> String {
        let purpose = match need {
            Need::Loader => "To get the OpenCL loader".into(),
            Need::Cpu => "To compute on the processor".into(),
            Need::Gpu(gpu) => format!("To use the {} GPU", gpu.names()[0]),
        };
        let Some(distribution) = self.distribution else {
            let software = match need {
                Need::Loader => "your GPU's driver, or ocl-icd",
                Need::Cpu => "PoCL or Intel's CPU runtime for OpenCL",
                Need::Gpu(_) => "its maker's OpenCL driver",
            };
            return format!("{purpose}, install {software}.");
        };
        let package = match need {
            Need::Loader => distribution.loader,
            Need::Cpu => distribution.cpu,
            Need::Gpu(gpu) => distribution.gpus[gpu as usize],
        };
        format!("{purpose}: sudo {} {package}", distribution.install)
    }
}

impl Gpu {
    fn from_pci(class: &str, vendor: &str) -> Option<Self> {
        let makers = [("0x1002", Self::Amd), ("0x8086", Self::Intel), ("0x10de", Self::Nvidia)];
        let (_, gpu) = makers.into_iter().find(|&(id, _)| id == vendor.trim())?;
        // Class 3 is that of display controllers.
        class.starts_with("0x03").then_some(gpu)
    }

    /// The maker, and then what the names of its GPUs or their platforms hold.
    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Amd => &["AMD", "radeon", "amd accelerated"],
            Self::Intel => &["Intel", "opencl graphics", "hd graphics", "mesa intel"],
            Self::Nvidia => &["NVIDIA", "nvidia"],
        }
    }

    /// Whether it is one of the devices or platforms in `names`, which is in lower case.
    pub fn is_among(self, names: &str) -> bool {
        self.names()[1..].iter().any(|name| names.contains(name))
    }
}

/// The distribution that an `os-release` file names, or else one that it derives from.
fn distribution(release: &str) -> Option<&'static Distribution> {
    let values = |key| release.lines().filter_map(move |line| line.strip_prefix(key));
    let mut ids = values("ID=").chain(values("ID_LIKE=")).flat_map(|it| it.split(['"', '\'', ' ']));
    ids.find_map(|id| DISTRIBUTIONS.iter().find(|distribution| distribution.id == id))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_package_follows_the_distribution_and_the_gpu() {
        let gpu = Gpu::from_pci("0x030200\n", "0x10de\n").unwrap();
        for (release, ending) in [
            ("VERSION_ID=\"12\"\nID=debian\n", "apt install nvidia-opencl-icd  # from non-free"),
            ("ID_LIKE=\"ubuntu debian\"\nID=linuxmint", "libnvidia-compute-<driver version>"),
            ("ID=manjaro\nID_LIKE=arch", "pacman -S opencl-nvidia"),
            ("", "install its maker's OpenCL driver."),
        ] {
            let machine = Machine { distribution: distribution(release), gpus: Vec::new() };
            let advice = machine.install(Need::Gpu(gpu));
            assert!(advice.contains("NVIDIA") && advice.ends_with(ending), "{advice}");
        }
        assert_eq!(Gpu::from_pci("0x020000\n", "0x8086\n"), None);
    }
}
