//! What the names in a signature stand for: argument info gives `real`, and not `float`.
//!
//! Only the device's compiler knows, so it is asked, with code after the program's source. If the
//! names were [expected](super::UnbuiltProgram::expect_types), that is part of the program's own
//! build. Otherwise the first signature that needs an answer causes one more build, for all
//! kernels, in which none of the program's functions gets code.

mod probe;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use parking_lot::Mutex;
pub(crate) use probe::is_probe;
use probe::{Element, NO_WARNINGS, Probe, is_word};

use super::signature::{image_type, pointed_to};
use super::{
    KernelParam, KernelParamKind, KernelSignature, Program, TypeDetail, UnbuiltProgram, arg_info,
};
use crate::base::{DataType, ErrorKind, Result};
use crate::device::quirks::programs::RENAMED_QUEUE;
use crate::device::{Context, DeviceId};

/// Between these, Clang makes each function internal, and so drops it unless a kernel calls it.
const DROP_FUNCTIONS: [&str; 2] = [
    "#pragma clang attribute push(__attribute__((internal_linkage)), apply_to = function)\n",
    "\n\n#pragma clang attribute pop\n",
];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Question {
    /// The type in OpenCL C, without the `*` of a pointer or the lengths of an array.
    name: String,
    form: Form,
}

/// How a parameter uses a type. C allows different questions about each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Form {
    Value,
    Pointee,
    Image,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Answer {
    element: Element,
    size: usize,
    /// It differs from `size` for an array.
    element_size: usize,
}

type Answers = HashMap<Question, Answer>;

impl Question {
    /// About the type of a parameter that is no image, unless its name says all or is no C.
    fn about(type_name: &str) -> Option<Self> {
        let (name, form) = match pointed_to(type_name) {
            Some((name, _)) => (name, Form::Pointee),
            None => (type_name.into(), Form::Value),
        };
        let is_c = name.chars().all(|c| is_word(c) || " ()*".contains(c));
        let is_known = DataType::parse(&name).is_some()
            || image_type(&name).is_some()
            || matches!(&*name, "" | "void" | "sampler_t");
        (is_c && !is_known).then_some(Self { name, form })
    }

    fn of(param: &KernelParam) -> Option<Self> {
        let question = Self::about(&param.type_name)?;
        match param.kind {
            KernelParamKind::Pipe | KernelParamKind::Sampler => None,
            KernelParamKind::Image { .. } => Some(Self { form: Form::Image, ..question }),
            KernelParamKind::Value { .. } | KernelParamKind::Queue => Some(question),
            _ => Some(Self { form: Form::Pointee, ..question }),
        }
    }
}

impl Answer {
    fn apply(self, param: &mut KernelParam) {
        let Self { element, size, element_size } = self;
        let ty = match element {
            Element::Data(ty) => Some(ty),
            Element::Bool => DataType::unsigned(element_size),
            _ => None,
        };
        match (&mut param.kind, &element) {
            (KernelParamKind::Global { pointee, .. } | KernelParamKind::Local { pointee }, _) => {
                *pointee = ty;
                let size = size.saturating_mul(pointed_to(&param.type_name).map_or(1, |it| it.1));
                param.array_size = (size != element_size).then_some(size);
            }
            (KernelParamKind::Image { .. }, Element::Image(_)) => {}
            (KernelParamKind::Image { .. }, _) => return,
            (kind, Element::Sampler) => *kind = KernelParamKind::Sampler,
            (kind, Element::Queue) => *kind = KernelParamKind::Queue,
            (kind, _) => *kind = KernelParamKind::Value { ty, size: Some(size) },
        }
        param.detail = match element {
            Element::Void => Some(TypeDetail::Void),
            Element::Image(kind) => Some(TypeDetail::Image(kind)),
            Element::Struct(name) => Some(TypeDetail::Struct { size: element_size, name }),
            _ => None,
        };
    }
}

