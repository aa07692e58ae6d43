//! The results as Markdown tables.

use super::figures::Figures;
use crate::engines::ENGINES;
use crate::markdown::{machine, table, three_digits};
use crate::scenes::catalogue::STANDARD;
use crate::scenes::games::GAMES;

pub const LIVE_HEADING: &str = "scene        threads engine ms a step    99% ms  worst ms  peak MB  over b3d  lost  height m  overlap m    gap m";

/// The scenes that have a mean.
#[derive(Clone, Copy)]
pub enum Set {
    Standard,
    Games,
}

impl Set {
    pub const ALL: [Self; 2] = [Self::Standard, Self::Games];

    pub fn scenes(self) -> Vec<&'static str> {
        match self {
            Self::Standard => STANDARD.iter().map(|scene| scene.0).collect(),
            Self::Games => GAMES.iter().map(|game| game.0).collect(),
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Games => "game",
        }
    }
}

/// One scene on one count of threads.
pub struct Race {
    pub scene: String,
    pub threads: usize,
    /// For each of [`ENGINES`] that ran.
    pub figures: Vec<Option<Figures>>,
}

impl Race {
    /// The fastest peer's mean time over ours.
    pub fn ratio(&self) -> Option<f64> {
        self.ratio_of(|figures| figures.mean_ms)
    }

    /// The least of a figure among the peers, over ours.
    fn ratio_of(&self, figure: fn(&Figures) -> f64) -> Option<f64> {
        Some(self.figures[1..].iter().flatten().map(figure).reduce(f64::min)? / figure(&self.figures[0]?))
    }

    pub fn live_rows(&self) -> String {
        let Self { scene, threads, figures } = self;
        let row = |(engine, figures): (&str, &Option<Figures>)| {
            let all @ Figures { mean_ms, p99_ms, worst_ms, peak_mb, lost, height, overlap, gap, .. } =
                (*figures)?;
            let ratio =
                self.figures[0].map_or(String::new(), |ours| format!("{:.2}", mean_ms / ours.mean_ms));
            let cost = format!("{mean_ms:9.3} {p99_ms:9.2} {worst_ms:9.1} {peak_mb:8.0} {ratio:>9}");
            let quality = format!("{lost:5} {height:9.3} {overlap:10.4} {gap:8.4}");
            let mark = if all.is_broken() { " broken" } else { "" };
            Some(format!("{scene:12} {threads:7} {engine:6} {cost} {quality}{mark}\n"))
        };
        ENGINES.iter().map(|engine| engine.name).zip(figures).filter_map(row).collect()
    }

    /// One figure of each engine.
    fn cell(&self, text: impl Fn(Figures) -> String) -> String {
        self.figures.iter().map(|figures| figures.map_or("-".into(), &text)).collect::<Vec<_>>().join(" / ")
    }
}

/// The counts of threads, each with the geometric mean of the ratios on a set, if all its scenes ran.
pub fn means(races: &[Race], set: Set) -> Vec<(usize, f64)> {
    let counts = by_scene(races).next().into_iter().flatten().map(|race| race.threads);
    let mean = |threads: usize| {
        let log_ratio = |scene: &str| {
            Some(races.iter().find(|race| race.threads == threads && race.scene == scene)?.ratio()?.ln())
        };
        let sum: f64 = set.scenes().into_iter().map(log_ratio).sum::<Option<_>>()?;
        Some((threads, (sum / set.scenes().len() as f64).exp()))
    };
    counts.filter_map(mean).collect()
}

pub fn by_scene(races: &[Race]) -> impl Iterator<Item = &[Race]> + Clone {
    races.chunk_by(|a, b| a.scene == b.scene)
}

pub fn threads_text(threads: usize) -> String {
    format!("{threads} thread{}", if threads == 1 { "" } else { "s" })
}

pub fn provenance(rounds: usize, seed: u32) -> String {
    let titles: Vec<_> = ENGINES.iter().map(|engine| engine.title).collect();
    format!(
        "Written by `scripts/compare solver --rounds {rounds} --seed {seed} --write docs/performance.md` on {}.\n\
         A cell of several figures is {}, and ✗ marks a run that broke its scene.",
        machine(),
        titles.join(" / ")
    )
}

pub fn tables(races: &[Race]) -> String {
    let timed = races.iter().map(|race| {
        vec![
            format!("`{}`", race.scene),
            race.threads.to_string(),
            race.cell(|figures| three_digits(figures.mean_ms) + if figures.is_broken() { "✗" } else { "" }),
            race.ratio().map_or("-".into(), |ratio| format!("**{ratio:.2}**")),
            race.cell(|figures| three_digits(figures.p99_ms)),
            race.ratio_of(|figures| figures.p99_ms).map_or("-".into(), |ratio| format!("{ratio:.2}")),
            race.cell(|figures| format!("{:.0}", figures.peak_mb)),
        ]
    });
    let mut text = table(
        &[
            "Scene",
            "Threads",
            "ms a step",
            "Fastest peer over b3d",
            "99th percentile, ms",
            "Least of a peer over b3d",
            "Peak MB",
        ],
        timed,
    );
    for set in Set::ALL {
        for (threads, mean) in means(races, set) {
            let (title, threads) = (set.title(), threads_text(threads));
            text += &format!("\nThe geometric mean of the {title} scenes is **{mean:.2}** on {threads}.");
        }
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
