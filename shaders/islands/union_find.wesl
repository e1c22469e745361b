// Disjoint sets, each named by its least node. A mover's node is its index plus 1, and node 0 is always a root.

import package::bindings::BIND_COUNTS;
import package::layout::NONE;

// The complement of each mover's parent, or 0 for a root. Building the lists has counted all of these down to 0.
@group(1) @binding(BIND_COUNTS) var<storage, read_write> parents: array<atomic<u32>>;

fn root(start: u32) -> u32 {
    var node = start;
    while node != 0u {
        let above = atomicLoad(&parents[node - 1u]);
        if above == 0u {
            break;
        }
        if ~above != 0u {
            atomicMax(&parents[node - 1u], atomicLoad(&parents[~above - 1u]));
        }
        node = ~above;
    }
    return node;
}

// If another thread gave the greater root a parent first, that parent is united instead. `second` may be `NONE`.
fn unite(first: u32, second: u32) {
    var pair = vec2u(first, second);
    while pair.y != NONE {
        let roots = vec2u(root(pair.x), root(pair.y));
        if roots.x == roots.y {
            break;
        }
        let least_root = min(roots.x, roots.y);
        pair = vec2u(least_root, ~atomicMax(&parents[max(roots.x, roots.y) - 1u], ~least_root));
    }
}
