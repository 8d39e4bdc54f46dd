//! Kernels. They check their arguments and sizes, and then do nothing.

use super::prelude::*;
use crate::device_info::WORK_GROUP_SIZE;
use crate::signature::Signature;

const SUB_GROUP_SIZE: usize = 32;

#[derive(Clone, Copy)]
pub(crate) enum Argument {
    Unset,
    Plain,
    /// A kernel does not retain its arguments, so this one may be dead by the launch.
    Object(Handle, Kind),
}

#[derive(Clone)]
pub(crate) struct Kernel {
    program: Handle,
    signature: Signature,
    arguments: Vec<Argument>,
    /// Where the caller had each argument.
    pointers: Vec<Option<In<Handle>>>,
    /// The allocations named by `clSetKernelExecInfo`, for each of its queries.
    indirect: Vec<(u32, Handle)>,
}

fn create(d: &mut Driver, kernel: Kernel) -> Handle {
    let answers = answers![
        CL_KERNEL_FUNCTION_NAME => kernel.signature.name,
        CL_KERNEL_NUM_ARGS => kernel.arguments.len() as u32,
        CL_KERNEL_CONTEXT => d.held(kernel.program).context,
        CL_KERNEL_PROGRAM => kernel.program,
        CL_KERNEL_ATTRIBUTES => "",
    ];
    d.create(Kind::Kernel, &[kernel.program], answers, Body::Kernel(kernel))
}

fn kernels_of(d: &mut Driver, program: Handle) -> Result<Vec<Kernel>> {
    let state = d.program(program)?;
    ensure(state.is_executable(), CL_INVALID_PROGRAM_EXECUTABLE)?;
    let kernel = |signature: &Signature| Kernel {
        pointers: vec![None; signature.params.len()],
        program,
        signature: signature.clone(),
        arguments: vec![Argument::Unset; signature.params.len()],
        indirect: Vec::new(),
    };
    Ok(state.kernels.iter().map(kernel).collect())
}

fn sub_group_info(
    d: &mut Driver,
    kernel: Handle,
    query: u32,
    size: usize,
    input: In<usize>,
) -> Result<Vec<u8>> {
    d.kernel(kernel)?;
    let items: usize = input.list(size / size_of::<usize>()).iter().product();
    let answers = answers![
        CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE => SUB_GROUP_SIZE,
        CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE => items.div_ceil(SUB_GROUP_SIZE),
        CL_KERNEL_MAX_NUM_SUB_GROUPS => WORK_GROUP_SIZE / SUB_GROUP_SIZE,
        CL_KERNEL_COMPILE_NUM_SUB_GROUPS => 0usize,
    ];
    if query != CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT {
        return find(&answers, query);
    }
    // The room that the caller gives, the call's sixth argument, says how many dimensions it wants.
    let dimensions = d.record.functions[&d.current].1[5] / size_of::<usize>();
    Ok(crate::Answer::encode(&[items * SUB_GROUP_SIZE, 1, 1][..dimensions.clamp(1, 3)]))
}

fn suggest(
    d: &mut Driver,
    queue: Handle,
    kernel: Handle,
    global: Vec<usize>,
    out: Out<usize>,
) -> Result {
    d.queue(queue)?;
    d.launch(kernel, global.clone(), Vec::new())?;
    let local: Vec<_> = global.iter().map(|size| 1 << size.trailing_zeros().min(2)).collect();
    out.fill(&local, local.len());
    Ok(())
}

impl Driver {
    pub(super) fn set_argument(
        &mut self,
        kernel: Handle,
        index: u32,
        argument: Argument,
    ) -> Result {
        *self.kernel(kernel)?.arguments.get_mut(index as usize).ok_or(CL_INVALID_ARG_INDEX)? =
            argument;
        self.held_kernel(kernel).pointers[index as usize] = None;
        Ok(())
    }

