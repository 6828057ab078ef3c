/// A move makes several small allocations, which took a tenth of the server's time with glibc's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    wumpd::run()
}
