//! Columns of new values as the library's edits.

use shingle::glam::{Vec2, vec2};
use shingle::scene::{Column, Simulation};
use shingle::{Body, BodyId, Edit, Kind, Oscillation, Shape};

use crate::columns::{Fields, at};
use crate::failure::{Failure, Result};

const OSCILLATION: [&str; 4] = ["amplitude_x", "amplitude_y", "frequency", "phase"];

/// Gives each body its row of the fields or, if one value is refused, changes nothing.
pub fn apply(simulation: &mut Simulation, ids: &[u64], handles: &[BodyId], fields: &Fields) -> Result<()> {
    let has_list = fields.0.iter().any(|(_, column)| matches!(column, Column::Lists(_)));
    let changes = Changes::new(fields, has_list.then(|| fields.shapes(ids.len())).transpose()?);
    let current = if changes.need_motion() { simulation.bodies()? } else { Vec::new() };
    let mut edits = Vec::new();
    for (row, (id, &handle)) in ids.iter().zip(handles).enumerate() {
        let body = match current.binary_search_by_key(id, |(id, _)| *id) {
            Ok(index) => &current[index].1,
            Err(_) => simulation.world().description(handle)?,
        };
        let found = changes.edits(row, body).map_err(|problem| Failure::value(format!("row {row}: {problem}")))?;
        edits.extend(found.map(|edit| (handle, edit)));
    }
    simulation.edit_all(&edits).map_err(|error| Failure::in_rows(error, edits.len() / ids.len()))
}

type Numbers<'a> = Option<&'a [f32]>;

