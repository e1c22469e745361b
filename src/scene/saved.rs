//! What a simulation attaches to its world's snapshot.
//!
//! The first byte is the version. Each version adds a part after those of the one before, and changes none of them.

use serde::de::DeserializeOwned;

use super::id_map::StoredIds;
use super::probe::Probe;
use super::rows::EventRow;
use super::sink::{Drained, Sink};
use super::source::Source;
use super::stage::Schedule;
use super::stored::{StoredRotation, StoredSink, StoredSource};
use crate::snapshot::base::{StoredEvent, name_breaks, store_break};
use crate::snapshot::materials::StoredMaterial;
use crate::snapshot::options::BodyOptions;
use crate::snapshot::shapes::{Geometries, ShapeWriter};
use crate::snapshot::steering::BodySteering;
use crate::{Body, BodyId, Error, Event, Material, Result, Shape, Snapshot};

const NAME: &str = "simulation";
const LATEST_VERSION: u8 = 5;

type FirstPart = (StoredIds, Vec<StoredSource>, Vec<StoredSink>, Vec<StoredEvent>);
/// More of each source's body, and the link or joint of each unread break.
type SecondPart = (Vec<BodyOptions>, Vec<u64>);
/// These have one for each source.
type ThirdPart = Vec<StoredRotation>;
/// With their polygons and compounds. It is written only if a source steers or has hulls.
type FourthPart = (Vec<BodySteering>, Geometries);
/// Each source's material, each sink's count and mass, the stages and probes, and the named materials. It is written
/// only if it says anything.
type FifthPart = (Vec<StoredMaterial>, Vec<(u64, f64)>, Schedule, Vec<Probe>, Vec<NamedValues>);
type NamedValues = (String, Vec<(String, f32)>);

pub(super) struct Saved {
    pub ids: StoredIds,
    pub sources: Vec<Source>,
    pub sinks: Vec<Sink>,
    pub schedule: Schedule,
    pub probes: Vec<Probe>,
    pub materials: Vec<Material>,
    pub unread_events: Vec<EventRow>,
}

impl Saved {
    pub fn attached_to(snapshot: &Snapshot) -> Result<Option<Self>> {
        let (version, mut bytes) = match snapshot.attachment(NAME) {
            Some([version @ 1..=LATEST_VERSION, bytes @ ..]) => (*version, bytes),
            Some(_) => return Err(unusable("were saved by a later version of Shingle")),
            None => return Ok(None),
        };
        let (ids, sources, sinks, events): FirstPart = take(&mut bytes)?;
        let (options, breaks): SecondPart = take_if(version >= 2, &mut bytes)?;
        let rotations: ThirdPart = take_if(version >= 3, &mut bytes)?;
        let (steerings, geometries): FourthPart = take_if(version >= 4, &mut bytes)?;
        let (materials, drained, schedule, probes, named): FifthPart = take_if(version >= 5, &mut bytes)?;

        let shapes = geometries.open().map_err(|_| unusable("are damaged"))?;
        let mut sources: Vec<Source> = sources.into_iter().map(|source| source.open(&shapes)).collect();
        shapes.claim_all();
        for (Source { template, .. }, stored) in sources.iter_mut().zip(options) {
            template.body = stored.over(template.body);
        }
        for (Source { template, .. }, stored) in sources.iter_mut().zip(rotations) {
            stored.open_into(template);
        }
        for (Source { template, .. }, stored) in sources.iter_mut().zip(steerings) {
            template.body = stored.over(template.body);
        }
        for (Source { template, .. }, stored) in sources.iter_mut().zip(materials) {
            template.body = stored.over(template.body).map_err(|_| unusable("are damaged"))?;
        }
        let mut sinks: Vec<Sink> = sinks.into_iter().map(StoredSink::open).collect();
        for (sink, (count, mass)) in sinks.iter_mut().zip(drained) {
            sink.drained = Drained { count, mass };
        }
        let mut unread_events: Vec<EventRow> = events.iter().map(open_event).collect();
        name_breaks(unread_events.iter_mut().map(|row| (row.kind, &mut row.link, &mut row.joint)), &breaks);
        let materials = named.iter().map(open_material).collect::<Result<_>>().map_err(|_| unusable("are damaged"))?;
        Ok(Some(Self { ids, sources, sinks, schedule, probes, materials, unread_events }))
    }

