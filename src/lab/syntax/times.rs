//! The times of a lab file. One that could be read in two ways is refused.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::{Pieces, PiecesOffset};
use jiff::tz::{Offset, TimeZone};
use toml::{Spanned, Value};

use super::{Mistake, mistake};
use crate::model::Window;
use crate::text::quoted;

const HOW_TO_WRITE: &str =
    "write a date and a time on the 24-hour clock, like \"2030-09-14 10:50\"";
const NO_RANGE: &str = "write one time, not a range: opens and closes take one each. For an offset \
                        from UTC, write it like \"2030-09-14T10:50:00-05:00\"";

pub struct TimeReader<'a> {
    /// The whole file. TOML would tidy a time without quotes, and hide how it was written.
    pub text: &'a str,
    pub zone: Option<TimeZone>,
}

pub fn time_zone(name: &str) -> Result<TimeZone, String> {
    TimeZone::get(name.trim()).map_err(|_| {
        format!("{} is no time zone; use a name like \"America/Chicago\"", quoted(name))
    })
}

impl TimeReader<'_> {
    pub fn window(
        &self,
        opens: Option<&Spanned<Value>>,
        closes: Option<&Spanned<Value>>,
    ) -> Result<Window, Mistake> {
        let read = |value: &Spanned<Value>| {
            let as_written = self.text.get(value.span()).unwrap_or_default();
            self.time(value.get_ref().as_str().unwrap_or(as_written))
                .map_err(|it| mistake(value, it))
        };
        let window =
            Window { opens: opens.map(read).transpose()?, closes: closes.map(read).transpose()? };
        match closes {
            Some(closes) if window.closes <= window.opens => {
                Err(mistake(closes, "closes must come after opens"))
            }
            Some(_) | None => Ok(window),
        }
    }

    pub fn day(&self, value: &Spanned<Value>) -> Result<Date, Mistake> {
        let as_written = self.text.get(value.span()).unwrap_or_default();
        let day = value.get_ref().as_str().unwrap_or(as_written).trim().parse();
        day.map_err(|_| mistake(value, "write a date, like \"2030-09-14\""))
    }

    fn time(&self, text: &str) -> Result<Timestamp, String> {
        // A date alone would close an exercise as that day begins, which nobody means.
        let (date, rest) = text.trim().split_once([' ', 'T', 't']).ok_or(HOW_TO_WRITE)?;
        let clock: String = rest.split_whitespace().collect();
        let padding = if clock.find(':') == Some(1) { "0" } else { "" };
        let standard = format!("{date}T{padding}{clock}");
        let has_dash = clock.contains(['-', '\u{2013}']) && !clock.contains('[');
        let pieces =
            Pieces::parse(&standard).map_err(|_| if has_dash { NO_RANGE } else { HOW_TO_WRITE })?;
        let local = pieces.date().to_datetime(pieces.time().ok_or(HOW_TO_WRITE)?);
        let own_zone =
            pieces.to_time_zone().map_err(|_| "what is in the brackets is no time zone")?;
        let zone = own_zone.as_ref().or(self.zone.as_ref());
        let Some(offset) = pieces.to_numeric_offset() else { return in_zone(local, zone) };

        let time = offset.to_timestamp(local).map_err(|_| HOW_TO_WRITE)?;
        let is_standard = text.contains(&format!("{date}T")) || clock.matches(':').count() > 2;
        if zone.is_some_and(|zone| zone.to_offset(time) == offset) {
            Ok(time)
        } else if could_be_range(local.time(), offset, is_standard) {
            Err(NO_RANGE.to_owned())
        } else if own_zone.is_some() && pieces.offset() != Some(PiecesOffset::Zulu) {
            Err("the offset and the zone in brackets disagree; give one of them".to_owned())
        } else {
            Ok(time)
        }
    }
}

fn in_zone(local: DateTime, zone: Option<&TimeZone>) -> Result<Timestamp, String> {
    let zone =
        zone.ok_or("a time needs a zone: set time_zone = \"Europe/Berlin\", say, at the top")?;
    let time = zone.to_ambiguous_timestamp(local).unambiguous();
    time.map_err(|_| "the clocks change then, so this time is skipped or comes twice".to_owned())
}

/// `10:00-10:50` reads as a time and an offset, and so does `09:00-10:00`. `is_standard` says that
/// it has a `T` or seconds, which nobody puts in a range.
fn could_be_range(start: Time, offset: Offset, is_standard: bool) -> bool {
    let minutes_behind = -offset.seconds() / 60;
    if minutes_behind <= 0 {
        return false;
    }
    let is_in_use = minutes_behind <= 12 * 60 && minutes_behind % 30 == 0;
    let is_later = minutes_behind > i32::from(start.hour()) * 60 + i32::from(start.minute());
    // As in `12:00-01:00`, on a 12-hour clock.
    let passes_noon = (10..=12).contains(&start.hour()) && minutes_behind <= 2 * 60;
    !is_in_use || ((is_later || passes_noon) && !is_standard)
}
