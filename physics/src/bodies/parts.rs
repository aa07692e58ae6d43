//! The settings that parts of a compound, or triangles of a mesh, have in place of their body's.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use super::check;
use crate::base::error::Result;
use crate::base::limits::MAX_PART_FILTERS;
use crate::base::validate::at_most;
use crate::geometry::shape::Shape;

/// What a part of a compound, or a triangle of a mesh, has in place of its body's settings. `None` leaves a setting to the body,
/// as the default does for all. See [`BodyMut::set_parts`](crate::BodyMut::set_parts).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PartSettings {
    /// As [`BodyDef::friction`](crate::BodyDef::friction).
    pub friction: Option<f32>,
    /// As [`BodyDef::restitution`](crate::BodyDef::restitution).
    pub restitution: Option<f32>,
    /// The layers that it is in and those that it collides with, as for [`BodyDef::layers`](crate::BodyDef::layers).
    pub layers: Option<(u32, u32)>,
    /// Whether it only reports the solid bodies that overlap it. It then adds nothing to a compound's centre of mass or inertia.
    ///
    /// Each such part of a compound has events of its own. Triangles that have equal settings share theirs.
    pub sensor: bool,
    /// A number for the program's own use, such as wood or steel.
    pub tag: Option<i32>,
}

impl PartSettings {
    pub(crate) fn checked(self) -> Result<Self> {
        self.friction.map(check::friction).transpose()?;
        self.restitution.map(check::restitution).transpose()?;
        Ok(self)
    }

    pub(crate) fn filter(&self) -> FilterSettings {
        FilterSettings { layers: self.layers, sensor: self.sensor }
    }
}

/// Those of the settings that decide what a part collides with.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FilterSettings {
    pub layers: Option<(u32, u32)>,
    pub sensor: bool,
}

/// The settings of all the parts of one body.
#[derive(Clone, Debug, Default)]
pub(crate) struct PartTable {
    /// Runs of equal settings, by their first parts. Neighbours differ, and the last is the default.
    runs: BTreeMap<u32, PartSettings>,
    /// Each filter that is not the default, with how many parts have it.
    filters: Vec<(FilterSettings, u32)>,
    /// How many parts have restitution of their own.
    elastic: u32,
    /// A list of those that have been asked for. They hold for one shape.
    subsets: OnceLock<Box<Subset>>,
}

/// A body's shape, with only the parts that have certain filters.
#[derive(Clone, Debug)]
struct Subset {
    /// A bit for each of [`PartTable::filters`], and a further one for the default.
    filters: u64,
    shape: Shape,
    next: OnceLock<Box<Subset>>,
}

impl PartTable {
    #[inline]
    pub fn get(&self, part: u32) -> PartSettings {
        self.runs.range(..=part).next_back().map_or_else(PartSettings::default, |run| *run.1)
    }

