//! The compute passes: their sources, bindings and pipelines.

use wgpu::{BindGroupEntry, BindGroupLayoutEntry, BindingType, BufferBindingType, ShaderStages};

use super::buffers::{Buffers, Role};
use super::frame::{self, Frame};
use crate::layout::{self, Params};
use crate::tuning;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pass {
    Edit,
    Count,
    SumBlocks,
    ScanBlocks,
    Scatter,
    FindPairs,
    Allocate,
    Fill,
    Rank,
    Prepare,
    Solve,
    Report,
    Commit,
    CastRays,
    LookUpRegions,
}

/// An entry point, the files that it is made of, and the buffers that it reads and that it may write.
pub(super) struct Recipe {
    pub entry: &'static str,
    files: &'static [&'static str],
    reads: &'static [Role],
    writes: &'static [Role],
}

macro_rules! files {
    ($($name:ident)*) => { &[$(include_str!(concat!("../../shaders/", stringify!($name), ".wgsl"))),*] };
}

impl Pass {
    pub const ALL: [Self; 15] = {
        use Pass::*;
        [
            Edit,
            Count,
            SumBlocks,
            ScanBlocks,
            Scatter,
            FindPairs,
            Allocate,
            Fill,
            Rank,
            Prepare,
            Solve,
            Report,
            Commit,
            CastRays,
            LookUpRegions,
        ]
    };

    #[rustfmt::skip]
    pub(super) fn recipe(self) -> Recipe {
        use Role::*;
        const BIN: &[&str] = files!(geometry region grid integrate bin);
        const LISTS: &[&str] = files!(draft lists);
        const QUERY: &[&str] = files!(geometry region grid tree query);
        const QUERIED: &[Role] = &[Upload, Properties, Motions, Nodes, Starts, Proxies];
        let recipe = |entry, files, reads, writes| Recipe { entry, files, reads, writes };
        match self {
            Self::Edit => recipe("edit", files!(edit), &[Upload], &[Properties, Motions, Movers, Nodes, Extents, Starts]),
            Self::Count => recipe("count", BIN, &[Movers, Properties, Motions, Forces], &[Starts, Counts, NextStates]),
            Self::SumBlocks => recipe("sum_blocks", files!(scan), &[], &[Starts]),
            Self::ScanBlocks => recipe("scan_blocks", files!(scan), &[], &[Starts]),
            Self::Scatter => recipe("scatter", BIN, &[Movers, Properties, Motions], &[Starts, Proxies, States, NextStates]),
            Self::FindPairs => recipe(
                "find_pairs", files!(geometry region grid tree roles draft pairs),
                &[Properties, Motions, Nodes, Starts, Proxies], &[Counts, Entries],
            ),
            Self::Allocate => recipe("allocate", LISTS, &[], &[Proxies, Counts]),
            Self::Fill => recipe("fill", LISTS, &[], &[Proxies, Counts, Entries]),
            Self::Rank => recipe("rank", LISTS, &[], &[Proxies, Entries]),
            Self::Prepare => recipe(
                "prepare", files!(geometry roles meeting contact impact prepare),
                &[Properties, Proxies, States, Extents, Records], &[Entries, NextStates],
            ),
            Self::Solve => recipe(
                "solve", files!(geometry integrate roles meeting contact impact leash guard solve),
                &[Properties, Proxies, States], &[Entries, NextStates],
            ),
            Self::Report => recipe(
                "report", files!(geometry roles meeting report),
                &[Properties, Motions, Proxies, States], &[Entries, Extents, Records],
            ),
            Self::Commit => recipe(
                "commit", files!(geometry region tree integrate leash commit),
                &[Properties, Nodes, Proxies, States], &[Motions],
            ),
            Self::CastRays => recipe("cast_rays", QUERY, QUERIED, &[]),
            Self::LookUpRegions => recipe("look_up_regions", QUERY, QUERIED, &[]),
        }
    }
}

impl Recipe {
    pub fn source(&self) -> String {
        let bindings = Role::ALL.map(|(role, name)| format!("const {name}: u32 = {};\n", role as u32)).concat();
        let declarations = [
            layout::wgsl_structs(),
            layout::wgsl_constants(),
            tuning::wgsl_constants(),
            frame::wgsl_structs(),
            frame::wgsl_constants(),
            bindings,
        ];
        declarations.concat() + include_str!("../../shaders/frame.wgsl") + &self.files.concat()
    }

