// Where a line of sight is inside a part. The line is `start + t × view.lens.toward`, so a greater t is nearer.

const FAR = 1e30;

struct Span {
    back: f32,
    front: f32,
    // The outward normal at the front.
    normal: vec3f,
    // How far the front is from an edge, on a box.
    from_edge: f32,
}

const NO_SPAN = Span(FAR, -FAR, vec3f(), FAR);

fn is_empty(span: Span) -> bool {
    return span.back > span.front;
}

fn nearer(a: Span, b: Span) -> Span {
    if is_empty(b) || (!is_empty(a) && a.front >= b.front) {
        return a;
    }
    return b;
}

// The part of a span in which `plane.xyz · point ≤ plane.w`.
fn within(whole: Span, start: vec3f, plane: vec4f) -> Span {
    var span = whole;
    let room = plane.w - dot(plane.xyz, start);
    let slope = dot(plane.xyz, view.lens.toward);
    if abs(slope) < 1e-7 {
        span.back = select(span.back, FAR, room < 0.0);
    } else if slope < 0.0 {
        span.back = max(span.back, room / slope);
    } else if room / slope < span.front {
        span = Span(span.back, room / slope, plane.xyz, FAR);
    }
    return span;
}

fn within_slab(span: Span, start: vec3f, axis: vec3f, low: f32, high: f32) -> Span {
    return within(within(span, start, vec4f(axis, high)), start, vec4f(-axis, -low));
}

// In an endless cylinder along a unit axis through the origin, or with a zero axis in a sphere.
fn in_round(start: vec3f, axis: vec3f, radius: f32) -> Span {
    let offset = start - dot(start, axis) * axis;
    let sight = view.lens.toward - dot(view.lens.toward, axis) * axis;
    let nearest = -dot(offset, sight) / max(dot(sight, sight), 1e-12);
    let miss = offset + nearest * sight;
    let squared = radius * radius - dot(miss, miss);
    if squared < 0.0 {
        return NO_SPAN;
    }
    let half = sqrt(squared / max(dot(sight, sight), 1e-12));
    return Span(nearest - half, nearest + half, (miss + half * sight) / radius, FAR);
}

fn axes_of(rotation: vec4f) -> mat3x3f {
    let x = shingle_rotate(rotation, vec3f(1.0, 0.0, 0.0));
    let y = shingle_rotate(rotation, vec3f(0.0, 1.0, 0.0));
    return mat3x3f(x, y, cross(x, y));
}

fn in_part(part: ShinglePart, line_start: vec3f) -> Span {
    let start = line_start - part.centre;
    if part.radius > 0.0 && part.core.x <= 0.0 {
        return in_round(start, vec3f(), part.radius);
    }
    let axes = axes_of(part.rotation);
    if part.radius > 0.0 {
        let end = part.core.x * axes[0];
        let tube = within_slab(in_round(start, axes[0], part.radius), start, axes[0], -part.core.x, part.core.x);
        return nearer(nearer(in_round(start - end, vec3f(), part.radius), in_round(start + end, vec3f(), part.radius)), tube);
    }
    var span = Span(-FAR, FAR, vec3f(), FAR);
    span = within_slab(span, start, axes[0], -part.core.x, part.core.x);
    span = within_slab(span, start, axes[1], -part.core.y, part.core.y);
    span = within_slab(span, start, axes[2], -part.core.z, part.core.z);
    // The least of the three is the face that is seen, and the next is the nearest other one.
    let inside = part.core - abs((start + span.front * view.lens.toward) * axes);
    span.from_edge = max(min(inside.x, inside.y), min(max(inside.x, inside.y), inside.z));
    return span;
}
