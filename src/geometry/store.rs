//! The program's one store of polygons, chains, meshes and compounds.
//!
//! `Shape` and `Body` are `Copy`, and mean the same in every world, scene and picture. So a shape with points holds only
//! a name, which follows from its content. The points last while a world uses them, or their maker's claim stands.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock, PoisonError, RwLock, RwLockWriteGuard, Weak};

use super::{Baked, Geometry};
use crate::Result;

/// Names a [`Geometry`]. Equal ones have the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GeometryId([u32; 2]);

#[derive(Default)]
struct Store {
    known: HashMap<GeometryId, Weak<Baked>>,
    /// With the number of claims.
    claimed: HashMap<GeometryId, (Arc<Baked>, usize)>,
}

static STORE: LazyLock<RwLock<Store>> = LazyLock::new(RwLock::default);

fn store() -> RwLockWriteGuard<'static, Store> {
    STORE.write().unwrap_or_else(PoisonError::into_inner)
}

impl GeometryId {
    /// Checks a geometry and stores it, for as long as the second value or a copy of it lives.
    pub(crate) fn hold(geometry: Geometry) -> Result<(Self, Arc<Baked>)> {
        let (baked, mut hasher) = (Baked::new(geometry)?, DefaultHasher::new());
        baked.vectors.hash(&mut hasher);
        let (mut id, known) = (Self(bytemuck::cast(hasher.finish())), &mut store().known);
        while let Some(other) = known.get(&id).and_then(Weak::upgrade) {
            if other.geometry == baked.geometry {
                return Ok((id, other));
            }
            id.0[0] = id.0[0].wrapping_add(1);
        }
        if known.len() == known.capacity() {
            known.retain(|_, baked| baked.strong_count() > 0);
            known.reserve(known.len());
        }
        let baked = Arc::new(baked);
        known.insert(id, Arc::downgrade(&baked));
        Ok((id, baked))
    }

    pub(crate) fn claim(self, baked: Arc<Baked>) -> Self {
        store().claimed.entry(self).or_insert((baked, 0)).1 += 1;
        self
    }

    pub(super) fn release(self) {
        let claimed = &mut store().claimed;
        match claimed.get_mut(&self) {
            Some((_, claims @ 2..)) => *claims -= 1,
            _ => drop(claimed.remove(&self)),
        }
    }

    pub(crate) fn baked(self) -> Option<Arc<Baked>> {
        STORE.read().unwrap_or_else(PoisonError::into_inner).known.get(&self)?.upgrade()
    }

    /// One of its values, or the default once it has been freed.
    pub(super) fn read<T: Default>(self, value: impl FnOnce(&Baked) -> T) -> T {
        self.baked().as_deref().map(value).unwrap_or_default()
    }
}
