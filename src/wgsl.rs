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

impl Wgsl for [f32; 3] {
    const NAME: &'static str = "array<f32, 3>";
}

/// A struct that shaders have too.
pub(crate) trait Shared {
    const NAME: &'static str;
    /// Each field's name and WGSL type.
    const FIELDS: &'static [(&'static str, &'static str)];
}

/// WGSL for `PackedT`, the same bytes as vectors of four words, with `pack_t` and `unpack_t`. A driver that checks
/// bounds moves a struct field by field, and a vector at once. `T` has only scalars and `vec2f`s.
pub(crate) fn packed<T: Shared>() -> String {
    let (name, mut words, mut fields) = (T::NAME, Vec::new(), Vec::new());
    let parted = |letter: char| if letter.is_uppercase() { format!("_{letter}") } else { letter.to_string() };
    let lower = name.chars().map(parted).collect::<String>().to_lowercase();
    for &(field, kind) in T::FIELDS {
        let (vector, first) = (words.len() / 4, words.len() % 4);
        let parts: &[&str] = if kind == Vec2::NAME { &[".x", ".y"] } else { &[""] };
        fields.push(format!("bitcast<{kind}>(stored.words_{vector}.{})", &"xyzw"[first..first + parts.len()]));
        words.extend(parts.iter().map(|part| format!("bitcast<u32>(value.{field}{part})")));
    }
    let vectors: Vec<_> = words.chunks(4).map(|words| format!("vec4u({})", words.join(", "))).collect();
    let members: String = (0..vectors.len()).map(|vector| format!("words_{vector}: vec4u, ")).collect();
    format!(
        "struct Packed{name} {{ {members}}}\n\
         fn pack{lower}(value: {name}) -> Packed{name} {{ return Packed{name}({}); }}\n\
         fn unpack{lower}(stored: Packed{name}) -> {name} {{ return {name}({}); }}\n",
        vectors.join(", "),
        fields.join(", ")
    )
}

/// The struct's declaration in WGSL.
pub(crate) fn declaration<T: Shared>() -> String {
    let fields: String = T::FIELDS.iter().map(|(field, kind)| format!("    {field}: {kind},\n")).collect();
    format!("struct {} {{\n{fields}}}\n", T::NAME)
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

            impl $crate::wgsl::Shared for $name {
                const NAME: &'static str = stringify!($name);
                const FIELDS: &'static [(&'static str, &'static str)] =
                    &[$((stringify!($field), <$kind as $crate::wgsl::Wgsl>::NAME)),*];
            }
        )*

        pub(crate) fn wgsl_structs() -> String {
            [$($crate::wgsl::declaration::<$name>()),*].concat()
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
