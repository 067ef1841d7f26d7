//! `doctor`: everything that a check needs, each with its remedy.

use std::path::{Path, PathBuf};
use std::process::Command;

use observer_capture::{Browser, Mocks, Programs, Secrets, find_driver};
use observer_engine::model::bounded::counted;
use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::project::{Config, Login};
use serde::Serialize;

use crate::app::audit::{Anchors, verify};
use crate::app::project::{Project, Result};
use crate::app::scenes::{Browsers, Listeners, Owner, answers};

/// One thing that [`doctor`] looked at.
#[derive(Clone, Debug, Serialize)]
pub struct Examination {
    pub subject: &'static str,
    pub ok: bool,
    /// What was found or, if it is not ok, the problem and its remedy.
    pub detail: String,
}

/// What was found, or else the problem and its remedy.
type Diagnosis = Result<String, String>;

impl Examination {
    fn new(subject: &'static str, diagnosis: Diagnosis) -> Self {
        match diagnosis {
            Ok(detail) => Self { subject, ok: true, detail },
            Err(detail) => Self { subject, ok: false, detail },
        }
    }
}

/// Tests the browser and, if there is a project at or above `start`, its config, server and log.
pub fn doctor(start: &Path, browsers: &Browsers) -> Result<Vec<Examination>> {
    let mut all = if browsers.are_on_a_grid() {
        vec![Examination::new("grid", started(browsers, browsers.open(), None)?)]
    } else {
        local_programs(browsers)?
    };
    let Ok(project) = Project::find(start) else {
        all.push(Examination::new("config", Ok("no project here; `init --url <url>` makes one".into())));
        return Ok(all);
    };
    match project.config() {
        Ok(config) => {
            all.push(Examination::new("config", needs(&project, &config)));
            let has_served_stories = config.storybook.as_ref().is_some_and(|storybook| storybook.folder.is_none());
            if has_served_stories || !config.scenes.is_empty() {
                all.push(Examination::new("server", server(&project, &config)));
            }
        }
        Err(problem) => all.push(Examination::new("config", Err(problem.to_string()))),
    }
    all.push(Examination::new("log", soundness_of_log(&project)));
    Ok(all)
}

fn local_programs(browsers: &Browsers) -> Result<Vec<Examination>> {
    let programs = Programs::find().map_err(|problem| problem.message);
    let browser = programs.clone().and_then(|programs| Installed::at(&programs.browser));
    let mut all = vec![Examination::new("browser", browser.clone().map(Installed::describe))];
    let (Ok(programs), Ok(_)) = (programs, browser) else { return Ok(all) };
    match find_driver() {
        Ok(driver) => all.push(Examination::new("start", started(browsers, Browser::cold(&programs), driver)?)),
        Err(problem) => all.push(Examination::new("driver", Err(problem.message))),
    }
    #[cfg(unix)]
    if let Some(warm) = browsers.wait(observer_capture::warm::status())? {
        let diagnosis = if warm.suits(&programs) {
            Ok(format!("running as process {}", warm.pid))
        } else {
            Err("it has another browser, arguments or version, so it is not used; run `browser stop`".into())
        };
        all.push(Examination::new("warm", diagnosis));
    }
    Ok(all)
}

/// A program that tells its version.
#[derive(Clone)]
struct Installed {
    version: String,
    path: String,
}

impl Installed {
    fn at(program: &Path) -> Result<Self, String> {
        let path = program.display().to_string();
        let printed = Command::new(program).arg("--version").output().map(|output| output.stdout).unwrap_or_default();
        let printed = String::from_utf8_lossy(&printed);
        match printed.split_whitespace().find(|word| word.starts_with(|c: char| c.is_ascii_digit())) {
            Some(version) => Ok(Self { version: version.into(), path }),
            None => Err(format!("{path} does not tell its version; install it again")),
        }
    }

    fn describe(self) -> String {
        format!("{} at {}", self.version, self.path)
    }
}

fn started(
    browsers: &Browsers,
    opening: impl Future<Output = Result<Browser, Diagnostic>>,
    driver: Option<PathBuf>,
) -> Result<Diagnosis> {
    let remedy = "check that it runs by hand. Where its sandbox is not allowed, as in many containers, set FRONTEND_OBSERVER_CHROME_ARGS=--no-sandbox";
    match browsers.wait(opening)? {
        Ok(browser) => {
            let way = match (browser.has_driver(), driver) {
                (true, Some(_)) => ", through chromedriver".into(),
                (true, None) => String::new(),
                (false, Some(driver)) => format!(", over its pipe, since {} cannot drive it", driver.display()),
                (false, None) => ", over its pipe".into(),
            };
            browsers.close(browser);
            Ok(Ok(format!("a browser starts and answers{way}")))
        }
        Err(problem) => Ok(Err(problem.message.replace("run `frontend-observer doctor`", remedy))),
    }
}

/// The variables and files that the config names.
fn needs(project: &Project, config: &Config) -> Diagnosis {
    if let Some(Login::StorageState(file)) = &config.login {
        project.read_inside(file)?;
    }
    for scene in config.scenes.values() {
        Mocks::load(&scene.mocks, |file| project.read_inside(file)).map_err(|problem| problem.message)?;
    }
    let variables = config.scenes.values().flat_map(|scene| scene.variables());
    Secrets::from_environment(variables.chain(config.login.iter().flat_map(Login::variables)))
        .map_err(|problem| problem.message)?;
    Ok(config.scenes_in_words())
}

fn server(project: &Project, Config { origin, server, .. }: &Config) -> Diagnosis {
    match (answers(origin), server) {
        (Some(true), _) => match (Listeners::now().owner(origin.port, project.root()), server) {
            (Owner::ThisCopy, _) | (Owner::Unknown, None) => Ok(format!("{origin} answers")),
            (_, Some(_)) => Ok(format!("{origin} is another server's, so `server.command` will get another port")),
            (Owner::OtherCopy(folder), None) => {
                Err(format!("the server at {origin} runs in {}; set `server.command`", folder.display()))
            }
        },
        (None, _) => Ok(format!("{origin} is not on loopback, so it was not tried")),
        (Some(false), Some(_)) => Ok(format!("{origin} is down, and `server.command` will start it")),
        (Some(false), None) => {
            Err(format!("nothing is listening at {origin}; start the dev server, or set `server.command`"))
        }
    }
}

fn soundness_of_log(project: &Project) -> Diagnosis {
    let verification = verify(project, &Anchors::default());
    match verification.findings.first() {
        None => {
            Ok(format!("{}, intact, in {}", counted(verification.seq as usize, "act"), project.stored("log").display()))
        }
        Some(first) => Err(format!("{first}; `verify` lists every finding, and `replay` restores views")),
    }
}
