//! Checks a hook's WGSL on its own, and renames what it declares, so that no name of the user's meets one of Shingle's.

use naga::valid::{Capabilities, ShaderStages, ValidationFlags, Validator};
use naga::{AddressSpace, Block, Module, Span, Statement, TypeInner};

use crate::{Error, Result};

const FUNCTION: &str = "contact_hook";
const STRUCT: &str = "ShingleHookContact";
const LONGEST: usize = 1 << 20;

#[cfg(dim3)]
macro_rules! declaration {
    () => {
        "
struct ShingleHookContact {
    tag_a: vec2u, tag_b: vec2u, normal: vec3f, depth: f32, ongoing: bool,
    enabled: bool, friction: f32, restitution: f32, surface_velocity: vec3f,
}
"
    };
}

#[cfg(dim2)]
macro_rules! declaration {
    () => {
        "
struct ShingleHookContact {
    tag_a: vec2u, tag_b: vec2u, normal: vec2f, depth: f32, ongoing: bool,
    enabled: bool, friction: f32, restitution: f32, surface_speed: f32,
}
"
    };
}

/// What stands in for a hook in a world that has none.
pub(crate) const NO_HOOK: &str =
    concat!(declaration!(), "fn contact_hook(contact: ptr<function, ShingleHookContact>) {}\n");

/// The source, ready to be joined to a pass.
pub(super) fn isolate(source: &str) -> Result<String> {
    if source.len() > LONGEST {
        return Err(Error::Limit { what: "bytes of a hook", needed: source.len() as u64, limit: LONGEST as u64 });
    }
    let source = source.trim_start_matches('\u{feff}');
    // The user's text goes first, so that its line numbers stand.
    let whole = source.to_owned() + declaration!();
    let at = |span: Option<Span>, problem: String| {
        let line = span.filter(Span::is_defined).map(|span| u64::from(span.location(&whole).line_number));
        Error::Hook { line: line.map(|line| line.min(source.lines().count().max(1) as u64)), problem }
    };
    let mut module = naga::front::wgsl::parse_str(&whole)
        .map_err(|error| at(error.labels().next().map(|(span, _)| span), error.message().to_owned()))?;
    // The last span is the narrowest.
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty())
        .validate(&module)
        .map_err(|error| at(error.spans().last().map(|(span, _)| *span), causes(error.as_inner())))?;
    check_shape(&module).map_err(|(span, problem)| at(span, problem.to_owned()))?;
    // Stages are otherwise checked only at an entry point, which would be too late.
    for (handle, function) in module.functions.iter() {
        let in_compute = info[handle].available_stages.contains(ShaderStages::COMPUTE);
        if !in_compute || !info[handle].uniformity.requirements.is_empty() || has_barrier(&function.body) {
            let problem = "a hook cannot use discard, derivatives or barriers".to_owned();
            return Err(at(Some(module.functions.get_span(handle)), problem));
        }
    }
    rename(&mut module);
    naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty())
        .map_err(|error| at(None, error.to_string()))
}

fn causes(error: &dyn std::error::Error) -> String {
    std::iter::successors(Some(error), |error| error.source()).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

fn has_barrier(block: &Block) -> bool {
    block.iter().any(|statement| match statement {
        Statement::ControlBarrier(_) | Statement::MemoryBarrier(_) => true,
        Statement::Block(inner) => has_barrier(inner),
        Statement::If { accept, reject, .. } => has_barrier(accept) || has_barrier(reject),
        Statement::Switch { cases, .. } => cases.iter().any(|case| has_barrier(&case.body)),
        Statement::Loop { body, continuing, .. } => has_barrier(body) || has_barrier(continuing),
        _ => false,
    })
}

fn check_shape(module: &Module) -> Result<(), (Option<Span>, &'static str)> {
    if let Some((variable, _)) = module.global_variables.iter().next() {
        return Err((
            Some(module.global_variables.get_span(variable)),
            "a hook cannot have global variables or bindings",
        ));
    }
    if !module.entry_points.is_empty() || !module.overrides.is_empty() {
        return Err((None, "a hook cannot have entry points or overrides"));
    }
    let found = module.functions.iter().find(|(_, function)| function.name.as_deref() == Some(FUNCTION));
    let fits = found.is_some_and(|(_, function)| match (&function.arguments[..], &function.result) {
        ([argument], None) => matches!(
            module.types[argument.ty].inner,
            TypeInner::Pointer { base, space: AddressSpace::Function } if module.types[base].name.as_deref() == Some(STRUCT)
        ),
        _ => false,
    });
    let span = found.map(|(handle, _)| module.functions.get_span(handle));
    if fits {
        Ok(())
    } else {
        Err((span, "it must define `fn contact_hook(contact: ptr<function, ShingleHookContact>)`"))
    }
}

fn rename(module: &mut Module) {
    let prefix = |name: &mut Option<String>| {
        if let Some(name) =
            name.as_mut().filter(|name| ![FUNCTION, STRUCT].contains(&name.as_str()) && !name.starts_with("__"))
        {
            name.insert_str(0, "users_");
        }
    };
    module.functions.iter_mut().for_each(|(_, function)| prefix(&mut function.name));
    module.constants.iter_mut().for_each(|(_, constant)| prefix(&mut constant.name));
    // Longest first, so that no new name is one that is still in use.
    let mut types: Vec<_> = module.types.iter().map(|(handle, found)| (handle, found.clone())).collect();
    types.sort_by_key(|(_, found)| std::cmp::Reverse(found.name.as_ref().map_or(0, String::len)));
    for (handle, mut renamed) in types {
        prefix(&mut renamed.name);
        if renamed != module.types[handle] {
            module.types.replace(handle, renamed);
        }
    }
}
