//! Recognises the output of a compiler or a linker, which a Makefile often leaves untracked and not ignored.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use longrun_host::inode;

const BINARY_EXTENSIONS: [&str; 7] = ["o", "a", "so", "dylib", "out", "exe", "dll"];
/// ELF, 64-bit and universal Mach-O, `ar` and PE.
const MAGIC_NUMBERS: [&[u8]; 5] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"!<ar", b"MZ\x90\0"];

/// Returns whether `path` is a compiled program, library or object file.
pub fn is_native_binary(path: &Path) -> bool {
    let has_binary_name = match path.extension() {
        Some(extension) => BINARY_EXTENSIONS.iter().any(|name| extension == *name),
        None => path.symlink_metadata().is_ok_and(|metadata| inode::get_mode(&metadata) & 0o100 != 0),
    };
    let mut header = [0; 4];
    has_binary_name
        && path.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
        && File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok()
        && has_native_header(&header)
}

/// Returns whether `contents` start like a compiled program, library or object file.
pub fn has_native_header(contents: &[u8]) -> bool {
    MAGIC_NUMBERS.iter().any(|magic_number| contents.starts_with(magic_number))
}
