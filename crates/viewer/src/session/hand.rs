//! The tools. Each asks the world a question behind one turn's steps, and acts on the answer ahead of the next.

use shingle::Vector;
use shingle::scene::Simulation;
use shingle::{Body, BodyId, Edit, Pending, Region, Result, State, World};
use web_time::Instant;

use super::pour::Spout;
use super::{Gesture, Tool, is_loose};

/// The share of its way to the pointer that a dragged body covers in a turn. Under 1, so that it does not overshoot.
const PULL: f32 = 0.5;
/// Top speeds in points a second, so that the tools feel alike at any scale.
const DRAG_SPEED: f32 = 2500.0;
const STIR_SPEED: f32 = 600.0;
/// How far a click may miss a body, in points.
const GRAB_REACH: f32 = 3.0;

enum Question {
    /// Which bodies are under the tool?
    Under(Tool, Pending<Vec<Vec<BodyId>>>),
    /// Where is the dragged body?
    Whereabouts(Pending<Vec<State>>),
    /// Where are those that the pointer is over? The nearest to the viewer is the one that is seen.
    #[cfg(dim3)]
    Nearest(Vec<BodyId>, Pending<Vec<State>>),
    /// Which of these bodies have room?
    Room(Vec<Body>, Pending<Vec<Vec<BodyId>>>),
}

#[derive(Default)]
pub struct Hand {
    /// The gesture while the button is down, and when it was last seen.
    gesture: Option<(Gesture, Instant)>,
    /// A gesture that no question has been asked about.
    unasked: Option<Gesture>,
    velocity: Vector,
    held: Option<BodyId>,
    question: Option<Question>,
    spout: Spout,
}

fn loose(world: &World, bodies: Vec<Vec<BodyId>>) -> Vec<BodyId> {
    bodies.into_iter().flatten().filter(|&id| world.description(id).is_ok_and(is_loose)).collect()
}

impl Hand {
    pub fn new(world: &World) -> Self {
        let mut hand = Self::default();
        hand.spout.study(world);
        hand
    }

    /// Forgets the world's handles and reads, and keeps what it pours.
    pub fn let_go(&mut self) {
        *self = Self { spout: std::mem::take(&mut self.spout), ..Self::default() };
    }

    pub fn is_busy(&self) -> bool {
        self.question.is_some() || self.unasked.is_some()
    }

    pub fn held(&self) -> Option<BodyId> {
        self.held
    }

    pub fn follow(&mut self, gesture: Option<Gesture>) {
        let before = std::mem::replace(&mut self.gesture, gesture.map(|gesture| (gesture, Instant::now())));
        if let Some((gesture, _)) = &self.gesture {
            self.unasked = Some(gesture.clone().after(self.unasked.take()));
        }
        self.velocity = match (before, &self.gesture) {
            (Some((before, since)), Some((now, _))) if before.tool == now.tool => {
                let latest = (now.position - before.position) / since.elapsed().as_secs_f32().max(1e-3);
                self.velocity.midpoint(latest).clamp_length_max(STIR_SPEED * now.point)
            }
            _ => {
                self.held = None;
                Vector::ZERO
            }
        };
    }

    /// Acts on the answer, if it has come. The steps that follow last `duration` seconds.
    pub fn act(&mut self, simulation: &mut Simulation, duration: f32) -> Result<()> {
        let Some(mut question) = self.question.take() else { return Ok(()) };
        let acted = match &mut question {
            Question::Under(tool, pending) => {
                simulation.try_take(pending)?.map(|found| self.touch(simulation, *tool, found))
            }
            Question::Whereabouts(pending) => {
                simulation.try_take(pending)?.map(|states| self.pull(simulation, states[0].position, duration))
            }
            #[cfg(dim3)]
            Question::Nearest(bodies, pending) => simulation.try_take(pending)?.map(|states| {
                self.held = self.gesture.as_ref().and_then(|(gesture, _)| {
                    let nearness = |state: &State| state.position.dot(gesture.sight.toward_viewer());
                    bodies.iter().zip(&states).max_by(|a, b| nearness(a.1).total_cmp(&nearness(b.1))).map(|(&id, _)| id)
                });
                Ok(())
            }),
            Question::Room(candidates, pending) => simulation.try_take(pending)?.map(|obstacles| {
                let clear = candidates.iter().zip(obstacles).filter(|(_, found)| found.is_empty());
                simulation.add_all(&clear.map(|(body, _)| *body).collect::<Vec<_>>()).map(drop)
            }),
        };
        self.question = self.question.take().or(acted.is_none().then_some(question));
        acted.unwrap_or(Ok(()))
    }

