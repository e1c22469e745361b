//! Every pass as Metal and Direct3D get it, through a compiler for that language.

use std::io::Write;
use std::process::Command;

use naga::back::{hlsl, msl};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::passes::Kernel;
use super::pipelines::CLEAR_WORKGROUP_MEMORY;
use crate::hook::NO_HOOK;

fn parsed(source: &str) -> (naga::Module, ModuleInfo) {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
    let info = info.unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    (module, info)
}

/// What the compiler has against this text.
fn complaints(compiler: &mut Command, text: &str) -> String {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    let output = compiler.arg(file.path()).output().unwrap_or_else(|error| panic!("{compiler:?}: {error}"));
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() { String::new() } else { format!("{}: {said}", output.status) }
}

/// Metal's language is clang's C++, so clang can judge it, given declarations of its library.
fn complaints_of_metal(source: &str, entry: &str) -> String {
    let (module, info) = parsed(source);
    let restrict = BoundsCheckPolicy::Restrict;
    let options = msl::Options {
        lang_version: (2, 4),
        zero_initialize_workgroup_memory: CLEAR_WORKGROUP_MEMORY,
        bounds_check_policies: BoundsCheckPolicies { index: restrict, buffer: restrict, ..Default::default() },
        ..Default::default()
    };
    let entry_point = Some((naga::ShaderStage::Compute, entry.to_owned()));
    let (text, _) =
        msl::write_string(&module, &info, &options, &msl::PipelineOptions { entry_point, ..Default::default() })
            .unwrap();
    let headers = if cfg!(dim3) { "../../tests/metal" } else { "tests/metal" };
    let flags = [
        "-xc++",
        "-std=c++14",
        "-fsyntax-only",
        "-nostdinc",
        "-cl-single-precision-constant",
        "-Werror",
        "-I",
        headers,
    ];
    complaints(Command::new("clang++").args(flags), &text)
}

/// glslang lacks HLSL's cast of 0 to an array.
fn without_array_cast(line: &str) -> String {
    let cast = line.strip_suffix("])0;").and_then(|start| start.rsplit_once(" ("));
    match cast.and_then(|(start, array)| Some((start, array.split_once('[')?))) {
        Some((start, _)) if start.ends_with('=') => format!("{};\n", start.trim_end_matches('=')),
        Some((start, (element, length))) => format!("{{ {element} none[{length}]; {start} none; }}\n"),
        None => format!("{line}\n"),
    }
}

fn complaints_of_hlsl(source: &str, entry: &str) -> String {
    let (module, info) = parsed(source);
    let special = hlsl::BindTarget { space: 2, ..Default::default() };
    let options = hlsl::Options {
        special_constants_binding: Some(special),
        zero_initialize_workgroup_memory: CLEAR_WORKGROUP_MEMORY,
        ..Default::default()
    };
    let pipeline = hlsl::PipelineOptions { entry_point: Some((naga::ShaderStage::Compute, entry.to_owned())) };
    let mut text = String::new();
    let mut names =
        hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).unwrap().entry_point_names;
    let text: String = text.lines().map(without_array_cast).collect();
    let (name, output) = (names.remove(0).unwrap(), tempfile::NamedTempFile::new().unwrap());
    let flags = ["-D", "-V", "-Od", "-S", "comp", "-e", &name, "-o"];
    complaints(Command::new("glslangValidator").args(flags).arg(output.path()), &text)
}

fn assert_accepted(complaints_of: fn(&str, &str) -> String) {
    for kernel in Kernel::all() {
        let complaints = complaints_of(&kernel.shader(NO_HOOK).source, kernel.pass.entry());
        assert!(complaints.is_empty(), "{kernel:?}: {complaints}");
    }
}

#[test]
fn every_pass_is_valid_and_binds_at_most_eight_buffers() {
    for kernel in Kernel::all() {
        let shader = kernel.shader(NO_HOOK);
        parsed(&shader.source);
        assert!(shader.bindings.len() <= 8, "{kernel:?}: {:?}", shader.bindings);
    }
}

#[test]
fn clang_accepts_every_pass_as_metal() {
    assert_accepted(complaints_of_metal);
}

#[test]
fn clang_refuses_a_bool_member_made_with_a_bitwise_and() {
    let source = |and| {
        format!(
            "struct Flag {{ up: bool }} @compute @workgroup_size(1) fn raise(@builtin(local_invocation_index) k: u32) {{ let flag = Flag((k > 1u) {and} (k < 3u)); }}"
        )
    };
    assert!(complaints_of_metal(&source("&"), "raise").contains("cannot be narrowed"));
    assert_eq!(complaints_of_metal(&source("&&"), "raise"), "");
}

#[test]
fn glslang_accepts_every_pass_as_hlsl() {
    assert_accepted(complaints_of_hlsl);
}
