//! What a simulation attaches to its world's snapshot.
//!
//! Users' files depend on the order and type of every field under [`Saved`]. To change one, raise [`VERSION`] and go on
//! reading the old layout.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::EventRow;
use super::roster::SavedRoster;
use super::sink::Sink;
use super::source::Source;
use crate::{Error, Result, Snapshot};

const NAME: &str = "simulation";
/// The attachment's first byte.
const VERSION: u8 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    pub roster: SavedRoster,
    pub sources: Vec<Source>,
    pub sinks: Vec<Sink>,
    #[serde(with = "events")]
    pub unread_events: Vec<EventRow>,
}

impl Saved {
    pub fn attached_to(snapshot: &Snapshot) -> Result<Option<Self>> {
        let unusable = |problem| Error::Snapshot(format!("its ids, sources and sinks {problem}"));
        match snapshot.attachment(NAME) {
            Some([VERSION, bytes @ ..]) => postcard::from_bytes(bytes).map(Some).map_err(|_| unusable("are damaged")),
            Some(_) => Err(unusable("were saved by a later version of Shingle")),
            None => Ok(None),
        }
    }

    pub fn attach_to(&self, snapshot: &mut Snapshot) -> Result<()> {
        let bytes = postcard::to_extend(self, vec![VERSION]).map_err(|error| Error::Snapshot(error.to_string()))?;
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
            |&EventRow { step, kind, a, b, normal, depth, impulse, point, speed }| {
                let (a, b) = (BodyId::from_bits(a), BodyId::from_bits(b));
                StoredEvent::new(&Event { step, kind, a, b, normal, depth, impulse, point, speed })
            },
        ))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<EventRow>, D::Error> {
        let row = |stored: &StoredEvent| {
            let Event { step, kind, a, b, normal, depth, impulse, point, speed } = stored.open();
            EventRow { step, kind, a: a.to_bits(), b: b.to_bits(), normal, depth, impulse, point, speed }
        };
        Ok(Vec::deserialize(deserializer)?.iter().map(row).collect())
    }
}
