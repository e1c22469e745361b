//! Compiles the passes for a device, and binds a world's buffers to them.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use wgpu::{BindGroupEntry, BindGroupLayoutEntry, BindingType, BufferBindingType, ShaderStages};

use super::buffers::{Buffers, Role};
use super::frame::Frame;
use super::passes::{Kernel, Pass, Shader};
use crate::hook::{Hook, NO_HOOK};
use crate::layout::Params;
use crate::{Error, Result};

/// Every pass writes its workgroup's memory before reading it. The code with which naga 30 would clear it does not
/// compile in Metal: it misnames a lane index that is a member of a struct.
pub(super) const CLEAR_WORKGROUP_MEMORY: bool = false;

#[derive(Debug)]
struct Compiled {
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
    roles: Vec<Role>,
}

/// What the worlds on one device share. Each pass is compiled on first use.
#[derive(Debug, Default)]
pub(crate) struct Pipelines {
    uniform_layout: OnceLock<wgpu::BindGroupLayout>,
    compiled: OnceLock<HashMap<Kernel, OnceLock<Compiled>>>,
    /// Why a pass was refused. Only the first attempt to compile it tells.
    refusal: OnceLock<String>,
}

impl Pipelines {
    fn uniform_layout(&self, device: &wgpu::Device) -> &wgpu::BindGroupLayout {
        self.uniform_layout.get_or_init(|| {
            let entries = &[0, 1, 2, 3].map(|binding| layout_entry(binding, BufferBindingType::Uniform));
            device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("shingle uniforms"), entries })
        })
    }

    fn compiled(&self, device: &wgpu::Device, kernel: Kernel) -> &Compiled {
        let all = self.compiled.get_or_init(|| Kernel::all().map(|kernel| (kernel, OnceLock::new())).collect());
        all[&kernel].get_or_init(|| compile(device, self.uniform_layout(device), kernel, NO_HOOK))
    }

    /// Compiles the passes that have not been used yet, and names the first that the device refuses.
    pub async fn compile_all(&self, device: &wgpu::Device) -> Result<()> {
        super::check_limits(&device.limits())?;
        let mut verdicts = Vec::new();
        for kernel in Kernel::all().filter(|kernel| !kernel.is_rare()) {
            let scopes = super::ERROR_KINDS.map(|filter| device.push_error_scope(filter));
            // A Vulkan driver's refusal raises no error, but asking the pipeline for something does.
            self.compiled(device, kernel).pipeline.get_bind_group_layout(0);
            verdicts.extend(scopes.into_iter().rev().map(|scope| (kernel.pass, scope.pop())));
        }
        for (pass, verdict) in verdicts {
            if let Some(error) = verdict.await {
                self.refusal.get_or_init(|| format!("it cannot compile the pass {}: {error}", pass.entry()));
            }
        }
        self.refusal.get().map_or(Ok(()), |why| Err(Error::Device(why.clone())))
    }
}

/// Uniform bindings start at multiples of this, which is the most that any device asks.
pub(super) const UNIFORM_STRIDE: usize = 256;
/// A job's `Params` and its `Frame`.
pub(super) const JOB_STRIDE: usize = 2 * UNIFORM_STRIDE;
pub(super) const JOBS_PER_SUBMIT: usize = 64;
/// After the jobs, the uniforms count from 0, so that a dynamic offset can tell a dispatch its substep and pass.
const NUMBERS: usize = crate::settings::MAX_SUBSTEPS as usize;

pub(super) struct Bindings {
    device: wgpu::Device,
    pub uniforms: wgpu::Buffer,
    pub uniform_group: wgpu::BindGroup,
    pub pipelines: Arc<Pipelines>,
    /// The hook of the job being recorded, and `Pass::DecideSurfaces` with it.
    hooked: Option<(Arc<Hook>, HashMap<Kernel, Compiled>)>,
    /// For each kernel, with the version of the buffers that it binds.
    groups: HashMap<Kernel, (u64, wgpu::BindGroup)>,
}

fn layout_entry(binding: u32, ty: BufferBindingType) -> BindGroupLayoutEntry {
    let ty = BindingType::Buffer { ty, has_dynamic_offset: ty == BufferBindingType::Uniform, min_binding_size: None };
    BindGroupLayoutEntry { binding, visibility: ShaderStages::COMPUTE, ty, count: None }
}

