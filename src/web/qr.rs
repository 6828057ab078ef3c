//! The QR code on the projector.

use std::sync::Arc;

use axum::Router;
use axum::extract::Query;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;
use qrcode::QrCode;
use qrcode::render::svg;
use serde::Deserialize;

use super::site::Site;
use crate::model::{Refusal, RefusalCode};

/// Anyone can ask, and the work grows with the length.
const LONGEST_URL: usize = 200;

/// Behind a proxy, only the browser knows the site's address.
#[derive(Deserialize)]
struct Address {
    url: String,
}

pub fn routes() -> Router<Arc<Site>> {
    Router::new().route("/qr.svg", get(draw))
}

async fn draw(Query(Address { url }): Query<Address>) -> Result<impl IntoResponse, Refusal> {
    let too_long = || {
        RefusalCode::BadArgument
            .because(format!("An address can have at most {LONGEST_URL} bytes."))
    };
    if url.len() > LONGEST_URL {
        return Err(too_long());
    }
    let picture = QrCode::new(url).map_err(|_| too_long())?.render::<svg::Color>().build();
    Ok(([(header::CONTENT_TYPE, "image/svg+xml")], picture))
}
