//! The order in which libraries are tried.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;

pub(super) use super::icd::installed_drivers;
use super::icd::{self, Driver};
use super::module::{Module, file_of};
use super::system::System;
use super::{Attempt, Library, LoadError, Origin, Source};
use crate::{Dispatch, Function};

const VARIABLE: &str = "OCL_DYN_LIBRARY";

/// The attempts made so far.
#[derive(Default)]
pub(super) struct Search(Vec<Attempt>);

pub(super) fn open(names: Option<Vec<OsString>>) -> Result<Library, LoadError> {
    // An empty list is tried as an empty name, so that the error shows it.
    let or_empty = |names: Vec<_>| if names.is_empty() { vec![OsString::new()] } else { names };
    let named = names.map(|names| (or_empty(names), Origin::Program));
    let named = named.or_else(|| Some((list(VARIABLE)?, Origin::Variable(VARIABLE))));
    let mut search = Search::default();
    let (library, remedy) = match named {
        Some((names, origin)) => (
            names.iter().find_map(|name| search.named(name, &origin)),
            "no other library is tried when one is named, so correct the name or remove it",
        ),
        None => (search.usual(), System::CURRENT.remedy),
    };
    let Search(attempts) = search;
    match library {
        Some(mut library) => {
            library.attempts = attempts;
            Ok(library)
        }
        None => Err(LoadError { attempts: attempts.into(), remedy }),
    }
}

pub(super) fn probe_drivers() -> Vec<Attempt> {
    let mut search = Search::default();
    search.open_installed_drivers();
    search.0
}

/// The names in a variable, separated as those of `PATH` are. `None` if there is none.
pub(super) fn list(variable: &str) -> Option<Vec<OsString>> {
    let value = crate::environment::variable(variable)?;
    let names = env::split_paths(&value).map(OsString::from).filter(|name| !name.is_empty());
    Some(names.collect()).filter(|names: &Vec<_>| !names.is_empty())
}

impl Search {
    pub fn record<T>(
        &mut self,
        name: &OsStr,
        origin: &Origin,
        result: Result<T, String>,
    ) -> Option<T> {
        self.0.push(Attempt {
            name: name.display().to_string(),
            origin: origin.clone(),
            error: result.as_ref().err().cloned(),
        });
        result.ok()
    }

    fn usual(&mut self) -> Option<Library> {
        let mut names = System::CURRENT.libraries.iter().map(OsStr::new);
        self.in_process()
            .or_else(|| names.find_map(|name| self.record(name, &Origin::System, library(name))))
            .or_else(|| icd::join(self.open_installed_drivers()))
    }

    fn named(&mut self, name: &OsStr, origin: &Origin) -> Option<Library> {
        match icd::lists_drivers(Path::new(name)) {
            true => icd::join(self.open_listed_drivers(Path::new(name), origin)),
            false => self.record(name, origin, library(name)),
        }
    }

    fn in_process(&mut self) -> Option<Library> {
        let table = Module::process()?.table();
        let file = file_of(table.address(Function::clGetPlatformIDs))?;
        // Opening it again keeps it loaded. That fails only for the program itself, which stays.
        let _ = Module::open(&file);
        let result = match table.version() {
            Some(_) => Ok(Library::new(file.display().to_string(), Source::Process, table)),
            None => Err("lacks functions of OpenCL 1.0".to_owned()),
        };
        self.record(&file, &Origin::Process, result)
    }
}

/// Opens a loader or a driver. Its symbols are used unless it has an ICD table to do better.
fn library(name: &OsStr) -> Result<Library, String> {
    let module = Module::open(name)?;
    let table = module.table();
    if table.version().is_some() {
        return Ok(exported(name, table));
    }
    match Driver::new(name, &module) {
        Ok(driver) => icd::join(vec![driver]).ok_or_else(|| "has no platform".to_owned()),
        Err(_) if table.has(Function::clGetPlatformIDs) => Ok(exported(name, table)),
        Err(error) => Err(format!("has no clGetPlatformIDs, and as a driver it {error}")),
    }
}

fn exported(name: &OsStr, table: Dispatch) -> Library {
    let file = file_of(table.address(Function::clGetPlatformIDs));
    let name = file.as_deref().unwrap_or(name).display().to_string();
    Library::new(name, Source::Opened, table)
}
