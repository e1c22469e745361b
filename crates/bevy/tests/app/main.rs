//! The plugin in a headless `App`.

/// Turns each function of a game into three tests: on the CPU, on the GPU, and on the GPU with no latency.
macro_rules! on_both_backends {
    ($(fn $name:ident($game:ident) $body:block)*) => {
        on_both_backends! { with Default::default(); $(fn $name($game) $body)* }
    };
    (with $settings:expr; $(fn $name:ident($game:ident) $body:block)*) => {$(
        fn $name($game: &mut crate::game::Game) $body

        mod $name {
            use bevy_shingle::{Latency, ShinglePlugin};

            use crate::game::{Game, on_gpu};

            #[test]
            fn cpu() {
                let plugin = ShinglePlugin::default().backend(bevy_shingle::shingle::Backend::Cpu);
                super::$name(&mut Game::new(plugin.settings($settings)));
            }

            #[test]
            fn gpu() {
                super::$name(&mut Game::new(on_gpu().settings($settings)));
            }

            #[test]
            fn gpu_waiting() {
                super::$name(&mut Game::new(on_gpu().settings($settings).latency(Latency::Zero)));
            }
        }
    )*};
}

macro_rules! assert_near {
    ($got:expr, $expected:expr, $tolerance:expr) => {{
        let (got, expected): (Vec2, Vec2) = ($got, $expected);
        assert!(got.abs_diff_eq(expected, $tolerance), "{} is {got}, expected {expected}", stringify!($got));
    }};
}

mod components;
mod contacts;
mod events;
mod game;
mod hierarchy;
mod joints;
mod links;
mod motion;
mod refusals;
mod rotation;
mod shapes;
mod sleep;
mod soak;
mod surfaces;
mod time;
