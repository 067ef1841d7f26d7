//! Taking over a project of my-frontend-observer. Ids and bytes are kept, and every act is marked as imported.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use observer_engine::history::annotation::{AnnotateBody, Annotation, CanvasBlobs};
use observer_engine::history::{
    Body, CATALOG, CaptureBody, Decider, Kind, ORIGINAL_CATALOG, OutputBody, ReferenceBody, Refusal,
};
use observer_engine::judge::design::Reference;
use observer_engine::model::artifact::{MANIFEST, SCREENSHOT};
use observer_engine::model::blob::NewBlobs;
use observer_engine::model::capture::Capture;
use observer_engine::model::id::{ArtifactId, Digest};
use observer_engine::model::json;
use observer_engine::model::name::{Alias, SceneName};
use observer_engine::model::observation::Observation;
use observer_engine::model::path::{EVIDENCE_DIR, RelativePath, STATE_DIR};
use observer_engine::model::project::{Overrides, PagePath, SceneConfig};
use observer_engine::model::view::Artifact;
use serde::Deserialize;

const MAX_FILE_BYTES: u64 = 256 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Catalog {
    #[serde(rename = "schemaVersion")]
    _version: String,
    observations: BTreeMap<Alias, Record>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Record {
    observation_id: ArtifactId,
    request_id: ArtifactId,
    relative_artifact_dir: RelativePath,
}

/// What a project holds. Nothing has been written yet.
pub struct Original {
    /// Each manifest folder, by its path below the root.
    pub folders: BTreeMap<RelativePath, Artifact>,
    captures: Vec<(Alias, Capture)>,
    references: Vec<(RelativePath, Reference)>,
    annotations: Vec<(RelativePath, Annotation)>,
    pictures: BTreeMap<ArtifactId, CanvasBlobs>,
    /// What was left out.
    pub notes: Vec<String>,
}

impl Original {
    /// Fails if the catalog or an alias cannot be read. Any other folder that cannot is left out, with a note.
    pub fn read(root: &Path) -> Result<Self, String> {
        let mut found = Self {
            folders: BTreeMap::new(),
            captures: Vec::new(),
            references: Vec::new(),
            annotations: Vec::new(),
            pictures: BTreeMap::new(),
            notes: Vec::new(),
        };
        let finished = |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with(".tmp-");
        for entry in walkdir::WalkDir::new(root.join(EVIDENCE_DIR))
            .sort_by_file_name()
            .into_iter()
            .filter_entry(finished)
            .flatten()
        {
            if let Some(folder) =
                entry.path().parent().filter(|_| entry.file_name() == MANIFEST && entry.file_type().is_file())
            {
                found
                    .folder(root, folder)
                    .unwrap_or_else(|problem| found.notes.push(format!("{} is left out: {problem}", folder.display())));
            }
        }
        found.references.sort_by_key(|(_, reference)| reference.is_approved());
        found.annotations.sort_by_key(|(_, annotation)| annotation.provenance.created_at);
        // The first act of a log sets the catalog aside under another name.
        let file = [ORIGINAL_CATALOG, CATALOG]
            .map(|name| root.join(STATE_DIR).join(name))
            .into_iter()
            .find(|file| file.exists());
        let file = file.ok_or_else(|| format!("{} has no {STATE_DIR}/{CATALOG}", root.display()))?;
        let bytes = fs::read(&file).map_err(|error| error.to_string());
        let catalog = bytes.and_then(|bytes| json::parse::<Catalog>(&bytes).map_err(|error| error.to_string()));
        for (alias, record) in catalog.map_err(|problem| format!("{}: {problem}", file.display()))?.observations {
            if !alias.is_current() {
                let capture = capture(root, &record)
                    .map_err(|problem| format!("the alias `{alias}` cannot be imported: {problem}"))?;
                found.captures.push((alias, capture));
            }
        }
        Ok(found)
    }

    fn folder(&mut self, root: &Path, folder: &Path) -> Result<(), String> {
        let path: RelativePath = folder
            .strip_prefix(root)
            .unwrap_or(folder)
            .to_string_lossy()
            .parse()
            .map_err(|invalid| format!("{invalid}"))?;
        let (mut files, mut manifest) = (BTreeMap::new(), Vec::new());
        for file in fs::read_dir(folder).map_err(|error| error.to_string())?.flatten() {
            let (name, about) =
                (file.file_name().to_string_lossy().into_owned(), file.metadata().map_err(|error| error.to_string())?);
            if name.starts_with('.') {
                continue;
            } else if !about.is_file() || about.len() > MAX_FILE_BYTES {
                return Err(format!("{name} is not a plain file of at most {} MiB", MAX_FILE_BYTES >> 20));
            }
            let content = fs::read(file.path()).map_err(|error| format!("{name}: {error}"))?;
            files.insert(name.parse().map_err(|invalid| format!("{invalid}"))?, Digest::of(&content));
            manifest = if name == MANIFEST { content } else { manifest };
        }
        let artifact = Artifact { path: path.clone(), files };
        if let Ok(observation) = json::parse::<Observation>(&manifest) {
            let picture = artifact.file(SCREENSHOT).map(|image| CanvasBlobs { manifest: Digest::of(&manifest), image });
            self.pictures.extend(picture.map(|picture| (observation.observation_id, picture)));
        } else if let Ok(reference) = json::parse(&manifest) {
            self.references.push((path.clone(), reference));
        } else if let Ok(annotation) = json::parse(&manifest) {
            self.annotations.push((path.clone(), annotation));
        }
        self.folders.insert(path, artifact);
        Ok(())
    }

    /// Leaves out a folder that is not the other tool's.
    pub fn forget(&mut self, folder: &RelativePath) {
        self.folders.remove(folder);
        self.references.retain(|(path, _)| path != folder);
        self.annotations.retain(|(path, _)| path != folder);
    }

    /// Records what the log lacks, and gives the number of acts. The folders' files must be among the blobs already.
    ///
    /// Aliases, designs and annotations can be used afterwards. Any other folder is kept as it is, and decides nothing.
    pub fn record(&self, decider: &mut Decider) -> Result<usize, Refusal> {
        decider.mark_imported();
        let (mut rest, mut count) = (self.folders.clone(), 0);
        for (alias, capture) in &self.captures {
            rest.remove(&capture.view(alias).path);
            if decider.state().alias(alias).is_empty() {
                let scenes = [(SceneName::default(), capture.clone())].into();
                decider.capture(
                    CaptureBody { alias: alias.clone(), overrides: Overrides::default(), scenes, gone: Vec::new() },
                    false,
                )?;
                count += 1;
            }
        }
        for (path, reference) in &self.references {
            let (artifact, import) = (self.folders[path].clone(), decider.state().reference(reference.image_owner()));
            let image =
                import.as_ref().map(|import| import.body.image).or(artifact.file(reference.image().path.as_str()));
            let Some(image) = image.filter(|_| decider.state().reference(&reference.reference_id).is_none()) else {
                continue;
            };
            let kind = if reference.is_approved() { Kind::ApproveReference } else { Kind::ImportReference };
            let body = ReferenceBody::new(
                reference,
                OutputBody { artifact, inputs: BTreeMap::new() },
                image,
                import.map(|import| import.act),
            );
            decider.act(kind, Body::Reference(body))?;
            count += 1;
        }
        for (path, annotation) in &self.annotations {
            let (id, source, parent) =
                (annotation.annotation_id.clone(), annotation.source.id(), annotation.supersedes_annotation_id.clone());
            let picture = self
                .pictures
                .get(source)
                .copied()
                .or_else(|| decider.state().reference(source).as_ref().map(CanvasBlobs::from));
            let is_known = decider.state().annotation(&id).is_some();
            let body = picture.filter(|_| !is_known).map(|picture| AnnotateBody {
                id,
                artifact: self.folders[path].clone(),
                picture,
                parent,
            });
            // One whose picture is gone, or that forks its lineage, is only kept.
            let is_recorded = body.is_some_and(|body| decider.act(Kind::Annotate, Body::Annotate(body)).is_ok());
            count += usize::from(is_recorded);
            rest.retain(|other, _| other != path || !(is_known || is_recorded));
        }
        for (path, artifact) in rest {
            if decider.state().output(&path).is_none() {
                decider.act(Kind::Import, Body::Output(OutputBody { artifact, inputs: BTreeMap::new() }))?;
                count += 1;
            }
        }
        Ok(count)
    }
}

fn capture(root: &Path, record: &Record) -> Result<Capture, String> {
    let folder = root.join(EVIDENCE_DIR).join(record.relative_artifact_dir.as_str());
    let read =
        |name| fs::read(folder.join(name)).map_err(|error| format!("{}/{name}: {error}", record.relative_artifact_dir));
    let manifest = read(MANIFEST)?;
    let observation: Observation = json::parse(&manifest).map_err(|error| format!("its manifest is {error}"))?;
    if (&observation.observation_id, &observation.request_id) != (&record.observation_id, &record.request_id) {
        return Err("its manifest has other ids than the catalog".into());
    }
    let request = &observation.request_config;
    let address = url::Url::parse(request.target_url.as_str()).map_err(|error| error.to_string())?;
    let config = SceneConfig { path: PagePath::of(&address), ..SceneConfig::of_request(request) };
    let capture = Capture::new(
        &observation,
        config,
        "an unrecorded platform".into(),
        read(SCREENSHOT)?,
        &mut NewBlobs::default(),
    );
    Ok(Capture { manifest: Digest::of(&manifest), ..capture })
}
