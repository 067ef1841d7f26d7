//! Importing and approving designs.

use observer_engine::judge::design::{Image, Import, ImportDraft, Reference, Region, parse_requirement, relationships};
use observer_engine::model::contract::Category;
use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::id::ArtifactId;
use observer_engine::model::json;
use observer_engine::model::observation::Sourced;
use serde_json::{Value, json};

use crate::stamp;

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../fixtures/images/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// A PNG file that claims this size. No rule reads its pixels.
pub fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = fixture("plain.png");
    bytes.splice(16..24, [width.to_be_bytes(), height.to_be_bytes()].concat());
    bytes
}

fn given(value: Value) -> Option<Sourced<Value>> {
    Some(Sourced { source: "given.json".into(), value })
}

/// A design at twice the size of a 1280 x 720 page. A requirement that starts with `!` is protected.
pub fn draft(regions: &[&str], requirements: &[&str]) -> ImportDraft {
    let requirement = |text: &&str| match text.strip_prefix('!') {
        Some(text) => parse_requirement(text, Category::Protected).unwrap(),
        None => parse_requirement(text, Category::Requested).unwrap(),
    };
    ImportDraft {
        image: Sourced { source: "design.png".into(), value: png(2560, 1440) },
        label: None,
        regions: given(json::to_value(&regions.iter().map(|text| text.parse().unwrap()).collect::<Vec<Region>>())),
        requirements: given(json::to_value(&requirements.iter().map(requirement).collect::<Vec<_>>())),
        applicability: given(json!({ "viewport": { "width": 1280, "height": 720 } })),
    }
}

pub fn import(draft: &ImportDraft) -> Result<Reference, Diagnostic> {
    draft.normalize()?.reference(&stamp(1))
}

#[track_caller]
fn refused(draft: ImportDraft, code: Code, naming: &str) {
    let problem = import(&draft).unwrap_err();
    assert_eq!(problem.code, code, "{problem}");
    assert!(problem.message.contains(naming), "{problem}");
}

#[test]
fn the_ids_match_their_vectors() {
    let requirement = parse_requirement("hero.width ±2", Category::Requested).unwrap();
    assert_eq!(requirement.id().as_str(), "2285bb876d77fc88c5d286073ab38a3690c0d858eaba13825379f91b365a0360");
    let image = Image { sha256: "0".repeat(64).parse().unwrap(), ..Image::inspect("", &png(800, 600)).unwrap() };
    let bare = Import { image, label: None, supersedes: None, regions: None, requirements: None, applicability: None };
    let id = |import: Import| import.reference(&stamp(1)).unwrap().reference_request_id;
    assert_eq!(id(bare.clone()).as_str(), "0093342c3ac173df9da3d278b8eb41eee2b28456c0c732c08f491f9a7e1c80ea");
    assert_eq!(id(Import { label: Some("Home".into()), ..bare.clone() }), id(bare.clone()));
    assert_ne!(id(Import { regions: Some(Vec::new()), ..bare.clone() }), id(bare.clone()));
    assert_ne!(id(Import { requirements: Some(Vec::new()), ..bare.clone() }), id(bare.clone()));
    assert_ne!(id(Import { supersedes: "old".parse().ok(), ..bare.clone() }), id(bare));
    let [review, candidate]: [ArtifactId; 2] = ["r", "c"].map(|id| id.parse().unwrap());
    assert_eq!(
        observer_engine::reference::correction::attempt_id(&review, &candidate).as_str(),
        "0df0efadea5931866edb3a9158fab78b70c90780d4f6f6109ceaf2230f96b1c3"
    );
}

#[test]
fn the_order_of_regions_and_the_applicability_are_part_of_the_id() {
    let id = |draft: ImportDraft| import(&draft).unwrap().reference_request_id;
    let (a, b) = ("a=0,0,5,5", "b=9,9,5,5");
    assert_ne!(id(draft(&[a, b], &[])), id(draft(&[b, a], &[])));
    assert_ne!(id(draft(&[a], &[])), id(ImportDraft { applicability: None, ..draft(&[a], &[]) }));
}

