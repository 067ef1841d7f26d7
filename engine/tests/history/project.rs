//! A project in memory, with the commands that the app would run on it.

use std::collections::BTreeMap;

use observer_engine::history::annotation::{CanvasBlobs, Item, KnownAnnotation, Origin};
use observer_engine::history::change::{Change, DesignRequest, Situation, StartRequest, Verdict};
use observer_engine::history::trust::PublicKey;
use observer_engine::history::{
    Act, ApprovalRequest, Baseline, Body, CaptureBody, CheckBody, Configured, Context, Decider, Kind, KnownReference,
    OutputBody, Projections, ReferenceBody, Refusal, State, admit_together, evolve,
};
use observer_engine::judge::design::{Image, Import, Reference, parse_requirement};
use observer_engine::judge::report::Report;
use observer_engine::judge::{RULES, SceneCheck, Terms, judge_scene};
use observer_engine::model::artifact::{MANIFEST, Stamp};
use observer_engine::model::blob::{self, NewBlobs};
use observer_engine::model::capture::Capture;
use observer_engine::model::clause::{Purpose, TypedClause};
use observer_engine::model::contract::Category;
use observer_engine::model::id::ActId;
use observer_engine::model::json;
use observer_engine::model::name::SceneName;
use observer_engine::model::project::{Config, Lock, Overrides};
use observer_engine::model::snapshot::{Bounds, Node, OwnStyle, Snapshot};
use observer_engine::model::view::Artifact;
use serde_json::{Value, json};

use crate::support::{observation, stamp};

pub type Decided<T> = Result<T, Refusal>;

/// The width of `nav` before any edit.
pub const WIDE: f64 = 240.0;
/// A width that meets the usual request.
pub const NARROW: f64 = 200.0;

pub struct Project {
    pub config: Config,
    pub lock: Lock,
    pub configured: Configured,
    pub context: Context,
    pub blobs: NewBlobs,
    /// The log, with the signer of each act.
    pub acts: Vec<(Act, Option<PublicKey>)>,
    /// The width of `nav`, which is the one element of each page.
    pub nav_width: f64,
    pub snapshot_version: &'static str,
    projections: Projections<BTreeMap<String, Vec<u8>>>,
    stamps_used: u8,
}

/// A 2.0.0 config with these pages, each at the path `/`.
pub fn config(pages: &[&str]) -> Config {
    let page = json!({ "path": "/", "targets": [{ "name": "nav", "selector": "nav" }] });
    let pages: Value = pages.iter().map(|name| (*name, page.clone())).collect();
    Config::read(&json!({ "schemaVersion": "2.0.0", "baseUrl": "http://localhost", "pages": pages })).unwrap()
}

pub fn home() -> SceneName {
    "home@desktop".parse().unwrap()
}

pub fn id_of(act: &Act) -> ActId {
    ActId::of(&act.bytes())
}

/// A request with one `--request` clause.
pub fn requesting(clause: &str) -> StartRequest {
    let clauses = vec![TypedClause { purpose: Purpose::Request, text: clause.into() }];
    StartRequest { clauses, ..StartRequest::titled("Narrow the nav".parse().unwrap()) }
}

/// A request to match a design.
pub fn matching(reference: KnownReference, bindings: &[&str]) -> StartRequest {
    let bindings = bindings.iter().map(|binding| binding.parse().unwrap()).collect();
    let design = Some(DesignRequest { reference, bindings });
    StartRequest { design, ..StartRequest::titled("Match the design".parse().unwrap()) }
}

/// A PNG file that claims to be 1280 x 720. No rule reads its pixels.
fn design_image() -> Vec<u8> {
    let mut bytes = include_bytes!("../../../fixtures/images/plain.png").to_vec();
    bytes[16..20].copy_from_slice(&1280_u32.to_be_bytes());
    bytes[20..24].copy_from_slice(&720_u32.to_be_bytes());
    bytes
}

/// A design that requires a narrow `nav`.
pub fn narrow_design() -> Import {
    Import {
        image: Image::inspect("design.png", &design_image()).unwrap(),
        label: None,
        supersedes: None,
        regions: Some(vec!["nav=0,0,200,700".parse().unwrap()]),
        requirements: Some(vec![parse_requirement("nav.width ±2", Category::Requested).unwrap()]),
        applicability: serde_json::from_value(json!({ "viewport": { "width": 1280, "height": 720 } })).unwrap(),
    }
}

