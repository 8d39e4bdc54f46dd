//! When two results count as the same.

use super::numbers::{Kind, Type};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tolerance {
    /// The same bits, or both NaN.
    Exact,
    /// Each may be this many ULPs from the true value, so they are at most twice that apart.
    /// Zeros of either sign are equal.
    Ulps(f64),
    /// An error relative to the larger of 1 and the expected magnitude.
    Within(f64),
    /// Only the first `.0` of every `.1` lanes count: the rest is padding.
    Keep(usize, usize),
    /// The same values in any order.
    Unordered,
    /// The values are undefined.
    Undefined,
}

impl Tolerance {
    pub fn parse(text: &str) -> Self {
        match text.split_once('=').unwrap_or((text, "")) {
            ("", _) => Self::Exact,
            ("ulps", ulps) => Self::Ulps(ulps.parse().unwrap()),
            ("within", error) => Self::Within(error.parse().unwrap()),
            ("keep", share) => {
                let (kept, of) = share.split_once('/').unwrap();
                Self::Keep(kept.parse().unwrap(), of.parse().unwrap())
            }
            ("unordered", _) => Self::Unordered,
            ("undefined", _) => Self::Undefined,
            _ => panic!("{text:?} is not a tolerance"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub element: Type,
    pub tolerance: Tolerance,
    /// The lanes that are computed from a subnormal `float`.
    pub from_subnormal: Vec<usize>,
}

impl Rule {
    pub fn new(element: Type, tolerance: Tolerance) -> Self {
        Self { element, tolerance, from_subnormal: Vec::new() }
    }

    /// The same rule, with no room for rounding.
    pub fn exact(&self) -> Self {
        match self.tolerance {
            Tolerance::Ulps(_) | Tolerance::Within(_) => Self::new(self.element, Tolerance::Exact),
            _ => self.clone(),
        }
    }

    /// Describes the lanes of `actual` that agree with none of `accepted`, if there are any.
    /// `flushes` says that the device may take a subnormal `float` for zero.
    pub fn difference(&self, accepted: &[&[u8]], actual: &[u8], flushes: bool) -> Option<String> {
        if accepted.contains(&actual) {
            return None;
        }
        let lanes = |bytes: &[u8]| {
            let mut lanes = self.element.unpack(bytes);
            if self.tolerance == Tolerance::Unordered {
                lanes.sort_unstable();
            }
            lanes
        };
        let accepted: Vec<_> = accepted.iter().map(|bytes| lanes(bytes)).collect();
        let actual = lanes(actual);
        let wrong: Vec<_> = (0..actual.len())
            .filter(|&at| self.counts(at) && !(flushes && self.from_subnormal.contains(&at)))
            .filter(|&at| !accepted.iter().any(|it| self.agree(it[at], actual[at], flushes)))
            .collect();
        let shown = wrong.iter().take(3).map(|&at| {
            format!("[{at}] is {}, not {}", self.show(actual[at]), self.show(accepted[0][at]))
        });
        let shown = shown.collect::<Vec<_>>().join("; ");
        Some(format!("{} lanes to [{}] differ: {shown}", wrong.len(), wrong.last()?))
    }

    fn counts(&self, lane: usize) -> bool {
        match self.tolerance {
            Tolerance::Undefined => false,
            Tolerance::Keep(kept, of) => lane % of < kept,
            _ => lane % self.element.stride() < self.element.lanes,
        }
    }

    fn agree(&self, expected: u64, actual: u64, flushes: bool) -> bool {
        let ty = self.element;
        if expected == actual || ty.kind != Kind::Float {
            return expected == actual;
        }
        let (wanted, found) = (ty.decode(expected), ty.decode(actual));
        if wanted.is_nan() || found.is_nan() {
            return wanted.is_nan() && found.is_nan();
        }
        if flushes && ty.size == 4 && ty.is_subnormal(expected) && found == 0.0 {
            return true;
        }
        let rank = |bits: u64| match i128::from(bits & (ty.sign_bit() - 1)) {
            magnitude if bits & ty.sign_bit() == 0 => magnitude,
            magnitude => -magnitude,
        };
        match self.tolerance {
            Tolerance::Ulps(ulps) => rank(expected).abs_diff(rank(actual)) as f64 <= 2.0 * ulps,
            Tolerance::Within(error) => {
                wanted.is_finite() && (wanted - found).abs() <= error * wanted.abs().max(1.0)
            }
            _ => false,
        }
    }

    fn show(&self, bits: u64) -> String {
        match self.element.kind {
            Kind::Float => format!("{:e} ({bits:#x})", self.element.decode(bits)),
            _ => format!("{bits:#x}"),
        }
    }
}