    pub fn attach_to(self, snapshot: &mut Snapshot) -> Result<()> {
        let Self { ids, sources, sinks, schedule, probes, materials, unread_events } = self;
        let mut shapes = ShapeWriter::default();
        let first: FirstPart = (
            ids,
            sources.iter().map(|source| StoredSource::new(source, &mut shapes)).collect(),
            sinks.iter().map(StoredSink::new).collect(),
            unread_events.iter().map(store_event).collect(),
        );
        let second: SecondPart = (
            sources.iter().map(|source| BodyOptions::new(&source.template.body)).collect(),
            unread_events.iter().filter_map(|row| store_break(row.link, row.joint)).collect(),
        );
        let third: ThirdPart = sources.iter().map(|source| StoredRotation::new(&source.template)).collect();
        let bodies = sources.iter().map(|source| &source.template.body);
        let fourth: FourthPart = (bodies.clone().map(BodySteering::new).collect(), shapes.geometries);
        let is_plain = |body: &Body| {
            !body.shape.has_hulls() && BodySteering::new(body) == BodySteering::new(&Body::new(Shape::ball(1.0)))
        };
        let is_experiment = schedule.steps().is_some()
            || !probes.is_empty()
            || !materials.is_empty()
            || sinks.iter().any(|sink| sink.drained.count > 0)
            || bodies.clone().any(|body| StoredMaterial::new(body) != StoredMaterial::default());
        let bytes = if is_experiment {
            let drained = sinks.iter().map(|sink| (sink.drained.count, sink.drained.mass)).collect();
            let named = materials.iter().map(store_material).collect();
            let fifth: FifthPart = (bodies.map(StoredMaterial::new).collect(), drained, schedule, probes, named);
            postcard::to_extend(&(first, second, third, fourth, fifth), vec![5])
        } else if bodies.into_iter().all(is_plain) {
            postcard::to_extend(&(first, second, third), vec![3])
        } else {
            postcard::to_extend(&(first, second, third, fourth), vec![4])
        };
        snapshot.attach(NAME, bytes.map_err(|error| Error::Snapshot(error.to_string()))?);
        Ok(())
    }
}

fn unusable(problem: &str) -> Error {
    Error::Snapshot(format!("its ids, sources and sinks {problem}"))
}

fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T> {
    let (part, rest) = postcard::take_from_bytes(bytes).map_err(|_| unusable("are damaged"))?;
    *bytes = rest;
    Ok(part)
}

fn take_if<T: DeserializeOwned + Default>(is_there: bool, bytes: &mut &[u8]) -> Result<T> {
    if is_there { take(bytes) } else { Ok(T::default()) }
}

fn store_material(material: &Material) -> NamedValues {
    (material.name().to_owned(), material.values().map(|(key, value)| (key.to_owned(), value)).collect())
}

fn open_material((name, values): &NamedValues) -> Result<Material> {
    let material = values.iter().try_fold(Material::new(name)?, |all, (key, value)| all.with_value(key, *value))?;
    material.validate().map(|()| material)
}

/// An event goes through the snapshot's own frozen type, with ids in place of the handles' bits.
fn store_event(
    &EventRow { step, kind, a, b, normal, depth, impulse, point, speed, link, joint }: &EventRow,
) -> StoredEvent {
    let (a, b) = (BodyId::from_bits(a), BodyId::from_bits(b));
    StoredEvent::new(&Event { step, kind, a, b, normal, depth, impulse, point, speed, link, joint })
}

fn open_event(stored: &StoredEvent) -> EventRow {
    let Event { step, kind, a, b, normal, depth, impulse, point, speed, link, joint } = stored.open();
    EventRow { step, kind, a: a.to_bits(), b: b.to_bits(), normal, depth, impulse, point, speed, link, joint }
}
