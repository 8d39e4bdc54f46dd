//! The real and the random kernels, with mistakes put into their indices, sizes and pointers.
//!
//! Each case is one changed source. Its first trial is the usual launch, and each other trial changes
//! that launch too.

use std::ops::Range;

use super::files::PRELUDE;
use super::{barriers, random, real};
use crate::harness::case::{Argument, Case, Trial, Unit};
use crate::harness::numbers::Random;

/// How many trials each case has.
pub const TRIALS: usize = 6;

const REAL: [&str; 10] = [
    "bitonic",
    "blur",
    "histogram",
    "nbody",
    "radix_sort",
    "reduction",
    "scan",
    "sgemm",
    "sha256",
    "stencil",
];

pub fn case(name: &str, seed: u64, level: &str) -> Case {
    let mut random = Random(seed);
    let mut case = match seed % 16 {
        0 => random::case(name, seed, "O0"),
        1..8 => barriers::case(name, seed, level),
        _ => real::smallest(random.pick(&REAL), level),
    };
    let (source, usual) = (case.source.take().unwrap(), case.trials.remove(0));
    let (head, body) = source.split_at(if source.starts_with(PRELUDE) { PRELUDE.len() } else { 0 });
    let body = match random.below(8) {
        0 => pointer(body, &mut random),
        1 => size(body, &mut random),
        2 => None,
        _ => index(body, &mut random),
    }
    .or_else(|| pointer(body, &mut random))
    .unwrap_or_else(|| body.into());
    let Unit::Translated(text, _) = &mut case.units[0] else { panic!("{level} is not clang 15's") };
    *text = format!("{head}{body}");
    let trials = (0..TRIALS).map(|at| trial(&usual, at, &mut random)).collect();
    Case { name: name.into(), trials, ..case }
}

fn replaced(text: &str, range: Range<usize>, pattern: &str) -> String {
    format!(
        "{}{}{}",
        &text[..range.start],
        pattern.replace('$', &text[range.clone()]),
        &text[range.end..]
    )
}

/// What is between each pair of square brackets, and whether that declares an array.
fn brackets(text: &str) -> Vec<(Range<usize>, bool)> {
    let (mut open, mut found) = (Vec::new(), Vec::new());
    for (at, bracket) in text.match_indices(['[', ']']) {
        if bracket == "[" {
            open.push(at + 1);
        } else if let Some(start) = open.pop() {
            let statement = text[..start].rsplit([';', '{', '\n', '(']).next().unwrap();
            let declares = !statement.contains(['=', '?', '+', '&'])
                && statement.split('[').next().unwrap().trim().contains(' ')
                && !text[start..at].contains(|it: char| it.is_lowercase());
            found.push((start..at, declares));
        }
    }
    found
}

fn chosen<T: Clone>(all: impl Iterator<Item = T>, random: &mut Random) -> Option<T> {
    Some(Vec::from_iter(all)).filter(|all| !all.is_empty()).map(|all| random.pick(&all))
}

fn index(text: &str, random: &mut Random) -> Option<String> {
    let (range, _) = chosen(brackets(text).into_iter().filter(|it| !it.1), random)?;
    let patterns = [
        "($) + 1",
        "($) - 1",
        "($) * 2",
        "($) + 1000",
        "-(int)($)",
        "($) * 65537",
        "($) | 0x80000000",
        "($) + (1L << 32)",
        "($) + (get_global_id(0) == 5) * 4100",
        "($) << (get_local_id(0) & 15)",
        "($) / (get_local_id(0) & 1) + 3",
        "(char)(($) + 100)",
    ];
    Some(replaced(text, range, random.pick(&patterns)))
}

/// Shrinks an array, or loosens a limit.
fn size(text: &str, random: &mut Random) -> Option<String> {
    let arrays = brackets(text).into_iter().filter(|it| it.1 && !it.0.is_empty());
    let arrays =
        arrays.flat_map(|(range, _)| [(range.clone(), "($) - 1"), (range, "(($) + 1) / 2")]);
    let limits = [(" < ", " <= "), (" % ", " % 1000 + "), (" & ", " + ")].into_iter();
    let limits =
        limits.flat_map(|(from, to)| text.match_indices(from).map(move |(at, _)| (at..at + 3, to)));
    let (range, pattern) = chosen(arrays.chain(limits), random)?;
    Some(replaced(text, range, pattern))
}

/// Spoils a pointer parameter at the start of a kernel.
fn pointer(text: &str, random: &mut Random) -> Option<String> {
    let (start, _) = chosen(text.match_indices("kernel "), random)?;
    let end = start + text[start..].find('{')? + 1;
    let head = text[start..end].replace("PARAMETERS", "global uint *out, global uint *in");
    let globals =
        head.split(',').filter(|it| it.contains("global")).filter_map(|it| it.rsplit_once('*'));
    let names: Vec<_> = globals
        .filter_map(|it| it.1.trim_end_matches([')', ' ', '{']).split(' ').next_back())
        .collect();
    let (own, other) = (chosen(names.iter(), random)?, chosen(names.iter(), random)?);
    let patterns = [
        "P += 1;",
        "P -= 1;",
        "P = 0;",
        "if (get_global_id(0) & 1) P = (__typeof__(P))Q;",
        "if (get_global_id(0) == 3) P = 0;",
        "P = (__typeof__(P))((global char *)P + 2);",
        "P = (__typeof__(P))((ulong)P + 256);",
        "P = (__typeof__(P))((ulong)P ^ get_global_id(0) << 20);",
        "{ __typeof__(P) all[2] = {P, (__typeof__(P))Q + 16}; P = all[get_global_id(0) & 1]; }",
        "for (uint turn = 0; turn < get_local_id(0); turn++) P += turn;",
    ];
    let statement = random.pick(&patterns).replace('P', "$").replace('Q', other).replace('$', own);
    Some(replaced(text, end..end, &statement))
}

/// The usual trial if `number` is 0, and otherwise one with a wrong size.
fn trial(usual: &Trial, number: usize, random: &mut Random) -> Trial {
    let (mut memory, mut launches) = (usual.memory.clone(), usual.launches.clone());
    let chosen = random.below(launches.len());
    let launch = &mut launches[chosen];
    let (axis, argument) =
        (random.below(launch.global.len()), random.below(launch.arguments.len()));
    let shrunk = |size: usize, random: &mut Random| {
        random.pick(&[size - 4, size.saturating_sub(64), size / 2, size / 16, size / 64 + 1]).max(1)
    };
    match (random.below(8), &mut launch.arguments[argument]) {
        _ if number == 0 => {}
        (0, _) => launch.global[axis] += launch.local[axis],
        (1, _) => {
            let offset = launch.offset.get_or_insert(vec![0; launch.global.len()]);
            offset[axis] += random.pick(&[1, 16, 1000]);
        }
        (_, Argument::Memory(at)) if memory[*at].image.is_none() => {
            let size = shrunk(memory[*at].bytes.len(), random);
            memory[*at].bytes.truncate(size);
        }
        (_, Argument::Local(size)) => *size = shrunk(*size, random),
        (_, Argument::Value(bytes)) => bytes[0] = bytes[0].wrapping_add(random.pick(&[1, 2, 16])),
        _ => launch.global[axis] *= 2,
    }
    Trial { name: number.to_string(), memory, launches, checks: Vec::new() }
}
