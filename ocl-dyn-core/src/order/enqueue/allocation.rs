//! Memory as the ordering sees it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};

use parking_lot::Condvar;

use super::Call;
use super::history::History;
use crate::base::Result;
use crate::base::by_range::overlap;
use crate::base::lock::{HISTORY, Ranked};
use crate::device::Context;
use crate::order::failure::Moment;
use crate::order::reports::Suspects;
use crate::order::{CommandQueue, Event, Submission};

/// Issues the calls that zero a whole allocation.
pub(crate) type Zeroer = Box<dyn FnMut(&mut Call<'_>) -> Result<()> + Send>;

/// The storage behind a buffer and its sub-buffers, an image, a pipe or shared virtual memory.
pub(crate) struct Allocation {
    pub(super) context: Context,
    pub(super) size: usize,
    pub(super) history: Ranked<History, HISTORY>,
    /// How many uses by held commands it has.
    held: AtomicUsize,
    /// Whether other code may use it, or is to be told of its end.
    is_exposed: AtomicBool,
    /// Signalled when a blocking transfer ends.
    pub(super) transfer_ended: Condvar,
}

/// The part of an allocation that one memory object covers.
///
/// Commands are ordered by whole views. The specification lets disjoint sub-buffers be used at the
/// same time, but not disjoint parts of one memory object.
pub(crate) struct View {
    pub(super) allocation: Arc<Allocation>,
    pub(super) range: Range<usize>,
    /// For reading and for writing: the queue stamp under which no bookkeeping is needed. Compared
    /// and set only under the lock of the queue in question.
    stamps: [AtomicU64; 2],
}

/// What a command does to a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Read,
    /// It may read and write any byte.
    Write,
    /// It reads nothing, and leaves some bytes as they are.
    PartialWrite,
    /// It writes every byte and reads none, so new memory need not be zeroed first.
    Overwrite,
}

/// A view that a command uses, and how.
#[derive(Clone, Copy)]
pub(crate) struct Access<'a> {
    pub(super) view: &'a View,
    pub(super) effect: Effect,
}

impl Allocation {
    pub(crate) fn is_exposed(&self) -> bool {
        self.is_exposed.load(Ordering::Acquire)
    }
}

impl View {
    /// The whole of a new allocation. `zeroer` runs before the first command that could see its old
    /// bytes, and only while some view of it is in use.
    pub(crate) fn new(context: &Context, size: usize, zeroer: Option<Zeroer>) -> Self {
        let history = Ranked::new(History::new(zeroer));
        let (context, held, transfer_ended) = (context.clone(), 0.into(), Condvar::new());
        Self::of(
            Arc::new(Allocation {
                context,
                size,
                history,
                held,
                is_exposed: false.into(),
                transfer_ended,
            }),
            0..size,
        )
    }

    pub(super) fn of(allocation: Arc<Allocation>, range: Range<usize>) -> Self {
        Self { allocation, range, stamps: Default::default() }
    }

    /// A view of `range`, which lies inside this one and is counted from its start.
    pub(crate) fn part(&self, range: Range<usize>) -> Self {
        let start = self.range.start;
        Self::of(self.allocation.clone(), start + range.start..start + range.end)
    }

    /// Its bytes, counted from the start of the allocation.
    pub(crate) fn range(&self) -> &Range<usize> {
        &self.range
    }

    pub(crate) fn context(&self) -> &Context {
        &self.allocation.context
    }

