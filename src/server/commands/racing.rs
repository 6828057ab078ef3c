//! Opening, joining, starting and leaving races. The rules are in `world`.

use crate::game::{Outcome, race_setup};
use crate::lab;
use crate::model::Refusal;
use crate::protocol::{Reply, SectionChoice, ServerEvent};
use crate::server::player::Player;
use crate::server::queries::students::Students;
use crate::server::{playing, sessions};
use crate::text::counted;
use crate::world::racing;

pub fn open(player: &Player, minutes: u32) -> Result<Reply, Refusal> {
    let setup = race_setup(rand::random());
    let race = player.world(|world, me, now| racing::open_race(world, me, minutes, setup, now))?;
    Ok(ServerEvent::RaceOpened { race, minutes, for_class: false, section: None, yours: true }
        .into())
}

pub async fn open_for_class(
    player: &Player,
    minutes: u32,
    choice: &SectionChoice,
) -> Result<Reply, Refusal> {
    let students = Students::read(&player.server, Some(&player.me()), choice).await?;
    let listed = player.world(|world, _, _| {
        lab::sections::names(
            world.classroom.course().labs().flat_map(|lab| lab.section_names()),
            &[],
        )
    });
    students.check_section_is_said(choice, &listed, &format!("/race class {minutes}"))?;
    let section = students.section;
    let setup = race_setup(rand::random());
    let (race, opened) = player
        .world(|world, me, now| racing::open_class_race(world, me, section, minutes, setup, now))?;
    Ok(Reply::from(opened).about(race))
}

pub async fn stop_for_class(player: &Player, choice: &SectionChoice) -> Result<Reply, Refusal> {
    let section = Students::read(&player.server, Some(&player.me()), choice).await?.section;
    let race = player
        .world(|world, me, now| racing::stop_class_race(world, me, section.as_deref(), now))?;
    Ok(Reply::info(format!("You have ended race {race}.")).about(race))
}

pub fn join(player: &Player, which: &str) -> Result<Reply, Refusal> {
    player.world(|world, me, now| racing::join_race(world, me, which, now)).map(Reply::from)
}

pub async fn go(player: &mut Player, choice: &SectionChoice) -> Result<Reply, Refusal> {
    let section = match choice {
        SectionChoice::Named(_) if player.me().is_staff() => {
            Students::read(&player.server, None, choice).await?.section
        }
        _ => None,
    };
    let (race, racers) =
        player.world(|world, me, now| racing::start_race(world, me, section.as_deref(), now))?;
    tracing::info!(race = race.0, player = player.me().handle, racers, "race started");
    Ok(match player.world(|world, me, _| racing::due_race(world, me)) {
        Some(start) => sessions::enter_race(player, start).await?,
        None => Reply::info(format!("Race {race} is on, with {}.", counted(racers, "racer"))),
    })
}

pub async fn leave(player: &mut Player) -> Result<Reply, Refusal> {
    if player.mode.session().is_some_and(|active| active.stakes.race.is_some()) {
        return Ok(playing::stop(player, Outcome::Stopped).await);
    }
    let race = player.world(racing::quit_race)?;
    Ok(ServerEvent::RaceLeft { race, why: None }.into())
}
