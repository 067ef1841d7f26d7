//! A config in the making, and what the site itself can add to it.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use futures_util::{StreamExt, stream};
use observer_capture::{Job, ProposedTarget, Survey};
use observer_engine::model::bounded::{NonEmpty, counted, listed};
use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::json;
use observer_engine::model::observation::{NetworkPolicy, Origin};
use observer_engine::model::project::{Config, Overrides, SceneConfig};
use serde_json::{Map, Value, json};
use url::Url;

use super::links::{Kinds, page_behind};
use super::sitemap::{self, Sitemap};
use crate::app::project::{Error, Project, Result, read_bounded};
use crate::app::scenes::Browsers;

/// A sitemap may list thousands of pages of one kind.
const MAX_PAGES: usize = 50;
/// Links lead to ever less important pages.
const MAX_LINKED_PAGES: usize = 10;

/// A page by its name, with what was learnt of it.
type Surveyed = (String, Result<Survey, Diagnostic>);

pub(super) fn invalid(problem: impl std::fmt::Display) -> Error {
    Error::project("project-config-invalid", problem)
}

pub(super) struct Draft {
    pub document: Value,
    pub url: Url,
    pub policy: NetworkPolicy,
    pub notes: Vec<String>,
}

impl Draft {
    pub fn config(&self) -> Result<Config> {
        Config::read(&self.document).map_err(|problem| invalid(format!("the config would be invalid {problem}")))
    }

    fn job(&self, config: &Config, scene: &SceneConfig, url: NonEmpty) -> Job {
        let request = scene.request(url, config.timeout_ms, (&config.default_baseline.folder()).into());
        let accept_insecure_certs = config.accept_insecure_certs;
        Job { scene: scene.clone(), accept_insecure_certs, ..Job::bare(request, self.policy.clone()) }
    }

    /// The app answers on another port.
    pub fn move_to(&mut self, origin: &Origin) {
        self.document["baseUrl"] = origin.to_string().into();
        self.url.set_port(Some(origin.port)).expect("a page's address has a host");
    }

    pub fn take_tests(&mut self, has_base_url: bool) {
        self.find_scenes_with("playwright", json!({ "command": "npx playwright test" }));
        if !has_base_url {
            self.remove("baseUrl");
        }
    }

    pub fn take_stories(&mut self) {
        let folder = self.url.join(".").expect("a page's address has a folder");
        self.document["baseUrl"] = folder.as_str().trim_end_matches('/').into();
        // A dev server compiles Storybook's preview while the first stories wait.
        self.document["timeoutMs"] = 90_000.into();
        self.find_scenes_with("storybook", json!({}));
    }

    fn find_scenes_with(&mut self, key: &str, value: Value) {
        self.remove("pages");
        self.document[key] = value;
    }

    fn remove(&mut self, key: &str) {
        self.document.as_object_mut().expect("a config is an object").shift_remove(key);
    }

    /// Whether the site's first page is Storybook's own.
    pub fn is_storybook(&self, browsers: &mut Browsers) -> Result<bool> {
        let config = self.config()?;
        // The survey says what is wrong with a site that cannot be read.
        if browsers.expect_server(&config.origin).and_then(|()| browsers.start()).is_err() {
            return Ok(false);
        }
        let job = self.job(&config, &SceneConfig::default(), self.url.as_str().parse().map_err(invalid)?);
        Ok(browsers.wait(browsers.browser().read_source(job))?.is_ok_and(|page| page.contains("sb-manager/")))
    }

    pub fn take_pages(&mut self, project: &Project, source: &str, browsers: &mut Browsers) -> Result<()> {
        let config = self.config()?;
        let file = project.root().join(source);

        let mut pages = Vec::new();
        match self.read_sitemap(&config, source, file.is_file().then_some(&file), browsers)? {
            Sitemap::Pages(listed) => pages = listed,
            Sitemap::Index(parts) => {
                for part in parts.iter().take(MAX_PAGES) {
                    if let Sitemap::Pages(listed) =
                        self.read_sitemap(&config, sitemap::path_of(part), None, browsers)?
                    {
                        pages.extend(listed);
                    }
                }
            }
        }
        let mut seen = HashSet::new();
        pages.retain(|page| seen.insert(sitemap::path_of(page).to_owned()));
        if pages.is_empty() {
            return Err(invalid(format!("--sitemap {source}: it lists no page")));
        }
        if pages.len() > MAX_PAGES {
            self.notes.push(format!(
                "the sitemap lists {} pages, and the {MAX_PAGES} nearest the top were taken",
                pages.len()
            ));
            pages.sort_by_key(|page| page.path().trim_end_matches('/').matches('/').count());
        }
        let mut named = Map::new();
        for page in pages.iter().take(MAX_PAGES) {
            named.insert(
                sitemap::page_name(page, |name| named.contains_key(name)),
                json!({ "path": sitemap::path_of(page) }),
            );
        }
        self.document["pages"] = named.into();
        Ok(())
    }