impl Bindings {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, pipelines: Arc<Pipelines>) -> Self {
        let label = Some("shingle uniforms");
        let uniforms = device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size: (JOBS_PER_SUBMIT * JOB_STRIDE + NUMBERS * UNIFORM_STRIDE) as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let (layout, first_number) = (pipelines.uniform_layout(device), (JOBS_PER_SUBMIT * JOB_STRIDE) as u64);
        let numbers = (0..NUMBERS as u32).flat_map(|number| [number; UNIFORM_STRIDE / 4]);
        queue.write_buffer(&uniforms, first_number, bytemuck::cast_slice(&numbers.collect::<Vec<_>>()));
        let parts = [
            (0, size_of::<Params>().next_multiple_of(16)),
            (0, size_of::<Frame>()),
            (first_number, 16),
            (first_number, 16),
        ];
        let entry = |(binding, (offset, size)): (u32, (u64, usize))| {
            let part = wgpu::BufferBinding { buffer: &uniforms, offset, size: wgpu::BufferSize::new(size as u64) };
            BindGroupEntry { binding, resource: wgpu::BindingResource::Buffer(part) }
        };
        let entries: Vec<_> = (0..).zip(parts).map(entry).collect();
        let uniform_group = device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries: &entries });
        Self { device: device.clone(), uniforms, uniform_group, pipelines, hooked: None, groups: Default::default() }
    }

    /// Lets go of the buffers that have been replaced.
    pub fn release(&mut self) {
        self.groups.clear();
    }

    pub fn set_hook(&mut self, hook: Option<&Arc<Hook>>) {
        if self.hooked.as_ref().map(|(known, _)| Arc::as_ptr(known)) != hook.map(Arc::as_ptr) {
            self.groups.retain(|kernel, _| kernel.pass != Pass::DecideSurfaces);
            self.hooked = hook.map(|hook| (Arc::clone(hook), HashMap::new()));
        }
    }

    /// Sets a pass's pipeline and buffers.
    pub fn bind(&mut self, recorder: &mut wgpu::ComputePass, kernel: Kernel, buffers: &Buffers) {
        let device = &self.device;
        let compiled = match &mut self.hooked {
            Some((hook, hooked)) if kernel.pass == Pass::DecideSurfaces => {
                &*hooked.entry(kernel).or_insert_with(|| {
                    let source = if let Hook::Wgsl(source) = &**hook { source } else { NO_HOOK };
                    compile(device, self.pipelines.uniform_layout(device), kernel, source)
                })
            }
            _ => self.pipelines.compiled(device, kernel),
        };
        if self.groups.get(&kernel).is_some_and(|(version, _)| *version != buffers.version) {
            self.groups.remove(&kernel);
        }
        let (_, group) = self.groups.entry(kernel).or_insert_with(|| {
            let entry =
                |&role| BindGroupEntry { binding: role as u32, resource: buffers.get(role).as_entire_binding() };
            let entries: Vec<_> = compiled.roles.iter().map(entry).collect();
            let descriptor = wgpu::BindGroupDescriptor {
                label: Some(kernel.pass.entry()),
                layout: &compiled.layout,
                entries: &entries,
            };
            (buffers.version, device.create_bind_group(&descriptor))
        });
        recorder.set_pipeline(&compiled.pipeline);
        recorder.set_bind_group(1, &*group, &[]);
    }
}

fn compile(device: &wgpu::Device, uniform_layout: &wgpu::BindGroupLayout, kernel: Kernel, hook: &str) -> Compiled {
    let Shader { source, bindings } = kernel.shader(hook);
    let label = Some(kernel.pass.entry());
    let entry = |&(role, read_only)| layout_entry(role as u32, BufferBindingType::Storage { read_only });
    let entries: Vec<_> = bindings.iter().map(entry).collect();
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
    let bind_group_layouts = &[Some(uniform_layout), Some(&layout)];
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts,
            immediate_size: 0,
        })),
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        }),
        entry_point: label,
        compilation_options: wgpu::PipelineCompilationOptions {
            zero_initialize_workgroup_memory: CLEAR_WORKGROUP_MEMORY,
            ..Default::default()
        },
        cache: None,
    });
    Compiled { pipeline, layout, roles: bindings.into_iter().map(|(role, _)| role).collect() }
}
