//! Text in aligned columns.

use std::fmt;

/// Writes each row on a line, with its cells padded to the widest of their column.
pub fn write_rows<const N: usize>(
    f: &mut fmt::Formatter<'_>,
    indent: &str,
    rows: impl IntoIterator<Item = [String; N]>,
) -> fmt::Result {
    let rows: Vec<_> = rows.into_iter().collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
    });
    for row in &rows {
        let mut line = String::from(indent);
        for (cell, width) in row.iter().zip(widths) {
            line += cell;
            line += &" ".repeat(width - cell.chars().count() + 2);
        }
        writeln!(f, "{}", line.trim_end())?;
    }
    Ok(())
}
