//! VTK's XML files, which ParaView opens: one of points or of a grid for each moment, and an index of the moments.

use std::io::{self, Write};

use bytemuck::NoUninit;
use glam::Vec3;

use crate::geometry::Form;
use crate::scene::spin::is_turned;
use crate::space::{SPIN_AXES, Vector, rotate, rotation_of};
use crate::{Body, Kind};

/// VTK's number for a cell that is one point.
const VERTEX: u8 = 1;
#[cfg(dim3)]
const TRIANGLE: u8 = 5;
const BYTE_ORDER: &str = if cfg!(target_endian = "little") { "LittleEndian" } else { "BigEndian" };

/// Writes bodies as a `.vtu` file: a point for each, with `id`, `radius` (a circle's, a sphere's or a capsule's, or 0), `size` (full
/// extents), `velocity`, `kind` (0 dynamic, 1 kinematic, 2 static) and `layer`. If some body has an angle or an omega,
/// it is as [`write_vtu_with_angles`].
pub fn write_vtu(file: impl Write, bodies: &[(u64, Body)]) -> io::Result<()> {
    if bodies.iter().any(|(_, body)| is_turned(body)) {
        write_vtu_with_angles(file, bodies)
    } else {
        write_points(file, bodies, |_| String::new())
    }
}

/// As [`write_vtu`], and always with `angle`, `omega` and `direction`: the body's own x axis, by which a glyph is
/// turned. In 3D, `orientation` is in place of `angle`: a quaternion in VTK's order, w first. Every file
/// of a series should have the same arrays, also the first, in which nothing has turned yet.
pub fn write_vtu_with_angles(file: impl Write, bodies: &[(u64, Body)]) -> io::Result<()> {
    let each = || bodies.iter().map(|(_, body)| body);
    let direction = |body: &Body| in_space(rotate(rotation_of(body.orientation), Vector::X));
    write_points(file, bodies, |arrays| {
        let fields = [
            #[cfg(dim3)]
            arrays.add("orientation", "Float32", 4, each().map(|body| body.orientation).map(|q| [q.w, q.x, q.y, q.z])),
            #[cfg(dim2)]
            arrays.add("angle", "Float32", 1, each().map(|body| body.orientation)),
            arrays.add("omega", "Float32", SPIN_AXES as u8, each().map(|body| body.omega)),
            arrays.add("direction", "Float32", 3, each().map(direction)),
        ];
        fields.concat()
    })
}

/// `more_fields` adds arrays to the usual ones, and returns their elements.
fn write_points(
    file: impl Write,
    bodies: &[(u64, Body)],
    more_fields: impl FnOnce(&mut Arrays) -> String,
) -> io::Result<()> {
    let count = bodies.len();
    let each = || bodies.iter().map(|(_, body)| body);
    let radius = |body: &Body| {
        if let Form::Ball(radius) | Form::Capsule(radius, _) = body.shape.form() { radius } else { 0.0 }
    };
    let kind = |body: &Body| match body.get_kind() {
        Kind::Dynamic => 0_u8,
        Kind::Kinematic => 1,
        Kind::Static => 2,
    };
    let mut arrays = Arrays::default();
    let points = arrays.add("position", "Float32", 3, each().map(|body| in_space(body.position)));
    let cells = [
        arrays.add("connectivity", "Int32", 1, 0..count as i32),
        arrays.add("offsets", "Int32", 1, 1..=count as i32),
        arrays.add("types", "UInt8", 1, each().map(|_| VERTEX)),
    ];
    let fields = [
        arrays.add("id", "UInt64", 1, bodies.iter().map(|(id, _)| *id)),
        arrays.add("radius", "Float32", 1, each().map(radius)),
        arrays.add("size", "Float32", 3, each().map(|body| in_space(2.0 * body.shape.half_extent()))),
        arrays.add("velocity", "Float32", 3, each().map(|body| in_space(body.velocity))),
        arrays.add("kind", "UInt8", 1, each().map(kind)),
        arrays.add("layer", "UInt32", 1, each().map(|body| body.layer)),
        more_fields(&mut arrays),
    ];
    let data = format!("<PointData Scalars=\"radius\" Vectors=\"velocity\">\n{}</PointData>", fields.concat());
    write_piece(file, [count; 2], [points, cells.concat(), data], &arrays)
}

