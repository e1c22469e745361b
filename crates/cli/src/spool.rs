//! Holds the rows that come step by step for many worlds, and gives them back world by world.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

pub struct Spool {
    /// Each world's latest rows.
    held: Vec<Vec<u8>>,
    /// Bytes that may be held before they go to a temporary file.
    room: usize,
    file: Option<File>,
    /// For each time that they did, where each world's rows start there, and where the last end.
    spills: Vec<Vec<u64>>,
}

impl Spool {
    pub fn new(worlds: usize, room: usize) -> Self {
        Self { held: vec![Vec::new(); worlds], room, file: None, spills: Vec::new() }
    }

    pub fn of(&mut self, world: usize) -> &mut Vec<u8> {
        &mut self.held[world]
    }

    pub fn spill_if_full(&mut self) -> io::Result<()> {
        if self.held.iter().map(Vec::len).sum::<usize>() <= self.room {
            return Ok(());
        }
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        let mut starts = vec![file.stream_position()?];
        for rows in &mut self.held {
            starts.push(starts[starts.len() - 1] + rows.len() as u64);
            file.write_all(&std::mem::take(rows))?;
        }
        self.spills.push(starts);
        Ok(())
    }

    pub fn write_to(self, output: &mut impl Write) -> io::Result<()> {
        for (world, latest) in self.held.iter().enumerate() {
            for (starts, mut file) in self.spills.iter().zip(self.file.iter().cycle()) {
                file.seek(SeekFrom::Start(starts[world]))?;
                io::copy(&mut file.take(starts[world + 1] - starts[world]), output)?;
            }
            output.write_all(latest)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_come_back_by_world_however_little_room_there_is() {
        for room in [0, 5, 1000] {
            let (mut spool, mut output) = (Spool::new(3, room), Vec::new());
            for step in 0..4 {
                [0, 2].into_iter().for_each(|world| write!(spool.of(world), "{world}{step} ").unwrap());
                spool.spill_if_full().unwrap();
            }
            assert_eq!(spool.spills.is_empty(), room == 1000);
            spool.write_to(&mut output).unwrap();
            assert_eq!(output, b"00 01 02 03 20 21 22 23 ");
        }
    }
}
