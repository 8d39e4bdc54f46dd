//! The cases in the folders of `kernels`, but for `real`.
//!
//! Those in `debian` include kernels from Debian's packages. `twins` has OpenCL C that does the same
//! as the modules that the reference driver cannot run. A comment line that starts with one of these words directs the run:
//!
//! | Line | Meaning |
//! |---|---|
//! | `launch ...` | A trial, in the notation of [`crate::harness::launch`]. |
//! | `needs NAME` | An extension or feature that the device must have. |
//! | `reference source`, `reference oclgrind` | Chooses the [`Reference`]. |
//! | `constant ID TYPE=VALUE` | Sets a specialization constant. |
//! | `options ...` | Options for clang, and for the driver that builds the source. |
//! | `module` | What follows is compiled on its own, and linked. |

use std::collections::BTreeSet;
use std::fs;

use crate::harness::case::{Case, Reference, Trial, Unit, path, read};
use crate::harness::launch::literal;
use crate::harness::numbers::{Kind, Type};
use crate::harness::translate::installed;

/// The launch that both preludes describe, after the kernel's name.
pub const STANDARD_LAUNCH: &str = "64/16 uint[4096] uint[1088]";
pub const PRELUDE: &str = include_str!("../kernels/prelude.h");

pub fn stems(set: &str) -> Vec<String> {
    let files = fs::read_dir(path("kernels").join(set)).unwrap().map(|entry| entry.unwrap().path());
    let stems = files.map(|file| file.file_stem().unwrap().to_str().unwrap().to_owned());
    stems.collect::<BTreeSet<_>>().into_iter().collect()
}

/// Whether a file of `language` is C++ for OpenCL alone.
pub fn is_cpp(stem: &str) -> bool {
    path(&format!("kernels/language/{stem}.clcpp")).exists()
}

pub fn language(name: &str, set: &str, stem: &str, level: &str) -> Case {
    let text = read(&format!("kernels/{set}/{stem}.{}", if is_cpp(stem) { "clcpp" } else { "cl" }));
    let options = text.lines().find_map(|line| line.strip_prefix("// options ")).unwrap_or("");
    let options = &options.replace("$DEBIAN", installed("kernels").to_str().unwrap());
    let mut case = Case::compiled(name, format!("{PRELUDE}#line 1\n{text}"), options, level);
    if let Some(twin) = twin(stem) {
        (case.source, case.options) = (Some(twin), String::new());
    }
    if text.contains("\n// module\n") {
        let unit = |part| Unit::compiled(format!("{PRELUDE}{part}"), options, level);
        case.units = text.split("\n// module\n").map(unit).collect();
    }
    for line in text.lines() {
        if let Some((kernel, _)) = line.strip_prefix("CASE(").and_then(|it| it.split_once(')')) {
            case.trials.push(Trial::of(&format!("{kernel} {STANDARD_LAUNCH}")));
        } else if let Some(comment) = line.strip_prefix("// ") {
            direct(&mut case, comment);
        }
    }
    case
}

/// A case of `zig` or `sycl`.
pub fn foreign(name: &str, set: &str, stem: &str, level: &str) -> Case {
    let text = |prelude, ending| {
        read(&format!("kernels/prelude.{prelude}"))
            + &read(&format!("kernels/{set}/{stem}.{ending}"))
    };
    let (unit, kernel) = match set {
        "zig" => (Unit::Zig(text("zig", "zig"), level.into()), "entry"),
        _ => (Unit::Sycl(text("hpp", "cpp"), level.into()), "_ZTS5entry"),
    };
    let trials = vec![Trial::of(&format!("{kernel} {STANDARD_LAUNCH}"))];
    Case {
        name: name.into(),
        units: vec![unit],
        source: twin(&format!("{set}_{stem}")),
        trials,
        ..Case::default()
    }
}

pub fn assembly(name: &str, stem: &str) -> Case {
    let text = read(&format!("kernels/assembly/{stem}.spvasm"));
    let mut case = Case { name: name.into(), ..Case::default() };
    case.trials.push(Trial::of(&format!("run {STANDARD_LAUNCH}")));
    text.lines().filter_map(|line| line.strip_prefix("; ")).for_each(|it| direct(&mut case, it));
    case.units.push(Unit::Assembly(framed(&text)));
    case.source = twin(stem);
    case
}

fn twin(stem: &str) -> Option<String> {
    let text = fs::read_to_string(path(&format!("kernels/twins/{stem}.cl"))).ok()?;
    Some(format!("{PRELUDE}{text}"))
}

/// Follows a directive. Any other text is an ordinary comment.
pub fn direct(case: &mut Case, comment: &str) {
    match comment.split_once(' ').unwrap_or_default() {
        ("launch", launch) => case.trials.push(Trial::of(launch)),
        ("reference", "oclgrind") => case.reference = Reference::Interpreted,
        ("reference", "source") => case.reference = Reference::Source,
        ("needs", ability) => case.needs.push(ability.into()),
        ("constant", setting) => {
            let [id, name, value] = setting.split([' ', '=']).collect::<Vec<_>>()[..] else {
                panic!("{comment:?} is not `constant ID TYPE=VALUE`")
            };
            let value = if name == "bool" {
                (value == "true").into()
            } else {
                let ty = Type::parse(name);
                match (literal(ty, value), ty.kind, ty.size) {
                    (bits, _, 1) => (bits as u8).into(),
                    (bits, _, 2) => (bits as u16).into(),
                    (bits, Kind::Float, 4) => f32::from_bits(bits as u32).into(),
                    (bits, Kind::Float, _) => f64::from_bits(bits).into(),
                    (bits, _, 4) => (bits as u32).into(),
                    (bits, ..) => bits.into(),
                }
            };
            case.constants.push((id.parse().unwrap(), value));
        }
        _ => {}
    }
}

/// Puts the parts of `text` into the prelude, and expands its shorthands.
fn framed(text: &str) -> String {
    let mut module = include_str!("../kernels/prelude.spvasm").to_owned();
    let mut place = 0;
    for line in text.lines() {
        if let Some(at) =
            line.starts_with("; ").then(|| module.find(&format!("\n{line}\n"))).flatten()
        {
            place = at + 1;
            continue;
        }
        let line = match line.split(' ').collect::<Vec<_>>()[..] {
            ["OUT", word, value] => format!(
                "%out{word} = OpInBoundsPtrAccessChain %global_uint %my_out %u{}\n\
                 OpStore %out{word} {value}\n",
                64 * word.parse::<u32>().unwrap()
            ),
            _ => format!("{line}\n"),
        };
        module.insert_str(place, &line);
        place += line.len();
    }
    let numbers: BTreeSet<u32> = module
        .split_whitespace()
        .filter_map(|word| word.strip_prefix("%u")?.parse().ok())
        .collect();
    let numbers: String =
        numbers.iter().map(|n| format!("%u{n} = OpConstant %uint {n}\n")).collect();
    module.replace("; numbers\n", &numbers)
}
