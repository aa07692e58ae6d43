//! A program's own shaders, which are joined to the engine's.
//!
//! The program's source comes first, so that its lines keep their numbers. Each of the engine's private names gains a prefix, so
//! that none can clash with the program's, in this release or a later one.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::OnceLock;

use naga::{Module, Scalar, TypeInner};

use crate::compile::{
    Failure, PLACEHOLDERS, SURFACE_INTERFACE, SURFACES, TERRAIN, WATER, parse, preprocess, spirv, wgsl,
};

/// The room in a shader's `Parameters`.
pub const MAX_PARAMETER_FLOATS: usize = 64;
/// How many textures a shader has.
pub const TEXTURE_SLOTS: usize = 4;

const PREFIX: &str = "b3d_";
const MAX_SOURCE_BYTES: usize = 1 << 18;
const FRAGMENT_ONLY: &str =
    "a vertex function cannot use `discard`, derivatives or `textureSample`, only `textureSampleLevel`";
/// Each function that a program may write, its flag, and its signature.
const FUNCTIONS: [(&str, &str, &str); 3] = [
    ("vertex", "VERTEX", "fn vertex(v: Vertex) -> Vertex"),
    ("surface", "SURFACE", "fn surface(s: Surface) -> Surface"),
    ("effect", "EFFECT", "fn effect(uv: vec2f) -> vec3f"),
];

/// A shader that has been compiled.
#[derive(Debug)]
pub struct CustomShader {
    /// Its SPIR-V, for a mesh or an effect.
    pub stages: CustomStages,
    /// Where each member of its `Parameters` is, in floats.
    pub parameters: BTreeMap<String, Range<usize>>,
    source: String,
    /// Few shaders are used on these, so they are compiled on first use.
    terrain_stages: OnceLock<Option<CustomStages>>,
    water_stages: OnceLock<Option<CustomStages>>,
}

/// Which of the engine's code draws a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SurfaceKind {
    /// Triangles with a material.
    Mesh,
    /// Patches of a height field, with layers.
    Terrain,
    /// Triangles with waves.
    Water,
}

/// The stages of either kind of shader.
#[derive(Debug)]
pub enum CustomStages {
    /// In place of those of a mesh. All have tangents.
    Surface {
        /// Without a skin, and with one.
        vertex: [Vec<u32>; 2],
        /// For a frame that drops its excess light, and one that keeps it.
        fragment: [Vec<u32>; 2],
        /// For depth alone.
        cutout: Vec<u32>,
        /// Whether it has a vertex function.
        moves_vertices: bool,
        /// Whether it may discard fragments.
        discards: bool,
    },
    /// The fragment stage of a full-screen effect.
    Effect(Vec<u32>),
}

impl CustomShader {
    /// # Errors
    /// The first mistake, with its line and column if it has a place.
    pub fn compile(source: &str) -> Result<Self, String> {
        if source.len() > MAX_SOURCE_BYTES {
            return Err(format!("the source is over the limit of {MAX_SOURCE_BYTES} bytes"));
        }
        let source = source.trim_start_matches('\u{feff}');
        Self::build(source, SurfaceKind::Mesh).map_err(|Failure { message, spans }| {
            let mut own = spans
                .into_iter()
                .filter(|span| span.to_range().is_some_and(|range| range.start < source.len()));
            match own.next().map(|span| span.location(source)) {
                Some(place) => {
                    format!("line {}, column {}: {message}", place.line_number, place.line_position)
                }
                None => format!("line {}: {message}", source.lines().count().max(1)),
            }
        })
    }

    /// Its stages for a kind of surface. `None` if it redefines a built-in function that only this kind's code calls.
    pub fn stages_for(&self, kind: SurfaceKind) -> Option<&CustomStages> {
        let stages = match kind {
            SurfaceKind::Mesh => return Some(&self.stages),
            SurfaceKind::Terrain => &self.terrain_stages,
            SurfaceKind::Water => &self.water_stages,
        };
        stages.get_or_init(|| Self::build(&self.source, kind).ok().map(|built| built.stages)).as_ref()
    }

