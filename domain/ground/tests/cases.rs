//! Plays the cases in `tests/cases/ground`.

umpire_kernel::library! { rulesets: [umpire_ground], files: umpire_cases::data }

fn main() -> std::process::ExitCode {
    umpire_cases::play(&["ground"], umpire_cases::InProcess(None))
}
