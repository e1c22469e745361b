//! Draws the world from the simulation's buffers, one instance a body.

#[cfg_attr(dim2, path = "dim2/mod.rs")]
#[cfg_attr(dim3, path = "dim3/mod.rs")]
mod dimension;
mod tally;
mod view;

use std::ops::Range;

use shingle::glam::vec2;
use shingle::interop::{DrawBuffers, SharedDevice};
use shingle::wgpu;

use self::dimension::{LAYERS, Lens, SHAPES};
use self::tally::Tally;
use self::view::View;
use crate::controls::Controls;
use crate::session::{Outlook, Status};

/// How much of their colour bodies keep under the contacts.
const DIMMED: f32 = 0.45;
const DEPTH: Option<wgpu::TextureFormat> = if cfg!(dim3) { Some(wgpu::TextureFormat::Depth32Float) } else { None };

/// One pipeline, by its entry points in `shapes.wgsl`.
struct Layer {
    vertex: &'static str,
    fragment: &'static str,
    topology: wgpu::PrimitiveTopology,
    /// Whether it hides what is drawn behind it later.
    is_solid: bool,
}

impl Layer {
    const fn quads(vertex: &'static str) -> Self {
        Self { vertex, fragment: "fill", topology: wgpu::PrimitiveTopology::TriangleStrip, is_solid: true }
    }
}

struct Draw {
    vertices: u32,
    instances: Range<u32>,
}

impl Draw {
    fn quads(count: u32) -> Vec<Self> {
        Vec::from_iter((count > 0).then_some(Self { vertices: 4, instances: 0..count }))
    }
}

pub struct Painter {
    shared: SharedDevice,
    layout: wgpu::BindGroupLayout,
    pipelines: [wgpu::RenderPipeline; LAYERS.len()],
    /// In 3D, once a frame has been drawn.
    depth: Option<wgpu::TextureView>,
    view: wgpu::Buffer,
    palette: wgpu::Buffer,
    tally: Tally,
    world: DrawBuffers,
    /// Whether the world may have changed since the last tally.
    changed: bool,
}

/// Binds buffers in order, from binding 0.
fn bind(device: &wgpu::Device, layout: &wgpu::BindGroupLayout, buffers: &[&wgpu::Buffer]) -> wgpu::BindGroup {
    let entry = |(binding, buffer): (u32, _)| wgpu::BindGroupEntry {
        binding,
        resource: wgpu::Buffer::as_entire_binding(buffer),
    };
    let entries: Vec<_> = (0..).zip(buffers.iter().copied()).map(entry).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

fn uniform(device: &wgpu::Device, size: usize) -> wgpu::Buffer {
    let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size: size as u64, usage, mapped_at_creation: false })
}

/// The bindings of `colours.wgsl`.
fn shapes_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    use wgpu::BufferBindingType::{Storage, Uniform};
    let entry = |binding| {
        let (ty, visibility) = match binding {
            0 | 6 => (Uniform, wgpu::ShaderStages::VERTEX_FRAGMENT),
            1 | 9 => (Storage { read_only: true }, wgpu::ShaderStages::VERTEX_FRAGMENT),
            _ => (Storage { read_only: true }, wgpu::ShaderStages::VERTEX),
        };
        let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
    };
    let entries: Vec<_> = (0..=9).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("shapes"), entries: &entries })
}

