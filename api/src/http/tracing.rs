//! One log line a request. It holds no header, query, body or problem detail, and so no token or order.

use std::time::Instant;

use actix_web::Error;
use actix_web::body::MessageBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::middleware::Next;

use super::failure::Failure;

pub(super) async fn log_request<B: MessageBody>(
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
    tracing::info!(
        method = %request.method(),
        route = request.match_pattern(),
        id,
        status = response.status().as_u16(),
        problem,
        micros = start.elapsed().as_micros() as u64,
        "request"
    );
    Ok(reply)
}
