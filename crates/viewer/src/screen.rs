//! The window's surface, and the device that both draws and steps.

use std::sync::{Arc, OnceLock};

use shingle::Backend;
use shingle::interop::SharedDevice;
use shingle::wgpu::{self, CurrentSurfaceTexture};
use winit::window::Window;

use crate::backends::Backends;
use crate::{Error, IN_BROWSER};

pub struct Screen {
    /// `None` once it has been lost. A window may have only one at a time.
    surface: Option<wgpu::Surface<'static>>,
    configuration: wgpu::SurfaceConfiguration,
    configured: bool,
    instance: wgpu::Instance,
    /// The first error that no scope caught, or why the device was lost.
    failure: Arc<OnceLock<String>>,
    pub backends: Backends,
    pub window: Arc<Window>,
}

fn unusable(error: impl ToString) -> Error {
    Error::Adapter(error.to_string())
}

impl Screen {
    /// Opens a device for the window, and finds out whether it can step if the `wanted` backend needs that.
    pub async fn open(window: Arc<Window>, wanted: Backend, adapter: Option<usize>) -> Result<Self, Error> {
        let screen = Self::connect(Arc::clone(&window), adapter).await?;
        // A browser reports a refused shader only to those who wait, which a later switch of backend cannot.
        // Its software adapter takes minutes over all the passes, so that compiles each on first use.
        let compiles_now = if IN_BROWSER { !screen.backends.is_software } else { screen.backends.prefers_gpu(wanted) };
        if compiles_now {
            screen.backends.compile().await;
        }
        // When a Vulkan driver refuses a pass, wgpu reports only that the device is lost. A fresh one can still draw.
        let Some(failure) = screen.failure.get() else { return Ok(screen) };
        let why = screen.backends.refusal().map_or(format!("it cannot compile the passes: {failure}"), str::to_owned);
        drop(screen);
        let screen = Self::connect(window, adapter).await?;
        screen.backends.refuse(why);
        Ok(screen)
    }

    async fn connect(window: Arc<Window>, index: Option<usize>) -> Result<Self, Error> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let surface = instance.create_surface(Arc::clone(&window)).map_err(|_| unusable(shingle::Error::NoAdapter))?;
        let adapter = adapter_for(&instance, &surface, index).await?;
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
        let waiting = Arc::downgrade(&window);
        device.set_device_lost_callback(move |_, why| {
            lost.get_or_init(|| format!("it was lost ({why})"));
            // A paused viewer draws no frame in which to notice.
            waiting.upgrade().inspect(|window| window.request_redraw());
        });

        let mut configuration =
            surface.get_default_config(&adapter, 1, 1).ok_or_else(|| unusable("the surface has no format"))?;
        // Blending sRGB values as they are is what egui expects, and what Shingle's pictures do.
        let plain = |format: &_| matches!(format, wgpu::TextureFormat::Bgra8Unorm | wgpu::TextureFormat::Rgba8Unorm);
        let formats = surface.get_capabilities(&adapter).formats;
        configuration.format = formats.into_iter().find(plain).unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        let backends = Backends::new(SharedDevice::new(device, queue));
        Ok(Self { surface: Some(surface), configuration, configured: false, instance, failure, backends, window })
    }

    pub fn shared(&self) -> &SharedDevice {
        &self.backends.shared
    }

    /// Fails once the device has.
    pub fn check(&self) -> Result<(), Error> {
        self.failure.get().map_or(Ok(()), |why| Err(shingle::Error::Device(why.clone()).into()))
    }

    pub fn adapter_name(&self) -> String {
        let info = self.shared().device().adapter_info();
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

    fn wanted_size(&self) -> (u32, u32) {
        let (size, largest) = (self.window.inner_size(), self.shared().device().limits().max_texture_dimension_2d);
        (size.width.min(largest), size.height.min(largest))
    }

    /// Whether the surface has to be configured before it fits the window.
    pub fn is_stale(&self) -> bool {
        !self.configured || self.wanted_size() != (self.configuration.width, self.configuration.height)
    }

    /// Fits the surface to the window. No other thread may submit work meanwhile: wgpu waits for the queue to empty,
    /// and fails if it has not.
    pub fn configure(&mut self) -> Result<(), Error> {
        let (width, height) = self.wanted_size();
        self.configured = width > 0 && height > 0;
        if self.configured {
            let surface = match self.surface.take() {
                Some(surface) => surface,
                None => self.instance.create_surface(Arc::clone(&self.window)).map_err(unusable)?,
            };
            (self.configuration.width, self.configuration.height) = (width, height);
            self.surface.insert(surface).configure(self.backends.shared.device(), &self.configuration);
        }
        Ok(())
    }

    /// The texture to draw on, or `None` while the window cannot be seen or its surface is being replaced.
    pub fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>, Error> {
        // wgpu panics on a surface that a failed device has left unconfigured.
        self.check()?;
        let Some(surface) = self.surface.as_ref().filter(|_| self.configured) else { return Ok(None) };
        let texture;
        (texture, self.configured) = match surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => (Some(texture), true),
            CurrentSurfaceTexture::Suboptimal(texture) => (Some(texture), false),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => (None, true),
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => (None, false),
            CurrentSurfaceTexture::Lost => {
                self.surface = None;
                (None, false)
            }
        };
        Ok(texture)
    }
}

impl Drop for Screen {
    /// A lost device never gives back the texture of the frame that it was lost in, and wgpu panics if the surface is
    /// dropped before that texture. So the surface is leaked, and the window that it keeps is hidden.
    fn drop(&mut self) {
        if self.failure.get().is_some()
            && let Some(surface) = self.surface.take_if(|surface| surface.get_configuration().is_some())
        {
            std::mem::forget(surface);
            self.window.set_visible(false);
        }
    }
}

/// The adapter at this place in the library's list, or else the first there that can reach the surface.
async fn adapter_for(
    instance: &wgpu::Instance,
    surface: &wgpu::Surface<'_>,
    index: Option<usize>,
) -> Result<wgpu::Adapter, Error> {
    if IN_BROWSER {
        // A browser lists only its default adapter, which on a laptop is the weaker one.
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        return instance.request_adapter(&options).await.map_err(unusable);
    }
    let mut adapters = shingle::interop::adapters_of(instance).await.into_iter();
    let can_draw = |adapter: &wgpu::Adapter| adapter.is_surface_supported(surface);
    let Some(index) = index else { return adapters.find(can_draw).ok_or_else(|| unusable(shingle::Error::NoAdapter)) };
    let adapter = adapters.nth(index).ok_or_else(|| unusable(format!("`shingle devices` lists no adapter {index}")))?;
    Some(adapter).filter(can_draw).ok_or_else(|| unusable(format!("adapter {index} cannot reach this display")))
}
