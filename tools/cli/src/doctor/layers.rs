//! Which of the layers that the environment asks for are running.

use std::path::{Path, PathBuf};
use std::{env, fs};

use ocl_dyn::loading::{Library, Source};
use serde::{Deserialize, Serialize};

const LOADERS_VARIABLE: &str = "OPENCL_LAYERS";

#[derive(Serialize, Deserialize)]
pub struct Layer {
    pub name: String,
    pub variable: String,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Active,
    /// The system cannot be asked, or the listing did not get that far.
    Unknown,
    /// The loader takes layers, but not this one.
    Refused,
    /// The library in use takes no layer.
    Unsupported,
}

/// The libraries that `OPENCL_LAYERS` names.
pub struct Requested(Vec<PathBuf>);

impl Requested {
    /// Call it before the loader runs: ocl-icd cuts the variable at its first colon, in place.
    pub fn from_env() -> Self {
        let named = env::var_os(LOADERS_VARIABLE).unwrap_or_default();
        Self(env::split_paths(&named).filter(|path| path != Path::new("")).collect())
    }

    /// With the layers in process. A loader opens its own in the first listing of platforms.
    pub fn list(&self, library: &Library, has_listed: bool) -> Vec<Layer> {
        let layer = |name, variable: &str, state| Layer { name, variable: variable.into(), state };
        let ours = library.layers().iter();
        let ours = ours.map(|name| layer(name.clone(), "OCL_DYN_LAYERS", State::Active));
        let loaders = self.0.iter().map(|path| {
            let state = match has_listed.then(|| is_running(path)).flatten() {
                None => State::Unknown,
                Some(true) => State::Active,
                Some(false) if takes_no_layer(library) => State::Unsupported,
                Some(false) => State::Refused,
            };
            layer(path.display().to_string(), LOADERS_VARIABLE, state)
        });
        ours.chain(loaders).collect()
    }
}

/// Whether it is in the process, and is a layer. A loader closes one that it cannot use, in silence.
fn is_running(layer: &Path) -> Option<bool> {
    let maps = fs::read("/proc/self/maps").ok()?;
    let maps = String::from_utf8_lossy(&maps);
    let mut files = maps.lines().filter_map(|line| Some(&line[line.find('/')?..]));
    let file = match layer.file_name() == Some(layer.as_os_str()) {
        // The system's search may have followed a link to a name with a version.
        true => files.find(|file| file.contains(&format!("/{}", layer.display()))),
        false => layer.canonicalize().ok().and_then(|path| files.find(|it| Path::new(it) == path)),
    };
    Some(file.is_some_and(|file| holds(file, "clInitLayer") == Some(true)))
}

/// No query says so, but a loader that reads the variable has its name. CUDA's has not.
fn takes_no_layer(library: &Library) -> bool {
    library.source() == Source::Drivers || holds(library.name(), LOADERS_VARIABLE) == Some(false)
}

fn holds(file: &str, text: &str) -> Option<bool> {
    Some(fs::read(file).ok()?.windows(text.len()).any(|bytes| bytes == text.as_bytes()))
}
