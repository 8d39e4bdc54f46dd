//! Layers, in process and as a library for other programs.

mod as_loader;
mod exported;
mod fake;

use serde_json::Value;

fn layers_library() -> std::path::PathBuf {
    testkit::built_library("ocl_dyn_layers")
}

/// The slices of one category in a timeline, in the file's order.
fn slices(json: &str, category: &str) -> Vec<Value> {
    let timeline: Value = serde_json::from_str(json).unwrap();
    let events = timeline["traceEvents"].as_array().unwrap();
    events.iter().filter(|event| event["ph"] == "X" && event["cat"] == category).cloned().collect()
}

/// Checks that one line of `text` has all these words.
#[track_caller]
fn assert_line(text: &str, words: &[&str]) {
    let has_all = |line: &str| words.iter().all(|word| line.contains(word));
    assert!(text.lines().any(has_all), "no line has {words:?}:\n{text}");
}
