//! The results as Markdown tables.

use super::figures::Figures;
use crate::engines::ENGINES;
use crate::markdown::{machine, table, three_digits};
use crate::scenes::catalogue::STANDARD;

pub const LIVE_HEADING: &str =
    "scene        threads engine ms a step  worst ms  peak MB  over b3d  lost  height m  overlap m    gap m";

/// One scene on one count of threads.
pub struct Race {
    pub scene: String,
    pub threads: usize,
    /// For each of [`ENGINES`] that ran.
    pub figures: Vec<Option<Figures>>,
}

impl Race {
    /// The fastest peer's time over ours.
    pub fn ratio(&self) -> Option<f64> {
        let peers = self.figures[1..].iter().flatten().map(|peer| peer.mean_ms);
        Some(peers.reduce(f64::min)? / self.figures[0]?.mean_ms)
    }

    pub fn is_standard(&self) -> bool {
        STANDARD.iter().any(|scene| scene.0 == self.scene)
    }

    pub fn live_rows(&self) -> String {
        let Self { scene, threads, figures } = self;
        let row = |(engine, figures): (&str, &Option<Figures>)| {
            let Figures { mean_ms, worst_ms, peak_mb, lost, height, overlap, gap, .. } = (*figures)?;
            let ratio =
                self.figures[0].map_or(String::new(), |ours| format!("{:.2}", mean_ms / ours.mean_ms));
            let cost = format!("{mean_ms:9.3} {worst_ms:9.1} {peak_mb:8.0} {ratio:>9}");
            let quality = format!("{lost:5} {height:9.3} {overlap:10.4} {gap:8.4}");
            Some(format!("{scene:12} {threads:7} {engine:6} {cost} {quality}\n"))
        };
        ENGINES.iter().map(|engine| engine.name).zip(figures).filter_map(row).collect()
    }

    /// One figure of each engine.
    fn cell(&self, text: impl Fn(Figures) -> String) -> String {
        self.figures.iter().map(|figures| figures.map_or("-".into(), &text)).collect::<Vec<_>>().join(" / ")
    }
}

/// The counts of threads, each with the geometric mean of the ratios on the standard scenes, if all ran.
pub fn means(races: &[Race]) -> Vec<(usize, f64)> {
    let counts = by_scene(races).next().into_iter().flatten().map(|race| race.threads);
    let mean = |threads: usize| {
        let log_ratio = |scene: &str| {
            Some(races.iter().find(|race| race.threads == threads && race.scene == scene)?.ratio()?.ln())
        };
        let sum: f64 = STANDARD.iter().map(|scene| log_ratio(scene.0)).sum::<Option<_>>()?;
        Some((threads, (sum / STANDARD.len() as f64).exp()))
    };
    counts.filter_map(mean).collect()
}

pub fn by_scene(races: &[Race]) -> impl Iterator<Item = &[Race]> + Clone {
    races.chunk_by(|a, b| a.scene == b.scene)
}

pub fn threads_text(threads: usize) -> String {
    format!("{threads} thread{}", if threads == 1 { "" } else { "s" })
}

pub fn provenance(rounds: usize) -> String {
    let titles: Vec<_> = ENGINES.iter().map(|engine| engine.title).collect();
    format!(
        "Written by `scripts/compare solver --rounds {rounds} --write docs/performance.md` on {}.\n\
         A cell of several figures is {}.",
        machine(),
        titles.join(" / ")
    )
}

pub fn tables(races: &[Race]) -> String {
    let timed = races.iter().map(|race| {
        vec![
            format!("`{}`", race.scene),
            race.threads.to_string(),
            race.cell(|figures| three_digits(figures.mean_ms)),
            race.ratio().map_or("-".into(), |ratio| format!("**{ratio:.2}**")),
            race.cell(|figures| three_digits(figures.worst_ms)),
            race.cell(|figures| format!("{:.0}", figures.peak_mb)),
        ]
    });
    let mut text = table(
        &["Scene", "Threads", "ms a step", "Fastest peer over b3d", "Worst step, ms", "Peak MB"],
        timed,
    );
    for (threads, mean) in means(races) {
        text += &format!(
            "\nThe geometric mean of the standard scenes is **{mean:.2}** on {}.",
            threads_text(threads)
        );
    }

    let firsts = || by_scene(races).map(|races| &races[0]);
    let judged = firsts().map(|race| {
        let only_if = |applies: bool, figure: fn(Figures) -> f64| {
            if applies { race.cell(|figures| format!("{:.1}", 1e3 * figure(figures))) } else { String::new() }
        };
        vec![
            format!("`{}`", race.scene),
            race.cell(|figures| figures.lost.to_string()),
            race.cell(|figures| format!("{:.2}", figures.height)),
            only_if(true, |figures| figures.overlap),
            only_if(race.scene.starts_with("pyramid"), |figures| figures.drift),
            only_if(race.figures.iter().flatten().any(|figures| figures.gap > 0.0), |figures| figures.gap),
        ]
    });
    let heads = ["Scene", "Lost", "Mean height, m", "Deepest overlap, mm", "Drift, mm", "Joint gap, mm"];
    text = format!("{}\n\n{}", text.trim_end(), table(&heads, judged));

    let cast = firsts().filter(|race| race.figures.iter().flatten().any(|figures| figures.ray_us > 0.0));
    let cast = cast.map(|race| {
        let hits = race.cell(|figures| format!("{:.1}", 100.0 * figures.ray_hits));
        vec![format!("`{}`", race.scene), race.cell(|figures| three_digits(figures.ray_us)), hits]
    });
    if cast.clone().next().is_some() {
        text += &format!("\n{}", table(&["Scene", "µs a ray", "Rays that hit, %"], cast));
    }
    text
}
