//! Every operation of the API. The service routes by this list, and the contract is written from it.

macro_rules! operations {
    ($($(#[doc = $doc:literal])+ $name:ident = $method:ident $path:literal,)+) => {
        /// One method on one path.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
        #[strum(serialize_all = "snake_case")]
        pub enum Operation { $($(#[doc = $doc])+ $name,)+ }

        impl Operation {
            /// All of them. Where two paths could match, the more exact is first.
            pub const ALL: &[Self] = &[$(Self::$name),+];

            /// `GET` or `POST`.
            pub fn method(self) -> &'static str {
                match self { $(Self::$name => stringify!($method),)+ }
            }

            /// The path, with its parameters in braces.
            pub fn path(self) -> &'static str {
                match self { $(Self::$name => $path,)+ }
            }

            /// The lines of its documentation. The first is its summary.
            pub(crate) fn documentation(self) -> &'static [&'static str] {
                match self { $(Self::$name => &[$($doc),+],)+ }
            }
        }
    };
}

operations! {
    /// Create a game.
    /// Play starts when every seat has been claimed with its invite.
    CreateGame = POST "/v1/games",
    /// List the public games.
    ListGames = GET "/v1/games",
    /// Import a finished game.
    /// The export, of up to 64 MiB, is verified first. The game gets a new id here, and is read-only.
    ImportGame = POST "/v1/games/import",
    /// Get a game's summary.
    GetGame = GET "/v1/games/{id}",
    /// Claim a seat.
    ClaimSeat = POST "/v1/games/{id}/seats/{seat}/claim",
    /// Issue a fresh invite for a seat.
    /// Needs the host's token. The seat's old token and invite stop working, and the log says so.
    ReinviteSeat = POST "/v1/games/{id}/seats/{seat}/invite",
    /// See what the game is waiting for.
    /// With a seat's token it lists that seat's choices, each legal exactly as given.
    GetPrompt = GET "/v1/games/{id}/prompt",
    /// Send a command.
    /// The referee plays on to the next decision, and replies once all that happened is on disk.
    SendCommand = POST "/v1/games/{id}/commands",
    /// Try a command without sending it.
    PreviewCommand = POST "/v1/games/{id}/preview",
    /// Get the state, now or in the past.
    GetState = GET "/v1/games/{id}/state",
    /// Read the log.
    GetLog = GET "/v1/games/{id}/log",
    /// Follow the log as server-sent events.
    /// Each event's `id` is its entry's `seq`, and its data the entry. The stream ends with the game, and
    /// after that the reply is 204.
    StreamLog = GET "/v1/games/{id}/stream",
    /// Get the report of a turn.
    GetTurn = GET "/v1/games/{id}/turns/{turn}",
    /// Export the record, as the caller may see it.
    /// One JSON value a line: a header, the entries, and a checkpoint. It is labelled `text/plain` if the
    /// `Accept` header prefers that.
    ExportGame = GET "/v1/games/{id}/export",
    /// Get a signed checkpoint of the log.
    GetCheckpoint = GET "/v1/games/{id}/checkpoint",
    /// Audit the chain, the dice and the rules.
    AuditGame = GET "/v1/games/{id}/audit",
    /// List the disputes, each with the audit of its span.
    ListDisputes = GET "/v1/games/{id}/disputes",
    /// Challenge a span of the log.
    /// It sends the command `open_dispute`, and gives the dispute as it now stands. Answers and rulings are
    /// commands too.
    OpenDispute = POST "/v1/games/{id}/disputes",
    /// Get one dispute, with the audit of its span.
    GetDispute = GET "/v1/games/{id}/disputes/{dispute}",
    /// Branch a new game from a finished one.
    ForkGame = POST "/v1/games/{id}/forks",
    /// List the rule catalog.
    ListRules = GET "/v1/rules",
    /// Get one rule.
    GetRule = GET "/v1/rules/{id}",
    /// List the scenarios.
    ListScenarios = GET "/v1/scenarios",
    /// Get one scenario.
    GetScenario = GET "/v1/scenarios/{id}",
    /// List the unit designs.
    ListDesigns = GET "/v1/designs",
    /// Get one unit design.
    GetDesign = GET "/v1/designs/{id}",
    /// Work out the exact odds of an attack.
    GetOdds = POST "/v1/odds",
    /// Check that the service can store commands.
    GetHealth = GET "/healthz",
}
