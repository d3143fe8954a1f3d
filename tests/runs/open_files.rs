//! Files that a reader has open, which Windows refuses to replace.

use std::time::Duration;

use longrun_testkit::Scratch;

#[test]
fn a_file_is_replaced_although_a_reader_has_it_open_for_a_moment() {
    let scratch = Scratch::new();
    let path = scratch.write_file("state.md", "old");
    let reader = std::fs::File::open(&path).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(Duration::from_millis(200));
            drop(reader);
        });
        longrun_host::fs::write(&path, "new").unwrap();
    });
    assert_eq!(scratch.read_file(path), "new");
}
