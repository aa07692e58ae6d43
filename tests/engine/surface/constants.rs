//! The family, the type and the value of every constant.

use b3d_api::*;

macro_rules! constants {
    ($($family:ident { $($name:ident: $type:ty = $value:literal;)* })*) => {
        pub const CONSTANTS: &[&str] = &[$($(stringify!($name),)*)*];

        $($(const _: () = {
            let values: [$type; 2] = [$name, functions::$family::$name];
            assert!(matches!(values, [$value, $value]), stringify!($name));
        };)*)*
    };
}

constants! {
    billboards {
        BILLBOARD_FACING: i32 = 1; BILLBOARD_FIXED: i32 = 2; BILLBOARD_UPRIGHT: i32 = 4;
    }
    bodies {
        BODY_BOX: i32 = 0; BODY_SPHERE: i32 = 1; BODY_MESH: i32 = 2; BODY_CAPSULE: i32 = 3;
        BODY_CYLINDER: i32 = 4; BODY_HULL: i32 = 5; BODY_COMPOUND: i32 = 6; BODY_CONE: i32 = 8;
        BODY_TERRAIN: i32 = 7;
        MODE_STATIC: i32 = 0; MODE_KINEMATIC: i32 = 1; MODE_DYNAMIC: i32 = 2;
        LOCK_X: u32 = 1; LOCK_Y: u32 = 2; LOCK_Z: u32 = 4; LOCK_ROTATION_X: u32 = 8;
        LOCK_ROTATION_Y: u32 = 16; LOCK_ROTATION_Z: u32 = 32;
        COMBINE_DEFAULT: i32 = 0; COMBINE_GEOMETRIC_MEAN: i32 = 1; COMBINE_AVERAGE: i32 = 2;
        COMBINE_MIN: i32 = 3; COMBINE_MULTIPLY: i32 = 4; COMBINE_MAX: i32 = 5;
    }
    cameras {
        TONE_MAP_NEUTRAL: i32 = 1; TONE_MAP_FILMIC: i32 = 2;
    }
    characters {
        CHARACTER_CAPSULE: i32 = 0; CHARACTER_CYLINDER: i32 = 1; CHARACTER_SPHERE: i32 = 2;
        CHARACTER_BOX: i32 = 3;
    }
    collisions {
        COLLIDE_SPHERE: i32 = 1; COLLIDE_POLYGON: i32 = 2; COLLIDE_BOX: i32 = 3;
        RESPONSE_STOP: i32 = 1; RESPONSE_SLIDE: i32 = 2; RESPONSE_SLIDE_NO_CREEP: i32 = 3;
    }
    frame {
        LOG_NOTHING: i32 = 0; LOG_ERRORS: i32 = 1; LOG_WARNINGS: i32 = 2; LOG_ALL: i32 = 3;
    }
    vr {
        VR_LEFT: i32 = 0; VR_RIGHT: i32 = 1; VR_TRIGGER: i32 = 0; VR_GRIP: i32 = 1; VR_A: i32 = 2; VR_B: i32 = 3;
        VR_STICK: i32 = 4; VR_MENU: i32 = 5; VR_AXIS_X: i32 = 0; VR_AXIS_Y: i32 = 1; VR_AXIS_TRIGGER: i32 = 2;
        VR_AXIS_GRIP: i32 = 3; VR_MIRROR_LEFT: i32 = 0; VR_MIRROR_RIGHT: i32 = 1; VR_MIRROR_BOTH: i32 = 2;
    }
    gamepads {
        PAD_ANY: i32 = -1; PAD_A: i32 = 0; PAD_B: i32 = 1; PAD_X: i32 = 2; PAD_Y: i32 = 3;
        PAD_LEFT_SHOULDER: i32 = 4; PAD_RIGHT_SHOULDER: i32 = 5; PAD_LEFT_TRIGGER: i32 = 6;
        PAD_RIGHT_TRIGGER: i32 = 7; PAD_BACK: i32 = 8; PAD_START: i32 = 9; PAD_GUIDE: i32 = 10;
        PAD_LEFT_STICK: i32 = 11; PAD_RIGHT_STICK: i32 = 12; PAD_UP: i32 = 13; PAD_DOWN: i32 = 14;
        PAD_LEFT: i32 = 15; PAD_RIGHT: i32 = 16; PAD_AXIS_LEFT_X: i32 = 0; PAD_AXIS_LEFT_Y: i32 = 1;
        PAD_AXIS_RIGHT_X: i32 = 2; PAD_AXIS_RIGHT_Y: i32 = 3; PAD_AXIS_LEFT_TRIGGER: i32 = 4;
        PAD_AXIS_RIGHT_TRIGGER: i32 = 5;
    }
    input {
        MOUSE_LEFT: i32 = 1; MOUSE_RIGHT: i32 = 2; MOUSE_MIDDLE: i32 = 3; MOUSE_BACK: i32 = 4;
        MOUSE_FORWARD: i32 = 5;
        KEY_ESCAPE: i32 = 1; KEY_1: i32 = 2; KEY_2: i32 = 3; KEY_3: i32 = 4; KEY_4: i32 = 5; KEY_5: i32 = 6;
        KEY_6: i32 = 7; KEY_7: i32 = 8; KEY_8: i32 = 9; KEY_9: i32 = 10; KEY_0: i32 = 11; KEY_MINUS: i32 = 12;
        KEY_EQUALS: i32 = 13; KEY_BACKSPACE: i32 = 14; KEY_TAB: i32 = 15; KEY_Q: i32 = 16; KEY_W: i32 = 17;
        KEY_E: i32 = 18; KEY_R: i32 = 19; KEY_T: i32 = 20; KEY_Y: i32 = 21; KEY_U: i32 = 22; KEY_I: i32 = 23;
        KEY_O: i32 = 24; KEY_P: i32 = 25; KEY_LEFT_BRACKET: i32 = 26; KEY_RIGHT_BRACKET: i32 = 27;
        KEY_ENTER: i32 = 28; KEY_LEFT_CONTROL: i32 = 29; KEY_A: i32 = 30; KEY_S: i32 = 31; KEY_D: i32 = 32;
        KEY_F: i32 = 33; KEY_G: i32 = 34; KEY_H: i32 = 35; KEY_J: i32 = 36; KEY_K: i32 = 37; KEY_L: i32 = 38;
        KEY_SEMICOLON: i32 = 39; KEY_APOSTROPHE: i32 = 40; KEY_GRAVE: i32 = 41; KEY_LEFT_SHIFT: i32 = 42;
        KEY_BACKSLASH: i32 = 43; KEY_Z: i32 = 44; KEY_X: i32 = 45; KEY_C: i32 = 46; KEY_V: i32 = 47;
        KEY_B: i32 = 48; KEY_N: i32 = 49; KEY_M: i32 = 50; KEY_COMMA: i32 = 51; KEY_PERIOD: i32 = 52;
        KEY_SLASH: i32 = 53; KEY_RIGHT_SHIFT: i32 = 54; KEY_NUMPAD_MULTIPLY: i32 = 55; KEY_LEFT_ALT: i32 = 56;
        KEY_SPACE: i32 = 57; KEY_CAPS_LOCK: i32 = 58; KEY_F1: i32 = 59; KEY_F2: i32 = 60; KEY_F3: i32 = 61;
        KEY_F4: i32 = 62; KEY_F5: i32 = 63; KEY_F6: i32 = 64; KEY_F7: i32 = 65; KEY_F8: i32 = 66;
        KEY_F9: i32 = 67; KEY_F10: i32 = 68; KEY_NUM_LOCK: i32 = 69; KEY_SCROLL_LOCK: i32 = 70;
        KEY_NUMPAD_7: i32 = 71; KEY_NUMPAD_8: i32 = 72; KEY_NUMPAD_9: i32 = 73; KEY_NUMPAD_SUBTRACT: i32 = 74;
        KEY_NUMPAD_4: i32 = 75; KEY_NUMPAD_5: i32 = 76; KEY_NUMPAD_6: i32 = 77; KEY_NUMPAD_ADD: i32 = 78;
        KEY_NUMPAD_1: i32 = 79; KEY_NUMPAD_2: i32 = 80; KEY_NUMPAD_3: i32 = 81; KEY_NUMPAD_0: i32 = 82;
        KEY_NUMPAD_DECIMAL: i32 = 83; KEY_F11: i32 = 87; KEY_F12: i32 = 88; KEY_NUMPAD_ENTER: i32 = 156;
        KEY_RIGHT_CONTROL: i32 = 157; KEY_NUMPAD_DIVIDE: i32 = 181; KEY_PRINT_SCREEN: i32 = 183;
        KEY_RIGHT_ALT: i32 = 184; KEY_PAUSE: i32 = 197; KEY_HOME: i32 = 199; KEY_UP: i32 = 200;
        KEY_PAGE_UP: i32 = 201; KEY_LEFT: i32 = 203; KEY_RIGHT: i32 = 205; KEY_END: i32 = 207;
        KEY_DOWN: i32 = 208; KEY_PAGE_DOWN: i32 = 209; KEY_INSERT: i32 = 210; KEY_DELETE: i32 = 211;
        KEY_LEFT_SUPER: i32 = 219; KEY_RIGHT_SUPER: i32 = 220; KEY_MENU: i32 = 221;
    }
    joints {
        AXIS_X: i32 = 0; AXIS_Y: i32 = 1; AXIS_Z: i32 = 2; AXIS_ROTATION_X: i32 = 3; AXIS_ROTATION_Y: i32 = 4;
        AXIS_ROTATION_Z: i32 = 5;
    }
    lights {
        LIGHT_DIRECTIONAL: i32 = 1; LIGHT_POINT: i32 = 2; LIGHT_SPOT: i32 = 3;
    }
    materials {
        MAP_SURFACE: i32 = 1; MAP_NORMAL: i32 = 2; MAP_OCCLUSION: i32 = 3; MAP_EMISSIVE: i32 = 4;
        MAP_LIGHT: i32 = 5;
        FX_FULL_BRIGHT: i32 = 1; FX_NO_FOG: i32 = 8; FX_TWO_SIDED: i32 = 16; FX_NO_SHADOW: i32 = 256;
        BLEND_ALPHA: i32 = 1; BLEND_MULTIPLY: i32 = 2; BLEND_ADD: i32 = 3;
    }
    meshes {
        BBR_TEXTURE_UV: i32 = 1;
    }
    overlay {
        ALIGN_LEFT: i32 = 0; ALIGN_CENTER: i32 = 1; ALIGN_RIGHT: i32 = 2;
    }
    screen {
        GRAPHICS_WINDOWED: i32 = 0; GRAPHICS_FULLSCREEN: i32 = 1; GRAPHICS_OFFSCREEN: i32 = 2;
    }
    skeletons {
        ANIMATE_STOP: i32 = 0; ANIMATE_LOOP: i32 = 1; ANIMATE_PING_PONG: i32 = 2; ANIMATE_ONCE: i32 = 3;
        ROOT_MOTION_MOVE: i32 = 1; ROOT_MOTION_TURN: i32 = 2;
    }
    sounds {
        GROUP_EFFECTS: i32 = 0; GROUP_MUSIC: i32 = 1;
    }
    vehicles {
        WHEEL_STEERED: u32 = 1; WHEEL_DRIVEN: u32 = 2;
        VEHICLE_CAR: i32 = 1; VEHICLE_TRACKED: i32 = 2; VEHICLE_MOTORCYCLE: i32 = 3;
        GEAR_AUTOMATIC: i32 = -2; GEAR_REVERSE: i32 = -1; GEAR_NEUTRAL: i32 = 0;
        ASSIST_ANTI_LOCK: i32 = 1; ASSIST_TRACTION: i32 = 2; ASSIST_STABILITY: i32 = 4;
    }
    terrains {
        SPLAT_NONE: i32 = 0; SPLAT_RED: i32 = 1; SPLAT_GREEN: i32 = 2; SPLAT_BLUE: i32 = 3; SPLAT_ALPHA: i32 = 4;
    }
    textures {
        TEXTURE_CLAMP_U: i32 = 16; TEXTURE_CLAMP_V: i32 = 32; TEXTURE_NEAREST: i32 = 1024;
        TEXTURE_DATA: i32 = 4096; TEXTURE_ALPHA: i32 = 2; TEXTURE_MASKED: i32 = 4;
    }
}
