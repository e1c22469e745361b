//! The caller's own shaders and device.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use shingle::interop::{self, DrawBuffers, DrawSource, ForcePass, ForceStep, SharedDevice};
use shingle::{Backend, Body, Result, Settings, wgpu};

use crate::dimension::*;
use crate::worlds::{builder, floor, no_gravity, space, world_with};

/// Pushes each live ball along x with the force that its tag gives.
const FIELD: &str = "
    @group(0) @binding(0) var<storage, read> bodies: array<ShingleBody>;
    @group(0) @binding(1) var<storage, read> motions: array<ShingleMotion>;
    @group(0) @binding(2) var<storage, read_write> forces: array<Force>;

    @compute @workgroup_size(1)
    fn main(@builtin(global_invocation_id) id: vec3u) {
        let body = bodies[id.x];
        let pushed = shingle_is_alive(body) && is_ball(body) && motions[id.x].position.y > 50.0;
        forces[id.x] = Force();
        forces[id.x].x = select(0.0, f32(body.tag_high), pushed);
    }";

/// A compute shader as a user would write it, after the library's declarations.
fn users_pipeline(device: &wgpu::Device, wgsl: &str) -> wgpu::ComputePipeline {
    let source = wgpu::ShaderSource::Wgsl((interop::declarations() + wgsl).into());
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}

/// The first numbers that a drawing shader writes.
pub fn seen_by_shader(shared: &SharedDevice, wgsl: &str, buffers: &DrawBuffers, count: usize) -> Vec<f32> {
    let (device, size) = (shared.device(), (count * size_of::<f32>()) as u64);
    let pipeline = users_pipeline(device, wgsl);
    let buffer =
        |usage| device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let seen = buffer(wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
    let copy = buffer(wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    let DrawBuffers { bodies, contact_ranges, contacts, links, .. } = buffers;
    let bound = (0..).zip([&bodies.properties, &bodies.motions, contact_ranges, contacts, links, &seen]);
    let entries: Vec<_> =
        bound.map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() }).collect();
    let layout = &pipeline.get_bind_group_layout(0);
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&seen, 0, &copy, 0, size);
    shared.queue().submit([encoder.finish()]);
    copy.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    bytemuck::pod_collect_to_vec(&copy.get_mapped_range(..).unwrap()[..])
}

struct Field {
    device: wgpu::Device,
    pipeline: wgpu::ComputePipeline,
    recorded: Arc<AtomicUsize>,
}

impl Field {
    fn new(device: wgpu::Device, recorded: Arc<AtomicUsize>) -> Self {
        let (force, ball) = if cfg!(dim3) { ("vec3f", "shingle_is_sphere") } else { ("vec2f", "shingle_is_circle") };
        let field = FIELD.replace("Force", force).replace("is_ball", ball);
        let pipeline = users_pipeline(&device, &field);
        Self { device, pipeline, recorded }
    }
}

impl ForcePass for Field {
    fn record(&mut self, encoder: &mut wgpu::CommandEncoder, step: &ForceStep) {
        self.recorded.fetch_add(1, Ordering::Relaxed);
        let buffers = [&step.bodies.properties, &step.bodies.motions, &step.forces];
        let entries =
            [0, 1, 2].map(|k| wgpu::BindGroupEntry { binding: k as u32, resource: buffers[k].as_entire_binding() });
        let layout = &self.pipeline.get_bind_group_layout(0);
        let group =
            self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(step.bodies.slot_count, 1, 1);
    }
}

#[test]
fn gpu_force_pass_wakes_the_bodies_that_it_pushes() -> Result<()> {
    let mut world = builder(Backend::Gpu).settings(no_gravity().sleep(true)).build()?;
    let bodies = world.add_all([Body::ball(0.5).at_xy(0.0, 99.0).tag(12 << 32), Body::ball(0.5).at_xy(0.0, 9.0)])?;
    world.step_by(40)?;
    assert_eq!(world.sleepers()?, bodies);
    let field = Field::new(interop::device(&world).unwrap().device().clone(), Arc::default());
    interop::set_force_pass(&mut world, Some(Box::new(field)))?;
    world.step_by(5)?;
    assert_eq!(world.sleepers()?, [bodies[1]]);
    assert_near!(world.velocity(bodies[0])?, xy(1.0, 0.0), 1e-4);
    Ok(())
}