fn snapshot(nav_width: f64, version: &str) -> String {
    let viewport = Bounds { x: 0.0, y: 0.0, width: 1280.0, height: 720.0 };
    let mut snapshot = Snapshot::new(1.0, viewport);
    let value_of = |property: &String| match property.as_str() {
        "display" => "block".to_owned(),
        "position" => "static".to_owned(),
        "opacity" => "1".to_owned(),
        "visibility" | "overflow-x" | "overflow-y" => "visible".to_owned(),
        _ => "none".to_owned(),
    };
    snapshot.styles.push(snapshot.properties.iter().map(value_of).collect());
    snapshot.own_styles.push(OwnStyle::default());
    snapshot.nodes.push(Node { tag: "html".into(), rect: viewport, own: Some(0), ..Node::default() });
    snapshot.nodes.push(Node {
        parent: Some(0),
        tag: "nav".into(),
        rect: Bounds { width: nav_width, height: 700.0, ..viewport },
        targets: vec!["nav".parse().unwrap()],
        own: Some(0),
        ..Node::default()
    });
    snapshot.to_json().replace("1.1.0", version)
}

impl Project {
    pub fn new(config: Config) -> Self {
        let context = Context {
            project: [1; 16].into(),
            clone: [2; 16].into(),
            actor: "author@example.com".parse().unwrap(),
            branch: "main".parse().unwrap(),
            git: None,
            ci: None,
            key: None,
        };
        Self {
            config,
            lock: Lock::new(context.project.clone()),
            configured: Configured::default(),
            context,
            blobs: NewBlobs::default(),
            acts: Vec::new(),
            nav_width: WIDE,
            snapshot_version: "1.1.0",
            projections: Projections::default(),
            stamps_used: 0,
        }
    }

