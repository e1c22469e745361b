//! What a [`Batch`] tells of its worlds. Each read is one for them all.

use super::Batch;
use crate::scene::probe::Probe;
use crate::scene::rows::lower_first;
use crate::scene::{ContactRow, Drained, EventRow, ForceRow, LoadRow, StateRow};
use crate::world::measure::MOST_CELLS;
use crate::{
    Body, BodyId, Field, Grid, JointId, JointState, Kind, LinkId, LinkState, Measurement, Ray, RayHit, Region, Result,
    States, World,
};

fn measure_each(world: &mut World, grids: &[&[Grid]]) -> Result<Vec<Field>> {
    let pending = world.request_measure_each(grids)?;
    world.wait_for(pending)
}

impl Batch {
    /// Deals about `count` rows to their bodies' worlds, and sorts each world's.
    fn by_world<T, K: Ord>(
        worlds: usize,
        count: usize,
        rows: impl Iterator<Item = (usize, T)>,
        key: impl Fn(&T) -> K,
    ) -> Vec<Vec<T>> {
        let mut all: Vec<Vec<T>> = (0..worlds).map(|_| Vec::with_capacity(count / worlds)).collect();
        rows.for_each(|(world, row)| all[world].push(row));
        // A stable sort takes memory of its own.
        all.iter_mut().filter(|rows| !rows.is_sorted_by_key(&key)).for_each(|rows| rows.sort_by_key(&key));
        all
    }

    /// As [`World::states`](crate::World::states), by handle.
    pub fn states(&mut self) -> Result<States> {
        self.world.states()
    }

    /// Every body as it is now, with its id.
    pub fn bodies(&mut self) -> Result<Vec<Vec<(u64, Body)>>> {
        let (bodies, ids) = (self.world.bodies()?, &mut self.ids);
        let mut all = if let [_] = self.runs[..] {
            // In place, since a lone world may take most of the memory.
            vec![bodies.into_iter().map(|(handle, body)| (ids.id(handle), body)).collect()]
        } else {
            let rows = bodies.into_iter().map(|(handle, body)| (ids.world_of(handle), (ids.id(handle), body)));
            Self::by_world(self.runs.len(), rows.len(), rows, |_| ())
        };
        all.iter_mut().for_each(|bodies| bodies.sort_unstable_by_key(|(id, _)| *id));
        Ok(all)
    }

    /// The position, orientation and velocities of every body that is not static.
    pub fn motion(&mut self) -> Result<Vec<Vec<StateRow>>> {
        let states = self.world.states()?;
        let rows = states.iter().filter_map(|(handle, state)| {
            let row = StateRow {
                id: self.ids.entry(handle).filter(|entry| entry.kind != Kind::Static)?.id,
                position: state.position,
                velocity: state.velocity,
                #[cfg(dim2)]
                angle: state.angle,
                #[cfg(dim3)]
                orientation: state.orientation,
                omega: state.omega,
            };
            Some((self.ids.world_of(handle), row))
        });
        Ok(Self::by_world(self.runs.len(), self.world.len(), rows, |row| row.id))
    }

    /// The last step's contacts.
    pub fn contacts(&mut self) -> Result<Vec<Vec<ContactRow>>> {
        let (contacts, ids) = (self.world.contacts()?, &mut self.ids);
        let rows = contacts.iter().map(|contact| (ids.world_of(contact.a), ContactRow::new(contact, ids)));
        Ok(Self::by_world(self.runs.len(), contacts.len(), rows, |row| (row.a, row.b)))
    }

    /// Each point of the last step's contacts, ordered by `a` and then `b`.
    pub fn forces(&mut self) -> Result<Vec<Vec<ForceRow>>> {
        let (contacts, ids) = (self.world.contacts()?, &mut self.ids);
        let rows = contacts.iter().flat_map(|contact| {
            let (world, pair) = (ids.world_of(contact.a), (ids.id(contact.a), ids.id(contact.b)));
            contact.points().iter().map(move |point| {
                let (a, b, force) = lower_first(pair, point.force);
                (world, ForceRow { a, b, position: point.position, force })
            })
        });
        Ok(Self::by_world(self.runs.len(), contacts.len(), rows, |row| (row.a, row.b)))
    }

    /// The load on each static or kinematic body that was touched in the last step.
    pub fn loads(&mut self) -> Result<Vec<Vec<LoadRow>>> {
        let (loads, ids) = (self.world.loads_of_each()?, &mut self.ids);
        let rows = loads.iter().map(|load| {
            (ids.world_of(load.body), LoadRow { id: ids.id(load.body), force: load.force, torque: load.torque })
        });
        Ok(Self::by_world(self.runs.len(), loads.len(), rows, |row| row.id))
    }

