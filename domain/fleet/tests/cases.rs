//! Plays the cases in `tests/cases/fleet`.

umpire_kernel::library! { rulesets: [umpire_ground, umpire_fleet], files: umpire_cases::data }

fn main() -> std::process::ExitCode {
    umpire_cases::play(&["fleet"], umpire_cases::InProcess(None))
}
