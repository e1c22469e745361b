//! A platform game's loop, in pixels with y down. A script stands in for the keyboard, and a log for the screen.
//!
//! The player runs to a chasm, rides a platform across it and jumps for the last of three coins.

use std::f32::consts::PI;

use shingle::glam::{Vec2, vec2};
use shingle::{Backend, Body, BodyId, Edit, EventKind, Oscillation, Ray, Result, Settings, World};

const PLAYER_SIZE: Vec2 = vec2(24.0, 32.0);
const GROUND_LEVEL: f32 = 400.0;
/// In pixels per second.
const RUN_SPEED: f32 = 200.0;
const JUMP_SPEED: f32 = 420.0;
/// How many pixels under the player's feet still count as ground.
const FOOTING: f32 = 2.0;
/// Enough for the platform to carry its rider.
const FRICTION: f32 = 0.8;
/// Each coin's place, and its worth, which rides in the body's tag.
const COINS: [(Vec2, u64); 3] = [(vec2(200.0, 380.0), 10), (vec2(450.0, 380.0), 20), (vec2(770.0, 295.0), 50)];
const SCRIPT_SECONDS: f32 = 6.0;

struct Keys {
    right: bool,
    jump: bool,
}

fn scripted_keys(time: f32) -> Keys {
    Keys { right: (0.1..1.25).contains(&time) || (3.5..5.2).contains(&time), jump: (4.2..4.3).contains(&time) }
}

struct Game {
    world: World,
    player: BodyId,
    platform: BodyId,
    terrain_layer: u32,
    standing_on: Option<BodyId>,
    score: u64,
}

impl Game {
    fn new(backend: Backend) -> Result<Self> {
        let settings = Settings::default().units_per_metre(100.0).gravity(vec2(0.0, 980.0));
        let mut world = World::builder().backend(backend).settings(settings).build()?;
        let (terrain_layer, player_layer) = (world.layer("terrain")?, world.layer("player")?);

        let slab =
            |x, width| Body::rect(width, 20.0).at(x, GROUND_LEVEL + 10.0).friction(FRICTION).layer(terrain_layer);
        world.add_all([slab(150.0, 300.0).fixed(), slab(800.0, 400.0).fixed()])?;
        let ferry = Oscillation::new(vec2(100.0, 0.0), 0.2).phase(PI);
        let platform = world.add(slab(450.0, 96.0).kinematic().oscillation(ferry))?;

        let coin = Body::circle(8.0).sensor().mask(player_layer);
        world.add_all(COINS.map(|(place, worth)| coin.at(place.x, place.y).tag(worth)))?;

        let player = Body::rect(PLAYER_SIZE.x, PLAYER_SIZE.y).at(100.0, GROUND_LEVEL - 0.5 * PLAYER_SIZE.y);
        let player = world.add(player.friction(FRICTION).layer(player_layer))?;
        Ok(Self { world, player, platform, terrain_layer, standing_on: None, score: 0 })
    }

    fn frame(&mut self, keys: &Keys, elapsed: f32) -> Result<()> {
        self.check_ground()?;
        self.steer(keys)?;
        self.world.advance(elapsed)?;
        self.collect_coins()
    }

    /// Casts a ray down each side of the player, so that one foot on a ledge is enough.
    fn check_ground(&mut self) -> Result<()> {
        let centre = self.world.position(self.player)?;
        let legs = [-0.5, 0.5].map(|side| {
            let hip = centre + vec2(side * PLAYER_SIZE.x, 0.0);
            Ray::new(hip, Vec2::Y, 0.5 * PLAYER_SIZE.y + FOOTING).mask(self.terrain_layer)
        });
        let ground = self.world.cast_rays(&legs)?.into_iter().flatten().next().map(|hit| hit.body);
        if ground == std::mem::replace(&mut self.standing_on, ground) {
            return Ok(());
        }
        self.log(match ground {
            None => "is in the air",
            Some(body) if body == self.platform => "rides the platform",
            Some(_) => "is on solid ground",
        })
    }

    /// With no key down the velocity is left alone: friction stops the player, or carries them along.
    fn steer(&mut self, keys: &Keys) -> Result<()> {
        if keys.right {
            self.world.edit(self.player, Edit::VelocityX(RUN_SPEED))?;
        }
        if keys.jump && self.standing_on.is_some() {
            self.world.edit(self.player, Edit::VelocityY(-JUMP_SPEED))?;
        }
        Ok(())
    }

    fn collect_coins(&mut self) -> Result<()> {
        for event in self.world.events()? {
            // One read may hold several steps' events, so an earlier one may have taken this coin.
            if event.kind == EventKind::Entered && self.world.contains(event.a) {
                let worth = self.world.tag(event.a)?;
                self.world.remove(event.a)?;
                self.score += worth;
                self.log(&format!("takes a coin worth {worth}"))?;
            }
        }
        Ok(())
    }

    fn log(&mut self, deed: &str) -> Result<()> {
        // This is where a renderer would draw the player: between the last two steps.
        let Vec2 { x, y } = self.world.state(self.player)?.interpolated(self.world.alpha());
        println!("step {:3}  ({x:3.0}, {y:3.0})  the player {deed}", self.world.steps());
        Ok(())
    }
}

fn play(backend: Backend, frames_per_second: f32) -> Result<Game> {
    let mut game = Game::new(backend)?;
    for frame in 0..(SCRIPT_SECONDS * frames_per_second) as u32 {
        game.frame(&scripted_keys(frame as f32 / frames_per_second), 1.0 / frames_per_second)?;
    }
    Ok(game)
}

fn main() -> Result<()> {
    let mut game = play(Backend::Auto, 144.0)?;
    game.log(&format!("ends with {} points", game.score))
}

#[test]
fn player_crosses_the_chasm_with_every_coin_at_any_frame_rate() -> Result<()> {
    for (backend, frames_per_second) in [(Backend::Cpu, 30.0), (Backend::Cpu, 144.0), (Backend::Gpu, 50.0)] {
        let mut game = play(backend, frames_per_second)?;
        let end = game.world.state(game.player)?;
        let case = format!("{backend:?} at {frames_per_second} frames a second: {end:?}");
        assert_eq!(game.score, COINS.iter().map(|(_, worth)| worth).sum(), "{case}");
        assert!(end.position.x > 800.0 && end.velocity.length() < 0.1, "{case}");
        assert!((end.position.y + 0.5 * PLAYER_SIZE.y - GROUND_LEVEL).abs() < 0.5, "{case}");
    }
    Ok(())
}
