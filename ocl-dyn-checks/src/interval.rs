//! Sets of integers that wrap. Each operation gives a set that holds every possible result.

/// The numbers from `low` to `high` that are multiples of 2 to the power `zeros`, each taken modulo
/// 2 to the power `bits`. It is empty if `low` is above `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    low: i128,
    high: i128,
    pub zeros: u8,
    pub bits: u8,
}

/// The least and the greatest of some numbers.
pub(crate) type Ends = (i128, i128);

/// The ends of all numbers of `bits` bits.
pub(crate) fn limits(bits: u8, signed: bool) -> Ends {
    let start = if signed { -(1 << (bits - 1)) } else { 0 };
    (start, start + (1 << bits) - 1)
}

impl Interval {
    pub fn new((low, high): Ends, zeros: u8, bits: u8) -> Self {
        let (zeros, (least, most)) = (zeros.min(bits), limits(bits, true));
        let step = (1 << zeros) - 1;
        let (low, high) = match high.checked_sub(low) {
            _ if low > high => return Self::empty(bits),
            Some(width) if width >> bits == 0 => {
                let start = (low.wrapping_sub(least) & ((1 << bits) - 1)) + least;
                (start, start + width)
            }
            _ => (least, most),
        };
        let (low, high) = ((low + step) & !step, high & !step);
        match high - low {
            ..0 => Self::empty(bits),
            // Rounding up may have passed the greatest number.
            _ if low > most => Self::new((low, high), zeros, bits),
            0 => Self { low, high, zeros: (low.trailing_zeros() as u8).min(bits), bits },
            _ => Self { low, high, zeros, bits },
        }
    }

    pub fn empty(bits: u8) -> Self {
        Self { low: 1, high: 0, zeros: bits, bits }
    }

    pub fn any(bits: u8) -> Self {
        let (low, high) = limits(bits, true);
        Self { low, high, zeros: 0, bits }
    }

