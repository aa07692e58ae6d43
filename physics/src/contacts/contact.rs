//! One pair of nearby bodies, and its manifolds.

use glam::Vec3;
use smallvec::SmallVec;

use super::Manifold;
use crate::body::Body;
use crate::collide::{Collider, PairCache, Tolerance};
use crate::math::Pose;
use crate::tuning::{RECYCLE_DISTANCE, RECYCLE_SHARE, SIMILAR_NORMAL, SLOP, SLOP_SHARE, SPECULATIVE_GAP};

#[derive(Clone, Debug)]
pub(crate) struct Contact {
    /// The static body, or else the larger.
    pub a: u32,
    /// Always dynamic.
    pub b: u32,
    /// From A's centre of mass to B's, in world axes.
    pub offset: Vec3,
    pub friction: f32,
    pub restitution: f32,
    pub manifolds: SmallVec<[Manifold; 1]>,
    /// The graph's link for each manifold.
    pub(super) links: SmallVec<[u32; 2]>,
    /// Where it stands in A's and in B's list of contacts.
    pub(super) places: [u32; 2],
    /// B's pose in A's space when the manifolds were found.
    found_at: Pose,
    /// How far B may move from there before they must be found again (m).
    leeway: f32,
    cache: PairCache,
}

impl Contact {
    pub(super) fn new(a: u32, b: u32, places: [u32; 2]) -> Self {
        Self {
            a,
            b,
            offset: Vec3::ZERO,
            friction: 0.0,
            restitution: 0.0,
            manifolds: SmallVec::new(),
            links: SmallVec::new(),
            places,
            found_at: Pose { position: Default::default(), rotation: Default::default() },
            leeway: -1.0,
            cache: PairCache::default(),
        }
    }

    /// Has the next update start from the bodies, and not from what it knew of them.
    pub(super) fn expire(&mut self) {
        self.leeway = -1.0;
    }

    /// Brings the manifolds up to date with the bodies' poses.
    ///
    /// While the pair has hardly moved, the manifolds are recycled: only their gaps are worked out
    /// again. That is cheaper, and steadier, than finding new points. The idea is Box3D's.
    #[inline]
    pub(super) fn update(&mut self, a: &Body, b: &Body, collider: &mut Collider) {
        let pose = b.pose.relative_to(&a.pose);
        let mut drift = (pose.position - self.found_at.position).as_vec3();
        // The vector part of a quaternion is the sine of half its angle: twice that is the chord.
        let turn = 2.0 * (pose.rotation * self.found_at.rotation.conjugate()).xyz().length();
        if drift.length() + turn * b.reach > self.leeway {
            self.find_manifolds(a, b, &pose, collider);
            drift = Vec3::ZERO;
        }
        self.offset = (b.pose.position - a.pose.position).as_vec3();
        for manifold in &mut self.manifolds {
            manifold.follow(a.pose.rotation, pose.rotation, drift);
        }
    }

    fn find_manifolds(&mut self, a: &Body, b: &Body, pose: &Pose, collider: &mut Collider) {
        let thickness = b.shape.thickness().min(if a.is_dynamic() { a.shape.thickness() } else { f32::MAX });
        let tolerance = Tolerance { gap: SPECULATIVE_GAP, slop: SLOP.min(SLOP_SHARE * thickness) };
        let patches = collider.collide((&a.shape, &b.shape), pose, tolerance, &mut self.cache);

        let mut found: SmallVec<[Manifold; 4]> =
            patches.iter().map(|patch| Manifold::new(patch, pose.rotation)).collect();
        for old in &self.manifolds {
            let likest = found.iter_mut().max_by(|x, y| x.likeness(old).total_cmp(&y.likeness(old)));
            if let Some(new) = likest.filter(|new| new.likeness(old) > SIMILAR_NORMAL) {
                new.inherit(old);
            }
        }
        self.manifolds.clear();
        self.manifolds.extend(found);

        // The point on which a ball rolls is fixed in neither body.
        let rolls = a.shape.rolls() || b.shape.rolls();
        self.leeway =
            if rolls && !patches.is_empty() { 0.0 } else { RECYCLE_DISTANCE.min(RECYCLE_SHARE * thickness) };
        self.found_at = *pose;
        self.friction = (a.friction * b.friction).sqrt();
        self.restitution = a.restitution.max(b.restitution);
    }
}
