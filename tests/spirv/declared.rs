//! The faults and lacks that `declared.txt` admits for each driver.

use std::sync::LazyLock;

use testkit::Driver;

use crate::harness::case::read;

static TABLE: LazyLock<String> = LazyLock::new(|| read("declared.txt"));

/// Why `subject` cannot pass on the driver under test, if that is declared.
pub fn reason(subject: &str) -> Option<&'static str> {
    let driver = format!("{:?}", testkit::driver()).to_lowercase();
    if subject.starts_with("lacks ") && testkit::driver() == Driver::Unknown {
        return Some("not offered");
    }
    let mut heading = ("", "");
    for line in TABLE.lines().filter(|line| !line.starts_with('#')) {
        match line.strip_prefix("    ") {
            None => heading = line.split_once(": ").unwrap_or_default(),
            Some(pattern) => {
                let applies = heading.0.split(' ').any(|name| name == driver || name == "all");
                if applies && matches(pattern, subject) {
                    return Some(heading.1);
                }
            }
        }
    }
    None
}

/// Whether `text` fits `pattern`, in which `*` stands for anything.
pub fn matches(pattern: &str, text: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == text };
    text.strip_prefix(head).is_some_and(|rest| {
        (0..=rest.len()).any(|skip| rest.get(skip..).is_some_and(|rest| matches(tail, rest)))
    })
}