    /// Asks what the tool needs to know, unless an answer is outstanding.
    pub fn ask(&mut self, simulation: &mut Simulation) -> Result<()> {
        let Some(gesture) = self.unasked.take_if(|_| self.question.is_none()) else { return Ok(()) };
        let Gesture { tool, start, point, sight, .. } = gesture;
        // A source's bodies, before the eraser can take the last of them.
        self.spout.study(simulation.world());
        // A sink may have taken it.
        self.held = self.held.filter(|&held| simulation.world().contains(held));
        self.question = Some(match (tool, self.held) {
            (Tool::Drag, Some(held)) => Question::Whereabouts(simulation.request_states_of(&[held])?),
            (Tool::Drag, None) => {
                let nearest_first = [Region::point(start), sight.region(start, GRAB_REACH * point)];
                Question::Under(tool, simulation.request_overlaps(&nearest_first)?)
            }
            (Tool::Stir | Tool::Erase, _) => Question::Under(tool, simulation.request_overlaps(&gesture.swept())?),
            (Tool::Pour, _) => {
                let (candidates, outlines) = self.spout.candidates(simulation.world(), &gesture, self.velocity);
                Question::Room(candidates, simulation.request_overlaps(&outlines)?)
            }
            #[cfg(dim3)]
            (Tool::Orbit, _) => return Ok(()),
        });
        Ok(())
    }

    fn touch(&mut self, simulation: &mut Simulation, tool: Tool, found: Vec<Vec<BodyId>>) -> Result<()> {
        let mut bodies = loose(simulation.world(), found);
        if tool != Tool::Drag {
            // The brush's imprints overlap.
            bodies.sort_unstable();
            bodies.dedup();
        }
        match tool {
            #[cfg(dim3)]
            Tool::Drag if bodies.len() > 1 => {
                let states = simulation.request_states_of(&bodies)?;
                self.question = Some(Question::Nearest(bodies, states));
            }
            Tool::Drag => self.held = self.gesture.as_ref().and(bodies.first().copied()),
            Tool::Stir if self.gesture.is_some() => {
                simulation
                    .edit_all(&bodies.iter().map(|&id| (id, Edit::Velocity(self.velocity))).collect::<Vec<_>>())?;
            }
            Tool::Erase => simulation.remove_all(&bodies)?,
            _ => {}
        }
        Ok(())
    }

    /// The body stays dynamic, so walls stop it, and it flies on when it is let go. The hand stops its spin.
    fn pull(&self, simulation: &mut Simulation, from: Vector, duration: f32) -> Result<()> {
        let held = self.held.filter(|&held| simulation.world().contains(held));
        let (Some(held), Some((gesture, _))) = (held, &self.gesture) else { return Ok(()) };
        let to = gesture.sight.level_with(gesture.position, from);
        let edit = if duration > 0.0 {
            Edit::Velocity((PULL * (to - from) / duration).clamp_length_max(DRAG_SPEED * gesture.point))
        } else {
            Edit::Teleport(to)
        };
        simulation.edit_all(&[(held, edit), (held, Edit::Omega(Default::default()))])
    }
}

#[cfg(test)]
mod tests {
    use shingle::glam::{Vec2, vec2};
    use shingle::scene::Scene;
    use shingle::{Backend, Settings, Shape};

