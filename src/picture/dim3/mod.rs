//! Draws a 3D world: lit bodies, behind see-through meshes and near walls.

mod camera;
mod canvas;
mod span;
#[cfg(test)]
mod tests;

use glam::{DQuat, DVec2, DVec3, UVec2, Vec3, dvec3};

use self::camera::{Camera, Plane};
use self::canvas::{Canvas, Finish};
use self::span::faces;
use super::chains::Chains;
use super::{KINEMATIC, LINK, Painter, Picture, SENSOR, SENSOR_OPACITY, ramp};
use crate::geometry::Convex;
use crate::scene::outline::mesh_in_world;
use crate::space::rotation_of;
use crate::{Body, Error, Kind, Result, Settings, range};

/// In front of the scene, to its right and above it.
const DEFAULT_VIEWER: DVec3 = dvec3(0.5, 0.45, 1.0);
/// How much a static and a kinematic surface hide when they are seen through.
const STATIC_OPACITY: f32 = 0.09;
const KINEMATIC_OPACITY: f32 = 0.11;
/// A box that is not dynamic is a wall if two of its sides are longer than this share of the region's shortest.
const LEAST_WALL: f64 = 0.5;
/// Force chains are drawn in this many tiers of strength, each over all that came before. Otherwise the grains would hide
/// them, and the many weak ones the few strong.
const CHAIN_TIERS: f32 = 4.0;
/// A larger picture has one sample in a pixel, and a smaller four.
const MOST_SMOOTHED_PIXELS: u32 = 1 << 22;

#[derive(Clone, Debug)]
pub(super) struct View {
    toward_viewer: DVec3,
    /// A point of the cutting plane, and its unit normal.
    cut: Option<(DVec3, DVec3)>,
}

fn direction(field: &'static str, vector: Vec3) -> Result<DVec3> {
    vector.as_dvec3().try_normalize().ok_or_else(|| Error::invalid(field, vector, "a direction, such as [0, 0, 1]"))
}

impl Painter {
    /// Looks at the region from this direction, with no perspective. y stays up.
    pub fn seen_from(mut self, toward_viewer: Vec3) -> Result<Self> {
        self.view.toward_viewer = direction("the camera", toward_viewer)?;
        Ok(self)
    }

    /// Hides all that is on the camera's side of a plane. A dynamic body is shown whole or not at all, by its origin.
    pub fn cut(mut self, point: Vec3, normal: Vec3) -> Result<Self> {
        range::vector(["the cut's x", "the cut's y", "the cut's z"], point)?;
        self.view.cut = Some((point.into(), direction("the cut's normal", normal)?));
        Ok(self)
    }
}

impl View {
    pub fn new(_: &Settings) -> Self {
        Self { toward_viewer: DEFAULT_VIEWER.normalize(), cut: None }
    }

    /// The width and height that a region takes in a picture, in the world's units.
    pub fn outline_of(&self, region: (Vec3, Vec3)) -> DVec2 {
        camera::outline_of(region, self.toward_viewer)
    }

    pub fn draw<'a>(
        &self,
        region: (Vec3, Vec3),
        size: UVec2,
        bodies: impl Iterator<Item = (&'a Body, [u8; 3])>,
        segments: &[[Vec3; 2]],
        chains: Option<Chains<'_>>,
    ) -> Picture {
        let side = if size.element_product() > MOST_SMOOTHED_PIXELS { 1 } else { 2 };
        let (camera, mut canvas) = (Camera::new(region, self.toward_viewer, side * size), Canvas::new(side * size));
        let facing = |normal: DVec3| if normal.dot(self.toward_viewer) < 0.0 { -normal } else { normal };
        let cut = Vec::from_iter(self.cut.map(|(point, normal)| camera.plane(point, facing(normal))));
        // A wall can be of any size, so only its part in the region is drawn.
        let in_region: Vec<Plane> = camera.sides_of(region).chain(cut.iter().copied()).collect();
        let middle = camera.point(region.0.midpoint(region.1).into());
        let least_wall = LEAST_WALL * f64::from((region.1 - region.0).min_element());

        let is_cut_away = |point: Vec3| cut.iter().any(|cut| cut.normal.dot(camera.point(point.into())) > cut.offset);

        let (mut veils, mut meshes) = (Vec::new(), Vec::new());
        for (body, colour) in bodies {
            let is_dynamic = !body.is_wall();
            if is_dynamic && is_cut_away(body.position) {
                continue;
            }
            if body.shape.is_chain() {
                meshes.push(body);
            }
            for piece in body.shape.pieces() {
                let long_sides = piece.core.to_array().into_iter().filter(|half| 2.0 * half > least_wall).count();
                let is_wall = !is_dynamic && long_sides >= 2;
                let planes = if is_wall {
                    &in_region[..]
                } else if is_dynamic {
                    &[]
                } else {
                    &cut[..]
                };
                let piece = camera.piece(piece.placed(body.position.into(), rotation_of(body.orientation)));
                if body.is_sensor() || (is_wall && !is_behind(&piece, middle)) {
                    veils.push((piece, planes, see_through(body)));
                } else {
                    canvas.add_piece(&piece, planes, Finish { colour, opacity: 1.0 });
                }
            }
        }
        for &ends in segments {
            let line = line(ends.map(|end| camera.point(end.into())), side.into());
            canvas.add_piece(&line, &cut, Finish { colour: LINK, opacity: 1.0 });
        }
        veils.into_iter().for_each(|(piece, planes, finish)| canvas.add_piece(&piece, planes, finish));
        for body in meshes {
            let (vertices, triangles) = mesh_in_world(body);
            let on_screen: Vec<DVec3> = vertices.into_iter().map(|vertex| camera.point(vertex.into())).collect();
            let finish = see_through(body);
            for triangle in triangles {
                canvas.add_triangle(triangle.map(|index| on_screen[index as usize]), &cut, finish);
            }
        }
        if let Some(chains) = chains {
            let widest = f64::from(side) * f64::from(chains.widest(camera.samples_per_unit as f32 / side as f32));
            let mut last_tier = None;
            for (ends, strength) in chains.lines().filter(|([centre, _], _)| !is_cut_away(*centre)) {
                let tier = Some((strength * CHAIN_TIERS).ceil());
                if std::mem::replace(&mut last_tier, tier) != tier {
                    canvas.forget_depth();
                }
                let line = line(ends.map(|end| camera.point(end.into())), f64::from(strength) * widest);
                canvas.add_piece(&line, &[], Finish { colour: ramp(strength), opacity: 1.0 });
            }
        }
        canvas.finish(side)
    }
}

/// Whether a box turns a face to the viewer that has this point before it, as a floor and the far walls do.
fn is_behind(block: &Convex, point: DVec3) -> bool {
    faces(block).any(|face| face.normal.z > -1e-9 && face.normal.dot(point) > face.offset)
}

fn see_through(body: &Body) -> Finish {
    let opacity = if body.get_kind() == Kind::Static { STATIC_OPACITY } else { KINEMATIC_OPACITY };
    if body.is_sensor() {
        Finish { colour: SENSOR, opacity: SENSOR_OPACITY }
    } else {
        Finish { colour: KINEMATIC, opacity }
    }
}

fn line([start, end]: [DVec3; 2], width: f64) -> Convex {
    let rotation = DQuat::from_rotation_arc(DVec3::X, (end - start).normalize_or(DVec3::X));
    Convex { centre: start.midpoint(end), rotation, core: 0.5 * start.distance(end) * DVec3::X, radius: 0.5 * width }
}
