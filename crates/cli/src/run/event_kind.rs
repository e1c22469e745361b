//! The kinds of event, as flags and files name them.

use clap::ValueEnum;
use clap::builder::PossibleValue;
use shingle::EventKind;

#[derive(Clone, Copy)]
pub struct EventKindName {
    pub name: &'static str,
    pub kind: EventKind,
}

impl ValueEnum for EventKindName {
    fn value_variants<'a>() -> &'a [Self] {
        &[
            Self { name: "started", kind: EventKind::Started },
            Self { name: "active", kind: EventKind::Active },
            Self { name: "stopped", kind: EventKind::Stopped },
            Self { name: "hit", kind: EventKind::Hit },
            Self { name: "entered", kind: EventKind::Entered },
            Self { name: "left", kind: EventKind::Left },
            Self { name: "broke", kind: EventKind::Broke },
            Self { name: "woke", kind: EventKind::Woke },
            Self { name: "slept", kind: EventKind::Slept },
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name))
    }
}
