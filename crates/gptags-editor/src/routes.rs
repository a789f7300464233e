//! The server's addresses. `page/api.js` is their other side.

use crate::basis::Basis;
use crate::changes::Changes;
use crate::completion::{Caret, Completions};
use crate::details::{Details, NameCheck, Usages};
use crate::edit::Edit;
use crate::guard::{self, Guard};
use crate::preview::Preview;
use crate::refusal::Refusal;
use crate::session::Session;
use crate::snapshot::{Problems, Snapshot};
use crate::{fixes, page, text_editor, trial};
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use gptags_project::Decoder;
use serde::Deserialize;
use std::sync::Arc;
use std::time::Duration;

const MOST_REQUEST_BYTES: usize = 1 << 20;
/// A page that waits for a change is answered after this long anyway, so that it can tell a server that hangs.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

type Shared = State<Arc<Session>>;

pub(crate) fn router(session: Arc<Session>, guard: Arc<Guard>) -> Router {
    let api = Router::new()
        .route("/project", get(project))
        .route("/wait", get(wait))
        .route("/details", post(details))
        .route("/usages", post(usages))
        .route("/source-problems", post(source_problems))
        .route("/fixes", post(fixes))
        .route("/unused", post(unused))
        .route("/changes", post(changes))
        .route("/name-of", post(name_of))
        .route("/open", post(open))
        .route("/complete", post(complete))
        .route("/try", post(try_rule))
        .route("/check", post(check))
        .route("/preview", post(preview))
        .route("/preview-revert", post(preview_revert))
        .route("/apply", post(apply))
        .route("/revert", post(revert));
    // The guard alone compares the token, in constant time; here the first segment is only skipped.
    Router::new()
        .route("/{token}/", get(async || page::file("index.html")))
        .route("/{token}/{file}", get(async |Path((_, file)): Path<(String, String)>| page::file(&file)))
        .nest("/{token}/api", api)
        .fallback(async || page::file(""))
        .layer(DefaultBodyLimit::max(MOST_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(guard, guard::protect))
        .with_state(session)
}

/// Does work that reads files or takes time, off the thread that serves. It runs to its end even if the page leaves.
async fn blocking<T: IntoResponse>(work: impl FnOnce() -> Result<T, Refusal> + Send + 'static) -> Response {
    tokio::task::spawn_blocking(|| work().into_response()).await.unwrap_or_else(|_| {
        (StatusCode::INTERNAL_SERVER_ERROR, "the editor met a bug; its terminal has the details").into_response()
    })
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

#[derive(Deserialize)]
struct Used {
    name: String,
    #[serde(default)]
    family: bool,
}

#[derive(Deserialize)]
struct Problem {
    place: String,
}

#[derive(Deserialize)]
struct Id {
    id: String,
}

#[derive(Deserialize)]
struct Line {
    path: String,
    line: usize,
}

#[derive(Deserialize)]
struct Extent {
    #[serde(default)]
    whole: bool,
}

#[derive(Deserialize)]
struct After {
    after: u64,
}

#[derive(Deserialize)]
struct Search {
    afresh: bool,
}

#[derive(Deserialize)]
struct Apply {
    edit: Edit,
    basis: Basis,
}

#[derive(Deserialize)]
struct Revert {
    step: u64,
    /// That of a preview, if the user has seen one.
    basis: Option<Basis>,
}

async fn project(State(session): Shared) -> Response {
    blocking(move || Ok(Json(Snapshot::new(&session.state())).into_response())).await
}

async fn wait(State(session): Shared, Query(After { after }): Query<After>) -> Json<u64> {
    let _ = tokio::time::timeout(LONGEST_WAIT, session.changed_after(after)).await;
    Json(session.revision())
}

async fn details(State(session): Shared, Json(Named { name }): Json<Named>) -> Response {
    blocking(move || Details::new(&session.state().workspace, &name).map(Json)).await
}

async fn usages(State(session): Shared, Json(Used { name, family }): Json<Used>) -> Response {
    blocking(move || Ok(Json(Usages::of(&session.state().workspace, &name, family)))).await
}

async fn source_problems(State(session): Shared, Json(Search { afresh }): Json<Search>) -> Response {
    blocking(move || {
        if afresh {
            session.refresh()?;
        }
        let workspace = &session.state().workspace;
        Ok(Json(Problems::new(workspace, workspace.source_problems(&[]))))
    })
    .await
}

async fn fixes(State(session): Shared, Json(Problem { place }): Json<Problem>) -> Response {
    blocking(move || Ok(Json(fixes::titles(&session.state().workspace, &place)))).await
}

async fn unused(State(session): Shared) -> Response {
    blocking(move || {
        session.refresh()?;
        Ok(Json(Vec::from_iter(session.state().workspace.unused().iter().map(|tag| tag.name))).into_response())
    })
    .await
}

async fn changes(State(session): Shared) -> Response {
    blocking(move || Ok(Json(Changes::from(session.state().workspace.uncommitted()?)))).await
}

async fn name_of(State(session): Shared, Json(Id { id }): Json<Id>) -> Response {
    blocking(move || {
        let workspace = &session.state().workspace;
        Ok(Json(Decoder::id(&id).and_then(|id| Decoder::new(workspace).name(id)).map(str::to_owned)))
    })
    .await
}

async fn open(State(session): Shared, Json(Line { path, line }): Json<Line>) -> Response {
    blocking(move || text_editor::open(&session.state().workspace, &path, line).map(Json)).await
}

async fn complete(State(session): Shared, Json(caret): Json<Caret>) -> Response {
    blocking(move || Ok(Json(Completions::new(&session.state().workspace, &caret)))).await
}

async fn try_rule(State(session): Shared, Json(request): Json<trial::Request>) -> Response {
    blocking(move || session.try_rule(request).map(Json)).await
}

async fn check(State(session): Shared, Json(Named { name }): Json<Named>) -> Response {
    blocking(move || Ok(Json(NameCheck::new(&session.state().workspace, &name)))).await
}

async fn preview(State(session): Shared, Query(Extent { whole }): Query<Extent>, Json(edit): Json<Edit>) -> Response {
    blocking(move || {
        session.refresh()?;
        Preview::of_edit(&session.state().workspace, &edit, whole).map(Json)
    })
    .await
}

async fn preview_revert(State(session): Shared, Query(extent): Query<Extent>, Json(revert): Json<Revert>) -> Response {
    blocking(move || {
        session.refresh()?;
        let (plan, _) = session.state().plan_revert(revert.step)?;
        Ok(Json(Preview::of_plan(&plan, extent.whole)))
    })
    .await
}

async fn apply(State(session): Shared, Json(Apply { edit, basis }): Json<Apply>) -> Response {
    blocking(move || session.apply(&edit, &basis).map(Json)).await
}

async fn revert(State(session): Shared, Json(Revert { step, basis }): Json<Revert>) -> Response {
    blocking(move || session.revert(step, basis.as_ref()).map(Json)).await
}