    pub fn exactly(value: u64, bits: u8) -> Self {
        Self::new((value.into(), value.into()), 0, bits)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    fn width(self) -> i128 {
        self.high - self.low
    }

    fn with(self, ends: Ends, zeros: u8) -> Self {
        Self::new(ends, zeros, self.bits)
    }

    /// Its ends, when its numbers are read with a sign or without. It is not empty.
    pub fn ends(self, signed: bool) -> Ends {
        let (least, most) = limits(self.bits, signed);
        let shift = if self.low < least { 1 << self.bits } else { 0 };
        if self.high + shift <= most {
            (self.low + shift, self.high + shift)
        } else {
            (least, most)
        }
    }

    pub fn contains(self, other: Self) -> bool {
        let distance = (other.low - self.low) & ((1 << self.bits) - 1);
        let is_whole = (self.width() + (1 << self.zeros)) >> self.bits != 0;
        other.is_empty()
            || (!self.is_empty()
                && other.zeros >= self.zeros
                && (is_whole || distance + other.width() <= self.width()))
    }

    /// The narrower result of `operation` on numbers with a sign and on those without.
    fn either_way(operation: impl Fn(bool) -> Self) -> Self {
        let (signed, unsigned) = (operation(true), operation(false));
        if unsigned.width() < signed.width() { unsigned } else { signed }
    }

    pub fn join(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self };
        }
        Self::either_way(|signed| {
            let (a, b) = (self.ends(signed), other.ends(signed));
            self.with((a.0.min(b.0), a.1.max(b.1)), self.zeros.min(other.zeros))
        })
    }

    pub fn meet(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::empty(self.bits);
        }
        let common = Self::either_way(|signed| {
            let (a, b) = (self.ends(signed), other.ends(signed));
            self.with((a.0.max(b.0), a.1.min(b.1)), self.zeros.max(other.zeros))
        });
        if self.width() < common.width() { self } else { common }
    }

    // The operations from here on take no empty set.

    /// Its numbers that are below one of `other` by at least `gap`.
    pub fn below(self, other: Self, gap: i128, signed: bool) -> Self {
        self.meet(self.with((limits(self.bits, signed).0, other.ends(signed).1 - gap), 0))
    }

    pub fn above(self, other: Self, gap: i128, signed: bool) -> Self {
        self.meet(self.with((other.ends(signed).0 + gap, limits(self.bits, signed).1), 0))
    }

    /// Its numbers that differ from one of `other`.
    pub fn apart(self, other: Self) -> Self {
        let is_it = |end: i128| {
            i128::from(other.width() == 0 && (end - other.low) & ((1 << self.bits) - 1) == 0)
        };
        self.with((self.low + is_it(self.low), self.high - is_it(self.high)), self.zeros)
    }

    pub fn add(self, other: Self) -> Self {
        self.with((self.low + other.low, self.high + other.high), self.zeros.min(other.zeros))
    }

    pub fn subtract(self, other: Self) -> Self {
        self.with((self.low - other.high, self.high - other.low), self.zeros.min(other.zeros))
    }

    /// The differences of pairs whose first number is the greater by at least `gap`.
    pub fn excess(self, other: Self, gap: i128, signed: bool) -> Self {
        let (a, b) = (self.ends(signed), other.ends(signed));
        self.with((gap.max(a.0 - b.1), a.1 - b.0), self.zeros.min(other.zeros))
    }

    pub fn multiply(self, other: Self) -> Self {
        let ends = products((self.low, self.high), (other.low, other.high));
        self.with(ends.unwrap_or(limits(self.bits, true)), self.zeros + other.zeros)
    }

    /// A divisor of 0 counts as 1.
    pub fn divide(self, other: Self, signed: bool) -> Self {
        let ((low, high), (least, most)) = (self.ends(signed), other.ends(signed));
        if least < 0 {
            return Self::any(self.bits);
        }
        let (least, most) = (least.max(1), most.max(1));
        self.with(((low / least).min(low / most), (high / least).max(high / most)), 0)
    }

    pub fn remainder(self, other: Self, signed: bool) -> Self {
        let ((low, high), (least, most)) = (self.ends(signed), other.ends(signed));
        let largest = most.max(-least).max(1) - 1;
        match low >= 0 && high < least {
            true => self,
            false => self.with((low.clamp(-largest, 0), high.clamp(0, largest)), 0),
        }
    }

    /// The counts of a shift, if all are less than the width.
    fn counts(self) -> Option<(u8, u8)> {
        let (low, high) = self.ends(false);
        (high < self.bits.into()).then_some((low as u8, high as u8))
    }

    pub fn shift_left(self, count: Self) -> Self {
        let Some((least, most)) = count.counts() else { return Self::any(self.bits) };
        self.multiply(self.with((1 << least, 1 << most), least))
    }

    pub fn shift_right(self, count: Self, signed: bool) -> Self {
        let Some((least, most)) = count.counts() else { return Self::any(self.bits) };
        let (low, high) = self.ends(signed);
        let ends = ((low >> least).min(low >> most), (high >> least).max(high >> most));
        self.with(ends, self.zeros.saturating_sub(most))
    }

    pub fn and(self, other: Self) -> Self {
        let (a, b) = (self.ends(false), other.ends(false));
        let keeps = |mask: Ends, value: Ends| mask.0 == mask.1 && filled(value.1) & !mask.0 == 0;
        match (keeps(b, a), keeps(a, b)) {
            (true, _) => self,
            (_, true) => other,
            _ => self.with((0, a.1.min(b.1)), self.zeros.max(other.zeros)),
        }
    }

    /// The results of `|` or of `^`, which are sums if no bit is in both.
    pub fn mix(self, other: Self) -> Self {
        let (a, b) = (self.ends(false), other.ends(false));
        if a.1 >> other.zeros == 0 || b.1 >> self.zeros == 0 {
            return self.add(other);
        }
        self.with((0, filled(a.1.max(b.1)).min(a.1 + b.1)), self.zeros.min(other.zeros))
    }

    pub fn pick(self, other: Self, signed: bool, choose: fn(i128, i128) -> i128) -> Self {
        let (a, b) = (self.ends(signed), other.ends(signed));
        self.with((choose(a.0, b.0), choose(a.1, b.1)), self.zeros.min(other.zeros))
    }

    pub fn resize(self, bits: u8, signed: bool) -> Self {
        let ends = if bits <= self.bits { (self.low, self.high) } else { self.ends(signed) };
        Self::new(ends, self.zeros, bits)
    }

    /// Its numbers whose low bits are among `narrow`.
    pub fn ending_in(self, narrow: Self) -> Self {
        let fits = |&signed: &bool| {
            let ((low, high), (least, most)) = (self.ends(signed), limits(narrow.bits, signed));
            least <= low && high <= most
        };
        let signed = [true, false].into_iter().find(fits);
        signed.map_or(self, |signed| self.meet(narrow.resize(self.bits, signed)))
    }
}

