//! How the functions of this family reach a character.

use b3d_physics::{CharacterMut, CharacterRef, CharacterSettings};

use crate::engine::call;
use crate::error::{Blame, Outcome};
use crate::handle::Character;

#[track_caller]
pub(super) fn read<T: Default>(
    function: &'static str,
    character: Character,
    part: impl FnOnce(CharacterRef<'_>) -> T,
) -> T {
    call(function, |engine| engine.simulation.character(character).map(part))
}

#[track_caller]
pub(super) fn write(
    function: &'static str,
    character: Character,
    change: impl FnOnce(&mut CharacterMut<'_>) -> Outcome,
) {
    call(function, |engine| change(&mut engine.physics().character_mut(character)?))
}

/// Sets one setting to `value`, which was passed as `argument`.
#[track_caller]
pub(super) fn change_settings<T>(
    function: &'static str,
    character: Character,
    argument: &'static str,
    setting: fn(&mut CharacterSettings) -> &mut T,
    value: T,
) {
    write(function, character, |character| {
        let mut settings = character.get().settings();
        *setting(&mut settings) = value;
        character.set_settings(settings).blame(argument)
    })
}