#[test]
fn ordinary_exports_are_read_by_their_content() {
    let segment = |marker: u8| [&[0xFF, marker, 0xFF, 0xFF][..], &b"\xFF\xC0\xFF\xD9".repeat(16384)[..65533]].concat();
    let jpeg = fixture("baseline.jpg");
    let with_metadata =
        [&jpeg[..2], &segment(0xE1), &segment(0xE2), &segment(0xE2), &jpeg[2..], b"a camera's trailer"].concat();
    let files = ["plain.png", "baseline.jpg", "progressive.jpg", "lossy.webp", "lossless.webp", "extended.webp"];
    for (name, bytes) in files.map(|name| (name, fixture(name))).into_iter().chain([("large.jpg", with_metadata)]) {
        let image = Image::inspect("anything.gif", &bytes).unwrap();
        assert_eq!((image.size(), image.byte_length), ([48.0, 32.0], bytes.len()), "{name}");
        assert_eq!(image.path.as_str().rsplit('.').next(), name.rsplit('.').next());
        let whole = if name == "large.jpg" { bytes.len() - 18 } else { bytes.len() };
        for length in (12..whole).step_by(1 + whole / 2000) {
            assert_eq!(
                Image::inspect(name, &bytes[..length]).unwrap_err().code,
                Code::InvalidImageDimensions,
                "{name} {length}"
            );
        }
    }
}

#[test]
fn a_wrong_extension_and_an_exif_rotation_are_pointed_out() {
    let draft = ImportDraft {
        image: Sourced { source: "photo.PNG".into(), value: fixture("rotated.jpg") },
        ..ImportDraft::default()
    };
    let warnings = draft.warnings(&import(&draft).unwrap());
    assert_eq!(warnings[0], "photo.PNG is a jpeg image, and is stored as one");
    assert!(warnings[1].contains("stored as 48x32, but its EXIF rotation displays it as 32x48"), "{warnings:?}");
}

#[test]
fn an_image_is_refused_just_past_each_limit() {
    let of = |value| ImportDraft { image: Sourced { source: "home.png".into(), value }, ..ImportDraft::default() };
    let padded = |length| png(1, 1).into_iter().chain(std::iter::repeat(0)).take(length).collect::<Vec<_>>();
    assert!(import(&of(png(8192, 1))).is_ok() && import(&of(padded(20_000_000))).is_ok());
    refused(of(padded(20_000_001)), Code::ImageTooLarge, "home.png");
    refused(of(png(8193, 1)), Code::InvalidImageDimensions, "home.png is 8193x1");
    refused(of(png(10, 0)), Code::InvalidImageDimensions, "home.png is 10x0");
    refused(of(png(1, 1)[..6].to_vec()), Code::InvalidImageDimensions, "cut short");
    refused(of(Vec::new()), Code::UnsupportedImageFormat, "home.png");
    refused(of(b"GIF89a".repeat(4_000_000)), Code::UnsupportedImageFormat, "home.png");
}

#[test]
fn a_region_lies_in_the_image_and_has_its_own_name() {
    assert!(import(&draft(&["all=0,0,2560,1440", "dot=0.25,0.25,0.5,0.5"], &[])).is_ok());
    for region in ["hero=0,0,2560.01,10", "hero=0,1431,10,10", "hero=-0.5,0,10,10", "hero=0,0,0,10", "hero=9,9,5,-5"] {
        refused(draft(&[region], &[]), Code::InvalidReferenceRegion, "region `hero`");
    }
    refused(draft(&["hero=0,0,1,1", "Hero=5,5,1,1"], &[]), Code::InvalidReferenceRegion, "`Hero` is given twice");
    let many: Vec<_> = (0..21).map(|n| format!("r{n}=0,0,1,1")).collect();
    let many: Vec<_> = many.iter().map(String::as_str).collect();
    assert!(import(&draft(&many[..20], &[])).is_ok());
    refused(draft(&many, &[]), Code::InvalidReferenceRegion, "21 regions");
    let rectangle = json!({ "x": 0, "y": 0, "width": 1, "height": 1 });
    let spaced = ImportDraft { regions: given(json!([{ "id": "a b", "rectangle": rectangle }])), ..draft(&[], &[]) };
    refused(spaced, Code::InvalidReferenceRegion, "$.regions[0].id");
}

