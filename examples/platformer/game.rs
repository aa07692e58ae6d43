//! The rules: coins, checkpoints, falls and the clock.

use b3d_api::*;

use super::level::{ISLANDS, Level, SEA};
use super::machines::Machines;
use super::player::{Controls, Player};

const SPRING_SPEED: f32 = 15.0;
/// How long an island's hint stays up (s).
const HINT_TIME: f32 = 4.0;

pub struct Game {
    pub player: Player,
    pub machines: Machines,
    pub level: Level,
    pub falls: u32,
    pub coins: usize,
    /// The island that the player was last on.
    checkpoint: usize,
    since_checkpoint: f32,
    in_gale: bool,
    time: f32,
}

impl Game {
    pub fn new() -> Self {
        let (level, machines, player) = (Level::new(), Machines::new(), Player::new());
        Self {
            player,
            machines,
            level,
            falls: 0,
            coins: 0,
            checkpoint: 0,
            since_checkpoint: 0.0,
            in_gale: false,
            time: 0.0,
        }
    }

    pub fn is_won(&self) -> bool {
        self.checkpoint + 1 == ISLANDS.len()
    }

    /// Plays one frame, and advances the world.
    pub fn play(&mut self, controls: Controls) {
        let (seconds, character) = (b3d_delta_time(), self.player.character);
        self.time += if self.is_won() { 0.0 } else { seconds };
        self.since_checkpoint += seconds;
        self.machines.run(seconds);
        self.player.obey(controls);
        if b3d_get_character_ground_entity(character) == self.machines.spring {
            self.player.launch(SPRING_SPEED);
        }
        let wind = if self.in_gale { self.machines.wind() } else { Vec3::ZERO };
        b3d_set_character_wind(character, wind.x, wind.y, wind.z);
        for disc in self.level.coins.iter().flat_map(|&coin| b3d_get_children(coin)) {
            b3d_turn_entity(disc, 0.0, 0.0, 180.0 * seconds);
        }

        b3d_advance_world();

        for event in b3d_contact_events() {
            if let Some(other) =
                [[event.a, event.b], [event.b, event.a]].iter().find(|pair| pair[0] == self.player.entity)
            {
                self.meet(other[1], event.began);
            }
        }
        if self.player.feet().y < SEA + 0.5 {
            self.falls += 1;
            self.player.respawn(Vec3::from(ISLANDS[self.checkpoint].0) + 1.5 * Vec3::Y);
        }
    }

    fn meet(&mut self, other: Entity, began: bool) {
        if other == self.machines.gale {
            self.in_gale = began;
        } else if let Some(coin) = self.level.coins.iter().position(|&coin| coin == other) {
            b3d_free_entity(self.level.coins.swap_remove(coin));
            self.coins += 1;
        } else if let Some(island) = self.level.checkpoints.iter().position(|&sensor| sensor == other)
            && began
            && island != self.checkpoint
            && !self.is_won()
        {
            (self.checkpoint, self.since_checkpoint) = (island, 0.0);
        }
    }

    pub fn score(&self) -> String {
        let Self { coins, time, falls, .. } = self;
        let (total, state) =
            (coins + self.level.coins.len(), if self.is_won() { "Finished in " } else { "" });
        format!("{state}{time:.1} s   ·   Coins {coins}/{total}   ·   Falls {falls}")
    }

    pub fn hint(&self) -> Option<&'static str> {
        (self.since_checkpoint < HINT_TIME || self.is_won()).then_some(ISLANDS[self.checkpoint].2)
    }
}
