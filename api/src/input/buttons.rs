//! Keys or buttons, by their codes.

#[derive(Clone, Copy, Default)]
pub(crate) struct Button {
    pub is_down: bool,
    /// These three are of one frame.
    pub was_hit: bool,
    pub was_repeated: bool,
    pub was_released: bool,
}

impl Button {
    /// A press while it is down is a repeat, and no new hit.
    pub fn set(&mut self, down: bool) {
        self.was_hit |= down && !self.is_down;
        self.was_repeated |= down;
        self.was_released |= !down && self.is_down;
        self.is_down = down;
    }
}

#[derive(Clone)]
pub(crate) struct Buttons<const COUNT: usize>(pub [Button; COUNT]);

impl<const COUNT: usize> Default for Buttons<COUNT> {
    fn default() -> Self {
        Self([Button::default(); COUNT])
    }
}

impl<const COUNT: usize> Buttons<COUNT> {
    pub fn hit(&self) -> impl Iterator<Item = i32> {
        (0..).zip(&self.0).filter(|(_, button)| button.was_hit).map(|(code, _)| code)
    }

    pub fn release_all(&mut self) {
        self.0.iter_mut().for_each(|button| button.set(false));
    }

    pub(super) fn start_frame(&mut self) {
        self.0
            .iter_mut()
            .for_each(|button| *button = Button { is_down: button.is_down, ..Button::default() });
    }
}
