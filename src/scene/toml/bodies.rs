//! A body's fields as the keys of a table, and the distributions that may stand for some of them.

use super::distributions::{by_mass, distributions};
use super::table::Table;
use crate::geometry::Form;
use crate::scene::dimension::shapes::{SIDES, THIN};
use crate::scene::distribution::Distribution;
use crate::scene::draft::Draft;
use crate::scene::template::{Sizes, Template};
use crate::scene::{Scene, fields, materials};
use crate::space::{DIMENSIONS, NO_SPIN, OMEGA_FIELDS, per_axis};
use crate::{Body, LayerNames, Result};

const VELOCITY: [&str; DIMENSIONS] = per_axis!("v");

/// The keys of an entry that places its bodies by itself.
pub(super) fn keys_beside(own: &[&'static str]) -> impl Iterator<Item = &'static str> {
    own.iter().copied().chain(fields::keys().map(|field| field.name).filter(|name| !per_axis!("").contains(name)))
}

/// Reads the fields that the table has, but for those that are `left_out`, and takes the rest from its material.
pub(super) fn draft(table: Table<'_>, scene: &Scene, left_out: &[&str]) -> Result<Draft> {
    let mut draft = own_fields(table, scene.settings.get_layers(), left_out)?;
    materials::apply(&scene.materials, &mut draft.body, |key| table.has(key)).map_err(|error| table.locate(error))?;
    Ok(draft)
}

/// The body, checked by itself and against the world's law.
pub(super) fn finish(draft: &Draft, table: Table<'_>, scene: &Scene) -> Result<Body> {
    let body = draft.finish().and_then(|body| body.validate_for_law(&scene.settings).map(|()| body));
    body.map_err(|error| table.locate(error))
}

pub(super) fn own_fields(table: Table<'_>, layers: &LayerNames, left_out: &[&str]) -> Result<Draft> {
    let mut draft = Draft::default();
    for field in fields::keys().filter(|field| !left_out.contains(&field.name)) {
        match table.get(field.name) {
            Some(item) if field.takes_layers() => field.set(&mut draft, &item.layers(layers)?.to_string(), layers)?,
            Some(item) if field.is_text() => {
                field.set_from_toml(&mut draft, item.value(), layers).map_err(|error| item.error(error))?;
            }
            Some(item) => item.cell(|cell| field.set(&mut draft, cell.text, layers))?,
            None => {}
        }
    }
    Ok(draft)
}

pub(super) fn template(table: Table<'_>, scene: &Scene) -> Result<Template> {
    let drawn = [&["radius", "length", "angle"][..], &SIDES, &VELOCITY, &OMEGA_FIELDS].concat();
    let draft = draft(table, scene, &drawn)?;
    if let Some(thin) = table.get(THIN[0]) {
        return Err(
            thin.refuse(&format!("in a [[body]] of its own, since {} are neither filled in nor poured", THIN[1]))
        );
    }
    let [radius, length, angle] = distributions(table, ["radius", "length", "angle"])?;
    let sides = distributions(table, SIDES)?;
    let or_zero = |given: Option<Distribution>| given.unwrap_or(Distribution::Fixed(0.0));
    let velocity = distributions(table, VELOCITY)?.map(or_zero);
    let omega = distributions(table, OMEGA_FIELDS)?.map(or_zero);

    // Every range that a body must lie in is an interval, so the two extremes vouch for all that are drawn.
    let extreme = |pick: fn(&Distribution) -> f32| {
        let mut draft = draft.clone();
        [draft.radius, draft.length] = [&radius, &length].map(|size| size.as_ref().map(pick));
        draft.sides = sides.each_ref().map(|side| side.as_ref().map(pick));
        draft.body.velocity = velocity.each_ref().map(pick).into();
        draft.body.omega = bytemuck::cast(omega.each_ref().map(pick));
        #[cfg(dim2)]
        {
            draft.body.orientation = angle.as_ref().map_or(0.0, pick);
        }
        #[cfg(dim3)]
        if let Some(angle) = &angle {
            (draft.angle, draft.axis) = (Some(pick(angle)), draft.axis.or(Some(glam::Vec3::Y)));
        }
        finish(&draft, table, scene)
    };
    let body = extreme(Distribution::least).and(extreme(Distribution::greatest))?;

    for key in drawn {
        let is_known = key == "radius" && body.shape.is_ball() && body.density.is_some();
        if let Some(shares) = table.get(key).and_then(by_mass).filter(|_| !is_known) {
            return Err(shares.refuse("left out but for the radius of circles or spheres that have a density"));
        }
    }

    let [radius, length, angle] = [radius, length, angle].map(or_zero);
    let sizes = match body.shape.form() {
        Form::Ball(_) => Sizes::Balls { radius },
        Form::Box(_) => Sizes::Boxes { sides: sides.map(or_zero) },
        Form::Capsule(..) => Sizes::Capsules { radius, length },
        Form::Shared(_) if radius.least() == radius.greatest() => Sizes::Alike,
        Form::Shared(_) => {
            let needed = if cfg!(dim3) { "left out, for a compound" } else { "one number, for a polygon" };
            return Err(table.require("radius")?.refuse(needed));
        }
    };
    // Bodies that are all turned alike need no room to turn in.
    let is_alike = cfg!(dim3) && matches!(angle, Distribution::Fixed(_)) && table.get("axis").is_some();
    let (angle, orientation) =
        if is_alike { (Distribution::Fixed(0.0), body.orientation) } else { (angle, draft.body.orientation) };
    Ok(Template {
        body: Body { inertia: draft.body.inertia, orientation, omega: NO_SPIN, ..body },
        sizes,
        velocity,
        angle,
        #[cfg(dim3)]
        axis: draft.axis,
        omega,
    })
}
