//! Which student each sender of a download is. This turns a path's clue into a person, as a class
//! list would give them, and the matcher of class lists does the rest.

use std::collections::{HashMap, HashSet};

use super::paths::{Clue, Sender};
use crate::lab::keys::{Keys, key};
use crate::lab::matching::{MatchBy, match_each};
use crate::lab::names::{Likeness, Name, squeezed, words};
use crate::lab::profile::{Profile, describe};
use crate::model::Role;
use crate::store::{Account, Person};
use crate::text::listed;

const MOST_SUGGESTED: usize = 3;

/// A sender's account, or else the rest of a sentence that starts with their label.
pub type Finding<'a> = Result<&'a Account, String>;

/// The roster's students, ready to be looked up.
pub struct Students<'a> {
    roster: &'a [Account],
    profiles: Vec<(&'a Account, Profile<'a>)>,
    /// Every id, login and address.
    keys: HashSet<String>,
    /// Each way in which Canvas may run a name together, with the places in `profiles` that it fits.
    spellings: HashMap<String, Vec<usize>>,
}

impl<'a> Students<'a> {
    pub fn new(roster: &'a [Account]) -> Self {
        let students = roster.iter().filter(|account| account.role == Role::Student);
        let profiles: Vec<_> = students.map(|it| (it, Profile::of(&it.person))).collect();
        let keys = profiles.iter().flat_map(|(_, it)| it.keys.main.iter().cloned()).collect();
        let mut spellings: HashMap<_, Vec<_>> = HashMap::new();
        for (place, (account, _)) in profiles.iter().enumerate() {
            // Nothing says where a last name starts, so each word gets its turn at the front.
            let mut words = words(&account.person.name);
            for _ in 0..words.len() {
                spellings.entry(words.concat()).or_default().push(place);
                words.rotate_left(1);
            }
        }
        Self { roster, profiles, keys, spellings }
    }

