//! The part of a check that only a 2.0.0 project has: element snapshots, typed clauses and pixels.

use super::scene::Run;
use super::{Baseline, Blocker, BlockerCode, Contracts, Pixels, Region, SectionState};
use crate::blob;
use crate::bounded::{counted, px};
use crate::contract::{
    Accounting, Aspect, BaselineContract, ChangeContract, Pair, Primitive, Verdict, change_contract, draft_baseline,
    evaluate, propose,
};
use crate::history::{Artifact, Capture};
use crate::id::Digest;
use crate::page::{PageDiff, Picture, PixelDiff, Snapshot};

const MAX_REGIONS: usize = 20;

fn failed(problem: String) -> Blocker {
    BlockerCode::ComparisonFailed.because(problem)
}

fn roughly_compared(charts: &[String]) -> Option<String> {
    let (first, others) = charts.split_first()?;
    let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    Some(format!("a resized drawing is compared only roughly, so a small change of its data can pass: {first}{more}"))
}

impl Run<'_> {
    pub fn judge_whole_page(&mut self, baseline: &Baseline, candidate: &Capture, pair: Pair) -> Result<(), Blocker> {
        let (captures, configured) = ([&baseline.captured.capture, candidate], self.check.terms.contracts.as_ref());
        let same = |blob: fn(&Capture) -> Option<Digest>| {
            blob(captures[0]).is_some() && blob(captures[0]) == blob(captures[1])
        };
        let pictures = (!same(|capture| capture.full_page)).then(|| self.pictures(captures)).transpose()?;
        // Equal digests need no decoding, unless a clause or a pixel has to be placed on the page.
        let idle = same(|capture| capture.snapshot)
            && pictures.is_none()
            && pair.comparison.differences.is_empty()
            && pair.before.target_evidence == pair.after.target_evidence
            && self.check.clauses.is_empty()
            && self.check.terms.design.is_none()
            && configured.is_none();
        let snapshots = (!idle).then(|| self.snapshots(captures)).transpose()?;
        let page = snapshots
            .as_ref()
            .map(|both| PageDiff::under(self.check.rules, both.each_ref(), pair.comparison.config.tolerance()))
            .transpose()
            .map_err(failed)?;
        let mut page = page.map(|page| page.with_semantics([pair.before, pair.after]));
        let all_pixels =
            page.as_ref().zip(pictures.as_ref()).map(|(page, pictures)| page.all_pixels(pictures.each_ref()));
        let of_contract =
            configured.iter().flat_map(|contracts| &contracts.change.clauses).map(|clause| &clause.primitive);
        let about_content = (self.check.clauses.iter().map(|(_, primitive)| primitive).chain(of_contract))
            .any(|primitive| matches!(primitive, Primitive::TargetChanges { aspect: Aspect::Content, .. }));
        if let (Some(page), Some(pictures), Some(all), true) = (&mut page, &pictures, &all_pixels, about_content) {
            // What has only moved or been restyled has no new content.
            let own = (self.check.rules >= 2).then(|| page.unexplained_pixels(pictures.each_ref(), &[], &[]));
            page.repainted = own.as_ref().unwrap_or(all).regions().into_iter().map(|(region, _)| region).collect();
        }
        let pair = Pair { page: page.as_ref(), ..pair };

        let change = match configured {
            Some(Contracts { baseline, change, accounting, .. }) => {
                self.evaluate(baseline, change, pair, *accounting).map(|()| change.clone())?
            }
            None => self.judge_typed_clauses(baseline, pair)?,
        };
        let (Some(page), Some(pictures), Some(all_pixels)) = (&page, &pictures, all_pixels) else { return Ok(()) };
        if self.report.result.contract.state != SectionState::Pass {
            self.report_pixels(page, &all_pixels, false);
            return Ok(());
        }
        let free = change.clauses.iter().filter_map(|clause| match &clause.primitive {
            Primitive::TargetChanges { target, aspect: Aspect::Content } => Some(target),
            _ => None,
        });
        let guarded = change.clauses.iter().filter_map(|clause| match &clause.primitive {
            Primitive::TargetUnchanged { target } => Some(target),
            _ => None,
        });
        let (free, guarded) = (Vec::from_iter(free), Vec::from_iter(guarded));
        self.report_pixels(page, &page.unexplained_pixels(pictures.each_ref(), &free, &guarded), true);
        self.report.warnings.extend(roughly_compared(&page.resized_charts(&free)));
        Ok(())
    }

    fn blobs_of(&self, [before, after]: [Option<Digest>; 2]) -> Result<[Vec<u8>; 2], Blocker> {
        let read = |digest: Option<Digest>| self.blobs.get(&digest.ok_or("the capture does not hold the whole page")?);
        Ok([read(before).map_err(Baseline::unreadable)?, read(after).map_err(failed)?])
    }

    fn pictures(&self, captures: [&Capture; 2]) -> Result<[Picture; 2], Blocker> {
        let [before, after] = self.blobs_of(captures.map(|capture| capture.full_page))?;
        Picture::decode_pair(&before, &after).map_err(failed)
    }

    fn snapshots(&self, captures: [&Capture; 2]) -> Result<[Snapshot; 2], Blocker> {
        let [before, after] = self.blobs_of(captures.map(|capture| capture.snapshot))?;
        Ok([Snapshot::parse(&before).map_err(Baseline::unreadable)?, Snapshot::parse(&after).map_err(failed)?])
    }

    fn judge_typed_clauses(&mut self, baseline: &Baseline, pair: Pair) -> Result<ChangeContract, Blocker> {
        let (contract, typed) = (self.baseline_contract(baseline, pair)?, self.check.clauses);
        let implied = self.check.terms.design.iter().flatten().filter_map(|design| design.permission(pair.before));
        let given = &typed.iter().cloned().chain(implied.filter(|term| !typed.contains(term))).collect::<Vec<_>>();
        let change = change_contract(&contract, given, pair);
        self.artifacts.push(Artifact::contract(&change.contract_id, &change, &mut self.new_blobs));
        self.evaluate(&contract, &change, pair, Accounting::ChangeClauses)?;
        let passes = |terms: &Vec<_>| {
            let drafted = change_contract(&contract, terms, pair);
            evaluate(&contract, &drafted, pair, Accounting::ChangeClauses, self.stamp)
                .is_ok_and(|evaluated| evaluated.manifest.overall_verdict == Verdict::Pass)
        };
        self.draft = if self.report.result.contract.state == SectionState::Pass {
            Some(given.to_vec())
        } else {
            propose(given, pair).filter(passes)
        };
        Ok(change)
    }

    /// The approval's contract, or for a capture that nobody approved, the one that it would get.
    fn baseline_contract(&mut self, baseline: &Baseline, pair: Pair) -> Result<BaselineContract, Blocker> {
        if let Some(digest) = baseline.approval.as_ref().and_then(|approval| approval.contract.manifest()) {
            return blob::manifest(self.blobs, &digest).map_err(Baseline::unreadable);
        }
        let contract = draft_baseline(pair.before, None, &self.stamp.derive("contract")).contract;
        self.artifacts.push(Artifact::contract(&contract.baseline_id, &contract, &mut self.new_blobs));
        Ok(contract)
    }

    /// Unexplained pixels ask for a person's look, and never for more. The diff image goes beside the evaluation.
    fn report_pixels(&mut self, page: &PageDiff, pixels: &PixelDiff, unexplained: bool) {
        let Some(evaluation) = self.artifacts.last_mut().filter(|_| pixels.count() > 0) else { return };
        let place = |(area, pixels)| {
            let (target, selector) = page.locate(&area);
            Region { r#box: area, pixels, target, selector }
        };
        let regions: Vec<_> = pixels.regions().into_iter().take(MAX_REGIONS).map(place).collect();
        if let Some(Region { r#box: area, target, selector, .. }) = regions.first().filter(|_| unexplained) {
            let [x, y, width, height] = [area.x, area.y, area.width, area.height].map(px);
            self.report.review.push(format!(
                "no element explains a change of {}, most of it in {target}: {selector}, {width}x{height} at {x},{y}",
                counted(pixels.count(), "pixel")
            ));
        }
        let diff_image = evaluation.add("diff.png", self.new_blobs.add(pixels.to_png()));
        self.report.pixels = Some(Pixels { unexplained, count: pixels.count(), regions, diff_image });
    }
}
