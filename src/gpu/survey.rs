//! How a survey lies in its buffer. No float atomics are portable, so each sum is three words: the greatest size among its
//! terms, which one dispatch finds, and the total of the terms as shares of that, which a second adds up in 64 bits.

use bytemuck::pod_read_unaligned;

use super::frame::SURVEY_SCALE;
use crate::backend::Survey;

const SUM_BYTES: usize = 12;

/// Where the keys and the sums start and where those end, in bytes. The gauges come first.
#[derive(Default)]
pub(super) struct SurveyPlaces {
    pub keys: usize,
    pub sums: usize,
    pub end: usize,
}

impl SurveyPlaces {
    pub fn of(survey: &Survey) -> Self {
        let keys = size_of_val(&*survey.gauges);
        let sums = keys + size_of_val(&*survey.keys);
        Self { keys, sums, end: sums + survey.sum_count() * SUM_BYTES }
    }
}

pub(super) fn sums_in(bytes: &[u8]) -> Vec<f64> {
    let sum = |words: &[u8]| {
        let (greatest, shares): (f32, i64) = (pod_read_unaligned(&words[..4]), pod_read_unaligned(&words[4..]));
        f64::from(greatest) * shares as f64 / f64::from(SURVEY_SCALE)
    };
    bytes.chunks_exact(SUM_BYTES).map(sum).collect()
}