    /// A finding for each sender. With `trusts_names`, a missing middle name is no doubt.
    pub fn identify(&self, senders: &[&Sender], trusts_names: bool) -> Vec<Finding<'a>> {
        let people: Vec<_> = senders.iter().map(|it| self.person(it, senders)).collect();
        let surely = match_each(&people, self.roster, None);
        let by_name = match_each(&people, self.roster, Some(MatchBy::Name));
        let has_id = |sender: &Sender, account: &Account| match &sender.clue {
            Clue::Canvas { id, .. } => Some(Keys::of(&account.person).has(id)),
            _ => None,
        };
        let mut pairs = senders.iter().zip(&surely);
        let knows_ids =
            pairs.any(|(sender, it)| it.and_then(|it| has_id(sender, it)) == Some(true));
        let find = |(index, sender): (usize, &&Sender)| match (surely[index], by_name[index]) {
            // Where the roster has Canvas's ids, another id may be a namesake from another class.
            (Some(account), _)
                if knows_ids && !trusts_names && has_id(sender, account) == Some(false) =>
            {
                Err(format!(
                    "has the name of {}, but not their id; --match name accepts that",
                    describe(account)
                ))
            }
            (Some(account), _) => Ok(account),
            (None, Some(account)) if trusts_names => Ok(account),
            (None, Some(account)) => {
                Err(format!("may be {}; --match name accepts that", describe(account)))
            }
            (None, None) => Err(self.doubt(sender, &people[index])),
        };
        senders.iter().enumerate().map(find).collect()
    }

    fn doubt(&self, sender: &Sender, person: &Person) -> String {
        if sender.clue == Clue::Anonymous {
            return "is anonymous; reveal the names on your platform, and download again".into();
        }
        let profile = Profile::of(person);
        let is_alike = |other: &Profile| profile.likeness(other) >= Some(Likeness::Close);
        let alike = self.profiles.iter().filter(|(_, it)| is_alike(it)).take(MOST_SUGGESTED);
        match listed(alike.map(|(account, _)| describe(account)), "or").as_str() {
            "" => "matches no student on the roster".to_owned(),
            alike => format!("may be {alike}"),
        }
    }

    fn person(&self, sender: &Sender, all: &[&Sender]) -> Person {
        let named = |name: &str| Person { name: name.to_owned(), ..Person::default() };
        match &sender.clue {
            Clue::Canvas { name, id } => {
                let keys = Keys { extra: key(id).into_iter().collect(), ..Keys::default() };
                Person { keys: keys.to_stored(), ..named(self.canvas_name(name, id)) }
            }
            Clue::Moodle(name) => named(self.without_group(name, all)),
            Clue::Brightspace(name) => named(name),
            Clue::Blackboard => {
                logins(&sender.label, all).find_map(|it| self.with_key(it)).unwrap_or_default()
            }
            Clue::Folder => self.with_key(&sender.label).unwrap_or_else(|| {
                // Such as `Ada Quill (7001001)`.
                let (ids, name): (Vec<_>, Vec<_>) = words(&sender.label)
                    .into_iter()
                    .partition(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
                match &ids[..] {
                    [id] if !name.is_empty() && self.with_key(id).is_some() => Person {
                        student_id: id.clone(),
                        keys: key(id).into_iter().collect(),
                        ..named(&name.join(" "))
                    },
                    _ => named(&sender.label),
                }
            }),
            Clue::Anonymous => Person::default(),
        }
    }

    /// Someone known only by this id, login or address, if a student has it. A roster without
    /// logins has them before the `@` of its addresses.
    fn with_key(&self, text: &str) -> Option<Person> {
        let key = key(text)?;
        let start = format!("{key}@");
        let keys: Vec<_> = if self.keys.contains(&key) {
            vec![key]
        } else {
            let without_login = self.profiles.iter().filter(|(it, _)| it.person.login.is_empty());
            let keys = without_login.flat_map(|(_, profile)| &profile.keys.main);
            keys.filter(|it| it.starts_with(&start)).cloned().collect()
        };
        (!keys.is_empty()).then(|| Person { keys, ..Person::default() })
    }

    /// The name on the roster that Canvas has run together. Someone who has the id too may go by
    /// another first name there, as long as the name is nobody else's.
    fn canvas_name<'b>(&'b self, name: &'b str, id: &str) -> &'b str {
        let (spelling, id) = (squeezed(name), key(id).unwrap_or_default());
        let has_id = |it: &Profile| it.keys.main.contains(&id) || it.keys.extra.contains(&id);
        let found = match self.spellings.get(&spelling) {
            Some(places) => {
                let fitting = || places.iter().map(|place| &self.profiles[*place].1);
                let first = fitting().next();
                // `leeann` is Ann Lee, but also Lee Ann or Leea Nn.
                let is_one_name = fitting().all(|it| Some(&it.name) == first.map(|it| &it.name));
                fitting().find(|it| has_id(it)).or(first.filter(|_| is_one_name))
            }
            None => self.profiles.iter().map(|(_, profile)| profile).find(|it| {
                let is_first = |word: &String| word.len() > 1 && spelling.starts_with(word);
                has_id(it) && words(&it.person.name).iter().any(is_first)
            }),
        };
        found.map_or(name, |profile| &profile.person.name)
    }

    /// `Ada Quill` for `Team 1-Ada Quill`. But `Mary-Ann Lee` is not Ann Lee, so one bare word is a
    /// group only if it stands before another sender's name too.
    fn without_group<'b>(&self, text: &'b str, all: &[&Sender]) -> &'b str {
        let is_known = |text: &str| {
            let name = Name::new(text);
            name.is_some() && self.profiles.iter().any(|(_, profile)| profile.name == name)
        };
        let is_group = |start: &str| {
            !start.trim_end_matches('-').chars().all(char::is_alphabetic)
                || all.iter().any(|other| match &other.clue {
                    Clue::Moodle(name) => {
                        name != text && name.starts_with(start) && !is_known(name)
                    }
                    _ => false,
                })
        };
        let mut splits = text.match_indices('-').map(|(at, _)| text.split_at(at + 1));
        let member = splits.find(|(start, name)| is_known(name) && is_group(start));
        member.filter(|_| !is_known(text)).map_or(text, |(_, name)| name)
    }
}

/// What may follow the assignment's title in a label of Blackboard's, longest first. The title is
/// something that every label starts with.
fn logins<'a>(label: &'a str, all: &[&Sender]) -> impl Iterator<Item = &'a str> {
    let labels = || all.iter().filter(|it| it.clue == Clue::Blackboard).map(|it| &it.label);
    let splits = label.match_indices('_').map(|(at, _)| label.split_at(at + 1));
    splits.filter(move |(title, _)| labels().all(|it| it.starts_with(title))).map(|(_, it)| it)
}