    fn build(source: &str, kind: SurfaceKind) -> Result<Self, Failure> {
        let tokens = tokens(source);
        let declares = |keyword, name| {
            tokens.windows(2).find(|pair| [pair[0].1, pair[1].1] == [keyword, name]).map(|pair| pair[1].0)
        };
        let fail = |at: usize, message: &str| Failure {
            message: message.into(),
            spans: vec![naga::Span::from(at..at + 1)],
        };
        let functions = FUNCTIONS.map(|(name, ..)| declares("fn", name));
        match functions {
            [None, None, None] => {
                return Err(fail(0, "there is no function called `surface`, `vertex` or `effect`"));
            }
            [Some(_), _, Some(at)] | [_, Some(_), Some(at)] => {
                return Err(fail(at, "an `effect` needs a shader of its own"));
            }
            _ => {}
        }
        let is_binding = |&&(at, word): &&(usize, &str)| {
            word == "group" && source[..at].trim_end().ends_with('@') || word == "override"
        };
        if let Some(&(at, _)) = tokens.iter().find(is_binding) {
            return Err(fail(
                at,
                "a shader's inputs are the members of its `struct Parameters`, and `texture_0` to `texture_3`",
            ));
        }

        let mut flags = vec!["TANGENTS", "CUSTOM"];
        flags.extend(FUNCTIONS.iter().zip(functions).filter_map(|(function, at)| at.map(|_| function.1)));
        flags.extend(declares("struct", "Parameters").map(|_| "PARAMETERS"));
        let link = |[public, private]: [&str; 2], more: &[&str]| {
            let engine = with_prefixes(public, private, &[&flags, more].concat());
            if let Some((at, name)) = shadowed_built_in(source, &engine) {
                return Err(fail(at, &format!("`{name}` exists already: use that, or choose another name")));
            }
            let joined = format!("{source}\n{engine}");
            parse(&joined).map_err(|failure| {
                // This mistake has no place of its own.
                if let Some(at) = functions[0].filter(|_| failure.message.contains("forbidden at this stage"))
                {
                    return fail(at, FRAGMENT_ONLY);
                }
                // The engine's own call is where a wrong signature shows.
                let line =
                    |span: &naga::Span| joined.lines().nth(span.location(&joined).line_number as usize - 1);
                let lines =
                    Vec::from_iter(failure.spans.iter().filter(|span| span.is_defined()).filter_map(line));
                let is_called = |flag| lines.iter().any(|line| line.ends_with(&format!("// if {flag}")));
                let called = FUNCTIONS.iter().zip(functions).find_map(|(&(_, flag, signature), at)| {
                    Some((at?, signature)).filter(|_| is_called(flag))
                });
                called.map_or(failure, |(at, signature)| fail(at, &format!("this must be `{signature}`")))
            })
        };
        let stage = |module: &Module, entry: &str| spirv(module, &format!("{PREFIX}{entry}"), false);
        let (module, stages) = if functions[2].is_some() {
            let module = link([wgsl!("effect_interface"), wgsl!("full_screen", "effect")], &[])?;
            let fragment = stage(&module, "effect_fragment")?;
            (module, CustomStages::Effect(fragment))
        } else {
            let (extension, always, skinned, fragment): (_, &[_], &[_], _) = match kind {
                SurfaceKind::Mesh => ("", &[], &["SKINNED"], "surface_fragment"),
                SurfaceKind::Terrain => (TERRAIN, &["TERRAIN"], &[], "surface_fragment"),
                SurfaceKind::Water => (WATER, &[], &["SKINNED"], "water_fragment"),
            };
            let private = [SURFACES, extension].concat();
            let plain = link([SURFACE_INTERFACE, &private], always)?;
            let full = link([SURFACE_INTERFACE, &private], &[always, skinned, &["EXCESS"]].concat())?;
            let stages = CustomStages::Surface {
                vertex: [stage(&plain, "mesh_vertex")?, stage(&full, "mesh_vertex")?],
                fragment: [stage(&plain, fragment)?, stage(&full, fragment)?],
                cutout: stage(&plain, "cutout_fragment")?,
                moves_vertices: functions[0].is_some(),
                discards: tokens.iter().any(|&(_, word)| word == "discard"),
            };
            (plain, stages)
        };
        let parameters = parameters(&module)
            .map_err(|message| fail(declares("struct", "Parameters").unwrap_or(0), &message))?;
        Ok(Self {
            stages,
            parameters,
            source: source.into(),
            terrain_stages: OnceLock::new(),
            water_stages: OnceLock::new(),
        })
    }
}

