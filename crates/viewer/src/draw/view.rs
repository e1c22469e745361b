//! What the shaders are told: the frame's constants, and the palette that the window shares with Shingle's pictures.

use shingle::glam::{Vec2, Vec3, Vec4};
use shingle::picture::{self, Colouring};
use shingle::wgpu;

use super::dimension::{LENS, Lens};

pub const WORKGROUP: u32 = 256;
/// Colours in each row of the palette: one for each layer.
const SWATCHES: usize = 32;

/// The twin of `view.wgsl`, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct View {
    pub lens: Lens,
    pub anchor: Vec2,
    pub resolution: Vec2,
    pub scale: f32,
    pub point: f32,
    pub alpha: f32,
    pub dt: f32,
    pub top: f32,
    pub top_pressure: f32,
    pub colouring: u32,
    pub slot_count: u32,
    pub held: u32,
    pub brightness: f32,
    pub rotation: u32,
    pub shows_sensors: u32,
}

fn unit(colour: [u8; 3]) -> Vec3 {
    Vec3::from(colour.map(f32::from)) / 255.0
}

pub fn palette() -> [[Vec4; SWATCHES]; 2] {
    let ramp = std::array::from_fn(|index| picture::ramp(index as f32 / (SWATCHES - 1) as f32));
    let layers = std::array::from_fn(|bit| picture::layer_colour(1 << bit));
    [ramp, layers].map(|row| row.map(|colour| unit(colour).extend(1.0)))
}

pub fn background(format: wgpu::TextureFormat) -> wgpu::Color {
    let decode = egui::ecolor::linear_f32_from_gamma_u8;
    let colour = if format.is_srgb() { picture::BACKGROUND.map(decode) } else { unit(picture::BACKGROUND).into() };
    let [r, g, b] = colour.map(f64::from);
    wgpu::Color { r, g, b, a: 1.0 }
}

/// Compiles a shader behind the declarations that it uses.
pub fn compile(device: &wgpu::Device, format: wgpu::TextureFormat, source: &str) -> wgpu::ShaderModule {
    let colour = |colour| format!("vec3f({0}, {1}, {2})", unit(colour).x, unit(colour).y, unit(colour).z);
    let constants = [
        ("WORKGROUP", format!("{WORKGROUP}u")),
        ("SWATCHES", format!("{SWATCHES}u")),
        ("TARGET_IS_SRGB", format.is_srgb().to_string()),
        ("BY_SPEED", format!("{}u", Colouring::Speed as u32)),
        ("BY_PRESSURE", format!("{}u", Colouring::Pressure as u32)),
        ("BACKGROUND", colour(picture::BACKGROUND)),
        ("STATIC", colour(picture::STATIC)),
        ("KINEMATIC", colour(picture::KINEMATIC)),
        ("LINK", colour(picture::LINK)),
        ("SENSOR", colour(picture::SENSOR)),
        ("SENSOR_OPACITY", format!("{:?}", picture::SENSOR_OPACITY)),
    ];
    let constants = constants.map(|(name, value)| format!("const {name} = {value};\n")).concat();
    let whole = shingle::interop::declarations() + &constants + LENS + include_str!("view.wgsl") + source;
    device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some("shingle viewer"),
        source: wgpu::ShaderSource::Wgsl(whole.into()),
    })
}
