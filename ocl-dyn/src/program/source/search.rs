//! Finding the file that an `#include` names. Each file is read once.

use std::collections::{HashMap, HashSet};
use std::io::ErrorKind::{InvalidFilename, NotADirectory, NotFound};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use super::file::Outline;
use super::text::{Origin, unreadable};
use super::{MAX_BYTES, Source, Sources, lexer, too_large};
use crate::Result;

/// Where some compilers search by themselves.
const SYSTEM_FOLDERS: [&str; 2] = ["/usr/local/include", "/usr/include"];

/// A file's name in a directive.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Name {
    path: PathBuf,
    is_quoted: bool,
}

impl Name {
    /// Reads the `"name"` or `<name>` that `operand` starts with, and gives what follows it too.
    pub(super) fn parse(operand: &str) -> Option<(Self, &str)> {
        let is_quoted = operand.starts_with('"');
        let end = if is_quoted { '"' } else { '>' };
        let (name, rest) = operand.strip_prefix(['"', '<'])?.split_once(end)?;
        // A name that was typed on Windows means the same everywhere.
        Some((Self { path: name.replace('\\', "/").into(), is_quoted }, rest))
    }
}

#[derive(Clone)]
pub(super) struct Found {
    pub(super) source: Source,
    pub(super) outline: Rc<Outline>,
    /// Where an `#include_next` in it starts to search.
    next_place: usize,
}

pub(super) struct Search {
    headers: HashMap<PathBuf, Found>,
    /// The folders of the options, those of the program's files, and the working folder.
    pub(super) folders: Vec<PathBuf>,
    quote_folders: usize,
    /// The files by their canonical paths.
    files: HashMap<PathBuf, Found>,
    /// What the headers and folders gave for a name, from some place on.
    known: HashMap<(Name, usize), Option<Found>>,
    /// How many texts have been outlined.
    count: usize,
}

impl Search {
    pub(super) fn new(sources: &Sources) -> Self {
        let of_files = sources.pieces.iter().filter_map(|piece| match &piece.origin {
            Origin::File(path) => path.parent(),
            _ => None,
        });
        let (for_quotes, given) = sources.folders.split_at(sources.quote_folders);
        let given = given.iter().map(PathBuf::as_path);
        let mut seen = HashSet::new();
        let all = given.chain(of_files).chain([Path::new("")]).filter(|it| seen.insert(*it));
        let mut search = Self {
            headers: HashMap::new(),
            folders: for_quotes.iter().cloned().chain(all.map(PathBuf::from)).collect(),
            quote_folders: sources.quote_folders,
            files: HashMap::new(),
            known: HashMap::new(),
            count: 0,
        };
        for header in &sources.headers {
            let found = Found { next_place: 1, ..search.outline(header) };
            search.headers.entry(plain(header.name().replace('\\', "/").as_ref())).or_insert(found);
        }
        search
    }

    /// The paths of the files that have been read, sorted.
    pub(super) fn paths(&self) -> Vec<PathBuf> {
        let paths = self.files.values().filter_map(|found| match &found.source.origin {
            Origin::File(path) => Some(path.clone()),
            _ => None,
        });
        Vec::from_iter(std::collections::BTreeSet::from_iter(paths))
    }

    fn outline(&mut self, source: &Source) -> Found {
        self.count += 1;
        let outline = Rc::new(Outline::of(source, self.count));
        Found { source: source.clone(), outline, next_place: 0 }
    }

    /// A piece of the program, which an `#include` may name too.
    pub(super) fn piece(&mut self, source: &Source) -> Found {
        let Origin::File(path) = &source.origin else { return self.outline(source) };
        let identity = path.canonicalize().unwrap_or_else(|_| path.clone());
        match self.files.get(&identity) {
            Some(found) => Found { source: found.source.at(path), ..found.clone() },
            None => {
                let found = self.outline(source);
                self.files.insert(identity, found.clone());
                found
            }
        }
    }

