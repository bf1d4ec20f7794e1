//! The OBJ reader. The input is the file.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    navtile_fuzz::level::check_reader(navtile::read_obj, input);
});
