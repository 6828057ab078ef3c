//! The ideas that a turn or a question tests, for an instructor who asks what to teach again.

/// One idea that a student can get wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Concept {
    /// Programs match on it, so it never changes. No two concepts share one.
    pub key: &'static str,
    pub title: &'static str,
}

/// A concept that was tested, and how the student did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConceptResult {
    pub concept: Concept,
    pub missed: bool,
}
