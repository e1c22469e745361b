//! The library, tested through its public interface on both backends.

/// Turns each function of a backend into the tests `name::cpu` and `name::gpu`.
macro_rules! on_both_backends {
    ($(fn $name:ident($backend:ident: Backend) -> Result<()> $body:block)*) => {$(
        fn $name($backend: Backend) -> Result<()> $body

        mod $name {
            #[test]
            fn cpu() -> shingle::Result<()> {
                super::$name(shingle::Backend::Cpu)
            }

            #[test]
            fn gpu() -> shingle::Result<()> {
                super::$name(shingle::Backend::Gpu)
            }
        }
    )*};
}

/// Asserts that a number or vector is within a distance of another. NaN is near nothing.
macro_rules! assert_near {
    ($got:expr, $expected:expr, $tolerance:expr $(, $($context:tt)+)?) => {{
        let (got, expected, tolerance) = ($got, $expected, $tolerance);
        assert!(
            (shingle::glam::Vec2::ZERO + (got - expected)).abs().cmple(shingle::glam::Vec2::splat(tolerance)).all(),
            "{} is {got}, expected {expected} ± {tolerance} {}",
            stringify!($got),
            String::new() $(+ &format!($($context)+))?
        );
    }};
}

mod bearing;
mod bounces;
mod broadphase;
mod characters;
mod contact_forces;
mod crowds;
mod determinism;
mod edits;
mod events;
mod formulas;
mod imports;
mod interop;
mod joints;
mod limits;
mod links;
mod mechanisms;
mod oracle;
mod parry;
mod passable_tiles;
mod passive;
mod queries;
mod released_shaders;
mod resting;
mod rotation;
mod rotation_edits;
mod scales;
mod seams;
mod sensors;
mod shapes;
mod sleep;
mod snapshots;
mod soak;
mod soak_linked;
mod steering;
mod surfaces;
mod time;
mod tunnelling;
mod warnings;
mod worlds;
