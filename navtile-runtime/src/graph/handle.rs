//! The handles of obstacles, doors and off-mesh links.

use std::sync::atomic::{AtomicU64, Ordering};

/// One counter serves the whole process, so no two handles are equal. A handle therefore fits only
/// the mesh that gave it out, and the clones that were made of that mesh afterwards.
fn next_serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// What a [`HandleMap`](super::handle_map::HandleMap) needs of its keys.
pub trait Handle: Copy + PartialEq {
    fn serial(self) -> u64;
}

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)] // The C API mirrors this layout.
        pub struct $name(u64);

        impl $name {
            /// The handle as an integer, which means nothing to another process. The default is 0.
            #[inline]
            pub const fn to_bits(self) -> u64 {
                self.0
            }

            /// Undoes [`Self::to_bits`]. An integer that was never given out makes a stale handle.
            #[inline]
            pub const fn from_bits(bits: u64) -> Self {
                Self(bits)
            }

            pub(crate) fn unique() -> Self {
                Self(next_serial())
            }
        }

        impl Handle for $name {
            #[inline]
            fn serial(self) -> u64 {
                self.0
            }
        }
    };
}

handle! {
    /// Names an obstacle until it is removed. The default names none.
    ObstacleId
}

handle! {
    /// Names a door until it is removed. The default names none.
    DoorId
}

handle! {
    /// Names an off-mesh link until it is removed. The default names none.
    OffMeshId
}
