//! Which backend steps a world, given what the window's GPU can do.

use std::sync::{Arc, OnceLock};

use shingle::interop::SharedDevice;
use shingle::{Backend, Error, World, WorldBuilder, wgpu};

#[derive(Clone)]
pub struct Backends {
    pub shared: SharedDevice,
    pub is_software: bool,
    /// Once the passes have been compiled: why the GPU refused one, if it did.
    refusal: Arc<OnceLock<Option<String>>>,
}

impl Backends {
    pub fn new(shared: SharedDevice) -> Self {
        let is_software = shared.device().adapter_info().device_type == wgpu::DeviceType::Cpu;
        Self { shared, is_software, refusal: Arc::default() }
    }

    /// Rules the GPU out, without trying it.
    pub fn refuse(&self, why: String) {
        self.refusal.get_or_init(|| Some(why));
    }

    /// Whether this choice means the GPU, provided that it compiles the passes.
    pub fn prefers_gpu(&self, wanted: Backend) -> bool {
        wanted == Backend::Gpu || (wanted == Backend::Auto && !self.is_software)
    }

    /// Compiles the passes, the first time.
    pub async fn compile(&self) {
        if self.refusal.get().is_none() {
            let refusal = self.shared.compile_passes().await.err().map(|error| match error {
                Error::Device(why) => why,
                other => other.to_string(),
            });
            self.refusal.get_or_init(|| refusal);
        }
    }

    /// Why the GPU cannot step, as far as is known.
    pub fn refusal(&self) -> Option<&str> {
        self.refusal.get()?.as_deref()
    }

    /// Fails only if the GPU is asked for by name, and cannot compile the passes.
    pub fn builder(&self, wanted: Backend) -> shingle::Result<WorldBuilder> {
        // A browser cannot wait here, so on hardware it has compiled them before the first frame.
        #[cfg(not(target_family = "wasm"))]
        if self.prefers_gpu(wanted) {
            pollster::block_on(self.compile());
        }
        let backend = match self.refusal() {
            Some(why) if wanted == Backend::Gpu => return Err(Error::Device(why.to_owned())),
            None if self.prefers_gpu(wanted) => Backend::Gpu,
            _ => Backend::Cpu,
        };
        Ok(World::builder().device(self.shared.clone()).backend(backend))
    }
}
