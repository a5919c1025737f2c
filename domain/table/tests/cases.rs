//! Plays the cases in `tests/cases/table`.

umpire_kernel::library! { rulesets: [umpire_ground, umpire_fleet, umpire_battle_rider, umpire_table], files: umpire_cases::data }

fn main() -> std::process::ExitCode {
    umpire_cases::play(&["table"], umpire_cases::InProcess(None))
}
