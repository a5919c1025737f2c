//! The service's limits, and the contract's statement of them. Those of a setup are rules, in the catalog.

/// The most MiB in a JSON body.
pub const BODY_MIB: usize = 1;
/// The most values in one. Each takes far more memory than its text.
pub const BODY_VALUES: usize = 200_000;
/// How many values a list or an object counts as, besides those in it.
pub const NEST: usize = 10;
/// The most seconds for a JSON body to arrive.
pub const UPLOAD_SECONDS: u64 = 30;
/// The fewest bytes a second at which an import must come, after its first [`UPLOAD_SECONDS`].
pub const IMPORT_RATE: usize = 64 << 10;
/// The most MiB in the import of a game.
pub const GAME_IMPORT_MIB: usize = 128;
/// The same for a campaign with its battles.
pub const CAMPAIGN_IMPORT_MIB: usize = 256;
/// The most items on one page.
pub const PAGE: usize = 1000;
/// The most seconds that a request can wait for a prompt.
pub const WAIT_SECONDS: u64 = 300;

/// By default, the MiB at which a log is full. Its export can then still be imported.
pub const LOG_MIB: usize = 100;
/// By default, the requests a second from one caller.
pub const RATE: u32 = 100;
/// By default, the requests that one caller can have open at once.
pub const OPEN_REQUESTS: usize = 100;
/// How many callers' worth of both an address can have, with all its tokens.
pub const CALLERS_AN_ADDRESS: u8 = 10;
/// By default, the streams and waits that the service holds at once.
pub const STREAMS: usize = 10_000;

/// A Markdown list of them all.
#[cfg(feature = "generator")]
pub(crate) fn statement() -> String {
    format!(
        "- A JSON body has at most {BODY_MIB} MiB and {BODY_VALUES} values (a list or an object counts as {NEST}), nested 127 deep, and arrives within \
           {UPLOAD_SECONDS} seconds.\n\
         - An import has at most {GAME_IMPORT_MIB} MiB, or {CAMPAIGN_IMPORT_MIB} MiB for a campaign.\n\
         - A name has at most 80 characters, an id in a setup 24, and a statement 4000.\n\
         - A game has at most 200 turns, and 8 sides of 8 seats. `fleet` takes 48 ships on a map of 500 by 500, \
           `ground` 64 units on one of radius 30, and `battle-rider` 40 ships.\n\
         - A page has at most {PAGE} items, and a wait for a prompt {WAIT_SECONDS} seconds.\n\
         - Unless the operator says otherwise: a caller (a token, or else an address) has {RATE} requests a second \
           and {OPEN_REQUESTS} open at once, streams included, and an address with all its tokens {CALLERS_AN_ADDRESS} times that; the service holds {STREAMS} streams and waits; and \
           a log is full at {LOG_MIB} MiB."
    )
}
