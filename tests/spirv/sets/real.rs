//! The kernels in `kernels/real`, launched as an application would.

use crate::harness::case::{Case, Trial, read};

/// `scale` is a power of 4 that multiplies the amount of work, roughly. Tests use 1.
pub fn case(stem: &str, level: &str, scale: usize) -> Case {
    let source = read(&format!("kernels/real/{stem}.cl"));
    let mut case = Case::compiled(&format!("real/{stem}/{level}"), source, "", level);
    let mut trial = Trial { name: stem.into(), ..Trial::default() };
    launches(stem, scale).iter().for_each(|launch| trial.launch(launch));
    case.trials.push(trial);
    case
}

/// A case with so little work that an interpreter does it at once.
#[allow(dead_code, reason = "the benchmarks have no use for it")]
pub fn smallest(stem: &str, level: &str) -> Case {
    let launches = match stem {
        "sgemm" => vec!["sgemm 8x8/8x8 float[1024] float[1024] float[1024] int=32".into()],
        "reduction" => vec!["reduce 64/32 uint[2] uint[300] uint=300 local[128]".into()],
        "histogram" => vec!["histogram 64/32 uint[256] uint[200] uint=200".into()],
        "scan" => scan("uint[512]".into(), 512),
        "radix_sort" => radix_sort(1024)[..3].into(),
        "sha256" => vec!["sha256 4/2 uint[32] uint[128] uint=2".into()],
        "nbody" => vec!["nbody 32/16 float4[32] float4[32] float=0.5 local[256]".into()],
        "stencil" => vec!["stencil 32x16/16x16 float[576] float[576] int=24 int=2".into()],
        "bitonic" => vec!["bitonic 128/128 uint[256] uint[256] local[1024]".into()],
        _ => vec!["blur 8x8/4x4 image2d[8x8]:float image2d[8x8]:float".into()],
    };
    let mut case = case(stem, level, 1);
    case.trials[0] = Trial::default();
    launches.iter().for_each(|launch: &String| case.trials[0].launch(launch));
    case
}

fn launches(stem: &str, scale: usize) -> Vec<String> {
    let (n, root) = (4096 * scale, scale.isqrt());
    let groups = (4 * root).min(1024);
    match stem {
        "sgemm" => {
            let side = 32 * root.max(2);
            let (items, matrix) = (side / 4, format!("float[{}]:unit", side * side));
            vec![format!(
                "sgemm {items}x{items}/8x8 {matrix}:within=1e-4 {matrix} {matrix} int={side}"
            )]
        }
        "reduction" => vec![
            format!(
                "reduce {}/128 sums@uint[{groups}] uint[{n}] uint={n} local[512]",
                groups * 128
            ),
            format!("reduce 128/128 uint[1] sums@ uint={groups} local[512]"),
        ],
        "histogram" => {
            vec![format!("histogram {}/128 uint[256]:zero uint[{n}] uint={n}", groups * 128)]
        }
        "scan" => scan(format!("uint[{n}]"), n),
        "radix_sort" => radix_sort(n / 4),
        "sha256" => {
            let messages = 32 * scale;
            vec![format!(
                "sha256 {messages}/32 uint[{}] uint[{}] uint=3",
                messages * 8,
                messages * 48
            )]
        }
        "nbody" => {
            let (n, bodies) = (128 * root, format!("float4[{}]:positive", 128 * root));
            vec![format!("nbody {n}/64 {bodies}:within=1e-3 {bodies} float=0.5 local[1024]")]
        }
        "stencil" => {
            let (width, items) = (48 * root, 64 * root);
            let cells = format!("float[{}]:unit", width * width);
            vec![format!(
                "stencil {items}x{items}/16x16 {cells}:within=1e-4 {cells} int={width} int=2"
            )]
        }
        "bitonic" => vec![format!("bitonic {}/128 uint[{n}] uint[{n}] local[1024]", n / 2)],
        "blur" => {
            let size = format!("{0}x{0}", 32 * root);
            let image = format!("image2d[{size}]:float");
            vec![format!("blur {size}/8x8 {image}:within=1e-4 {image}")]
        }
        _ => panic!("{stem} has no launches"),
    }
}

/// Scans `n` values into the buffer `sums{n}`.
fn scan(values: String, n: usize) -> Vec<String> {
    let (blocks, padded) = (n.div_ceil(256), n.next_multiple_of(256));
    let totals = format!("totals{n}@uint[{}]:zero", blocks.next_multiple_of(256));
    let mut launches =
        vec![format!("scan_blocks {}/128 sums{n}@uint[{padded}] {totals} {values}", padded / 2)];
    if blocks > 1 {
        launches.extend(scan(format!("totals{n}@"), blocks));
        launches.push(format!("add_offsets {padded}/128 sums{n}@ sums{blocks}@"));
    }
    launches
}

fn radix_sort(n: usize) -> Vec<String> {
    let items = (n / 32).min(16384);
    let (run, each) = (n / items, items * 16 / 128);
    let mut launches = Vec::new();
    for pass in 0..8 {
        let new = |size: usize| if pass == 0 { format!("uint[{size}]") } else { String::new() };
        let (from, to) = (format!("keys{pass}@"), format!("keys{}@uint[{n}]", pass + 1));
        let rest = format!("uint={run} uint={}", pass * 4);
        launches.extend([
            format!("count {items}/32 counts@{} {from}{} {rest}", new(items * 16), new(n)),
            format!("offsets 128/128 counts@ uint={each} local[512]"),
            format!("scatter {items}/32 {to} {from} counts@ {rest}"),
        ]);
    }
    launches
}
