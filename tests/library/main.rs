//! The library, tested through its public interface on both backends. `shingle` and `shingle3d` both compile this, and
//! what only one of them has is in `dim2` or `dim3`.

#[cfg(dim3)]
extern crate shingle3d as shingle;

/// Turns each function of a backend into the tests `name::cpu` and `name::gpu`. One that is marked `#[long]` has no second
/// test in 3D, where a software adapter would take minutes over it. `dim3/twins.rs` holds that GPU to the CPU.
/// `#[longest]` also leaves the second test in 2D to `scripts/full-core`.
macro_rules! on_both_backends {
    ($($(#[$mark:ident])? fn $name:ident($backend:ident: Backend) -> Result<()> $body:block)*) => {$(
        fn $name($backend: Backend) -> Result<()> $body

        mod $name {
            #[test]
            fn cpu() -> shingle::Result<()> {
                super::$name(shingle::Backend::Cpu)
            }

            on_both_backends!(@gpu $name $($mark)?);
        }
    )*};
    (@gpu $name:ident long) => {
        #[cfg(dim2)]
        on_both_backends!(@gpu $name);
    };
    (@gpu $name:ident longest) => {
        #[cfg(dim2)]
        #[test]
        #[ignore = "slow on a software adapter; scripts/full-core runs it"]
        fn gpu() -> shingle::Result<()> {
            super::$name(shingle::Backend::Gpu)
        }
    };
    (@gpu $name:ident) => {
        #[test]
        fn gpu() -> shingle::Result<()> {
            super::$name(shingle::Backend::Gpu)
        }
    };
}

/// Asserts that a number or vector is within a distance of another. NaN is near nothing.
macro_rules! assert_near {
    ($got:expr, $expected:expr, $tolerance:expr $(, $($context:tt)+)?) => {{
        let (got, expected, tolerance) = ($got, $expected, $tolerance);
        assert!(
            (shingle::Vector::ZERO + (got - expected)).abs().cmple(shingle::Vector::splat(tolerance)).all(),
            "{} is {got}, expected {expected} ± {tolerance} {}",
            stringify!($got),
            String::new() $(+ &format!($($context)+))?
        );
    }};
}

mod batches;
mod bounces;
mod broadphase;
mod characters;
mod determinism;
mod dimension;
mod edits;
mod events;
mod formulas;
mod hertz;
mod hertz_precision;
mod hubs;
mod interop;
mod limits;
mod links;
mod materials;
mod measurements;
mod mechanisms;
mod oracle;
mod parry;
mod passive;
mod queries;
mod resting;
mod scales;
mod sensors;
mod sleep;
mod snapshots;
mod soak;
mod soak_linked;
mod steering;
mod surfaces;
mod time;
mod tunnelling;
mod worlds;

#[cfg_attr(dim2, path = "dim2/mod.rs")]
#[cfg_attr(dim3, path = "dim3/mod.rs")]
mod only;

#[cfg(dim2)]
mod imports;
