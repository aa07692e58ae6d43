//! Tables of results, and the part of a page that they replace.

use std::path::Path;

use crate::Result;

/// The part of a page between two equal marks.
pub struct Section<'a> {
    pub page: &'a Path,
    pub mark: &'a str,
}

impl Section<'_> {
    /// The text of the page before the section, and after it.
    pub fn surroundings(&self) -> Result<[String; 2]> {
        let (page, mark) = (self.page.display(), self.mark);
        let text = std::fs::read_to_string(self.page).map_err(|error| format!("{page}: {error}"))?;
        match text.split(mark).collect::<Vec<_>>()[..] {
            [before, _, after] => Ok([before, after].map(String::from)),
            _ => Err(format!("{page} needs a {mark} line before the results and one after").into()),
        }
    }

    pub fn replace(&self, text: &str) -> Result<()> {
        let ([before, after], mark) = (self.surroundings()?, self.mark);
        Ok(std::fs::write(self.page, format!("{before}{mark}\n\n{text}\n{mark}{after}"))?)
    }
}

pub fn table(heads: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: String = rows.map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
    format!("| {} |\n{}|\n{rows}", heads.join(" | "), "|---".repeat(heads.len()))
}

pub fn three_digits(number: f64) -> String {
    format!("{number:.*}", (2.0 - number.log10().floor()).clamp(0.0, 4.0) as usize)
}

/// The processor and the solver's lanes, for the line that says where figures come from.
pub fn machine() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split(": ").nth(1));
    let lanes = b3d_physics::World::new().simd_lanes();
    format!("{}, with {lanes} SIMD lanes", model.unwrap_or(std::env::consts::ARCH))
}
