//! Reads the parts of a request, so that every fault in one is a problem document that names it.

use std::future::{Ready, ready};
use std::str::FromStr;

use actix_web::dev::Payload;
use actix_web::http::header;
use actix_web::{FromRequest, HttpRequest, web};
use futures_util::future::LocalBoxFuture;
use serde::de::DeserializeOwned;
use umpire_domain::Malformed;
use umpire_openapi::Code;

use super::failure::Failure;
use crate::json::Unambiguous;
use crate::service::{Kind, Repeatable, Secret, Visit};

const LARGEST_JSON: usize = 1 << 20;

/// A body, if it is within `limit` bytes.
pub(super) async fn bytes(payload: web::Payload, limit: usize) -> Result<web::Bytes, Failure> {
    let too_large = |_| Code::TooLarge.because(format!("The body may have at most {} MiB", limit >> 20));
    let broken = |error| Code::MalformedRequest.because(format!("The body did not arrive whole: {error}"));
    Ok(payload.to_bytes_limited(limit).await.map_err(too_large)?.map_err(broken)?)
}

/// A JSON body. The content type is ignored, so that a plain `curl -d` works.
pub(super) struct Json<T>(pub(super) T);

impl<T: DeserializeOwned + 'static> FromRequest for Json<T> {
    type Error = actix_web::Error;
    type Future = LocalBoxFuture<'static, Result<Self, Self::Error>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let payload = web::Payload::from_request(request, payload);
        Box::pin(async move { Ok(Self(parse(&bytes(payload.await?, LARGEST_JSON).await?)?)) })
    }
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Failure> {
    let (text, encoding, has_errors) = encoding_rs::UTF_8.decode(bytes);
    if has_errors {
        return Err(Code::MalformedRequest
            .because(format!("The body is not {} text", encoding.name()))
            .into());
    }
    let not_json = |error| Code::MalformedRequest.because(format!("The body is not JSON: {error}"));
    let Unambiguous(json) = serde_json::from_str(&text).map_err(not_json)?;
    if !json.is_object() {
        return Err(Code::MalformedRequest.because("The body must be a JSON object").into());
    }
    Ok(umpire_domain::read(&json)?)
}

/// A query string.
pub(super) struct Query<T>(pub(super) T);

impl<T: DeserializeOwned> FromRequest for Query<T> {
    type Error = Failure;
    type Future = Ready<Result<Self, Failure>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let query =
            serde_urlencoded::Deserializer::new(form_urlencoded::parse(request.query_string().as_bytes()));
        ready(serde_path_to_error::deserialize(query).map(Self).map_err(|error| {
            Malformed {
                field: error.path().iter().map(ToString::to_string).collect(),
                message: error.inner().to_string(),
            }
            .into()
        }))
    }
}

/// A parameter of the path. One that cannot be read names nothing that exists.
pub(super) fn parameter<T: FromStr>(request: &HttpRequest, name: &str) -> Result<T, Failure> {
    let text = request.match_info().get(name).unwrap_or_default();
    text.parse().map_err(|_| Code::NotFound.because(format!("There is no {name} `{text:.64}`")).into())
}

pub(super) fn header_text<'a>(request: &'a HttpRequest, name: &str) -> Result<Option<&'a str>, Failure> {
    let text = request.headers().get(name).map(|value| value.to_str()).transpose();
    text.map_err(|_| {
        Code::MalformedRequest.because(format!("The {name} header must be printable ASCII")).into()
    })
}

fn token(request: &HttpRequest) -> Result<Option<Secret>, Failure> {
    let Some(value) = header_text(request, header::AUTHORIZATION.as_str())? else { return Ok(None) };
    match value.split_once(' ') {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => {
            Ok(Some(Secret(token.trim().to_owned())))
        }
        _ => Err(Code::Unauthorized.because("Send a token as `Authorization: Bearer …`").into()),
    }
}

/// What the route is for. Each is given that as it is registered.
pub(super) fn kind(request: &HttpRequest) -> Kind {
    request.app_data().copied().unwrap_or(Kind::Game)
}

impl FromRequest for Visit {
    type Error = actix_web::Error;
    type Future = Ready<Result<Self, Self::Error>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let read =
            || Ok(Self { kind: kind(request), game: parameter(request, "id")?, token: token(request)? });
        ready(read())
    }
}

impl FromRequest for Repeatable {
    type Error = actix_web::Error;
    type Future = Ready<Result<Self, Self::Error>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let key = header_text(request, "Idempotency-Key").map(|key| key.map(|key| Secret(key.to_owned())));
        let target = format!("{}?{}", request.path(), request.query_string());
        ready(key.map(|key| Self { key, target }).map_err(Into::into))
    }
}
