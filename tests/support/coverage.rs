//! The rows of `docs/coverage.md`.

const PAGE: &str = include_str!("../../docs/coverage.md");

pub struct Row {
    pub function: &'static str,
    /// Its forms in `ocl_dyn_core` and in `ocl_dyn`, or the one reason why it has none.
    pub cells: Vec<&'static str>,
}

impl Row {
    pub fn is_wrapped(&self) -> bool {
        self.cells.len() == 2
    }
}

pub fn quoted(cell: &str) -> impl Iterator<Item = &str> {
    cell.split('`').skip(1).step_by(2)
}

pub fn rows() -> impl Iterator<Item = Row> {
    PAGE.lines().filter(|line| line.starts_with("| `cl")).flat_map(|line| {
        let mut cells = line.trim_matches('|').split('|');
        let (functions, cells) = (cells.next().unwrap(), cells.collect::<Vec<_>>());
        quoted(functions).map(move |function| Row { function, cells: cells.clone() })
    })
}
