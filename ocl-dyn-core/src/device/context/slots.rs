//! One value of each type, made on first use and read without a lock.

use std::any::Any;
use std::sync::OnceLock;

/// A list that only grows, with a value of a different type in each link.
#[derive(Default)]
pub(crate) struct Slots(OnceLock<Box<(Box<dyn Any + Send + Sync>, Slots)>>);

impl Slots {
    pub(crate) fn get<T: Any + Default + Send + Sync>(&self) -> &T {
        let mut slots = self;
        loop {
            let new = || Box::new((Box::<T>::default() as _, Self::default()));
            let (value, rest) = &**slots.0.get_or_init(new);
            match value.downcast_ref() {
                Some(value) => return value,
                None => slots = rest,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU8, AtomicU16, Ordering::Relaxed};

    #[test]
    fn each_type_keeps_its_own_value() {
        let slots = super::Slots::default();
        slots.get::<AtomicU8>().store(1, Relaxed);
        slots.get::<AtomicU16>().store(2, Relaxed);
        assert_eq!(slots.get::<AtomicU8>().load(Relaxed), 1);
        assert_eq!(slots.get::<AtomicU16>().load(Relaxed), 2);
    }
}
