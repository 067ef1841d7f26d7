//! One file for each form of clause: when it holds, when it fails, and what it excuses.

mod below_fold;
mod content;
mod does_not_overlap;
mod does_not_scroll;
mod fits_inside;
mod fits_viewport;
mod follows;
mod larger_or_smaller;
mod measure_by_amount;
mod measure_unchanged;
mod measure_value;
mod not_clipped;
mod overlay;
mod presence;
mod reflow;
mod restyle;
mod scrolls;
mod stays;
mod style_value;
mod unchanged;
mod visible;
mod wider_than;
mod width_bounds;
