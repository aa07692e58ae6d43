//! Which parts of two bodies collide.
//!
//! A body whose parts have filters of their own shows each other body a subset of its shape. So contacts, sweeps, characters and
//! queries need no test for each part, and a body without such parts pays for none.

use super::parts::{FilterSettings, PartTable};
use super::{Body, PartSettings};
use crate::geometry::shape::Shape;

/// Of a body, or of some of its parts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Filter {
    pub layers: u32,
    pub mask: u32,
    /// Whether the parts have the sensor flag. That of their body is not counted.
    pub is_sensor_part: bool,
}

impl Filter {
    /// Whether the other is solid, and each has a layer in the other's mask.
    #[inline]
    fn meets(self, other: Self) -> bool {
        !other.is_sensor_part && self.layers & other.mask != 0 && other.layers & self.mask != 0
    }
}

impl Body {
    /// The settings of a part, by its number.
    #[inline]
    pub fn part(&self, number: u32) -> PartSettings {
        self.part_table().map_or_else(PartSettings::default, |table| table.get(number))
    }

    #[inline]
    pub fn part_table(&self) -> Option<&PartTable> {
        self.surface.as_ref()?.parts.as_deref()
    }

    #[inline]
    pub fn has_part_filters(&self) -> bool {
        self.part_table().is_some_and(PartTable::has_filters)
    }

    /// That of the parts which have none of their own.
    #[inline]
    pub fn filter(&self) -> Filter {
        self.resolve(FilterSettings::default())
    }

    /// Whether the filter of any part passes a test.
    #[inline]
    pub fn any_filter(&self, test: impl Fn(Filter) -> bool) -> bool {
        match self.part_table() {
            Some(table) => table.filters(self.shape.part_count()).any(|filter| test(self.resolve(filter))),
            None => test(self.filter()),
        }
    }

    /// The layers that any of its solid parts collides with.
    pub fn solid_mask(&self) -> u32 {
        let Some(table) = self.part_table() else { return self.mask };
        let solids = table.filters(self.shape.part_count()).filter(|filter| !filter.sensor);
        solids.fold(0, |mask, filter| mask | self.resolve(filter).mask)
    }

    /// Its shape, without the parts whose own filters fail a test.
    #[inline]
    pub fn shape_where(&self, keeps: impl Fn(Filter) -> bool) -> &Shape {
        match self.part_table() {
            Some(table) if table.has_filters() => {
                table.subset(&self.shape, |filter| keeps(self.resolve(filter)))
            }
            _ => &self.shape,
        }
    }

    /// Without its sensor parts.
    #[inline]
    pub fn solid_shape(&self) -> &Shape {
        self.shape_where(|filter| !filter.is_sensor_part)
    }

    /// Whether any of its solid parts collides with one of the other's.
    #[inline]
    pub fn layers_match(&self, other: &Self) -> bool {
        self.any_filter(|own| !own.is_sensor_part && other.any_filter(|its| own.meets(its)))
    }

    /// Whether any of its sensor parts reports the other.
    #[inline]
    pub fn senses(&self, other: &Self) -> bool {
        !other.sensor && self.any_filter(|own| own.is_sensor_part && other.any_filter(|its| own.meets(its)))
    }

    #[inline]
    pub fn resolve(&self, filter: FilterSettings) -> Filter {
        let (layers, mask) = filter.layers.unwrap_or((self.layers, self.mask));
        Filter { layers, mask, is_sensor_part: filter.sensor }
    }
}

/// The shapes with which two bodies meet.
#[derive(Clone, Copy)]
pub(crate) struct ShapePair<'a> {
    pub shapes: [&'a Shape; 2],
    /// `None` if no part has settings of its own.
    pub bodies: Option<[&'a Body; 2]>,
}

impl<'a> ShapePair<'a> {
    /// The solid parts of each that collide with the other.
    #[inline]
    pub fn solids(bodies @ [a, b]: [&'a Body; 2]) -> Self {
        if a.part_table().is_none() && b.part_table().is_none() {
            return Self { shapes: [&a.shape, &b.shape], bodies: None };
        }
        Self::meeting(bodies, false)
    }

    /// The sensor parts of the first, and the solid parts of the second that they report.
    pub fn sensed(bodies: [&'a Body; 2]) -> Self {
        Self::meeting(bodies, true)
    }

    #[cold]
    fn meeting(bodies @ [a, b]: [&'a Body; 2], senses: bool) -> Self {
        let meets = |own: Filter, other: Filter| own.is_sensor_part == senses && own.meets(other);
        let first = a.shape_where(|own| b.any_filter(|other| meets(own, other)));
        let second = b.shape_where(|other| a.any_filter(|own| meets(own, other)));
        Self { shapes: [first, second], bodies: Some(bodies) }
    }

    /// The numbers of two parts, from their indices in the shapes.
    #[inline]
    pub fn numbers(&self, [a, b]: [u32; 2]) -> [u32; 2] {
        [self.shapes[0].geometry().number_of(a), self.shapes[1].geometry().number_of(b)]
    }

    /// The settings of two parts, by their numbers.
    #[inline]
    pub fn settings(&self, [of_a, of_b]: [u32; 2]) -> Option<[PartSettings; 2]> {
        self.bodies.map(|[a, b]| [a.part(of_a), b.part(of_b)])
    }

    /// Whether two parts meet, by their indices. Where both bodies have several filters, not all do.
    #[inline]
    pub fn meet(&self, indices: [u32; 2]) -> bool {
        self.bodies.filter(|bodies| bodies.iter().all(|body| body.has_part_filters())).is_none_or(|[a, b]| {
            let [of_a, of_b] = self.numbers(indices);
            a.resolve(a.part(of_a).filter()).meets(b.resolve(b.part(of_b).filter()))
        })
    }
}