/// OpenCL C that a program was compiled from, and what the compiler has said about its types.
pub(super) struct CompiledSource {
    text: Arc<str>,
    options: String,
    headers: Vec<(String, String)>,
    /// `None` for a question that has been asked in vain.
    answers: Mutex<HashMap<Question, Option<Answer>>>,
}

impl CompiledSource {
    pub(super) fn new(text: Arc<str>, options: &str, headers: &[(&str, &str)]) -> Self {
        let headers = headers.iter().map(|&(name, text)| (name.into(), text.into())).collect();
        Self { text, options: options.into(), headers, answers: Mutex::default() }
    }

    /// Builds the program together with the questions about `type_names`. `None` if there is
    /// nothing to ask, or if that does not build: the names are only a guess.
    pub(super) fn build_asking(
        &self,
        context: &Context,
        devices: &[DeviceId],
        type_names: &[String],
    ) -> Result<Option<Program>> {
        let questions: BTreeSet<_> =
            type_names.iter().filter_map(|it| Question::about(it)).collect();
        // One kernel cannot give different answers for different devices.
        if questions.is_empty() || distinct(devices)?.len() > 1 {
            return Ok(None);
        }
        let built =
            build_with_questions(&self.text, questions.iter().cloned().collect(), |probe| {
                let text = [&self.text, probe].concat();
                UnbuiltProgram::with_source(context, &text)?.build_plain(devices, &self.options)
            })?;
        let Some((program, mut answers)) = built else { return Ok(None) };
        let answer = |question| {
            let answer = answers.remove(&question);
            (question, answer)
        };
        self.answers.lock().extend(questions.into_iter().map(answer));
        Ok(Some(program))
    }

    /// The answer to `question`. If it is new, those of `others` are got with it.
    fn answer(
        &self,
        program: &Program,
        question: &Question,
        others: impl FnOnce() -> Result<Vec<Question>>,
    ) -> Result<Option<Answer>> {
        let mut answers = self.answers.lock();
        if !answers.contains_key(question) {
            let all = others()?.into_iter().chain([question.clone()]);
            let new: BTreeSet<_> = all.filter(|it| !answers.contains_key(it)).collect();
            let devices = distinct(program.0.built_for.get().map_or(&[], Vec::as_slice))?;
            let ask = |&device| self.ask(program.context(), device, &new);
            let by_device = devices.iter().map(ask).collect::<Result<Vec<_>>>()?;
            for question in new {
                let answer = agreed(by_device.iter().map(|it| it.get(&question).cloned()));
                answers.insert(question, answer.flatten());
            }
        }
        Ok(answers[question].clone())
    }

    /// Builds a program that has nothing but the answers to `questions`.
    fn ask(
        &self,
        context: &Context,
        device: DeviceId,
        questions: &BTreeSet<Question>,
    ) -> Result<Answers> {
        let headers: Vec<_> = self.headers.iter().map(|(name, text)| (&**name, &**text)).collect();
        // Clang refuses the pragmas in a source that defines one of its built-in functions.
        for [before, after] in [DROP_FUNCTIONS, [""; 2]] {
            let built =
                build_with_questions(&self.text, questions.iter().cloned().collect(), |probe| {
                    let text = [NO_WARNINGS, before, &self.text, after, probe].concat();
                    let program = UnbuiltProgram::with_source(context, &text)?;
                    if headers.is_empty() {
                        return program.build_plain(&[device], &self.options);
                    }
                    let object = program.compile(&[device], &self.options, &headers)?;
                    Program::link(context, &[device], "", &[object])
                })?;
            if let Some((_, answers)) = built {
                return Ok(answers);
            }
        }
        Ok(Answers::new())
    }

    fn mentions(&self, word: &str) -> bool {
        self.text.match_indices(word).any(|(at, _)| {
            !self.text[..at].ends_with(is_word)
                && !self.text[at + word.len()..].starts_with(is_word)
        })
    }
}

