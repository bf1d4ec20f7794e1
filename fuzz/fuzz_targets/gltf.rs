//! The glTF reader, which opens no other file here. The input is JSON, a zero byte, and a buffer.

#![no_main]

use navtile::read_gltf;
use navtile_fuzz::level::check_reader;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match input.iter().position(|&byte| byte == 0).filter(|_| !input.starts_with(b"glTF")) {
        Some(end) => {
            check_reader(read_gltf, &navtile_fuzz::level::glb(&input[..end], &input[end + 1..]))
        }
        // A whole GLB, or JSON alone, goes in as it is.
        None => check_reader(read_gltf, input),
    }
});
