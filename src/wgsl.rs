//! Declares structs and constants once, for Rust and for WGSL.

use glam::Vec2;

/// A Rust type with a WGSL spelling of the same size and layout.
pub(crate) trait Wgsl {
    const NAME: &'static str;
}

impl Wgsl for u32 {
    const NAME: &'static str = "u32";
}

/// A word that several threads of one pass may write. A shader cannot copy a struct that has one.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Atomic(pub u32);

impl Wgsl for Atomic {
    const NAME: &'static str = "atomic<u32>";
}

impl Wgsl for f32 {
    const NAME: &'static str = "f32";
}

impl Wgsl for Vec2 {
    const NAME: &'static str = "vec2f";
}

impl Wgsl for [u32; 2] {
    const NAME: &'static str = "array<u32, 2>";
}

impl Wgsl for [crate::layout::TieEnd; 2] {
    const NAME: &'static str = "array<TieEnd, 2>";
}

/// Declares plain structs, and a function `wgsl` that spells them for shaders. Vectors come first in a struct,
/// since WGSL aligns them to 8 bytes and Rust to 4.
macro_rules! shared_structs {
    ($($(#[$about:meta])* struct $name:ident { $($(#[$note:meta])* $field:ident: $kind:ty,)* })*) => {
        $(
            $(#[$about])*
            #[repr(C)]
            #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
            pub(crate) struct $name { $($(#[$note])* pub $field: $kind,)* }
        )*

        pub(crate) fn wgsl_structs() -> String {
            let mut text = String::new();
            $(
                text += concat!("struct ", stringify!($name), " {\n");
                $(text += &format!("    {}: {},\n", stringify!($field), <$kind as $crate::wgsl::Wgsl>::NAME);)*
                text += "}\n";
            )*
            text
        }

        /// Each struct's name and size, with the offsets of its fields.
        #[cfg(test)]
        pub(crate) fn layouts() -> Vec<(&'static str, usize, Vec<usize>)> {
            vec![$((stringify!($name), size_of::<$name>(), vec![$(std::mem::offset_of!($name, $field)),*])),*]
        }
    };
}

/// Declares constants, and a function `wgsl_constants` that spells them for shaders.
macro_rules! shared_constants {
    ($($(#[$about:meta])* const $name:ident: $kind:ty = $value:expr;)*) => {
        $($(#[$about])* pub(crate) const $name: $kind = $value;)*

        pub(crate) fn wgsl_constants() -> String {
            [$(format!("const {}: {} = {:?};\n", stringify!($name), stringify!($kind), $name)),*].concat()
        }
    };
}

pub(crate) use {shared_constants, shared_structs};