    pub fn state(&self) -> State<'_> {
        self.projections.state()
    }

    pub fn situation(&self) -> Situation<'_> {
        Situation { config: &self.config, lock: &self.lock, configured: &self.configured }
    }

    /// The ids of the acts of one kind, oldest first.
    pub fn ids(&self, kind: Kind) -> Vec<ActId> {
        self.acts.iter().filter(|(act, _)| act.kind == kind).map(|(act, _)| id_of(act)).collect()
    }

    /// The id of the newest act of one kind.
    pub fn last(&self, kind: Kind) -> ActId {
        self.ids(kind).pop().unwrap()
    }

    /// The change that was started last.
    pub fn change(&self) -> Change {
        self.state().change(self.last(Kind::Start)).unwrap()
    }

    pub fn first_change(&self) -> Change {
        self.state().change(self.ids(Kind::Start)[0]).unwrap()
    }

    pub fn baseline(&self, scene: &SceneName) -> Baseline {
        Baseline::resolve(self.state(), &self.config, &self.lock, &self.config.default_baseline, scene).unwrap()
    }

    fn next_seed(&mut self) -> u8 {
        self.stamps_used += 1;
        self.stamps_used
    }

    pub fn next_stamp(&mut self) -> Stamp {
        stamp(self.next_seed())
    }

    /// Decides a command. As in the app, the log admits its acts once more before it takes them.
    pub fn decide<T>(&mut self, command: impl FnOnce(&mut Decider, Situation) -> Decided<T>) -> Decided<T> {
        let stamp = self.next_stamp();
        let mut decider = Decider::new(self.state(), &self.blobs, &self.context, &stamp);
        let result = command(&mut decider, self.situation())?;
        let decision = decider.finish();
        let acts = decision.acts.iter().map(|(act, signer)| (id_of(act), act, signer.as_ref()));
        assert_eq!(admit_together(self.state(), acts), Ok(()));
        self.blobs.0.extend(decision.blobs.0);
        for (act, signer) in decision.acts {
            self.append(act, signer);
        }
        Ok(result)
    }

    fn append(&mut self, act: Act, signer: Option<PublicKey>) {
        let id = id_of(&act);
        evolve(&mut self.projections, id, &act, signer.as_ref());
        if let Body::Approve(approval) = &act.body {
            self.lock.follow(id, approval);
        }
        self.acts.push((act, signer));
    }

    /// Takes the newest act out of the log again.
    pub fn take_last_act(&mut self) -> (Act, Option<PublicKey>) {
        let last = self.acts.pop().unwrap();
        self.projections = Projections::default();
        self.lock.baselines.clear();
        for (act, signer) in std::mem::take(&mut self.acts) {
            self.append(act, signer);
        }
        last
    }

    pub fn act(&mut self, kind: Kind, body: Body) -> Decided<ActId> {
        self.decide(|decider, _| decider.act(kind, body))
    }

    /// What a browser would find in each scene.
    pub fn look(&mut self) -> BTreeMap<SceneName, Capture> {
        let mut captures = BTreeMap::new();
        for (name, scene) in self.config.scenes.clone() {
            let page = observation(self.next_seed(), &[("nav", Some([0.0, 0.0, self.nav_width, 700.0]))]);
            let mut capture = Capture::new(&page, scene, "linux".into(), b"screenshot".into(), &mut self.blobs);
            if self.config.sees_whole_page() {
                capture.snapshot = Some(self.blobs.add(snapshot(self.nav_width, self.snapshot_version).into()));
                capture.full_page = Some(capture.screenshot);
            }
            captures.insert(name, capture);
        }
        captures
    }

    pub fn capture_as(&mut self, alias: &str, replace: bool) -> Decided<ActId> {
        let body = CaptureBody {
            alias: alias.parse().unwrap(),
            overrides: Overrides::default(),
            scenes: self.look(),
            gone: Vec::new(),
        };
        self.decide(|decider, _| decider.capture(body, replace))
    }

    pub fn capture(&mut self) -> Decided<ActId> {
        self.capture_as("baseline", true)
    }

    /// Gives the notes of the approval.
    pub fn approve_alias(&mut self, alias: &str, scenes: &[&str], seen: Option<ActId>) -> Decided<Vec<String>> {
        let alias = &alias.parse().unwrap();
        let scenes: Vec<_> = scenes.iter().map(|glob| glob.parse().unwrap()).collect();
        self.decide(|decider, Situation { config, lock, .. }| {
            let request =
                ApprovalRequest { config, lock, acceptance: None, alias, scenes: &scenes, message: None, seen };
            decider.approve(&request).map(|(_, notes)| notes)
        })
    }

    pub fn approve(&mut self) -> Decided<Vec<String>> {
        self.approve_alias("baseline", &[], None)
    }

    /// Captures the page as it is, and makes that the baseline.
    pub fn approve_anew(&mut self) -> Decided<Vec<String>> {
        self.capture_as("next", true)?;
        self.approve_alias("next", &[], None)
    }

    /// Captures and judges each scene, under the scope of `change` if there is one.
    fn judge(&mut self, change: Option<&Change>) -> Judged {
        let mut scenes = BTreeMap::new();
        let mut reports = Vec::new();
        let mut grounds = BTreeMap::new();
        for (name, candidate) in self.look() {
            let stamp = self.next_stamp();
            let baseline = self.baseline(&name);
            let terms = match change {
                Some(change) => {
                    self.state().request(change).terms(&self.configured, &name, Some(&baseline), &self.blobs)
                }
                None => self.configured.terms(&name, Some(&baseline), self.config.sees_whole_page(), &self.blobs),
            };
            let terms = terms.unwrap();
            let check = SceneCheck {
                scene: &name,
                whole_page: self.config.sees_whole_page(),
                alias: &self.config.default_baseline,
                baseline: Ok(baseline.to_judge()),
                candidate: Ok(&candidate),
                terms: &terms,
                clauses: &[],
            };
            let outcome = judge_scene(&check, &self.blobs, &stamp);
            self.blobs.0.extend(outcome.blobs.0);
            reports.push(outcome.report);
            scenes.insert(name.clone(), outcome.record);
            grounds.insert(name, (baseline, terms));
        }
        let report = Report::new(&self.config, &Overrides::default(), reports);
        let body = CheckBody {
            gone: Vec::new(),
            alias: self.config.default_baseline.clone(),
            rules: RULES,
            overrides: Overrides::default(),
            acceptance: None,
            change: change.map(Change::id),
            status: report.status(),
            scenes,
            untouched: Default::default(),
            report: self.blobs.add(json::compact(&report).into()),
        };
        Judged { body, report, grounds }
    }

    pub fn check(&mut self) -> Decided<ActId> {
        let body = self.judge(None).body;
        self.act(Kind::Check, Body::Check(body.into()))
    }

    pub fn start_with(&mut self, request: StartRequest) -> Decided<Change> {
        self.decide(|decider, now| decider.start(&request, now))
    }

    pub fn start(&mut self) -> Decided<Change> {
        self.start_with(requesting("nav.width smaller"))
    }

    pub fn activate(&mut self) -> Decided<Change> {
        let change = self.change();
        self.decide(|decider, now| decider.activate(&change, false, now))
    }

    /// Starts another change, and activates it in place of the active one.
    pub fn displace(&mut self) -> Decided<Change> {
        let change = self.start()?;
        self.decide(|decider, now| decider.activate(&change, true, now))
    }

    pub fn restore(&mut self) -> Decided<Change> {
        let change = self.change();
        self.decide(|decider, _| decider.restore(&change))
    }

    /// Records an attempt on the page as it is. `edit` may falsify what the judge found.
    pub fn attempt_on(&mut self, change: &Change, edit: impl FnOnce(&mut CheckBody, &mut Report)) -> Decided<Change> {
        let Judged { mut body, mut report, grounds } = self.judge(Some(change));
        edit(&mut body, &mut report);
        let grounds = grounds.iter().map(|(name, (baseline, terms))| (name, (baseline, terms))).collect();
        self.decide(|decider, _| decider.attempt(change, body, &report, &grounds, None))
    }

    /// An attempt after the edit that was asked for.
    pub fn pass(&mut self) -> Decided<Change> {
        self.nav_width = NARROW;
        self.attempt_on(&self.change(), |_, _| {})
    }

    /// An attempt without any edit.
    pub fn fail(&mut self) -> Decided<Change> {
        self.nav_width = WIDE;
        self.attempt_on(&self.change(), |_, _| {})
    }

    pub fn review(&mut self, change: &Change, decision: Verdict) -> Decided<Change> {
        self.decide(|decider, now| decider.review(change, decision, None, Some(now)))
    }

    pub fn accept(&mut self) -> Decided<Change> {
        self.review(&self.change(), Verdict::Accepted)
    }

    pub fn ask_for_correction(&mut self) -> Decided<Change> {
        self.review(&self.change(), Verdict::CorrectionRequested)
    }

    pub fn abandon(&mut self) -> Decided<Change> {
        self.review(&self.change(), Verdict::Abandoned)
    }

    pub fn land(&mut self) -> Decided<Change> {
        let change = self.change();
        self.decide(|decider, now| decider.land(&change, None, now.config, now.lock).map(|(landed, _)| landed))
    }

    /// Records on the change the approvals that the lock file has gained.
    pub fn govern(&mut self) -> Decided<Change> {
        let change = self.change();
        self.decide(|decider, now| decider.govern_locked(&change, Some(now.lock)))
    }

    pub fn import_design(&mut self, import: Import) -> Decided<KnownReference> {
        let reference = import.reference(&self.next_stamp()).unwrap();
        self.record_design(Kind::ImportReference, &reference, None)
    }

    /// Imports a design, and approves it.
    pub fn approve_design(&mut self, import: Import) -> Decided<KnownReference> {
        let supersedes = import.supersedes.clone();
        let known = self.import_design(import)?;
        let imported: Reference = blob::manifest(&self.blobs, &known.manifest()).unwrap();
        let approved = imported.approve(&design_image(), supersedes, &self.next_stamp()).unwrap();
        self.record_design(Kind::ApproveReference, &approved, Some(known.act))
    }

    fn record_design(&mut self, kind: Kind, reference: &Reference, source: Option<ActId>) -> Decided<KnownReference> {
        let folder = format!("designs/{}", reference.reference_id).parse().unwrap();
        let artifact = Artifact::new(folder, [(MANIFEST, self.blobs.add(json::pretty(reference)))]);
        let output = OutputBody { artifact, inputs: BTreeMap::new() };
        let body = ReferenceBody::new(reference, output, self.blobs.add(design_image()), source);
        self.act(kind, Body::Reference(body))?;
        Ok(self.state().reference(&reference.reference_id).unwrap())
    }

    /// Saves one confirmed item, whose id is `a`.
    pub fn annotate(
        &mut self,
        picture: CanvasBlobs,
        intent: Value,
        parent: Option<&KnownAnnotation>,
    ) -> Decided<KnownAnnotation> {
        let mut item = json!({
            "annotationItemId": "a",
            "mark": { "kind": "note", "anchor": { "x": 1, "y": 1 }, "text": "Look here" },
            "interpretation": { "state": "candidate", "intent": intent },
        });
        if intent["kind"] == "change" {
            item["association"] = json!({ "kind": "runtime-target", "target": "nav" });
        }
        let item: Item = serde_json::from_value(item).unwrap();
        self.decide(|decider, _| {
            let items = decider.confirmed(&[item], &["a".into()])?;
            let canvas = picture.canvas(decider)?;
            decider.annotate(picture, &canvas, items, parent, Origin::Viewer)
        })
    }

    /// Asks on the baseline for a narrower `nav`.
    pub fn draw(&mut self, parent: Option<&KnownAnnotation>) -> Decided<KnownAnnotation> {
        let primitive = json!({ "kind": "property-decreases", "target": "nav", "property": "width" });
        let intent =
            json!({ "kind": "change", "operation": "resize", "category": "requested", "contractPrimitive": primitive });
        self.annotate(CanvasBlobs::from(&self.baseline(&home()).captured.capture), intent, parent)
    }

    /// Adds a requirement to a design.
    pub fn draw_on_design(&mut self, design: &KnownReference, requirement: &str) -> Decided<KnownAnnotation> {
        let requirement = parse_requirement(requirement, Category::Requested).unwrap();
        self.annotate(design.into(), json!({ "kind": "reference-requirement", "requirement": requirement }), None)
    }
}

struct Judged {
    body: CheckBody,
    report: Report,
    /// What each scene was judged against, and by.
    grounds: BTreeMap<SceneName, (Baseline, Terms)>,
}
