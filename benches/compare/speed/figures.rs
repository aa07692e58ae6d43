//! The measurements of a run, and the line of text by which its process reports them.

/// A gap or an overlap beyond this breaks a scene (m).
const VISIBLE_ERROR: f64 = 0.05;

/// A figure that does not apply to a scene is 0.
#[derive(Clone, Copy, Default)]
pub struct Figures {
    pub mean_ms: f64,
    /// The time that 99% of the steps stay within.
    pub p99_ms: f64,
    pub worst_ms: f64,
    pub peak_mb: f64,
    /// The time of a ray cast, and the fraction of the rays that hit.
    pub ray_us: f64,
    pub ray_hits: f64,
    /// Bodies that have left their container or passed through their floor.
    pub lost: f64,
    /// The mean height of the dynamic bodies, which shows a soft heap or a frozen one (m).
    pub height: f64,
    /// The furthest that any body has moved (m).
    pub drift: f64,
    /// The widest gap between the two anchors of a joint (m).
    pub gap: f64,
    /// The deepest penetration between two bodies (m).
    pub overlap: f64,
}

impl Figures {
    pub fn to_line(mut self) -> String {
        self.fields().map(|figure| figure.to_string()).join(" ")
    }

    pub fn from_line(line: &str) -> Option<Self> {
        let (mut figures, mut words) = (Self::default(), line.split_whitespace());
        for field in figures.fields() {
            *field = words.next()?.parse().ok()?;
        }
        Some(figures)
    }

    /// The run with the lower mean step time, and the lower ray time and 99th percentile of the two. Noise only ever adds time.
    pub fn best(self, other: Self) -> Self {
        Self {
            p99_ms: self.p99_ms.min(other.p99_ms),
            ray_us: self.ray_us.min(other.ray_us),
            ..if other.mean_ms < self.mean_ms { other } else { self }
        }
    }

    /// Whether it lost a body, or ends with a joint or an overlap that a player would see.
    pub fn is_broken(&self) -> bool {
        self.lost > 0.0 || self.gap.max(self.overlap) > VISIBLE_ERROR
    }

    fn fields(&mut self) -> [&mut f64; 11] {
        let Self { mean_ms, p99_ms, worst_ms, peak_mb, ray_us, ray_hits, lost, height, drift, gap, overlap } =
            self;
        [mean_ms, p99_ms, worst_ms, peak_mb, ray_us, ray_hits, lost, height, drift, gap, overlap]
    }
}
