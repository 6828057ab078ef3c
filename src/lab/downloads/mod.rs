//! A class's work as a learning platform hands it out: whose each file is, which attempt it belongs
//! to, and whether that was late. Only the files' paths are looked at here.
//!
//! As with a class list, every file is accounted for, and whatever is in doubt is refused, all in
//! one report.

mod paths;
mod senders;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use jiff::civil::DateTime;

use super::Exercise;
use super::profile::describe;
use super::timetable::{Access, Audience, Timetable};
use crate::model::Identity;
use crate::store::Account;
use crate::text::counted;
use paths::{Clue, Reading, Sender, is_litter, time_of, without_copy_number};
use senders::Students;

/// What the instructor says about who is who.
#[derive(Default)]
pub struct Hints {
    /// Each is a sender's label and their student, or `None` to leave their files out. A label that
    /// is there several times is a group.
    pub who: Vec<(String, Option<Account>)>,
    pub trusts_names: bool,
}

/// A download whose every file is in `work`, or else is counted in `remarks`.
#[derive(Debug)]
pub struct Download {
    pub work: Vec<Work>,
    pub remarks: Vec<String>,
}

/// All that one student handed in.
#[derive(Debug)]
pub struct Work {
    pub student: Account,
    /// What `--who` calls them.
    pub label: String,
    /// The newest comes first.
    pub deliveries: Vec<Delivery>,
}

/// The files of one attempt.
#[derive(Clone, Debug, Default)]
pub struct Delivery {
    /// As it is written. It is empty if the platform gives none.
    pub date: String,
    /// The start of a path that the platform takes back as this student's.
    pub prefix: Option<String>,
    /// Each file's place in the download, and its path among the student's own.
    pub files: Vec<(usize, String)>,
    time: Option<DateTime>,
    is_marked_late: bool,
    is_from_canvas: bool,
}

impl Download {
    /// `paths` have `/` between their folders. An error lists every doubt, and the ways out.
    pub fn sort(paths: &[String], roster: &[Account], hints: &Hints) -> Result<Self, String> {
        let students = Students::new(roster);
        let sent = by_sender(&unwrapped(paths, &students, hints));
        if sent.is_empty() {
            return Err("it holds nobody's files".to_owned());
        }
        let is_unknown = |label: &String| sent.keys().all(|it| it.label != *label);
        if let Some((label, _)) = hints.who.iter().find(|(label, _)| is_unknown(label)) {
            return Err(format!("--who names '{label}', and nothing in it is called that"));
        }
        let mut download = Self { work: Vec::new(), remarks: Vec::new() };
        let mut doubts = Vec::new();
        let mut labels = HashMap::new();
        let mut in_all = 0;
        let findings = students.identify(&Vec::from_iter(sent.keys()), hints.trusts_names);
        for ((Sender { label, .. }, deliveries), finding) in sent.into_iter().zip(findings) {
            let count = deliveries.iter().map(|it| it.files.len()).sum::<usize>();
            in_all += count;
            let named = hints.who.iter().filter(|(it, _)| *it == label);
            let mut owners: Vec<_> = named.map(|(_, student)| student.as_ref()).collect();
            match finding {
                _ if !owners.is_empty() => owners.dedup(),
                Ok(student) => owners.push(Some(student)),
                Err(doubt) => doubts.push(format!("'{label}' {doubt}")),
            }
            for owner in owners {
                let Some(student) = owner.filter(|it| !it.is_dropped) else {
                    let whose = owner.map_or_else(|| format!("'{label}'"), describe);
                    let files = counted(count, "file");
                    download.remarks.push(format!("Left out {files} of {whose}."));
                    continue;
                };
                if let Some(other) = labels.insert(student.id, label.clone()) {
                    doubts
                        .push(format!("'{label}' and '{other}' both match {}", describe(student)));
                }
                if deliveries.len() > 1 && deliveries.iter().any(|it| it.time.is_none()) {
                    doubts.push(format!(
                        "'{label}' has several attempts whose dates cannot be read; unpack the \
                         download, and keep only the one that counts"
                    ));
                }
                let (student, label) = (student.clone(), label.clone());
                download.work.push(Work { student, label, deliveries: deliveries.clone() });
            }
        }
        if in_all < paths.len() {
            let files = counted(paths.len() - in_all, "file");
            download.remarks.push(format!("Left out {files} that no student handed in."));
        }
        if doubts.is_empty() { Ok(download) } else { Err(refusal(&doubts)) }
    }
}

