#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| wumpd::fuzzing::lab_file(bytes));
