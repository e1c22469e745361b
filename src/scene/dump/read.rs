//! Making bodies of the atoms in a dump's last frame.

use glam::{DMat3, DVec3};

use super::frame::Frame;
use crate::scene::Scene;
use crate::scene::cell::Cell;
use crate::scene::defaults::Defaults;
use crate::scene::draft::Draft;
use crate::scene::text::Text;
use crate::space::{DIMENSIONS, SPIN_AXES};
use crate::{Error, Result, range};

/// In order of preference: plain, unwrapped, and the same two as shares of the box.
const POSITIONS: [[&str; 3]; 4] = [["x", "y", "z"], ["xu", "yu", "zu"], ["xs", "ys", "zs"], ["xsu", "ysu", "zsu"]];
const FIRST_SCALED: usize = 2;

/// A column's name and its place in a row, if the dump has it.
type Column = Option<(&'static str, usize)>;

struct Columns {
    count: usize,
    id: Column,
    tag: Column,
    position: [Column; 3],
    /// The box, if positions are scaled.
    cell: Option<(DVec3, DMat3)>,
    velocity: [Column; 3],
    omega: [Column; 3],
    radius: Column,
    diameter: Column,
    mass: Column,
    density: Column,
}

/// Appends the atoms to the scene's bodies, in the order of their ids.
pub(in crate::scene) fn read_bodies(
    text: Text<'_>,
    ignored: &[&str],
    defaults: &Defaults,
    scene: &mut Scene,
) -> Result<()> {
    let frame = Frame::last(text)?;
    let columns = Columns::of(&frame, ignored, defaults).map_err(|problem| text.error_at(frame.columns.0, problem))?;
    let mut atoms = Vec::with_capacity(frame.rows.len());
    for (index, &(start, row)) in (0..).zip(&frame.rows) {
        let words: Vec<&str> = row.split_whitespace().collect();
        if words.len() != columns.count {
            let problem = format!("this row has {} values, but ITEM: ATOMS names {}", words.len(), columns.count);
            return Err(text.error_at(start, problem));
        }
        let id = cell(columns.id, &words).map_or(Ok(index), |cell| cell.whole(u64::MAX));
        atoms.push((id.map_err(|error| text.error_at(start, error))?, start, row));
    }
    atoms.sort_unstable();
    if let Some([_, (id, start, _)]) = atoms.array_windows().find(|[a, b]| a.0 == b.0) {
        return Err(text.error_at(*start, format!("atom {id} comes twice in this frame")));
    }
    for (_, start, row) in atoms {
        let mut add_body = || {
            let mut draft = defaults.blank_row();
            columns.read(&row.split_whitespace().collect::<Vec<_>>(), &mut draft)?;
            defaults.complete(&mut draft, scene, |_| false)?;
            defaults.add(&draft, scene)
        };
        let body = add_body().map_err(|error| text.error_at(start, error))?;
        scene.first_spin.note(&body, text, start);
    }
    Ok(())
}

fn cell<'a>(column: Column, words: &[&'a str]) -> Option<Cell<'a>> {
    column.map(|(field, place)| Cell { field, text: words[place] })
}

impl Columns {
    fn of(frame: &Frame<'_>, ignored: &[&str], defaults: &Defaults) -> Result<Self, &'static str> {
        let names = &frame.columns.1;
        let find = |name: &'static str| {
            let is_ignored = ignored.iter().any(|other| other.eq_ignore_ascii_case(name));
            names.iter().position(|given| given == name && !is_ignored).map(|place| (name, place))
        };
        let mut styles = POSITIONS.iter().map(|names| names.map(find)).enumerate();
        let (style, position) = (styles.find(|(_, [x, y, _])| x.and(*y).is_some()))
            .ok_or("the atoms have no positions; dump x, y and z, or xs, ys and zs, or xu, yu and zu")?;
        let no_box = "scaled positions need three rows of numbers under ITEM: BOX BOUNDS";
        let cell = (style >= FIRST_SCALED).then(|| frame.cell.ok_or(no_box)).transpose()?;
        let (radius, diameter) = (find("radius"), find("diameter"));
        if radius.or(diameter).is_none() && !frame.rows.is_empty() && !defaults.has_shape() {
            return Err("the atoms have no radius or diameter; dump one, or give radius in an [[import]] of this file");
        }
        Ok(Self {
            count: names.len(),
            id: find("id"),
            tag: find("type"),
            position,
            cell,
            velocity: ["vx", "vy", "vz"].map(find),
            omega: ["omegax", "omegay", "omegaz"].map(find),
            radius,
            diameter,
            mass: find("mass"),
            density: find("density"),
        })
    }

    fn read(&self, words: &[&str], draft: &mut Draft) -> Result<()> {
        let number = |column| cell(column, words).map(Cell::number).transpose();
        let numbers = |[x, y, z]: [Column; 3]| Ok::<_, Error>([number(x)?, number(y)?, number(z)?]);
        let mut position = numbers(self.position)?;
        if let Some((origin, edges)) = self.cell {
            let shares = self.position.map(|column| cell(column, words).and_then(|cell| cell.text.parse().ok()));
            let point = origin + edges * DVec3::from(shares.map(Option::unwrap_or_default));
            position = [0, 1, 2].map(|axis| position[axis].map(|_| point[axis] as f32));
        }
        let body = &mut draft.body;
        let vectors = [
            (self.position, position, bytemuck::cast_mut::<_, [f32; DIMENSIONS]>(&mut body.position).as_mut_slice(), 0),
            (self.velocity, numbers(self.velocity)?, bytemuck::cast_mut::<_, [f32; DIMENSIONS]>(&mut body.velocity), 0),
            // The one spin of the plane is about z.
            (
                self.omega,
                numbers(self.omega)?,
                bytemuck::cast_mut::<_, [f32; SPIN_AXES]>(&mut body.omega),
                3 - SPIN_AXES,
            ),
        ];
        for (columns, values, places, first_axis) in vectors {
            for (axis, (column, value)) in columns.into_iter().zip(values).enumerate() {
                let Some(((name, _), value)) = column.zip(value) else { continue };
                match axis.checked_sub(first_axis).and_then(|axis| places.get_mut(axis)) {
                    Some(place) => *place = value,
                    None if value.abs() < range::SMALLEST => {}
                    None => {
                        let needed = "0 in a 2D world; set dimensions = 3 in [world], or name it in ignore_columns";
                        return Err(Error::invalid(name, value, needed));
                    }
                }
            }
        }
        body.tag = cell(self.tag, words).map_or(Ok(body.tag), |cell| cell.whole(u64::MAX))?;
        body.mass = number(self.mass)?;
        body.density = number(self.density)?.filter(|_| body.mass.is_none());
        draft.radius = number(self.radius)?.or(number(self.diameter)?.map(|diameter| 0.5 * diameter)).or(draft.radius);
        Ok(())
    }
}
