//! Fetches one small value from the GPU at a time, without waiting for it.

use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use shingle::wgpu;

pub struct Readback<T> {
    staging: wgpu::Buffer,
    /// While a value is on its way: set once it has arrived.
    arrival: Option<Arc<OnceLock<Result<(), wgpu::BufferAsyncError>>>>,
    value: PhantomData<T>,
}

impl<T: bytemuck::Pod> Readback<T> {
    pub fn new(device: &wgpu::Device) -> Self {
        let staging = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("readback"),
            size: size_of::<T>() as u64,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self { staging, arrival: None, value: PhantomData }
    }

    pub fn is_free(&self) -> bool {
        self.arrival.is_none()
    }

    /// Asks for the value at the start of `source`. The readback has to be free.
    pub fn request(&mut self, encoder: &mut wgpu::CommandEncoder, source: &wgpu::Buffer) {
        let arrival = Arc::clone(self.arrival.insert(Arc::default()));
        encoder.copy_buffer_to_buffer(source, 0, &self.staging, 0, self.staging.size());
        encoder.map_buffer_on_submit(&self.staging, wgpu::MapMode::Read, .., move |result| drop(arrival.set(result)));
    }

    /// The value, once, if it has arrived.
    pub fn take(&mut self) -> Option<T> {
        self.arrival.take_if(|arrival| arrival.get().is_some())?.get()?.as_ref().ok()?;
        let value = self.staging.get_mapped_range(..).ok().map(|bytes| bytemuck::pod_read_unaligned(&bytes));
        self.staging.unmap();
        value
    }
}
