//! Draws bandwidth against size, as SVG, from the saved output of `transfers`.

use std::fs;

use crate::Result;
use crate::measure::size_label;
use crate::transfers::{COLUMNS, DIRECTIONS};

/// The columns that are drawn, each with its colour and its dashes. Later ones lie on top.
const SERIES: [(&str, &str, &str); 4] = [
    ("ocl-dyn, pinned", "#009e73", "none"),
    ("raw, pinned", "#222222", "2 4"),
    ("ocl-dyn", "#0072b2", "none"),
    ("raw", "#d55e00", "6 4"),
];
/// Smaller transfers are all latency, and would lie on the axis.
const FIRST_POWER: u32 = 10;
const PANEL: [f64; 2] = [380.0, 260.0];
const MARGIN: [f64; 2] = [56.0, 64.0];

/// A size as a power of two, and the GB/s of each column.
type Row = (u32, Vec<f64>);

/// Takes the file's path.
pub fn run(arguments: &[String]) -> Result {
    let text = fs::read_to_string(arguments.first().ok_or("name the output of `transfers`")?)?;
    let tables = DIRECTIONS.map(|direction| table(&text, direction));
    let tables = tables.into_iter().collect::<Result<Vec<_>>>()?;
    let fastest = tables.iter().flatten().flat_map(|row| &row.1).fold(0.0, |a, &b| b.max(a));

    let (width, height) = (2.0 * (PANEL[0] + MARGIN[0]) + 28.0, PANEL[1] + 2.0 * MARGIN[1] + 4.0);
    println!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" font-family="sans-serif" font-size="13">"#
    );
    println!(r#"<rect width="100%" height="100%" fill="white"/>"#);
    label([MARGIN[0], 22.0], "start", text.lines().next().unwrap_or_default());
    for (index, (direction, rows)) in DIRECTIONS.iter().zip(&tables).enumerate() {
        let left = MARGIN[0] + index as f64 * (PANEL[0] + MARGIN[0]);
        panel(left, direction, rows, (fastest / 10.0).ceil() as u32 * 10);
    }
    for (index, (name, colour, dashes)) in SERIES.iter().rev().enumerate() {
        let (x, y) = (160.0 + 150.0 * index as f64, height - 18.0);
        line(&[[x, y], [x + 30.0, y]], colour, 2.2, dashes);
        label([x + 36.0, y + 4.0], "start", name);
    }
    println!("</svg>");
    Ok(())
}

fn table(text: &str, direction: &str) -> Result<Vec<Row>> {
    let title = format!("| {direction}, ");
    let lines = text.lines().skip_while(|line| !line.starts_with(&title)).skip(2);
    let mut rows = Vec::new();
    for line in lines.take_while(|line| line.starts_with('|')) {
        let mut cells = line.trim_matches('|').split('|').map(str::trim);
        let size = cells.next().unwrap_or_default();
        let power = (0..40).find(|power| size_label(1 << power) == size).ok_or(line)?;
        let rate = |micros: &str| Ok(2f64.powi(power as i32) / micros.parse::<f64>()? / 1e3);
        let rates = cells.map(rate).collect::<Result<Vec<_>>>()?;
        if rates.len() != COLUMNS.len() {
            return Err(format!("not {} times: {line}", COLUMNS.len()).into());
        }
        rows.extend((power >= FIRST_POWER).then_some((power, rates)));
    }
    if rows.len() < 2 { Err(format!("no table for {direction}").into()) } else { Ok(rows) }
}

/// Draws one direction, from 0 to `top` GB/s.
fn panel(left: f64, direction: &str, rows: &[Row], top: u32) {
    let last = rows[rows.len() - 1].0;
    let x = |power: u32| {
        left + PANEL[0] * f64::from(power - FIRST_POWER) / f64::from(last - FIRST_POWER)
    };
    let y = |rate: f64| MARGIN[1] + PANEL[1] * (1.0 - rate / f64::from(top));
    label(
        [left, MARGIN[1] - 12.0],
        "start",
        &format!("Blocking {}, GB/s", direction.to_lowercase()),
    );
    for rate in (0..=top).step_by(10).map(f64::from) {
        line(&[[left, y(rate)], [x(last), y(rate)]], "#dddddd", 1.0, "none");
        label([left - 8.0, y(rate) + 4.0], "end", &rate.to_string());
    }
    for power in (FIRST_POWER..=last).step_by(4) {
        line(&[[x(power), MARGIN[1]], [x(power), y(0.0)]], "#dddddd", 1.0, "none");
        label([x(power), y(0.0) + 18.0], "middle", &size_label(1 << power));
    }
    for (name, colour, dashes) in SERIES {
        let column = COLUMNS.iter().position(|&column| column == name).expect("a column's name");
        let points: Vec<_> =
            rows.iter().map(|(power, rates)| [x(*power), y(rates[column])]).collect();
        line(&points, colour, 2.2, dashes);
    }
}

fn line(points: &[[f64; 2]], colour: &str, width: f64, dashes: &str) {
    let points: Vec<_> = points.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
    let style = format!(r#"stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}""#);
    println!(r#"<polyline points="{}" fill="none" {style}/>"#, points.join(" "));
}

fn label([x, y]: [f64; 2], anchor: &str, text: &str) {
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    println!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{text}</text>"#);
}
