//! Handing in a program, and reading what came of it.

use std::sync::Arc;

use axum::extract::multipart::{MultipartError, MultipartRejection};
use axum::extract::{DefaultBodyLimit, Multipart, Path, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::api::Asker;
use super::site::Site;
use crate::model::{Refusal, RefusalCode, SubmissionId};
use crate::protocol::submissions::{HandIn, SubmissionDetail};
use crate::protocol::table::Permission;
use crate::server::marking;
use crate::server::queries::submissions;

/// Room for a zip of a whole IDE project, with its builds.
const MOST_MEGABYTES: u32 = 100;
const MOST_FILES: usize = 5000;
/// Of all the uploads that are in memory at once. Further ones wait for room.
pub const MOST_BYTES_IN_HAND: usize = 500 << 20;

pub fn routes() -> Router<Arc<Site>> {
    Router::new()
        .route("/api/submissions/{lab}/{exercise}", get(overview).post(upload))
        .route("/api/submission/{id}", get(detail))
        .layer(DefaultBodyLimit::max((MOST_MEGABYTES as usize) << 20))
}

#[derive(Deserialize)]
struct Whose {
    /// A student, as staff commands name one. Others only ever get their own.
    of: Option<String>,
}

async fn overview(
    asker: Asker,
    Path((lab, exercise)): Path<(String, String)>,
    Query(Whose { of }): Query<Whose>,
) -> Result<Json<HandIn>, Refusal> {
    asker.needs(Permission::Class)?;
    submissions::hand_in(&asker.server, &asker.me, (&lab, &exercise), of.as_deref()).await.map(Json)
}

async fn detail(
    asker: Asker,
    Path(id): Path<SubmissionId>,
) -> Result<Json<SubmissionDetail>, Refusal> {
    asker.needs(Permission::Class)?;
    submissions::detail(&asker.server, &asker.me, Some(id)).await.map(Json)
}

async fn upload(
    State(site): State<Arc<Site>>,
    asker: Asker,
    Path((lab, exercise)): Path<(String, String)>,
    headers: HeaderMap,
    form: Result<Multipart, MultipartRejection>,
) -> Result<Json<Value>, Refusal> {
    asker.needs(Permission::Class)?;
    let Asker { server, me } = asker;
    let stated =
        headers.get(header::CONTENT_LENGTH).and_then(|it| it.to_str().ok()?.parse::<u64>().ok());
    let most = MOST_MEGABYTES << 20;
    let bytes = u32::try_from(stated.unwrap_or(most.into())).ok().filter(|it| *it <= most);
    let (bytes, form) = (bytes.ok_or_else(too_large)?, form.map_err(|_| no_files())?);

    // One student with many connections must not take all the room.
    let _turn = site.uploading.begin(me.owner)?;
    let asked = server.now();
    let _room = site.upload_room.acquire_many(bytes).await;
    let waited = server.now().instant - asked.instant;
    let files = read_files(form).await?;
    // The wait for room was ours, so it does not make anyone late.
    let arrived = server.now().time - waited;

    let (submission, is_repeat) =
        marking::hand_in(&server, &me, (&lab, &exercise), files, arrived).await?;
    let start = if is_repeat {
        "You have handed in the same files before."
    } else {
        "Your files are stored."
    };
    let text = format!("{start} {submission}");
    Ok(Json(json!({ "text": text, "submission": submission, "is_repeat": is_repeat })))
}

/// Each file's name and content.
async fn read_files(mut form: Multipart) -> Result<Vec<(String, Vec<u8>)>, Refusal> {
    let refuse = |error: MultipartError| match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => too_large(),
        _ => RefusalCode::BadArgument.because("The upload broke off, so nothing was handed in."),
    };
    let mut files = Vec::new();
    while let Some(field) = form.next_field().await.map_err(refuse)? {
        // Passing over a field would mark a program without one of its files.
        let name =
            field.file_name().filter(|_| field.name() == Some("file")).ok_or_else(no_files)?;
        files.push((name.to_owned(), field.bytes().await.map_err(refuse)?.into()));
        if files.len() > MOST_FILES {
            return Err(too_large());
        }
    }
    if files.is_empty() { Err(no_files()) } else { Ok(files) }
}

fn too_large() -> Refusal {
    RefusalCode::BadArgument.because(format!(
        "An upload can have {MOST_MEGABYTES} MB and {MOST_FILES} files, so nothing was handed in. \
         Send only your source files."
    ))
}

fn no_files() -> Refusal {
    RefusalCode::BadArgument.because(
        "Nothing was handed in. Send each file in a form field named file. With curl that is \
         -F file=@main.cpp, and the @ matters.",
    )
}
