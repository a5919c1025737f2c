//! The viewer: the files of `api/web`, which are a client of the public API like any other.

use actix_web::http::header;
use actix_web::{HttpRequest, HttpResponse, guard, web};
use include_dir::{Dir, include_dir};

use super::{Reply, no_such_path};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web");

/// Only its own files and this service. Trusted types stop any text from being parsed as markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

pub(super) fn routes(config: &mut web::ServiceConfig) {
    for path in ["/", "/viewer/{file:.+}"] {
        config.route(path, web::route().guard(guard::Any(guard::Get()).or(guard::Head())).to(file));
    }
}

async fn file(request: HttpRequest) -> Reply {
    let name = request.match_info().get("file").unwrap_or("index.html");
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let Some(file) = FILES.get_file(name) else { return no_such_path(request).await };
    Ok(HttpResponse::Ok()
        .content_type(media_type)
        .insert_header((header::CONTENT_SECURITY_POLICY, POLICY))
        .insert_header((header::REFERRER_POLICY, "no-referrer"))
        .body(file.contents()))
}
