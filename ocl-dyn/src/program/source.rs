//! OpenCL C text: decoding it as editors save it, and joining pieces so that logs still name them.

use std::path::Path;
use std::{fs, io};

use crate::{Error, Result};

/// One file or string of a program.
#[derive(Clone, Debug)]
pub(super) struct Source {
    /// What the compiler's messages call it.
    name: String,
    is_file: bool,
    text: String,
}

impl Source {
    pub(super) fn from_file(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).map_err(|error| {
            io::Error::new(
                error.kind(),
                format!("cannot read the source file {}: {error}", path.display()),
            )
        })?;
        let source = Self::from_text(path.display().to_string(), &decode(&bytes))?;
        Ok(Self { is_file: true, ..source })
    }

    /// Drops a byte order mark and a C string's terminator, and makes every line end in `\n`.
    pub(super) fn from_text(name: String, text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\0');
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if let Some((before, _)) = text.split_once('\0') {
            let line = before.matches('\n').count() + 1;
            return Err(Error::invalid(
                format!("{name}:{line}"),
                "the source has a NUL, at which a driver would cut it short",
            ));
        }
        Ok(Self { name, is_file: false, text })
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    /// The folder that a file is in, if compiler options can spell it.
    pub(super) fn folder(&self) -> Option<&str> {
        let folder = Path::new(&self.name).parent()?.to_str()?;
        (self.is_file && !folder.contains('"')).then_some(folder)
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }
}

/// Makes one text of `sources`, with a `#line` before each unless there is a single string.
pub(super) fn join(sources: &[Source]) -> Result<String> {
    if sources.iter().all(|source| source.text.trim().is_empty()) {
        let names: Vec<_> = sources.iter().map(|source| source.name.as_str()).collect();
        return Err(Error::invalid(
            "program",
            format!("the source is empty ({})", names.join(", ")),
        ));
    }
    if let [Source { is_file: false, text, .. }] = sources {
        return Ok(text.clone());
    }
    let mut joined = String::new();
    for Source { name, text, .. } in sources {
        // `?` is escaped because `??/` is a trigraph.
        let name = name.replace('\\', "\\\\").replace('"', "\\\"").replace('?', "\\?");
        let name = name.replace(char::is_control, " ");
        // The second newline ends the line even when the text ends in a backslash.
        joined += &format!("#line 1 \"{name}\"\n{text}\n\n");
    }
    Ok(joined)
}

/// Reads UTF-16 of either byte order, or else UTF-8 in which any other byte is Latin-1.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<_> = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect();
        String::from_utf16_lossy(&units)
    };
    match bytes {
        _ if bytes.len() % 2 == 1 => {}
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => return utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => return utf16(u16::from_be_bytes),
        _ => {}
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "// café\nint x;\n";
        let utf16 =
            |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let marked = format!("\u{feff}{text}");
        let saved: [Vec<u8>; 9] = [
            marked.clone().into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            format!("{text}\0").into(),
            b"// caf\xe9\nint x;\n".into(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(text, u16::to_le_bytes),
            utf16(text, u16::to_be_bytes),
        ];
        for bytes in saved {
            assert_eq!(
                Source::from_text("a".into(), &decode(&bytes)).unwrap().text,
                text,
                "{bytes:?}"
            );
        }
    }
}
