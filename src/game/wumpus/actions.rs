//! The rules for moving and shooting.

use super::board::{Board, arrow_path};
use super::cave::{Room, Rooms};
use super::event::Event;
use crate::game::dice::Dice;
use crate::game::outcome::Outcome;

impl Board {
    /// Walks into `room`. Returns the ending, if the player does not survive.
    pub fn enter(
        &mut self,
        room: Room,
        dice: &mut Dice,
        events: &mut Vec<Event>,
    ) -> Option<Outcome> {
        self.player = room;
        events.push(Event::Moved { room });
        loop {
            let room = self.player;
            if self.pits.contains(&room) {
                events.push(Event::Fell);
                return Some(Outcome::Pit);
            }
            if self.wumpus == room {
                if room.is_even() {
                    events.push(Event::Eaten);
                    return Some(Outcome::Eaten);
                }
                self.wumpus = room.lowest_neighbour();
                events.push(Event::WumpusSlipped { from: room });
            }
            let Some(colony) = self.bats.iter().position(|bats| *bats == room) else { break };
            self.fly(colony, dice);
            events.push(Event::Flown { from: room, to: self.player });
            // Landing among the other bats starts no second flight.
            if !self.pits.contains(&self.player) && self.wumpus != self.player {
                break;
            }
        }
        if self.arrow.take_if(|arrow| *arrow == self.player).is_some() {
            events.push(Event::ArrowFound);
        }
        None
    }

    fn fly(&mut self, colony: usize, dice: &mut Dice) {
        self.player = Room::random(dice, self.player.into());
        self.bats[colony] = Room::random(dice, Rooms::from(self.bats) | self.player.into());
    }

    /// Shoots the arrow at `aim`, room by room. Returns the ending, if the shot brings one.
    pub fn shoot(&mut self, aim: &[Room], events: &mut Vec<Event>) -> Option<Outcome> {
        for (room, aimed_at) in arrow_path(self.player, aim).zip(aim) {
            self.arrow = Some(room);
            events.push(Event::ArrowFlew { room, ricochet: room != *aimed_at });
            if room == self.wumpus {
                events.push(Event::WumpusSlain);
                return Some(Outcome::Won);
            }
            if room == self.player {
                events.push(Event::ShotSelf);
                return Some(Outcome::OwnArrow);
            }
        }
        events.push(Event::Missed);
        self.wumpus = self.wumpus.lowest_neighbour();
        (self.wumpus == self.player).then(|| {
            events.push(Event::Eaten);
            Outcome::Eaten
        })
    }
}
