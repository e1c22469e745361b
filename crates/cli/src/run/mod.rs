//! `shingle run`: its flags, and the choice of the library that does the work.

mod event_kind;
mod field_flags;
mod flags;
mod input;
pub mod paths;
mod picture_flags;

use anyhow::Result;

pub use self::event_kind::EventKindName;
pub use self::field_flags::Gridding;
pub use self::flags::{BackendName, Flags, Overrides, WrongUsage};
pub use self::input::{Input, Opened, builtin_names, dimensions_of_builtin};
pub use self::picture_flags::{ColouringName, Look};
use crate::{dim2, dim3, interrupt};

pub fn run(flags: &Flags) -> Result<()> {
    interrupt::watch()?;
    if flags.adapter.is_some() && flags.backend == BackendName::Cpu {
        anyhow::bail!(WrongUsage("--adapter chooses a GPU, and --backend cpu uses none".to_owned()));
    }
    let input = Input::named(&flags.scene, flags.bodies)?;
    paths::check(flags, &input)?;
    let (dimensions, opened) = input.open(&flags.ignore_columns)?;
    paths::check_dump(flags, &opened)?;
    match dimensions {
        3 => dim3::drive::run(flags, opened),
        _ => dim2::drive::run(flags, opened),
    }
}
