//! The actions that read and vibrate both controllers.

use glam::Vec2;
use openxr as xr;

use super::Controller;
use super::bindings::{PROFILES, Profile};
use crate::error::Result;

const HANDS: [&str; 2] = ["/user/hand/left", "/user/hand/right"];

pub(super) struct Controllers {
    set: xr::ActionSet,
    hands: [xr::Path; 2],
    /// The grip and the aim.
    poses: [xr::Action<xr::Posef>; 2],
    /// Those of each hand in turn.
    spaces: Vec<xr::Space>,
    stick: xr::Action<xr::Vector2f>,
    /// These two are in the order of a [`Profile`].
    axes: [xr::Action<f32>; 2],
    buttons: [xr::Action<bool>; 4],
    vibration: xr::Action<xr::Haptic>,
}

impl Controllers {
    pub fn new(session: &xr::Session<xr::Vulkan>) -> Result<Self> {
        let instance = session.instance();
        let set = instance.create_action_set("game", "Game", 0)?;
        let hands = [instance.string_to_path(HANDS[0])?, instance.string_to_path(HANDS[1])?];
        // Players see these names when they rebind their controllers.
        fn action<T: xr::ActionTy>(
            set: &xr::ActionSet,
            hands: &[xr::Path],
            name: &str,
        ) -> xr::Result<xr::Action<T>> {
            set.create_action(&name.to_lowercase().replace(' ', "_"), name, hands)
        }
        let button = |name| action(&set, &hands, name);
        let mut controllers = Self {
            poses: [action(&set, &hands, "Hand")?, action(&set, &hands, "Aim")?],
            spaces: Vec::new(),
            stick: action(&set, &hands, "Stick")?,
            axes: [action(&set, &hands, "Trigger")?, action(&set, &hands, "Grip")?],
            buttons: [button("Button A")?, button("Button B")?, button("Stick click")?, button("Menu")?],
            vibration: action(&set, &hands, "Vibration")?,
            set,
            hands,
        };
        PROFILES.iter().try_for_each(|profile| controllers.suggest(instance, profile))?;
        session.attach_action_sets(&[&controllers.set])?;
        for (hand, pose) in
            hands.into_iter().flat_map(|hand| controllers.poses.iter().map(move |pose| (hand, pose)))
        {
            controllers.spaces.push(pose.create_space(session, hand, xr::Posef::IDENTITY)?);
        }
        Ok(controllers)
    }

    fn suggest(&self, instance: &xr::Instance, profile: &Profile) -> Result<()> {
        let mut bindings = Vec::new();
        for (hand, buttons) in HANDS.into_iter().zip(profile.buttons) {
            let input = |part: &str| {
                (!part.is_empty())
                    .then(|| instance.string_to_path(&format!("{hand}/input/{part}")))
                    .transpose()
            };
            for (action, part) in self.poses.iter().zip(["grip/pose", "aim/pose"]) {
                bindings.extend(input(part)?.map(|path| xr::Binding::new(action, path)));
            }
            for (action, part) in self.axes.iter().zip(profile.axes) {
                bindings.extend(input(part)?.map(|path| xr::Binding::new(action, path)));
            }
            for (action, part) in self.buttons.iter().zip(buttons) {
                bindings.extend(input(part)?.map(|path| xr::Binding::new(action, path)));
            }
            bindings.extend(input(profile.stick)?.map(|path| xr::Binding::new(&self.stick, path)));
            bindings.push(xr::Binding::new(
                &self.vibration,
                instance.string_to_path(&format!("{hand}/output/haptic"))?,
            ));
        }
        let path = instance.string_to_path(&format!("/interaction_profiles/{}", profile.name))?;
        Ok(instance.suggest_interaction_profile_bindings(path, &bindings)?)
    }

    pub fn read(
        &self,
        session: &xr::Session<xr::Vulkan>,
        base: &xr::Space,
        time: xr::Time,
        controllers: &mut [Controller; 2],
    ) -> Result<()> {
        session.sync_actions(&[(&self.set).into()])?;
        for ((controller, hand), spaces) in controllers.iter_mut().zip(self.hands).zip(self.spaces.chunks(2))
        {
            let Controller { grip, aim, stick, trigger, squeeze, primary, secondary, stick_click, menu } =
                controller;
            [grip, aim]
                .into_iter()
                .zip(spaces)
                .try_for_each(|(pose, space)| pose.update(space, base, time))?;
            let xr::Vector2f { x, y } = self.stick.state(session, hand)?.current_state;
            *stick = Vec2::new(x, y);
            for (value, action) in [trigger, squeeze].into_iter().zip(&self.axes) {
                *value = action.state(session, hand)?.current_state;
            }
            for (value, action) in [primary, secondary, stick_click, menu].into_iter().zip(&self.buttons) {
                *value = action.state(session, hand)?.current_state;
            }
        }
        Ok(())
    }

    pub fn vibrate(
        &self,
        session: &xr::Session<xr::Vulkan>,
        hand: usize,
        strength: f32,
        seconds: f32,
    ) -> Result<bool> {
        let duration = xr::Duration::from_nanos((f64::from(seconds) * 1e9) as i64);
        let hand = self.hands[hand];
        if strength == 0.0 || duration.as_nanos() == 0 {
            self.vibration.stop_feedback(session, hand)?;
        } else {
            let pulse = xr::HapticVibration::new()
                .amplitude(strength)
                .duration(duration)
                .frequency(xr::FREQUENCY_UNSPECIFIED);
            self.vibration.apply_feedback(session, hand, &pulse)?;
        }
        Ok(self.poses[0].is_active(session, hand)?)
    }
}
