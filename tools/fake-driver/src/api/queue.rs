//! Queues, markers and barriers.

use super::prelude::*;

pub(crate) struct Queue {
    pub properties: u64,
}

fn create(
    d: &mut Driver,
    context: Handle,
    device: Handle,
    properties: u64,
    list: &[u64],
) -> Result<Handle> {
    ensure(d.context(context)?.devices.contains(&device), CL_INVALID_DEVICE)?;
    let mut answers = answers![
        CL_QUEUE_CONTEXT => context,
        CL_QUEUE_DEVICE => device,
        CL_QUEUE_PROPERTIES_ARRAY => list,
    ];
    if properties & CL_QUEUE_ON_DEVICE != 0 {
        ensure(
            d.some_device_has(context, CL_DEVICE_MAX_ON_DEVICE_QUEUES)?,
            CL_INVALID_QUEUE_PROPERTIES,
        )?;
        answers.extend(answers![CL_QUEUE_SIZE => property(list, CL_QUEUE_SIZE.into()).unwrap_or(262144) as u32]);
    }
    let queue = d.create(Kind::Queue, &[context], answers, Body::Queue(Queue { properties }));
    if properties & CL_QUEUE_ON_DEVICE_DEFAULT != 0 {
        d.held_context(context).default_device_queue = queue;
    }
    Ok(queue)
}

fn create_from_list(
    d: &mut Driver,
    context: Handle,
    device: Handle,
    list: In<u64>,
) -> Result<Handle> {
    let list = list.terminated(2);
    create(d, context, device, property(&list, CL_QUEUE_PROPERTIES.into()).unwrap_or(0), &list)
}

api! {
    create fn clCreateCommandQueue(d, context: Handle, device: Handle, properties: u64) {
        ensure(properties < CL_QUEUE_ON_DEVICE, CL_INVALID_VALUE)?;
        create(d, context, device, properties, &[])
    }

    create fn clCreateCommandQueueWithProperties(d, context: Handle, device: Handle, list: In<u64>) {
        create_from_list(d, context, device, list)
    }

    create fn clCreateCommandQueueWithPropertiesKHR(d, context: Handle, device: Handle, list: In<u64>) {
        create_from_list(d, context, device, list)
    }

    status fn clSetCommandQueueProperty(d, queue: Handle, bits: u64, enable: u32, old: Out<u64>) {
        let properties = &mut d.queue(queue)?.properties;
        old.set(*properties);
        *properties = if enable != 0 { *properties | bits } else { *properties & !bits };
        Ok(())
    }

    status fn clSetDefaultDeviceCommandQueue(d, context: Handle, device: Handle, queue: Handle) {
        ensure(d.queue(queue)?.properties & CL_QUEUE_ON_DEVICE != 0, CL_INVALID_COMMAND_QUEUE)?;
        let context = d.context(context)?;
        ensure(context.devices.contains(&device), CL_INVALID_DEVICE)?;
        context.default_device_queue = queue;
        Ok(())
    }

    query[query] fn clGetCommandQueueInfo(d, queue: Handle, query: u32) {
        let context = d.get(queue, Kind::Queue)?.context;
        let default = Some(d.held_context(context).default_device_queue);
        let changing = answers![
            CL_QUEUE_PROPERTIES => d.held_queue(queue).properties,
            CL_QUEUE_DEVICE_DEFAULT => default.filter(|q| d.objects.contains_key(q)).unwrap_or_default(),
        ];
        d.info(queue, Kind::Queue, query, changing)
    }

    status fn clFlush(d, queue: Handle) {
        d.queue(queue)?;
        d.flush(queue);
        Ok(())
    }

    status fn clFinish(d, queue: Handle) {
        d.queue(queue)?;
        let events = d.pending.iter().filter(|p| p.queue == queue).map(|p| p.event).collect();
        d.block_on(events, false);
        Ok(())
    }

    command[queue] fn clEnqueueMarkerWithWaitList(_d, queue: Handle) {
        Ok(Command::new(CL_COMMAND_MARKER, []))
    }

    command[queue] fn clEnqueueBarrierWithWaitList(_d, queue: Handle) {
        Ok(Command::new(CL_COMMAND_BARRIER, []))
    }

    status fn clEnqueueMarker(d, queue: Handle, event: Out<Handle>) {
        ensure(!event.is_null(), CL_INVALID_VALUE)?;
        d.enqueue(queue, Command::new(CL_COMMAND_MARKER, []), 0, In::NULL, event)
    }

    status fn clEnqueueBarrier(d, queue: Handle) {
        d.enqueue(queue, Command::new(CL_COMMAND_BARRIER, []), 0, In::NULL, Out::NULL)
    }

    status fn clEnqueueWaitForEvents(d, queue: Handle, count: u32, events: In<Handle>) {
        ensure(count > 0, CL_INVALID_VALUE)?;
        d.enqueue(queue, Command::new(CL_COMMAND_BARRIER, []), count, events, Out::NULL)
    }
}
