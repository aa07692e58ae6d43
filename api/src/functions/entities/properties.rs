//! Custom properties: named values that a level's editor, or the program, gives an entity. Copies start with their source's.

use std::rc::Rc;

use super::hierarchy::children;
use crate::engine::{Engine, call};
use crate::error::Outcome;
use crate::handle::Entity;
use crate::scene::Scene;

fn property<'a>(scene: &'a Scene, entity: Entity, name: &str) -> Outcome<Option<&'a String>> {
    Ok(scene[scene.find("entity", entity)?].properties().and_then(|all| all.get(name)))
}

/// A custom property of an entity, if it has one of that name.
///
/// [`b3d_load_anim_mesh`](crate::b3d_load_anim_mesh) gives each node those in its glTF `extras` and its mesh's, and the root those of the scene. A value that
/// is not a string there is its JSON here, such as `true` or `[1,2,3]`.
#[doc(alias = "b3dGetEntityProperty")]
#[track_caller]
pub fn b3d_get_entity_property(entity: Entity, name: &str) -> Option<String> {
    call("b3d_get_entity_property", |engine| Ok(property(&engine.scene, entity, name)?.cloned()))
}

/// A custom property, if it is a finite number. `true` is 1 and `false` is 0.
#[doc(alias = "b3dGetEntityPropertyNumber")]
#[track_caller]
pub fn b3d_get_entity_property_number(entity: Entity, name: &str) -> Option<f32> {
    call("b3d_get_entity_property_number", |engine| {
        let text = property(&engine.scene, entity, name)?.map_or("", |text| text.trim());
        Ok(text.parse::<bool>().map(f32::from).or(text.parse()).ok().filter(|number| number.is_finite()))
    })
}

/// Gives an entity a custom property, in place of any of that name.
#[doc(alias = "b3dSetEntityProperty")]
#[track_caller]
pub fn b3d_set_entity_property(entity: Entity, name: &str, value: &str) {
    call("b3d_set_entity_property", |Engine { scene, .. }| {
        let node = scene.find("entity", entity)?;
        Rc::make_mut(scene[node].properties_mut().get_or_insert_default()).insert(name.into(), value.into());
        Ok(())
    })
}

/// The names of an entity's custom properties, sorted.
#[doc(alias = "b3dEntityPropertyNames")]
#[track_caller]
pub fn b3d_entity_property_names(entity: Entity) -> Vec<String> {
    call("b3d_entity_property_names", |Engine { scene, .. }| {
        Ok(scene[scene.find("entity", entity)?]
            .properties()
            .iter()
            .flat_map(|all| all.keys().cloned())
            .collect())
    })
}

/// Every entity that has a custom property, at any depth below `entity`, which may be [`Entity::WORLD`].
#[doc(alias = "b3dFindChildrenWithProperty")]
#[track_caller]
pub fn b3d_find_children_with_property(entity: Entity, name: &str) -> Vec<Entity> {
    call("b3d_find_children_with_property", |Engine { scene, .. }| {
        let below = children(scene, entity)?
            .into_iter()
            .flat_map(|child| scene.graph.subtree(child))
            .map(|node| &scene[node]);
        Ok(below
            .filter(|node| node.properties().is_some_and(|all| all.contains_key(name)))
            .map(|node| node.handle)
            .collect())
    })
}
