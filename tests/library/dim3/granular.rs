//! Many spheres, against the known packings and LAMMPS. Pouring takes too many steps for a software adapter, so `twins`
//! holds the GPU to the CPU.

use shingle::glam::ivec3;
use shingle::{Backend, Body, ContactLaw, Result};

use super::experiments::{poured_packing, silo_rate};
use crate::dimension::*;
use crate::worlds::{builder, no_gravity, world_with};

on_both_backends!(
    fn crystal_in_which_every_near_pair_touches_keeps_all_its_contacts(backend: Backend) -> Result<()> {
        let cells = (0..512).map(|k| ivec3(k % 8, k / 8 % 8, k / 64));
        let sites: Vec<_> = cells.filter(|cell| cell.element_sum() % 2 == 0).collect();
        let ends = sites.iter().flat_map(|a| sites.iter().filter(|b| a.distance_squared(**b) == 2)).count();
        let mut world = world_with(backend, no_gravity().islands(false))?;
        world.add_all(sites.iter().map(|site| Body::sphere(0.71).placed(site.as_vec3())))?;
        world.step()?;
        assert_eq!(world.contacts()?.len(), ends / 2);
        Ok(())
    }
);

#[test]
fn poured_spheres_pack_closely_without_friction_and_loosely_with_it() -> Result<()> {
    assert_near!(poured_packing((builder(Backend::Cpu), ContactLaw::Rigid), 1, 0.0)?, 0.64, 0.01);
    assert_near!(poured_packing((builder(Backend::Cpu), ContactLaw::Rigid), 1, 0.5)?, 0.59, 0.01);
    Ok(())
}

#[test]
fn silo_flows_as_in_lammps() -> Result<()> {
    assert_near!(silo_rate((builder(Backend::Cpu), ContactLaw::Rigid), 1, 7.5)? / 192.0, 1.0, 0.1);
    Ok(())
}

#[test]
fn hertz_spheres_pack_as_in_lammps() -> Result<()> {
    assert_near!(poured_packing((builder(Backend::Cpu), ContactLaw::Hertz), 1, 0.5)?, 0.593, 0.006);
    Ok(())
}
