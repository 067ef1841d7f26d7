//! Reading computed CSS values, and telling when two mean the same.

pub(super) fn pixels(value: &str) -> Option<f64> {
    value.strip_suffix("px")?.parse().ok()
}

pub(super) fn is_clear(colour: &str) -> bool {
    colour.starts_with("rgba(") && colour.ends_with(", 0)")
}

pub(super) fn split_transform(value: &str) -> (String, String) {
    match value
        .strip_prefix("matrix(")
        .and_then(|rest| rest.strip_suffix(')'))
        .map(|list| list.split(", ").collect::<Vec<_>>())
        .as_deref()
    {
        Some(["1", "0", "0", "1", x, y]) => ("none".into(), format!("{x}px {y}px")),
        Some([a, b, c, d, x, y]) => (format!("matrix({a}, {b}, {c}, {d})"), format!("{x}px {y}px")),
        _ => (value.into(), "0px 0px".into()),
    }
}

/// Cuts a value at the separators outside parentheses.
pub(super) fn cut<'a>(value: &'a str, separators: &[char]) -> Vec<&'a str> {
    let mut depth = 0;
    let separates = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && separators.contains(&c)
    };
    value.split(separates).filter(|word| !word.is_empty()).collect()
}

pub(super) fn words(value: &str) -> Vec<&str> {
    cut(value, &[' ', ','])
}

/// The furthest that any of a list of shadows, outlines or blurs can reach. A blur reaches three times its radius.
pub(super) fn spread(value: &str) -> f64 {
    let reach = |part: &str| {
        part.split([' ', '(', ')']).filter_map(pixels).map(f64::abs).sum::<f64>()
            * if part.contains("px)") { 3.0 } else { 1.5 }
    };
    cut(value, &[',']).into_iter().map(reach).fold(0.0, f64::max)
}

/// The same without blur, which fades, and without what is drawn inwards.
pub(super) fn flood(value: &str) -> f64 {
    let reach = |part: &str| match part.split(' ').filter_map(pixels).collect::<Vec<_>>()[..] {
        _ if part.contains("inset") => 0.0,
        [x, y, _blur, spread] => x.abs().max(y.abs()) + spread,
        ref lengths => lengths.iter().sum(),
    };
    cut(value, &[',']).into_iter().map(reach).fold(0.0, f64::max)
}

/// Top, right, bottom and left of a shorthand.
pub(super) fn sides(value: &str) -> [&str; 4] {
    match words(value)[..] {
        [vertical, horizontal] => [vertical, horizontal, vertical, horizontal],
        [top, horizontal, bottom] => [top, horizontal, bottom, horizontal],
        [top, right, bottom, left] => [top, right, bottom, left],
        _ => [value; 4],
    }
}

fn colour(word: &str) -> Option<String> {
    // What `color-mix()` computes to, and the one notation that the parser lacks.
    if let Some(channels) = word.strip_prefix("color(srgb ").and_then(|rest| rest.strip_suffix(')')) {
        let channel = |at: usize| {
            channels.split([' ', '/']).filter(|part| !part.is_empty()).nth(at).map_or(Ok(1.0), str::parse).ok()
        };
        return Some(
            csscolorparser::Color::new(channel(0)?, channel(1)?, channel(2)?, channel(3)?).to_css_hex().to_string(),
        );
    }
    // The parser would also read `700` and `fade` as hex digits.
    let parsed = csscolorparser::parse(word).ok().filter(|_| !word.bytes().all(|c| c.is_ascii_hexdigit()))?;
    Some(parsed.to_css_hex().to_string())
}

/// A computed value as people write it, with colours in hex.
pub(crate) fn readable(value: &str) -> String {
    let mut parts = value.split("rgb");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| {
        match part.split_once(')').and_then(|(inside, rest)| Some((colour(&format!("rgb{inside})"))?, rest))) {
            Some((hex, rest)) => text + &hex + rest,
            None => text + "rgb" + part,
        }
    })
}

/// Whether a typed value means a computed one, whatever its case, quotes, colour notation or `px`.
pub(crate) fn same_value(typed: &str, computed: &str) -> bool {
    let canonical = |value: &str| -> Vec<String> {
        let word = |word: &str| match word {
            "bold" => "700".into(),
            _ => colour(word)
                .or_else(|| Some(word.trim_end_matches("px").parse::<f64>().ok()?.to_string()))
                .unwrap_or_else(|| readable(word).replace(' ', "")),
        };
        words(&value.to_lowercase().replace(['"', '\''], "")).into_iter().map(word).collect()
    };
    canonical(typed) == canonical(computed)
}
