//! The classic collisions, which sweep entities as spheres and need no bodies; and picking.

mod bvh;
mod groups;
mod hits;
mod skin;
mod slide;
mod sweep;
mod swept_aabb;
mod target;
mod terrain;

use glam::DVec3;
use rustc_hash::FxHashMap;

use self::groups::TargetGroups;
pub(crate) use self::hits::EntityHit;
use self::hits::HitLog;
pub(crate) use self::slide::Response;
use self::sweep::{SweepHit, SweptSphere};
use self::target::CollisionTarget;
pub(crate) use self::terrain::terrain_y;
use crate::collections::DirtyList;
use crate::error::{Fault, Site};
use crate::handle::Entity;
use crate::scene::{Blends, ColliderSettings, CollisionMethod, NodeId, Scene};

/// The key of the single group that holds all pickable entities.
const PICKABLE: i32 = 0;

/// What happens when an entity of some type runs into one of the type `target`.
#[derive(Clone, Copy)]
pub(crate) struct Rule {
    pub target: i32,
    /// `None` is the target's own mode.
    pub method: Option<CollisionMethod>,
    pub response: Response,
}

#[derive(Default)]
pub(crate) struct Collisions {
    /// By the type that moves.
    rules: FxHashMap<i32, Vec<Rule>>,
    /// Grouped by type.
    targets: TargetGroups,
    pickable: TargetGroups,
    /// The nodes that have changed since the last update, and since the last pick.
    unswept: DirtyList,
    unpicked: DirtyList,
    hits: HitLog,
}

impl Collisions {
    /// The same rules, for a new scene.
    pub fn emptied(&self) -> Self {
        let mut empty = Self { rules: self.rules.clone(), ..Self::default() };
        for rule in self.rules.values().flatten() {
            empty.targets.register(rule.target, rule.method);
        }
        empty
    }

    /// Adds a rule, in place of any between the same types.
    pub fn set_rule(&mut self, scene: &mut Scene, source: i32, rule: Rule) {
        let rules = self.rules.entry(source).or_default();
        rules.retain(|old| old.target != rule.target);
        rules.push(rule);
        if self.targets.register(rule.target, rule.method) {
            scene.colliders.list_all(&mut scene.graph);
        }
    }

    pub fn clear_rules(&mut self) {
        self.rules = FxHashMap::default();
        self.targets = TargetGroups::default();
    }

    pub fn hits(&mut self, entity: Entity) -> Vec<EntityHit> {
        self.hits.of(entity)
    }

    /// Sweeps every entity that has moved, one after another. Each is tested against the others where they are
    /// at its turn, so that no two pass through each other.
    pub fn update(&mut self, scene: &mut Scene, site: Site) {
        self.hits.clear();
        self.take_changes(scene);
        self.targets.list_reposed(scene, &mut self.unswept);
        let mut movers = Vec::new();
        for node in self.unswept.take().into_iter().map(NodeId::new) {
            let collider = shown_collider(scene, node).filter(|collider| collider.kind != 0);
            let is_mover = collider.is_some_and(|collider| {
                self.rules.contains_key(&collider.kind)
                    && scene.colliders.sweep_origin(node) != scene.world_transform(node).position()
            });
            if is_mover {
                // Parents go first, because stopping one moves its children.
                movers.push((scene.graph.depth(node), scene[node].handle, node));
            } else {
                scene.reset_sweep(node);
            }
            self.targets.update(scene, node, collider.map(|collider| collider.kind), is_mover);
        }
        // Programs mostly move things in this order already, which is the best case of the stable sort.
        movers.sort_by_key(|&(depth, entity, _)| (depth, entity));
        for (_, _, node) in movers {
            self.sweep(scene, node, site);
        }
    }