/// The ends of the products of two ranges, unless they overflow.
pub(crate) fn products(a: Ends, b: Ends) -> Option<Ends> {
    let corners = [
        a.0.checked_mul(b.0)?,
        a.0.checked_mul(b.1)?,
        a.1.checked_mul(b.0)?,
        a.1.checked_mul(b.1)?,
    ];
    Some((corners.into_iter().min()?, corners.into_iter().max()?))
}

/// `value` with all bits below its highest one set.
fn filled(value: i128) -> i128 {
    (1 << (128 - value.leading_zeros())) - 1
}

#[cfg(test)]
mod tests {
    use super::Interval;

    const BITS: u8 = 4;

    fn members(set: Interval) -> Vec<i64> {
        let all = (set.low..=set.high).filter(|it| it % (1 << set.zeros) == 0);
        all.map(|it| it.rem_euclid(1 << set.bits) as i64).collect()
    }

    fn read(value: i64, signed: bool) -> i64 {
        if signed && value >= 8 { value - 16 } else { value }
    }

    /// Every operation on every pair of sets of four bits, against every pair of their numbers.
    #[test]
    fn each_result_is_in_its_set() {
        let mut sets = Vec::new();
        for (low, width, zeros) in (0..16 * 16 * 3).map(|n| (n % 16, n / 16 % 16, n / 256)) {
            let set = Interval::new((low, low + width), zeros as u8, BITS);
            let wanted = (low..=low + width).filter(|it| it % (1 << zeros) == 0);
            assert!(wanted.map(|it| it as i64 % 16).all(|it| members(set).contains(&it)));
            if !set.is_empty() && !sets.contains(&set) && matches!(width, 0..4 | 7 | 8 | 14 | 15) {
                sets.push(set);
            }
        }
        for (&a, &b) in sets.iter().flat_map(|a| sets.iter().map(move |b| (a, b))) {
            let (xs, ys) = (members(a), members(b));
            assert!(!a.contains(b) || ys.iter().all(|y| xs.contains(y)), "{a:?} {b:?}");
            for signed in [false, true] {
                let check = |name, set: Interval, result: &dyn Fn(i64, i64) -> Option<i64>| {
                    let has = members(set).iter().fold(0u64, |all, it| all | 1 << it);
                    for (&x, &y) in xs.iter().flat_map(|x| ys.iter().map(move |y| (x, y))) {
                        let found = result(read(x, signed), read(y, signed));
                        let is_in = |it: i64| has >> it.rem_euclid(1 << set.bits) & 1 == 1;
                        assert!(found.is_none_or(is_in), "{name} {x} {y} {signed} {a:?} {b:?}");
                    }
                };
                let count = |y: i64| Some(y).filter(|y| (0..4).contains(y));
                let divisor = |y| if y == 0 { 1 } else { y };
                check("join", a.join(b), &|x, _| Some(x));
                check("join", a.join(b), &|_, y| Some(y));
                check("meet", a.meet(b), &|x, y| (x == y).then_some(x));
                check("<", a.below(b, 1, signed), &|x, y| (x < y).then_some(x));
                check(">=", a.above(b, 0, signed), &|x, y| (x >= y).then_some(x));
                check("!=", a.apart(b), &|x, y| (x != y).then_some(x));
                check("+", a.add(b), &|x, y| Some(x + y));
                check("-", a.subtract(b), &|x, y| Some(x - y));
                check("excess", a.excess(b, 1, signed), &|x, y| (x > y).then_some(x - y));
                check("*", a.multiply(b), &|x, y| Some(x * y));
                check("/", a.divide(b, signed), &|x, y| Some(x / divisor(y)));
                check("%", a.remainder(b, signed), &|x, y| Some(x % divisor(y)));
                check("<<", a.shift_left(b), &|x, y| Some(x << count(y)?));
                check(">>", a.shift_right(b, signed), &|x, y| Some(x >> count(y)?));
                check("&", a.and(b), &|x, y| Some(x & y));
                check("|", a.mix(b), &|x, y| Some(x | y));
                check("^", a.mix(b), &|x, y| Some(x ^ y));
                check("min", a.pick(b, signed, i128::min), &|x, y| Some(x.min(y)));
                check("wider", a.resize(6, signed), &|x, _| Some(x));
                check("narrower", a.resize(2, signed), &|x, _| Some(x));
                let ending = a.ending_in(b.resize(3, signed));
                check("ending", ending, &|x, y| ((x - y) % 8 == 0).then_some(x));
            }
        }
    }
}
