//! Which of the layers that the environment asks for are running.

use std::path::Path;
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

/// A loader opens its layers in the first listing of platforms, so nothing is known before that.
pub fn list(library: &Library, has_listed: bool) -> Vec<Layer> {
    let layer = |name, variable: &str, state| Layer { name, variable: variable.into(), state };
    let ours = library.layers().iter();
    let ours = ours.map(|name| layer(name.clone(), "OCL_DYN_LAYERS", State::Active));
    let named = env::var_os(LOADERS_VARIABLE).unwrap_or_default();
    let loaders = env::split_paths(&named).filter(|path| path != Path::new("")).map(|path| {
        let state = match has_listed.then(|| is_mapped(&path)).flatten() {
            None => State::Unknown,
            Some(true) => State::Active,
            Some(false) if takes_no_layer(library) => State::Unsupported,
            Some(false) => State::Refused,
        };
        layer(path.display().to_string(), LOADERS_VARIABLE, state)
    });
    ours.chain(loaders).collect()
}

/// A loader closes a layer that it cannot use, and says nothing.
fn is_mapped(layer: &Path) -> Option<bool> {
    let layer = layer.canonicalize().unwrap_or_else(|_| layer.into());
    holds("/proc/self/maps", &format!("/{}", layer.file_name()?.display()))
}

/// No query says so, but a loader that reads the variable has its name. CUDA's has not.
fn takes_no_layer(library: &Library) -> bool {
    library.source() == Source::Drivers || holds(library.name(), LOADERS_VARIABLE) == Some(false)
}

fn holds(file: &str, text: &str) -> Option<bool> {
    Some(fs::read(file).ok()?.windows(text.len()).any(|bytes| bytes == text.as_bytes()))
}
