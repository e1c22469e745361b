//! The machine's GPUs.

use pyo3::prelude::*;

/// The index and the graphics API of each adapter that is hardware.
#[pyfunction]
pub fn hardware_apis(py: Python<'_>) -> Vec<(usize, String)> {
    let hardware = py.detach(shingle::adapters).into_iter().enumerate().filter(|(_, adapter)| !adapter.is_software());
    hardware.map(|(index, adapter)| (index, adapter.api().to_owned())).collect()
}
