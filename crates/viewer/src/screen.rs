//! The window's surface, and the device that both draws and steps.

use std::sync::{Arc, OnceLock};

use shingle::interop::SharedDevice;
use shingle::wgpu::{self, CurrentSurfaceTexture};
use winit::window::Window;

use crate::{Error, IN_BROWSER};

pub struct Screen {
    /// `None` once it has been lost. A window may have only one at a time.
    surface: Option<wgpu::Surface<'static>>,
    configuration: wgpu::SurfaceConfiguration,
    configured: bool,
    instance: wgpu::Instance,
    /// The first error that no scope caught, or why the device was lost.
    failure: Arc<OnceLock<String>>,
    pub shared: SharedDevice,
    pub window: Arc<Window>,
}

fn unusable(error: impl ToString) -> Error {
    Error::Adapter(error.to_string())
}

impl Screen {
    pub async fn open(window: Arc<Window>) -> Result<Self, Error> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let surface = instance.create_surface(Arc::clone(&window)).map_err(|_| unusable(shingle::Error::NoAdapter))?;
        let adapter = best_adapter(&instance, &surface).await?;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("shingle viewer"),
            required_limits: adapter.limits(),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(unusable)?;
        let failure = Arc::<OnceLock<String>>::default();
        let (uncaught, lost) = (Arc::clone(&failure), Arc::clone(&failure));
        device.on_uncaptured_error(Arc::new(move |error| drop(uncaught.set(error.to_string()))));
        device.set_device_lost_callback(move |_, why| drop(lost.set(format!("it was lost ({why})"))));

        let mut configuration =
            surface.get_default_config(&adapter, 1, 1).ok_or_else(|| unusable("the surface has no format"))?;
        // Blending sRGB values as they are is what egui expects, and what Shingle's pictures do.
        let plain = |format: &_| matches!(format, wgpu::TextureFormat::Bgra8Unorm | wgpu::TextureFormat::Rgba8Unorm);
        let formats = surface.get_capabilities(&adapter).formats;
        configuration.format = formats.into_iter().find(plain).unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        let shared = SharedDevice::new(device, queue);
        Ok(Self { surface: Some(surface), configuration, configured: false, instance, failure, shared, window })
    }

    pub fn adapter_name(&self) -> String {
        let info = self.shared.device().adapter_info();
        // Browsers withhold the name.
        match (info.name.is_empty(), info.device_type) {
            (true, wgpu::DeviceType::Cpu) => "WebGPU, in software".to_owned(),
            (true, _) => "WebGPU".to_owned(),
            (false, _) => info.name,
        }
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.configuration.format
    }

    /// The texture to draw on, or `None` while the window cannot be seen or its surface is being replaced.
    pub fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>, Error> {
        if let Some(why) = self.failure.get() {
            return Err(shingle::Error::Device(why.clone()).into());
        }
        let (size, largest) = (self.window.inner_size(), self.shared.device().limits().max_texture_dimension_2d);
        let size = (size.width.min(largest), size.height.min(largest));
        if size.0 == 0 || size.1 == 0 {
            return Ok(None);
        }
        let surface = match self.surface.take() {
            Some(surface) => surface,
            None => self.instance.create_surface(Arc::clone(&self.window)).map_err(unusable)?,
        };
        if !self.configured || size != (self.configuration.width, self.configuration.height) {
            (self.configuration.width, self.configuration.height) = size;
            surface.configure(self.shared.device(), &self.configuration);
        }
        let (texture, configured) = match surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => (Some(texture), true),
            CurrentSurfaceTexture::Suboptimal(texture) => (Some(texture), false),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => (None, true),
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => (None, false),
            CurrentSurfaceTexture::Lost => {
                self.configured = false;
                return Ok(None);
            }
        };
        (self.surface, self.configured) = (Some(surface), configured);
        Ok(texture)
    }

    /// Whether the next [`acquire`](Self::acquire) configures the surface, which fails if another thread submits work.
    pub fn is_stale(&self) -> bool {
        !self.configured || self.window.inner_size() != (self.configuration.width, self.configuration.height).into()
    }
}

/// Chooses as the library does, among the adapters that can reach the surface.
async fn best_adapter(instance: &wgpu::Instance, surface: &wgpu::Surface<'_>) -> Result<wgpu::Adapter, Error> {
    if IN_BROWSER {
        // A browser lists only its default adapter, which on a laptop is the weaker one.
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        return instance.request_adapter(&options).await.map_err(unusable);
    }
    let wanted = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();
    let usable = |adapter: &wgpu::Adapter| {
        adapter.is_surface_supported(surface)
            && adapter.get_info().name.to_lowercase().contains(&wanted)
            && shingle::interop::required_limits().check_limits(&adapter.limits())
    };
    let rank = |adapter: &wgpu::Adapter| match adapter.get_info().device_type {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu => 1,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
        wgpu::DeviceType::Cpu => 3,
    };
    let adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
    adapters.into_iter().filter(usable).min_by_key(rank).ok_or_else(|| unusable(shingle::Error::NoAdapter))
}
