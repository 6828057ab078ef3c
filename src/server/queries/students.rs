//! The students and the lab that a command or a view is limited to.

use crate::lab::sections;
use crate::lab::timetable::{Audience, Timetable};
use crate::model::{Identity, Refusal, RefusalCode, Role};
use crate::protocol::lab_records::Choices;
use crate::protocol::{Scope, SectionChoice};
use crate::server::Server;

/// The class list, or one section of it, as it was a moment ago.
pub struct Students {
    pub members: Vec<Identity>,
    /// As the lab files or the class list spell it.
    pub section: Option<String>,
    pub all_sections: Vec<String>,
    /// Those that whoever asked is tied to.
    own_sections: Vec<String>,
}

impl Students {
    /// Those whom `me` means by `choice`.
    pub async fn read(
        server: &Server,
        me: Option<&Identity>,
        choice: &SectionChoice,
    ) -> Result<Self, Refusal> {
        let section = match choice {
            SectionChoice::Named(typed) => Some(typed.as_str()),
            SectionChoice::Unsaid => me.and_then(Identity::only_section),
            SectionChoice::Every => None,
        };
        let mut roster = server.store.report(|db| db.roster()).await?;
        roster.retain(|account| account.role == Role::Student);
        let all_sections = server.world.with(|world, _| {
            let labs = world.classroom.course().labs();
            sections::names(labs.flat_map(|lab| lab.section_names()), &roster)
        });
        let section = section.map(|typed| sections::find(typed, &all_sections)).transpose();
        let section = section.map_err(|why| RefusalCode::NotFound.because(format!("{why}.")))?;
        roster.retain(|account| sections::is_in(&account.person.sections, section.as_deref()));
        Ok(Self {
            members: roster.into_iter().map(Identity::from).collect(),
            section,
            all_sections,
            own_sections: me.map(|it| it.sections.to_vec()).unwrap_or_default(),
        })
    }

    /// Refuses a command that would reach several sections, unless it asks for that. `sections`
    /// are those that its lab lists, and `line` is the command without any.
    pub fn check_section_is_said(
        &self,
        choice: &SectionChoice,
        sections: &[String],
        line: &str,
    ) -> Result<(), Refusal> {
        // A lab that lists none is for the whole class, and so for more than a TA's own sections.
        let sections = if sections.is_empty() { &self.own_sections } else { sections };
        if self.section.is_some() || *choice == SectionChoice::Every || sections.len() < 2 {
            return Ok(());
        }
        let lines = sections.iter().map(|name| format!("  {line} section {name}\n"));
        Err(RefusalCode::NeedsSection.because(format!(
            "Nothing was changed, because there are several sections. Type one of these:\n\
             {}  {line} every section",
            lines.collect::<String>()
        )))
    }

    /// For the staff log: what a command was for.
    pub fn subject(&self, scope: &Scope) -> String {
        let what = scope.what_or_all();
        self.section.as_ref().map_or(what.to_owned(), |name| format!("{what} section {name}"))
    }

    /// The lab that `scope` names or else, if there is any, the one that matters to them most.
    pub fn lab(
        &self,
        server: &Server,
        scope: &Scope,
    ) -> Result<(Option<Timetable>, Choices), Refusal> {
        server.world.with(|world, now| {
            let course = world.classroom.course();
            let audience = Audience::of_section(self.section.as_ref());
            let timetable = match scope.what.as_str() {
                "" => course.by_relevance(audience, now.time).first().copied(),
                id => Some(course.find_lab(id)?),
            };
            let choices = Choices {
                lab: timetable.map(|timetable| timetable.lab.id.clone()),
                labs: course.labs().map(|lab| lab.id.clone()).collect(),
                section: self.section.clone(),
                sections: self.all_sections.clone(),
            };
            Ok((timetable.cloned(), choices))
        })
    }
}
