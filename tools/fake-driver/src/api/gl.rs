//! GL sharing, with no GL. Every name but 0 is an object: a buffer of 1,024 bytes, or an RGBA8
//! image of 16 pixels a side.

use super::context::platform_property;
use super::image::Description;
use super::prelude::*;

/// Keys under which an object keeps its GL type and name. No query has these numbers.
const OBJECT_TYPE: u32 = 1;
const OBJECT_NAME: u32 = 2;

const GL_TEXTURE_3D: u32 = 0x806f;

fn describe(kind: u32, name: u32) -> Result<Answers> {
    ensure(name != 0, CL_INVALID_GL_OBJECT)?;
    Ok(answers![OBJECT_TYPE => kind, OBJECT_NAME => name])
}

pub(super) fn image(
    d: &mut Driver,
    context: Handle,
    flags: u64,
    kind: u32,
    answers: Answers,
) -> Result<Handle> {
    let description = Description::new(kind, [16; 3], [0; 2]);
    d.create_image(context, flags, [CL_RGBA, CL_UNORM_INT8], description, 0, answers)
}

fn texture(
    d: &mut Driver,
    context: Handle,
    flags: u64,
    target: u32,
    level: i32,
    name: u32,
) -> Result<Handle> {
    let (gl_kind, kind) = match target {
        0x0de0 => (CL_GL_OBJECT_TEXTURE1D, CL_MEM_OBJECT_IMAGE1D),
        0x8c18 => (CL_GL_OBJECT_TEXTURE1D_ARRAY, CL_MEM_OBJECT_IMAGE1D_ARRAY),
        0x8c2a => (CL_GL_OBJECT_TEXTURE_BUFFER, CL_MEM_OBJECT_IMAGE1D_BUFFER),
        // Plain, rectangle, and the faces of a cube map.
        0x0de1 | 0x84f5 | 0x8515..=0x851a => (CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D),
        0x8c1a => (CL_GL_OBJECT_TEXTURE2D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY),
        GL_TEXTURE_3D => (CL_GL_OBJECT_TEXTURE3D, CL_MEM_OBJECT_IMAGE3D),
        _ => return Err(CL_INVALID_VALUE),
    };
    ensure(
        d.current != Function::clCreateFromGLTexture2D || kind == CL_MEM_OBJECT_IMAGE2D,
        CL_INVALID_VALUE,
    )?;
    let mut answers = describe(gl_kind, name)?;
    answers.extend(answers![CL_GL_TEXTURE_TARGET => target, CL_GL_MIPMAP_LEVEL => level]);
    image(d, context, flags, kind, answers)
}

fn gl_number(d: &mut Driver, memory: Handle, key: u32) -> Result<u32> {
    let bytes = find(&d.get(memory, Kind::Memory)?.answers, key).or(Err(CL_INVALID_GL_OBJECT))?;
    Ok(u32::from_ne_bytes(bytes.try_into().expect("stored by `describe`")))
}

fn hand_over(d: &mut Driver, kind: u32, objects: Vec<Handle>) -> Result<Command> {
    objects.iter().try_for_each(|object| gl_number(d, *object, OBJECT_NAME).map(drop))?;
    d.touch(kind, objects)
}

api! {
    create fn clCreateFromGLBuffer(d, context: Handle, flags: u64, name: u32) {
        d.create_buffer(context, flags, 1024, 0, describe(CL_GL_OBJECT_BUFFER, name)?)
    }

    create fn clCreateFromGLRenderbuffer(d, context: Handle, flags: u64, name: u32) {
        image(d, context, flags, CL_MEM_OBJECT_IMAGE2D, describe(CL_GL_OBJECT_RENDERBUFFER, name)?)
    }

    create fn clCreateFromGLTexture(d, context: Handle, flags: u64, target: u32, level: i32, name: u32) {
        texture(d, context, flags, target, level, name)
    }

    create fn clCreateFromGLTexture2D(d, context: Handle, flags: u64, target: u32, level: i32, name: u32) {
        texture(d, context, flags, target, level, name)
    }

    create fn clCreateFromGLTexture3D(d, context: Handle, flags: u64, target: u32, level: i32, name: u32) {
        ensure(target == GL_TEXTURE_3D, CL_INVALID_VALUE)?;
        texture(d, context, flags, target, level, name)
    }

    status fn clGetGLObjectInfo(d, memory: Handle, kind: Out<u32>, name: Out<u32>) {
        kind.set(gl_number(d, memory, OBJECT_TYPE)?);
        name.set(gl_number(d, memory, OBJECT_NAME)?);
        Ok(())
    }

    query[query] fn clGetGLTextureInfo(d, memory: Handle, query: u32) {
        gl_number(d, memory, CL_GL_TEXTURE_TARGET)?;
        d.info(memory, Kind::Memory, query, Vec::new())
    }

    command[queue] fn clEnqueueAcquireGLObjects(d, queue: Handle, count: u32, objects: In<Handle>) {
        hand_over(d, CL_COMMAND_ACQUIRE_GL_OBJECTS, objects.list(count))
    }

    command[queue] fn clEnqueueReleaseGLObjects(d, queue: Handle, count: u32, objects: In<Handle>) {
        hand_over(d, CL_COMMAND_RELEASE_GL_OBJECTS, objects.list(count))
    }

    query[query] fn clGetGLContextInfoKHR(d, properties: In<isize>, query: u32) {
        let devices = d.devices_of_type(platform_property(&properties.terminated(2)), CL_DEVICE_TYPE_ALL)?;
        let answers = answers![
            CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR => devices[0],
            CL_DEVICES_FOR_GL_CONTEXT_KHR => devices,
        ];
        find(&answers, query)
    }

    create fn clCreateEventFromGLsyncKHR(d, context: Handle, sync: usize) {
        d.context(context)?;
        ensure(sync != 0, CL_INVALID_GL_OBJECT)?;
        Ok(d.create_event(context, Handle::NULL, CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR, CL_COMPLETE))
    }
}
