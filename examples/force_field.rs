//! A compute pass of the caller's own pulls a cloud of discs into a ring. Nothing is read back while it runs.

use shingle::glam::Vec2;
use shingle::interop::{self, ForcePass, ForceStep};
use shingle::{Backend, Body, Result, World, wgpu};

const RING_RADIUS: f32 = 30.0;
const WORKGROUP_SIZE: u32 = 64;

const SHADER: &str = "
@group(0) @binding(0) var<storage> bodies: array<ShingleBody>;
@group(0) @binding(1) var<storage> motions: array<ShingleMotion>;
@group(0) @binding(2) var<storage, read_write> forces: array<vec2f>;

override RING_RADIUS: f32;
override WORKGROUP_SIZE: u32;
// Acceleration per unit of distance from the ring, and per unit of speed.
const PULL = 4.0;
const DRAG = 3.0;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let slot = thread.x;
    if slot >= min(arrayLength(&bodies), arrayLength(&forces)) {
        return;
    }
    // Every slot is overwritten, so that a step which is recorded twice still gets its force once.
    forces[slot] = vec2f();
    let body = bodies[slot];
    if shingle_is_alive(body) && shingle_is_dynamic(body) {
        let motion = motions[slot];
        let outward = motion.position / max(length(motion.position), 1e-6);
        forces[slot] = (PULL * (RING_RADIUS * outward - motion.position) - DRAG * motion.velocity) / body.inv_mass;
    }
}
";

struct RingField {
    device: wgpu::Device,
    pipeline: wgpu::ComputePipeline,
    /// The bind group, and the version of the buffers that it holds.
    bound: Option<(wgpu::BindGroup, u64)>,
}

impl RingField {
    fn new(device: &wgpu::Device) -> Self {
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("ring field"),
            source: wgpu::ShaderSource::Wgsl((interop::declarations() + SHADER).into()),
        });
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("ring field"),
            layout: None,
            module: &module,
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &[("RING_RADIUS", RING_RADIUS.into()), ("WORKGROUP_SIZE", WORKGROUP_SIZE.into())],
                ..Default::default()
            },
            cache: None,
        });
        Self { device: device.clone(), pipeline, bound: None }
    }

    fn bind(&self, step: &ForceStep) -> wgpu::BindGroup {
        let buffers = [(0, &step.bodies.properties), (1, &step.bodies.motions), (2, &step.forces)];
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("ring field"),
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &buffers
                .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() }),
        })
    }
}

impl ForcePass for RingField {
    fn record(&mut self, encoder: &mut wgpu::CommandEncoder, step: &ForceStep) {
        let bind_group = match self.bound.take() {
            Some((bind_group, version)) if version == step.bodies.version => bind_group,
            _ => self.bind(step),
        };
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bind_group, &[]);
        pass.dispatch_workgroups(step.bodies.slot_count.div_ceil(WORKGROUP_SIZE), 1, 1);
        self.bound = Some((bind_group, step.bodies.version));
    }
}

/// A weightless world under the field, with discs spread evenly to twice the ring's radius.
fn cloud(discs: u32) -> Result<World> {
    let mut world = World::builder().backend(Backend::Gpu).gravity(Vec2::ZERO).build()?;
    let shared = interop::device(&world).expect("the GPU backend has a device");
    interop::set_force_pass(&mut world, Some(Box::new(RingField::new(shared.device()))))?;

    world.add_all((1..=discs).map(|index| {
        let distance = 2.0 * RING_RADIUS * (index as f32 / discs as f32).sqrt();
        let Vec2 { x, y } = distance * Vec2::from_angle(index as f32 * std::f32::consts::TAU * 0.381_966);
        Body::circle(0.25).at(x, y)
    }))?;
    Ok(world)
}

fn farthest_from_ring(world: &mut World) -> Result<f32> {
    Ok(world.states()?.iter().map(|(_, state)| (state.position.length() - RING_RADIUS).abs()).fold(0.0, f32::max))
}

fn main() -> Result<()> {
    let mut world = cloud(2000)?;
    println!("at first, discs are up to {:.1} from the ring", farthest_from_ring(&mut world)?);
    world.step_by(300)?;
    println!("after 5 seconds, up to {:.1}", farthest_from_ring(&mut world)?);
    Ok(())
}

#[test]
fn field_gathers_the_cloud_and_discs_that_are_added_later() -> Result<()> {
    let mut world = cloud(50)?;
    world.step_by(10)?;
    let version = interop::body_buffers(&mut world)?.version;
    let bystanders = (0..5000).map(|index| Body::circle(0.25).at(1000.0 + index as f32, 0.0).fixed());
    let bystanders = world.add_all(bystanders)?;
    world.add(Body::circle(0.25).at(5.0, 5.0).mass(20.0))?;
    world.step_by(240)?;
    assert_ne!(interop::body_buffers(&mut world)?.version, version, "the buffers should have grown");
    world.remove_all(&bystanders)?;
    let farthest = farthest_from_ring(&mut world)?;
    assert!(farthest < 0.6, "a disc is {farthest} from the ring");
    Ok(())
}
