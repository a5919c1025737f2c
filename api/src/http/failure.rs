//! Turns a problem, or a panic, into a reply.

use std::panic::AssertUnwindSafe;

use actix_web::body::BoxBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::{StatusCode, header};
use actix_web::middleware::Next;
use actix_web::{Error, HttpResponse, ResponseError};
use futures_util::FutureExt;
use umpire_openapi::{Code, Problem};

use crate::service::fault;

pub(super) type Reply = Result<HttpResponse, Failure>;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Failure(pub(super) Problem);

impl<T: Into<Problem>> From<T> for Failure {
    fn from(cause: T) -> Self {
        Self(cause.into())
    }
}

impl ResponseError for Failure {
    fn status_code(&self) -> StatusCode {
        StatusCode::from_u16(self.0.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    fn error_response(&self) -> HttpResponse {
        let mut response = HttpResponse::build(self.status_code());
        match self.0.code {
            Code::Unauthorized => response.insert_header((header::WWW_AUTHENTICATE, "Bearer")),
            Code::TooManyRequests => response.insert_header((header::RETRY_AFTER, "1")),
            _ => &mut response,
        };
        response.content_type("application/problem+json").json(&self.0)
    }
}

/// A panic fails its own request, with a problem document, and no other.
pub(super) async fn survive_panic(
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> Result<ServiceResponse, Error> {
    let original = request.request().clone();
    let result = AssertUnwindSafe(async { next.call(request).await }).catch_unwind().await;
    result.unwrap_or_else(|_| Ok(ServiceResponse::from_err(Failure(fault("a handler panicked")), original)))
}
