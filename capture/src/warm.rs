//! A browser that stays up between commands.
//!
//! Any user of a machine can reach a TCP port, and WebDriver offers nothing else. So the warm browser
//! has no chromedriver and no port: its keeper holds Chromium's DevTools pipe, and takes jobs on a Unix
//! socket in a folder that only its owner can enter.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::PathBuf;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use observer_engine::model::observation::{NetworkPolicy, Viewport};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{UnixListener, UnixStream};
use tokio::time::{Instant, sleep_until, timeout};

use crate::chromium::Chromium;
use crate::job::{Goal, Reached};
use crate::process::short_temporary_folder;
use crate::sources::{self, find_leads};
use crate::{Job, Lead, Programs, Result, pipe, runtime_failure};

const SOCKET: &str = "browser.sock";
/// How long a command has to finish its own work before the next tab is opened beside it.
const BREATHER: Duration = Duration::from_millis(150);

/// What a keeper says of itself and its browser.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub pid: u32,
    pub browser_version: String,
    pub programs: Programs,
    /// How long it waits for a job before it stops by itself.
    pub idle_seconds: u64,
    /// The version of frontend-observer that keeps it.
    pub keeper: String,
}

impl Status {
    /// Whether it gives the evidence that a new browser would.
    pub fn suits(&self, programs: &Programs) -> bool {
        self.programs == *programs && self.keeper == env!("CARGO_PKG_VERSION")
    }
}

#[derive(Serialize, Deserialize)]
enum Question {
    Status,
    Stop,
    Visit(Box<Job>, Goal),
}

/// The owner's folder. One that someone else made or can enter is never used.
fn folder(create: bool) -> io::Result<PathBuf> {
    let owner = rustix::process::geteuid().as_raw();
    let base = std::env::var_os("XDG_RUNTIME_DIR")
        .map(PathBuf::from)
        .filter(|base| base.is_dir())
        .unwrap_or_else(short_temporary_folder);
    let path = base.join(format!("frontend-observer.{owner}"));
    if create {
        DirBuilder::new().recursive(true).mode(0o700).create(&path)?;
    }
    let metadata = fs::symlink_metadata(&path)?;
    if metadata.is_dir() && metadata.uid() == owner && metadata.mode() & 0o077 == 0 {
        Ok(path)
    } else {
        Err(io::Error::other(format!("{} is not a private folder of yours; remove it", path.display())))
    }
}

/// Each message is one line of JSON.
struct Channel(BufReader<UnixStream>);

impl Channel {
    async fn open() -> io::Result<Self> {
        Ok(Self::over(UnixStream::connect(folder(false)?.join(SOCKET)).await?))
    }

    fn over(stream: UnixStream) -> Self {
        Self(BufReader::with_capacity(1 << 16, stream))
    }

    async fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        self.0.write_all((serde_json::to_string(message)? + "\n").as_bytes()).await
    }

    async fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let mut line = Vec::new();
        self.0.read_until(b'\n', &mut line).await?;
        Ok(serde_json::from_slice(&line)?)
    }

    async fn ask<T: DeserializeOwned>(&mut self, question: &impl Serialize) -> io::Result<T> {
        self.send(question).await?;
        self.receive().await
    }
}

async fn ask<T: DeserializeOwned>(question: &Question) -> io::Result<T> {
    Channel::open().await?.ask(question).await
}

/// Nothing, if no keeper answers within five seconds.
pub async fn status() -> Option<Status> {
    timeout(Duration::from_secs(5), ask(&Question::Status)).await.ok()?.ok()
}

/// Returns once the browser is gone, and says whether there was one.
pub async fn stop() -> bool {
    matches!(timeout(Duration::from_secs(10), ask::<()>(&Question::Stop)).await, Ok(Ok(())))
}

pub(crate) struct Client;

impl Client {
    pub async fn find(programs: &Programs) -> Option<Self> {
        status().await?.suits(programs).then_some(Self)
    }

    pub async fn visit(&self, job: Job, goal: Goal) -> Result<(Reached, Page)> {
        let gone = |_| runtime_failure(crate::cdp::GONE);
        let mut channel = Channel::open().await.map_err(gone)?;
        let reached: Result<Reached> = channel.ask(&Question::Visit(job.into(), goal)).await.map_err(gone)?;
        Ok((reached?, Page(channel)))
    }
}

