//! All that reaches the terminal. Pages and people supply much of it, so control characters are escaped.

use std::fmt::{self, Display};
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use observer_engine::model::json;
use serde::Serialize;
use tracing::level_filters::LevelFilter;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::FmtContext;
use tracing_subscriber::fmt::format::{FormatEvent, FormatFields, Writer};
use tracing_subscriber::prelude::*;
use tracing_subscriber::registry::LookupSpan;

/// One line on stdout.
macro_rules! say {
    ($($format:tt)*) => { $crate::commands::output::say_line(&$crate::commands::output::plain(format_args!($($format)*))) };
}

/// One line on stderr.
macro_rules! note {
    ($($format:tt)*) => { $crate::commands::output::note_line(&$crate::commands::output::plain(format_args!($($format)*))) };
}

static LOST: OnceLock<io::Error> = OnceLock::new();

/// Why some of stdout was not written, as on a full disk.
pub(super) fn lost() -> Option<&'static io::Error> {
    LOST.get()
}

/// A reader that has gone, such as `head`, is no failure, and must not change the exit code.
pub(super) fn unless_reader_left(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

pub(super) fn say_line(line: &str) {
    say_document(format!("{line}\n").as_bytes());
}

pub(super) fn note_line(line: &str) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes()); // There is nowhere left to complain.
}

/// Text that cannot move the cursor, start a line or reverse what follows.
pub(super) fn plain(text: impl Display) -> String {
    let mut plain = String::new();
    for character in text.to_string().chars() {
        if observer_engine::model::markup::is_active(character) {
            plain.extend(character.escape_default());
        } else {
            plain.push(character);
        }
    }
    plain
}

pub(super) fn say_json(value: &impl Serialize) {
    say_line(&json::compact(value));
}

/// A whole document that is safe as it is.
pub(super) fn say_document(bytes: &[u8]) {
    let mut stdout = io::stdout().lock();
    if let Err(error) = unless_reader_left(stdout.write_all(bytes).and_then(|()| stdout.flush())) {
        LOST.get_or_init(|| error);
    }
}

/// Each has the number that selects it on a terminal.
#[derive(Clone, Copy)]
pub(super) enum Tone {
    Good = 32,
    Bad = 31,
    Unsure = 33,
    Strong = 1,
}

/// A line that starts with a word in colour, where the terminal has colour.
pub(super) fn say_marked(tone: Tone, mark: impl Display, rest: impl Display) {
    let coloured = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let mark = plain(mark);
    let rest = plain(rest);
    say_line(&if coloured { format!("\x1b[1;{}m{mark}\x1b[0m{rest}", tone as u8) } else { mark + &rest });
}

/// The width of the widest of `cells`.
pub(super) fn widest(cells: impl IntoIterator<Item = impl Display>) -> usize {
    cells.into_iter().map(|cell| cell.to_string().chars().count()).max().unwrap_or(0)
}

/// Prints the libraries' warnings on stderr, and more for each `-v`. Without one, `FRONTEND_OBSERVER_LOG` may name a level.
pub(super) fn report_events(verbosity: u8) {
    let named = std::env::var("FRONTEND_OBSERVER_LOG").ok().and_then(|level| level.parse().ok());
    let level = match verbosity {
        0 => named.unwrap_or(LevelFilter::WARN),
        1 => LevelFilter::DEBUG,
        _ => LevelFilter::TRACE,
    };
    let ours = Targets::new().with_target("frontend_observer", level).with_target("observer_", level);
    let lines = tracing_subscriber::fmt::layer().with_writer(io::stderr).event_format(Lines(std::time::Instant::now()));
    tracing_subscriber::registry().with(lines.with_filter(ours)).init();

    // The index survives sled's panics on damaged files, so they are no news.
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|location| location.file().contains("/sled-")) {
            usual(panic);
        }
    }));
}

struct Lines(std::time::Instant);

impl<S: Subscriber + for<'a> LookupSpan<'a>, F: for<'a> FormatFields<'a> + 'static> FormatEvent<S, F> for Lines {
    fn format_event(&self, context: &FmtContext<'_, S, F>, mut writer: Writer<'_>, event: &Event<'_>) -> fmt::Result {
        let mut message = String::new();
        context.format_fields(Writer::new(&mut message), event)?;
        match *event.metadata().level() {
            Level::ERROR | Level::WARN => writeln!(writer, "warning: {}", plain(message)),
            _ => writeln!(writer, "{:>6} ms  {}", self.0.elapsed().as_millis(), plain(message)),
        }
    }
}
