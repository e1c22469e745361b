//! The kinds of event, as flags and files name them.

use clap::ValueEnum;
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum EventKindName {
    Started,
    Active,
    Stopped,
    Hit,
    Entered,
    Left,
    Broke,
    Woke,
    Slept,
}