    pub(crate) fn shares_allocation(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.allocation, &other.allocation)
    }

    #[inline(always)]
    pub(crate) fn access(&self, effect: Effect) -> Access<'_> {
        Access { view: self, effect }
    }

    /// Whether a command that `writes` or reads needs no bookkeeping on the queue with this stamp,
    /// whose lock the caller holds.
    #[inline(always)]
    pub(crate) fn has_stamp(&self, writes: bool, stamp: u64) -> bool {
        self.stamps[usize::from(writes)].load(Ordering::Relaxed) == stamp
    }

    pub(crate) fn read(&self) -> Access<'_> {
        self.access(Effect::Read)
    }

    /// A write of `bytes` different bytes of the view, which reads none.
    pub(crate) fn write(&self, bytes: usize) -> Access<'_> {
        self.access(if bytes == self.range.len() {
            Effect::Overwrite
        } else {
            Effect::PartialWrite
        })
    }

    pub(crate) fn note_exposure(&self) {
        self.allocation.is_exposed.store(true, Ordering::Release);
    }

    /// Zeroes new memory now and waits for that, before it is used in a way that is not tracked.
    pub(crate) fn initialize(&self) -> Result<()> {
        self.note_exposure();
        if self.allocation.history.lock().zeroer.is_some() {
            let context = &self.allocation.context;
            let queue = CommandQueue::of_library(context, context.device_ids()[0])?;
            super::order::zero(&self.allocation, Submission::on(&queue))?;
        }
        let zeroing = self.allocation.history.lock().zeroing.clone();
        if zeroing.is_valid() { zeroing.wait_for() } else { Ok(()) }
    }

    /// Whether a failed command should have written some of it, and nobody has been told.
    pub(crate) fn is_spoiled(&self) -> bool {
        !self.allocation.history.lock().spoiled.unheard(&self.range, Moment::NOW).is_empty()
    }

    /// The checked launches that its contents depend on, and that may have faulted.
    pub(crate) fn suspects(&self) -> Suspects {
        let mut all = Suspects::default();
        self.allocation.history.lock().add_suspects(&self.range, &mut all);
        all
    }

    /// The events of the commands that the host must wait for before it uses the view with `effect`.
    pub(crate) fn pending(&self, effect: Effect) -> Result<Vec<Event>> {
        let (mut waits, mut retired) = Default::default();
        let mut history = self.allocation.history.lock();
        history.collect(self.access(effect), None, true, &mut waits, &mut retired)?;
        drop(history);
        Ok(waits.into_vec())
    }
}

/// The memory that several commands use, each view once.
#[derive(Default)]
pub(crate) struct Uses(BTreeMap<(usize, usize, usize), (View, Effect)>);

impl Uses {
    pub(crate) fn add(&mut self, access: Access<'_>) {
        let key = (access.allocation_address(), access.range().start, access.range().end);
        let (_, effect) = self.0.entry(key).or_insert_with(|| access.detach());
        *effect = match (*effect, access.effect) {
            // What follows an overwrite reads only what the commands themselves wrote.
            (Effect::Overwrite, _) | (Effect::PartialWrite, Effect::Overwrite) => Effect::Overwrite,
            (before, next) if before == next => before,
            _ => Effect::Write,
        };
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Access<'_>> + Clone {
        self.0.values().map(|(view, effect)| view.access(*effect))
    }
}

impl<'a> Access<'a> {
    pub(crate) fn effect(self) -> Effect {
        self.effect
    }

    #[inline(always)]
    pub(crate) fn writes(self) -> bool {
        self.effect != Effect::Read
    }

    pub(super) fn reads(self) -> bool {
        matches!(self.effect, Effect::Read | Effect::Write)
    }

    /// The bytes of its view, counted from the start of the allocation.
    pub(crate) fn range(self) -> &'a Range<usize> {
        &self.view.range
    }

    pub(crate) fn view(self) -> &'a View {
        self.view
    }

    pub(crate) fn allocation_address(self) -> usize {
        Arc::as_ptr(&self.view.allocation).addr()
    }

    /// The same access, through a view that keeps the allocation's history and not its storage.
    pub(crate) fn detach(self) -> (View, Effect) {
        (View::of(self.view.allocation.clone(), self.view.range.clone()), self.effect)
    }

    /// Whether a held command uses its allocation.
    #[inline]
    pub(crate) fn is_held(self) -> bool {
        self.view.allocation.held.load(Ordering::SeqCst) != 0
    }

    pub(super) fn begin_hold(self) {
        self.view.allocation.held.fetch_add(1, Ordering::SeqCst);
    }

    pub(crate) fn end_hold(self) {
        self.view.allocation.held.fetch_sub(1, Ordering::SeqCst);
    }

    pub(super) fn replaces_allocation(self) -> bool {
        self.effect == Effect::Overwrite && self.view.range.len() == self.view.allocation.size
    }

    /// Whether this cannot run together with a use of `range` that `writes` or not.
    pub(super) fn conflicts(self, range: &Range<usize>, writes: bool) -> bool {
        (writes || self.writes()) && overlap(&self.view.range, range)
    }

    #[inline(always)]
    pub(super) fn has_stamp(self, stamp: u64) -> bool {
        self.view.has_stamp(self.writes(), stamp)
    }

    pub(super) fn set_stamp(self, stamp: u64) {
        for slot in &self.view.stamps[..=usize::from(self.writes())] {
            slot.store(stamp, Ordering::Relaxed);
        }
    }
}
