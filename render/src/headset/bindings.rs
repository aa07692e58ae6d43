//! Which part of each make of controller stands for each input. Runtimes map other makes onto these.

/// The paths are below a hand's `input/`. An empty one is a part that it lacks.
pub(super) struct Profile {
    /// Below `/interaction_profiles/`.
    pub name: &'static str,
    pub stick: &'static str,
    /// The trigger and the squeeze.
    pub axes: [&'static str; 2],
    /// For the left hand and the right: primary, secondary, the stick's click, and menu.
    pub buttons: [[&'static str; 4]; 2],
}

pub(super) const PROFILES: [Profile; 5] = [
    Profile {
        name: "khr/simple_controller",
        stick: "",
        axes: ["select/click", ""],
        buttons: [["", "", "", "menu/click"]; 2],
    },
    Profile {
        name: "oculus/touch_controller",
        stick: "thumbstick",
        axes: ["trigger/value", "squeeze/value"],
        buttons: [
            ["x/click", "y/click", "thumbstick/click", "menu/click"],
            ["a/click", "b/click", "thumbstick/click", ""],
        ],
    },
    Profile {
        name: "valve/index_controller",
        stick: "thumbstick",
        axes: ["trigger/value", "squeeze/value"],
        buttons: [["a/click", "b/click", "thumbstick/click", "trackpad/force"]; 2],
    },
    Profile {
        name: "htc/vive_controller",
        stick: "trackpad",
        axes: ["trigger/value", "squeeze/click"],
        buttons: [["", "", "trackpad/click", "menu/click"]; 2],
    },
    Profile {
        name: "microsoft/motion_controller",
        stick: "thumbstick",
        axes: ["trigger/value", "squeeze/click"],
        buttons: [["trackpad/click", "", "thumbstick/click", "menu/click"]; 2],
    },
];
