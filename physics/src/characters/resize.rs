//! Changing a character's shape. That never takes it deeper into anything.

use super::controller::Controller;
use super::obstacles::is_immovable;
use super::{Character, CharacterShape, SweptShape};
use crate::base::portable::MinMax;
use crate::base::step::StepContext;
use crate::stores::Stores;

/// A shape grows by at most this factor between depenetrations, so that it stays on its own side of a thin wall.
const GROWTH_FACTOR: f32 = 1.4;

/// Whether `shape` would overlap nothing where the character stands. It may be raised to clear a walkable slope.
pub(crate) fn shape_fits(
    stores: &Stores,
    step: &StepContext,
    character: &Character,
    shape: CharacterShape,
) -> bool {
    let mut character = character.clone();
    let mut controller = Controller::new(stores, step, &mut character);
    controller.set_shape(shape);
    let lift = controller
        .overlaps()
        .iter()
        .filter(|contact| controller.is_walkable(contact.normal))
        .map(|contact| -contact.separation / controller.up.height(contact.normal))
        .fold(0.0, f32::fmax);
    controller.position = controller.up.0 * lift.fmin(shape.radius() * 2.0);
    controller.is_clear()
}

impl Controller<'_, '_> {
    /// Switches to the requested shape if that fits. Until it does, the old shape is kept, clamped to the new size.
    /// So the character never penetrates anything, and can leave by the way that it came.
    pub fn apply_pending_resize(&mut self) {
        if std::mem::take(&mut self.character.box_rotated) {
            // The inscribed cylinder of a box is clear at any heading.
            if let CharacterShape::Cuboid { radius, height } = self.shape.nominal {
                self.set_shape(CharacterShape::Cylinder { radius, height });
            }
            self.character.resize_pending = true;
        }
        if !self.character.resize_pending {
            return;
        }
        let new = self.character.shape;
        let old = self.shape.nominal;
        let start = self.position;
        // A character that penetrates already has no correct side to stay on, unless it is being crushed.
        let was_penetrating = self.character.crushers.is_empty() && !self.is_clear();
        self.set_shape(new);
        let fits = was_penetrating || self.is_clear() && self.try_depenetrate() || self.try_grow(new, old);
        self.character.resize_pending = !fits;
        if !fits {
            self.position = start;
            self.set_shape(old.clamped(new.radius(), new.height()));
        }
    }

    /// Grows from well inside the `old` shape, depenetrating at each size. Returns whether it reached the `new` one.
    fn try_grow(&mut self, new: CharacterShape, old: CharacterShape) -> bool {
        let mut radius = 0.7 * old.radius().fmin(0.5 * old.height());
        let mut height = 2.0 * radius;
        loop {
            let is_full_size = radius >= new.radius() && height >= new.height();
            self.set_shape(if is_full_size { new } else { new.clamped(radius, height) });
            let fits = self.try_depenetrate();
            if is_full_size || !fits {
                return fits;
            }
            radius *= GROWTH_FACTOR;
            height *= GROWTH_FACTOR;
        }
    }

    /// Moves to where it has its full padding and returns `true`, or else stays where it is. Dynamic bodies and
    /// characters do not count, since they will move away.
    fn try_depenetrate(&mut self) -> bool {
        let start = self.position;
        self.depenetrate();
        let is_blocked =
            self.overlaps().iter().any(|contact| is_immovable(self.obstacles.body(contact.body)));
        if is_blocked {
            self.position = start;
        }
        !is_blocked
    }

    /// Whether the shape itself penetrates nothing. Obstacles may be within its padding.
    fn is_clear(&mut self) -> bool {
        let padding = self.padding();
        self.overlaps().iter().all(|contact| contact.separation > -padding)
    }

    fn set_shape(&mut self, nominal: CharacterShape) {
        self.shape = SweptShape::new(nominal, self.padding());
    }
}
