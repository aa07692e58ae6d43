//! The numbers by which a program knows the parts of a shape, and shapes with only some of those parts.

use std::sync::Arc;

use super::{Compound, FieldSurface, Geometry, Shape};
use crate::base::limits::MAX_FIELD_MATERIALS;

impl Geometry {
    /// The position of a part in the list that the shape was made from, or the material of a height field's triangle.
    #[inline]
    pub fn number_of(&self, index: u32) -> u32 {
        match self {
            Self::HeightField(surface) => surface.material(index),
            _ => index + self.left_out().partition_point(|&kept| kept <= index) as u32,
        }
    }

    /// The length of that list.
    pub fn numbered_parts(&self) -> u32 {
        match self {
            Self::HeightField(_) => MAX_FIELD_MATERIALS.into(),
            _ => self.part_count() + self.left_out().len() as u32,
        }
    }

    #[inline]
    fn left_out(&self) -> &[u32] {
        match self {
            Self::Compound(compound) => &compound.left_out,
            Self::Mesh(mesh) => &mesh.left_out,
            _ => &[],
        }
    }
}

impl Shape {
    /// How many parts a compound has, how many triangles a mesh was given, or how many materials a height field can have; 1 for any other shape. A
    /// [`Hit::part`](crate::Hit::part) is less than this.
    pub fn part_count(&self) -> u32 {
        self.geometry().numbered_parts()
    }

    /// With only the parts whose numbers pass a test. They keep their numbers and their places.
    pub(crate) fn subset(&self, keeps: impl Fn(u32) -> bool) -> Self {
        let geometry = self.geometry();
        if let Geometry::HeightField(surface) = geometry {
            let mut surface = FieldSurface::clone(surface);
            (0..self.part_count())
                .filter(|&material| !keeps(material))
                .for_each(|material| surface.hidden |= 1 << material);
            return self.with_geometry(Geometry::HeightField(Arc::new(surface)));
        }
        let kept: Vec<u32> =
            (0..geometry.part_count()).filter(|&index| keeps(geometry.number_of(index))).collect();
        if kept.len() == geometry.part_count() as usize {
            return self.clone();
        }
        let mut left_out = Vec::new();
        let numbers = kept.iter().map(|&index| geometry.number_of(index)).chain([geometry.numbered_parts()]);
        for (before, number) in (0..).zip(numbers) {
            left_out.resize((number - before) as usize, before);
        }
        let parts = match geometry {
            Geometry::Mesh(mesh) if !kept.is_empty() => {
                return self.with_geometry(Geometry::Mesh(Arc::new(mesh.subset(&kept, left_out))));
            }
            Geometry::Compound(compound) => {
                kept.iter().map(|&index| compound.parts[index as usize].clone()).collect()
            }
            _ => Vec::new(),
        };
        self.with_geometry(Geometry::Compound(Arc::new(Compound::of_parts(parts, left_out))))
    }

    /// Whether one is a clone of the other.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn with_geometry(&self, geometry: Geometry) -> Self {
        let mut shape = Self::new(geometry);
        Arc::make_mut(&mut shape.0).offset = self.offset();
        shape
    }
}