    /// What `name` means in `from`: for `#include_next` if `is_next`, or else for `#include`.
    pub(super) fn find(
        &mut self,
        from: &Found,
        name: &Name,
        is_next: bool,
    ) -> Result<Option<Found>> {
        if name.is_quoted && !is_next {
            let beside = |path: &Path| path.parent().unwrap_or(path).join(&name.path);
            let found = match &from.source.origin {
                Origin::File(path) => self.file(&beside(path))?,
                Origin::Named => {
                    self.header(&beside(from.source.name().replace('\\', "/").as_ref()))
                }
                Origin::Option => self.file(&name.path)?,
                Origin::Unnamed => None,
            };
            if let Some(found) = found {
                return Ok(Some(Found { next_place: from.next_place, ..found }));
            }
        }
        let key = (name.clone(), if is_next { from.next_place } else { 0 });
        if let Some(found) = self.known.get(&key) {
            return Ok(found.clone());
        }
        // The headers are place 0, and the folders follow.
        let mut found = self.header(&name.path).filter(|_| key.1 == 0);
        let mut place = key.1.max(1 + if name.is_quoted { 0 } else { self.quote_folders });
        while let (None, Some(folder)) = (&found, self.folders.get(place - 1)) {
            place += 1;
            found =
                self.file(&folder.join(&name.path))?.map(|it| Found { next_place: place, ..it });
        }
        self.known.insert(key, found.clone());
        Ok(found)
    }

    fn header(&self, path: &Path) -> Option<Found> {
        self.headers.get(&plain(path)).cloned()
    }

    /// The file at `path`, or `None` if a compiler would search on.
    fn file(&mut self, path: &Path) -> Result<Option<Found>> {
        let identity = match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => return Ok(None),
            Ok(metadata) if metadata.len() > MAX_BYTES as u64 => {
                return Err(too_large(path.display()));
            }
            Ok(metadata) if metadata.is_file() => path.canonicalize(),
            // A pipe or a device could keep the build waiting.
            Ok(_) => Err(io::Error::other("it is not a regular file")),
            Err(error) if matches!(error.kind(), NotFound | NotADirectory | InvalidFilename) => {
                return Ok(None);
            }
            Err(error) => Err(error),
        };
        match self.files.get(&identity.map_err(|error| unreadable(path, &error))?) {
            Some(found) => Ok(Some(Found { source: found.source.at(path), ..found.clone() })),
            None => Ok(Some(self.piece(&Source::from_file(path)?))),
        }
    }

    /// The files that a compiler may read if it is left to find `names` in the system's folders.
    pub(super) fn system_files(&mut self, names: &[Name]) -> Result<Vec<Found>> {
        let mut pending: Vec<_> = names.iter().map(|name| (name.path.clone(), None)).collect();
        let (mut files, mut seen) = (Vec::new(), HashSet::new());
        while let Some((name, beside)) = pending.pop() {
            let given = beside.iter().flat_map(|beside| self.folders.iter().chain([beside]));
            let folders = given.map(PathBuf::as_path).chain(SYSTEM_FOLDERS.map(Path::new));
            for path in folders.map(|folder| folder.join(&name)).collect::<Vec<_>>() {
                let found = self.file(&path)?.filter(|it| seen.insert(Rc::as_ptr(&it.outline)));
                let Some(found) = found else { continue };
                let includes = found.outline.directives.iter();
                let includes = includes.filter(|it| it.name.starts_with("include"));
                let names = includes.filter_map(|it| Name::parse(&it.operand));
                let folder = path.parent().map(PathBuf::from);
                pending.extend(names.map(|(name, _)| (name.path, folder.clone())));
                files.push(found);
            }
        }
        Ok(files)
    }

    /// `operand` with 1 for each `__has_include` of a file that is found here, if it has any.
    pub(super) fn answer_has_include(&mut self, from: &Found, operand: &str) -> Option<String> {
        const TEST: &str = "__has_include";
        let mut pieces = operand.split(TEST);
        let mut answered = pieces.next()?.to_owned();
        for piece in pieces {
            let (suffix, rest) = lexer::split_word(piece);
            let inside = rest.trim_start().strip_prefix('(');
            let after =
                inside.and_then(|it| Name::parse(it.trim_start())).and_then(|(name, rest)| {
                    let is_absent = matches!(self.find(from, &name, suffix == "_next"), Ok(None));
                    rest.trim_start().strip_prefix(')').filter(|_| !is_absent)
                });
            answered.extend(after.map_or([TEST, piece], |after| ["1", after]));
        }
        (answered != operand).then_some(answered)
    }
}

/// `path` without `.`, and with `..` applied: headers are in no real folder.
fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}