/// The keeper leaves a page open until it has answered one more question about it, or the channel closes.
pub(crate) struct Page(Channel);

impl Page {
    pub async fn leads(mut self, questions: &[sources::Question]) -> io::Result<Vec<Vec<Lead>>> {
        self.0.ask(&questions).await
    }
}

/// Keeps a browser until it is stopped, crashes, or has had no job for `idle`. Calls `ready` once it takes jobs.
pub async fn keep(idle: Duration, ready: impl FnOnce()) -> Result<()> {
    let failed = |error: io::Error| runtime_failure(format!("the warm browser did not start: {error}"));
    let programs = Programs::find()?;
    let socket = Socket::claim().map_err(failed)?;
    let (chromium, process) = pipe::start(&programs).await?;
    let (browser_version, keeper) = (chromium.identity.version.clone(), env!("CARGO_PKG_VERSION").into());
    let status = Status { pid: std::process::id(), browser_version, programs, idle_seconds: idle.as_secs(), keeper };
    chromium.prepare_for(&NetworkPolicy::default(), Viewport::default());
    ready();

    let (mut answers, mut last_job) = (FuturesUnordered::new(), Instant::now());
    let stopper = loop {
        tokio::select! {
            Ok((stream, _)) = socket.listener.accept() => answers.push(answer(stream, &chromium, &status)),
            Some(done) = answers.next() => match done {
                Ok(Done::Stop(channel)) => break Some(channel),
                Ok(Done::Job(policy, viewport)) => {
                    last_job = Instant::now();
                    if answers.is_empty() {
                        chromium.prepare_for(&policy, viewport);
                    }
                }
                Ok(Done::Nothing) | Err(_) => {}
            },
            () = sleep_until(last_job + idle), if answers.is_empty() => break None,
            () = chromium.connection.ended() => break None,
        }
    };
    drop((answers, process, socket));
    if let Some(mut channel) = stopper {
        let _ = channel.send(&()).await; // Whoever asked may not have waited.
    }
    Ok(())
}

enum Done {
    Nothing,
    Job(NetworkPolicy, Viewport),
    Stop(Channel),
}

async fn answer(stream: UnixStream, chromium: &Chromium, status: &Status) -> io::Result<Done> {
    if stream.peer_cred()?.uid() != rustix::process::geteuid().as_raw() {
        return Ok(Done::Nothing);
    }
    let mut channel = Channel::over(stream);
    let (job, goal) = match channel.receive().await? {
        Question::Stop => return Ok(Done::Stop(channel)),
        Question::Status => return channel.send(status).await.map(|()| Done::Nothing),
        Question::Visit(job, goal) => (job, goal),
    };
    let done = Done::Job(job.policy.clone(), job.scene.viewport);
    let visited = tokio::select! {
        visited = chromium.visit(*job, goal) => visited,
        // The command was interrupted. Dropping the visit closes its page.
        _ = channel.0.read_u8() => return Ok(done),
    };
    channel.send(&visited.as_ref().map(|(reached, _)| reached)).await?;
    if let Ok((_, mut tab)) = visited
        && let Ok(questions) = channel.receive::<Vec<sources::Question>>().await
    {
        channel.send(&find_leads(tab.for_the_last_time(), &questions).await).await?;
    }
    tokio::time::sleep(BREATHER).await;
    Ok(done)
}

struct Socket {
    listener: UnixListener,
    folder: PathBuf,
    _only_keeper: File,
}

impl Socket {
    fn claim() -> io::Result<Self> {
        let folder = folder(true)?;
        let lock = File::open(&folder)?;
        lock.try_lock().map_err(|_| io::Error::other("another one is running; run `browser stop` first"))?;
        let _ = fs::remove_file(folder.join(SOCKET)); // A keeper that was killed leaves it behind.
        Ok(Self { listener: UnixListener::bind(folder.join(SOCKET))?, folder, _only_keeper: lock })
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.folder.join(SOCKET)).and_then(|()| fs::remove_dir(&self.folder));
    }
}