/// Writes the meshes among these bodies as a `.vtu` file of triangles, where they are now. Each has its body's `id`.
#[cfg(dim3)]
pub fn write_meshes_vtu(file: impl Write, bodies: &[(u64, Body)]) -> io::Result<()> {
    let (mut vertices, mut corners, mut ids) = (Vec::new(), Vec::new(), Vec::new());
    for (id, body) in bodies {
        let (own, triangles) = crate::scene::outline::mesh_in_world(body);
        corners.extend(triangles.as_flattened().iter().map(|&corner| vertices.len() as i64 + i64::from(corner)));
        ids.extend(triangles.iter().map(|_| *id));
        vertices.extend(own);
    }
    let (mut arrays, counts) = (Arrays::default(), [vertices.len(), ids.len()]);
    let points = arrays.add("position", "Float32", 3, vertices.into_iter());
    let cells = [
        arrays.add("connectivity", "Int64", 1, corners.into_iter()),
        arrays.add("offsets", "Int64", 1, (1..=ids.len() as i64).map(|triangle| 3 * triangle)),
        arrays.add("types", "UInt8", 1, ids.iter().map(|_| TRIANGLE)),
    ];
    let data = format!("<CellData>\n{}</CellData>", arrays.add("id", "UInt64", 1, ids.into_iter()));
    write_piece(file, counts, [points, cells.concat(), data], &arrays)
}

pub(super) fn in_space(vector: Vector) -> Vec3 {
    #[cfg(dim2)]
    return vector.extend(0.0);
    #[cfg(dim3)]
    vector
}

fn write_piece(file: impl Write, counts: [usize; 2], elements: [String; 3], arrays: &Arrays) -> io::Result<()> {
    let ([point_count, cell_count], [points, cells, data]) = (counts, elements);
    let grid = format!(
        r#"<UnstructuredGrid>
<Piece NumberOfPoints="{point_count}" NumberOfCells="{cell_count}">
<Points>
{points}</Points>
<Cells>
{cells}</Cells>
{data}
</Piece>
</UnstructuredGrid>"#
    );
    write_file(file, "UnstructuredGrid", &grid, arrays)
}

fn write_file(mut file: impl Write, kind: &str, grid: &str, arrays: &Arrays) -> io::Result<()> {
    write!(
        file,
        r#"<?xml version="1.0"?>
<VTKFile type="{kind}" version="1.0" byte_order="{BYTE_ORDER}" header_type="UInt64">
{grid}
<AppendedData encoding="raw">
_"#
    )?;
    file.write_all(&arrays.bytes)?;
    file.write_all(b"\n</AppendedData>\n</VTKFile>\n")
}

