//! The contract, and a browser for it that needs no network.

use std::sync::LazyLock;

use actix_web::{HttpResponse, mime, web};
use utoipa_swagger_ui::{Config, SwaggerUi};

/// Without the white space of the committed file.
static CONTRACT: LazyLock<String> = LazyLock::new(|| umpire_openapi::contract().to_string());

pub(super) fn routes(config: &mut web::ServiceConfig) {
    let contract =
        || async { HttpResponse::Ok().content_type(mime::APPLICATION_JSON).body(CONTRACT.as_str()) };
    // Without `none`, the page would send the contract's address to an outside validator.
    let browser =
        Config::new(["/openapi.json"]).validator_url("none").use_base_layout().default_models_expand_depth(0);
    config
        .route("/openapi.json", web::get().to(contract))
        .service(web::redirect("/docs", "/docs/"))
        .service(SwaggerUi::new("/docs/{_:.*}").config(browser));
}
