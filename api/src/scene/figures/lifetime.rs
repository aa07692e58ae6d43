//! Making, cloning and freeing figures, and their part in a snapshot.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Figure, FigureId, Posing, Seat};
use crate::assets::Rig;
use crate::error::Outcome;
use crate::handle::Entity;
use crate::scene::{Kind, Materials, NodeId, Scene, Transform};

struct Saved {
    id: FigureId,
    /// The id may since have gone to another figure.
    root: Entity,
    posing: Posing,
    has_new_overrides: bool,
}

/// Every figure is saved, because any may be given a body before the restore.
#[derive(Default)]
pub(in crate::scene) struct SavedFigures {
    all: Vec<Saved>,
    /// It decides whether an edit outlasts the next advance.
    has_advanced: bool,
}

impl Scene {
    /// Makes a pivot with an entity below it for each bone.
    pub fn add_figure(&mut self, rig: Rc<Rig>, materials: Materials) -> Outcome<NodeId> {
        self.require_room(1 + rig.bones.len())?;
        let root = self.add(Kind::Pivot, Transform::IDENTITY)?;
        let mut nodes: Vec<NodeId> = Vec::with_capacity(rig.bones.len());
        for (bone, &rest) in rig.bones.iter().zip(&*rig.rest) {
            let added = match &bone.mesh {
                Some(geometry) => self.add_model(geometry.clone(), materials),
                None => self.add(Kind::Pivot, Transform::IDENTITY),
            };
            let node = added.inspect_err(|_| drop(self.remove(root)))?;
            self[node].local = rest.into();
            self.set_name(node, &bone.name);
            self.tree.set_parent(node, Some(bone.parent.map_or(root, |parent| nodes[parent])));
            nodes.push(node);
        }
        let (player, overrides) = Default::default();
        let posing = Posing { player, base: rig.rest.clone(), overrides, is_physical: false };
        self.enrol_figure(rig, root, nodes.into_iter().map(Some).collect(), posing);
        Ok(root)
    }

    fn enrol_figure(&mut self, rig: Rc<Rig>, root: NodeId, nodes: Vec<Option<NodeId>>, posing: Posing) {
        let figures = &mut self.figures;
        let figure = Figure {
            rig,
            root,
            nodes,
            posing,
            was_physical: false,
            overridden_in: None,
            is_written: false,
            loose: None,
        };
        let figure = FigureId(figures.all.insert(figure));
        figures.seats.insert(root.index(), Seat { figure, bone: None });
        for (bone, node) in figures.all[figure.0].nodes.iter().enumerate() {
            node.inspect(|node| figures.seats.insert(node.index(), Seat { figure, bone: Some(bone) }));
        }
        figures.touch(figure);
        self.write_base(figure);
    }

    /// Makes a figure of the copies of each figure whose root is among `pairs` of a source and its copy.
    pub(in crate::scene) fn clone_figures(&mut self, pairs: &[(NodeId, NodeId)]) {
        let copies = std::cell::LazyCell::new(|| pairs.iter().copied().collect::<FxHashMap<_, _>>());
        for &(source, root) in pairs {
            let Some(id) = self.figure_of(source) else { continue };
            let Figure { rig, nodes, posing, .. } = &self.figures.all[id.0];
            let nodes = nodes.iter().map(|node| copies.get(&(*node)?).copied()).collect();
            self.enrol_figure(rig.clone(), root, nodes, Posing { is_physical: false, ..posing.clone() });
        }
    }

    /// For a node that is about to go for good. A figure goes with its root, and any bones that have been
    /// moved out of it stay as plain entities.
    #[inline]
    pub(in crate::scene) fn leave_figure(&mut self, node: NodeId) {
        let Some(&Seat { figure, bone }) = self.figures.seats.get(node.index()) else { return };
        self.figures.seats.remove(node.index());
        if let Some(bone) = bone {
            let record = &mut self.figures.all[figure.0];
            (record.nodes[bone], record.loose) = (None, None);
            return self.figures.touch(figure);
        }
        for survivor in self.figures.all[figure.0].nodes.clone().into_iter().flatten() {
            self.settle(survivor);
            let was_skinned = self.skinned_by(survivor).is_some();
            self.figures.seats.remove(survivor.index());
            if was_skinned {
                self.restyle_again(survivor);
            }
        }
        self.figures.touch(figure);
        self.figures.all.remove(figure.0);
    }

    /// The root of the figure that a node is a bone of.
    pub(in crate::scene) fn root_above(&self, node: NodeId) -> Option<NodeId> {
        self.figures.bone_of(node).map(|(figure, _)| self.root_of(figure))
    }

    /// For a node that a restore has written to, whose figure knows better where it is.
    pub(in crate::scene) fn unsettle(&mut self, node: NodeId) {
        self.review_ties(node);
        if let Some((figure, _)) = self.figures.bone_of(node) {
            self.write_base(figure);
            self.repose(figure);
        }
    }

    /// A ragdoll chases its clip where the root is, even if its bones have been moved out from under that.
    pub(in crate::scene) fn physical_roots(&self) -> Vec<NodeId> {
        let physical = self.figures.all.iter().filter(|(_, figure)| figure.posing.is_physical);
        physical.map(|(_, figure)| figure.root).filter(|&root| !self.is_in_limbo(root)).collect()
    }

    pub(in crate::scene) fn save_figures(&self) -> SavedFigures {
        let save = |(index, figure): (u32, &Figure)| Saved {
            id: FigureId(index),
            root: self[figure.root].handle,
            posing: figure.posing.clone(),
            has_new_overrides: figure.overridden_in == Some(self.figures.frame),
        };
        SavedFigures {
            all: self.figures.all.iter().map(save).collect(),
            has_advanced: self.figures.has_advanced,
        }
    }

    /// A figure that has had nothing to do with physics plays on.
    pub(in crate::scene) fn restore_figures(&mut self, saved: &SavedFigures) {
        self.figures.has_advanced = saved.has_advanced;
        for Saved { id, root, posing, has_new_overrides } in &saved.all {
            let is_due = |figure: &Figure| figure.was_physical && self[figure.root].handle == *root;
            if !self.figures.all.get(id.0).is_some_and(is_due) {
                continue;
            }
            let figure = &mut self.figures.all[id.0];
            (figure.posing, figure.loose) = (posing.clone(), None);
            figure.overridden_in = has_new_overrides.then_some(self.figures.frame);
            self.write_base(*id);
            self.repose(*id);
        }
    }
}
