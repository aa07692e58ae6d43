//! The contact patches of any two shapes.
//!
//! For each pair of convex parts it finds the axis of minimum penetration, then clips the features that face each
//! other along it. It works in the axes of shape A but from the origin of shape B, the smaller, so that
//! coordinates stay small on a floor of any size.

use glam::{DVec3, Vec3A};
use smallvec::SmallVec;

use crate::base::math::Pose;
use crate::base::tuning::SIMILAR_NORMAL;
use crate::bodies::{Body, ShapePair};
use crate::contacts::cache::{CachedTriangle, Envelope, Separation, ShapeCache, TriangleCache};
use crate::contacts::contact::shape_pose;
use crate::contacts::internal_edges::part_pair::PartPair;
use crate::contacts::internal_edges::parts::PartFilter;
use crate::geometry::clip::{self, Clipper};
use crate::geometry::pairs::near::{self, Tangled};
use crate::geometry::pairs::{PairSelection, Untangled};
use crate::geometry::shape::{Geometry, Shape};
use crate::geometry::{
    ContactPoint, ConvexPart, Patch, PlacedShape, SeparatingAxis, Tolerance, axis, closest,
};

/// Working memory, kept so that a step does not allocate, and the results for the last pair.
#[derive(Debug, Default)]
pub(crate) struct Collider {
    patches: Vec<Patch>,
    /// Set if the pair was convex and had no patch.
    pub separation: Option<Separation>,
    /// Whether a part with a curved surface had a patch.
    curved: bool,
    /// That of [`PairCollider::patches_in_motion`], while it runs. Otherwise 0 (m).
    travel: f32,
    clipper: Clipper,
    selection: PairSelection,
    filter: PartFilter,
    /// Those of a mesh that the filter has been given.
    triangles: Vec<CachedTriangle>,
}

/// A [`Collider`] that is set up for the bodies of one contact.
pub(crate) struct PairCollider<'a> {
    collider: &'a mut Collider,
    indices: [u32; 2],
    bodies: [&'a Body; 2],
    slop: f32,
    cache: &'a mut ShapeCache,
}

impl PairCollider<'_> {
    /// The patches that are no more than `max_separation` apart, when B's centre of mass has `pose` relative to A's.
    #[inline]
    pub fn patches(&mut self, pose: &Pose, max_separation: f32) -> &[Patch] {
        let [a, b] = self.bodies;
        let mut pose = shape_pose(self.bodies, pose);
        if pose.position == DVec3::ZERO && a.is_dynamic() {
            // Bodies created at one point would all separate along one axis, into a tower.
            pose.position = (jitter(self.indices[1]) - jitter(self.indices[0])) * f64::from(self.slop);
        }
        let tolerance = Tolerance { max_separation, slop: self.slop };
        let pair = &ShapePair::solids(self.bodies);
        if (a.sensor || b.sensor) && pair.shapes.into_iter().all(is_mesh) {
            return self.collider.overlap_meshes(pair, &pose, tolerance);
        }
        self.collider.collide(pair, &pose, tolerance, self.cache)
    }

    /// The same for a pair whose points may close by about `travel` in the step (m).
    pub fn patches_in_motion(&mut self, pose: &Pose, max_separation: f32, travel: f32) -> &[Patch] {
        self.collider.travel = travel;
        self.patches(pose, max_separation);
        self.collider.travel = 0.0;
        &self.collider.patches
    }

    /// Its cached triangles, if A is a mesh and B is convex.
    pub fn triangles(&mut self) -> Option<&mut TriangleCache> {
        let [a, b] = self.bodies;
        (is_mesh(&a.shape) && b.shape.geometry().is_convex()).then(|| self.cache.triangles())
    }

    /// Whether the last patches were on a curved surface.
    pub fn was_curved(&self) -> bool {
        self.collider.curved
    }

    /// The separating axis, if the shapes are convex and had no patch.
    pub(super) fn separation(&self) -> Option<Separation> {
        self.collider.separation
    }
}

fn is_mesh(shape: &Shape) -> bool {
    shape.geometry().is_surface()
}

/// A point of the unit cube for each body index, from Roberts's R3 low-discrepancy sequence.
#[cold]
fn jitter(body: u32) -> DVec3 {
    (DVec3::new(0.819_172_513_4, 0.671_043_606_7, 0.549_700_477_9) * f64::from(body)).fract()
}