/// A name that the program declares outside its functions, and that the engine calls. WGSL would let it replace the built-in.
fn shadowed_built_in<'a>(source: &'a str, engine: &str) -> Option<(usize, &'a str)> {
    let is_called = |&(at, word): &(usize, &str)| engine[at + word.len()..].starts_with('(');
    let mut called = BTreeSet::from_iter(tokens(engine).into_iter().filter(is_called).map(|(_, word)| word));
    called.retain(|word| FUNCTIONS.iter().all(|function| function.0 != *word));
    let mut depth = 0;
    tokens(source).windows(2).find_map(|pair| {
        let [(_, first), (at, name)] = [pair[0], pair[1]];
        depth += i32::from(first == "{") - i32::from(first == "}");
        let declares = depth == 0 && ["fn", "const", "struct", "alias", "private"].contains(&first);
        (declares && called.contains(name)).then_some((at, name))
    })
}

/// The words and braces of a source that are not in comments, each with its offset.
fn tokens(source: &str) -> Vec<(usize, &str)> {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut tokens, mut at, mut depth) = (Vec::new(), 0, 0);
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        at += match rest.get(..2) {
            Some("/*") => {
                depth += 1;
                2
            }
            Some("*/") if depth > 0 => {
                depth -= 1;
                2
            }
            Some("//") if depth == 0 => rest.find('\n').unwrap_or(rest.len()),
            _ if depth == 0 && is_letter(first) => {
                let length = rest.find(|letter| !is_letter(letter)).unwrap_or(rest.len());
                tokens.push((at, &rest[..length]));
                length
            }
            _ if depth == 0 && matches!(first, '{' | '}') => {
                tokens.push((at, &rest[..1]));
                1
            }
            _ => first.len_utf8(),
        };
    }
    tokens
}

/// The engine's source, in which all that `private` declares has the prefix.
fn with_prefixes(public: &str, private: &str, flags: &[&str]) -> String {
    let names = private.lines().filter_map(|line| {
        let declaration = line
            .split_once("var")
            .filter(|_| line.starts_with("@group"))
            .map(|(_, rest)| rest.split_once(' '));
        let (keyword, rest) = declaration.unwrap_or(line.split_once(' '))?;
        let is_declaration =
            declaration.is_some() || ["fn", "const", "struct", "alias", "var<private>"].contains(&keyword);
        Some(tokens(rest).first().filter(|_| is_declaration)?.1)
    });
    let (names, source) = (
        BTreeSet::from_iter(names.chain(PLACEHOLDERS.map(|(name, _)| name))),
        preprocess(&[public, private].concat(), flags),
    );
    let (mut renamed, mut copied) = (String::new(), 0);
    for (at, _) in tokens(&source).into_iter().filter(|(_, word)| names.contains(word)) {
        renamed.extend([&source[copied..at], PREFIX]);
        copied = at;
    }
    renamed + &source[copied..]
}

fn parameters(module: &Module) -> Result<BTreeMap<String, Range<usize>>, String> {
    let declared = module.types.iter().find(|(_, kind)| kind.name.as_deref() == Some("Parameters"));
    let Some(TypeInner::Struct { members, span }) = declared.map(|(_, kind)| &kind.inner) else {
        return Ok(BTreeMap::new());
    };
    if *span as usize > 4 * MAX_PARAMETER_FLOATS {
        return Err(format!(
            "`Parameters` takes {span} bytes, which is over the limit of {}",
            4 * MAX_PARAMETER_FLOATS
        ));
    }
    let place = |member: &naga::StructMember| {
        let (name, start) = (member.name.clone().unwrap_or_default(), member.offset as usize / 4);
        let kind = &module.types[member.ty].inner;
        let element =
            if let TypeInner::Array { base, .. } = kind { &module.types[*base].inner } else { kind };
        match element.scalar() {
            Some(Scalar::F32) => Ok((name, start..start + kind.size(module.to_ctx()) as usize / 4)),
            _ => Err(format!("the parameter `{name}` is not made of `f32`")),
        }
    };
    members.iter().map(place).collect()
}
