//! The OpenCL C that asks a compiler about types, and reading its answers.
//!
//! It follows a program's source. Each answer is a constant, which becomes the length of an array
//! in the parameters of a kernel that never runs. Argument info then spells it: `char[12]*`.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::LazyLock;

use super::{Answer, Answers, Form, Question};
use crate::base::{DataType, MemObjectType, Result, ScalarType};
use crate::compute::program::signature::IMAGE_TYPES;
use crate::compute::program::{Program, arg_info};

/// How the names of the kernels with the answers begin.
const KERNEL_PREFIX: &str = "ocl_dyn_types_";

/// Keeps our code out of the log, and from failing with `-Werror`.
pub(super) const NO_WARNINGS: &str = "#pragma clang diagnostic ignored \"-Weverything\"\n";

/// Each answer takes three pointers, and a kernel may have only 1,024 bytes of arguments.
const QUESTIONS_PER_KERNEL: usize = 32;

/// `VALUE` is an expression of the type `T`, or of `char` where `T` is known and may have none.
/// `ELEMENT` is the element of an array, and any other type itself.
const MACROS: &str = "
#define OCL_DYN_IS(T, U) __builtin_types_compatible_p(T, U)
#define OCL_DYN_VALUE(T, known) ((void)0, *__builtin_choose_expr(known, (char *)0, (T *)0))
#define OCL_DYN_ELEMENT(T, known) __typeof__(*__builtin_choose_expr( \\
    __builtin_classify_type(OCL_DYN_VALUE(T, known)) == 5 && !known \\
        && !OCL_DYN_IS(__typeof__(OCL_DYN_VALUE(T, known)), T), OCL_DYN_VALUE(T, known), (T *)0))
#define OCL_DYN_SIZE(T) \\
    sizeof(__typeof__(*__builtin_choose_expr(OCL_DYN_IS(T, void), (char *)0, (T *)0)))
";

/// An array with more dimensions counts as an array of structs.
const DIMENSIONS: usize = 3;

/// What a type is, once its typedefs and arrays are resolved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Element {
    Data(DataType),
    Bool,
    Void,
    Sampler,
    Queue,
    Image(MemObjectType),
    /// A struct or a union, with its name if `ocl_struct!` defined it.
    Struct(Option<String>),
}

/// Types to compare with, and the preprocessor's condition under which they exist.
struct Group {
    condition: String,
    types: Vec<(String, Element)>,
}

impl Group {
    fn new(condition: &str, types: impl IntoIterator<Item = (impl Into<String>, Element)>) -> Self {
        let types = types.into_iter().map(|(name, element)| (name.into(), element)).collect();
        Self { condition: condition.into(), types }
    }
}

static BUILT_IN: LazyLock<Vec<Group>> = LazyLock::new(|| {
    use ScalarType::*;
    let scalar = |scalar| Element::Data(DataType::new(scalar, 1));
    let data = |scalars: &[ScalarType], lanes: &[u8]| -> Vec<_> {
        let types = scalars.iter().flat_map(|&it| lanes.iter().map(move |&n| DataType::new(it, n)));
        types.map(|ty| (ty.to_string(), Element::Data(ty))).collect()
    };
    let atomic = |scalars: &[ScalarType]| -> Vec<_> {
        scalars.iter().map(|&it| (format!("atomic_{it}"), scalar(it))).collect()
    };
    let all_lanes = [1, 2, 3, 4, 8, 16];
    let version_2 = "__OPENCL_C_VERSION__ >= 200";
    let wide_atomics = format!(
        "{version_2} && defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)"
    );
    let others = [
        ("signed char", scalar(Char)),
        ("half", scalar(Half)),
        ("bool", Element::Bool),
        ("void", Element::Void),
        ("sampler_t", Element::Sampler),
    ];
    vec![
        Group::new(
            "1",
            data(&[Char, Uchar, Short, Ushort, Int, Uint, Long, Ulong, Float], &all_lanes),
        ),
        Group::new("1", others),
        Group::new("defined(cl_khr_fp16)", data(&[Half], &all_lanes[1..])),
        Group::new("defined(cl_khr_fp64)", data(&[Double], &all_lanes)),
        Group::new(version_2, atomic(&[Int, Uint, Float])),
        Group::new(&wide_atomics, atomic(&[Long, Ulong])),
        Group::new(&format!("{wide_atomics} && defined(cl_khr_fp64)"), atomic(&[Double])),
    ]
});

