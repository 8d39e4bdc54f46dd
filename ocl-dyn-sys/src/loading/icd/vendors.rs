//! The `.icd` files, environment variables and registry keys that name drivers.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::Driver;
use crate::environment;
use crate::loading::Origin;
use crate::loading::module::Module;
use crate::loading::search::{Search, list};
use crate::loading::system::System;

const FILENAMES: &str = "OCL_ICD_FILENAMES";
const VENDORS: &str = "OCL_ICD_VENDORS";

fn is_icd_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "icd")
}

/// Whether the name is that of an `.icd` file or a folder, and so not of a library.
pub fn lists_drivers(path: &Path) -> bool {
    // A bare name belongs to the system's search, whatever the working folder holds.
    is_icd_file(path) || (path.file_name() != Some(path.as_os_str()) && path.is_dir())
}

/// Something that names drivers.
enum Place {
    Library(PathBuf),
    /// An `.icd` file, or a folder of them.
    Listing(PathBuf),
}

/// Where a loader would look, in order.
fn places() -> Vec<(Place, Origin)> {
    let names = list(FILENAMES).unwrap_or_default().into_iter();
    let libraries = names.map(|name| (Place::Library(name.into()), Origin::Variable(FILENAMES)));
    let folder = System::CURRENT.vendors.map(Path::new);
    let named = environment::variable(VENDORS).map(|path| match PathBuf::from(path) {
        path if path.is_dir() => Place::Listing(path),
        // ocl-icd also takes one `.icd` file, which may be in the usual folder, or one library.
        path if is_icd_file(&path) => {
            let installed = folder.map(|folder| folder.join(&path)).filter(|file| file.exists());
            Place::Listing(installed.unwrap_or(path))
        }
        path => Place::Library(path),
    });
    let vendors = match named {
        Some(place) => Some((place, Origin::Variable(VENDORS))),
        None => folder.map(|folder| (Place::Listing(folder.into()), Origin::System)),
    };
    #[cfg(windows)]
    if vendors.is_none() {
        let registered = super::registry::drivers().into_iter();
        let place = |(name, key): (String, _)| (Place::Library(name.into()), Origin::Registry(key));
        return libraries.chain(registered.map(place)).collect();
    }
    libraries.chain(vendors).collect()
}

pub fn installed_drivers() -> Vec<PathBuf> {
    let paths = |(place, _)| match place {
        Place::Library(name) => vec![name],
        Place::Listing(path) => icd_files(&path).unwrap_or_default(),
    };
    places().into_iter().flat_map(paths).collect()
}

impl Search {
    /// Every driver that a loader would use.
    pub fn open_installed_drivers(&mut self) -> Vec<Driver> {
        let open = |(place, origin)| match place {
            Place::Library(name) => Vec::from_iter(self.driver(name.as_os_str(), &origin)),
            Place::Listing(path) => self.open_listed_drivers(&path, &origin),
        };
        places().into_iter().flat_map(open).collect()
    }

    /// The drivers of one `.icd` file, or of all those in a folder.
    pub fn open_listed_drivers(&mut self, path: &Path, origin: &Origin) -> Vec<Driver> {
        let files = match icd_files(path) {
            Ok(files) => files,
            Err(error) => {
                return self.record(path.as_os_str(), origin, Err(error)).unwrap_or_default();
            }
        };
        let open = |file: PathBuf| match library_name(&file) {
            Ok(name) => self.driver(name.as_ref(), &Origin::IcdFile(file)),
            Err(error) => self.record(file.as_os_str(), origin, Err(error)),
        };
        files.into_iter().filter_map(open).collect()
    }

    fn driver(&mut self, name: &OsStr, origin: &Origin) -> Option<Driver> {
        let driver = Module::open(name).and_then(|module| Driver::new(name, &module));
        self.record(name, origin, driver)
    }
}

fn icd_files(path: &Path) -> Result<Vec<PathBuf>, String> {
    if is_icd_file(path) && !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = fs::read_dir(path).map_err(|error| error.to_string())?;
    let mut files: Vec<_> =
        entries.flatten().map(|entry| entry.path()).filter(|file| is_icd_file(file)).collect();
    files.sort();
    match files.is_empty() {
        true => Err("holds no .icd file".to_owned()),
        false => Ok(files),
    }
}

fn library_name(file: &Path) -> Result<String, String> {
    let text = fs::read_to_string(file).map_err(|error| error.to_string())?;
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    let name = lines.find(|line| !line.is_empty());
    name.map(str::to_owned).ok_or_else(|| "names no library".to_owned())
}
