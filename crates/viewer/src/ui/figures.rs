//! Numbers as people read and type them.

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

/// A typed number, with a point or a comma as its decimal mark.
pub fn parse_decimal(text: &str) -> Option<f64> {
    let plain = text.replace(char::is_whitespace, "").replace(',', ".").replace('−', "-");
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

/// A typed count, in which either mark before three digits parts the thousands.
pub fn parse_count(text: &str) -> Option<f64> {
    let groups: Vec<&str> = text.trim().split([',', '.']).collect();
    let is_thousands = |group: &&str| group.len() == 3 && group.bytes().all(|digit| digit.is_ascii_digit());
    if groups[1..].iter().all(is_thousands) { parse_decimal(&groups.concat()) } else { parse_decimal(text) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_short_at_every_size() {
        assert_eq!([0, 999, 50_004, 1_000_000].map(count), ["0", "999", "50,004", "1,000,000"]);
        assert_eq!([0.0, 0.0314, 2.72, 1234.5, 6.0e7].map(rounded), ["0", "0.031", "2.7", "1234", "6.0e7"]);
    }

    #[test]
    fn typed_comma_is_a_decimal_mark_except_between_the_thousands_of_a_count() {
        assert_eq!(["0,5", "0.5", " ,5", "0,500"].map(parse_decimal), [Some(0.5); 4]);
        assert_eq!(["20,000", "20.000", "20 000", "2e4", "20000,0"].map(parse_count), [Some(20_000.0); 5]);
        assert_eq!(["", "nan", "inf", "1,2,3", "half"].map(parse_count), [None; 5]);
    }
}