/// The fields that share an edit, or whose order matters, are held apart from the rest.
struct Changes<'a> {
    fields: &'a Fields,
    position: [Numbers<'a>; 2],
    acceleration: [Numbers<'a>; 2],
    one_way: [Numbers<'a>; 2],
    target: [Numbers<'a>; 2],
    shape: [Numbers<'a>; 4],
    /// With `points`, `chain` or `parts`, each row's new shape.
    shapes: Option<Vec<Shape>>,
    mass: [Numbers<'a>; 2],
    oscillation: [Numbers<'a>; 4],
    inertia: Numbers<'a>,
    omega: Numbers<'a>,
    kind: Option<&'a [Kind]>,
}

impl<'a> Changes<'a> {
    fn new(fields: &'a Fields, shapes: Option<Vec<Shape>>) -> Self {
        let numbers = |wanted: &str| {
            fields.0.iter().find_map(|(name, column)| match column {
                Column::Numbers(values) if name == wanted => Some(values.as_slice()),
                _ => None,
            })
        };
        Self {
            fields,
            position: ["x", "y"].map(numbers),
            acceleration: ["ax", "ay"].map(numbers),
            one_way: ["one_way_x", "one_way_y"].map(numbers),
            target: ["target_vx", "target_vy"].map(numbers),
            shape: ["radius", "width", "height", "length"].map(numbers),
            shapes,
            mass: ["mass", "density"].map(numbers),
            oscillation: OSCILLATION.map(numbers),
            inertia: numbers("inertia"),
            omega: numbers("omega"),
            kind: fields.0.iter().find_map(|(_, column)| match column {
                Column::Kinds(kinds) => Some(kinds.as_slice()),
                _ => None,
            }),
        }
    }

    /// Whether an edit keeps a value that changes from step to step, which then has to be read first.
    fn need_motion(&self) -> bool {
        let ([x, y], [swing @ .., phase]) = (self.position, self.oscillation);
        x.is_some() != y.is_some() || (phase.is_none() && swing.iter().any(Option::is_some))
    }

    /// Every row has the same number of edits.
    fn edits(&self, row: usize, body: &Body) -> std::result::Result<impl Iterator<Item = Edit>, &'static str> {
        let value = |numbers: Numbers<'_>| numbers.map(|numbers| at(numbers, row));
        let [mass, density] = self.mass.map(value);
        if mass.is_some() && density.is_some() {
            return Err("density must be left out when mass is given");
        }
        let swing @ [amplitude_x, amplitude_y, frequency, _] = self.oscillation.map(value);
        let has_amplitude = [amplitude_x, amplitude_y].into_iter().flatten().any(|amplitude| amplitude != 0.0);
        if has_amplitude && frequency.is_none() && body.get_oscillation().is_none() {
            return Err("frequency is missing; it must be given with an amplitude");
        }
        // Only a dynamic body needs a mass, so a body gets its mass while it is not one.
        let kind = self.kind.map(|kinds| at(kinds, row));
        let inertia = value(self.inertia).map(|inertia| Some(inertia).filter(|&inertia| inertia != 0.0));
        let shape = match &self.shapes {
            Some(shapes) => Some(shapes[row]),
            None => shape(self.shape.map(value), body.get_shape())?,
        };
        let ordered = [
            // The old inertia need not suit the new mass and shape.
            inertia.map(|_| Edit::Inertia(None)),
            kind.filter(|kind| *kind != Kind::Dynamic).map(Edit::Kind),
            shape.map(Edit::Shape),
            mass.map(Edit::Mass).or(density.map(Edit::Density)),
            kind.filter(|kind| *kind == Kind::Dynamic).map(Edit::Kind),
            inertia.map(Edit::Inertia),
            vector(self.position.map(value), body.get_position()).map(Edit::Teleport),
            vector(self.acceleration.map(value), body.get_acceleration()).map(Edit::Acceleration),
            vector(self.one_way.map(value), body.get_one_way()).map(Edit::OneWay),
            vector(self.target.map(value), body.get_target_velocity()).map(Edit::TargetVelocity),
            oscillation(swing, body.get_oscillation()),
        ];
        let single = self.fields.0.iter().filter_map(move |(name, column)| single_edit(name, column, row));
        // Omega comes last, since the kind and the lock say whether a body may have one.
        Ok(ordered.into_iter().flatten().chain(single).chain(value(self.omega).map(Edit::Omega)))
    }
}

fn single_edit(name: &str, column: &Column, row: usize) -> Option<Edit> {
    Some(match (name, column) {
        ("vx", Column::Numbers(values)) => Edit::VelocityX(at(values, row)),
        ("vy", Column::Numbers(values)) => Edit::VelocityY(at(values, row)),
        ("friction", Column::Numbers(values)) => Edit::Friction(at(values, row)),
        ("restitution", Column::Numbers(values)) => Edit::Restitution(at(values, row)),
        ("gravity_scale", Column::Numbers(values)) => Edit::GravityScale(at(values, row)),
        ("damping", Column::Numbers(values)) => Edit::Damping(at(values, row)),
        ("max_speed", Column::Numbers(values)) => {
            Edit::MaxSpeed(Some(at(values, row)).filter(|speed| *speed != f32::INFINITY))
        }
        ("layer", Column::Layers(values)) => Edit::Layer(at(values, row)),
        ("mask", Column::Layers(values)) => Edit::Mask(at(values, row)),
        ("static_for", Column::Layers(values)) => Edit::StaticFor(at(values, row)),
        ("listen", Column::Flags(values)) => Edit::Listen(at(values, row)),
        ("tag", Column::Wholes(values)) => Edit::Tag(at(values, row)),
        ("surface_speed", Column::Numbers(values)) => Edit::SurfaceSpeed(at(values, row)),
        ("group", Column::Wholes(values)) => Edit::Group(at(values, row).try_into().unwrap_or(u32::MAX)),
        ("stay_awake", Column::Flags(values)) => Edit::StayAwake(at(values, row)),
        ("angle", Column::Numbers(values)) => Edit::Angle(at(values, row)),
        ("lock_rotation", Column::Flags(values)) => Edit::LockRotation(at(values, row)),
        ("angular_damping", Column::Numbers(values)) => Edit::AngularDamping(at(values, row)),
        ("rolling_friction", Column::Numbers(values)) => Edit::RollingFriction(at(values, row)),
        ("max_acceleration", Column::Numbers(values)) => Edit::MaxAcceleration(at(values, row)),
        _ => return None,
    })
}

fn vector([x, y]: [Option<f32>; 2], old: Vec2) -> Option<Vec2> {
    x.or(y).map(|_| vec2(x.unwrap_or(old.x), y.unwrap_or(old.y)))
}

/// As in a file, a size of 0 marks another shape's columns as unused.
fn shape(
    [radius, width, height, length]: [Option<f32>; 4],
    old: Shape,
) -> std::result::Result<Option<Shape>, &'static str> {
    let is_box = [width, height].into_iter().flatten().any(|size| size != 0.0);
    let (old_radius, old_length) = match old {
        Shape::Circle { radius } => (Some(radius), 0.0),
        Shape::Capsule { radius, length } => (Some(radius), length),
        _ => (None, 0.0),
    };
    match (length.unwrap_or(if radius.is_some() && !is_box { old_length } else { 0.0 }), radius.or(old_radius)) {
        (0.0, Some(radius)) if length.is_some() && !is_box => return Ok(Some(Shape::circle(radius))),
        (0.0, _) => {}
        _ if is_box => return Err("length must be 0 or left out when width or height is given"),
        (length, Some(radius)) => return Ok(Some(Shape::capsule(radius, length))),
        (_, None) => return Err("radius is missing; it must be given for a capsule"),
    }
    match (radius, width, height, old) {
        (None, None, None, _) => Ok(None),
        (Some(radius), ..) if !is_box => Ok(Some(Shape::circle(radius))),
        (Some(radius), ..) if radius != 0.0 => Err("radius must be 0 or left out when width or height is given"),
        (_, Some(width), Some(height), _) => Ok(Some(Shape::rect(width, height))),
        (.., Shape::Rect { width: old_width, height: old_height }) => {
            Ok(Some(Shape::rect(width.unwrap_or(old_width), height.unwrap_or(old_height))))
        }
        _ => Err("width and height must both be given to make a box of a circle or another shape"),
    }
}

fn oscillation([x, y, frequency, phase]: [Option<f32>; 4], old: Option<Oscillation>) -> Option<Edit> {
    x.or(y).or(frequency).or(phase)?;
    let old = old.unwrap_or(Oscillation::new(Vec2::ZERO, 0.0));
    let amplitude = vector([x, y], old.amplitude).unwrap_or(old.amplitude);
    let new = Oscillation::new(amplitude, frequency.unwrap_or(old.frequency)).phase(phase.unwrap_or(old.phase));
    Some(Edit::Oscillation(Some(new).filter(|new| new.amplitude != Vec2::ZERO || new.frequency != 0.0)))
}