    /// The sitemap in `file`, or else at `address` on the site.
    fn read_sitemap(
        &self,
        config: &Config,
        address: &str,
        file: Option<&Path>,
        browsers: &mut Browsers,
    ) -> Result<Sitemap> {
        let failed = |problem: &dyn std::fmt::Display| invalid(format!("--sitemap {address}: {problem}"));
        let text = if let Some(file) = file {
            read_bounded(file).and_then(|bytes| Ok(json::text(&bytes)?.into_owned()))
        } else {
            let url = self.url.join(address).map_err(|problem| failed(&problem))?;
            let job =
                self.job(config, &SceneConfig::default(), url.as_str().parse().map_err(|problem| failed(&problem))?);
            browsers.start()?;
            browsers.wait(browsers.browser().read_source(job))?.map_err(|problem| problem.message)
        };
        text.and_then(|text| sitemap::parse(&text)).map_err(|problem| failed(&problem))
    }

    /// Proposes targets and, if it may `follow_links`, more pages. A site that cannot be read gets neither.
    pub fn survey(&mut self, follow_links: bool, browsers: &mut Browsers) -> Result<()> {
        let names: Vec<String> = self.document["pages"].as_object().into_iter().flat_map(Map::keys).cloned().collect();
        let surveyed = match self.visit(names, browsers) {
            Ok(surveyed) => surveyed,
            Err(Error::Diagnostics(problems)) => {
                let problem = &problems[0].message;
                self.notes.push(format!("no targets were proposed: {problem}. Then run `init` again with `--replace`"));
                return Ok(());
            }
            Err(other) => return Err(other),
        };
        let mut found = Vec::new();
        for (page, survey) in surveyed {
            match survey {
                Ok(survey) => found.push((page, survey)),
                Err(problem) => self.notes.push(format!("no targets were proposed for {page}: {}", problem.message)),
            }
        }
        if follow_links {
            self.follow_links(&mut found, browsers)?;
        }
        self.take_targets(&Vec::from_iter(found.into_iter().map(|(page, survey)| (page, survey.targets))));
        Ok(())
    }

    /// Adds the pages that those `found` link to, the nearest first. One that does not load is left out.
    fn follow_links(&mut self, found: &mut Vec<(String, Survey)>, browsers: &mut Browsers) -> Result<()> {
        let mut kinds = Kinds::default();
        kinds.is_new(&self.url);
        let mut shown = HashSet::<String>::from_iter(found.iter().map(|(_, survey)| survey.address.clone()));
        let mut next = 0;
        while next < found.len() && found.len() < MAX_LINKED_PAGES {
            let (_, linking) = &found[next];
            next += 1;
            let linked = linking.links.iter().filter_map(|link| page_behind(link, &self.url));
            let mut names = Vec::new();
            for page in
                linked.filter(|page| kinds.is_new(page)).take(MAX_LINKED_PAGES - found.len()).collect::<Vec<_>>()
            {
                let name = sitemap::page_name(&page, |name| self.document["pages"].get(name).is_some());
                self.document["pages"][&name] = json!({ "path": sitemap::path_of(&page) });
                names.push(name);
            }
            for (name, survey) in self.visit(names, browsers)? {
                // Many links may lead to one page, such as that for signing in.
                match survey.ok().filter(|survey| shown.insert(survey.address.clone())) {
                    Some(survey) => found.push((name, survey)),
                    None => drop(self.document["pages"].as_object_mut().and_then(|pages| pages.shift_remove(&name))),
                }
            }
        }
        if found.len() > 1 {
            let names = listed(found[1..].iter().map(|(name, _)| name));
            self.notes.push(format!("followed links to {}: {names}", counted(found.len() - 1, "more page")));
        }
        Ok(())
    }

    /// The targets that all pages have are shared.
    fn take_targets(&mut self, found: &[(String, Vec<ProposedTarget>)]) {
        let Some((_, first)) = found.first() else { return };
        let shared: Vec<_> =
            first.iter().filter(|target| found.iter().all(|(_, targets)| targets.contains(target))).collect();
        self.document["targets"] = json!(shared);
        for (page, targets) in found {
            let own: Vec<_> = targets.iter().filter(|target| !shared.contains(target)).collect();
            if !own.is_empty() {
                self.document["pages"][page]["targets"] = json!(own);
            }
        }
        let names: BTreeSet<_> = found.iter().flat_map(|(_, targets)| targets).map(|target| &target.name).collect();
        if !names.is_empty() {
            self.notes.push(format!("proposed {}: {}", counted(names.len(), "target"), listed(names)));
        }
    }

    /// Visits these pages of the draft at the first viewport.
    fn visit(&self, names: Vec<String>, browsers: &mut Browsers) -> Result<Vec<Surveyed>> {
        let config = self.config()?;
        let job = |name: &str| {
            let (_, scene) = config.scenes.iter().find(|(scene, _)| scene.as_str().split('@').next() == Some(name))?;
            Some(self.job(&config, scene, config.url(&scene.path, &Overrides::default())))
        };
        let jobs = names.into_iter().filter_map(|name| Some((job(&name)?, name)));
        browsers.expect_server(&config.origin)?;
        browsers.start()?;
        let browser = browsers.browser();
        let visits = stream::iter(jobs).map(async |(job, name)| (name, browser.survey(job).await));
        browsers.wait(visits.buffered(3).collect())
    }
}