    /// The events since the last call, ordered by step, then `a`, then `b`, with entered before left. Of a world that has
    /// been reset, those from before come first.
    pub fn events(&mut self) -> Result<Vec<Vec<EventRow>>> {
        self.collect_events()?;
        Ok(self.runs.iter_mut().map(|run| std::mem::take(&mut run.unread_events)).collect())
    }

    /// The state of every link, in slot order.
    pub fn link_states(&mut self) -> Result<Vec<Vec<(LinkId, LinkState)>>> {
        let states = self.world.link_states()?;
        let worlds = self.world.links().map(|(_, link)| self.ids.world_of(link.a));
        Ok(Self::by_world(self.runs.len(), states.len(), worlds.zip(states), |_| ()))
    }

    /// The state of every joint, in slot order.
    pub fn joint_states(&mut self) -> Result<Vec<Vec<(JointId, JointState)>>> {
        let states = self.world.joint_states()?;
        let worlds = self.world.joints().map(|(_, joint)| self.ids.world_of(joint.a));
        Ok(Self::by_world(self.runs.len(), states.len(), worlds.zip(states), |_| ()))
    }

    /// What each sink has taken since the start, in the order of the file.
    pub fn drained(&self) -> Vec<Vec<Drained>> {
        self.runs.iter().map(|run| run.sinks.iter().map(|sink| sink.drained).collect()).collect()
    }

    /// Whether some scene has a `[[probe]]`.
    pub fn has_probes(&self) -> bool {
        self.runs.iter().any(|run| !run.probes.is_empty())
    }

    /// Each probe's name and what it measures now, in the order of the file.
    pub fn probes(&mut self) -> Result<Vec<Vec<(String, Measurement)>>> {
        let mut all = vec![Vec::new(); self.runs.len()];
        let (most, at_once) = (self.runs.iter().map(|run| run.probes.len()).max().unwrap_or(0), MOST_CELLS / all.len());
        for first in (0..most).step_by(at_once) {
            let probes = || self.runs.iter().map(|run| run.probes.iter().skip(first).take(at_once));
            let grids: Vec<Vec<Grid>> = probes().map(|own| own.map(Probe::grid).collect()).collect();
            let mut fields =
                measure_each(&mut self.world, &Vec::from_iter(grids.iter().map(Vec::as_slice)))?.into_iter();
            for (found, own) in all.iter_mut().zip(probes()) {
                found.extend(own.zip(&mut fields).map(|(probe, field)| (probe.name.clone(), field.cells[0])));
            }
        }
        Ok(all)
    }

    /// As [`World::measure`](crate::World::measure), with the same grids in every world. The limit on cells is for them all.
    pub fn measure(&mut self, grids: &[Grid]) -> Result<Vec<Vec<Field>>> {
        let mut fields = measure_each(&mut self.world, &vec![grids; self.runs.len()])?.into_iter();
        Ok(self.runs.iter().map(|_| fields.by_ref().take(grids.len()).collect()).collect())
    }

    /// As [`World::totals`](crate::World::totals).
    pub fn totals(&mut self) -> Result<Vec<Measurement>> {
        self.world.totals_of_each()
    }

    /// The nearest hit of each ray, in the world that it comes with.
    pub fn cast_rays(&mut self, rays: &[(usize, Ray)]) -> Result<Vec<Option<RayHit>>> {
        self.world.cast_rays_in(&self.numbered(rays)?)
    }

    /// The bodies in each region, in the world that it comes with.
    pub fn overlaps(&mut self, regions: &[(usize, Region)]) -> Result<Vec<Vec<BodyId>>> {
        self.world.overlaps_in(&self.numbered(regions)?)
    }

    fn numbered<Q: Copy>(&self, queries: &[(usize, Q)]) -> Result<Vec<(u32, Q)>> {
        let checked = |(index, &(world, query))| Ok((self.number(world).map_err(|error| error.in_item(index))?, query));
        queries.iter().enumerate().map(checked).collect()
    }

    /// Whether the worlds [have rotation](crate::World::has_rotation), or a source may pour a body with an angle or an omega.
    pub fn has_rotation(&self) -> bool {
        let mut sources = self.runs.iter().flat_map(|run| &run.sources);
        self.world.has_rotation() || sources.any(|source| source.template.is_turned())
    }
}
