//! Numbers as people read them.

/// With commas between the thousands.
pub fn count(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", count(number / 1000), number % 1000) }
}

/// With two digits that matter, or all those before the point.
pub fn rounded(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        size @ 0.001..100_000.0 => format!("{number:.*}", (1.0 - size.log10().floor()).max(0.0) as usize),
        _ => format!("{number:.1e}"),
    }
}

pub fn milliseconds(seconds: Option<f64>) -> String {
    seconds.map_or("–".to_owned(), |seconds| format!("{} ms", rounded(1000.0 * seconds)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_short_at_every_size() {
        assert_eq!([0, 999, 50_004, 1_000_000].map(count), ["0", "999", "50,004", "1,000,000"]);
        assert_eq!([0.0, 0.0314, 2.72, 1234.5, 6.0e7].map(rounded), ["0", "0.031", "2.7", "1234", "6.0e7"]);
    }
}
