//! Sockets, streams and workers. They stay open whether or not the page still expects something of them.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

/// How long the first answer is awaited, if the page does not show that it is waiting.
const PATIENCE: Duration = Duration::from_secs(2);
/// A page that keeps sending is keeping its channel alive, and is not asking for anything.
const MOST_QUESTIONS: u32 = 3;
/// The paths and protocols through which dev servers tell a page of edits.
const DEV_TOOLS: [&str; 9] = [
    "hmr",
    "vite-",
    "webpack",
    "livereload",
    "live-reload",
    "ng-cli-ws",
    "sockjs-node",
    "browser-sync",
    "storybook-server-channel",
];

#[derive(Default)]
pub(crate) struct Channels {
    open: HashMap<String, Channel>,
    /// The ids of all that the page has had, apart from those of dev tools.
    ever: HashSet<String>,
}

struct Channel {
    address: String,
    is_worker: bool,
    /// When it was opened, or last asked for something.
    since: Instant,
    questions: u32,
}

impl Channels {
    pub fn opened(&mut self, id: &str, address: &str, is_worker: bool) {
        if !is_dev_tool(address) {
            self.ever.insert(id.into());
            self.open
                .insert(id.into(), Channel { address: address.into(), is_worker, since: Instant::now(), questions: 0 });
        }
    }

    pub fn speaks(&mut self, id: &str, protocol: &str) {
        if is_dev_tool(protocol) {
            self.forget(id);
        }
    }

    /// The dev server of webpack has no name of its own, and is known by its greeting.
    pub fn heard(&mut self, id: &str, message: &str) {
        if [r#"{"type":"hot""#, r#"{"type":"liveReload""#, r#"{"type":"hash""#].iter().any(|it| message.starts_with(it))
        {
            self.forget(id);
        }
    }

    fn forget(&mut self, id: &str) {
        self.closed(id);
        self.ever.remove(id);
    }

    pub fn were_any(&self) -> bool {
        !self.ever.is_empty()
    }

    pub fn closed(&mut self, id: &str) {
        self.open.remove(id);
    }

    /// A service worker outlives its page.
    pub fn page_was_left(&mut self) {
        self.open.retain(|_, channel| channel.is_worker);
    }

    pub fn was_asked(&mut self, id: &str) {
        self.open.get_mut(id).into_iter().for_each(Channel::was_asked);
    }

    pub fn workers_were_asked(&mut self) {
        self.open.values_mut().filter(|channel| channel.is_worker).for_each(Channel::was_asked);
    }

    /// After a step, what the page sends is a question again.
    pub fn expect_questions(&mut self) {
        self.open.values_mut().for_each(|channel| channel.questions = 0);
    }

    /// The address of one that the page may still be waiting for.
    pub fn awaited(&self, page_looks_busy: bool) -> Option<&str> {
        let awaited = self.open.values().filter(|channel| page_looks_busy || channel.since.elapsed() < PATIENCE);
        awaited.map(|channel| channel.address.as_str()).min()
    }
}

impl Channel {
    fn was_asked(&mut self) {
        self.questions += 1;
        if self.questions <= MOST_QUESTIONS {
            self.since = Instant::now();
        }
    }
}

fn is_dev_tool(name: &str) -> bool {
    DEV_TOOLS.iter().any(|sign| name.contains(sign))
}
