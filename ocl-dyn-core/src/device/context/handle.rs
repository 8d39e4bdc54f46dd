//! The handle of a context, and the state that all handles of one context share.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::callbacks::Listener;
use super::slots::Slots;
use crate::base::ffi::{self, cl_context};
use crate::base::{OpenclVersion, Result};
use crate::device::delayed_release::DelayedReleases;
use crate::device::gate::gate_methods;
use crate::device::handle::{Raw, identity_by_pointer};
use crate::device::{DeviceId, PlatformId};

/// Devices of one platform that share memory, programs and events.
///
/// Clones are cheap, and equal. The driver's context is released after the last clone and the last
/// object made in it.
#[derive(Clone)]
pub struct Context(Arc<Owner>);

/// What lives as long as the context is in use. The slots go first: they may hold its objects.
struct Owner {
    raw: Raw,
    slots: Slots,
    shared: Arc<Shared>,
}

/// What lives as long as our reference to the driver's context.
struct Shared {
    raw: Raw,
    platform: PlatformId,
    devices: Box<[DeviceId]>,
    version: OpenclVersion,
    delayed: DelayedReleases,
    is_exposed: AtomicBool,
    _listener: Option<Listener>,
}

/// The contexts that we hold, by address, so that a raw handle finds the state that it already has.
static HELD: Mutex<BTreeMap<usize, Held>> = Mutex::new(BTreeMap::new());
type Held = (Weak<Owner>, Weak<Shared>);

impl Context {
    /// Takes over a reference, and gives it back at once if the context is already held.
    ///
    /// # Safety
    /// `raw` is a live context of exactly `devices`, and the caller owns one reference to it.
    pub(super) unsafe fn adopt(
        raw: cl_context,
        devices: Vec<DeviceId>,
        listener: Option<Listener>,
    ) -> Self {
        let versions = devices.iter().map(DeviceId::effective_version);
        let ours = Arc::new(Shared {
            raw: Raw(raw),
            platform: devices.first().map_or_else(PlatformId::null, DeviceId::platform_id),
            version: versions.min().unwrap_or(OpenclVersion::V1_0),
            devices: devices.into(),
            delayed: DelayedReleases::default(),
            is_exposed: false.into(),
            _listener: listener,
        });
        // Declared after `ours`, whose drop takes this lock.
        let mut held = HELD.lock();
        let (owner, shared) = held.entry(raw.addr()).or_default();
        if let Some(owner) = owner.upgrade() {
            return Self(owner);
        }
        let context = Self::over(shared.upgrade().unwrap_or_else(|| ours.clone()));
        (*owner, *shared) = (Arc::downgrade(&context.0), Arc::downgrade(&context.0.shared));
        context
    }

    /// The handle that we already have of `raw`, with no driver call.
    pub(super) fn held(raw: cl_context) -> Option<Self> {
        HELD.lock().get(&raw.addr())?.0.upgrade().map(Self)
    }

    fn over(shared: Arc<Shared>) -> Self {
        Self(Arc::new(Owner { raw: shared.raw, slots: Slots::default(), shared }))
    }

    /// The raw handle, valid while this one lives.
    #[inline]
    pub fn as_ptr(&self) -> cl_context {
        self.0.raw.0
    }

    /// The context's devices: at least one. This makes no driver call.
    #[inline]
    pub fn device_ids(&self) -> &[DeviceId] {
        &self.0.shared.devices
    }

    /// The platform of its devices. This makes no driver call.
    #[inline]
    pub fn platform_id(&self) -> PlatformId {
        self.0.shared.platform
    }

    /// The context's devices.
    pub fn devices(&self) -> Result<Vec<DeviceId>> {
        Ok(self.device_ids().to_vec())
    }

    /// The platform of its devices, which is always known.
    pub fn platform(&self) -> Result<Option<PlatformId>> {
        Ok(Some(self.platform_id()))
    }

    /// The version that each of its devices reports.
    pub fn device_versions(&self) -> Result<Vec<OpenclVersion>> {
        self.device_ids().iter().map(DeviceId::version).collect()
    }

    /// The lowest [version in effect](DeviceId::effective_version) among its devices.
    #[inline]
    pub fn effective_version(&self) -> OpenclVersion {
        self.0.shared.version
    }

    gate_methods!();

    /// Whether all of its devices list the extension `name`.
    pub fn has_extension(&self, name: &str) -> bool {
        self.device_ids().iter().all(|device| device.has_extension(name))
    }

    /// [Its platform's](PlatformId::extension_functions) extension functions.
    pub fn extension_functions(&self) -> &'static ffi::ExtensionFunctions {
        self.platform_id().extension_functions()
    }

    pub(crate) fn delayed_releases(&self) -> &DelayedReleases {
        &self.0.shared.delayed
    }

    /// The context's one value of type `T`, made on first use and dropped with the last handle. A
    /// library can keep its programs there.
    ///
    /// Objects kept there must be made with [`detached`](Self::detached), or they keep themselves
    /// alive. `T::default` must not ask for a slot.
    pub fn slot<T: Any + Default + Send + Sync>(&self) -> &T {
        self.0.slots.get()
    }

    /// An equal handle that keeps the driver's context alive, but has slots of its own.
    #[must_use = "this handle stays as it is"]
    pub fn detached(&self) -> Self {
        Self::over(self.0.shared.clone())
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        HELD.lock().retain(|_, (_, shared)| shared.strong_count() != 0);
        // SAFETY: we own this reference and give it up once. Nothing can be done about a failure.
        unsafe { ffi::clReleaseContext(self.raw.0) };
    }
}

impl Context {
    /// Whether other code has one of its queues or kernels, and so may enqueue what is not tracked.
    pub(crate) fn is_exposed(&self) -> bool {
        self.0.shared.is_exposed.load(Ordering::SeqCst)
    }

    pub(crate) fn note_exposure(&self) {
        self.0.shared.is_exposed.store(true, Ordering::SeqCst);
    }
}

identity_by_pointer!(Context, as_ptr);
