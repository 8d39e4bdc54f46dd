//! The checksummed container.

use fake_driver::{Config, Device};
use ocl_dyn::ErrorKind::InvalidInput;
use ocl_dyn::core::DataType;
use ocl_dyn::enums::MemObjectType;
use ocl_dyn::{KernelParamKind, Program, ProgramContainer, TypeDetail};
use testkit::on_fake;

use crate::{assert_error, context, new_context, run, stores_42};

/// Version 1 of the format, with the fake driver's binary. It must stay readable.
const FIXTURE: &[u8] = include_bytes!("fixtures/container-v1.bin");

/// Version 2, with each kind of detail, and a made-up binary. It must stay readable.
const FIXTURE_2: &[u8] = include_bytes!("fixtures/container-v2.bin");

#[test]
fn a_saved_program_runs_and_keeps_its_signatures() {
    let bytes = stores_42().to_container().unwrap().to_bytes();
    let container = ProgramContainer::from_bytes(&bytes).unwrap();
    let loaded = Program::builder().container(container).build(context()).unwrap();
    assert_eq!(run(&loaded, "store"), 42);
    assert_eq!(loaded.signature("store"), stores_42().signature("store"));
    assert!(!loaded.is_from_cache());
}

#[test]
fn a_container_for_another_device_is_refused() {
    let container = ProgramContainer::from_bytes(FIXTURE).unwrap();
    let name = context().devices()[0].name().unwrap();
    let result = Program::builder().container(container).build(context());
    assert_error(result, InvalidInput, &["Fixture device", &name, "build the program again"]);
}

#[test]
fn the_fixture_loads_on_the_fake() {
    on_fake(Config::new().devices([Device::new().name("Fixture device")]), |_| {
        let container = ProgramContainer::from_bytes(FIXTURE).unwrap();
        let migrated = container.to_bytes();
        assert_eq!(
            (migrated[8], ProgramContainer::from_bytes(&migrated).unwrap()),
            (2, container.clone())
        );
        let program = Program::builder().container(container).build(&new_context()).unwrap();

        let ty = DataType::parse;
        let signature = program.signature("blend").unwrap();
        let params = signature.params.iter().map(|it| (it.name.as_deref().unwrap(), it.kind));
        let expected = [
            ("from", KernelParamKind::Global { pointee: ty("float4"), read_only: true }),
            ("to", KernelParamKind::Global { pointee: ty("float4"), read_only: false }),
            ("tile", KernelParamKind::Local { pointee: ty("int") }),
            ("mask", KernelParamKind::Image { read_only: true }),
            ("sampler", KernelParamKind::Sampler),
            ("weight", KernelParamKind::Value { ty: ty("float"), size: Some(4) }),
        ];
        assert_eq!(params.collect::<Vec<_>>(), expected);
    });
}

#[test]
fn once_version_2_has_what_the_compiler_said() {
    let container = ProgramContainer::from_bytes(FIXTURE_2).unwrap();
    assert_eq!(container.to_bytes(), FIXTURE_2, "a new format needs a new version number");
    let params = &container.signatures().next().unwrap().params;
    let expected = [
        (Some(24), Some(TypeDetail::Struct { size: 8, name: Some("Point".into()) })),
        (None, Some(TypeDetail::Void)),
        (None, Some(TypeDetail::Image(MemObjectType::Image3d))),
        (None, None),
    ];
    assert_eq!(
        params.iter().map(|it| (it.array_size, it.detail.clone())).collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn once_finds_every_cut_and_flipped_bit() {
    for at in 0..FIXTURE.len() {
        assert_error(ProgramContainer::from_bytes(&FIXTURE[..at]), InvalidInput, &[]);
        for bit in 0..8 {
            let mut bytes = FIXTURE.to_vec();
            bytes[at] ^= 1 << bit;
            assert_error(ProgramContainer::from_bytes(&bytes), InvalidInput, &[]);
        }
    }
    let longer = [FIXTURE, b"\n"].concat();
    assert_error(ProgramContainer::from_bytes(&longer), InvalidInput, &["damaged"]);
}

#[test]
fn once_a_newer_format_is_named_whatever_follows_its_version() {
    let newer = ProgramContainer::from_bytes(b"OCLDYNPC\x03\0\0\0");
    assert_error(newer, InvalidInput, &["version 3", "versions 1 to 2", "update"]);
}
