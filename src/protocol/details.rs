//! What some events tell people, beyond the fields that a program gets.

/// Says more than a goodbye's reason does.
#[derive(Clone, Copy, Debug)]
pub enum GoodbyeDetail {
    SessionSaved,
    Full(ConnectionLimit),
    /// The decoder's account of what arrived in place of lines.
    Foreign(&'static str),
}

/// The limit that a newcomer has met, and how many connections it allows.
#[derive(Clone, Copy, Debug)]
pub enum ConnectionLimit {
    PerAddress(usize),
    Total(usize),
}

/// How the times of an exercise or a lab stand.
#[derive(Clone, Debug)]
pub struct OpenTimes {
    pub of: TimesOf,
    /// From `Access::describe`, which knows the lab's time zone.
    pub status: String,
}

#[derive(Clone, Debug)]
pub enum TimesOf {
    Exercise(String),
    ExerciseForSection { exercise: String, section: String },
    Lab(String),
    LabForSection { lab: String, section: String },
}

/// What someone on the class list learns of the labs when they log in.
#[derive(Clone, Debug)]
pub enum LabWelcome {
    Staff {
        problems: Vec<String>,
    },
    Student {
        /// From the lab that matters most to them. It may be empty.
        welcome: String,
        /// The labs that are running for other sections only.
        shut_out_of: Vec<OpenTimes>,
    },
}
