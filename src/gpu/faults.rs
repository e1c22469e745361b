//! Turns what a device raises into errors, so that it neither panics nor reaches the caller's own handler.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use crate::{Error, Result};

pub(super) const ERROR_KINDS: [wgpu::ErrorFilter; 3] =
    [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::OutOfMemory];

/// A scope's error, if it is known by now. A browser answers later. There, the status shows that the work did not run.
fn caught(scope: wgpu::ErrorScopeGuard) -> Option<wgpu::Error> {
    match pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(error) => error,
        Poll::Pending => None,
    }
}

/// Runs `work` with the device's errors caught.
pub(super) fn catching<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T> {
    let scopes = ERROR_KINDS.map(|filter| device.push_error_scope(filter));
    let mut result = Ok(work());
    for error in scopes.into_iter().rev().filter_map(caught) {
        result = result.and(Err(Error::Device(error.to_string())));
    }
    result
}

/// Creates a buffer. Of all wgpu's calls that need memory, this one leaves the device alive when there is none.
pub(crate) fn allocate(
    device: &wgpu::Device,
    what: &'static str,
    size: u64,
    usage: wgpu::BufferUsages,
) -> Result<wgpu::Buffer> {
    let scope = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
    let label = Some(&*format!("shingle {what}"));
    let buffer = device.create_buffer(&wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false });
    caught(scope).map_or(Ok(buffer), |_| Err(Error::OutOfMemory { memory: "GPU memory", what, bytes: size }))
}

pub(super) fn lost(cause: impl std::fmt::Display) -> Error {
    Error::Device(format!("it was lost ({cause})"))
}

/// Polls the device. When a driver has reset, wgpu panics here and has no error to return.
pub(super) fn poll(device: &wgpu::Device, kind: wgpu::PollType) -> Result<()> {
    let polled = catching(device, || catch_unwind(AssertUnwindSafe(|| device.poll(kind))))?;
    polled.map_err(|_| lost("its driver has reset"))?.map(drop).map_err(lost)
}
