//! Plays a model's clips in turn, in place of its flattened mesh.

use std::path::Path;

use b3d_api::*;

/// The model with its nodes, which is loaded when a clip is first asked for.
#[derive(Default)]
pub struct Clips {
    animated: Option<Entity>,
    /// How many clips have been shown since the flattened mesh last was.
    shown: usize,
}

impl Clips {
    /// Goes on to the next clip, or from the last back to `flattened`.
    pub fn next(&mut self, path: &Path, flattened: Entity) {
        self.animated = self.animated.or_else(|| b3d_load_anim_mesh(path, 0).checked().ok());
        let Some(animated) = self.animated else { return };
        let (Vec3 { x, y, z }, scale) = (b3d_get_world_position(flattened), b3d_get_scale(flattened).x);
        b3d_set_position(animated, x, y, z);
        b3d_set_scale(animated, scale, scale, scale);
        let [seen, unseen] = if let Some(name) = b3d_animation_names(animated).get(self.shown) {
            println!("Playing {name:?}, of {:.2} s", b3d_get_animation_length(animated, name));
            b3d_animate(animated, name, ANIMATE_LOOP, 1.0, 0.0);
            self.shown += 1;
            [animated, flattened]
        } else {
            self.shown = 0;
            [flattened, animated]
        };
        b3d_show_entity(seen);
        b3d_hide_entity(unseen);
    }

    pub fn forget(&mut self) {
        std::mem::take(self).animated.into_iter().for_each(b3d_free_entity);
    }
}