    fn sweep(&mut self, scene: &mut Scene, node: NodeId, site: Site) {
        let Some(&ColliderSettings { kind, radius, .. }) = scene[node].collider() else { return };
        let mover = scene[node].handle;
        let desired = scene.world_transform(node).position();
        let rules = &self.rules[&kind];
        for rule in rules {
            self.targets.refresh(rule.target);
        }

        // A mover never hits itself or its descendants.
        let is_other = |target| !scene.graph.is_within(target, node);
        let first_hit = |sweep: &SweptSphere| {
            let hits = rules.iter().filter_map(|rule| {
                let (hit, target) =
                    self.targets.first_hit(scene, sweep, (rule.target, rule.method), is_other)?;
                Some((hit, rule.response, scene[target].handle))
            });
            hits.min_by(|a, b| a.0.toi.total_cmp(&b.0.toi))
        };
        let report = |target, hit, distance| self.hits.push(mover, entity_hit(target, hit, distance));
        let start = scene.colliders.sweep_origin(node).as_dvec3();
        let end =
            slide::move_and_slide(start, desired.as_dvec3(), radius.into(), first_hit, report).as_vec3();

        if end != desired {
            if let Err(fault) = scene.set_world_position(node, end) {
                site.report(Fault::new(format!(
                    "entity {} cannot be put where it collided: {fault}",
                    mover.0
                )));
            }
            self.update_descendants(scene, node);
        }
        scene.reset_sweep(node);
        self.targets.update(scene, node, Some(kind), false);
    }

    /// Updates the descendants of a node that has been stopped short, for the movers that come after it.
    fn update_descendants(&mut self, scene: &mut Scene, root: NodeId) {
        for node in scene.graph.subtree(root).skip(1).collect::<Vec<_>>() {
            if let Some(ColliderSettings { kind, .. }) = shown_collider(scene, node) {
                self.targets.update(scene, node, Some(kind), self.rules.contains_key(&kind));
            }
        }
    }

    /// The first shown entity with a collision mode on the segment from `start` to `start + delta`.
    pub fn pick(
        &mut self,
        scene: &mut Scene,
        start: DVec3,
        delta: DVec3,
        blends: Blends,
        view_layers: u32,
    ) -> Option<EntityHit> {
        self.take_changes(scene);
        self.pickable.list_reposed(scene, &mut self.unpicked);
        self.pickable.register(PICKABLE, None);
        for node in self.unpicked.take().into_iter().map(NodeId::new) {
            let group = shown_collider(scene, node).and_then(|collider| collider.mode).map(|_| PICKABLE);
            self.pickable.update(scene, node, group, false);
        }
        self.pickable.refresh(PICKABLE);
        let ray = SweptSphere { start, delta, radius: 0.0 };
        let mut carriers = Vec::new();
        loop {
            let (hit, node) = self.pickable.first_hit(scene, &ray, (PICKABLE, None), |node| {
                !carriers.contains(&node) && scene.models.is_in_layers(&scene[node], view_layers)
            })?;
            let target = CollisionTarget::of(scene, node, &[None])?;
            let casts = scene.camera_casts(node, start, delta, blends);
            let hits =
                |start, delta| target.cast(scene, &SweptSphere { start, delta, radius: 0.0 }, None).is_some();
            if !casts.iter().any(|cast| cast.misses_carrier(|point| target.contains(point), hits)) {
                return Some(entity_hit(scene[node].handle, hit, hit.fraction() * delta.length()));
            }
            carriers.push(node);
        }
    }

    fn take_changes(&mut self, scene: &mut Scene) {
        for node in scene.take_changed_colliders() {
            self.unswept.insert(node.index());
            self.unpicked.insert(node.index());
        }
    }
}

fn shown_collider(scene: &mut Scene, node: NodeId) -> Option<ColliderSettings> {
    scene.graph.get(node)?.collider().copied().filter(|_| scene.is_visible(node))
}

fn entity_hit(entity: Entity, hit: SweepHit, distance: f64) -> EntityHit {
    EntityHit {
        entity,
        point: hit.point.as_vec3(),
        normal: hit.normal.as_vec3(),
        distance: distance as f32,
        part: hit.part,
    }
}
