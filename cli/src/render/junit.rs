//! A check's result as JUnit XML, with a test case for each scene.

use observer_engine::judge::report::{Report, SceneReport, findings};
use observer_engine::model::status::Status;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

/// Only `PASS` is a success: a dashboard must not show missing evidence as skipped.
pub fn junit(report: &Report) -> String {
    let mut suite = TestSuite::new("frontend-observer");
    suite.add_test_cases(report.scenes().iter().map(test_case));
    if !report.overrides.is_empty() {
        suite.add_properties([("flags", report.overrides.flags().join(" ").as_str())]);
    }
    if let Some(change) = &report.change {
        suite.add_properties([("change", change.title.as_str())]);
    }
    suite.add_properties(report.all_remarks().iter().map(|remark| ("remark", remark.as_str())));
    let mut document = quick_junit::Report::new("frontend-observer");
    document.add_test_suite(suite);
    document.to_string().expect("writing to memory cannot fail")
}

/// Its problems are the failure, and all else that was found is its output.
fn test_case(scene: &SceneReport) -> TestCase {
    let (problems, others): (Vec<_>, Vec<_>) = findings([scene]).into_iter().partition(|it| it.mark.is_problem());
    let problems: Vec<_> = problems.iter().map(|finding| finding.sentence(1)).collect();
    let status = scene.result.status;
    let mut outcome = match status {
        Status::Pass => TestCaseStatus::success(),
        Status::Fail | Status::ReviewRequired => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::Blocked => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    outcome
        .set_type(status.to_string())
        .set_message(problems.first().cloned().unwrap_or_default())
        .set_description(problems.join("\n"));
    let mut case = TestCase::new(scene.scene.as_str(), outcome);
    case.set_classname("frontend-observer");
    if !others.is_empty() {
        let lines: Vec<_> = others.iter().map(|finding| format!("{}: {}", finding.mark, finding.sentence(1))).collect();
        case.set_system_out(lines.join("\n"));
    }
    case
}
