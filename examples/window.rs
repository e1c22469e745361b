//! Draws a world in a window with plain winit and wgpu, straight from the buffers that the simulation writes.
//!
//!     cargo run --release --example window

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use shingle::interop::{self, DrawSource, SharedDevice};
use shingle::{Body, Settings, World, wgpu};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Goes after `interop::declarations()`. It draws one quad a body, and makes a circle's a disc with a spoke.
const SHADER: &str = "
struct Camera { scale: vec2f, alpha: f32 }
@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var<storage> bodies: array<ShingleBody>;
@group(0) @binding(2) var<storage> motions: array<ShingleMotion>;

struct Corner { @builtin(position) clip: vec4f, @location(0) on_disc: vec2f, @location(1) colour: vec3f }

@vertex fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) slot: u32) -> Corner {
    let body = bodies[slot];
    let motion = motions[slot];
    if !shingle_is_alive(body) { return Corner(); }
    let corner = 2.0 * vec2f(vec2u(index & 1u, index >> 1u)) - 1.0;
    let angle = mix(motion.previous_angle, motion.angle, camera.alpha);
    let turn = mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle));
    let place = mix(motion.previous, motion.position, camera.alpha) + turn * (corner * body.half);
    let by_speed = mix(vec3f(0.05, 0.2, 0.8), vec3f(1.0, 0.6, 0.1), saturate(length(motion.velocity) / 20.0));
    let colour = select(vec3f(0.1), by_speed, shingle_is_dynamic(body));
    return Corner(vec4f(place * camera.scale, 0.0, 1.0), corner * f32(shingle_is_circle(body)), colour);
}

@fragment fn fragment(corner: Corner) -> @location(0) vec4f {
    let distance = length(corner.on_disc);
    let on_spoke = corner.on_disc.x > 0.0 && abs(corner.on_disc.y) < 0.15;
    return vec4f(corner.colour * select(1.0, 0.3, on_spoke), saturate((1.0 - distance) / max(fwidth(distance), 1e-6)));
}";

/// The height of the world that the window shows.
const VIEW_HEIGHT: f32 = 80.0;

fn fill(world: &mut World) -> shingle::Result<()> {
    world.add(Body::rect(102.0, 2.0).at(0.0, -37.0).fixed())?;
    world.add_all([-50.0, 50.0].map(|x| Body::rect(2.0, 76.0).at(x, 0.0).fixed()))?;
    world.add(Body::rect(30.0, 2.0).at(3.0, -18.0).kinematic().omega(0.5))?;
    let grain = |index: u16| {
        let (column, row) = (f32::from(index % 50), f32::from(index / 50));
        let body = if index.is_multiple_of(7) { Body::rect(0.8, 0.5) } else { Body::circle(0.4) };
        body.at(column + 0.3 * row.sin() - 25.0, row).friction(0.4)
    };
    world.add_all((0..3000).map(grain)).map(drop)
}

struct Demo {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    gpu: SharedDevice,
    pipeline: wgpu::RenderPipeline,
    camera: wgpu::Buffer,
    world: World,
    source: DrawSource,
    last_frame: Instant,
}

impl Demo {
    async fn new(window: Arc<Window>) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let surface = instance.create_surface(Arc::clone(&window))?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&options).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        // It has no size yet, so the first frame configures the surface.
        let configuration = surface.get_default_config(&adapter, 0, 0).ok_or("the adapter cannot draw here")?;

        let source = wgpu::ShaderSource::Wgsl((interop::declarations() + SHADER).into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let blend = Some(wgpu::BlendState::ALPHA_BLENDING);
        let targets = &[Some(wgpu::ColorTargetState { blend, ..configuration.format.into() })];
        let (entry_point, defaults) = (None, wgpu::PipelineCompilationOptions::default);
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState { module, entry_point, compilation_options: defaults(), buffers: &[] },
            fragment: Some(wgpu::FragmentState { module, entry_point, compilation_options: defaults(), targets }),
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let camera =
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 16, usage, mapped_at_creation: false });

        // The world steps on the device that draws it.
        let gpu = SharedDevice::new(device, queue);
        let mut world = World::builder().device(gpu.clone()).settings(Settings::default().rotation(true)).build()?;
        fill(&mut world)?;
        let source = DrawSource::new(&gpu);
        Ok(Self { window, surface, configuration, gpu, pipeline, camera, world, source, last_frame: Instant::now() })
    }

    fn frame(&mut self) -> Result<()> {
        let (device, queue, size) = (self.gpu.device(), self.gpu.queue(), self.window.inner_size());
        if size.width == 0 || size.height == 0 {
            return Ok(());
        }
        self.window.request_redraw();
        if (size.width, size.height) != (self.configuration.width, self.configuration.height) {
            (self.configuration.width, self.configuration.height) = size.into();
            self.surface.configure(device, &self.configuration);
        }
        let target = match self.surface.get_current_texture() {
            wgpu::CurrentSurfaceTexture::Success(target) | wgpu::CurrentSurfaceTexture::Suboptimal(target) => target,
            _ => {
                self.surface.configure(device, &self.configuration);
                return Ok(());
            }
        };

        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        self.world.advance(elapsed.as_secs_f64())?;
        let bodies = self.source.buffers(&mut self.world)?.bodies;

        let (scale, aspect) = (2.0 / VIEW_HEIGHT, size.width as f32 / size.height as f32);
        queue.write_buffer(&self.camera, 0, bytemuck::bytes_of(&[scale / aspect, scale, self.world.alpha()]));
        let entries = [(0, &self.camera), (1, &bodies.properties), (2, &bodies.motions)]
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
        let layout = &self.pipeline.get_bind_group_layout(0);
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });

        let view = &target.texture.create_view(&Default::default());
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass =
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..4, 0..bodies.slot_count);
        drop(pass);
        queue.submit([encoder.finish()]);
        queue.present(target);
        Ok(())
    }
}

/// The demo once its window is open, or the error that ended it.
struct App(Result<Option<Demo>>);

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let window = event_loop.create_window(Window::default_attributes().with_title("Shingle example"));
        self.0 = window.map_err(Box::from).and_then(|window| pollster::block_on(Demo::new(window.into()))).map(Some);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.0) {
            (WindowEvent::CloseRequested, _) => event_loop.exit(),
            (WindowEvent::RedrawRequested, Ok(Some(demo))) => {
                if let Err(error) = demo.frame() {
                    self.0 = Err(error);
                }
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.0.is_err() {
            event_loop.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface has to go before the connection to the display.
        self.0.iter_mut().for_each(|demo| *demo = None);
    }
}

fn main() -> Result<()> {
    let mut app = App(Ok(None));
    EventLoop::new()?.run_app(&mut app)?;
    app.0.map(drop)
}
