//! In place of the blitter, on systems without X11.

use b3d_render::Screenshot;

pub(crate) enum Blitter {}

impl Blitter {
    pub(super) fn new(_: &winit::window::Window) -> Option<Self> {
        None
    }

    pub fn show(&self, _: &Screenshot) {
        match *self {}
    }
}