    use super::*;

    fn weightless(csv: &str, settings: Settings) -> Simulation {
        let mut scene = Scene::from_csv(csv, "scene").unwrap();
        scene.set_settings(settings.gravity(Vec2::ZERO)).unwrap();
        Simulation::new(&scene, World::builder().backend(Backend::Cpu)).unwrap()
    }

    fn gesture(tool: Tool, position: Vec2) -> Gesture {
        Gesture {
            tool,
            start: Vec2::ZERO,
            position,
            radius: 4.0,
            point: 0.02,
            trail: Vec::new(),
            sight: Default::default(),
        }
    }

    /// Uses a tool for one turn, while paused.
    fn apply(hand: &mut Hand, simulation: &mut Simulation, gesture: Gesture) -> Vec<Body> {
        hand.follow(Some(gesture));
        hand.ask(simulation).unwrap();
        hand.act(simulation, 0.0).unwrap();
        simulation.bodies().unwrap().into_iter().map(|(_, body)| body).collect()
    }

    /// Holds a tool down from the origin to `end` for a second, over a disc at the origin and a static one above it.
    fn bodies_after(tool: Tool, end: Vec2) -> Vec<Body> {
        let mut simulation = weightless("x,y,radius,kind\n0,0,0.5,dynamic\n0,2,0.5,static", Settings::default());
        let mut hand = Hand::new(simulation.world());
        for turn in 0..60 {
            hand.follow(Some(gesture(tool, end * (turn as f32 / 30.0).min(1.0))));
            hand.act(&mut simulation, 1.0 / 60.0).unwrap();
            simulation.step_by(1).unwrap();
            hand.ask(&mut simulation).unwrap();
        }
        // A snapshot is refused if the tools have left the ids out of step with the world.
        let on_cpu = World::builder().backend(Backend::Cpu);
        let mut restored = Simulation::restore(&simulation.snapshot().unwrap(), on_cpu).unwrap();
        restored.bodies().unwrap().into_iter().map(|(_, body)| body).collect()
    }

    #[test]
    fn dragged_body_comes_to_rest_at_the_pointer() {
        let dragged = bodies_after(Tool::Drag, vec2(5.0, -3.0))[0];
        assert!(dragged.get_position().distance(vec2(5.0, -3.0)) < 0.01 && dragged.get_velocity().length() < 0.01);
    }

    #[test]
    fn stirring_carries_a_body_along() {
        let stirred = bodies_after(Tool::Stir, vec2(-3.0, 0.0))[0].get_position();
        assert!(stirred.x < -0.1 && stirred.y == 0.0, "{stirred}");
    }

    #[test]
    fn eraser_spares_statics() {
        let left = bodies_after(Tool::Erase, Vec2::ZERO);
        assert_eq!(left.iter().map(Body::get_position).collect::<Vec<_>>(), [vec2(0.0, 2.0)]);
    }

    #[test]
    fn quick_stroke_erases_a_stripe_even_across_turns_that_were_skipped() {
        let rows: String = (0..=100).map(|x| format!("{x},3.9,0.1\n{x},4.3,0.1\n")).collect();
        let mut simulation = weightless(&format!("x,y,radius\n{rows}"), Settings::default());
        let mut hand = Hand::new(simulation.world());
        let [first, second] = [0.0, 50.0].map(|x| {
            let mut half = gesture(Tool::Erase, vec2(x, 0.0));
            half.move_to(vec2(x + 50.0, 0.0));
            half
        });
        hand.follow(Some(first));
        let left = apply(&mut hand, &mut simulation, second);
        assert_eq!(left.iter().map(|body| body.get_position().y).collect::<Vec<_>>(), [4.3; 101]);
    }

