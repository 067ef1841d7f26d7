//! Comparing pixels.

use observer_engine::judge::diff::PixelDiff;
use observer_engine::model::geometry::{PerAxis, Rect};
use observer_engine::model::picture::Picture;
use observer_engine::model::sides::Sides;

/// A grey picture of 100 x 60.
fn picture(level: impl Fn(usize, usize) -> u8) -> Picture {
    let mut bytes = Vec::new();
    let pixels: Vec<_> = (0..6000).map(|at| level(at % 100, at / 100)).collect();
    png::Encoder::new(&mut bytes, 100, 60).write_header().unwrap().write_image_data(&pixels).unwrap();
    Picture::decode(&bytes).unwrap()
}

fn inside(area: [usize; 4], x: usize, y: usize) -> bool {
    (area[0]..area[0] + area[2]).contains(&x) && (area[1]..area[1] + area[3]).contains(&y)
}

#[test]
fn changed_pixels_form_regions_in_css_pixels_outside_the_masks() {
    let blots = [[4, 4, 10, 6], [70, 40, 20, 10], [50, 0, 4, 4]];
    let (before, after) =
        (picture(|_, _| 255), picture(|x, y| if blots.iter().any(|blot| inside(*blot, x, y)) { 240 } else { 253 }));
    let diff = PixelDiff::new(Sides::new(&before, &after), &[Rect::new(25.0, 0.0, 2.0, 2.0)], 2.0);
    assert_eq!(diff.regions(), [(Rect::new(35.0, 20.0, 10.0, 5.0), 200), (Rect::new(2.0, 2.0, 5.0, 3.0), 60)]);
    assert_eq!(Picture::decode(&diff.to_png()).map(|drawn| (drawn.width, drawn.height)), Ok((100, 60)));
}

#[test]
fn a_smoothed_edge_is_ignored_and_a_moved_one_is_not() {
    let edge = |at: usize, smoothing: u8| {
        picture(move |x, _| {
            if x < at {
                0
            } else if x == at {
                smoothing
            } else {
                255
            }
        })
    };
    assert_eq!(PixelDiff::new(Sides::new(&edge(50, 100), &edge(50, 160)), &[], 1.0).count(), 0);
    assert_eq!(PixelDiff::new(Sides::new(&edge(50, 255), &edge(51, 255)), &[], 1.0).count(), 60);
}

#[test]
fn an_area_that_moved_is_compared_with_where_it_was() {
    let with = |area: [usize; 4], level: u8| picture(move |x, y| if inside(area, x, y) { level } else { 255 });
    let before = with([10, 10, 20, 20], 0);
    for (level, expected) in [(0, 0), (90, 400)] {
        let after = with([40, 15, 20, 20], level);
        let mut diff = PixelDiff::new(Sides::new(&before, &after), &[Rect::new(0.0, 0.0, 100.0, 60.0)], 1.0);
        diff.follow(&Rect::new(40.0, 15.0, 20.0, 20.0), PerAxis { x: 30.0, y: 5.0 });
        assert_eq!(diff.count(), expected);
    }
}
