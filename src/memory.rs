//! Asks the system for memory ahead of work that needs much, since Rust aborts when an allocation fails.

use crate::{Error, Result};

/// Growth is checked each time that a count passes a multiple of this, so that small worlds and edits pay nothing.
const STRIDE: usize = 4096;

fn refused(what: &'static str, bytes: usize) -> Error {
    Error::OutOfMemory { memory: "memory", what, bytes: bytes as u64 }
}

/// Fails unless the system would give this many more things, of about this size each. No page is touched.
pub(crate) fn check(what: &'static str, count: usize, bytes_each: usize) -> Result<()> {
    if count < STRIDE {
        return Ok(());
    }
    let (mut trial, bytes) = (Vec::<u8>::new(), count.saturating_mul(bytes_each));
    trial.try_reserve_exact(bytes).map_err(|_| refused(what, bytes))?;
    // Or the compiler would leave out an allocation that nothing uses.
    std::hint::black_box(&trial);
    Ok(())
}

/// The same for things that grow from `held` to `needed`, with some slack.
pub(crate) fn check_growth(what: &'static str, held: usize, needed: usize, bytes_each: usize) -> Result<()> {
    if needed / STRIDE <= held / STRIDE {
        return Ok(());
    }
    check(what, needed - held + needed / 16 + STRIDE, bytes_each)
}

/// The same for sending the edits that wait, with `more` of them.
pub(crate) fn check_unsent(what: &'static str, unsent: usize, more: usize, bytes_each: usize) -> Result<()> {
    if unsent % STRIDE + more < STRIDE {
        return Ok(());
    }
    check(what, unsent + more, bytes_each)
}

/// Gives an array room for `length` elements. It grows by an eighth at least, where `Vec` would double.
pub(crate) fn reserve<T>(what: &'static str, array: &mut Vec<T>, length: usize) -> Result<()> {
    if length <= array.capacity() {
        return Ok(());
    }
    let more = length.max(array.capacity() + array.capacity() / 8) - array.len();
    array.try_reserve_exact(more).map_err(|_| refused(what, more.saturating_mul(size_of::<T>())))
}