/// Questions about the types of one source.
pub(super) struct Probe {
    questions: Vec<Question>,
    /// What is compared with beside the [`BUILT_IN`] types: queues, images and structs.
    groups: Vec<Group>,
}

impl Probe {
    pub(super) fn new(source: &str, questions: Vec<Question>) -> Self {
        let mut groups = Vec::new();
        if source.contains("queue_t") {
            groups.push(Group::new(&in_version_2("device_enqueue"), [("queue_t", Element::Queue)]));
        }
        if questions.iter().any(|question| question.form == Form::Image) {
            let read_write = in_version_2("read_write_images");
            for (access, condition) in
                [("read_only", "1"), ("write_only", "1"), ("read_write", &read_write)]
            {
                for &(name, kind) in &IMAGE_TYPES[..6] {
                    let writes_3d = access != "read_only" && kind == MemObjectType::Image3d;
                    let extension = if writes_3d { "defined(cl_khr_3d_image_writes)" } else { "1" };
                    let ty = (format!("__{access} {name}"), Element::Image(kind));
                    groups.push(Group::new(&format!("({condition}) && {extension}"), [ty]));
                }
            }
        }
        // These are the guards that `OclStruct::typedef` writes.
        let words = source.split("#define OCL_STRUCT_").skip(1).filter_map(|it| it.lines().next());
        for guard in words.collect::<BTreeSet<_>>() {
            if let Some((name, _)) = guard.rsplit_once('_').filter(|_| guard.chars().all(is_word)) {
                let ty = (format!("struct {name}"), Element::Struct(Some(name.into())));
                groups.push(Group::new(&format!("defined(OCL_STRUCT_{guard})"), [ty]));
            }
        }
        Self { questions, groups }
    }

    fn groups(&self) -> impl Iterator<Item = &Group> {
        BUILT_IN.iter().chain(&self.groups)
    }

    /// What follows the source.
    pub(super) fn text(&self) -> String {
        let mut text = format!("\n\n{NO_WARNINGS}");
        // The source may have made a macro of any of these words.
        let known = self.groups().flat_map(|group| &group.types).map(|ty| &ty.0);
        let names = known.chain(self.questions.iter().map(|question| &question.name));
        let words = names.flat_map(|name| name.split(|c| !is_word(c))).chain(["enum", "typedef"]);
        let is_plain =
            |word: &&str| word.starts_with(|c: char| !c.is_numeric()) && !word.starts_with("__");
        for word in words.filter(is_plain).collect::<BTreeSet<_>>() {
            let _ = writeln!(text, "#undef {word}");
        }
        text += "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif";
        text += MACROS;

        // `CODE` is the position of a type among all that are compared with, from 1, or else 0.
        let (mut code, mut sum) = (0, String::new());
        for (index, Group { condition, types }) in self.groups().enumerate() {
            let _ = writeln!(text, "#if {condition}");
            let mut terms = String::new();
            for (name, _) in types {
                code += 1;
                let _ = writeln!(text, "typedef {name} ocl_dyn_known_{code};");
                let _ = write!(terms, " + OCL_DYN_IS(T, ocl_dyn_known_{code}) * {code}");
            }
            let define = format!("#define OCL_DYN_GROUP_{index}(T)");
            let _ = writeln!(text, "{define}{terms}\n#else\n{define}\n#endif");
            let _ = write!(sum, " OCL_DYN_GROUP_{index}(T)");
        }
        let _ = writeln!(text, "#define OCL_DYN_CODE(T) (0{sum})");

        let mut parameters = Vec::new();
        for (index, question) in self.questions.iter().enumerate() {
            parameters.push(ask(&mut text, index, question));
        }
        text += "#line 1 \"<answers>\"\n";
        for (index, parameters) in parameters.chunks(QUESTIONS_PER_KERNEL).enumerate() {
            let _ = writeln!(
                text,
                "__kernel void {KERNEL_PREFIX}{index}({}) {{}}",
                parameters.join(", ")
            );
        }
        text
    }

