/// A move makes a dozen small allocations, which this allocator does faster than glibc's.
/// `docs/performance.md` says what that is worth.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    wumpd::run()
}
