fn main() -> std::process::ExitCode {
    frontend_observer::commands::main()
}
