// Signed integers of 64 bits, as a low and a high word.

alias Long = vec2u;

const WORD = 4294967296.0;

fn negated(value: Long) -> Long {
    return Long(0u - value.x, ~value.y + u32(value.x == 0u));
}

// Rounds toward zero.
fn long_of(value: f32) -> Long {
    let high = floor(abs(value) * (1.0 / WORD));
    let size = Long(u32(abs(value) - high * WORD), u32(high));
    return select(size, negated(size), value < 0.0);
}

fn float_of(value: Long) -> f32 {
    let is_negative = value.y >= 0x80000000u;
    let size = vec2f(select(value, negated(value), is_negative));
    return select(1.0, -1.0, is_negative) * (size.y * WORD + size.x);
}

// What an atomic sum adds to its high word, given what its low word held before. Carries commute, so any order will do.
fn high_word_with_carry(value: Long, low_before: u32) -> u32 {
    return value.y + u32(low_before + value.x < low_before);
}
