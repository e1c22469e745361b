//! Draws a world in a window with plain winit and wgpu, straight from the buffers that the simulation writes.

use std::collections::HashSet;
use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use shingle::glam::Vec2;
use shingle::interop::{self, DrawSource, SharedDevice};
use shingle::{World, WorldBuilder, wgpu};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Window, WindowId};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What the window shows.
pub trait Play: Sized {
    /// The middle of the view, and its height, which is negative if y points down.
    const VIEW: (Vec2, f32);

    fn new(builder: WorldBuilder) -> shingle::Result<Self>;
    fn frame(&mut self, held: &HashSet<KeyCode>, elapsed: f32) -> shingle::Result<()>;
    fn world(&mut self) -> &mut World;
}

struct Demo<P> {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    gpu: SharedDevice,
    pipeline: wgpu::RenderPipeline,
    camera: wgpu::Buffer,
    play: P,
    held: HashSet<KeyCode>,
    source: DrawSource,
    last_frame: Instant,
}

impl<P: Play> Demo<P> {
    async fn new(window: Arc<Window>) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let surface = instance.create_surface(Arc::clone(&window))?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&options).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        // It has no size yet, so the first frame configures the surface.
        let configuration = surface.get_default_config(&adapter, 0, 0).ok_or("the adapter cannot draw here")?;

        let source = interop::declarations() + &interop::shape_functions() + include_str!("bodies.wgsl");
        let source = wgpu::ShaderSource::Wgsl(source.into());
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
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 24, usage, mapped_at_creation: false });

        // The world steps on the device that draws it.
        let gpu = SharedDevice::new(device, queue);
        let (play, held) = (P::new(World::builder().device(gpu.clone()))?, HashSet::new());
        let source = DrawSource::new(&gpu);
        Ok(Self {
            window,
            surface,
            configuration,
            gpu,
            pipeline,
            camera,
            play,
            held,
            source,
            last_frame: Instant::now(),
        })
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
        self.play.frame(&self.held, elapsed.as_secs_f32())?;
        let interop::DrawBuffers { bodies, shapes, .. } = self.source.buffers(self.play.world())?;

        let ((middle, height), aspect) = (P::VIEW, size.width as f32 / size.height as f32);
        let (alpha, pixel) = (self.play.world().alpha(), height.abs() / size.height as f32);
        let camera = [middle.x, middle.y, 2.0 / (height.abs() * aspect), 2.0 / height, alpha, pixel];
        queue.write_buffer(&self.camera, 0, bytemuck::bytes_of(&camera));
        let entries = [(0, &self.camera), (1, &bodies.properties), (2, &bodies.motions), (3, &shapes)]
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
struct App<P>(Result<Option<Demo<P>>>);

impl<P: Play> ApplicationHandler for App<P> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let window = event_loop.create_window(Window::default_attributes().with_title("Shingle example"));
        self.0 = window.map_err(Box::from).and_then(|window| pollster::block_on(Demo::new(window.into()))).map(Some);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.0) {
            (WindowEvent::CloseRequested, _) => event_loop.exit(),
            (WindowEvent::KeyboardInput { event, .. }, Ok(Some(demo))) => {
                if let PhysicalKey::Code(key) = event.physical_key {
                    _ = if event.state.is_pressed() { demo.held.insert(key) } else { demo.held.remove(&key) };
                }
            }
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

/// Runs until the window is closed.
pub fn show<P: Play>() -> Result<()> {
    let mut app = App::<P>(Ok(None));
    EventLoop::new()?.run_app(&mut app)?;
    app.0.map(drop)
}
