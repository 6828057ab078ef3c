//! The versions of the rules.

/// Which rules a session is played and graded by. It keeps the version that it started with.
///
/// Any change that would make a stored session play or score differently needs a new version, and
/// the old behaviour stays under the old one. Code that differs between versions matches on this
/// enum with no catch-all arm, so the compiler lists every such place when a version is added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RulesVersion {
    V1 = 1,
    /// The walk quiz takes the handout's sentences as endings, and there is an undo quiz.
    V2 = 2,
}

impl RulesVersion {
    /// The version of every new session.
    pub const LATEST: Self = Self::V2;

    pub fn from_number(number: u32) -> Option<Self> {
        [Self::V1, Self::V2].into_iter().find(|version| version.number() == number)
    }

    pub fn number(self) -> u32 {
        self as u32
    }
}
