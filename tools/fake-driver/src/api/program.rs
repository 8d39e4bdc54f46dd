//! Programs. Source with a line that starts `#error` fails to build, with that line as its log.

use super::prelude::*;
use crate::signature::{self, Signature};

/// A binary is this, then the source or IL.
const BINARY_MAGIC: &[u8] = b"FAKE";

#[derive(Default)]
pub(crate) struct Program {
    pub code: Vec<u8>,
    pub options: String,
    pub has_argument_info: bool,
    pub kernels: Vec<Signature>,
    pub devices: Vec<Handle>,
    built_for: Vec<Handle>,
    /// The outcome of the latest build, with the binary type or the log.
    outcome: Option<std::result::Result<u32, String>>,
}

impl Program {
    pub fn is_executable(&self) -> bool {
        self.outcome == Some(Ok(CL_PROGRAM_BINARY_TYPE_EXECUTABLE))
    }

    fn binaries(&self) -> Vec<Vec<u8>> {
        let built = |device| matches!(self.outcome, Some(Ok(_))) && self.built_for.contains(device);
        let binary =
            |device| if built(device) { [BINARY_MAGIC, &self.code].concat() } else { Vec::new() };
        self.devices.iter().map(binary).collect()
    }
}

/// `asked` if it is not empty, else `all`.
fn chosen(all: &[Handle], asked: Vec<Handle>) -> Result<Vec<Handle>> {
    ensure(asked.iter().all(|device| all.contains(device)), CL_INVALID_DEVICE)?;
    Ok(if asked.is_empty() { all.to_vec() } else { asked })
}

fn create(
    d: &mut Driver,
    context: Handle,
    devices: Vec<Handle>,
    code: Vec<u8>,
    mut answers: Answers,
) -> Result<Handle> {
    let devices = chosen(&d.context(context)?.devices, devices)?;
    answers.extend(answers![
        CL_PROGRAM_CONTEXT => context,
        CL_PROGRAM_NUM_DEVICES => devices.len() as u32,
        CL_PROGRAM_DEVICES => devices,
        CL_PROGRAM_SOURCE => "",
        CL_PROGRAM_IL => [0u8; 0],
        CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT | CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT => false,
    ]);
    let program = Program { code, devices, ..Program::default() };
    Ok(d.create(Kind::Program, &[context], answers, Body::Program(program)))
}

/// Succeeds on a device with no IL, as some real drivers do, but notes the fault.
fn create_from_il(d: &mut Driver, context: Handle, il: Vec<u8>) -> Result<Handle> {
    if !d.some_device_has(context, CL_DEVICE_IL_VERSION)? {
        d.fault("no device takes IL".into());
    }
    ensure(signature::is_spirv(&il), CL_INVALID_VALUE)?;
    let answers = answers![CL_PROGRAM_IL => il];
    create(d, context, Vec::new(), il, answers)
}

/// Gives the program a binary of type `kind`, and says whether that worked.
fn build(
    d: &mut Driver,
    handle: Handle,
    devices: Vec<Handle>,
    options: Text,
    kind: u32,
    (notify, data): (Notify, usize),
) -> Result<bool> {
    let object = d.get(handle, Kind::Program)?;
    ensure(object.holds == 0, CL_INVALID_OPERATION)?;
    let from_source =
        matches!(object.made_by, Function::clCreateProgramWithSource | Function::clLinkProgram);
    let linked = object.made_by == Function::clLinkProgram;
    let program = d.held_program(handle);
    program.built_for.extend(chosen(&program.devices, devices)?);
    program.options = options.text();
    program.has_argument_info =
        from_source && (linked || program.options.contains("-cl-kernel-arg-info"));
    program.kernels = signature::kernels(&program.code);
    let text = String::from_utf8_lossy(&program.code);
    let error =
        text.lines().find(|line| line.trim_start().starts_with("#error")).map(str::to_owned);
    let built = error.is_none();
    program.outcome = Some(error.map_or(Ok(kind), Err));
    d.due.extend(notify.map(|notify| Callback(Box::new(move || notify(handle, data)), None)));
    Ok(built)
}

