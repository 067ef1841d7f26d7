//! A DevTools protocol connection to one browser.

use std::borrow::Cow;
use std::collections::HashMap;
use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard};

use futures_util::{SinkExt, Stream, StreamExt};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use tokio::sync::{mpsc, oneshot, watch};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{Message, protocol::WebSocketConfig};

use crate::{Result, runtime_failure};

pub(crate) const GONE: &str = "the browser crashed or was closed; run the command again";

pub(crate) struct Event {
    pub session: String,
    pub method: String,
    pub params: Value,
}

type Reply = std::result::Result<Box<RawValue>, String>;

#[derive(Clone)]
struct Listener {
    note: Arc<dyn Fn(&Event) + Send + Sync>,
    queue: mpsc::UnboundedSender<Event>,
}

impl Listener {
    fn hear(&self, event: Event) -> Option<()> {
        (self.note)(&event);
        self.queue.send(event).ok()
    }
}

#[derive(Default)]
struct Routes {
    last_id: u64,
    replies: HashMap<u64, oneshot::Sender<Reply>>,
    /// By browser context, and by each session within one.
    listeners: HashMap<String, Listener>,
}

#[derive(Clone)]
pub(crate) struct Connection {
    outgoing: mpsc::UnboundedSender<String>,
    /// Gone once the browser is.
    routes: Arc<Mutex<Option<Routes>>>,
    alive: watch::Receiver<()>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Incoming<'a> {
    id: Option<u64>,
    result: Option<Box<RawValue>>,
    error: Option<Value>,
    #[serde(default)]
    session_id: String,
    method: Option<String>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
}

impl Connection {
    pub async fn over_websocket(address: &str, authorization: Option<String>) -> Result<Self> {
        let unreachable = |error| runtime_failure(format!("the browser's DevTools socket cannot be reached: {error}"));
        let mut request = address.into_client_request().map_err(unreachable)?;
        if let Some(value) = authorization.and_then(|value| value.parse().ok()) {
            request.headers_mut().insert(http::header::AUTHORIZATION, value);
        }
        let unlimited = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
        let connected = tokio_tungstenite::connect_async_with_config(request, Some(unlimited), true).await;
        let (socket, _) = connected.map_err(unreachable)?;
        let (mut sink, source) = socket.split();
        let messages = source
            .take_while(|message| std::future::ready(message.is_ok()))
            .filter_map(async |message| Some(message.ok()?.into_text().ok()?.to_string()));
        let (connection, mut outgoing) = Self::reading(messages);
        tokio::spawn(async move {
            while let Some(text) = outgoing.recv().await
                && sink.send(Message::text(text)).await.is_ok()
            {}
        });
        Ok(connection)
    }

    /// Over `--remote-debugging-pipe`, where each message ends in a zero byte.
    #[cfg(unix)]
    pub fn over_pipe(pipe: tokio::net::UnixStream) -> Self {
        use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
        let (source, mut sink) = pipe.into_split();
        let messages =
            futures_util::stream::unfold(BufReader::with_capacity(1 << 16, source).split(0), async |mut source| {
                Some((String::from_utf8_lossy(&source.next_segment().await.ok()??).into_owned(), source))
            });
        let (connection, mut outgoing) = Self::reading(messages);
        tokio::spawn(async move {
            while let Some(text) = outgoing.recv().await
                && sink.write_all((text + "\0").as_bytes()).await.is_ok()
            {}
        });
        connection
    }

    fn reading(messages: impl Stream<Item = String> + Send + 'static) -> (Self, mpsc::UnboundedReceiver<String>) {
        let ((outgoing, to_send), (living, alive)) = (mpsc::unbounded_channel(), watch::channel(()));
        let connection = Self { outgoing, routes: Arc::new(Mutex::new(Some(Routes::default()))), alive };
        let reader = connection.clone();
        tokio::spawn(async move {
            let mut messages = pin!(messages);
            while let Some(text) = messages.next().await {
                reader.receive(&well_formed(&text));
            }
            *reader.routes() = None;
            drop(living);
        });
        (connection, to_send)
    }

    fn routes(&self) -> MutexGuard<'_, Option<Routes>> {
        self.routes.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    fn receive(&self, text: &str) -> Option<()> {
        let message: Incoming = serde_json::from_str(text).ok()?;
        let mut guard = self.routes();
        let routes = guard.as_mut()?;
        if let Some(id) = message.id {
            let problem =
                || message.error.as_ref().and_then(|error| error["message"].as_str()).unwrap_or("no result").into();
            return routes.replies.remove(&id)?.send(message.result.ok_or_else(problem)).ok();
        }
        let event = Event {
            session: message.session_id,
            method: message.method?,
            params: serde_json::from_str(message.params?.get()).ok()?,
        };
        if event.method != "Target.attachedToTarget" {
            let listener = routes.listeners.get(&event.session)?.clone();
            drop(guard);
            return listener.hear(event);
        }
        let (session, context) =
            (event.params["sessionId"].as_str()?, event.params["targetInfo"]["browserContextId"].as_str());
        let Some(listener) = routes.listeners.get(&event.session).or_else(|| routes.listeners.get(context?)).cloned()
        else {
            drop(guard);
            self.tell(Some(session), "Runtime.runIfWaitingForDebugger", json!({}));
            return None;
        };
        routes.listeners.insert(session.into(), listener.clone());
        drop(guard);
        listener.hear(event)
    }

