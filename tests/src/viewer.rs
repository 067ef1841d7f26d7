//! A running `view`, and plain HTTP to it.

use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::Workspace;

pub struct Viewer {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    pub origin: String,
    token: String,
}

pub struct Answer {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: Vec<u8>,
}

impl Answer {
    #[track_caller]
    pub fn is(self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", String::from_utf8_lossy(&self.body));
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    /// Asserts that it is a refusal with this status, and gives the error's code.
    #[track_caller]
    pub fn refusal(self, status: u16) -> String {
        self.is(status)["code"].as_str().expect("a refusal has a code").into()
    }
}

impl Viewer {
    /// Its plain requests are signed in.
    pub fn start(workspace: &Workspace, flags: &str) -> Self {
        let mut viewer = Self::opening(workspace, &format!("--no-open {flags}"));
        let code = json!({ "code": viewer.invitation().split_once("#code=").unwrap().1 });
        viewer.token = viewer.post("authoring/session", code).is(200)["token"].as_str().unwrap().into();
        viewer
    }

    pub fn opening(workspace: &Workspace, flags: &str) -> Self {
        let port = if flags.contains("--port") { "" } else { "--port 0" };
        let mut command = workspace.command_line(&format!("view {port} {flags}"));
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::inherit()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut viewer = Self { child, lines, origin: String::new(), token: String::new() };
        viewer.origin = viewer.printed("Viewer: ");
        viewer.printed("Press Ctrl-C");
        viewer
    }

    fn printed(&mut self, label: &str) -> String {
        let found =
            self.lines.by_ref().map_while(Result::ok).find_map(|line| line.strip_prefix(label).map(String::from));
        found.unwrap_or_else(|| panic!("the viewer ended without printing {label:?}"))
    }

    /// Presses Enter in its terminal.
    pub fn invitation(&mut self) -> String {
        self.child.stdin.as_mut().unwrap().write_all(b"\n").unwrap();
        self.printed("Sign in: ")
    }

    /// Ends its input, and gives the link that it prints once `used` has been used.
    pub fn invitation_without_input(&mut self, used: &str) -> String {
        drop(self.child.stdin.take());
        self.post("authoring/session", json!({ "code": used.split_once("#code=").unwrap().1 })).is(200);
        self.printed("Sign in: ")
    }

    /// A request as the viewer's page would make it, but for `headers`. An empty value leaves one out.
    pub fn send(&self, line: &str, headers: &[(&str, &str)], body: &[u8]) -> Answer {
        let (host, length) = (self.origin.trim_start_matches("http://"), body.len().to_string());
        let usual = [
            ("host", host),
            ("origin", &self.origin),
            ("x-frontend-observer-authoring-token", &self.token),
            ("content-type", "application/json"),
            ("content-length", &length),
            ("connection", "close"),
        ];
        let kept = usual.iter().filter(|(name, _)| headers.iter().all(|(other, _)| name != other));
        let head: String = kept
            .chain(headers)
            .filter(|(_, value)| !value.is_empty())
            .map(|(name, value)| format!("{name}: {value}\r\n"))
            .collect();
        let (mut stream, mut answer) = (TcpStream::connect(host).unwrap(), Vec::new());
        // A refusal may close the connection before the body has gone.
        stream.write_all(&[format!("{line} HTTP/1.1\r\n{head}\r\n").as_bytes(), body].concat()).ok();
        stream.read_to_end(&mut answer).ok();
        let end = answer.windows(4).position(|it| it == b"\r\n\r\n").expect("an answer");
        let head = String::from_utf8_lossy(&answer[..end]).to_lowercase();
        Answer { status: head[9..12].parse().unwrap(), head, body: answer[end + 4..].into() }
    }

    pub fn get(&self, route: &str) -> Answer {
        self.send(&format!("GET /api/{route}"), &[], b"")
    }

    pub fn post(&self, route: &str, body: Value) -> Answer {
        self.send(&format!("POST /api/{route}"), &[], body.to_string().as_bytes())
    }

    /// The handle of the newest artifact of a family.
    pub fn newest(&self, family: &str) -> String {
        self.get(&format!("index?family={family}")).is(200)["records"][0]["handle"].as_str().unwrap().into()
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        std::process::Command::new("sh").args(["-c", &format!("kill {}", self.child.id())]).status().ok();
        self.child.wait().ok();
    }
}
