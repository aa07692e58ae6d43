//! The settings of a body's surface that few bodies have.

use std::sync::Arc;

use glam::Vec3;

use super::parts::PartTable;
use super::{Body, ContactHook, Fluid};
use crate::base::portable::{MinMax, Rotation};
use crate::geometry::shape::Shape;

/// A one-way surface holds what touches it within 60° of its direction.
const ONE_WAY_COSINE: f32 = 0.5;

/// How the frictions, or the restitutions, of two bodies give that of the pair.
///
/// A body that has a rule imposes it on one that has none. If both have one, the later in this list is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Combine {
    /// √(ab), which friction uses where neither has a rule.
    GeometricMean,
    /// (a + b) / 2.
    Average,
    /// The smaller.
    Min,
    /// ab.
    Multiply,
    /// The larger, which restitution uses where neither has a rule.
    Max,
}

impl Combine {
    #[inline]
    pub(crate) fn apply(self, a: f32, b: f32) -> f32 {
        match self {
            Self::GeometricMean => (a * b).sqrt(),
            Self::Average => 0.5 * (a + b),
            Self::Min => a.fmin(b),
            Self::Multiply => a * b,
            Self::Max => a.fmax(b),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SurfaceSettings {
    pub rolling_resistance: f32,
    /// In the body's axes (m/s).
    pub velocity: Vec3,
    /// The unit direction that its solid side faces, in the body's axes.
    pub one_way: Option<Vec3>,
    pub friction_rule: Option<Combine>,
    pub restitution_rule: Option<Combine>,
    pub hook: Option<Arc<dyn ContactHook>>,
    pub parts: Option<Arc<PartTable>>,
    pub fluid: Option<Fluid>,
}

static PLAIN: SurfaceSettings = SurfaceSettings {
    rolling_resistance: 0.0,
    velocity: Vec3::ZERO,
    one_way: None,
    friction_rule: None,
    restitution_rule: None,
    hook: None,
    parts: None,
    fluid: None,
};

impl SurfaceSettings {
    fn is_plain(&self) -> bool {
        let Self {
            rolling_resistance,
            velocity,
            one_way,
            friction_rule,
            restitution_rule,
            hook,
            parts,
            fluid,
        } = self;
        (*rolling_resistance, *velocity, *one_way) == (0.0, Vec3::ZERO, None)
            && friction_rule.or(*restitution_rule).is_none()
            && hook.is_none()
            && parts.is_none()
            && fluid.is_none()
    }
}

impl Body {
    #[inline]
    pub fn surface_settings(&self) -> &SurfaceSettings {
        self.surface.as_deref().unwrap_or(&PLAIN)
    }

    pub fn change_surface<T>(&mut self, change: impl FnOnce(&mut SurfaceSettings) -> T) -> T {
        let surface = Arc::make_mut(self.surface.get_or_insert_with(|| Arc::new(PLAIN.clone())));
        let result = change(surface);
        self.surface.take_if(|surface| surface.is_plain());
        result
    }

    pub fn change_parts<T>(&mut self, change: impl FnOnce(&mut PartTable) -> T) -> T {
        self.change_surface(|surface| {
            let result = change(Arc::make_mut(surface.parts.get_or_insert_default()));
            surface.parts.take_if(|table| table.is_empty());
            result
        })
    }

    /// Its parts keep their settings by their numbers.
    pub fn replace_shape(&mut self, shape: Shape) {
        if self.part_table().is_some() {
            self.change_parts(|table| table.fit(shape.part_count()));
        }
        self.shape = shape;
    }

    /// What fills it, while it can hold that.
    #[inline]
    pub fn fluid(&self) -> Option<&Fluid> {
        self.surface.as_ref()?.fluid.as_ref().filter(|_| self.can_hold_fluid())
    }

    pub fn can_hold_fluid(&self) -> bool {
        self.sensor && !self.shape.geometry().is_surface()
    }

    /// Whether a contact may get restitution from it.
    #[inline]
    pub fn is_elastic(&self) -> bool {
        let by_surface = |surface: &Arc<SurfaceSettings>| {
            surface.hook.is_some() || surface.parts.as_deref().is_some_and(PartTable::has_restitution)
        };
        self.restitution > 0.0 || self.surface.as_ref().is_some_and(by_surface)
    }

    /// In world axes (m/s).
    #[inline]
    pub fn surface_velocity(&self) -> Vec3 {
        self.surface.as_ref().map_or(Vec3::ZERO, |surface| self.pose.rotation.rotate(surface.velocity))
    }

    /// The direction that a one-way surface faces, in world axes.
    #[inline]
    pub fn one_way(&self) -> Option<Vec3> {
        Some(self.pose.rotation.rotate(self.surface.as_ref()?.one_way?))
    }

    /// Whether it is solid where its surface has this outward `normal`, in world axes.
    #[inline]
    pub fn is_solid_towards(&self, normal: Vec3) -> bool {
        self.one_way().is_none_or(|direction| direction.dot(normal) > ONE_WAY_COSINE)
    }
}
