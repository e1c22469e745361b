//! A platform game, in pixels with y down. The player walks over a hill and a step, rides a ferry across a chasm, pushes
//! a crate, and jumps up through a ledge for the last of three coins.
//!
//!     cargo run --release --example platformer              # a script plays, and a log stands in for the screen
//!     cargo run --release --example platformer -- --play    # in a window: arrows or A, D and S, and Space

mod screen;

use std::collections::HashSet;
use std::f32::consts::{FRAC_PI_2, PI};

use screen::Play;
use shingle::glam::{Vec2, vec2};
use shingle::{Body, BodyId, Character, EventKind, Oscillation, Result, Settings, Shape, World, WorldBuilder};
use winit::keyboard::KeyCode::{self, ArrowDown, ArrowLeft, ArrowRight, KeyA, KeyD, KeyS, Space};

const GROUND_LEVEL: f32 = 400.0;
const START: Vec2 = vec2(40.0, GROUND_LEVEL - 20.0);
const PLAYER_LAYER: u32 = 2;
/// In pixels per second.
const RUN_SPEED: f32 = 200.0;
const JUMP_SPEED: f32 = 420.0;
/// Each coin's place, and its worth, which rides in the body's tag.
const COINS: [(Vec2, u64); 3] = [(vec2(170.0, 340.0), 10), (vec2(500.0, 380.0), 20), (vec2(760.0, 290.0), 50)];
const SCRIPT_SECONDS: f32 = 9.0;

struct Game {
    world: World,
    player: BodyId,
    ferry: BodyId,
    velocity: Vec2,
    standing_on: Option<BodyId>,
    score: u64,
}

fn terrain(points: &[(f32, f32)]) -> Result<Body> {
    let points: Vec<Vec2> = points.iter().map(|&(x, height)| vec2(x, GROUND_LEVEL - height)).collect();
    Ok(Body::new(Shape::chain(&points)?).friction(0.5))
}

impl Play for Game {
    const VIEW: (Vec2, f32) = (vec2(500.0, 300.0), -800.0);

    fn new(builder: WorldBuilder) -> Result<Self> {
        let settings = Settings::default().units_per_metre(100.0).gravity(vec2(0.0, 980.0)).rotation(true);
        let mut world = builder.settings(settings).build()?;
        let hill = [(0.0, 200.0), (0.0, 0.0), (80.0, 0.0), (150.0, 40.0), (190.0, 40.0), (260.0, 0.0)];
        let step = [(290.0, 0.0), (290.0, 10.0), (320.0, 10.0), (320.0, 0.0), (350.0, 0.0), (350.0, -200.0)];
        world.add(terrain(&[hill, step].concat())?)?;
        world.add(terrain(&[(650.0, -200.0), (650.0, 0.0), (1000.0, 0.0), (1000.0, 200.0)])?)?;
        world.add(terrain(&[(720.0, 70.0), (820.0, 70.0)])?.one_way(0.0, -1.0))?;
        world.add(Body::rect(30.0, 30.0).at(730.0, GROUND_LEVEL - 15.0).mass(0.5).friction(0.3))?;
        let crossing = Oscillation::new(vec2(100.0, 0.0), 0.15).phase(PI);
        let ferry =
            world.add(Body::rect(96.0, 12.0).at(500.0, GROUND_LEVEL + 6.0).kinematic().oscillation(crossing))?;

        let coin = Body::circle(8.0).sensor().mask(PLAYER_LAYER);
        world.add_all(COINS.map(|(place, worth)| coin.at(place.x, place.y).tag(worth)))?;
        let player = Body::capsule(12.0, 16.0).angle(FRAC_PI_2).kinematic().layer(PLAYER_LAYER);
        let player = world.add(player.at(START.x, START.y))?;
        Ok(Self { world, player, ferry, velocity: Vec2::ZERO, standing_on: None, score: 0 })
    }

    fn frame(&mut self, held: &HashSet<KeyCode>, elapsed: f32) -> Result<()> {
        for _ in 0..self.world.steps_due(elapsed)? {
            self.walk(held)?;
            self.world.step()?;
        }
        if self.world.position(self.player)?.y > 2.0 * GROUND_LEVEL {
            self.world.teleport(self.player, START)?;
        }
        self.collect_coins()
    }

    fn world(&mut self) -> &mut World {
        &mut self.world
    }
}

impl Game {
    fn walk(&mut self, held: &HashSet<KeyCode>) -> Result<()> {
        let is_held = |keys: [KeyCode; 2]| keys.iter().any(|key| held.contains(key));
        self.velocity.x = RUN_SPEED * (f32::from(is_held([ArrowRight, KeyD])) - f32::from(is_held([ArrowLeft, KeyA])));
        self.velocity += self.world.settings().get_gravity() * self.world.settings().get_dt();
        if held.contains(&Space) && self.standing_on.is_some() {
            self.velocity.y = -JUMP_SPEED;
        }
        let character = Character::new(self.player, self.velocity);
        let character = if is_held([ArrowDown, KeyS]) { character.drop_through() } else { character };
        let movement = self.world.move_characters(&[character])?.remove(0);
        self.velocity = movement.velocity;
        if movement.ground == std::mem::replace(&mut self.standing_on, movement.ground) {
            return Ok(());
        }
        self.log(match movement.ground {
            None => "is in the air",
            Some(body) if body == self.ferry => "rides the ferry",
            Some(_) => "is on solid ground",
        })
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

fn scripted_keys(time: f32) -> HashSet<KeyCode> {
    let script = [(0.1..1.9, ArrowRight), (5.0..6.0, ArrowRight), (6.2..6.3, Space)];
    script.into_iter().filter(|(span, _)| span.contains(&time)).map(|(_, key)| key).collect()
}

fn follow_script(builder: WorldBuilder, frames_per_second: f32) -> Result<Game> {
    let mut game = Game::new(builder)?;
    for frame in 0..(SCRIPT_SECONDS * frames_per_second) as u32 {
        game.frame(&scripted_keys(frame as f32 / frames_per_second), 1.0 / frames_per_second)?;
    }
    Ok(game)
}

fn main() -> screen::Result<()> {
    if std::env::args().any(|argument| argument == "--play") {
        return screen::show::<Game>();
    }
    let mut game = follow_script(World::builder(), 144.0)?;
    Ok(game.log(&format!("ends with {} points", game.score))?)
}

#[test]
fn player_crosses_the_chasm_with_every_coin_at_any_frame_rate() -> Result<()> {
    use shingle::Backend::{Cpu, Gpu};
    for (backend, frames_per_second) in [(Cpu, 30.0), (Cpu, 144.0), (Gpu, 50.0)] {
        let mut game = follow_script(World::builder().backend(backend), frames_per_second)?;
        let end = game.world.state(game.player)?;
        let case = format!("{backend:?} at {frames_per_second} frames a second: {end:?}");
        assert_eq!(game.score, COINS.iter().map(|(_, worth)| worth).sum(), "{case}");
        assert!((end.position.y - (START.y - 70.0)).abs() < 0.5 && end.velocity.length() < 0.1, "{case}");
    }
    Ok(())
}