fn refusal(doubts: &[String]) -> String {
    format!(
        "it is not clear whose some files are:\n  {}\nSay whose they are with --who 'LABEL=ID', \
         where LABEL is what stands in quotes above, and ID is a student's id, login or @handle. For \
         a group, repeat that for each member. --who 'LABEL=nobody' leaves the files out. If a \
         student is new, run `wumpd roster import` first.",
        doubts.join("\n  ")
    )
}

/// Each path with its place, less the litter and the folders that hold the whole download.
fn unwrapped<'a>(paths: &'a [String], students: &Students, hints: &Hints) -> Vec<(usize, &'a str)> {
    let mut paths: Vec<_> = paths.iter().map(String::as_str).enumerate().collect();
    loop {
        paths.retain(|(_, path)| !is_litter(path));
        let Some(&(_, first)) = paths.first() else { return paths };
        let Some(folder) = first.find('/').map(|slash| &first[..=slash]) else { return paths };
        let sender = Reading::of(first).sender;
        let is_somebody = || {
            sender.clue != Clue::Folder
                || hints.who.iter().any(|(label, _)| *label == sender.label)
                || students.identify(&[&sender], true).iter().any(Result::is_ok)
        };
        if !paths.iter().all(|(_, path)| path.starts_with(folder)) || is_somebody() {
            return paths;
        }
        paths.iter_mut().for_each(|(_, path)| *path = &path[folder.len()..]);
    }
}

fn by_sender(paths: &[(usize, &str)]) -> BTreeMap<Sender, Vec<Delivery>> {
    let mut sent: BTreeMap<_, Vec<Delivery>> = BTreeMap::new();
    let mut paths = paths.to_vec();
    paths.sort_by_key(|(_, path)| *path);
    for (place, path) in paths {
        let Reading { sender, date, is_marked_late, prefix, file } = Reading::of(path);
        let is_from_canvas = matches!(sender.clue, Clue::Canvas { .. } | Clue::Anonymous);
        let theirs = sent.entry(sender).or_default();
        let is_same = |it: &Delivery| it.date == date && it.is_marked_late == is_marked_late;
        let index = theirs.iter().position(is_same).unwrap_or(theirs.len());
        if index == theirs.len() {
            let (time, files) = (time_of(&date), Vec::new());
            theirs.push(Delivery { date, prefix, files, time, is_marked_late, is_from_canvas });
        }
        theirs[index].files.push((place, file));
    }
    for deliveries in sent.values_mut() {
        deliveries.sort_by_key(|it| std::cmp::Reverse(it.time));
    }
    sent
}

impl Delivery {
    /// Why it is late, or may be. A date is read in the lab's time zone, and held against the
    /// student's own deadline, with their extensions and extra time.
    pub fn lateness(
        &self,
        timetable: &Timetable,
        exercise: &Exercise,
        student: &Identity,
    ) -> Option<String> {
        if self.date.is_empty() {
            return self.is_marked_late.then(|| "Canvas has marked it as late".to_owned());
        }
        let in_the_end = timetable.access(exercise, Audience::Student(student), Timestamp::MAX);
        let Access::Closed { since: deadline } = in_the_end else { return None };
        let lab = &timetable.lab;
        let (date, shown) = (&self.date, lab.show_time(deadline));
        match self.time.and_then(|time| lab.time_zone.to_timestamp(time).ok()) {
            Some(time) if time < deadline => None,
            Some(_) => Some(format!("it is from {date}, and their deadline was {shown}")),
            None => {
                Some(format!("its date, {date}, cannot be read, and their deadline was {shown}"))
            }
        }
    }

    /// Its files under the names that the student gave them. Canvas calls a file that it has had
    /// before `main-2.cpp`, which breaks `#include` and Java. A number stays if the student meant
    /// it: two files would get one name without it, or `is_mentioned` finds it in their code.
    pub fn original_names(
        &self,
        mut is_mentioned: impl FnMut(&str) -> bool,
    ) -> Vec<(usize, String)> {
        let plain = |name: &String| without_copy_number(name).unwrap_or_else(|| name.clone());
        let mut files = self.files.clone();
        for (_, name) in files.iter_mut().filter(|_| self.is_from_canvas) {
            let original = plain(name);
            let is_alone = self.files.iter().filter(|(_, it)| plain(it) == original).count() == 1;
            if original != *name && is_alone && !is_mentioned(name) {
                *name = original;
            }
        }
        files
    }
}