/// Writes a `.pvd` index of `.vtu` or `.vti` files: for each, its time in seconds and its path from the index's folder.
/// Files that follow each other with one time are the parts of that moment.
pub fn write_pvd(mut file: impl Write, moments: &[(f64, String)]) -> io::Result<()> {
    writeln!(file, "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>")?;
    for parts in moments.chunk_by(|a, b| a.0 == b.0) {
        for (number, (time, path)) in parts.iter().enumerate() {
            let path = path.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
            let part = if parts.len() > 1 { format!(r#" part="{number}""#) } else { String::new() };
            writeln!(file, r#"<DataSet timestep="{time}"{part} file="{path}"/>"#)?;
        }
    }
    writeln!(file, "</Collection>\n</VTKFile>")
}

/// The binary end of a file, where each array follows its length in bytes.
#[derive(Default)]
struct Arrays {
    bytes: Vec<u8>,
}

impl Arrays {
    /// Appends an array, and returns the element that refers to it.
    fn add(&mut self, name: &str, number: &str, components: u8, values: impl Iterator<Item: NoUninit>) -> String {
        let (offset, values) = (self.bytes.len(), values.collect::<Vec<_>>());
        let bytes: &[u8] = bytemuck::cast_slice(&values);
        self.bytes.extend((bytes.len() as u64).to_ne_bytes());
        self.bytes.extend(bytes);
        format!(
            "<DataArray Name=\"{name}\" type=\"{number}\" NumberOfComponents=\"{components}\" \
             format=\"appended\" offset=\"{offset}\"/>\n"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Finds an array as a reader does: by its element's offset and its length.
    fn array<T: bytemuck::Pod>(file: &[u8], name: &str) -> Vec<T> {
        let start = file.windows(2).position(|pair| pair == b"\n_").unwrap() + 2;
        let xml = str::from_utf8(&file[..start]).unwrap();
        let element = xml.lines().find(|line| line.contains(&format!("Name=\"{name}\""))).unwrap();
        let offset: usize = element.rsplit('"').nth(1).unwrap().parse().unwrap();
        let (length, rest) = file[start + offset..].split_first_chunk().unwrap();
        rest[..u64::from_ne_bytes(*length) as usize].chunks(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
    }

    #[cfg(dim3)]
    #[test]
    fn bodies_have_their_orientation_and_meshes_their_place() {
        let half_turn = glam::quat(0.0, 1.0, 0.0, 0.0);
        let mesh = Body::new(crate::Shape::mesh(&Vec3::AXES, &[[0, 1, 2]]).unwrap());
        let bodies =
            [(3, mesh), (4, Body::sphere(1.0).omega(Vec3::Z)), (7, mesh.at(0.0, 5.0, 0.0).orientation(half_turn))];
        let (mut points, mut meshes) = (Vec::new(), Vec::new());
        write_vtu(&mut points, &bodies[1..]).and(write_meshes_vtu(&mut meshes, &bodies)).unwrap();
        assert_eq!(array::<[f32; 4]>(&points, "orientation"), [[1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]]);
        assert_eq!(array::<Vec3>(&points, "omega"), [Vec3::Z, Vec3::ZERO]);
        assert_eq!(array::<[f32; 3]>(&meshes, "position")[3..], [[-1.0, 5.0, 0.0], [0.0, 6.0, 0.0], [0.0, 5.0, -1.0]]);
        assert_eq!(array::<i64>(&meshes, "connectivity"), [0, 1, 2, 3, 4, 5]);
        assert_eq!((array::<i64>(&meshes, "offsets"), array::<u64>(&meshes, "id")), (vec![3, 6], vec![3, 7]));
    }

    #[cfg(dim2)]
    #[test]
    fn arrays_hold_each_body() {
        let ball = Body::circle(0.25).at(1.0, 2.0).velocity(3.0, 4.0).layer(8);
        let mut file = Vec::new();
        write_vtu(&mut file, &[(4, ball), (9, Body::rect(6.0, 7.0).at(-1.0, 0.0).fixed())]).unwrap();
        assert_eq!(array::<f32>(&file, "position"), [1.0, 2.0, 0.0, -1.0, 0.0, 0.0]);
        assert_eq!(array::<f32>(&file, "velocity"), [3.0, 4.0, 0.0, 0.0, 0.0, 0.0]);
        assert_eq!(array::<f32>(&file, "size"), [0.5, 0.5, 0.0, 6.0, 7.0, 0.0]);
        assert_eq!(array::<f32>(&file, "radius"), [0.25, 0.0]);
        assert_eq!(array::<u64>(&file, "id"), [4, 9]);
        assert_eq!(array::<u8>(&file, "kind"), [0, 2]);
        assert_eq!(array::<u32>(&file, "layer"), [8, 1]);
        assert!(!String::from_utf8_lossy(&file).contains("angle"));
    }

    #[cfg(dim2)]
    #[test]
    fn turned_bodies_have_their_angle_omega_and_direction() {
        let bodies = [(0, Body::rect(2.0, 1.0).angle(0.5)), (1, Body::circle(1.0).omega(-3.0))];
        let mut file = Vec::new();
        write_vtu(&mut file, &bodies).unwrap();
        assert_eq!((array::<f32>(&file, "angle"), array::<f32>(&file, "omega")), (vec![0.5, 0.0], vec![0.0, -3.0]));
        assert_eq!(array::<f32>(&file, "direction"), [0.877_582_55, 0.479_425_55, 0.0, 1.0, 0.0, 0.0]);
        assert_eq!(array::<f32>(&file, "size"), [2.0, 1.0, 0.0, 2.0, 2.0, 0.0]);
    }
}
