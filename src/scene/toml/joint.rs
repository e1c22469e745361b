//! The `[[joint]]` entry.

use super::link::body;
use super::table::{Item, Table};
use crate::dynamics::Placement;
use crate::scene::Scene;
use crate::{Joint, JointKind, Result};

const KEYS: [&str; 14] = [
    "kind",
    "a",
    "b",
    "at",
    "axis",
    "limits",
    "motor_speed",
    "motor_max",
    "frequency",
    "damping_ratio",
    "target",
    "break_force",
    "break_torque",
    "collide",
];
/// Each key that would do nothing without another.
const NEEDS: [[&str; 2]; 3] = [["motor_speed", "motor_max"], ["damping_ratio", "frequency"], ["target", "frequency"]];
#[cfg(dim2)]
const WITH_AXIS: ([JointKind; 2], &str) = ([JointKind::Slider, JointKind::Wheel], "a slider or a wheel");
#[cfg(dim3)]
const WITH_AXIS: ([JointKind; 2], &str) = ([JointKind::Slider, JointKind::Hinge], "a slider or a hinge");

/// Reads a joint, once the scene has all its bodies.
pub(super) fn joint(scene: &Scene, table: Table<'_>) -> Result<Joint> {
    table.allow("key", KEYS)?;
    let kind = kind(table.require("kind")?)?;
    for [key, needed] in NEEDS {
        if let (Some(item), None) = (table.get(key), table.get(needed)) {
            return Err(item.error(format!("{needed} is missing; {key} needs it")));
        }
    }
    let (a, b) = (body(scene, table.require("a")?)?.0, table.optional("b", |b| body(scene, b))?.map(|(b, _)| b));
    let joint = Joint::new(kind, a, b);
    let joint = match table.get("axis") {
        _ if WITH_AXIS.0.contains(&kind) => joint.axis(table.require("axis")?.vector()?),
        Some(axis) => return Err(axis.error(format!("axis is only for {}", WITH_AXIS.1))),
        None => joint,
    };
    let number = |key| table.optional(key, Item::number).map(Option::unwrap_or_default);
    let joint = Joint {
        placement: Placement::Present(table.optional("at", Item::vector)?),
        limits: table.optional("limits", Item::numbers)?,
        motor_speed: number("motor_speed")?,
        motor_max: number("motor_max")?,
        frequency: number("frequency")?,
        damping_ratio: number("damping_ratio")?,
        target: number("target")?,
        break_force: table.optional("break_force", Item::number)?,
        break_torque: table.optional("break_torque", Item::number)?,
        collides: table.optional("collide", |item| item.cell(|cell| cell.flag()))?.unwrap_or(false),
        ..joint
    };
    joint.validate().map_err(|error| table.locate(error))?;
    Ok(joint)
}

fn kind(item: Item<'_>) -> Result<JointKind> {
    match item.string()?.to_ascii_lowercase().as_str() {
        "hinge" => Ok(JointKind::Hinge),
        "slider" => Ok(JointKind::Slider),
        "weld" => Ok(JointKind::Weld),
        #[cfg(dim2)]
        "wheel" => Ok(JointKind::Wheel),
        #[cfg(dim3)]
        "ball" => Ok(JointKind::Ball),
        _ => Err(item.refuse(if cfg!(dim3) { "hinge, slider, weld or ball" } else { "hinge, slider, weld or wheel" })),
    }
}

#[cfg(all(test, dim2))]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::scene::Simulation;
    use crate::scene::linking::stand_in;
    use crate::{Backend, World};

    fn read(joint: &str) -> Result<Scene> {
        let bodies = "[[body]]\nx = 1\nradius = 1\n[[body]]\nx = 9\nradius = 1\n";
        Scene::from_toml(&format!("[[joint]]\n{joint}\n{bodies}"), "scene.toml")
    }

    #[test]
    fn joint_has_every_key() {
        let [a, b] = [0, 1].map(stand_in);
        assert_eq!(read("kind = 'WELD'\na = 1").unwrap().joints, [Joint::weld(b, None)]);
        let text = "kind = 'wheel'\na = 0\nb = 1\nat = [1, 2]\naxis = [0, 3]\nlimits = [-4, 5]\nmotor_speed = 6\n\
                    motor_max = 7\nfrequency = 8\ndamping_ratio = 9\ntarget = 10\nbreak_force = 11\n\
                    break_torque = 12\ncollide = true";
        let wheel = Joint::wheel(a, b, vec2(0.0, 3.0)).at(1.0, 2.0).limits(-4.0, 5.0).motor(6.0, 7.0).spring(8.0, 9.0);
        assert_eq!(read(text).unwrap().joints, [wheel.target(10.0).break_force(11.0).break_torque(12.0).collide()]);
    }

    #[test]
    fn bad_joint_is_refused_on_its_line() {
        for (text, expected) in [
            ("a = 0", "line 1: kind is missing"),
            ("kind = 'ball'\na = 0", "line 2: kind is 'ball'; it must be hinge, slider, weld or wheel"),
            ("kind = 'weld'\na = 0\nb = 0", "line 4: b is the same body as a"),
            ("kind = 'weld'\na = 2", "line 3: a is 2"),
            ("kind = 'slider'\na = 0", "line 1: axis is missing"),
            ("kind = 'slider'\na = 0\naxis = [0, 0]", "line 4: axis is [0, 0]"),
            ("kind = 'weld'\na = 0\naxis = [0, 1]", "line 4: axis is only for"),
            ("kind = 'hinge'\na = 0\nmotor_speed = 1", "line 4: motor_max is missing"),
            ("kind = 'hinge'\na = 0\ntarget = 1", "line 4: frequency is missing"),
            ("kind = 'hinge'\na = 0\nlimits = [1, -1]", "line 4: limits is [1, -1]"),
            ("kind = 'weld'\na = 0\nfrequency = 1", "line 4: frequency is given; it must be left out for a weld"),
            (
                "kind = 'hinge'\na = 0",
                "line 2: kind is hinge, which needs bodies that turn, and rotation is off; set rotation",
            ),
            ("kind = 'weld'\na = 0\n[[link]]\na = 0\nb = 1\nat_b = [0, 1]", "line 7: at_b is [0, 1], which needs"),
            ("kind = 'weld'\na = 0\nat = [1, 2000]", "line 4: at is 2000 from the centre of a"),
            (
                "kind = 'weld'\na = 0\n[[link]]\na = 0\nb = 1\nat_b = [0, 2000]",
                "line 7: at_b is 2000 from the centre of b",
            ),
        ] {
            let started = read(text).and_then(|scene| Simulation::new(&scene, World::builder().backend(Backend::Cpu)));
            let message = started.err().unwrap().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