api! {
    create fn clCreateProgramWithSource(d, context: Handle, count: u32, texts: In<Text>, lengths: In<usize>) {
        ensure(count > 0 && !texts.is_null(), CL_INVALID_VALUE)?;
        let lengths = lengths.list(count).into_iter().chain(std::iter::repeat(0));
        let code: Vec<_> = texts.list(count).into_iter().zip(lengths).flat_map(|(t, n)| t.bytes(n)).collect();
        let answers = answers![CL_PROGRAM_SOURCE => [&code[..], &[0]].concat()];
        create(d, context, Vec::new(), code, answers)
    }

    create fn clCreateProgramWithIL(d, context: Handle, il: In<u8>, length: usize) {
        create_from_il(d, context, il.list(length))
    }

    create fn clCreateProgramWithILKHR(d, context: Handle, il: In<u8>, length: usize) {
        create_from_il(d, context, il.list(length))
    }

    create fn clCreateProgramWithBinary(
        d, context: Handle, count: u32, devices: In<Handle>, lengths: In<usize>,
        binaries: In<In<u8>>, statuses: Out<i32>,
    ) {
        let binaries = binaries.list(count).into_iter().zip(lengths.list(count));
        let binaries: Vec<_> = binaries.map(|(binary, length)| binary.list(length)).collect();
        ensure(!binaries.is_empty() && !binaries.contains(&Vec::new()), CL_INVALID_VALUE)?;
        let checks = binaries.iter().map(|b| status(ensure(b.starts_with(BINARY_MAGIC), CL_INVALID_BINARY)));
        let checks: Vec<_> = checks.collect();
        statuses.fill(&checks, count);
        ensure(!checks.contains(&CL_INVALID_BINARY), CL_INVALID_BINARY)?;
        create(d, context, devices.list(count), binaries[0][BINARY_MAGIC.len()..].to_vec(), Vec::new())
    }

    create fn clCreateProgramWithBuiltInKernels(d, context: Handle, count: u32, devices: In<Handle>, names: Text) {
        ensure(names.text() == "built_in", CL_INVALID_VALUE)?;
        let code = b"kernel void built_in(global int *data) {}".to_vec();
        let program = create(d, context, devices.list(count), code, Vec::new())?;
        build(d, program, Vec::new(), In::NULL, CL_PROGRAM_BINARY_TYPE_EXECUTABLE, (None, 0))?;
        Ok(program)
    }

    status fn clSetProgramSpecializationConstant(d, program: Handle, _id: u32, size: usize, value: In<u8>) {
        ensure(signature::is_spirv(&d.program(program)?.code), CL_INVALID_PROGRAM)?;
        ensure(!value.list(size).is_empty(), CL_INVALID_VALUE)
    }

    status fn clBuildProgram(
        d, program: Handle, count: u32, devices: In<Handle>, options: Text, notify: Notify, data: usize,
    ) {
        let kind = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
        ensure(build(d, program, devices.list(count), options, kind, (notify, data))?, CL_BUILD_PROGRAM_FAILURE)
    }

    status fn clCompileProgram(
        d, program: Handle, count: u32, devices: In<Handle>, options: Text, header_count: u32,
        headers: In<Handle>, _names: In<Text>, notify: Notify, data: usize,
    ) {
        headers.list(header_count).into_iter().try_for_each(|header| d.program(header).map(drop))?;
        let kind = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
        ensure(build(d, program, devices.list(count), options, kind, (notify, data))?, CL_COMPILE_PROGRAM_FAILURE)
    }

    create fn clLinkProgram(
        d, context: Handle, count: u32, devices: In<Handle>, options: Text, input_count: u32,
        inputs: In<Handle>, notify: Notify, data: usize,
    ) {
        ensure(input_count > 0, CL_INVALID_VALUE)?;
        let mut codes = Vec::new();
        for input in inputs.list(input_count) {
            let input = d.program(input)?;
            ensure(matches!(input.outcome, Some(Ok(_))) && !input.is_executable(), CL_INVALID_OPERATION)?;
            codes.push(input.code.clone());
        }
        let program = create(d, context, devices.list(count), codes.join(&b'\n'), Vec::new())?;
        let kind = match options.text().contains("-create-library") {
            true => CL_PROGRAM_BINARY_TYPE_LIBRARY,
            false => CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
        };
        build(d, program, Vec::new(), options, kind, (notify, data))?;
        Ok(program)
    }

    status fn clGetProgramInfo(d, handle: Handle, query: u32, room: usize, value: Out<u8>, size: Out<usize>) {
        let usual = |d: &mut Driver| {
            let program = d.program(handle)?;
            let binaries = program.binaries();
            if query == CL_PROGRAM_BINARIES {
                // The caller gives the places to write to, and gets the same addresses back.
                let places = value.input::<Out<u8>>().list(binaries.len().min(room / size_of::<usize>()));
                places.iter().zip(&binaries).for_each(|(place, binary)| place.fill(binary, binary.len()));
                let mut addresses: Vec<_> = places.into_iter().map(Word::word).collect();
                addresses.resize(binaries.len(), 0);
                return Ok(crate::Answer::encode(&addresses));
            }
            let asks_for_kernels = matches!(query, CL_PROGRAM_NUM_KERNELS | CL_PROGRAM_KERNEL_NAMES);
            ensure(!asks_for_kernels || program.is_executable(), CL_INVALID_PROGRAM_EXECUTABLE)?;
            let names: Vec<_> = program.kernels.iter().map(|kernel| kernel.name.as_str()).collect();
            let changing = answers![
                CL_PROGRAM_BINARY_SIZES => binaries.iter().map(Vec::len).collect::<Vec<_>>(),
                CL_PROGRAM_NUM_KERNELS => names.len(),
                CL_PROGRAM_KERNEL_NAMES => names.join(";"),
            ];
            d.info(handle, Kind::Program, query, changing)
        };
        reply(d, query, usual, room, value, size)
    }

    query[query] fn clGetProgramBuildInfo(d, program: Handle, device: Handle, query: u32) {
        let program = d.program(program)?;
        ensure(program.devices.contains(&device), CL_INVALID_DEVICE)?;
        let (status, kind, log) = match program.outcome.as_ref().filter(|_| program.built_for.contains(&device)) {
            None => (CL_BUILD_NONE, CL_PROGRAM_BINARY_TYPE_NONE, ""),
            Some(Ok(kind)) => (CL_BUILD_SUCCESS, *kind, ""),
            Some(Err(log)) => (CL_BUILD_ERROR, CL_PROGRAM_BINARY_TYPE_NONE, log.as_str()),
        };
        let answers = answers![
            CL_PROGRAM_BUILD_STATUS => status,
            CL_PROGRAM_BUILD_OPTIONS => program.options,
            CL_PROGRAM_BUILD_LOG => log,
            CL_PROGRAM_BINARY_TYPE => kind,
            CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE => 0usize,
        ];
        find(&answers, query)
    }
}
