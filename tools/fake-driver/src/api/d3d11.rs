//! Direct3D 11 sharing, with no Direct3D, under the names of Khronos and of NVIDIA. Every pointer
//! but null is a resource: a buffer of 1,024 bytes, or an RGBA8 image of 16 pixels a side.

use super::gl::image;
use super::prelude::*;

const CL_INVALID_D3D11_RESOURCE_KHR: i32 = -1007;
const CL_MEM_D3D11_RESOURCE_KHR: u32 = 0x401E;
const CL_COMMAND_ACQUIRE_D3D11_OBJECTS_KHR: u32 = 0x4020;
const CL_COMMAND_RELEASE_D3D11_OBJECTS_KHR: u32 = 0x4021;

fn describe(resource: usize) -> Result<Answers> {
    ensure(resource != 0, CL_INVALID_D3D11_RESOURCE_KHR)?;
    Ok(answers![CL_MEM_D3D11_RESOURCE_KHR => resource])
}

fn hand_over(d: &mut Driver, kind: u32, objects: Vec<Handle>) -> Result<Command> {
    for object in &objects {
        let answers = &d.get(*object, Kind::Memory)?.answers;
        find(answers, CL_MEM_D3D11_RESOURCE_KHR).or(Err(CL_INVALID_MEM_OBJECT))?;
    }
    d.touch(kind, objects)
}

macro_rules! sharing {
    ($($buffer:ident $flat:ident $solid:ident $acquire:ident $release:ident;)+) => {$(api! {
        create fn $buffer(d, context: Handle, flags: u64, resource: usize) {
            d.create_buffer(context, flags, 1024, 0, describe(resource)?)
        }

        create fn $flat(d, context: Handle, flags: u64, resource: usize, _subresource: u32) {
            image(d, context, flags, CL_MEM_OBJECT_IMAGE2D, describe(resource)?)
        }

        create fn $solid(d, context: Handle, flags: u64, resource: usize, _subresource: u32) {
            image(d, context, flags, CL_MEM_OBJECT_IMAGE3D, describe(resource)?)
        }

        command[queue] fn $acquire(d, queue: Handle, count: u32, objects: In<Handle>) {
            hand_over(d, CL_COMMAND_ACQUIRE_D3D11_OBJECTS_KHR, objects.list(count))
        }

        command[queue] fn $release(d, queue: Handle, count: u32, objects: In<Handle>) {
            hand_over(d, CL_COMMAND_RELEASE_D3D11_OBJECTS_KHR, objects.list(count))
        }
    })+};
}

sharing! {
    clCreateFromD3D11BufferKHR clCreateFromD3D11Texture2DKHR clCreateFromD3D11Texture3DKHR
    clEnqueueAcquireD3D11ObjectsKHR clEnqueueReleaseD3D11ObjectsKHR;
    clCreateFromD3D11BufferNV clCreateFromD3D11Texture2DNV clCreateFromD3D11Texture3DNV
    clEnqueueAcquireD3D11ObjectsNV clEnqueueReleaseD3D11ObjectsNV;
}
