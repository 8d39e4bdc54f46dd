//! Keeps modules and reference results between runs.

use std::fs;
use std::io::{self, Read, Write};
use std::path::PathBuf;

/// Blocks of bytes, or why there are none.
pub type Outcome = Result<Vec<Vec<u8>>, String>;

/// The one failure that may be the machine's doing, and so is never kept.
pub const TIMED_OUT: &str = "no answer in time";

pub fn folder() -> PathBuf {
    testkit::scratch("spirv-proof")
}

fn path(key: u64) -> PathBuf {
    folder().join(format!("{key:016x}"))
}

/// What an earlier run made for `key`.
pub fn recall(key: u64) -> Option<Vec<Outcome>> {
    let mut rest = &fs::read(path(key)).ok()?[..];
    Some(std::iter::from_fn(|| read(&mut rest).ok()).collect())
}

/// What `make` gave for `key`, now or in an earlier run.
pub fn remember(key: u64, make: impl FnOnce() -> Vec<Outcome>) -> Vec<Outcome> {
    if let Some(outcomes) = recall(key) {
        return outcomes;
    }
    let outcomes = make();
    if !outcomes.contains(&Err(TIMED_OUT.into())) {
        let mut draft = tempfile::NamedTempFile::new_in(folder()).unwrap();
        outcomes.iter().for_each(|outcome| write(&mut draft, outcome).unwrap());
        draft.persist(path(key)).unwrap();
    }
    outcomes
}

/// Writes the number of blocks, then each after its length. The first block is the failure.
pub fn write(to: &mut impl Write, outcome: &Outcome) -> io::Result<()> {
    let blocks: Vec<&[u8]> = match outcome {
        Ok(blocks) => [&[][..]].into_iter().chain(blocks.iter().map(Vec::as_slice)).collect(),
        Err(failure) => vec![failure.as_bytes()],
    };
    to.write_all(&blocks.len().to_le_bytes())?;
    blocks.iter().try_for_each(|block| {
        to.write_all(&block.len().to_le_bytes())?;
        to.write_all(block)
    })
}

pub fn read(from: &mut impl Read) -> io::Result<Outcome> {
    let mut blocks = Vec::new();
    for _ in 0..read_length(from)? {
        let mut block = vec![0; read_length(from)?];
        from.read_exact(&mut block)?;
        blocks.push(block);
    }
    let failure = String::from_utf8_lossy(&blocks.remove(0)).into_owned();
    Ok(if failure.is_empty() { Ok(blocks) } else { Err(failure) })
}

fn read_length(from: &mut impl Read) -> io::Result<usize> {
    let mut bytes = [0; size_of::<usize>()];
    from.read_exact(&mut bytes)?;
    Ok(usize::from_le_bytes(bytes))
}
