//! The physics world as lines: shapes, contacts and joints.

use b3d_physics::{DebugLine, World};
use b3d_render::{Color, Line};

/// Shows the world as its last step left it.
pub(crate) fn debug_lines(world: &World) -> Vec<Line> {
    let mut lines = Vec::new();
    world.debug_lines(|start, end, kind| lines.push(Line::new(start.as_vec3(), end.as_vec3(), color(kind))));
    lines
}

fn color(kind: DebugLine) -> Color {
    match kind {
        DebugLine::Kinematic => Color::linear(0.0, 1.0, 1.0),
        DebugLine::Awake => Color::linear(0.0, 1.0, 0.0),
        DebugLine::Asleep => Color::linear(0.05, 0.15, 1.0),
        DebugLine::Sensor => Color::linear(1.0, 1.0, 0.0),
        DebugLine::Contact => Color::linear(1.0, 0.0, 0.0),
        DebugLine::Joint => Color::linear(1.0, 0.0, 1.0),
        _ => Color::linear(0.55, 0.55, 0.55),
    }
}
