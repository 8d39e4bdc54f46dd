//! The `.icd` files and environment variables that name drivers.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::Driver;
use crate::load::module::Module;
use crate::load::search::{Search, list};
use crate::load::system::System;
use crate::{Origin, environment};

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

impl Search {
    /// Every driver that a loader would use.
    pub fn installed_drivers(&mut self) -> Vec<Driver> {
        let names = list(FILENAMES).unwrap_or_default();
        let open = |name: &_| self.driver(name, &Origin::Variable(FILENAMES));
        let mut drivers: Vec<_> = names.iter().map(OsStr::new).filter_map(open).collect();

        let folder = System::CURRENT.vendors.map(Path::new);
        let origin = Origin::Variable(VENDORS);
        match environment::variable(VENDORS).map(PathBuf::from) {
            Some(path) if path.is_dir() => drivers.extend(self.listed_drivers(&path, &origin)),
            // ocl-icd also takes one `.icd` file, which may be in the usual folder, or one library.
            Some(path) if is_icd_file(&path) => {
                let installed =
                    folder.map(|folder| folder.join(&path)).filter(|file| file.exists());
                drivers.extend(self.listed_drivers(&installed.unwrap_or(path), &origin));
            }
            Some(path) => drivers.extend(self.driver(path.as_os_str(), &origin)),
            None => {
                if let Some(folder) = folder {
                    drivers.extend(self.listed_drivers(folder, &Origin::System));
                }
            }
        }
        drivers
    }

    /// The drivers of one `.icd` file, or of all those in a folder.
    pub fn listed_drivers(&mut self, path: &Path, origin: &Origin) -> Vec<Driver> {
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
