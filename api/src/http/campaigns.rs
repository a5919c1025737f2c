//! The handlers that only campaigns have. They share the rest with games.

use actix_web::HttpRequest;
use umpire_openapi::request::CreateCampaign;

use super::extract::{Creator, Json, parameter};
use super::games::{Bare, created, ok};
use super::{Reply, Umpire};
use crate::service::{Kind, Repeatable, Visit};

pub(super) async fn create(
    umpire: Umpire,
    _: Creator,
    _: Bare,
    repeat: Repeatable,
    body: Json<CreateCampaign>,
) -> Reply {
    created(Kind::Campaign, umpire.create(Kind::Campaign, body.0.into(), repeat).await?)
}

pub(super) async fn standings(umpire: Umpire, visit: Visit, _: Bare) -> Reply {
    ok(umpire.standings(visit).await)
}

pub(super) async fn service_record(umpire: Umpire, request: HttpRequest, visit: Visit, _: Bare) -> Reply {
    ok(umpire.service_record(visit, parameter(&request, "unit")?).await)
}
