//! Fields as VTK's regular grid. The numbers are text, and a 2D grid is one cell deep, since OVITO reads no other.

use std::io::{self, Write};

use super::vtk::in_space;
use crate::{DIMENSIONS, Field, Measurement};

/// Writes a field as a `.vti` file. Each cell has `packing`, `velocity`, `stress` (3 by 3, and positive in compression),
/// `pressure`, `coordination`, `count` and `mass`. A 2D grid starts at z = 0, and is one cell deep.
pub fn write_vti(file: impl Write, field: &Field) -> io::Result<()> {
    let (grid, mut file) = (field.grid, io::BufWriter::new(file));
    let extent = [0, 1, 2].map(|axis| format!("0 {}", grid.get_cells().get(axis).unwrap_or(&1))).join(" ");
    let spacing = [0, 1, 2].map(|axis| grid.cell_size()[axis % DIMENSIONS].to_string()).join(" ");
    let origin = in_space(grid.low()).to_array().map(|place| place.to_string()).join(" ");
    writeln!(
        file,
        r#"<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<ImageData WholeExtent="{extent}" Origin="{origin}" Spacing="{spacing}">
<Piece Extent="{extent}">
<CellData Scalars="packing" Vectors="velocity" Tensors="stress">"#
    )?;
    type Component = fn(&Measurement, usize) -> f64;
    let arrays: [(&str, usize, Component); 7] = [
        ("packing", 1, |cell, _| cell.packing),
        ("velocity", 3, |cell, k| in_space(cell.velocity)[k].into()),
        ("stress", 9, |cell, k| cell.stress.get(k / 3).and_then(|row| row.get(k % 3)).copied().unwrap_or(0.0)),
        ("pressure", 1, |cell, _| cell.pressure()),
        ("coordination", 1, |cell, _| cell.coordination),
        ("count", 1, |cell, _| cell.count as f64),
        ("mass", 1, |cell, _| cell.mass),
    ];
    for (name, components, component) in arrays {
        writeln!(file, r#"<DataArray Name="{name}" type="Float64" NumberOfComponents="{components}" format="ascii">"#)?;
        for cell in &field.cells {
            (0..components).try_for_each(|k| write!(file, "{:?} ", component(cell, k)))?;
            writeln!(file)?;
        }
        writeln!(file, "</DataArray>")?;
    }
    writeln!(file, "</CellData>\n</Piece>\n</ImageData>\n</VTKFile>")?;
    file.flush()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Grid, Vector};

    #[test]
    fn field_has_its_cells_with_x_running_fastest() {
        let grid = Grid::new(Vector::NEG_ONE, Vector::ONE).cells(std::array::from_fn(|axis| [2, 1, 1][axis]));
        let mut filled = Measurement { count: 3, velocity: Vector::Y, ..Default::default() };
        filled.stress[1][1] = 6.0;
        let mut file = Vec::new();
        write_vti(&mut file, &Field { grid, cells: vec![Default::default(), filled] }).unwrap();
        let text = String::from_utf8(file).unwrap();
        let array = |name: &str| -> Vec<f64> {
            let element = text.split_once(&format!("Name=\"{name}\"")).unwrap().1;
            element.split(['>', '<']).nth(1).unwrap().split_whitespace().map(|word| word.parse().unwrap()).collect()
        };
        assert!(text.contains(r#"WholeExtent="0 2 0 1 0 1""#));
        assert_eq!((array("count"), array("velocity")), (vec![0.0, 3.0], vec![0.0, 0.0, 0.0, 0.0, 1.0, 0.0]));
        assert_eq!(array("stress")[9..], [0.0, 0.0, 0.0, 0.0, 6.0, 0.0, 0.0, 0.0, 0.0]);
    }
}
