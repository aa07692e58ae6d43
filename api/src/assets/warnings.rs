//! What a load has to tell the program.

/// A warning names at most this many things that were left out.
const MAX_NAMED: usize = 32;

#[derive(Default)]
pub(super) struct Warnings {
    /// Each is a warning of its own: something that is damaged or missing.
    pub faults: Vec<String>,
    /// What the file uses and the engine does not. They make one warning.
    left_out: Vec<String>,
}

impl Warnings {
    pub fn leave_out(&mut self, what: impl Into<String>) {
        let what = what.into();
        if self.left_out.len() <= MAX_NAMED && !self.left_out.contains(&what) {
            self.left_out.push(if self.left_out.len() == MAX_NAMED { "and more".into() } else { what });
        }
    }

    pub fn into_lines(mut self) -> Vec<String> {
        if !self.left_out.is_empty() {
            self.faults.push(format!("these are left out: {}", self.left_out.join("; ")));
        }
        self.faults
    }
}
