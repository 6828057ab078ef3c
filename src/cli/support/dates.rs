//! Times and durations as they are typed in flags.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, civil};

/// A date or a time on this machine's clock, unless it has an offset.
pub fn moment(text: &str) -> Result<Timestamp, String> {
    let local = || TimeZone::system().to_timestamp(text.parse::<civil::DateTime>()?);
    (text.parse().or_else(|_| local()))
        .map_err(|_| "write a date like 2030-09-14, or a time like '2030-09-14 10:00'".to_owned())
}

pub fn seconds(text: &str) -> Result<u64, String> {
    let with_unit = || {
        text.parse::<SignedDuration>()
            .ok()
            .filter(|it| it.subsec_nanos() == 0)?
            .as_secs()
            .try_into()
            .ok()
    };
    (text.parse().ok().or_else(with_unit))
        .ok_or_else(|| "write whole seconds, or a time like 90m or 2h".to_owned())
}

pub fn local(time: Timestamp) -> String {
    TimeZone::system().to_datetime(time).strftime("%Y-%m-%d %H:%M:%S").to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_and_durations_are_read_as_people_write_them() {
        assert_eq!(local(moment("2030-09-14").unwrap()), "2030-09-14 00:00:00");
        assert_eq!(moment("2030-09-14 10:00+02").unwrap().to_string(), "2030-09-14T08:00:00Z");
        assert!(moment("14/9/2030").is_err());
        assert_eq!(
            ["90", "90m", "-1s"].map(|text| seconds(text).ok()),
            [Some(90), Some(5400), None]
        );
    }
}
