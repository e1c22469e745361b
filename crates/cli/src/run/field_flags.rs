//! The flags that ask for measurements on a grid.

use std::path::{Path, PathBuf};

use clap::Args;

use super::flags::Numbers;
use super::input::has_extension;
use super::picture_flags::{corners, numbers};

#[derive(Args)]
#[command(next_help_heading = "Fields")]
pub struct Gridding {
    /// Write packing, velocity and stress on a grid: of the last step to a .vti file, or to a folder as a series
    #[arg(long, value_name = "F.vti|DIR", value_parser = destination, requires = "cells")]
    pub fields: Option<PathBuf>,
    /// The grid's cells along each axis
    #[arg(long, value_name = "NX,NY[,NZ]", value_parser = counts, requires = "fields")]
    pub cells: Option<Box<[u32]>>,
    /// Opposite corners of the grid [default: around the dynamic bodies, or one period]
    #[arg(long, value_name = "X,Y[,Z],X,Y[,Z]", value_parser = corners, allow_hyphen_values = true)]
    #[arg(requires = "fields")]
    pub field_region: Option<Numbers>,
}

impl Gridding {
    /// Where the last step's field goes.
    pub fn file(&self) -> Option<&Path> {
        self.fields.as_deref().filter(|path| has_extension(path, "vti"))
    }

    /// Where a series of fields goes.
    pub fn folder(&self) -> Option<&Path> {
        self.fields.as_deref().filter(|path| !has_extension(path, "vti"))
    }
}

/// Readers choose a format by a file's name, and nobody means a folder by one of these.
fn destination(text: &str) -> Result<PathBuf, &'static str> {
    let is_other_format =
        ["vtk", "vtu", "vts", "vtr", "pvd", "csv"].iter().any(|end| has_extension(text.as_ref(), end));
    if is_other_format || text.is_empty() {
        return Err("give a file that ends in .vti, or a folder for a series");
    }
    Ok(text.into())
}

fn counts(text: &str) -> Result<Box<[u32]>, &'static str> {
    let counts = numbers::<u32, 2>(text).map(Box::from).or_else(|_| numbers::<u32, 3>(text).map(Box::from));
    counts.map_err(|_| "give two whole numbers with a comma between them, or three in 3D")
}
