//! Counts each request, and logs one line for it. That holds no header, query, body or problem detail, and so no token or order.

use std::time::Instant;

use actix_web::Error;
use actix_web::body::MessageBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::middleware::Next;
use actix_web::web::Data;

use super::Metrics;
use super::failure::Failure;

pub(super) async fn observe<B: MessageBody>(
    metrics: Data<Metrics>,
    request: ServiceRequest,
    next: Next<B>,
) -> Result<ServiceResponse<B>, Error> {
    let start = Instant::now();
    let reply = next.call(request).await?;
    let (request, response) = (reply.request(), reply.response());
    let problem =
        response.error().and_then(Error::as_error::<Failure>).map(|failure| failure.0.code.to_string());
    // A path that was not found may hold anything, such as a token pasted in the wrong place.
    let id = request.match_info().get("id").filter(|_| response.status().is_success());
    let (route, time) = (request.match_pattern(), start.elapsed());
    metrics.count(request.method().as_str(), route.as_deref(), response.status().as_str(), time);
    tracing::info!(
        method = %request.method(),
        route,
        id,
        status = response.status().as_u16(),
        problem,
        micros = time.as_micros() as u64,
        "request"
    );
    Ok(reply)
}
