//! The engines that this build can run.

use crate::Result;
use crate::accuracy::Feature;
use crate::scenes::engine::{Build, build_b3d};

pub struct Entry {
    /// On the command line.
    pub name: &'static str,
    /// In tables.
    pub title: &'static str,
    pub build: Build,
    pub features: &'static [Feature],
}

/// Ours comes first.
pub const ENGINES: &[Entry] = &[
    Entry { name: "b3d", title: "b3d", build: build_b3d, features: Feature::ALL },
    #[cfg(feature = "peers")]
    Entry { name: "box3d", title: "Box3D", build: crate::peers::box3d::build, features: &[] },
    #[cfg(feature = "peers")]
    Entry {
        name: "rapier",
        title: "Rapier",
        build: crate::peers::rapier::build,
        features: &[Feature::MovingMeshes, Feature::Vehicles],
    },
    #[cfg(feature = "peers")]
    Entry {
        name: "jolt",
        title: "Jolt",
        build: crate::peers::jolt::build,
        features: &[Feature::CharacterWeight, Feature::Vehicles],
    },
];

impl Entry {
    pub fn named(name: &str) -> Result<&'static Self> {
        let known = || ENGINES.iter().map(|engine| engine.name).collect::<Vec<_>>().join(", ");
        Ok(ENGINES
            .iter()
            .find(|engine| engine.name == name)
            .ok_or_else(|| format!("{name} is not one of {}", known()))?)
    }

    pub fn has(&self, needs: Option<Feature>) -> bool {
        needs.is_none_or(|feature| self.features.contains(&feature))
    }
}
