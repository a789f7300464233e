//! Draws time against tags held as SVG, with both axes logarithmic.

/// Nanoseconds at each size.
pub struct Panel<'a> {
    pub title: &'a str,
    pub ours: &'a [f64],
    pub map: &'a [f64],
}

const PANEL_WIDTH: f64 = 300.0;
const HEIGHT: f64 = 300.0;
/// The edges of the plot within a panel.
const LEFT: f64 = 40.0;
const RIGHT: f64 = 280.0;
const TOP: f64 = 60.0;
const BOTTOM: f64 = 255.0;

/// The name and the stroke of each line. The dashes tell them apart without colour.
const OURS: (&str, &str) = ("gptags", r##"stroke="#1f6fd0" stroke-width="2.5""##);
const MAP: (&str, &str) = ("foldhash map", r##"stroke="#d0661f" stroke-width="2" stroke-dasharray="5 3""##);

pub fn draw(sizes: &[usize], panels: &[Panel<'_>]) -> String {
    let width = PANEL_WIDTH * panels.len() as f64;
    let slowest = panels.iter().flat_map(|panel| panel.ours.iter().chain(panel.map)).fold(1.0, |a, &b| b.max(a));
    let mut lines = vec![
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {HEIGHT}" width="{width}""#),
        r##" font-family="sans-serif" font-size="12" fill="#333">"##.to_owned(),
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
        text(LEFT, 20.0, "start", "Nanoseconds for one call; lower is better"),
    ];
    for ((name, stroke), x) in [(OURS, width - 260.0), (MAP, width - 140.0)] {
        lines.extend([format!(r#"<path d="M{x} 16h30" {stroke}/>"#), text(x + 36.0, 20.0, "start", name)]);
    }
    for (nth, panel) in panels.iter().enumerate() {
        lines.push(format!(r#"<g transform="translate({})">"#, PANEL_WIDTH * nth as f64));
        lines.extend(plot(sizes, panel, slowest * 1.1));
        lines.push("</g>".to_owned());
    }
    lines.join("\n") + "\n</svg>\n"
}

fn plot(sizes: &[usize], panel: &Panel<'_>, highest_time: f64) -> Vec<String> {
    let x = |size: usize| LEFT + (RIGHT - LEFT) * (size as f64).log(sizes[sizes.len() - 1] as f64);
    let y = |time: f64| BOTTOM - (BOTTOM - TOP) * time.log(highest_time);
    let mut lines = vec![
        format!(r#"<text x="{LEFT}" y="{}" font-weight="bold">{}</text>"#, TOP - 12.0, panel.title),
        text(LEFT.midpoint(RIGHT), BOTTOM + 34.0, "middle", "tags held"),
    ];
    for time in [1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1_000.0].into_iter().filter(|&time| time <= highest_time) {
        lines.push(format!(r##"<path d="M{LEFT} {:.1}H{RIGHT}" stroke="#ddd"/>"##, y(time)));
        lines.push(text(LEFT - 6.0, y(time) + 4.0, "end", &time.to_string()));
    }
    lines.extend([1, 2, 8, 32, 128, 1_000].map(|size| text(x(size), BOTTOM + 17.0, "middle", &size.to_string())));
    for ((_, stroke), times) in [(MAP, panel.map), (OURS, panel.ours)] {
        let points = sizes.iter().zip(times).map(|(&size, &time)| format!("{:.1},{:.1}", x(size), y(time)));
        lines.push(format!(r#"<polyline points="{}" fill="none" {stroke}/>"#, Vec::from_iter(points).join(" ")));
    }
    lines
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{words}</text>"#)
}