    /// The questions that a failed build's `log` has no error for.
    pub(super) fn without_failed(&self, log: &str) -> Vec<Question> {
        let has_failed = |index| {
            let label = label(index);
            log.lines().any(|line| line.contains(&label) && line.contains("error"))
        };
        let questions = self.questions.iter().enumerate();
        questions.filter(|&(index, _)| !has_failed(index)).map(|it| it.1.clone()).collect()
    }

    /// The answers in a `program` that was built with the [`text`](Self::text).
    pub(super) fn answers(&self, program: &Program) -> Result<Answers> {
        let known: Vec<_> = self.groups().flat_map(|group| &group.types).map(|ty| &ty.1).collect();
        let mut answers = Answers::new();
        for (index, questions) in self.questions.chunks(QUESTIONS_PER_KERNEL).enumerate() {
            let names = arg_info::type_names(program, &format!("{KERNEL_PREFIX}{index}"))?;
            for (question, names) in questions.iter().zip(names.chunks(3)) {
                let number = |name: &String| {
                    name.split_once('[')?.1.split_once(']')?.0.parse::<usize>().ok()?.checked_sub(1)
                };
                let numbers: Vec<_> = names.iter().filter_map(number).collect();
                let [code, size, element_size] = numbers[..] else { continue };
                let element = match code {
                    0 => Some(Element::Struct(None)),
                    _ => known.get(code - 1).copied().cloned(),
                };
                let answer = element.map(|element| Answer { element, size, element_size });
                answers.extend(answer.map(|answer| (question.clone(), answer)));
            }
        }
        Ok(answers)
    }
}

/// The condition for what OpenCL C 2.0 has, and 3.0 only as a `feature`.
fn in_version_2(feature: &str) -> String {
    const VERSION: &str = "__OPENCL_C_VERSION__";
    format!("{VERSION} == 200 || ({VERSION} > 200 && defined(__opencl_c_{feature}))")
}

/// Writes the constants that answer `question`, and gives the parameters that show them.
fn ask(text: &mut String, index: usize, question: &Question) -> String {
    let ty = |level: usize| format!("ocl_dyn_type_{index}_{level}");
    let code = |level: usize| format!("ocl_dyn_code_{index}_{level}");
    let last = if question.form == Form::Pointee { DIMENSIONS } else { 0 };
    let _ = writeln!(text, "#line 1 \"{}\"", label(index));
    for level in 0..=last {
        let definition = match level {
            0 => format!("__typeof__({})", question.name),
            _ => format!("OCL_DYN_ELEMENT({}, {})", ty(level - 1), code(level - 1)),
        };
        let (ty, code) = (ty(level), code(level));
        let _ =
            writeln!(text, "typedef {definition} {ty}; enum {{ {code} = OCL_DYN_CODE({ty}) }};");
    }
    let [size, element_size] = [0, last].map(|level| match question.form {
        Form::Pointee => format!("OCL_DYN_SIZE({})", ty(level)),
        Form::Value => format!("sizeof({})", ty(level)),
        Form::Image => "0".into(),
    });
    let parameters =
        [code(last), size, element_size].into_iter().enumerate().map(|(at, number)| {
            let name = format!("ocl_dyn_answer_{index}_{at}");
            let _ = writeln!(text, "enum {{ {name} = {number} + 1 }};");
            format!("__global char (*{name}_is)[{name}]")
        });
    parameters.collect::<Vec<_>>().join(", ")
}

/// What a log calls the lines of a question.
fn label(index: usize) -> String {
    format!("<question {index}>")
}

pub(super) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Whether a kernel of this name is there only to hold answers.
pub(crate) fn is_probe(kernel_name: &str) -> bool {
    kernel_name.starts_with(KERNEL_PREFIX)
}