#[test]
fn a_requirement_has_one_shape_and_one_subject() {
    let regions = ["a=0,0,10,10", "b=20,20,10,10"];
    let invalid = |requirements: &[&str], naming| {
        refused(draft(&regions, requirements), Code::InvalidReferenceRequirement, naming)
    };
    invalid(&["c.width ±2"], "no region `c`; the regions are a, b");
    invalid(&["a.width ±2", "!A.width exact"], "about the same thing");
    invalid(&["a vertical-gap b ±2", "b vertical-gap a ±9"], "about the same thing");
    invalid(&["a left-of b", "b left-of a"], "about the same thing");
    assert!(import(&draft(&regions, &["A.width ±2", "a.height ±100%", "a left-of b", "a above b"])).is_ok());

    let width = json!({ "kind": "region-property", "region": "a", "property": "width" });
    let pair = |b, relationship| json!({ "kind": "region-relationship", "subjectRegion": "a", "relatedRegion": b, "relationship": relationship });
    let exact = json!({ "kind": "exact" });
    let shapes = [
        json!({ "category": "requested", "subject": width }),
        json!({ "category": "requested", "subject": width, "tolerance": { "kind": "exact", "amount": 0 } }),
        json!({ "category": "requested", "subject": width, "tolerance": { "kind": "percent", "amount": 100.01 } }),
        json!({ "category": "requested", "subject": width, "tolerance": { "kind": "absolute-reference-px", "amount": -1 } }),
        json!({ "category": "requested", "subject": width, "tolerance": { "kind": "absolute-px", "amount": 1 } }),
        json!({ "category": "requested", "subject": width, "tolerance": exact, "requirementId": "mine" }),
        json!({ "category": "requested", "subject": width, "tolerance": exact, "expectedDependentMode": "required" }),
        json!({ "category": "expected-dependent", "subject": width, "tolerance": exact }),
        json!({ "category": "unexpected", "subject": width, "tolerance": exact }),
        json!({ "category": "requested", "subject": pair("b", "left-of"), "tolerance": exact }),
        json!({ "category": "requested", "subject": pair("A", "left-of") }),
        json!({ "category": "requested", "subject": pair("b", "document-width-fits-viewport") }),
    ];
    for shape in shapes {
        let draft = ImportDraft { requirements: given(json!([shape])), ..draft(&regions, &[]) };
        refused(draft, Code::InvalidReferenceRequirement, "$.requirements[0]");
    }
    refused(
        ImportDraft { requirements: given(json!({})), ..draft(&regions, &[]) },
        Code::InvalidReferenceRequirement,
        "given.json",
    );
}

#[test]
fn there_are_at_most_fifty_requirements() {
    let regions: Vec<_> = (0..13).map(|n| format!("r{n}=0,0,1,1")).collect();
    let all: Vec<_> = (0..13).flat_map(|n| ["x", "y", "width", "height"].map(|p| format!("r{n}.{p} exact"))).collect();
    let [regions, all] = [&regions, &all].map(|texts| texts.iter().map(String::as_str).collect::<Vec<_>>());
    assert!(import(&draft(&regions, &all[..50])).is_ok());
    refused(draft(&regions, &all[..51]), Code::InvalidReferenceRequirement, "51 requirements");
}

#[test]
fn applicability_declares_something_and_faults_come_in_order() {
    let wrong = [
        json!({}),
        json!({ "viewport": { "width": 199, "height": 720 } }),
        json!({ "theme": "very dark" }),
        json!({ "token": "x" }),
    ];
    for value in wrong {
        refused(
            ImportDraft { applicability: given(value), ..draft(&[], &[]) },
            Code::InvalidReferenceApplicability,
            "given.json",
        );
    }
    let mut all_wrong = ImportDraft { applicability: given(json!({})), ..draft(&["a=0,0,9999,1"], &["b.x exact"]) };
    refused(all_wrong.clone(), Code::InvalidReferenceRegion, "`a`");
    all_wrong.regions = None;
    refused(all_wrong, Code::InvalidReferenceRequirement, "`b`");
}

