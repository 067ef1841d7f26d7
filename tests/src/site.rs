//! A web server on loopback whose pages a test can change, delay and break.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// With the query.
    pub target: String,
    /// By lower-case name.
    pub headers: HashMap<String, String>,
    pub body: String,
}

#[derive(Clone, Default)]
pub struct Reply {
    status: Option<u16>,
    headers: Vec<(String, String)>,
    body: Vec<u8>,
    delay: Duration,
    stays_open: bool,
}

impl Reply {
    pub fn new(body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..Self::default() }
    }

    pub fn redirect(location: &str) -> Self {
        Self::default().status(302).header("Location", location)
    }

    pub fn status(self, status: u16) -> Self {
        Self { status: Some(status), ..self }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    pub fn after_ms(self, delay: u64) -> Self {
        Self { delay: Duration::from_millis(delay), ..self }
    }

    /// Sends no length, and never ends the response.
    pub fn staying_open(self) -> Self {
        Self { stays_open: true, ..self }
    }
}

type Handler = Arc<dyn Fn(&Request) -> Reply + Send + Sync>;

#[derive(Default)]
struct Shared {
    routes: Mutex<HashMap<String, Handler>>,
    folder: Option<PathBuf>,
    requests: Mutex<Vec<Request>>,
    connections: AtomicUsize,
}

/// It answers until the tests end, even if it is dropped before.
#[derive(Clone)]
pub struct Site {
    pub port: u16,
    shared: Arc<Shared>,
}

impl Site {
    /// A site whose only page is `/`.
    pub fn with_page(html: &str) -> Self {
        let site = Self::serving(Shared::default());
        site.page(html);
        site
    }

    /// Serves the files of a folder, wherever no route is set.
    pub fn of_folder(folder: &Path) -> Self {
        Self::serving(Shared { folder: Some(folder.into()), ..Shared::default() })
    }

    fn serving(shared: Shared) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Self { port: listener.local_addr().unwrap().port(), shared: Arc::new(shared) };
        let shared = site.shared.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = shared.clone();
                shared.connections.fetch_add(1, Ordering::SeqCst);
                thread::spawn(move || shared.answer(stream));
            }
        });
        site
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// Replaces `/` with a standards-mode page.
    pub fn page(&self, html: &str) -> &Self {
        self.route("/", Reply::new(format!("<!doctype html><meta charset=utf-8>{html}")))
    }

    pub fn route(&self, path: &str, reply: Reply) -> &Self {
        self.handle(path, move |_| reply.clone())
    }

    pub fn handle(&self, path: &str, handler: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> &Self {
        self.shared.routes.lock().unwrap().insert(path.into(), Arc::new(handler));
        self
    }

    /// The requests so far whose target starts with `prefix`.
    pub fn requests(&self, prefix: &str) -> Vec<Request> {
        self.shared
            .requests
            .lock()
            .unwrap()
            .iter()
            .filter(|request| request.target.starts_with(prefix))
            .cloned()
            .collect()
    }

    pub fn connections(&self) -> usize {
        self.shared.connections.load(Ordering::SeqCst)
    }
}

impl Shared {
    fn answer(&self, mut stream: TcpStream) -> io::Result<()> {
        let Some(request) = read_request(&stream)? else { return Ok(()) };
        self.requests.lock().unwrap().push(request.clone());
        let path = request.target.split('?').next().unwrap_or_default();
        let handler = self.routes.lock().unwrap().get(path).cloned();
        let file =
            || std::fs::read(self.folder.as_ref()?.join(if path == "/" { "index.html" } else { &path[1..] })).ok();
        let mut reply = handler
            .map(|handler| handler(&request))
            .or_else(|| file().map(Reply::new))
            .unwrap_or(Reply::new("not found").status(404));
        thread::sleep(reply.delay);
        for (name, value) in
            [("Content-Type", media_type(path)), ("Cache-Control", "no-store"), ("Connection", "close")]
        {
            if !reply.headers.iter().any(|(given, _)| given == name) {
                reply = reply.header(name, value);
            }
        }
        let length = (!reply.stays_open).then(|| ("Content-Length".into(), reply.body.len().to_string()));
        let headers: String =
            reply.headers.into_iter().chain(length).map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        stream.write_all(
            &[format!("HTTP/1.1 {} Reply\r\n{headers}\r\n", reply.status.unwrap_or(200)).as_bytes(), &reply.body]
                .concat(),
        )?;
        if reply.stays_open {
            io::copy(&mut stream, &mut io::sink())?;
        }
        Ok(())
    }
}

fn read_request(stream: &TcpStream) -> io::Result<Option<Request>> {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let Some(target) = head.first().and_then(|line| line.split(' ').nth(1)) else { return Ok(None) };
    let headers: HashMap<_, String> = head
        .iter()
        .filter_map(|line| line.split_once(": "))
        .map(|(name, value)| (name.to_lowercase(), value.into()))
        .collect();
    let mut body = String::new();
    reader
        .take(headers.get("content-length").and_then(|length| length.parse().ok()).unwrap_or(0))
        .read_to_string(&mut body)?;
    Ok(Some(Request { target: target.into(), headers, body }))
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next().unwrap_or_default() {
        "css" => "text/css",
        "js" => "text/javascript",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "xml" => "application/xml",
        _ => "text/html; charset=utf-8",
    }
}
