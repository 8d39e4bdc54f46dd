//! Times the algorithms from the host, with a wait, beside a copy of their data.
//!
//! The arguments are lengths, and the beginnings of the names of cases. A name that ends in `$` is whole.

use std::time::{Duration, Instant};

use ocl_dyn::{Buffer, Context, Queue, Result};
use ocl_dyn_algo::Scalar;
use ocl_dyn_algo::prelude::*;

struct Bench {
    queue: Queue,
    len: usize,
    words: Vec<String>,
}

impl Bench {
    /// Prints the median microseconds of `work`. `prepare` runs before it each time.
    fn time<R>(
        &self,
        name: &str,
        prepare: impl Fn() -> Result<()>,
        work: impl Fn() -> Result<R>,
    ) -> Result<()> {
        if !self.words.is_empty()
            && !self
                .words
                .iter()
                .any(|word| name == word.trim_end_matches('$') || name.starts_with(word))
        {
            return Ok(());
        }
        let (mut samples, mut spent) = (Vec::new(), Duration::ZERO);
        while samples.len() < 6 || (samples.len() < 200 && spent < Duration::from_millis(150)) {
            prepare().and_then(|()| self.queue.finish())?;
            let start = Instant::now();
            let result = work()?;
            // A sum has waited already, and its peers are timed without this call too.
            if std::any::type_name::<R>().contains("Buffer") || size_of_val(&result) == 0 {
                self.queue.finish()?;
            }
            samples.push(start.elapsed());
            spent += if samples.len() > 1 { start.elapsed() } else { Duration::ZERO };
        }
        let first = samples.remove(0).as_micros();
        samples.sort();
        println!(
            "ocl-dyn {name} {} {:.1} first {first}",
            self.len,
            samples[samples.len() / 2].as_secs_f64() * 1e6
        );
        Ok(())
    }

    fn case<R>(&self, name: &str, work: impl Fn() -> Result<R>) -> Result<()> {
        self.time(name, || Ok(()), work)
    }

    fn sorts<T: Scalar>(&self, kind: &str, input: &Values<T>) -> Result<()> {
        let (keys, values) = (input.collect()?, self.random::<u32>().collect()?);
        self.time(&format!("sort{kind}"), || input.write_to(&keys), || keys.sort())?;
        self.time(
            &format!("sort-pairs{kind}"),
            || input.write_to(&keys),
            || keys.sort_with(&values),
        )
    }

    fn random<T: Scalar>(&self) -> Values<T> {
        Philox::new(1).values(&self.queue, self.len)
    }

    fn basics<T: Scalar>(&self, kind: &str, keep: fn(Expr<T>) -> Expr<bool>) -> Result<Buffer<T>> {
        let (x, y) = (self.random::<T>().collect()?, self.random::<T>().collect()?);
        self.case(&format!("copy{kind}"), || x.copy(&y, None, None).enq())?;
        self.case(&format!("sum{kind}"), || x.sum())?;
        self.case(&format!("scan{kind}"), || x.exclusive_sum())?;
        self.case(&format!("filter{kind}"), || x.filter(keep))?;
        self.sorts(kind, &x.values()).map(|()| x)
    }

    fn all(&self) -> Result<()> {
        let x = self.basics::<u32>("", |x| (x & 1).eq(1))?;
        let floats = self.basics::<f32>("-f32", |x| x.lt(0.5))?;
        self.basics::<u64>("-u64", |x| (x & 1).eq(1))?;
        self.basics::<u8>("-u8", |x| (x & 1).eq(1))?;
        let indices = Values::indices(&self.queue, self.len).map(|i| i.cast::<u32>());
        self.sorts("-sorted", &indices)?;
        self.sorts("-equal", &indices.map(|i| i.min(0)))?;
        self.case("argsort", || x.argsort())?;
        self.case("map", || floats.zip(&x).map(|a, b| a * 2.0 + b.cast::<f32>()).collect())?;
        self.case("fused", || floats.zip(&floats).map(|a, b| a * 2.0 + b.sin()).sum())?;
        self.case("max-with-index", || floats.max_with_index())?;
        self.case("reduce", || x.reduce(|a, b| a ^ b))?;
        self.case("segmented", || {
            x.segmented_inclusive_scan(&x.values().map(|x| x >> 31), |a, b| a + b)
        })?;
        self.case("partition", || x.partition(|x| (x & 1).eq(1)))?;
        self.case("unique", || x.unique())?;
        self.case("histogram", || x.values().map(|x| x >> 24).histogram(256))?;
        self.case("gather", || x.gather(&x.values().map(|x| x % self.len as u32)))?;
        self.case("random", || self.random::<f32>().collect())
    }
}

fn main() -> Result<()> {
    let arguments = std::env::args().skip(1).filter(|it| it != "--bench");
    let (lens, words): (Vec<_>, Vec<_>) = arguments.partition(|it| it.parse::<usize>().is_ok());
    let mut lens: Vec<usize> = lens.iter().flat_map(|it| it.parse()).collect();
    if lens.is_empty() {
        lens = vec![10_007, 1_000_003];
    }
    let context = Context::builder().build()?;
    let queue = Queue::new(&context, context.devices()[0], None)?;
    lens.into_iter()
        .try_for_each(|len| Bench { queue: queue.clone(), len, words: words.clone() }.all())
}
