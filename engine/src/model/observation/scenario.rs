//! The one scroll that a capture may be asked to make.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::bounded::Int;
use crate::model::target::{TargetName, Targets};

pub(super) type Delta = Int<-20_000, 20_000>;

/// A scroll to perform, whose effect is recorded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScrollScenario {
    /// The one scroll. Its distances are in pixels, and may not both be 0.
    pub action: ScrollAction,
}

impl ScrollScenario {
    /// Tests that the scrolled target, if there is one, is among `targets`.
    pub(crate) fn fits(&self, targets: &Targets) -> Result<(), String> {
        match &self.action {
            ScrollAction::TargetScrollBy { target, .. } if targets.get(target).is_none() => {
                Err(format!("the scroll scenario names `{target}`, which is not a configured target"))
            }
            _ => Ok(()),
        }
    }
}

/// What to scroll, and how far.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase", deny_unknown_fields)]
#[schemars(rename = "ScrollAction")]
pub enum ScrollAction {
    /// Scrolls the window.
    WindowScrollBy { delta_x: Delta, delta_y: Delta },
    /// Scrolls a configured target.
    TargetScrollBy { target: TargetName, delta_x: Delta, delta_y: Delta },
}

checked_serde!(ScrollAction);

impl ScrollAction {
    pub(super) fn check(&self) -> Result<(), &'static str> {
        let (Self::WindowScrollBy { delta_x, delta_y } | Self::TargetScrollBy { delta_x, delta_y, .. }) = self;
        if (delta_x.get(), delta_y.get()) == (0, 0) {
            Err("expected `deltaX` or `deltaY` to be other than 0")
        } else {
            Ok(())
        }
    }
}
