//! Many spheres, against the known packings and LAMMPS. They take too many steps for a software adapter, so `twins` holds
//! the GPU to the CPU.

use shingle::{Backend, Result};

use super::experiments::{poured_packing, silo_rate};
use crate::worlds::builder;

#[test]
fn poured_spheres_pack_closely_without_friction_and_loosely_with_it() -> Result<()> {
    assert_near!(poured_packing(builder(Backend::Cpu), 1, 0.0)?, 0.64, 0.01);
    assert_near!(poured_packing(builder(Backend::Cpu), 1, 0.5)?, 0.59, 0.01);
    Ok(())
}

#[test]
fn silo_flows_as_in_lammps() -> Result<()> {
    assert_near!(silo_rate(builder(Backend::Cpu), 1, 7.5)? / 192.0, 1.0, 0.1);
    Ok(())
}