    /// The events of everything that opens in a browser context.
    ///
    /// `note` sees each one as it is read, so whoever gets a reply knows of all the events that came before it.
    pub fn listen(
        &self,
        context: &str,
        note: impl Fn(&Event) + Send + Sync + 'static,
    ) -> mpsc::UnboundedReceiver<Event> {
        let (queue, events) = mpsc::unbounded_channel();
        if let Some(routes) = self.routes().as_mut() {
            routes.listeners.retain(|_, listener| !listener.queue.is_closed());
            routes.replies.retain(|_, reply| !reply.is_closed());
            routes.listeners.insert(context.into(), Listener { note: Arc::new(note), queue });
        }
        events
    }

    /// Sends the command at once, so commands run in the order of these calls, whenever they are awaited.
    pub fn call<T: DeserializeOwned>(
        &self,
        session: Option<&str>,
        method: &'static str,
        params: Value,
    ) -> impl Future<Output = Result<T>> + use<T> {
        let (reply, replied) = oneshot::channel();
        if let Some(routes) = self.routes().as_mut() {
            routes.last_id += 1;
            routes.replies.insert(routes.last_id, reply);
            let mut message = json!({ "id": routes.last_id, "method": method, "params": params });
            session.into_iter().for_each(|session| message["sessionId"] = session.into());
            let _ = self.outgoing.send(message.to_string()); // If this fails, the reader is about to end as well.
        }
        async move {
            let reply = replied.await.map_err(|_| runtime_failure(GONE))?;
            tracing::trace!("{method}");
            let typed = reply.and_then(|result| serde_json::from_str(result.get()).map_err(|error| error.to_string()));
            typed.map_err(|problem| runtime_failure(format!("the browser refused {method}: {problem}")))
        }
    }

    /// Sends a command whose result does not matter.
    pub fn tell(&self, session: Option<&str>, method: &'static str, params: Value) {
        drop(self.call::<Value>(session, method, params));
    }

    pub fn is_alive(&self) -> bool {
        self.routes().is_some()
    }

    pub async fn ended(&self) {
        let _ = self.alive.clone().changed().await; // It only ever fails, when the reader is done.
    }
}

/// Replaces half of a surrogate pair, which a page gets by cutting text inside an emoji, and serde refuses.
fn well_formed(json: &str) -> Cow<'_, str> {
    if !json.contains("\\ud") {
        return json.into();
    }
    let unit =
        |at: usize| json.get(at..at + 6).and_then(|escape| u16::from_str_radix(escape.strip_prefix("\\u")?, 16).ok());
    let (mut mended, mut at) = (json.to_owned(), 0);
    while let Some(found) = json.get(at..).and_then(|rest| rest.find('\\')) {
        at += found;
        at += match (unit(at), unit(at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 12,
            (Some(0xD800..=0xDFFF), _) => {
                mended.replace_range(at..at + 6, "\\ufffd");
                6
            }
            _ => 2,
        };
    }
    mended.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_reply_does_not_overtake_an_earlier_event() {
        let (connection, _outgoing) = Connection::reading(futures_util::stream::pending());
        let (notes, noted) = std::sync::mpsc::channel();
        let _unread = connection.listen("tab", move |event| notes.send(event.method.clone()).unwrap());
        let reply = connection.call::<Value>(Some("tab"), "Page.navigate", json!({}));
        connection.receive(r#"{"sessionId":"tab","method":"Network.requestWillBeSent","params":{}}"#);
        connection.receive(r#"{"id":1,"result":{}}"#);
        reply.await.unwrap();
        assert_eq!(Vec::from_iter(noted.try_iter()), ["Network.requestWillBeSent"]);
    }

    #[test]
    fn only_lone_surrogates_are_replaced() {
        let mended = well_formed(r#"["\ud83d\ude00", "cut \ud83d", "\ude00\n", "\\ud83d"]"#);
        assert_eq!(
            serde_json::from_str::<Vec<String>>(&mended).unwrap(),
            ["😀", "cut \u{fffd}", "\u{fffd}\n", "\\ud83d"]
        );
    }
}
