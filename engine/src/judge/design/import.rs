//! From an image and what people say of it to an imported reference.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::manifest::{Kind, Provenance, Version, check_lists};
use super::{Applicability, Image, Lifecycle, Reference, Region, Requirement, StoredRequirement, Subject};
use crate::model::artifact::{Producer, Stamp};
use crate::model::diagnostic::{Code, Diagnostic};
use crate::model::id::ArtifactId;
use crate::model::json;
use crate::model::observation::{Completion, CompletionState, Sourced};

/// What an import is made of. An absent list and an empty one give different ids.
#[derive(Clone, Debug)]
pub struct Import {
    pub image: Image,
    pub label: Option<String>,
    pub supersedes: Option<ArtifactId>,
    pub regions: Option<Vec<Region>>,
    pub requirements: Option<Vec<Requirement>>,
    pub applicability: Option<Applicability>,
}

/// An import as it was given.
#[derive(Clone, Debug, Default)]
pub struct ImportDraft {
    pub image: Sourced<Vec<u8>>,
    pub label: Option<String>,
    pub regions: Option<Sourced<Value>>,
    pub requirements: Option<Sourced<Value>>,
    pub applicability: Option<Sourced<Value>>,
}

impl ImportDraft {
    /// Gives the first problem, looking at the image, the regions, the requirements and the applicability in turn.
    pub fn normalize(&self) -> Result<Import, Diagnostic> {
        fn part<T: DeserializeOwned>(
            given: &Option<Sourced<Value>>,
            path: &str,
            code: Code,
        ) -> Result<Option<T>, Diagnostic> {
            let typed = |Sourced { source, value }: &Sourced<Value>| {
                json::typed(value, path).map_err(|problem| Diagnostic::new(code, format!("{source}: {problem}")))
            };
            given.as_ref().map(typed).transpose()
        }
        let mut import = Import {
            image: Image::inspect(&self.image.source, &self.image.value)?,
            label: self.label.clone(),
            supersedes: None,
            regions: part(&self.regions, "$.regions", Code::InvalidReferenceRegion)?,
            requirements: None,
            applicability: None,
        };
        import.stored_requirements()?;
        import.requirements = part(&self.requirements, "$.requirements", Code::InvalidReferenceRequirement)?;
        import.stored_requirements()?;
        import.applicability = part(&self.applicability, "$", Code::InvalidReferenceApplicability)?;
        Ok(import)
    }

    /// What the person should know about the reference that came of it.
    pub fn warnings(&self, reference: &Reference) -> Vec<String> {
        let mut warnings = reference.image().surprises(&self.image.source, &self.image.value);
        let numeric = |stored: &StoredRequirement| !matches!(stored.requirement.subject, Subject::Relationship { .. });
        let has_viewport = reference.applicability.as_ref().is_some_and(|it| it.viewport.is_some());
        if let Err(problem) = reference.scale()
            && (has_viewport || reference.requirements().iter().any(numeric))
        {
            warnings.push(format!("no size or position can be checked, because {problem}"));
        }
        let adequacy = reference.adequacy();
        warnings.extend((adequacy.unavailable_requirements > 0).then(|| adequacy.gaps()));
        warnings
    }
}

impl Import {
    fn stored_requirements(&self) -> Result<Option<Vec<StoredRequirement>>, Diagnostic> {
        let stored: Option<Vec<_>> =
            self.requirements.clone().map(|list| list.into_iter().map(Requirement::stored).collect());
        check_lists(&self.image, self.regions.as_deref().unwrap_or_default(), stored.as_deref().unwrap_or_default())?;
        Ok(stored)
    }

    /// Makes the manifest, if the regions fit the image and the requirements name them.
    pub fn reference(self, stamp: &Stamp) -> Result<Reference, Diagnostic> {
        let requirements = self.stored_requirements()?;
        let Self { image, label, supersedes, regions, applicability, .. } = self;
        let mut meaning = json!({
            "imageSha256": image.sha256, "format": image.format, "width": image.width, "height": image.height,
            "supersedes": supersedes,
        });
        let optional = [
            ("regions", json!(regions)),
            ("requirements", json!(requirements)),
            ("applicability", json!(applicability)),
        ];
        optional.into_iter().filter(|(_, value)| !value.is_null()).for_each(|(key, value)| meaning[key] = value);
        let request_id = ArtifactId::of_request(&meaning);
        Ok(Reference {
            artifact_kind: Kind::Only,
            schema_version: Version::Only,
            reference_id: request_id.instance(&stamp.nonce),
            reference_request_id: request_id,
            producer: Producer::current(),
            provenance: Provenance { imported_at: stamp.time, label },
            supersedes_reference_id: supersedes,
            lifecycle: Lifecycle::Imported,
            image: Some(image),
            source_reference: None,
            regions,
            requirements,
            applicability,
            diagnostics: Vec::new(),
            completion: Completion { state: CompletionState::Complete, diagnostics: Vec::new() },
        })
    }
}
