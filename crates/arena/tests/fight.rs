//! The whole fight, through the real binary.

#[test]
fn plays_the_same_fight_each_time() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_arena")).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    insta::assert_snapshot!(String::from_utf8(output.stdout).unwrap());
}
