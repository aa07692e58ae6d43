//! The tree of a file's nodes, as a list in which each parent comes before its children.

use glam::{Affine3A, Mat3A, Mat4, Quat, Vec3, Vec3A, Vec4};
use gltf::json::{Index, Mesh, Node};

use super::document::Document;
use super::{accessor, json};
use crate::assets::builder::{MIRROR, check_count};
use crate::assets::{BoneTransform, Result};
use crate::limits::MAX_COORDINATE;

/// What mirroring in Z multiplies a quaternion by.
pub(super) const MIRRORED_ROTATION: Vec4 = Vec4::new(-1.0, -1.0, 1.0, 1.0);

/// The most instances that `EXT_mesh_gpu_instancing` makes in one model.
const MAX_INSTANCES: usize = 1 << 20;

/// What a node shows. An entity is only one of these.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    Nothing,
    Mesh(Index<Mesh>),
    Light(usize),
    Camera(usize),
}

/// A node, or a child that is made for one of its instances or for its second or third content.
#[derive(Clone, Copy)]
pub(super) struct FlatNode<'a> {
    pub content: Content,
    /// For such a child: its transform in the node's space.
    pub added: Option<BoneTransform>,
    pub node: &'a Node,
    pub index: Index<Node>,
    /// An index into the list.
    pub parent: Option<usize>,
    /// From its space to the file's.
    pub transform: Affine3A,
    /// False for the nodes that are listed only because a skin needs them.
    pub is_shown: bool,
}

#[derive(Default)]
pub(super) struct NodeList<'a> {
    pub list: Vec<FlatNode<'a>>,
    /// For each node, its index in the list.
    list_indices: Vec<Option<usize>>,
    instances: u64,
}

impl<'a> NodeList<'a> {
    /// The default scene, or else the first. A file with no scene shows all its nodes.
    pub fn of(document: &'a Document) -> Result<Self> {
        let root = &document.root;
        let count = document.root.nodes.len();
        let mut nodes = Self { list: Vec::new(), list_indices: vec![None; count], instances: 0 };
        let mut parents = vec![None; count];
        for (parent, node) in (0..).map(Index::new).zip(&root.nodes) {
            for child in node.children.iter().flatten().filter(|child| child.value() < count) {
                parents[child.value()] = Some(parent);
            }
        }

        if root.scenes.is_empty() {
            for node in (0..count as u32).map(Index::new) {
                nodes.add_tree_around(document, node, &parents, true)?;
            }
        } else {
            for &top in &document.get(root.scene.unwrap_or(Index::new(0)), "scene")?.nodes {
                nodes.add_tree(document, top, true)?;
            }
        }

        // The joints should be in the scene, but not every exporter puts them there.
        let mut skins: Vec<_> = nodes.list.iter().filter_map(|listed| listed.node.skin).collect();
        skins.sort_unstable_by_key(Index::value);
        skins.dedup_by_key(|skin| skin.value());
        for skin in skins {
            for &joint in &document.get(skin, "skin")?.joints {
                if joint.value() >= count {
                    return Err(format!("skin {skin} has node {joint} as a joint, which does not exist"));
                }
                nodes.add_tree_around(document, joint, &parents, false)?;
            }
        }
        Ok(nodes)
    }

    /// A node's index in the list, if it has one.
    pub fn index_of(&self, node: Index<Node>) -> Option<usize> {
        *self.list_indices.get(node.value())?
    }

    /// Adds the whole tree that contains a node, unless the node is already listed.
    fn add_tree_around(
        &mut self,
        document: &'a Document,
        node: Index<Node>,
        parents: &[Option<Index<Node>>],
        is_shown: bool,
    ) -> Result<()> {
        if self.index_of(node).is_some() {
            return Ok(());
        }
        // A walk up that is longer than the node count ends inside a cycle, which `add_tree` then reports.
        let ancestors = std::iter::successors(Some(node), |node| parents[node.value()]);
        self.add_tree(document, ancestors.take(parents.len() + 1).last().unwrap_or(node), is_shown)
    }

    fn add_tree(&mut self, document: &'a Document, top: Index<Node>, is_shown: bool) -> Result<()> {
        let mut waiting = vec![(top, None::<usize>)];
        while let Some((index, parent)) = waiting.pop() {
            let node = document.get(index, "node")?;
            let list_index = self.list.len();
            if self.list_indices[index.value()].replace(list_index).is_some() {
                return Err(format!(
                    "node {index} has two parents, or is its own ancestor in a cycle of nodes"
                ));
            }
            let transform =
                parent.map_or(Affine3A::IDENTITY, |parent| self.list[parent].transform) * matrix(node);
            self.add(
                document,
                FlatNode { content: Content::Nothing, added: None, node, index, parent, transform, is_shown },
            )?;
            waiting.extend(node.children.iter().flatten().rev().map(|&child| (child, Some(list_index))));
        }
        Ok(())
    }

