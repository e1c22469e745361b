//! Columns of new values as the library's edits.

use super::errors::in_rows;
use super::fields::Fields;
use super::library::scene::{Batch, Column};
use super::library::{Body, BodyId, DIMENSIONS, Edit, Kind, Material, Oscillation, Shape, Vector};
use super::materials;
use super::{ANY_SIDE, BALL, BODY_ORIENTATION, OMEGA_COLUMNS, ORIENTATION_COLUMNS, ORIENTATION_EDIT, OWN_EDITS};
use super::{SIDE_MISSING, SIDES, ball_radius, box_of, box_size};
use crate::columns::at;
use crate::components::{AXES, Components};
use crate::failure::{Failure, Result};

/// Gives each body its row of the fields or, if one value is refused, changes nothing.
pub fn apply<'a>(
    batch: &mut Batch,
    handles: &[BodyId],
    fields: &Fields,
    materials_of_world: impl Fn(usize) -> &'a [Material],
) -> Result<()> {
    let has_list = fields.0.iter().any(|(name, column)| matches!(column, Column::Lists(_)) && name != "material");
    let changes = Changes::new(fields, has_list.then(|| fields.shapes(handles.len())).transpose()?);
    let current = if changes.need_motion() { batch.bodies()? } else { Vec::new() };
    let (mut edits, mut ends) = (Vec::new(), Vec::with_capacity(handles.len()));
    for (row, &handle) in handles.iter().enumerate() {
        let (world, id) =
            batch.id_of(handle).ok_or_else(|| Failure::value(format!("row {row}: it has left its world")))?;
        let current = current.get(world).map_or(&[][..], Vec::as_slice);
        let body = match current.binary_search_by_key(&id, |(id, _)| *id) {
            Ok(index) => &current[index].1,
            Err(_) => batch.world().description(handle)?,
        };
        let material = materials::of_row(materials_of_world(world), fields, row)?;
        let found =
            changes.edits(row, body, material).map_err(|problem| Failure::value(format!("row {row}: {problem}")))?;
        edits.extend(found.map(|edit| (handle, edit)));
        ends.push(edits.len());
    }
    batch.edit_all(&edits).map_err(|error| in_rows(error, |item| ends.partition_point(|&end| end <= item)))
}

type Numbers<'a> = Option<&'a [f32]>;

/// The columns of one value's components, of which some may be left out.
struct Partial<'a>(Vec<Numbers<'a>>);

impl Partial<'_> {
    fn is_given(&self) -> bool {
        self.0.iter().any(Option::is_some)
    }

    fn has_gaps(&self) -> bool {
        self.is_given() && self.0.contains(&None)
    }

    fn is_nonzero(&self, row: usize) -> bool {
        self.0.iter().flatten().any(|numbers| at(numbers, row) != 0.0)
    }

    /// The old value with this row's components in it, if any is given.
    fn over<V: Components>(&self, row: usize, old: V) -> Option<V> {
        let component = |(new, &old): (&Numbers<'_>, &f32)| new.map_or(old, |numbers| at(numbers, row));
        let merged = || Vec::from_iter(self.0.iter().zip(old.components()).map(component));
        self.is_given().then(|| V::from_components(&merged()))
    }
}

