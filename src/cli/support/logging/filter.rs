//! Reads `RUST_LOG`.

use tracing_subscriber::filter::{LevelFilter, ParseError, Targets};

pub fn usual() -> Targets {
    Targets::new().with_default(LevelFilter::INFO)
}

/// `None` if the text says nothing about wumpd. `Targets` takes any unknown word for the name of
/// a module, and would then silently log nothing.
pub fn parse(text: &str) -> Result<Option<Targets>, ParseError> {
    let text = text.to_lowercase().replace("warning", "warn").replace(char::is_whitespace, "");
    let text = text.trim_matches(',');
    if text.is_empty() {
        return Ok(Some(usual()));
    }
    let targets: Targets = text.parse()?;
    let is_ours = |(target, _): (&str, _)| target.split("::").next() == Some("wumpd");
    let is_for_us = targets.default_level().is_some() || targets.iter().any(is_ours);
    Ok(is_for_us.then_some(targets))
}

#[cfg(test)]
mod tests {
    use tracing::Level;

    use super::*;

    #[test]
    fn no_setting_turns_the_log_off_by_accident() {
        for (text, expected) in [
            ("", Some([true, true])),
            ("warning", Some([true, false])),
            (" WARNING, ", Some([true, false])),
            ("error, wumpd=warning", Some([true, false])),
            ("off", Some([false, false])),
            ("verbose", None),
            ("hyper=debug", None),
        ] {
            let logged = parse(text).unwrap().map(|targets| {
                [Level::WARN, Level::INFO].map(|level| targets.would_enable("wumpd::store", &level))
            });
            assert_eq!(logged, expected, "{text}");
        }
        assert!(parse("wumpd=loud").is_err());
    }
}
