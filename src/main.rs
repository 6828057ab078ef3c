/// A move makes a dozen small allocations. This allocator is worth about a sixth more moves a
/// second than glibc's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    wumpd::run()
}
