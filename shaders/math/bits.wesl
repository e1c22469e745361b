// Flags, and floats as integers.

// A float as an integer in the same order, for `atomicMax`.
fn ordered(value: f32) -> u32 {
    let bits = bitcast<u32>(value);
    return select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
}

fn unordered(key: u32) -> f32 {
    return bitcast<f32>(select(~key, key & 0x7FFFFFFFu, key >= 0x80000000u));
}

fn has(flags: u32, bits: u32) -> bool {
    return (flags & bits) != 0u;
}
