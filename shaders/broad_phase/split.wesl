// Splits each pair of bodies with hulls into the pairs of their parts that could touch within the step. The first takes
// the pair's place, and the others go at the end. Rewrites: pairs, counts. One thread per pair.

import package::broad_phase::region::{Region, regions_meet};
import package::buffers::{contact_words, counts, motions, properties};
import package::frame::WORKGROUP;
import package::job::{Thread, frame, params, thread_index};
import package::layout::{
    CIRCLE, NONE, Node, PARTNER_FIXED, PARTNER_HULLS, PARTNER_INDEX, PARTNER_STATIC, PART_BITS, SHAPE_CHAIN,
    SHAPE_PARTS,
};
import package::math::bits::has;
import package::math::motion::{greatest_turn, starting_twist};
import package::math::periodic::nearest_image;
import package::math::vector::{Vector, greatest};
import package::movers::proxy_at;
import package::narrow_phase::hull_distance::separation_of_hulls;
import package::narrow_phase::hull_pair::is_major;
import package::narrow_phase::placed::{Placed, ROOT, hull_of, part_node, placed, walk_past};
import package::status::{check_loops, halt, halted_earlier, status};

// A shape, with its path and the margin around that.
struct Swept {
    shape: Placed,
    travel: Vector,
    margin: f32,
}

fn slot_named(name: u32) -> u32 {
    if has(name, PARTNER_STATIC) {
        return name & PARTNER_INDEX;
    }
    return proxy_at(name & PARTNER_INDEX).slot;
}

// A body, as a half contact names it, on its free path.
fn swept_of(name: u32) -> Swept {
    let slot = slot_named(name);
    var swept = Swept(placed(slot, motions[slot].position, motions[slot].rotation), Vector(0.0), 0.0);
    if !has(name, PARTNER_STATIC) {
        let proxy = proxy_at(name & PARTNER_INDEX);
        // A box's margin has only the turn that would take it out of its upright box.
        let corner = length(properties[slot].half);
        let spin = min(greatest_turn(proxy.angular_acceleration, starting_twist(slot).angular) * corner, corner - proxy.size);
        swept.travel = proxy.travel;
        swept.margin = proxy.margin + select(spin, 0.0, has(proxy.flags, CIRCLE) | has(swept.shape.shape, SHAPE_PARTS));
    }
    return swept;
}

fn swept_node(swept: Swept, node: Node) -> Region {
    return Region(node.centre, swept.travel, node.half, swept.margin, 0u);
}

// Where a walk over the parts of two shapes has got to. It starts with `outer` at `ROOT`, and the rest zero.
struct PartWalk {
    outer: u32,
    inner: u32,
    // The first shape's present leaf.
    leaf: Node,
}

// The next part of each, in order, whose boxes may meet. They are `NONE` at the end.
fn next_parts(first: Swept, second: Swept, walk: ptr<function, PartWalk>) -> vec2u {
    var outer = (*walk).outer;
    var inner = (*walk).inner;
    var found = vec2u(NONE);
    while found.x == NONE && (outer | inner) != 0u {
        var ours = (*walk).leaf;
        if inner == 0u {
            ours = part_node(first.shape, outer);
        }
        let theirs = part_node(second.shape, max(inner, ROOT));
        let meet = regions_meet(swept_node(first, ours), swept_node(second, theirs));
        if inner == 0u {
            (*walk).leaf = ours;
            inner = select(0u, ROOT, walk_past(ours, meet, &outer));
        } else if walk_past(theirs, meet, &inner) {
            found = vec2u(ours.slot, theirs.slot);
        }
    }
    (*walk).outer = outer;
    (*walk).inner = inner;
    return found;
}

fn may_touch(major: Swept, minor: Swept, parts: vec2u) -> bool {
    let ours = hull_of(major.shape, parts.x);
    let theirs = hull_of(minor.shape, parts.y);
    let between = nearest_image((major.shape.centre - minor.shape.centre) + (ours.arm - theirs.arm));
    let apart = separation_of_hulls(theirs, ours, -between, 0.0);
    let closing = max(dot(major.travel, apart.normal), 0.0) + max(-dot(minor.travel, apart.normal), 0.0);
    // Paths this long may meet through another periodic image.
    let wraps = greatest((abs(between) + abs(major.travel) + abs(minor.travel)) * params.inv_period) >= 0.5;
    return (apart.gap - closing <= major.margin + minor.margin) | wraps;
}

@compute @workgroup_size(WORKGROUP)
fn split_pairs(thread: Thread) {
    let pair = thread_index(thread);
    let found = atomicLoad(&status.found_count);
    let room = frame.pair_capacity - min(atomicLoad(&status.sleeping_count), frame.pair_capacity);
    if pair >= found || found > room || halted_earlier() || !has(contact_words[pair].z, PARTNER_HULLS) {
        return;
    }
    // As `PairScratch` has them.
    let record = contact_words[pair];
    let own = slot_named(record.y);
    let other = slot_named(record.z);
    let leads = is_major(own, properties[own].shape, other, properties[other].shape);
    let major = swept_of(select(record.z, record.y, leads));
    let minor = swept_of(select(record.y, record.z, leads));
    var walk = PartWalk();
    walk.outer = select(ROOT, 0u, has(minor.shape.shape, SHAPE_CHAIN));
    var taken = 0u;
    var place = pair;
    while place <= frame.pair_limit {
        let parts = next_parts(major, minor, &walk);
        if parts.x == NONE {
            break;
        }
        if may_touch(major, minor, parts) {
            if taken > 0u {
                place = atomicAdd(&status.pair_count, 1u);
            }
            if place < room {
                contact_words[place] = record;
                contact_words[frame.parts + place] = vec4u(0u, (parts.x << PART_BITS) | parts.y, taken, 0u);
            } else {
                halt();
            }
            taken += 1u;
        }
    }
    if taken == 0u {
        contact_words[pair] = vec4u(NONE);
    }
    atomicAdd(&counts[record.y], taken - 1u);
    if !has(record.z, PARTNER_FIXED) {
        atomicAdd(&counts[record.z & PARTNER_INDEX], taken - 1u);
    }
    check_loops();
}
