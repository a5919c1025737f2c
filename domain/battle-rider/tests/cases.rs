//! Plays the cases in `tests/cases/battle-rider`.

umpire_kernel::library! { rulesets: [umpire_battle_rider], files: umpire_cases::data }

fn main() -> std::process::ExitCode {
    umpire_cases::play(&["battle-rider"], umpire_cases::InProcess(None))
}
