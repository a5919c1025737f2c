//! The ceiling: actix-web and the store, with no rules. A request says how many bytes to store and to return.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use actix_web::rt::System;
use actix_web::{App, HttpRequest, HttpServer, web};
use serde_json::value::RawValue;
use umpire_store::{Commit, Entry, Head, Salt, Store};

/// Has the benchmark's own binary serve, in a process of its own as the service is.
pub const ARGUMENT: &str = "be-the-ceiling";
/// What the store adds to each entry's body: its salt, hash and length.
const ENTRY_OVERHEAD: usize = 56;

pub struct Ceiling {
    process: Child,
    pub base: String,
    _data: tempfile::TempDir,
}

impl Ceiling {
    pub fn start() -> Self {
        let (data, mut command) =
            (tempfile::tempdir().unwrap(), Command::new(std::env::current_exe().unwrap()));
        let mut process = command.arg(ARGUMENT).current_dir(&data).stdout(Stdio::piped()).spawn().unwrap();
        let base = BufReader::new(process.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { process, base, _data: data }
    }
}

impl Drop for Ceiling {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// The header that asks for as many bytes as these bodies, this summary and this reply take.
pub fn header(bodies: &[String], summary: usize, reply: usize) -> String {
    let stored = bodies.iter().map(|body| body.len() + ENTRY_OVERHEAD).sum::<usize>() - ENTRY_OVERHEAD;
    format!("Bytes: {stored} {summary} {reply}\r\n")
}

struct State {
    store: Store,
    heads: Mutex<HashMap<String, Head>>,
}

pub fn serve() {
    let state =
        web::Data::new(State { store: Store::open("data".as_ref()).unwrap(), heads: Mutex::default() });
    let app =
        move || App::new().app_data(state.clone()).route("/v1/games/{id}/commands", web::post().to(append));
    System::new().block_on(async {
        let server = HttpServer::new(app).tcp_nodelay(true).bind("127.0.0.1:0").unwrap();
        println!("http://{}", server.addrs()[0]);
        server.run().await.unwrap();
    });
}

async fn append(
    state: web::Data<State>,
    id: web::Path<String>,
    request: HttpRequest,
    _: web::Bytes,
) -> Vec<u8> {
    let sizes = request.headers().get("bytes").unwrap().to_str().unwrap().split(' ');
    let [stored, summary, reply] = sizes.map(|size| size.parse().unwrap()).collect::<Vec<usize>>()[..] else {
        panic!("three sizes");
    };
    let head = state.heads.lock().unwrap().get(&*id).copied().unwrap_or(Head::EMPTY);
    let body = RawValue::from_string(format!("\"{}\"", "x".repeat(stored - 2))).unwrap();
    let entry = Entry::link(head, body, Salt::random());
    let head = entry.head();
    state.store.append(&id, Commit::new(vec![entry], b"[]".to_vec()), vec![b'x'; summary]).await.unwrap();
    state.heads.lock().unwrap().insert(id.into_inner(), head);
    vec![b'x'; reply]
}
