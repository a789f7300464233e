//! The server's addresses. `page/api.js` is their other side.

use crate::basis::Basis;
use crate::edit::Edit;
use crate::game::Sender;
use crate::guard::{self, Guard};
use crate::rejection::Rejection;
use crate::session::Session;
use crate::{details, fixes, page, preview, snapshot, text_editor};
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router, middleware};
use gptags_project::Decoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::sync::Arc;
use std::time::Duration;

const MOST_REQUEST_BYTES: usize = 1 << 20;
const MOST_GAME_BYTES: usize = 256 << 20;
/// A page that waits for a change is answered after this long anyway, so that it can tell a server that hangs.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

type Shared = State<Arc<Session>>;

pub(crate) fn router(session: Arc<Session>, guard: Arc<Guard>) -> Router {
    let api = Router::new()
        .route("/project", get(project))
        .route("/wait", get(wait))
        .route("/details", answer(|session, name: String| details::of_tag(&session.state().workspace, &name)))
        .route("/usages", answer(|session, name: String| Ok(details::usages(&session.state().workspace, &name))))
        .route("/source-problems", answer(source_problems))
        .route("/fixes", answer(|session, place: String| Ok(fixes::titles(&session.state().workspace, &place))))
        .route("/unused", answer(unused))
        .route("/changes", answer(|session, ()| details::changes(&session.state().workspace)))
        .route("/name-of", answer(name_of))
        .route("/open", answer(open))
        .route("/complete", answer(|session, caret| Ok(details::completions(&session.state().workspace, caret))))
        .route("/try", answer(Session::try_rule))
        .route("/game/view", answer(|session, question| session.games.view(&question, &session.state().workspace)))
        .route("/game/act", answer(|session, act| session.games.act(act)))
        .route("/game/open-effect", answer(open_effect))
        .route("/game/frames", post(frames).layer(DefaultBodyLimit::max(MOST_GAME_BYTES)))
        .route("/game/recording/{name}", post(recording).layer(DefaultBodyLimit::max(MOST_GAME_BYTES)))
        .route("/check", answer(|session, name: String| Ok(details::check_name(&session.state().workspace, &name))))
        .route("/preview", answer(preview))
        .route("/apply", answer(|session, Apply { edit, basis }| session.apply(&edit, &basis)));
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
async fn blocking<T: IntoResponse>(work: impl FnOnce() -> Result<T, Rejection> + Send + 'static) -> Response {
    tokio::task::spawn_blocking(|| work().into_response()).await.unwrap_or_else(|_| {
        (StatusCode::INTERNAL_SERVER_ERROR, "the editor met a bug; its terminal has the details").into_response()
    })
}

/// The route of a question in JSON.
fn answer<Q, A>(work: fn(&Session, Q) -> Result<A, Rejection>) -> MethodRouter<Arc<Session>>
where
    Q: DeserializeOwned + Send + 'static,
    A: Serialize + 'static,
{
    post(move |State(session): Shared, Json(question): Json<Q>| blocking(move || work(&session, question).map(Json)))
}

#[derive(Deserialize)]
struct After {
    after: u64,
}

#[derive(Deserialize)]
struct Show {
    edit: Edit,
    /// With all of each long list.
    whole: bool,
}

#[derive(Deserialize)]
struct Apply {
    edit: Edit,
    basis: Basis,
}

async fn project(State(session): Shared) -> Response {
    blocking(move || Ok(Json(snapshot::project(&session.state())))).await
}

async fn wait(State(session): Shared, Query(After { after }): Query<After>) -> Json<u64> {
    let _ = tokio::time::timeout(LONGEST_WAIT, session.changed_after(after)).await;
    Json(session.revision())
}

async fn frames(State(session): Shared, Query(sender): Query<Sender>, bytes: Bytes) -> Response {
    blocking(move || Ok(session.games.hear(sender, &bytes))).await
}

async fn recording(State(session): Shared, Path((_, name)): Path<(String, String)>, bytes: Bytes) -> Response {
    let refused = |why| Rejection::new(format!("that file cannot be opened: {why}"));
    blocking(move || session.games.open(&name, &bytes).map(Json).map_err(refused)).await
}

fn open_effect(session: &Session, name: String) -> Result<(), Rejection> {
    session.refresh()?;
    let place = session.state().workspace.place_of_effect(&name);
    open(session, place.ok_or_else(|| Rejection::new(format!("no file of effects in this project defines `{name}`")))?)
}

fn source_problems(session: &Session, afresh: bool) -> Result<Value, Rejection> {
    if afresh {
        session.refresh()?;
    }
    let workspace = &session.state().workspace;
    Ok(snapshot::problems(workspace, workspace.source_problems(&[])))
}

fn unused(session: &Session, (): ()) -> Result<Vec<String>, Rejection> {
    session.refresh()?;
    Ok(session.state().workspace.unused().iter().map(|tag| tag.name.to_owned()).collect())
}

fn name_of(session: &Session, id: String) -> Result<Option<String>, Rejection> {
    let workspace = &session.state().workspace;
    Ok(Decoder::id(&id).and_then(|id| Decoder::new(workspace).name(id)).map(str::to_owned))
}

fn open(session: &Session, (path, line): (String, usize)) -> Result<(), Rejection> {
    text_editor::open(&session.state().workspace, &path, line)
}

fn preview(session: &Session, Show { edit, whole }: Show) -> Result<Value, Rejection> {
    session.refresh()?;
    preview::preview(&session.state(), &edit, whole)
}
