//! A game's log as server-sent events.

use std::time::Duration;

use actix_web::web::Bytes;
use actix_web::{HttpRequest, HttpResponse};
use futures_util::{StreamExt, stream};
use umpire_openapi::reply::Entry;
use umpire_openapi::{Code, query};

use super::extract::{Query, header_text};
use super::{Reply, Umpire};
use crate::service::{Access, Follower};

/// A comment this often keeps proxies from closing a quiet stream, and finds a reader that has gone.
const HEARTBEAT: Duration = Duration::from_secs(15);
const COMMENT: Bytes = Bytes::from_static(b":\n\n");

pub(super) async fn follow(
    umpire: Umpire,
    request: HttpRequest,
    access: Access,
    query: Query<query::Stream>,
) -> Reply {
    let resumed = header_text(&request, "Last-Event-ID")?.map(str::parse).transpose();
    let resumed = resumed
        .map_err(|_| Code::MalformedRequest.because("Last-Event-ID: expected the `seq` of an entry"))?;
    let Some(follower) = umpire.follow(access, resumed.or(query.0.after).unwrap_or(0)).await? else {
        // The one reply after which a browser's EventSource does not reconnect.
        return Ok(HttpResponse::NoContent().finish());
    };
    let events =
        stream::iter([Ok(COMMENT)]).chain(stream::unfold(follower, next_events).flat_map(stream::iter));
    Ok(HttpResponse::Ok()
        .content_type("text/event-stream")
        .insert_header(("X-Accel-Buffering", "no"))
        .streaming(events))
}

/// Each is a chunk of its own, or the connection's buffer would grow to hold them all, and stay that large.
async fn next_events(mut follower: Follower) -> Option<(Vec<serde_json::Result<Bytes>>, Follower)> {
    let Ok(entries) = tokio::time::timeout(HEARTBEAT, follower.next()).await else {
        return Some((vec![Ok(COMMENT)], follower));
    };
    let event =
        |entry: &Entry| Ok(format!("id: {}\ndata: {}\n\n", entry.seq, serde_json::to_string(entry)?).into());
    Some((entries?.iter().map(event).collect(), follower))
}