    #[test]
    fn scenes_own_bodies_are_poured_after_all_were_erased_and_the_backend_switched() {
        let mut simulation = weightless("x,y,width,height,friction\n0,0,0.3,0.2,0.9", Settings::default());
        let mut hand = Hand::new(simulation.world());
        assert_eq!(apply(&mut hand, &mut simulation, gesture(Tool::Erase, Vec2::ZERO)), []);
        hand.let_go();
        let poured = apply(&mut hand, &mut simulation, gesture(Tool::Pour, Vec2::ZERO));
        assert!(poured.len() > 10);
        assert!(poured.iter().all(|body| (body.get_shape(), body.get_friction()) == (Shape::rect(0.3, 0.2), 0.9)));
    }

    /// A spinning plank along the diagonal.
    fn plank() -> Simulation {
        weightless("x,y,width,height,angle,omega\n0,0,2,0.1,0.8,3", Settings::default().rotation(true))
    }

    #[test]
    fn turned_plank_is_grabbed_and_erased_only_where_it_is() {
        for (place, is_on_it) in [(vec2(0.6, 0.6), true), (vec2(0.9, 0.0), false), (vec2(0.6, -0.6), false)] {
            let (mut simulation, mut hand) = (plank(), Hand::default());
            let at_place = |tool| Gesture { start: place, radius: 0.1, ..gesture(tool, place) };
            apply(&mut hand, &mut simulation, at_place(Tool::Drag));
            assert_eq!(hand.held().is_some(), is_on_it, "{place}");
            assert_eq!(apply(&mut hand, &mut simulation, at_place(Tool::Erase)).is_empty(), is_on_it, "{place}");
        }
    }

    #[test]
    fn held_body_keeps_its_angle_and_stops_spinning() {
        let (mut simulation, mut hand) = (plank(), Hand::default());
        let [_, held] = [0; 2].map(|_| apply(&mut hand, &mut simulation, gesture(Tool::Drag, Vec2::X))[0]);
        assert_eq!((held.get_position(), held.get_angle(), held.get_omega()), (Vec2::X, 0.8, 0.0));
    }

    #[test]
    fn turned_bodies_are_poured_clear_of_each_other_also_after_rotation_is_switched_off() {
        let mut simulation =
            weightless("x,y,width,height,angle,omega\n0,0,1,1,0.8,3", Settings::default().rotation(true));
        let mut hand = Hand::new(simulation.world());
        simulation.set_settings(simulation.world().settings().clone().rotation(false)).unwrap();
        let bodies =
            (0..30).map(|_| apply(&mut hand, &mut simulation, gesture(Tool::Pour, Vec2::ZERO))).last().unwrap();
        assert!(bodies.len() > 10 && bodies.iter().all(|body| body.get_angle() == 0.8));
        let outline = |body: &Body| Region::rect(body.get_position(), Vec2::ONE).angle(0.8);
        let found = simulation.overlaps(&bodies.iter().map(outline).collect::<Vec<_>>()).unwrap();
        assert!(found.iter().all(|inside| inside.len() == 1));
    }

    #[test]
    fn nothing_is_poured_beyond_the_periods_edge() {
        let mut simulation = weightless("x,y,radius\n20,20,0.1", Settings::default().periodic(vec2(40.0, 0.0)));
        let mut hand = Hand::new(simulation.world());
        assert_eq!(apply(&mut hand, &mut simulation, gesture(Tool::Pour, vec2(50.0, 0.0))).len(), 1);
        let astride = apply(&mut hand, &mut simulation, gesture(Tool::Pour, vec2(0.0, -9.0)));
        assert!(astride.len() > 10 && astride[1..].iter().all(|body| (0.0..5.0).contains(&body.get_position().x)));
    }

    #[test]
    fn poured_bodies_are_like_the_scenes_and_do_not_overlap() {
        let bodies = bodies_after(Tool::Pour, Vec2::ZERO);
        assert!(bodies.len() > 15, "{}", bodies.len());
        for (index, body) in bodies.iter().enumerate() {
            assert_eq!(body.get_shape(), bodies[0].get_shape());
            assert!(bodies[..index].iter().all(|other| other.get_position().distance(body.get_position()) > 0.99));
        }
    }
}