impl Collider {
    #[inline]
    pub fn for_pair<'a>(
        &'a mut self,
        indices: [u32; 2],
        bodies: [&'a Body; 2],
        slop: f32,
        cache: &'a mut ShapeCache,
    ) -> PairCollider<'a> {
        PairCollider { collider: self, indices, bodies, slop, cache }
    }

    /// The patches of the second shape, at `pose` in the space of the first.
    pub fn collide(
        &mut self,
        pair @ &ShapePair { shapes, .. }: &ShapePair,
        pose: &Pose,
        tolerance: Tolerance,
        cache: &mut ShapeCache,
    ) -> &[Patch] {
        self.clear();
        let placed @ [a, b] = &PlacedShape::pair(shapes, pose);
        if a.geometry.is_convex() && b.geometry.is_convex() {
            self.collide_convex(&a.part(0), &b.part(0), tolerance, cache);
        } else if a.geometry.is_surface() && b.geometry.is_convex() {
            self.collide_mesh(
                (pair, a.geometry),
                pose.position.as_vec3a(),
                &b.part(0),
                tolerance,
                cache.triangles(),
            );
        } else if is_mesh(shapes[0]) && is_mesh(shapes[1]) {
            self.collide_meshes(pair, pose, tolerance, cache);
        } else {
            self.collide_parts(pair, placed, tolerance, None);
        }
        &self.patches
    }

    #[inline]
    fn clear(&mut self) {
        self.patches.clear();
        self.separation = None;
        self.curved = false;
    }

    fn collide_convex(
        &mut self,
        a: &ConvexPart,
        b: &ConvexPart,
        tolerance: Tolerance,
        cache: &mut ShapeCache,
    ) {
        if let (Some(a), Some(b)) = (a.as_capsule(), b.as_capsule()) {
            let (axis, position) = closest::capsules(&a, &b);
            if axis.separation > tolerance.max_separation {
                return self.set_separation(axis);
            } else if !clip::touch_along_line(&a, &b, axis.normal, tolerance.slop) {
                self.curved = true;
                self.patches
                    .push(Patch::single(axis.normal, ContactPoint { position, separation: axis.separation }));
                return;
            }
        }
        let axis = axis::search(a, b, tolerance, cache.simplex_cache());
        if axis.separation <= tolerance.max_separation {
            self.curved = a.is_curved() || b.is_curved();
            self.clipper.points.clear();
            self.clipper.add_contact(a, b, axis, tolerance);
            self.patches.extend(Patch::reduce(axis.normal, &self.clipper.points, tolerance.slop));
        }
        if self.patches.is_empty() && axis.separation > 0.0 {
            self.set_separation(axis);
        }
    }

    fn set_separation(&mut self, axis: SeparatingAxis) {
        self.separation = Some(Separation { normal: axis.normal.into(), distance: axis.separation });
    }

    /// The commonest pair with parts, so it caches its triangles. `offset` is B's origin in the mesh's space.
    fn collide_mesh(
        &mut self,
        (pair, mesh): (&ShapePair, &Geometry),
        offset: Vec3A,
        b: &ConvexPart,
        tolerance: Tolerance,
        cache: &mut TriangleCache,
    ) {
        let mut triangles = std::mem::take(&mut self.triangles);
        self.filter.clear();
        cache.visit(mesh, -offset, Envelope::new(b, Vec3A::ZERO, tolerance.max_separation), |cached| {
            let (triangle, axis) = (ConvexPart::Triangle(cached.triangle), cached.axis);
            let gap = if axis == Vec3A::ZERO { f32::MIN } else { triangle.gap_to(b, axis) };
            if gap <= tolerance.max_separation {
                // A penetration has local minima, so the search starts from it only if it separates them, or is near the face's.
                let start = if gap > 0.0
                    || gap > -tolerance.slop && axis.dot(cached.triangle.normal).abs() > SIMILAR_NORMAL
                {
                    axis
                } else {
                    Vec3A::ZERO
                };
                self.filter.add([triangles.len() as u32, 0], [&triangle, b], start, tolerance);
                triangles.push(cached);
            }
        });
        if !triangles.is_empty() {
            let parts_of = |[nth, _]: [u32; 2]| [ConvexPart::Triangle(triangles[nth as usize].triangle), *b];
            let indices_of = |[nth, _]: [u32; 2]| [triangles[nth as usize].part, 0];
            self.clip_filtered(parts_of, (pair, indices_of), tolerance, |_, _| ());
        }
        for &([nth, _], axis) in &self.filter.searched {
            cache.set_axis(triangles[nth as usize].index, axis);
        }
        triangles.clear();
        self.triangles = triangles;
    }

    fn collide_meshes(
        &mut self,
        pair @ &ShapePair { shapes, .. }: &ShapePair,
        pose: &Pose,
        tolerance: Tolerance,
        cache: &mut ShapeCache,
    ) {
        let untangler = cache.untangler();
        let untangled = untangler.untangle(shapes, pose, tolerance);
        match &untangled {
            Ok(Untangled { closest: None, .. }) => (),
            Ok(untangled) => self.collide_parts(
                pair,
                &PlacedShape::pair(shapes, &untangled.pose),
                tolerance,
                Some(untangled),
            ),
            Err(Tangled(indices)) => {
                self.collide_one_pair(pair, &PlacedShape::pair(shapes, pose), *indices, tolerance)
            }
        }
        untangler.remember(untangled.as_ref().ok(), &self.patches);
    }

    /// A sensor pushes nothing apart, so any one contact of two meshes will do.
    fn overlap_meshes(&mut self, pair: &ShapePair, pose: &Pose, tolerance: Tolerance) -> &[Patch] {
        self.clear();
        let shapes = &PlacedShape::pair(pair.shapes, pose);
        let closest = near::closest(shapes, tolerance);
        if let Some(indices) = closest.map_or_else(|Tangled(indices)| Some(indices), |it| Some(it?.indices)) {
            self.collide_one_pair(pair, shapes, indices, tolerance);
        }
        &self.patches
    }

    fn collide_one_pair(
        &mut self,
        pair: &ShapePair,
        [a, b]: &[PlacedShape; 2],
        indices: [u32; 2],
        tolerance: Tolerance,
    ) {
        self.collide_convex(&a.part(indices[0]), &b.part(indices[1]), tolerance, &mut ShapeCache::default());
        self.patches.iter_mut().for_each(|patch| patch.parts = pair.numbers(indices));
        self.separation = None;
    }

    /// Two meshes are placed at the pose of `untangled`, and their points are carried back from there.
    fn collide_parts(
        &mut self,
        pair: &ShapePair,
        shapes @ [a, b]: &[PlacedShape; 2],
        tolerance: Tolerance,
        untangled: Option<&Untangled>,
    ) {
        let (closest, lift) = untangled.map_or((None, 0.0), |it| (it.closest, it.lift));
        let lifted = Tolerance { max_separation: tolerance.max_separation + lift, ..tolerance };
        let parts_of = |[of_a, of_b]: [u32; 2]| [a.part(of_a), b.part(of_b)];
        self.filter.clear();
        for &indices in
            self.selection.select(shapes, lifted, closest, lift).iter().filter(|&&it| pair.meet(it))
        {
            let [a, b] = &parts_of(indices);
            self.filter.add(indices, [a, b], Vec3A::ZERO, lifted);
        }
        self.clip_filtered(parts_of, (pair, |indices| indices), lifted, |normal, points| {
            if let Some(untangled) = untangled.filter(|_| lift > 0.0) {
                points.iter_mut().for_each(|point| untangled.carry_back(normal, point));
                points.retain(|point| point.separation <= tolerance.max_separation);
            }
        });
    }

    /// Makes one patch for each normal that the internal-edge filter accepts, and for each of the settings that its parts have.
    /// `indices_of` gives their indices in the `shapes`. `adjust` is given the points before they are reduced.
    fn clip_filtered<'a>(
        &mut self,
        parts_of: impl Fn([u32; 2]) -> [ConvexPart<'a>; 2],
        (shapes, indices_of): (&ShapePair, impl Fn([u32; 2]) -> [u32; 2]),
        tolerance: Tolerance,
        adjust: impl Fn(Vec3A, &mut Vec<ContactPoint>),
    ) {
        let Self { filter, clipper, patches, curved, travel, .. } = self;
        filter.assign_normals(&parts_of, tolerance);
        let numbers = |pair: &PartPair| shapes.numbers(indices_of(pair.parts));
        for (patch, &normal) in filter.normals().iter().enumerate() {
            // Each of the settings among the pairs, and for each pair its index in that list.
            let (mut distinct, mut groups) = (SmallVec::<[_; 2]>::new(), SmallVec::<[u32; 32]>::new());
            if shapes.bodies.is_some() {
                for settings in filter.pairs_of(patch).map(|pair| shapes.settings(numbers(pair))) {
                    let group =
                        distinct.iter().position(|known| *known == settings).unwrap_or(distinct.len());
                    distinct.extend((group == distinct.len()).then_some(settings));
                    groups.push(group as u32);
                }
            }
            for group in 0..distinct.len().max(1) as u32 {
                let mut first = None;
                clipper.points.clear();
                for (nth, pair) in filter.pairs_of(patch).enumerate() {
                    if groups.get(nth).is_some_and(|&own| own != group) {
                        continue;
                    }
                    first = first.or(Some(pair));
                    let [a, b] = &parts_of(pair.parts);
                    *curved |= a.is_curved() || b.is_curved();
                    match pair.own_separation() {
                        Some(separation) => {
                            clipper.add_contact(a, b, SeparatingAxis { normal, separation }, tolerance)
                        }
                        None => clipper.add_overlap(a, b, normal, tolerance),
                    }
                }
                adjust(normal, &mut clipper.points);
                if let Some(first) = first
                    && let Some(patch) =
                        Patch::reduce_uneven(normal, &clipper.points, tolerance.slop, *travel)
                {
                    patches.push_mut(patch).parts = numbers(first);
                }
            }
        }
        Patch::limit(patches, tolerance.slop);
    }
}
