//! Declares structs and constants once, for Rust and for WGSL.

use glam::{Quat, Vec2, Vec3};

use crate::space::Each;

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

macro_rules! spell {
    ($($kind:ty: $name:literal,)*) => { $(impl Wgsl for $kind { const NAME: &'static str = $name; })* };
}

spell! {
    f32: "f32",
    Vec2: "vec2f",
    Vec3: "vec3f",
    Quat: "vec4f",
    Each<f32, 1>: "f32",
    Each<f32, 2>: "vec2f",
    Each<f32, 3>: "vec3f",
    Each<f32, 4>: "vec4f",
    [u32; 1]: "u32",
    [u32; 2]: "array<u32, 2>",
    [f32; 3]: "array<f32, 3>",
    [f32; 6]: "array<f32, 6>",
}

/// A struct that shaders have too.
pub(crate) trait Shared {
    const NAME: &'static str;
    /// Each field's name and WGSL type.
    const FIELDS: &'static [(&'static str, &'static str)];
}

/// A struct's name as part of a function's: `_pose_edit`.
fn suffix<T: Shared>() -> String {
    let parted = |letter: char| if letter.is_uppercase() { format!("_{letter}") } else { letter.to_string() };
    T::NAME.chars().map(parted).collect::<String>().to_lowercase()
}

/// What selects each word of a scalar or of a vector of floats.
fn components(kind: &str) -> &'static [&'static str] {
    match kind.strip_prefix("vec").and_then(|rest| rest[..1].parse().ok()) {
        Some(count) => &[".x", ".y", ".z", ".w"][..count],
        None => &[""],
    }
}

/// An expression for a `T`, given one for each of its words.
fn from_words<T: Shared>(word: impl Fn(usize) -> String) -> String {
    let mut numbers = 0..;
    let fields = T::FIELDS.iter().map(|&(_, kind)| {
        let words: Vec<_> = numbers.by_ref().take(components(kind).len()).map(&word).collect();
        format!("bitcast<{kind}>({}({}))", kind.replace('f', "u"), words.join(", "))
    });
    format!("{}({})", T::NAME, fields.collect::<Vec<_>>().join(", "))
}

/// WGSL for `PackedT`, the same bytes as vectors of four words, with `pack_t` and `unpack_t`. A driver that checks
/// bounds moves a struct field by field, and a vector at once.
pub(crate) fn packed<T: Shared>() -> String {
    let words = T::FIELDS.iter().flat_map(|&(field, kind)| {
        components(kind).iter().map(move |part| format!("bitcast<u32>(value.{field}{part})"))
    });
    let (name, lower, mut words) = (T::NAME, suffix::<T>(), words.collect::<Vec<_>>());
    words.resize(words.len().next_multiple_of(4), "0u".to_owned());
    let vectors: Vec<_> = words.chunks(4).map(|words| format!("vec4u({})", words.join(", "))).collect();
    format!(
        "alias Packed{name} = array<vec4u, {}>;\n\
         fn pack{lower}(value: {name}) -> Packed{name} {{ return Packed{name}({}); }}\n\
         fn unpack{lower}(stored: Packed{name}) -> {name} {{ return {}; }}\n",
        vectors.len(),
        vectors.join(", "),
        from_words::<T>(|word| format!("stored[{}][{}]", word / 4, word % 4))
    )
}

/// WGSL for `uploaded_t`, which reads a `T` from any word of the upload buffer.
pub(crate) fn uploaded<T: Shared>() -> String {
    let value = from_words::<T>(|word| format!("upload[at + {word}u]"));
    format!("fn uploaded{}(at: u32) -> {} {{ return {value}; }}\n", suffix::<T>(), T::NAME)
}

/// The struct's declaration in WGSL.
pub(crate) fn declaration<T: Shared>() -> String {
    let fields: String = T::FIELDS.iter().map(|(field, kind)| format!("    {field}: {kind},\n")).collect();
    format!("struct {} {{\n{fields}}}\n", T::NAME)
}

/// Declares plain structs, and a function `wgsl_structs` that spells them for shaders.
///
/// WGSL aligns a vector of two to 8 bytes, and one of three to 16. So a struct starts with its vectors, each in brackets
/// with a scalar: in 3D that follows it, and in 2D all the vectors come first.
macro_rules! shared_structs {
    ($($(#[$about:meta])* struct $name:ident {
        $([$(#[$vector_note:meta])* $vector:ident: Vector, $(#[$scalar_note:meta])* $scalar:ident: $word:ty],)*
        $($(#[$note:meta])* $field:ident: $kind:ty,)*
    })*) => {
        #[cfg(dim2)]
        $crate::wgsl::structs_in_order! {$($(#[$about])* struct $name {
            $($(#[$vector_note])* $vector: $crate::space::Vector,)*
            $($(#[$scalar_note])* $scalar: $word,)*
            $($(#[$note])* $field: $kind,)*
        })*}
        #[cfg(dim3)]
        $crate::wgsl::structs_in_order! {$($(#[$about])* struct $name {
            $($(#[$vector_note])* $vector: $crate::space::Vector, $(#[$scalar_note])* $scalar: $word,)*
            $($(#[$note])* $field: $kind,)*
        })*}
    };
}

macro_rules! structs_in_order {
    ($($(#[$about:meta])* struct $name:ident { $($(#[$note:meta])* $field:ident: $kind:ty,)* })*) => {
        $(
            $(#[$about])*
            #[repr(C)]
            #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
            pub(crate) struct $name { $($(#[$note])* pub $field: $kind,)* }

            // A field's `cfg` comes with its comment.
            #[allow(unused_doc_comments)]
            impl $crate::wgsl::Shared for $name {
                const NAME: &'static str = stringify!($name);
                const FIELDS: &'static [(&'static str, &'static str)] =
                    &[$($(#[$note])* (stringify!($field), <$kind as $crate::wgsl::Wgsl>::NAME)),*];
            }
        )*

        pub(crate) fn wgsl_structs() -> String {
            [$($crate::wgsl::declaration::<$name>()),*].concat()
        }

        /// Each struct's name and size, with the offsets of its fields.
        #[cfg(test)]
        #[allow(unused_doc_comments)]
        pub(crate) fn layouts() -> Vec<(&'static str, usize, Vec<usize>)> {
            vec![$((
                stringify!($name),
                size_of::<$name>(),
                [$($(#[$note])* { std::mem::offset_of!($name, $field) }),*].to_vec(),
            )),*]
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

pub(crate) use {shared_constants, shared_structs, structs_in_order};
