//! Kernel signatures from a module's entry points, which serve both routes.

use std::collections::BTreeMap;
use std::sync::Arc;

use ocl_dyn_spirv::{Access, AddressSpace, Module, Parameter, ParameterKind, Scalar, ValueType};

use crate::core::{
    DataType, DeclaredKernel, KernelParam, KernelParamKind, KernelSignature, ScalarType,
};

/// The kernels of all `modules`, under their own names.
pub(super) fn declare(modules: &[Module]) -> BTreeMap<String, DeclaredKernel> {
    let kernels = modules.iter().flat_map(Module::entry_points).map(|entry_point| {
        let name = &entry_point.name;
        let params = entry_point.parameters.iter().map(param).collect::<Option<_>>();
        let signature = params.map(|params| Arc::new(KernelSignature::new(name.clone(), params)));
        (name.clone(), DeclaredKernel { driver_name: name.clone(), signature, checks: None })
    });
    kernels.collect()
}

fn param(parameter: &Parameter) -> Option<KernelParam> {
    let kind = match parameter.kind {
        ParameterKind::Value { ty, size, .. } => {
            KernelParamKind::Value { ty: ty.and_then(data_type), size: Some(size) }
        }
        ParameterKind::Pointer { space, pointee, read_only, .. } => {
            // Compilers write `void*` as a pointer to bytes, so that says nothing about the
            // elements.
            let pointee = pointee.and_then(data_type).filter(|ty| ty.size() > 1);
            match space {
                AddressSpace::Global | AddressSpace::Constant => {
                    KernelParamKind::Global { pointee, read_only }
                }
                AddressSpace::Local => KernelParamKind::Local { pointee },
                _ => return None,
            }
        }
        ParameterKind::Image(access) => {
            KernelParamKind::Image { read_only: access == Access::ReadOnly }
        }
        ParameterKind::Sampler => KernelParamKind::Sampler,
        ParameterKind::Pipe(_) => KernelParamKind::Pipe,
        ParameterKind::Queue => KernelParamKind::Queue,
        _ => return None,
    };
    Some(KernelParam::new(
        parameter.name.clone(),
        parameter.kind.qualifiers(),
        &parameter.type_name,
        kind,
    ))
}

/// SPIR-V integers have no sign. They are reported as unsigned, and either sign passes the checks.
fn data_type(ty: ValueType) -> Option<DataType> {
    let scalar = match ty.scalar {
        Scalar::Int(8) => ScalarType::Uchar,
        Scalar::Int(16) => ScalarType::Ushort,
        Scalar::Int(32) => ScalarType::Uint,
        Scalar::Int(64) => ScalarType::Ulong,
        Scalar::Float(16) => ScalarType::Half,
        Scalar::Float(32) => ScalarType::Float,
        Scalar::Float(64) => ScalarType::Double,
        _ => return None,
    };
    matches!(ty.lanes, 1 | 2 | 3 | 4 | 8 | 16).then(|| DataType::new(scalar, ty.lanes as u8))
}
