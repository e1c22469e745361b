//! Finding adapters and opening a device.

use super::buffers::state_bytes;
use super::sharing::SharedDevice;
use crate::layout::Properties;
use crate::{Error, MAX_BODIES, Result};

/// A GPU, or software that stands in for one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Adapter {
    name: String,
    api: &'static str,
    software: bool,
    max_bodies: usize,
}

impl Adapter {
    pub(super) fn new(info: &wgpu::AdapterInfo, limits: &wgpu::Limits) -> Self {
        let widest = size_of::<Properties>().max(state_bytes(true));
        let max_bodies = MAX_BODIES.min(largest_binding(limits) / widest);
        Self { name: info.name.clone(), api: info.backend.to_str(), software: is_software(info), max_bodies }
    }

    /// The driver's name for it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The graphics API that reaches it, such as `vulkan`.
    pub fn api(&self) -> &str {
        self.api
    }

    /// Whether it runs on the CPU. Its timings then say nothing about a GPU.
    pub fn is_software(&self) -> bool {
        self.software
    }

    /// The most bodies that its buffer limits allow, if its memory does too.
    pub fn max_bodies(&self) -> usize {
        self.max_bodies
    }
}

pub(crate) fn largest_binding(limits: &wgpu::Limits) -> usize {
    // Shaders index with 32 bits, and some drivers count bytes with them.
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(u64::from(u32::MAX) - 255) as usize
}

pub(crate) fn is_software(info: &wgpu::AdapterInfo) -> bool {
    info.device_type == wgpu::DeviceType::Cpu
}

fn usable_adapters() -> Vec<wgpu::Adapter> {
    if !super::CAN_BLOCK {
        return Vec::new();
    }
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    pollster::block_on(adapters_of(&instance))
}

/// An instance's adapters that Shingle can use, in the order of [`adapters`].
pub async fn adapters_of(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut found = instance.enumerate_adapters(wgpu::Backends::all()).await;
    let wanted = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();
    found.retain(|adapter| {
        adapter.get_info().name.to_lowercase().contains(&wanted) && super::check_limits(&adapter.limits()).is_ok()
    });
    found.sort_by_key(|adapter| match adapter.get_info().device_type {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu => 1,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
        wgpu::DeviceType::Cpu => 3,
    });
    found
}

/// The adapters that Shingle can use, best first. `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` narrow the list.
/// [`WorldBuilder::adapter`](crate::WorldBuilder::adapter) takes a place in it. In a browser it is empty, since asking for an adapter there means waiting.
pub fn adapters() -> Vec<Adapter> {
    usable_adapters().iter().map(|adapter| Adapter::new(&adapter.get_info(), &adapter.limits())).collect()
}

pub(crate) fn preferred_adapter() -> Option<wgpu::Adapter> {
    usable_adapters().into_iter().next()
}

pub(crate) fn adapter_at(index: usize) -> Result<wgpu::Adapter> {
    let all = usable_adapters();
    let last = all.len().checked_sub(1).ok_or(Error::NoAdapter)?;
    let refusal = || Error::invalid("adapter", index, format!("at most {last}, the last that `shingle devices` lists"));
    all.into_iter().nth(index).ok_or_else(refusal)
}

pub(crate) fn open(adapter: &wgpu::Adapter) -> Result<SharedDevice> {
    let descriptor = wgpu::DeviceDescriptor {
        label: Some("shingle"),
        required_limits: adapter.limits(),
        required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
        ..Default::default()
    };
    let opened = pollster::block_on(adapter.request_device(&descriptor));
    opened.map(|(device, queue)| SharedDevice::new(device, queue)).map_err(|error| Error::Device(error.to_string()))
}
