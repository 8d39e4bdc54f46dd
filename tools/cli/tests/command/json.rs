//! The fields of the JSON are promised, and the manual lists them.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;
use testkit::{assemble_to_run, repository};

use crate::{SCALE, tool};

/// Objects whose keys are data.
const MAPS: [&str; 3] = ["environment", "kernel_names", "queries"];

fn add_fields(value: &Value, fields: &mut BTreeSet<String>) {
    for element in value.as_array().into_iter().flatten() {
        add_fields(element, fields);
    }
    for (name, value) in value.as_object().into_iter().flatten() {
        fields.insert(name.clone());
        if !MAPS.contains(&name.as_str()) {
            add_fields(value, fields);
        }
    }
}

#[test]
fn fake_output_has_the_fields_of_the_manual_and_no_other() {
    let manual = fs::read_to_string(repository().join("docs/command.md")).unwrap();
    for (line, code) in [
        ("devices --all", 0),
        ("doctor", 1),
        ("build m.spv", 0),
        ("spirv info m.spv", 0),
        ("spirv to-c m.spv", 0),
    ] {
        let tool = tool(&format!("{line} --json")).on_fake().file("m.spv", assemble_to_run(SCALE));
        let mut printed = BTreeSet::new();
        add_fields(&tool.env("OPENCL_LAYERS", "libnolayer.so").exits(code).json(), &mut printed);

        let command = line.trim_end_matches(" --all").trim_end_matches(" m.spv");
        let rows = manual.lines().filter_map(|row| row.strip_prefix(&format!("| `{command}` |")));
        let listed = rows.flat_map(|row| row.split('`').skip(1).step_by(2));
        let listed = listed.filter(|word| word.chars().all(|c| c.is_ascii_lowercase() || c == '_'));
        assert_eq!(printed, listed.map(String::from).collect(), "{line}");
    }
}