    /// Lists a node, and then any children that its contents need.
    fn add(&mut self, document: &Document, listed: FlatNode<'a>) -> Result<()> {
        let FlatNode { node, index, is_shown, .. } = listed;
        let parent = Some(self.list.len());
        let child = |content, local: BoneTransform| FlatNode {
            content,
            added: Some(local),
            parent,
            transform: listed.transform * local.matrix(),
            ..listed
        };
        let light = document.extension("nodes", index, "KHR_lights_punctual")["light"].as_u64();
        let instances =
            if is_shown && node.mesh.is_some() { self.read_instances(document, index)? } else { None };
        let contents = [
            node.mesh.filter(|_| instances.is_none()).map(Content::Mesh),
            light.map(|light| Content::Light(light as usize)),
            node.camera.map(|camera| Content::Camera(camera.value())),
        ];
        let mut contents = contents.into_iter().flatten().filter(|_| is_shown);
        self.list.push(FlatNode { content: contents.next().unwrap_or(Content::Nothing), ..listed });
        self.list.extend(contents.map(|content| child(content, BoneTransform::IDENTITY)));
        if let Some((mesh, instances)) = node.mesh.zip(instances) {
            self.list.extend(instances.into_iter().map(|local| child(Content::Mesh(mesh), local)));
        }
        Ok(())
    }

    /// The transforms of a node's instances, if it has the extension.
    fn read_instances(
        &mut self,
        document: &Document,
        node: Index<Node>,
    ) -> Result<Option<Vec<BoneTransform>>> {
        let attributes = &document.extension("nodes", node, "EXT_mesh_gpu_instancing")["attributes"];
        // Any attribute gives their number, even one of the application's own.
        let any =
            attributes.as_object().and_then(|all| all.values().find_map(json::index::<gltf::json::Accessor>));
        let Some(any) = any else { return Ok(None) };
        let count = document.get(any, "accessor")?.count.0;
        self.instances = self.instances.saturating_add(count);
        check_count(self.instances, MAX_INSTANCES, "instances")?;
        let count = count as usize;
        let mut instances = vec![BoneTransform::IDENTITY; count];
        let vectors = |name: &str| {
            json::index(&attributes[name])
                .map_or(Ok(Vec::new()), |index| accessor::floats(document, index, count))
        };
        instances
            .iter_mut()
            .zip(vectors("TRANSLATION")?)
            .for_each(|(it, position)| it.position = position.into());
        instances.iter_mut().zip(vectors("SCALE")?).for_each(|(it, scale)| it.scale = scale.into());
        if let Some(index) = json::index(&attributes["ROTATION"]) {
            for (instance, rotation) in instances.iter_mut().zip(accessor::floats(document, index, count)?) {
                instance.rotation = Quat::from_vec4(Vec4::from(rotation).normalize_or(Vec4::W));
            }
        }
        Ok(Some(instances))
    }
}

impl FlatNode<'_> {
    pub fn name(&self) -> String {
        self.node
            .name
            .clone()
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| format!("node {}", self.index))
    }

    /// Its transform in its parent's space, mirrored.
    pub fn rest(&self) -> Result<BoneTransform> {
        let BoneTransform { position, rotation, scale } = match self.node.matrix {
            _ if let Some(local) = self.added => local,
            Some(_) => decompose(&matrix(self.node)),
            None => trs(self.node),
        };
        let limit = Vec3A::splat(MAX_COORDINATE);
        if !(position.abs().cmple(limit) & scale.abs().cmple(limit)).all() {
            return Err(format!(
                "node {} has a position or a scale beyond the limit of {MAX_COORDINATE}",
                self.index
            ));
        }
        let rotation = Quat::from_vec4(Vec4::from(rotation) * MIRRORED_ROTATION);
        Ok(BoneTransform { position: position * Vec3A::from(MIRROR), rotation, scale })
    }
}

fn matrix(node: &Node) -> Affine3A {
    if let Some(matrix) = &node.matrix {
        return Affine3A::from_mat4(Mat4::from_cols_array(matrix));
    }
    let BoneTransform { position, rotation, scale } = trs(node);
    Affine3A::from_scale_rotation_translation(scale.into(), rotation, position.into())
}

fn trs(node: &Node) -> BoneTransform {
    let rotation = node.rotation.and_then(|rotation| Vec4::from(rotation.0).try_normalize());
    BoneTransform {
        position: node.translation.map_or(Vec3A::ZERO, Vec3A::from),
        rotation: rotation.map_or(Quat::IDENTITY, Quat::from_vec4),
        scale: node.scale.map_or(Vec3A::ONE, Vec3A::from),
    }
}

/// The format allows no shear, but it does allow a mirror and a scale of zero.
fn decompose(&Affine3A { matrix3: axes, translation: position }: &Affine3A) -> BoneTransform {
    let side = if axes.as_dmat3().determinant() < 0.0 { -1.0 } else { 1.0 };
    let axes = [axes.x_axis * side, axes.y_axis, axes.z_axis];
    let scale = Vec3::from(axes.map(Vec3A::length)) * Vec3::new(side, 1.0, 1.0);
    let known = axes.map(Vec3A::try_normalize);
    let mut units = [Vec3A::X, Vec3A::Y, Vec3A::Z];
    if let Some((first, unit)) = known.iter().enumerate().find_map(|(index, unit)| Some((index, (*unit)?))) {
        let (second, third) = ((first + 1) % 3, (first + 2) % 3);
        let next = known[second].or(known[third].map(|last| last.cross(unit)));
        units[first] = unit;
        units[second] = next.unwrap_or_else(|| unit.any_orthonormal_vector());
        units[third] = unit.cross(units[second]);
    }
    let rotation = Quat::from_mat3a(&Mat3A::from_cols(units[0], units[1], units[2]));
    BoneTransform {
        position,
        rotation: Quat::from_vec4(Vec4::from(rotation).normalize_or(Vec4::W)),
        scale: scale.into(),
    }
}