#[test]
fn the_text_form_reads_back_and_explains_its_errors() {
    for text in ["hero.centerX ±2.5", "hero.y exact", "a right-edge-delta b ±5%", "a fits-inside b"] {
        assert_eq!(parse_requirement(text, Category::Requested).unwrap().to_string(), text);
    }
    assert_eq!(parse_requirement(" hero.x +- 2px", Category::Requested).unwrap().to_string(), "hero.x ±2");
    for (text, hint) in [
        ("hero.widht ±2", "`width`"),
        ("hero.width", "expected a tolerance"),
        ("hero.x ±101", "0 to 100"),
        ("", "a form like"),
    ] {
        assert!(parse_requirement(text, Category::Requested).unwrap_err().contains(hint), "{text}");
    }
}

#[test]
fn approval_makes_a_new_reference_that_points_to_the_import() {
    let draft = ImportDraft { label: Some("Home".into()), ..draft(&["a=0,0,9,9"], &[]) };
    let imported =
        Import { supersedes: "old".parse().ok(), ..draft.normalize().unwrap() }.reference(&stamp(1)).unwrap();
    let approved = imported.approve(&draft.image.value, None, &stamp(2)).unwrap();
    let [before, after] = [&imported, &approved].map(json::to_value);
    for kept in
        ["referenceRequestId", "provenance", "regions", "requirements", "applicability", "supersedesReferenceId"]
    {
        assert!(before[kept] == after[kept] && !after[kept].is_null(), "{kept}");
    }
    assert_eq!(
        (&before["lifecycle"], &after["lifecycle"]["state"]),
        (&json!({ "state": "imported" }), &json!("approved"))
    );
    assert_eq!(
        (&after["sourceReference"]["referenceId"], &after["sourceReference"]["image"]),
        (&before["referenceId"], &before["image"])
    );
    assert!(after.get("image").is_none() && before["referenceId"] != after["referenceId"]);
    assert_eq!((&after["completion"], &after["diagnostics"]), (&json!({ "state": "complete" }), &json!([])));
    assert_eq!(json::parse(&json::pretty(&approved)), Ok(approved.clone()));

    let other = imported.approve(&draft.image.value, "other".parse().ok(), &stamp(3)).unwrap();
    assert_eq!(
        (other.supersedes_reference_id, other.reference_request_id),
        ("other".parse().ok(), imported.reference_request_id.clone())
    );
    assert_eq!(approved.approve(&draft.image.value, None, &stamp(4)).unwrap_err().code, Code::InvalidRequest);
    assert_eq!(imported.approve(&png(2560, 1441), None, &stamp(4)).unwrap_err().code, Code::ReferenceNotFound);
    let mut forged = before;
    forged["lifecycle"] = after["lifecycle"].clone();
    assert_eq!(
        json::typed::<Reference>(&forged, "$").unwrap_err().to_string(),
        "at $: expected `image` if it is imported, and `sourceReference` if it is approved"
    );
}

#[test]
fn regions_relate_as_targets_do() {
    let regions = ["head=0,0,100,20", "body=0,19.5,50,80"].map(|text| text.parse::<Region>().unwrap());
    let found = relationships(&regions);
    let words: Vec<_> = found.iter().map(|r| format!("{} {} {}", r.subject_region, r.kind, r.related_region)).collect();
    let expected = "head horizontally-overlapping body, head above body, head does-not-overlap body, head wider-than body, \
                    head does-not-fit-inside body, body follows-vertically head";
    assert_eq!(words.join(", "), expected);
    assert_eq!(found[5].evidence[0].path.as_str(), "regions.body.rectangle");
}

#[test]
fn adequacy_counts_what_the_image_itself_shows() {
    let adequacy = |requirements: &[&str]| {
        let adequacy = import(&draft(&["a=0,0,10,10", "b=9.9,10,10,10"], requirements)).unwrap().adequacy();
        let codes: Vec<_> = adequacy.reasons.iter().map(|reason| &reason.code[..7]).collect();
        format!("{} {}/{} {codes:?}", adequacy.status, adequacy.evaluable_requirements, adequacy.total_requirements)
    };
    assert_eq!(adequacy(&[]), r#"inadequate 0/0 ["no-sele"]"#);
    assert_eq!(adequacy(&["a vertical-gap b exact", "a left-of b", "b follows-vertically a"]), "adequate 3/3 []");
    assert_eq!(adequacy(&["a horizontal-gap b exact", "a.x exact"]), r#"partial 1/2 ["missing"]"#);
    assert_eq!(adequacy(&["a below b", "a follows-vertically b"]), r#"inadequate 0/2 ["missing", "missing"]"#);
}
