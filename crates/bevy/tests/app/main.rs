//! The plugin in a headless `App`, in both dimensions. The tests that they share play in the xy plane.

#[cfg(dim3)]
extern crate bevy_shingle3d as bevy_shingle;

/// Turns each function of a game into three tests: on the CPU, on the GPU, and on the GPU with no latency. The 3D passes
/// take minutes to compile on software Vulkan, so in 3D it is one test, on the CPU with results as late as the GPU's.
macro_rules! on_both_backends {
    ($(fn $name:ident($game:ident) $body:block)*) => {
        on_both_backends! { with Default::default(); $(fn $name($game) $body)* }
    };
    (with $settings:expr; $(fn $name:ident($game:ident) $body:block)*) => {$(
        fn $name($game: &mut crate::game::Game) $body

        mod $name {
            use bevy_shingle::{Latency, ShinglePlugin};

            use crate::game::Game;

            #[cfg(dim2)]
            #[test]
            fn cpu() {
                let plugin = ShinglePlugin::default().backend(bevy_shingle::shingle::Backend::Cpu);
                super::$name(&mut Game::new(plugin.settings($settings)));
            }

            #[cfg(dim3)]
            #[test]
            fn cpu_late() {
                let plugin = ShinglePlugin::default().backend(bevy_shingle::shingle::Backend::Cpu);
                super::$name(&mut Game::new(plugin.settings($settings).latency(Latency::OneStep)));
            }

            #[cfg(dim2)]
            #[test]
            fn gpu() {
                super::$name(&mut Game::new(crate::game::on_gpu().settings($settings)));
            }

            #[cfg(dim2)]
            #[test]
            fn gpu_waiting() {
                super::$name(&mut Game::new(crate::game::on_gpu().settings($settings).latency(Latency::Zero)));
            }
        }
    )*};
}

macro_rules! assert_near {
    ($got:expr, $expected:expr, $tolerance:expr) => {{
        let (got, expected): (Vector, Vector) = ($got, $expected);
        assert!(got.abs_diff_eq(expected, $tolerance), "{} is {got}, expected {expected}", stringify!($got));
    }};
}

mod components;
mod contacts;
// Each device compiles the passes anew, and nothing here depends on the dimension.
#[cfg(dim2)]
mod devices;
#[cfg(dim2)]
mod dim2;
#[cfg(dim3)]
mod dim3;
mod events;
mod game;
mod hierarchy;
mod joints;
mod links;
mod motion;
mod refusals;
mod sleep;
mod soak;
mod surfaces;
mod time;
