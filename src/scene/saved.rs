//! What a simulation attaches to its world's snapshot.
//!
//! Users' files depend on the order and type of every field under [`Saved`]. To change one, raise [`VERSION`] and go on
//! reading the old layout.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::EventRow;
use super::roster::SavedRoster;
use super::sink::Sink;
use super::source::Source;
use crate::snapshot::additions::BodyAdditions;
use crate::snapshot::stored::name_breaks;
use crate::{Error, LinkId, Result, Snapshot};

const NAME: &str = "simulation";
/// The attachment's first byte.
const VERSION: u8 = 2;

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    pub roster: SavedRoster,
    pub sources: Vec<Source>,
    pub sinks: Vec<Sink>,
    #[serde(with = "events")]
    pub unread_events: Vec<EventRow>,
}

/// What follows from version 2 on: more of each source's body, and the link of each unread break.
type Additions = (Vec<BodyAdditions>, Vec<u64>);

impl Saved {
    pub fn attached_to(snapshot: &Snapshot) -> Result<Option<Self>> {
        let unusable = |problem| Error::Snapshot(format!("its ids, sources and sinks {problem}"));
        match snapshot.attachment(NAME) {
            Some([1, bytes @ ..]) => postcard::from_bytes(bytes).map(Some).map_err(|_| unusable("are damaged")),
            Some([VERSION, bytes @ ..]) => {
                let (mut saved, (bodies, breaks)): (Self, Additions) =
                    postcard::from_bytes(bytes).map_err(|_| unusable("are damaged"))?;
                for (source, additions) in saved.sources.iter_mut().zip(bodies) {
                    source.template.body = additions.over(source.template.body);
                }
                name_breaks(saved.unread_events.iter_mut().map(|row| (row.kind, &mut row.link)), &breaks);
                Ok(Some(saved))
            }
            Some(_) => Err(unusable("were saved by a later version of Shingle")),
            None => Ok(None),
        }
    }

    pub fn attach_to(&self, snapshot: &mut Snapshot) -> Result<()> {
        let additions: Additions = (
            self.sources.iter().map(|source| BodyAdditions::new(&source.template.body)).collect(),
            self.unread_events.iter().filter_map(|row| row.link).map(LinkId::to_bits).collect(),
        );
        let bytes = postcard::to_extend(&(self, additions), vec![VERSION])
            .map_err(|error| Error::Snapshot(error.to_string()))?;
        snapshot.attach(NAME, bytes);
        Ok(())
    }
}

/// A description goes through the snapshot's own frozen type, so that `Body` is free to change.
pub(super) mod body {
    use super::{Deserialize, Deserializer, Serialize, Serializer};
    use crate::Body;
    use crate::snapshot::stored::StoredBody;

    pub fn serialize<S: Serializer>(body: &Body, serializer: S) -> Result<S::Ok, S::Error> {
        let mut stored = StoredBody::new(body);
        stored.phase = body.oscillation.map(|oscillation| oscillation.phase.into());
        stored.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Body, D::Error> {
        Ok(StoredBody::deserialize(deserializer)?.body())
    }
}

/// So do events, with ids in place of the handles' bits.
mod events {
    use super::{Deserialize, Deserializer, EventRow, Serializer};
    use crate::snapshot::stored::StoredEvent;
    use crate::{BodyId, Event};

    pub fn serialize<S: Serializer>(rows: &[EventRow], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(rows.iter().map(
            |&EventRow { step, kind, a, b, normal, depth, impulse, point, speed, link }| {
                let (a, b) = (BodyId::from_bits(a), BodyId::from_bits(b));
                StoredEvent::new(&Event { step, kind, a, b, normal, depth, impulse, point, speed, link })
            },
        ))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<EventRow>, D::Error> {
        let row = |stored: &StoredEvent| {
            let Event { step, kind, a, b, normal, depth, impulse, point, speed, link } = stored.open();
            EventRow { step, kind, a: a.to_bits(), b: b.to_bits(), normal, depth, impulse, point, speed, link }
        };
        Ok(Vec::deserialize(deserializer)?.iter().map(row).collect())
    }
}