    /// The runs of parts that have settings of their own, in ascending order.
    pub fn runs(&self) -> impl Iterator<Item = (Range<u32>, PartSettings)> {
        let runs = self
            .runs
            .iter()
            .zip(self.runs.keys().skip(1))
            .map(|((&start, &settings), &end)| (start..end, settings));
        runs.filter(|run| run.1 != PartSettings::default())
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn has_filters(&self) -> bool {
        !self.filters.is_empty()
    }

    pub fn has_restitution(&self) -> bool {
        self.elastic > 0
    }

    /// The filters in use, for a shape of `count` parts.
    pub fn filters(&self, count: u32) -> impl Iterator<Item = FilterSettings> {
        let has_default = self.filters.iter().map(|filter| filter.1).sum::<u32>() < count;
        self.filters.iter().map(|filter| filter.0).chain(has_default.then(FilterSettings::default))
    }

    /// Refuses settings that would take the number of filters past the limit.
    pub fn check_room(&self, parts: &Range<u32>, settings: &PartSettings) -> Result<()> {
        let new = settings.filter();
        if new == FilterSettings::default() || self.filters.iter().any(|filter| filter.0 == new) {
            return Ok(());
        }
        let replaced =
            |filter| self.runs_in(parts).filter(|run| run.0.filter() == filter).map(|run| run.1).sum::<u32>();
        let kept = self.filters.iter().filter(|&&(filter, count)| replaced(filter) < count).count();
        at_most(MAX_PART_FILTERS, "different filters among a body's parts", kept + 1)
    }

    /// Returns whether the filter of any part has changed.
    pub fn set(&mut self, parts: Range<u32>, settings: PartSettings) -> bool {
        if parts.is_empty() {
            return false;
        }
        let old: Vec<_> = self.runs_in(&parts).collect();
        let refilters = old.iter().any(|run| run.0.filter() != settings.filter());
        for (old, count) in old {
            self.elastic -= if old.restitution > Some(0.0) { count } else { 0 };
            if refilters && let Some(filter) = self.filters.iter_mut().find(|filter| filter.0 == old.filter())
            {
                filter.1 -= count;
            }
        }
        let count = parts.end - parts.start;
        self.elastic += if settings.restitution > Some(0.0) { count } else { 0 };
        if refilters {
            match self.filters.iter_mut().find(|filter| filter.0 == settings.filter()) {
                Some(filter) => filter.1 += count,
                None => self.filters.push((settings.filter(), count)),
            }
            self.filters.retain(|&(filter, count)| count > 0 && filter != FilterSettings::default());
            self.subsets.take();
        }

        let before = parts.start.checked_sub(1).map_or_else(PartSettings::default, |part| self.get(part));
        let after = self.get(parts.end);
        self.runs.extract_if(parts.start..=parts.end, |_, _| true).for_each(drop);
        self.runs.extend((before != settings).then_some((parts.start, settings)));
        self.runs.extend((after != settings).then_some((parts.end, after)));
        refilters
    }

    /// For a body whose shape is replaced by one of `count` parts.
    pub fn fit(&mut self, count: u32) {
        self.set(count..u32::MAX, PartSettings::default());
        self.subsets.take();
    }

    /// Moves the settings of all later parts down by one.
    pub fn remove(&mut self, part: u32) {
        let old = std::mem::take(self);
        let shifted = |number: u32| number - u32::from(number > part);
        for (parts, settings) in old.runs() {
            self.set(shifted(parts.start)..shifted(parts.end), settings);
        }
    }

    /// The body's `whole` shape, with only the parts whose filters pass a test. It is built when it is first needed.
    pub fn subset<'a>(&'a self, whole: &'a Shape, keeps: impl Fn(FilterSettings) -> bool) -> &'a Shape {
        let passed = self.filters(whole.part_count()).map(&keeps);
        let (filters, all) =
            passed.fold((0, 0u64), |(some, all), passes| (some << 1 | u64::from(passes), all << 1 | 1));
        if filters == all {
            return whole;
        }
        let mut link = &self.subsets;
        loop {
            let subset = link.get_or_init(|| {
                let shape = whole.subset(|part| keeps(self.get(part).filter()));
                Box::new(Subset { filters, shape, next: OnceLock::new() })
            });
            if subset.filters == filters {
                return &subset.shape;
            }
            link = &subset.next;
        }
    }

    /// The settings within a range that is not empty, each with how many parts have them.
    fn runs_in(&self, parts: &Range<u32>) -> impl Iterator<Item = (PartSettings, u32)> {
        let inner = self.runs.range(parts.start + 1..parts.end).map(|run| *run.0);
        let starts = std::iter::once(parts.start).chain(inner.clone());
        starts.zip(inner.chain([parts.end])).map(|(start, end)| (self.get(start), end - start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_edits_agree_with_a_plain_list() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut table, mut list) = (PartTable::default(), vec![PartSettings::default(); 300]);
        while list.len() > 1 {
            let count = list.len() as u32;
            let start = random.u32(..count);
            if random.u8(..4) == 0 {
                table.remove(start);
                list.remove(start as usize);
            } else {
                let end = random.u32(start..=count.min(start + 20));
                let restitution = random.bool().then_some(0.5);
                let settings = PartSettings { restitution, sensor: random.bool(), ..PartSettings::default() };
                table.set(start..end, settings);
                list[start as usize..end as usize].fill(settings);
            }
            assert!((0..).zip(&list).all(|(part, &settings)| table.get(part) == settings));
            assert_eq!(table.elastic as usize, list.iter().filter(|it| it.restitution.is_some()).count());
            let sensors = table.filters.first().map_or(0, |filter| filter.1);
            assert_eq!(sensors as usize, list.iter().filter(|it| it.sensor).count());
        }
        table.fit(0);
        assert!(table.is_empty() && !table.has_filters());
    }
}
