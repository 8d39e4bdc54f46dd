//! The packages that give this machine OpenCL.

use std::{env, fs, io};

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
    /// As [`env::consts::OS`] has it.
    pub system: &'static str,
    /// Whether this user may not open some GPU's file in `/dev/dri`.
    lacks_access: bool,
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
        let nodes = fs::read_dir("/dev/dri").into_iter().flatten().flatten();
        let lacks_access = nodes
            .filter(|it| it.file_name().as_encoded_bytes().starts_with(b"renderD"))
            .any(|node| {
                let opened = fs::File::options().read(true).write(true).open(node.path());
                opened.is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
            });
        Self { system: env::consts::OS, lacks_access, distribution: distribution(&release), gpus }
    }

    /// What to install, and what else to do.
    pub fn install(&self, need: Need) -> String {
        let mut advice = self.packages(need);
        if self.lacks_access && matches!(need, Need::Gpu(Gpu::Amd | Gpu::Intel)) {
            advice += "\nYou may not open /dev/dri/renderD*: sudo usermod -aG render $USER, and log in again";
        }
        advice
    }

    fn packages(&self, need: Need) -> String {
        let purpose = match need {
            Need::Loader => "To get the OpenCL loader".into(),
            Need::Cpu => "To compute on the processor".into(),
            Need::Gpu(gpu) => format!("To use the {} GPU", gpu.names()[0]),
        };
        let Some(distribution) = self.distribution else {
            let software = match (need, self.system) {
                (Need::Loader, "windows") => "your GPU's driver, which brings OpenCL.dll",
                (Need::Cpu, "windows") => "Intel's CPU runtime for OpenCL",
                (Need::Loader | Need::Cpu, "macos") => {
                    "PoCL, and name its library in OCL_DYN_LIBRARY"
                }
                (Need::Loader, _) => "your GPU's driver, or ocl-icd",
                (Need::Cpu, _) => "PoCL or Intel's CPU runtime for OpenCL",
                (Need::Gpu(_), _) => "its maker's OpenCL driver",
            };
            return format!("{purpose}, install {software}.");
        };
        let command = |package| format!("sudo {} {package}", distribution.install);
        let package = match need {
            Need::Loader => distribution.loader,
            Need::Cpu => distribution.cpu,
            Need::Gpu(gpu) => distribution.gpus[gpu as usize],
        };
        let advice = format!("{purpose}: {}", command(package));
        if !matches!(need, Need::Gpu(Gpu::Intel)) {
            return advice;
        }
        // Mesa has one package for all GPUs.
        format!(
            "{advice}\nIf there is no such package, as on Debian 13, or the GPU is of Gen8 to Gen11 (Broadwell to Ice Lake),\n\
             set RUSTICL_ENABLE=iris and use Mesa: {}",
            command(distribution.gpus[Gpu::Amd as usize])
        )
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

    fn machine(system: &'static str, release: &str) -> Machine {
        Machine {
            system,
            lacks_access: false,
            distribution: distribution(release),
            gpus: Vec::new(),
        }
    }

    #[test]
    fn the_advice_fits_other_systems_old_gpus_and_users_without_access() {
        assert!(machine("windows", "").install(Need::Loader).ends_with("OpenCL.dll."));
        assert!(machine("macos", "").install(Need::Cpu).ends_with("OCL_DYN_LIBRARY."));
        let (debian, intel) = (machine("linux", "ID=debian"), Need::Gpu(Gpu::Intel));
        assert!(
            debian.install(intel).ends_with("iris and use Mesa: sudo apt install mesa-opencl-icd")
        );
        let barred = Machine { lacks_access: true, ..debian };
        assert!(barred.install(intel).contains("usermod -aG render"));
        assert!(!barred.install(Need::Gpu(Gpu::Nvidia)).contains("usermod"));
    }

    #[test]
    fn the_package_follows_the_distribution_and_the_gpu() {
        let gpu = Gpu::from_pci("0x030200\n", "0x10de\n").unwrap();
        for (release, ending) in [
            ("VERSION_ID=\"12\"\nID=debian\n", "apt install nvidia-opencl-icd  # from non-free"),
            ("ID_LIKE=\"ubuntu debian\"\nID=linuxmint", "libnvidia-compute-<driver version>"),
            ("ID=manjaro\nID_LIKE=arch", "pacman -S opencl-nvidia"),
            ("", "install its maker's OpenCL driver."),
        ] {
            let advice = machine("linux", release).install(Need::Gpu(gpu));
            assert!(advice.contains("NVIDIA") && advice.ends_with(ending), "{advice}");
        }
        assert_eq!(Gpu::from_pci("0x020000\n", "0x8086\n"), None);
    }
}
