#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| wumpd::fuzzing::program_output(bytes));
