//! Makes a failing input as short as it can be.

use std::time::{Duration, Instant};

/// The verdict is settled before shrinking begins, so the clock may cut it short.
const TIME: Duration = Duration::from_secs(8);

/// The shortest failing input seen so far, with what it showed, and the budget for more runs.
pub struct Shrinker<Part, Proof> {
    pub input: Vec<Part>,
    pub proof: Proof,
    runs_left: u32,
    deadline: Instant,
}

impl<Part: Clone, Proof> Shrinker<Part, Proof> {
    pub fn new(input: Vec<Part>, proof: Proof) -> Self {
        Self { input, proof, runs_left: 250, deadline: Instant::now() + TIME }
    }

    /// Keeps `candidate` if it is shorter, and `fails` finds the same fault with it.
    pub fn attempt(
        &mut self,
        candidate: Vec<Part>,
        fails: &mut impl FnMut(&[Part]) -> Option<Proof>,
    ) -> bool {
        if candidate.len() >= self.input.len() || self.is_spent() {
            return false;
        }
        self.runs_left -= 1;
        let Some(proof) = fails(&candidate) else { return false };
        self.input = candidate;
        self.proof = proof;
        true
    }

    /// Tries to leave out each half, then each quarter, and so on down to single parts.
    pub fn leave_out_parts(&mut self, fails: &mut impl FnMut(&[Part]) -> Option<Proof>) {
        let mut size = self.input.len().div_ceil(2);
        while size > 0 && !self.is_spent() {
            let length_before = self.input.len();
            let mut end = length_before;
            while end > 0 {
                let start = end.saturating_sub(size);
                self.attempt([&self.input[..start], &self.input[end..]].concat(), fails);
                end = start;
            }
            // Once one part has gone, another may no longer be needed.
            if size > 1 || self.input.len() == length_before {
                size /= 2;
            }
        }
    }

    fn is_spent(&self) -> bool {
        self.runs_left == 0 || Instant::now() > self.deadline
    }
}
