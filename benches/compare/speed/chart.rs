//! The ratios of both sets of scenes as an SVG bar chart.

use super::report::{Race, Set, by_scene, means, threads_text};

const WIDTH: f64 = 720.0;
/// The left edge of the bars, and their greatest length.
const LEFT: f64 = 170.0;
const SPAN: f64 = 500.0;
const TOP: f64 = 64.0;
const BAR: f64 = 12.0;
const COLOURS: [&str; 4] = ["#1f6fb2", "#f0a030", "#3a9d6a", "#8d5bb5"];

pub fn draw(races: &[Race]) -> String {
    let bars_of =
        |races: &[Race]| races.iter().filter_map(|race| Some((race.threads, race.ratio()?))).collect();
    let mut rows: Vec<(String, Vec<_>)> = Vec::new();
    for set in Set::ALL {
        let members = by_scene(races).filter(|races| set.scenes().contains(&&*races[0].scene));
        rows.extend(members.map(|races| (races[0].scene.clone(), bars_of(races))));
        rows.push((format!("mean of the {} set", set.title()), means(races, set)));
    }
    rows.retain(|row| !row.1.is_empty());
    let scale = SPAN / rows.iter().flat_map(|row| &row.1).map(|bar| bar.1).fold(2.0, f64::max);

    let mut body = label(
        16.0,
        26.0,
        "font-size='16' font-weight='bold'",
        "b3d's speed over the fastest of Box3D, Rapier and Jolt",
    );
    for (place, (threads, _)) in rows.iter().take(1).flat_map(|row| &row.1).enumerate() {
        let x = LEFT + 100.0 * place as f64;
        body += &(bar(x, 38.0, BAR, place) + &label(x + BAR + 5.0, 49.0, "", &threads_text(*threads)));
    }
    let mut y = TOP;
    for (name, bars) in &rows {
        body += &label(LEFT - 8.0, y + 0.5 * BAR * bars.len() as f64 + 4.0, "text-anchor='end'", name);
        for (place, (_, ratio)) in bars.iter().enumerate() {
            body += &bar(LEFT, y, ratio * scale, place);
            body += &label(LEFT + ratio * scale + 5.0, y + BAR - 3.0, "", &format!("{ratio:.1}×"));
            y += BAR;
        }
        y += if name.starts_with("mean") { 20.0 } else { 5.0 };
    }
    let draw = LEFT + scale;
    body += &format!("<path d='M{draw:.1} {}V{y}' stroke='#222' stroke-dasharray='3 3'/>\n", TOP - 4.0);
    body += &label(draw, y + 14.0, "text-anchor='middle'", "the same speed");
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {height}' width='{WIDTH}' height='{height}' \
         font-family='sans-serif' font-size='12' fill='#222'>\n\
         <rect width='100%' height='100%' fill='#fff'/>\n{body}</svg>\n",
        height = y + 26.0
    )
}

fn bar(x: f64, y: f64, width: f64, place: usize) -> String {
    let colour = COLOURS[place % COLOURS.len()];
    format!("<rect x='{x}' y='{y}' width='{width:.1}' height='{}' fill='{colour}'/>\n", BAR - 1.0)
}

fn label(x: f64, y: f64, style: &str, text: &str) -> String {
    format!("<text x='{x:.1}' y='{y:.1}' {style}>{text}</text>\n")
}