/// The fields that share an edit, or whose order matters, are held apart from the rest.
struct Changes<'a> {
    fields: &'a Fields,
    position: Partial<'a>,
    orientation: Partial<'a>,
    omega: Partial<'a>,
    acceleration: Partial<'a>,
    one_way: Partial<'a>,
    target: Partial<'a>,
    hold: Partial<'a>,
    youngs_modulus: Numbers<'a>,
    has_material: bool,
    radius: Numbers<'a>,
    length: Numbers<'a>,
    sides: Partial<'a>,
    /// With `points`, `chain`, `mesh` or `parts`, each row's new shape.
    shapes: Option<Vec<Shape>>,
    mass: [Numbers<'a>; 2],
    amplitude: Partial<'a>,
    frequency: Numbers<'a>,
    phase: Numbers<'a>,
    inertia: Numbers<'a>,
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
        let named = |names: &[&str]| Partial(names.iter().map(|name| numbers(name)).collect());
        let vector =
            |prefix: &str| Partial(AXES[..DIMENSIONS].iter().map(|axis| numbers(&format!("{prefix}{axis}"))).collect());
        Self {
            fields,
            position: vector(""),
            orientation: named(ORIENTATION_COLUMNS),
            omega: named(OMEGA_COLUMNS),
            acceleration: vector("a"),
            one_way: vector("one_way_"),
            target: vector("target_v"),
            hold: vector("hold_"),
            youngs_modulus: numbers("youngs_modulus"),
            has_material: fields.get("material").is_some(),
            radius: numbers("radius"),
            length: numbers("length"),
            sides: named(&SIDES),
            shapes,
            mass: ["mass", "density"].map(numbers),
            amplitude: vector("amplitude_"),
            frequency: numbers("frequency"),
            phase: numbers("phase"),
            inertia: numbers("inertia"),
            kind: fields.0.iter().find_map(|(_, column)| match column {
                Column::Kinds(kinds) => Some(kinds.as_slice()),
                _ => None,
            }),
        }
    }

    /// Whether an edit keeps a value that changes from step to step, which then has to be read first.
    fn need_motion(&self) -> bool {
        let keeps_phase = self.phase.is_none() && (self.amplitude.is_given() || self.frequency.is_some());
        keeps_phase || [&self.position, &self.orientation, &self.omega].into_iter().any(Partial::has_gaps)
    }

    /// The `material` has only the values that the row lacks.
    fn edits(
        &self,
        row: usize,
        body: &Body,
        material: Option<Material>,
    ) -> std::result::Result<impl Iterator<Item = Edit>, String> {
        let value = |numbers: Numbers<'_>| numbers.map(|numbers| at(numbers, row));
        let [mass, density] = self.mass.map(value);
        if mass.is_some() && density.is_some() {
            return Err("density must be left out when mass is given".to_owned());
        }
        if self.amplitude.is_nonzero(row) && self.frequency.is_none() && body.get_oscillation().is_none() {
            return Err("frequency is missing; it must be given with an amplitude".to_owned());
        }
        // Only a dynamic body needs a mass, so a body gets its mass while it is not one.
        let kind = self.kind.map(|kinds| at(kinds, row));
        let inertia = value(self.inertia).map(|inertia| Some(inertia).filter(|&inertia| inertia != 0.0));
        let shape = match &self.shapes {
            Some(shapes) => Some(shapes[row]),
            None => self.shape(row, body.get_shape())?,
        };
        let shared = move || material.into_iter().flat_map(|material| material.values());
        let of_material = |wanted| shared().find_map(|(key, value)| (key == wanted).then_some(value));
        let modulus = of_material("youngs_modulus").or(value(self.youngs_modulus));
        let ordered = [
            // The old inertia need not suit the new mass and shape.
            inertia.map(|_| Edit::Inertia(None)),
            kind.filter(|kind| *kind != Kind::Dynamic).map(Edit::Kind),
            shape.map(Edit::Shape),
            mass.map(Edit::Mass).or(density.or(of_material("density")).map(Edit::Density)),
            self.has_material.then(|| Edit::MaterialName(material.map_or("", |material| material.name()))),
            // Under Hertz's law a dynamic body needs a modulus or a hold, so it gets one before it loses the other.
            modulus.filter(|&modulus| modulus != 0.0).map(|modulus| Edit::YoungsModulus(Some(modulus))),
            self.hold.over(row, body.get_hold()).map(Edit::Hold),
            modulus.filter(|&modulus| modulus == 0.0).map(|_| Edit::YoungsModulus(None)),
            kind.filter(|kind| *kind == Kind::Dynamic).map(Edit::Kind),
            inertia.map(Edit::Inertia),
            self.position.over(row, body.get_position()).map(Edit::Teleport),
            self.acceleration.over(row, body.get_acceleration()).map(Edit::Acceleration),
            self.one_way.over(row, body.get_one_way()).map(Edit::OneWay),
            self.target.over(row, body.get_target_velocity()).map(Edit::TargetVelocity),
            self.oscillation(row, body.get_oscillation()),
            self.orientation.over(row, BODY_ORIENTATION(body)).map(ORIENTATION_EDIT),
        ];
        let single = self.fields.0.iter().filter_map(move |(name, column)| single_edit(name, column, row));
        let single = single.chain(shared().filter_map(|(key, value)| number_edit(key, value)));
        // Omega comes last, since the kind and the lock say whether a body may have one.
        Ok(ordered.into_iter().flatten().chain(single).chain(self.omega.over(row, body.get_omega()).map(Edit::Omega)))
    }

    /// As in a file, a size of 0 marks another shape's columns as unused.
    fn shape(&self, row: usize, old: Shape) -> std::result::Result<Option<Shape>, String> {
        let [radius, length] = [self.radius, self.length].map(|numbers| Some(at(numbers?, row)));
        let is_box = self.sides.is_nonzero(row);
        let beside_box = |field| Err(format!("{field} must be 0 or left out when {ANY_SIDE} is given"));
        let (old_radius, old_length) = match old {
            Shape::Capsule { radius, length } => (Some(radius), length),
            _ => (ball_radius(old), 0.0),
        };
        match (length.unwrap_or(if radius.is_some() && !is_box { old_length } else { 0.0 }), radius.or(old_radius)) {
            (0.0, Some(radius)) if length.is_some() && !is_box => return Ok(Some(BALL(radius))),
            (0.0, _) => {}
            _ if is_box => return beside_box("length"),
            (length, Some(radius)) => return Ok(Some(Shape::capsule(radius, length))),
            (_, None) => return Err("radius is missing; it must be given for a capsule".to_owned()),
        }
        match (radius, box_size(old)) {
            (Some(radius), _) if !is_box => Ok(Some(BALL(radius))),
            (Some(radius), _) if radius != 0.0 => beside_box("radius"),
            (_, None) if self.sides.has_gaps() => Err(SIDE_MISSING.to_owned()),
            (_, old_size) => Ok(self.sides.over(row, old_size.unwrap_or_default()).map(box_of)),
        }
    }

    fn oscillation(&self, row: usize, old: Option<Oscillation>) -> Option<Edit> {
        let [frequency, phase] = [self.frequency, self.phase].map(|numbers| Some(at(numbers?, row)));
        let old = old.unwrap_or(Oscillation::new(Vector::ZERO, 0.0));
        let amplitude = self.amplitude.over(row, old.amplitude).or(frequency.or(phase).map(|_| old.amplitude))?;
        let new = Oscillation::new(amplitude, frequency.unwrap_or(old.frequency)).phase(phase.unwrap_or(old.phase));
        Some(Edit::Oscillation(Some(new).filter(|new| new.amplitude != Vector::ZERO || new.frequency != 0.0)))
    }
}

