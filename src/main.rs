fn main() -> std::process::ExitCode {
    wumpd::run()
}