    pub(super) fn launch(
        &mut self,
        handle: Handle,
        global: Vec<usize>,
        local: Vec<usize>,
    ) -> Result<Command> {
        let kernel = self.kernel(handle)?;
        let indirect = kernel.indirect.iter().map(|entry| Argument::Object(entry.1, Kind::Pointer));
        let arguments: Vec<_> = kernel.arguments.iter().copied().chain(indirect).collect();
        ensure((1..=3).contains(&global.len()), CL_INVALID_WORK_DIMENSION)?;
        let divides =
            global.iter().zip(&local).all(|(all, group)| *group > 0 && all.is_multiple_of(*group));
        let items = local.iter().fold(1usize, |items, side| items.saturating_mul(*side));
        ensure(divides && items <= WORK_GROUP_SIZE, CL_INVALID_WORK_GROUP_SIZE)?;
        let mut uses = vec![handle];
        for argument in arguments {
            match argument {
                Argument::Unset => return Err(CL_INVALID_KERNEL_ARGS),
                Argument::Plain => {}
                Argument::Object(object, kind) => {
                    uses.push(self.get(object, kind).map(|_| object)?)
                }
            }
        }
        Ok(Command::new(CL_COMMAND_NDRANGE_KERNEL, uses))
    }
}

api! {
    create fn clCreateKernel(d, program: Handle, name: Text) {
        let kernel = kernels_of(d, program)?.into_iter().find(|k| k.signature.name == name.text());
        Ok(create(d, kernel.ok_or(CL_INVALID_KERNEL_NAME)?))
    }

    status fn clCreateKernelsInProgram(d, program: Handle, room: u32, out: Out<Handle>, count: Out<u32>) {
        let kernels = kernels_of(d, program)?;
        ensure(out.is_null() || room as usize >= kernels.len(), CL_INVALID_VALUE)?;
        count.set(kernels.len() as u32);
        let handles: Vec<_> = kernels.into_iter().filter(|_| !out.is_null()).map(|k| create(d, k)).collect();
        out.fill(&handles, room);
        Ok(())
    }

    create fn clCloneKernel(d, kernel: Handle) {
        let kernel = d.kernel(kernel)?.clone();
        // Intel's GPU driver keeps the caller's pointer to an object's handle, and reads it here.
        for (argument, pointer) in kernel.arguments.iter().zip(&kernel.pointers) {
            if matches!((argument, pointer), (Argument::Object(object, _), Some(pointer)) if pointer.get() != Ok(*object)) {
                d.fault("a kernel is cloned after the handle of its argument has moved".into());
            }
        }
        Ok(create(d, kernel))
    }

    status fn clSetKernelArg(d, kernel: Handle, index: u32, size: usize, value: In<Handle>) {
        let takes = d.kernel(kernel)?.signature.params.get(index as usize).ok_or(CL_INVALID_ARG_INDEX)?.takes;
        let handle_sized = size == size_of::<Handle>();
        ensure(size > 0 && (handle_sized || takes.is_none()), CL_INVALID_ARG_SIZE)?;
        let argument = match takes.map(|kind| (value.get().unwrap_or_default(), kind)) {
            None | Some((Handle::NULL, Kind::Memory)) => Argument::Plain,
            Some((object, kind)) => d.get(object, kind).map(|_| Argument::Object(object, kind))?,
        };
        d.set_argument(kernel, index, argument)?;
        d.held_kernel(kernel).pointers[index as usize] = Some(value);
        Ok(())
    }

    status fn clSetKernelExecInfo(d, kernel: Handle, query: u32, size: usize, value: In<usize>) {
        let lists_pointers = matches!(query, CL_KERNEL_EXEC_INFO_SVM_PTRS | CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL);
        let addresses = value.list(if lists_pointers { size / size_of::<usize>() } else { 0 });
        let named = addresses.into_iter().map(|address| Ok((query, d.known_allocation(address)?)));
        let named: Vec<_> = named.collect::<Result<_>>()?;
        let indirect = &mut d.kernel(kernel)?.indirect;
        indirect.retain(|entry| entry.0 != query);
        indirect.extend(named);
        Ok(())
    }

    query[query] fn clGetKernelInfo(d, kernel: Handle, query: u32) {
        d.info(kernel, Kind::Kernel, query, Vec::new())
    }

    query[query] fn clGetKernelArgInfo(d, kernel: Handle, index: u32, query: u32) {
        let program = d.kernel(kernel)?.program;
        ensure(d.held_program(program).has_argument_info, CL_KERNEL_ARG_INFO_NOT_AVAILABLE)?;
        let param = d.held_kernel(kernel).signature.params.get(index as usize);
        find(&param.ok_or(CL_INVALID_ARG_INDEX)?.answers, query)
    }

    query[query] fn clGetKernelWorkGroupInfo(d, kernel: Handle, _device: Handle, query: u32) {
        d.kernel(kernel)?;
        let answers = answers![
            CL_KERNEL_WORK_GROUP_SIZE => WORK_GROUP_SIZE,
            CL_KERNEL_COMPILE_WORK_GROUP_SIZE => [0usize; 3],
            CL_KERNEL_LOCAL_MEM_SIZE | CL_KERNEL_PRIVATE_MEM_SIZE => 0u64,
            CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => SUB_GROUP_SIZE,
        ];
        find(&answers, query)
    }

    query[query] fn clGetKernelSubGroupInfo(
        d, kernel: Handle, _device: Handle, query: u32, size: usize, input: In<usize>,
    ) {
        sub_group_info(d, kernel, query, size, input)
    }

    query[query] fn clGetKernelSubGroupInfoKHR(
        d, kernel: Handle, _device: Handle, query: u32, size: usize, input: In<usize>,
    ) {
        sub_group_info(d, kernel, query, size, input)
    }

    status fn clGetKernelSuggestedLocalWorkSize(
        d, queue: Handle, kernel: Handle, dims: u32, _offset: In<usize>, global: In<usize>, out: Out<usize>,
    ) {
        suggest(d, queue, kernel, global.list(dims), out)
    }

    status fn clGetKernelSuggestedLocalWorkSizeKHR(
        d, queue: Handle, kernel: Handle, dims: u32, _offset: In<usize>, global: In<usize>, out: Out<usize>,
    ) {
        suggest(d, queue, kernel, global.list(dims), out)
    }

    command[queue] fn clEnqueueNDRangeKernel(
        d, queue: Handle, kernel: Handle, dims: u32, _offset: In<usize>, global: In<usize>, local: In<usize>,
    ) {
        d.launch(kernel, global.list(dims), local.list(dims))
    }

    command[queue] fn clEnqueueTask(d, queue: Handle, kernel: Handle) {
        Ok(Command { kind: CL_COMMAND_TASK, ..d.launch(kernel, vec![1], vec![1])? })
    }

    command[queue] fn clEnqueueNativeKernel(
        d, queue: Handle, function: Native, block: In<u8>, size: usize, count: u32,
        buffers: In<Handle>, places: In<usize>,
    ) {
        let function = function.ok_or(CL_INVALID_VALUE)?;
        let mut bytes = block.list(size);
        for (buffer, place) in buffers.list(count).into_iter().zip(places.list(count)) {
            let field = bytes.get_mut(place.wrapping_sub(block.word())..).and_then(|rest| rest.first_chunk_mut());
            *field.ok_or(CL_INVALID_VALUE)? = d.memory(buffer)?.address.to_ne_bytes();
        }
        // This runs under the driver's lock, so the function must not call OpenCL.
        let command = Command::new(CL_COMMAND_NATIVE_KERNEL, buffers.list(count));
        Ok(command.doing(move |_| function(bytes.clone().as_mut_ptr())))
    }
}
