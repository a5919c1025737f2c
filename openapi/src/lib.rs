//! Umpire's HTTP contract: the requests, the replies, the problem documents, the list of operations, and
//! the OpenAPI document that is generated from them all.
//!
//! ```
//! let contract = umpire_openapi::contract();
//! assert_eq!(contract["paths"]["/v1/games"]["post"]["operationId"], "create_game");
//! ```

mod contract;
mod operation;
mod problem;
pub mod query;
pub mod reply;
pub mod request;

pub use contract::contract;
pub use operation::Operation;
pub use problem::{Code, Problem};
