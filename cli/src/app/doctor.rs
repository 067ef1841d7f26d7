//! `doctor`: everything that a check needs, each with its remedy.

use std::path::Path;
use std::process::Command;

use observer_capture::{Browser, Programs, Secrets, find_driver};
use observer_engine::bounded::counted;
use observer_engine::project::{Config, Login};
use serde::Serialize;

use super::dev_server::answers;
use super::{Project, Result, Rig, verify};

/// One thing that [`doctor`] looked at.
#[derive(Clone, Debug, Serialize)]
pub struct Examination {
    pub subject: &'static str,
    pub ok: bool,
    /// What was found or, if it is not ok, the problem and its remedy.
    pub detail: String,
}

type Finding = Result<String, String>;

/// Tests the browser and, if there is a project at or above `start`, its config, server and log.
pub fn doctor(start: &Path, rig: &Rig) -> Result<Vec<Examination>> {
    let mut findings = if rig.webdriver.is_some() { vec![("grid", started(rig, rig.open())?)] } else { programs(rig)? };
    match Project::find(start) {
        Err(_) => findings.push(("config", Ok("no project here; `init --url <url>` makes one".into()))),
        Ok(project) => {
            let config = project.config();
            findings.push((
                "config",
                config.as_ref().map_err(ToString::to_string).and_then(|config| needs(&project, config)),
            ));
            findings.extend(config.map(|config| ("server", server(&config))));
            findings.push(("log", log(&project)));
        }
    }
    Ok(findings
        .into_iter()
        .map(|(subject, finding)| Examination {
            subject,
            ok: finding.is_ok(),
            detail: finding.unwrap_or_else(|problem| problem),
        })
        .collect())
}

fn programs(rig: &Rig) -> Result<Vec<(&'static str, Finding)>> {
    let programs = Programs::find().map_err(|problem| problem.message);
    let browser = programs.clone().and_then(|programs| version(&programs.browser));
    let driver = find_driver().map_err(|problem| problem.message).and_then(|path| version(&path));
    let shown =
        |found: &Result<(String, String), String>| found.clone().map(|(number, path)| format!("{number} at {path}"));
    let mut findings = vec![("browser", shown(&browser)), ("driver", shown(&driver))];
    let (Ok(programs), Ok((browser, _)), Ok((driver, _))) = (programs, browser, driver) else { return Ok(findings) };
    let major = |version: &str| version.split('.').next().unwrap_or_default().to_owned();
    if major(&browser) != major(&driver) {
        findings.push((
            "versions",
            Err(format!("chromedriver {driver} cannot drive Chromium {browser}; install both from one release")),
        ));
        return Ok(findings);
    }
    findings.push(("versions", Ok(format!("both are {}", major(&browser)))));
    findings.push(("start", started(rig, Browser::cold(&programs))?));
    #[cfg(unix)]
    if let Some(warm) = rig.wait(observer_capture::warm::status())? {
        let unused = "it has another browser, arguments or version, so it is not used; run `browser stop`";
        let finding =
            if warm.suits(&programs) { Ok(format!("running as process {}", warm.pid)) } else { Err(unused.into()) };
        findings.push(("warm", finding));
    }
    Ok(findings)
}

fn version(program: &Path) -> Result<(String, String), String> {
    let output = Command::new(program)
        .arg("--version")
        .output()
        .map(|output| String::from_utf8_lossy(&output.stdout).into_owned())
        .unwrap_or_default();
    let number = output.split_whitespace().find(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    let path = program.display().to_string();
    number
        .map(|number| (number.into(), path.clone()))
        .ok_or_else(|| format!("{path} does not tell its version; install it again"))
}

fn started(
    rig: &Rig,
    opening: impl Future<Output = Result<Browser, observer_engine::diagnostic::Diagnostic>>,
) -> Result<Finding> {
    let remedy = "check that it runs by hand. Where its sandbox is not allowed, as in many containers, set FRONTEND_OBSERVER_CHROME_ARGS=--no-sandbox";
    let browser =
        rig.wait(opening)?.map_err(|problem| problem.message.replace("run `frontend-observer doctor`", remedy));
    Ok(browser.map(|browser| rig.close(browser)).map(|()| "a browser starts and answers".into()))
}

/// The variables and files that the config names.
fn needs(project: &Project, config: &Config) -> Finding {
    if let Some(Login::StorageState(file)) = &config.login {
        project.read_inside(file)?;
    }
    let variables = config.scenes.values().flat_map(|scene| scene.variables());
    Secrets::from_environment(variables.chain(config.login.iter().flat_map(Login::variables)))
        .map_err(|problem| problem.message)?;
    Ok(counted(config.scenes.len(), "scene"))
}

fn server(Config { origin, server, .. }: &Config) -> Finding {
    match (answers(origin), server) {
        (Some(true), _) => Ok(format!("{origin} answers")),
        (None, _) => Ok(format!("{origin} is not on loopback, so it was not tried")),
        (Some(false), Some(_)) => Ok(format!("{origin} is down, and `server.command` will start it")),
        (Some(false), None) => {
            Err(format!("nothing is listening at {origin}; start the dev server, or set `server.command`"))
        }
    }
}

fn log(project: &Project) -> Finding {
    let verification = verify(project, &super::Anchors::default());
    match verification.findings.first() {
        None => Ok(format!("{}, intact", counted(verification.seq as usize, "act"))),
        Some(first) => Err(format!("{first}; `verify` lists every finding, and `replay` restores views")),
    }
}
