//! Prints the state of the game whenever it changes, for `--trace`.

use b3d_api::*;

use crate::game::Game;

#[derive(Default)]
pub struct Trace {
    last_line: String,
}

impl Trace {
    pub fn print(&mut self, game: &Game) {
        let (Vec3 { x, y, z }, character) = (game.player.feet(), game.player.character);
        let grounded = u8::from(b3d_is_character_grounded(character));
        let (shape, ..) = b3d_get_character_controller_shape(character);
        let Game { coins, falls, .. } = game;
        let line = format!(
            "x={x:.1} y={y:.1} z={z:.1} grounded={grounded} shape={shape} coins={coins} falls={falls}"
        );
        if line != self.last_line {
            println!("{line}");
            self.last_line = line;
        }
    }
}
