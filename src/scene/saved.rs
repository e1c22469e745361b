//! What a simulation attaches to its world's snapshot.
//!
//! The first byte is the version. Each version adds a part after those of the one before, and changes none of them.

use serde::de::DeserializeOwned;

use super::id_map::StoredIds;
use super::rows::EventRow;
use super::sink::Sink;
use super::source::Source;
use super::stored::{StoredRotation, StoredSink, StoredSource};
use crate::snapshot::base::{StoredEvent, name_breaks};
use crate::snapshot::options::BodyOptions;
use crate::{BodyId, Error, Event, LinkId, Result, Snapshot};

const NAME: &str = "simulation";
const LATEST_VERSION: u8 = 3;

type FirstPart = (StoredIds, Vec<StoredSource>, Vec<StoredSink>, Vec<StoredEvent>);
/// More of each source's body, and the link of each unread break.
type SecondPart = (Vec<BodyOptions>, Vec<u64>);
/// One for each source.
type ThirdPart = Vec<StoredRotation>;

pub(super) struct Saved {
    pub ids: StoredIds,
    pub sources: Vec<Source>,
    pub sinks: Vec<Sink>,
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
        let mut sources: Vec<Source> = sources.into_iter().map(StoredSource::open).collect();
        let mut unread_events: Vec<EventRow> = events.iter().map(open_event).collect();
        if version >= 2 {
            let (bodies, breaks): SecondPart = take(&mut bytes)?;
            for (source, stored) in sources.iter_mut().zip(bodies) {
                source.template.body = stored.over(source.template.body);
            }
            name_breaks(unread_events.iter_mut().map(|row| (row.kind, &mut row.link)), &breaks);
        }
        if version >= 3 {
            for (source, stored) in sources.iter_mut().zip(take::<ThirdPart>(&mut bytes)?) {
                stored.open_into(&mut source.template);
            }
        }
        Ok(Some(Self { ids, sources, sinks: sinks.into_iter().map(StoredSink::open).collect(), unread_events }))
    }

    pub fn attach_to(self, snapshot: &mut Snapshot) -> Result<()> {
        let Self { ids, sources, sinks, unread_events } = self;
        let first: FirstPart = (
            ids,
            sources.iter().map(StoredSource::new).collect(),
            sinks.iter().map(StoredSink::new).collect(),
            unread_events.iter().map(store_event).collect(),
        );
        let second: SecondPart = (
            sources.iter().map(|source| BodyOptions::new(&source.template.body)).collect(),
            unread_events.iter().filter_map(|row| row.link).map(LinkId::to_bits).collect(),
        );
        let third: ThirdPart = sources.iter().map(|source| StoredRotation::new(&source.template)).collect();
        let bytes = postcard::to_extend(&(first, second, third), vec![LATEST_VERSION]);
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

/// An event goes through the snapshot's own frozen type, with ids in place of the handles' bits.
fn store_event(&EventRow { step, kind, a, b, normal, depth, impulse, point, speed, link }: &EventRow) -> StoredEvent {
    let (a, b) = (BodyId::from_bits(a), BodyId::from_bits(b));
    StoredEvent::new(&Event { step, kind, a, b, normal, depth, impulse, point, speed, link })
}

fn open_event(stored: &StoredEvent) -> EventRow {
    let Event { step, kind, a, b, normal, depth, impulse, point, speed, link } = stored.open();
    EventRow { step, kind, a: a.to_bits(), b: b.to_bits(), normal, depth, impulse, point, speed, link }
}
