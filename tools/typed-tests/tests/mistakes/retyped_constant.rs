use typed_tests::tuned::Constants;

fn main() {
    let _ = Constants { count: 1.5, ..Default::default() };
}