/// Has `build` make a program of `source` and the text that it is given, and reads the answers. The
/// questions that do not compile are left out: a struct that is never defined has no size. `None`
/// if the build fails for another reason.
fn build_with_questions(
    source: &str,
    mut questions: Vec<Question>,
    build: impl Fn(&str) -> Result<Program>,
) -> Result<Option<(Program, Answers)>> {
    loop {
        let (count, probe) = (questions.len(), Probe::new(source, questions));
        questions = match build(&probe.text()) {
            Ok(program) => return probe.answers(&program).map(|answers| Some((program, answers))),
            Err(error) if error.kind() == ErrorKind::OutOfMemory => return Err(error),
            Err(error) => probe.without_failed(&error.to_string()),
        };
        if questions.len() == count {
            return Ok(None);
        }
    }
}

/// What a program was compiled from.
#[derive(Default)]
pub(super) struct Sources {
    known: Vec<Arc<CompiledSource>>,
    /// Whether it was also linked from something else, such as a binary.
    has_others: bool,
}

impl From<CompiledSource> for Sources {
    fn from(source: CompiledSource) -> Self {
        Self { known: vec![Arc::new(source)], has_others: false }
    }
}

impl Sources {
    /// Those of a program that is linked from `inputs`.
    pub(super) fn linking(inputs: &[Program]) -> Self {
        let mut all = Self::default();
        for sources in inputs.iter().map(|input| input.0.sources.get()) {
            all.known.extend(sources.iter().flat_map(|it| it.known.iter().cloned()));
            all.has_others |= sources.is_none_or(|it| it.has_others);
        }
        all
    }

    /// Those that may declare the kernel `name`. Each has its own types.
    fn of_kernel(&self, name: &str) -> Vec<&Arc<CompiledSource>> {
        let is_alone = self.known.len() == 1 && !self.has_others;
        let naming: Vec<_> = self.known.iter().filter(|it| is_alone || it.mentions(name)).collect();
        // A macro may have put the name together.
        if naming.is_empty() && !self.has_others { self.known.iter().collect() } else { naming }
    }

    /// Fills in what the compiler says about the types of `signature`, which is of `program`.
    pub(super) fn resolve(&self, program: &Program, signature: &mut KernelSignature) -> Result<()> {
        if is_probe(&signature.name) || signature.params.iter().all(|it| Question::of(it).is_none())
        {
            return Ok(());
        }
        let sources = self.of_kernel(&signature.name);
        for param in &mut signature.params {
            let Some(question) = Question::of(param) else { continue };
            let mut answers = Vec::new();
            for source in &sources {
                answers
                    .extend(source.answer(program, &question, || self.questions(program, source))?);
            }
            if let Some(answer) = agreed(answers) {
                answer.apply(param);
            }
            param.type_name = param.type_name.replace(RENAMED_QUEUE, "queue_t");
        }
        Ok(())
    }

    /// The questions about all the kernels that `source` may declare.
    fn questions(&self, program: &Program, source: &Arc<CompiledSource>) -> Result<Vec<Question>> {
        let mut questions = Vec::new();
        for name in program.kernel_names()? {
            if self.of_kernel(&name).iter().any(|it| Arc::ptr_eq(it, source))
                && let Some(signature) = arg_info::read(program, &name)?
            {
                questions.extend(signature.params.iter().filter_map(Question::of));
            }
        }
        Ok(questions)
    }
}

/// One of each model among `devices`.
fn distinct(devices: &[DeviceId]) -> Result<Vec<DeviceId>> {
    let (mut names, mut models) = (BTreeSet::new(), Vec::new());
    for &device in devices {
        if devices.len() == 1 || names.insert(device.name()?) {
            models.push(device);
        }
    }
    Ok(models)
}

/// The first of `answers`, if the others are the same.
fn agreed<T: PartialEq>(answers: impl IntoIterator<Item = T>) -> Option<T> {
    let mut answers = answers.into_iter();
    answers.next().filter(|first| answers.all(|other| other == *first))
}