impl Painter {
    pub fn new(shared: &SharedDevice, format: wgpu::TextureFormat, world: DrawBuffers) -> Self {
        let device = shared.device();
        let source = shingle::interop::shape_functions() + include_str!("colours.wgsl") + SHAPES;
        let (module, layout) = (view::compile(device, format, &source), shapes_layout(device));
        let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&layout)],
            ..Default::default()
        });
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let pipelines = LAYERS.map(|Layer { vertex, fragment, topology, is_solid }| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(vertex),
                layout: Some(&pipeline_layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                primitive: wgpu::PrimitiveState { topology, ..Default::default() },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
                }),
                depth_stencil: DEPTH.map(|format| wgpu::DepthStencilState {
                    format,
                    depth_write_enabled: Some(is_solid),
                    depth_compare: Some(wgpu::CompareFunction::LessEqual),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        });
        let colours = view::palette();
        let palette = uniform(device, size_of_val(&colours));
        shared.queue().write_buffer(&palette, 0, bytemuck::bytes_of(&colours));
        let tally = Tally::new(device, &view::compile(device, format, include_str!("tally.wgsl")));
        let (shared, view) = (shared.clone(), uniform(device, size_of::<View>()));
        Self { shared, layout, pipelines, depth: None, view, palette, tally, world, changed: true }
    }

    /// Takes the world's buffers after a turn.
    pub fn show(&mut self, world: DrawBuffers) {
        (self.world, self.changed) = (world, true);
    }

    pub fn contact_count(&self) -> u32 {
        self.tally.contact_count
    }

    pub fn is_counting(&self) -> bool {
        self.tally.is_counting()
    }

    /// Sets the camera and the colours for the next submit.
    pub fn aim(&self, target: &wgpu::TextureView, point: f32, controls: &Controls, outlook: &Outlook, status: &Status) {
        let (camera, anchor) = (&controls.camera, controls.camera.canvas.center());
        let view = View {
            lens: Lens::new(camera, status.settings.get_periodic()),
            anchor: point * vec2(anchor.x, anchor.y),
            resolution: vec2(target.texture().width() as f32, target.texture().height() as f32),
            scale: point * camera.scale(),
            point,
            alpha: status.alpha,
            dt: status.settings.get_dt(),
            top: controls.top(outlook),
            top_pressure: controls.colour_range * outlook.top_pressure,
            colouring: controls.colouring as u32,
            slot_count: self.world.bodies.slot_count,
            held: status.held.map_or(u32::MAX, |held| held.slot() as u32),
            brightness: if controls.shows_contacts { DIMMED } else { 1.0 },
            rotation: status.settings.get_rotation().into(),
            shows_sensors: controls.shows_sensors.into(),
        };
        self.shared.queue().write_buffer(&self.view, 0, bytemuck::bytes_of(&view));
    }

    pub fn paint(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        controls: &Controls,
        outlook: &Outlook,
    ) {
        let device = self.shared.device();
        if std::mem::take(&mut self.changed) {
            self.tally.record(device, encoder, &self.view, &self.world);
        }
        self.tally.fetch_count(encoder);
        let size = target.texture().size();
        let kept = self.depth.take().filter(|depth| depth.texture().size() == size);
        self.depth = kept.or_else(|| DEPTH.map(|format| depth_buffer(device, format, size)));

        let (DrawBuffers { bodies, contacts, links, link_ends, shapes, .. }, Tally { impulses, owners, .. }) =
            (&self.world, &self.tally);
        let buffers = [
            &self.view,
            &bodies.properties,
            &bodies.motions,
            contacts,
            impulses,
            owners,
            &self.palette,
            links,
            link_ends,
            shapes,
        ];
        let background = wgpu::LoadOp::Clear(view::background(target.texture().format()));
        let mut pass = begin_pass(encoder, target, background, self.depth.as_ref());
        pass.set_bind_group(0, &bind(device, &self.layout, &buffers), &[]);
        for (pipeline, draws) in self.pipelines.iter().zip(dimension::draws(&self.world, controls, outlook)) {
            pass.set_pipeline(pipeline);
            draws.into_iter().for_each(|Draw { vertices, instances }| pass.draw(0..vertices, instances));
        }
    }
}

fn depth_buffer(device: &wgpu::Device, format: wgpu::TextureFormat, size: wgpu::Extent3d) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("depth"),
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

pub fn begin_pass(
    encoder: &mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
    depth: Option<&wgpu::TextureView>,
) -> wgpu::RenderPass<'static> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let target = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard });
    let depth_stencil_attachment =
        depth.map(|view| wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None });
    let descriptor = wgpu::RenderPassDescriptor {
        color_attachments: &[Some(target)],
        depth_stencil_attachment,
        ..Default::default()
    };
    encoder.begin_render_pass(&descriptor).forget_lifetime()
}
