//! Receives a body, within its limits of size and time.

use std::io::{self, Read};
use std::time::Duration;

use actix_web::http::header::ContentLength;
use actix_web::web::{Bytes, Payload};
use actix_web::{HttpMessage, HttpRequest};
use futures_util::StreamExt;
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout};
use umpire_openapi::{Code, limit};

use super::failure::Failure;

const PATIENCE: Duration = Duration::from_secs(limit::UPLOAD_SECONDS);

fn too_large(mebibytes: usize) -> Failure {
    Code::TooLarge.because(format!("The body may have at most {mebibytes} MiB")).into()
}

fn broken(cause: impl std::fmt::Display) -> Failure {
    Code::MalformedRequest.because(format!("The body did not arrive whole: {cause}")).into()
}

/// A body that is small enough to hold.
pub(super) async fn whole(payload: Payload) -> Result<Bytes, Failure> {
    let body = timeout(PATIENCE, payload.to_bytes_limited(limit::BODY_MIB << 20)).await;
    body.map_err(|_| broken("it was too slow"))?.map_err(|_| too_large(limit::BODY_MIB))?.map_err(broken)
}

/// Has `read` take a large body as it arrives, on whatever thread it likes. Only a few chunks are ever held.
pub(super) async fn streamed<T>(
    request: &HttpRequest,
    mut payload: Payload,
    mebibytes: usize,
    read: impl AsyncFnOnce(Upload) -> T,
) -> Result<T, Failure> {
    if request.get_header::<ContentLength>().is_some_and(|length| length.0 > mebibytes << 20) {
        return Err(too_large(mebibytes));
    }
    let (sender, chunks) = mpsc::channel(2);
    let receive = async {
        // Only the time spent waiting for the sender counts, and each chunk earns some back.
        let (mut length, mut patience) = (0, PATIENCE);
        loop {
            let start = Instant::now();
            let chunk = timeout(patience, payload.next()).await;
            let chunk = chunk.map_err(|_| broken("it was too slow"))?.transpose().map_err(broken)?;
            let bytes = chunk.as_ref().map_or(0, Bytes::len);
            let earned = Duration::from_secs_f64(bytes as f64 / limit::IMPORT_RATE as f64);
            (length, patience) =
                (length + bytes, PATIENCE.min(patience.saturating_sub(start.elapsed()) + earned));
            if length > mebibytes << 20 {
                return Err(too_large(mebibytes));
            }
            let is_last = chunk.is_none();
            if sender.send(chunk).await.is_err() || is_last {
                return std::future::pending().await;
            }
        }
    };
    tokio::select! {
        failure = receive => failure,
        result = read(Upload { chunks, chunk: Some(Bytes::new()) }) => Ok(result),
    }
}

/// A body to be read by a thread that may block.
pub(super) struct Upload {
    /// `None` marks the end, so that an upload that is given up is not taken for a whole one.
    chunks: mpsc::Receiver<Option<Bytes>>,
    chunk: Option<Bytes>,
}

impl Read for Upload {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.as_ref().is_some_and(Bytes::is_empty) {
            self.chunk = self.chunks.blocking_recv().ok_or(io::ErrorKind::ConnectionAborted)?;
        }
        let Some(chunk) = &mut self.chunk else { return Ok(0) };
        chunk.split_to(buffer.len().min(chunk.len())).as_ref().read(buffer)
    }
}