fn single_edit(name: &str, column: &Column, row: usize) -> Option<Edit> {
    Some(match (name, column) {
        ("layer", Column::Layers(values)) => Edit::Layer(at(values, row)),
        ("mask", Column::Layers(values)) => Edit::Mask(at(values, row)),
        ("static_for", Column::Layers(values)) => Edit::StaticFor(at(values, row)),
        ("listen", Column::Flags(values)) => Edit::Listen(at(values, row)),
        ("tag", Column::Wholes(values)) => Edit::Tag(at(values, row)),
        ("group", Column::Wholes(values)) => Edit::Group(at(values, row).try_into().unwrap_or(u32::MAX)),
        ("stay_awake", Column::Flags(values)) => Edit::StayAwake(at(values, row)),
        ("lock_rotation", Column::Flags(values)) => Edit::LockRotation(at(values, row)),
        (_, Column::Numbers(values)) => number_edit(name, at(values, row))?,
        _ => return None,
    })
}

fn number_edit(name: &str, value: f32) -> Option<Edit> {
    Some(match name {
        "vx" => Edit::VelocityX(value),
        "vy" => Edit::VelocityY(value),
        "friction" => Edit::Friction(value),
        "restitution" => Edit::Restitution(value),
        "gravity_scale" => Edit::GravityScale(value),
        "damping" => Edit::Damping(value),
        "max_speed" => Edit::MaxSpeed(Some(value).filter(|speed| *speed != f32::INFINITY)),
        "surface_speed" => Edit::SurfaceSpeed(value),
        "angular_damping" => Edit::AngularDamping(value),
        "rolling_friction" => Edit::RollingFriction(value),
        "max_acceleration" => Edit::MaxAcceleration(value),
        "poisson_ratio" => Edit::PoissonRatio(value),
        "cohesion" => Edit::Cohesion(value),
        _ => OWN_EDITS.iter().find(|(own, _)| *own == name)?.1(value),
    })
}