    /// Each buffer, and whether it is only read. Every pass has the status.
    fn bindings(&self) -> impl Iterator<Item = (Role, bool)> {
        let written = self.writes.iter().chain(&[Role::Status]);
        self.reads.iter().map(|&role| (role, true)).chain(written.map(|&role| (role, false)))
    }
}

/// Which of the two arrays of states a pass takes as the current one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Parity {
    Even,
    Odd,
}

impl Parity {
    pub fn flipped(self) -> Self {
        if self == Self::Even { Self::Odd } else { Self::Even }
    }
}

struct Compiled {
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
    /// For each parity, with the version of the buffers that it binds.
    groups: [Option<(u64, wgpu::BindGroup)>; 2],
}

/// Uniform bindings start at multiples of this, which is the most that any device asks.
pub(super) const UNIFORM_STRIDE: usize = 256;
/// A job's `Params`, its `Frame`, and its `Frame` for the last substep.
pub(super) const JOB_STRIDE: usize = 3 * UNIFORM_STRIDE;
pub(super) const JOBS_PER_SUBMIT: usize = 64;

pub(super) struct Passes {
    device: wgpu::Device,
    pub uniforms: wgpu::Buffer,
    uniform_layout: wgpu::BindGroupLayout,
    pub uniform_group: wgpu::BindGroup,
    /// Compiled on first use, so that a world pays only for the passes that it runs.
    compiled: [Option<Compiled>; Pass::ALL.len()],
}

fn layout_entry(binding: u32, ty: BufferBindingType) -> BindGroupLayoutEntry {
    let ty = BindingType::Buffer { ty, has_dynamic_offset: ty == BufferBindingType::Uniform, min_binding_size: None };
    BindGroupLayoutEntry { binding, visibility: ShaderStages::COMPUTE, ty, count: None }
}

impl Passes {
    pub fn new(device: &wgpu::Device) -> Self {
        let label = Some("shingle uniforms");
        let uniforms = device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size: (JOBS_PER_SUBMIT * JOB_STRIDE) as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let entries = [0, 1].map(|binding| layout_entry(binding, BufferBindingType::Uniform));
        let uniform_layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let entries = [(0, size_of::<Params>()), (1, size_of::<Frame>())].map(|(binding, size)| {
            let part = wgpu::BufferBinding { buffer: &uniforms, offset: 0, size: wgpu::BufferSize::new(size as u64) };
            BindGroupEntry { binding, resource: wgpu::BindingResource::Buffer(part) }
        });
        let uniform_group =
            device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout: &uniform_layout, entries: &entries });
        Self { device: device.clone(), uniforms, uniform_layout, uniform_group, compiled: Default::default() }
    }

    /// Sets a pass's pipeline and buffers.
    pub fn bind(&mut self, recorder: &mut wgpu::ComputePass, pass: Pass, parity: Parity, buffers: &Buffers) {
        let (device, recipe) = (&self.device, pass.recipe());
        let compiled =
            self.compiled[pass as usize].get_or_insert_with(|| compile(device, &self.uniform_layout, &recipe));
        let group = &mut compiled.groups[parity as usize];
        group.take_if(|(version, _)| *version != buffers.version);
        let (_, group) = group.get_or_insert_with(|| {
            let buffer = |role| match (role, parity) {
                (Role::States, Parity::Odd) => buffers.get(Role::NextStates),
                (Role::NextStates, Parity::Odd) => buffers.get(Role::States),
                _ => buffers.get(role),
            };
            let entry = |(role, _)| BindGroupEntry { binding: role as u32, resource: buffer(role).as_entire_binding() };
            let entries: Vec<_> = recipe.bindings().map(entry).collect();
            let descriptor =
                wgpu::BindGroupDescriptor { label: Some(recipe.entry), layout: &compiled.layout, entries: &entries };
            (buffers.version, device.create_bind_group(&descriptor))
        });
        recorder.set_pipeline(&compiled.pipeline);
        recorder.set_bind_group(1, &*group, &[]);
    }
}

fn compile(device: &wgpu::Device, uniform_layout: &wgpu::BindGroupLayout, recipe: &Recipe) -> Compiled {
    let label = Some(recipe.entry);
    let entry = |(role, read_only)| layout_entry(role as u32, BufferBindingType::Storage { read_only });
    let entries: Vec<_> = recipe.bindings().map(entry).collect();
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
            source: wgpu::ShaderSource::Wgsl(recipe.source().into()),
        }),
        entry_point: label,
        compilation_options: Default::default(),
        cache: None,
    });
    Compiled { pipeline, layout, groups: [None, None] }
}
