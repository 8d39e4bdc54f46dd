//! The cache's folder: entries that are private, appear whole or not at all, and are bounded in
//! total size.
//!
//! An entry is its 16-byte key followed by its contents. It is not synced to disk, since a checksum
//! in the contents finds what a power cut leaves. The folder may hold other files, which are never
//! touched.

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions};
use std::io::{self, Read, Write};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

const ENTRY: &str = ".ocl-dyn";
const UNFINISHED: &str = ".ocl-dyn-tmp";

/// An unfinished file of this age was left by a process that died.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

pub(super) struct Store {
    folder: PathBuf,
    limit: u64,
}

/// An entry being written under another name. Dropping it leaves nothing.
pub(super) struct Unfinished<'a> {
    store: &'a Store,
    key: u128,
    path: PathBuf,
    file: File,
}

impl Store {
    pub(super) fn new(folder: PathBuf, limit: u64) -> Self {
        Self { folder, limit }
    }

    fn path(&self, key: u128) -> PathBuf {
        self.folder.join(format!("{key:032x}{ENTRY}"))
    }

    /// The contents of an entry that only this user can have written. Marks it as used.
    pub(super) fn read(&self, key: u128) -> Option<Vec<u8>> {
        let path = self.path(key);
        // Opening a pipe would block.
        fs::symlink_metadata(&path).ok().filter(Metadata::is_file)?;
        // Windows changes the times of a file only through a handle that may write.
        let mut file = OpenOptions::new().read(true).write(cfg!(windows)).open(&path).ok()?;
        let size =
            file.metadata().ok().filter(|it| is_private(it) && it.len() <= self.limit)?.len();

        let (mut saved_key, mut contents) = ([0; 16], Vec::new());
        file.read_exact(&mut saved_key).ok().filter(|()| u128::from_le_bytes(saved_key) == key)?;
        (&file).take(size).read_to_end(&mut contents).ok()?;
        let _ = file.set_modified(SystemTime::now());
        Some(contents)
    }

    pub(super) fn begin(&self, key: u128) -> io::Result<Unfinished<'_>> {
        static WRITES: AtomicU64 = AtomicU64::new(0);
        let (mut folder, mut file) = (DirBuilder::new(), OpenOptions::new());
        #[cfg(unix)]
        {
            folder.mode(0o700);
            file.mode(0o600);
        }
        folder.recursive(true).create(&self.folder)?;
        // The time tells apart processes that have the same id, in containers or after a restart.
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let (process, write) = (std::process::id(), WRITES.fetch_add(1, Ordering::Relaxed));
        let path = self.folder.join(format!("{key:032x}.{process}-{write}-{time:x}{UNFINISHED}"));
        let file = file.write(true).create_new(true).open(&path)?;
        Ok(Unfinished { store: self, key, path, file })
    }

    /// Removes abandoned files, and then the files used longest ago until the rest fit.
    fn trim(&self) -> io::Result<()> {
        let mut files = Vec::new();
        for file in fs::read_dir(&self.folder)?.flatten() {
            let name = file.file_name();
            let name = name.to_str().unwrap_or_default();
            let has_key =
                name.get(..32).is_some_and(|key| key.bytes().all(|byte| byte.is_ascii_hexdigit()));
            if !has_key || !(name.ends_with(ENTRY) || name.ends_with(UNFINISHED)) {
                continue;
            }
            let Ok(metadata) = file.metadata() else { continue };
            let used = metadata.modified()?;
            if name.ends_with(UNFINISHED) && used.elapsed().is_ok_and(|age| age > ABANDONED_AFTER) {
                let _ = fs::remove_file(file.path());
            } else {
                files.push((used, metadata.len(), file.path()));
            }
        }
        files.sort_unstable_by(|a, b| b.cmp(a));
        let mut total = 0u64;
        for (_, size, path) in files {
            total = total.saturating_add(size);
            if total > self.limit {
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

impl Unfinished<'_> {
    /// Writes the entry and gives it its name, unless it alone would exceed the limit.
    pub(super) fn commit(mut self, contents: &[u8]) -> io::Result<()> {
        let key = self.key.to_le_bytes();
        if (key.len() + contents.len()) as u64 <= self.store.limit {
            self.file.write_all(&key)?;
            self.file.write_all(contents)?;
            // The kernel's own stamp is coarser than that of `read`, and would make a new entry
            // look older.
            let _ = self.file.set_modified(SystemTime::now());
            fs::rename(&self.path, self.store.path(self.key))?;
        }
        self.store.trim()
    }
}

impl Drop for Unfinished<'_> {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// An entry is code that this process will run, so nobody else may have been able to write it.
#[cfg(unix)]
fn is_private(metadata: &Metadata) -> bool {
    // SAFETY: this is the function's signature in POSIX, and it has no precondition.
    unsafe extern "C" {
        safe fn geteuid() -> u32;
    }
    metadata.uid() == geteuid() && metadata.mode() & 0o022 == 0
}

/// Files take the access rights of the folder that the user chose.
#[cfg(not(unix))]
fn is_private(_: &Metadata) -> bool {
    true
}
