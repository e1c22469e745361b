// What is constant during a frame. `view.rs` has its twin.

struct View {
    lens: Lens,
    // The pixel that shows the lens's centre.
    anchor: vec2f,
    resolution: vec2f,
    // Pixels to a unit of the world, and to one of the window's points.
    scale: f32,
    point: f32,
    alpha: f32,
    dt: f32,
    // The speed or pressure at the top of the ramp.
    top: f32,
    top_pressure: f32,
    colouring: u32,
    slot_count: u32,
    held: u32,
    // How much of its colour a dynamic body keeps.
    brightness: f32,
    // 1 if dynamic bodies turn.
    rotation: u32,
    shows_sensors: u32,
}