#[test]
fn gpu_force_pass_acts_once_a_step_also_when_buffers_grow() -> Result<()> {
    let mut world = builder(Backend::Gpu).settings(no_gravity()).pair_capacity(1).build()?;
    let recorded = Arc::default();
    let field = Field::new(interop::device(&world).unwrap().device().clone(), Arc::clone(&recorded));
    interop::set_force_pass(&mut world, Some(Box::new(field)))?;
    let probe = Body::ball(0.5).mass(2.0).tag(12 << 32);
    let first = world.add(probe.at_xy(0.0, 100.0))?;
    world.step_by(10)?;
    let version = interop::body_buffers(&mut world)?.version;
    world.add_all((0..1600).map(|k| Body::ball(0.5).at_xy(0.99 * (k % 40) as f32, 0.99 * (k / 40) as f32)))?;
    let last = world.add(probe.at_xy(0.0, 200.0))?;
    world.apply_force(last, xy(0.0, 120.0))?;
    world.step_by(10)?;
    world.wait()?;
    assert!(recorded.load(Ordering::Relaxed) > 20, "no step was halted");
    let buffers = interop::body_buffers(&mut world)?;
    assert!(buffers.version != version && buffers.slot_count == 1602);

    interop::set_force_pass(&mut world, None)?;
    world.step_by(2)?;
    assert_near!(world.velocity(first)?, xy(2.0, 0.0), 1e-4);
    assert_near!(world.velocity(last)?, xy(1.0, 1.0), 1e-4);
    Ok(())
}

#[cfg(dim2)]
#[test]
fn gpu_with_the_published_limits_works_and_keeps_its_callbacks() -> Result<()> {
    let shared = crate::worlds::device_with(interop::required_limits());
    let (device, errors, losses) = (shared.device(), Arc::new(AtomicUsize::new(0)), Arc::new(AtomicUsize::new(0)));
    let (on_error, on_loss) = (Arc::clone(&errors), Arc::clone(&losses));
    device.on_uncaptured_error(Arc::new(move |_| _ = on_error.fetch_add(1, Ordering::Relaxed)));
    device.set_device_lost_callback(move |_, _| _ = on_loss.fetch_add(1, Ordering::Relaxed));

    let mut world = shingle::World::builder().device(shared.clone()).settings(no_gravity()).build()?;
    let body = world.add(Body::ball(0.5).velocity_xy(60.0, 0.0))?;
    world.step()?;
    assert_eq!(errors.load(Ordering::Relaxed), 0);
    let source = wgpu::ShaderSource::Wgsl("not a shader".into());
    let _ = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    world.step()?;
    assert_near!(world.position(body)?.x, 2.0, 1e-5);

    device.destroy();
    assert!(world.position(body).is_err());
    _ = device.poll(wgpu::PollType::wait_indefinitely());
    assert_eq!((errors.load(Ordering::Relaxed), losses.load(Ordering::Relaxed)), (1, 1));
    Ok(())
}

#[test]
fn cpu_world_has_no_buffers_to_share() -> Result<()> {
    let mut world = space(Backend::Cpu)?;
    assert!(interop::device(&world).is_none());
    assert!(interop::body_buffers(&mut world).is_err() && interop::set_force_pass(&mut world, None).is_err());
    Ok(())
}

/// Writes the partner, the impulse and the depth of each contact, by owner.
const CONTACTS: &str = "
    @group(0) @binding(0) var<storage> bodies: array<ShingleBody>;
    @group(0) @binding(1) var<storage> motions: array<ShingleMotion>;
    @group(0) @binding(2) var<storage> ranges: array<ShingleContactRange>;
    @group(0) @binding(3) var<storage> contacts: array<ShingleContact>;
    @group(0) @binding(4) var<storage> links: array<ShingleLink>;
    @group(0) @binding(5) var<storage, read_write> seen: array<array<f32, 3>>;
    @compute @workgroup_size(1) fn main() {
        _ = &bodies;
        _ = &motions;
        _ = &links;
        var count = 0u;
        for (var slot = 0u; slot < 4u; slot++) {
            for (var k = ranges[slot].first; k < ranges[slot].first + ranges[slot].count; k++) {
                seen[count] = array(f32(shingle_partner(contacts[k])), contacts[k].total_impulse, contacts[k].depth);
                count++;
            }
        }
    }";

on_both_backends!(
    fn drawing_shader_sees_the_contacts_that_a_read_does(backend: Backend) -> Result<()> {
        let shared = interop::device(&builder(Backend::Gpu).build()?).unwrap();
        for islands in [false, true] {
            let mut world = world_with(backend, Settings::default().islands(islands))?;
            world.add_all([0.5, 1.5, 2.5].map(|y| Body::ball(0.5).at_xy(0.0, y)))?;
            world.add(floor())?;
            world.step_by(10)?;
            let contacts = world.contacts()?;
            let read: Vec<_> =
                contacts.iter().flat_map(|each| [each.b.slot() as f32, each.impulse, each.depth]).collect();
            assert!(contacts.len() == 3 && contacts.iter().all(|each| each.impulse > 0.0));
            let buffers = DrawSource::new(&shared).buffers(&mut world)?;
            assert_eq!(seen_by_shader(&shared, CONTACTS, &buffers, read.len()), read);
        }
        Ok(())
    }
);
