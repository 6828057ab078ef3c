//! `wumpd play`

use std::io::{self, BufRead, BufWriter, Write};

use anyhow::{Result, anyhow};
use strum::VariantNames;
use tokio_util::bytes::BytesMut;
use tokio_util::codec::Decoder;

use crate::encoding;
use crate::game::Game;
use crate::game::setup::Setup;
use crate::session::Session;
use crate::text::{listed, quoted, suggestion};
use crate::wire::{Input, LineDecoder};

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = listed(Game::all(), "or"))]
    game: String,
    #[arg(help = options_help())]
    options: Vec<String>,
}

/// Like `seed=NUMBER, dice=c, step (walk)`.
fn options_help() -> String {
    let own =
        |game: Game| game.about().switches.iter().map(move |it| format!(", {} ({game})", it.usage));
    format!("seed=NUMBER, dice=c{}", Game::all().flat_map(own).collect::<String>())
}

pub fn run(args: Args) -> Result<()> {
    let game = args.game.parse().map_err(|_| {
        let guess = suggestion(&args.game.to_lowercase(), Game::VARIANTS.iter().copied());
        anyhow!(
            "{} is not a game.{guess} The games are {}.",
            quoted(&args.game),
            listed(Game::all(), "and")
        )
    })?;
    let (mut session, opening) =
        Session::start(Setup::parse(game, &args.options.join(" "), rand::random())?);
    let mut out = BufWriter::new(io::stdout().lock());
    out.write_all(session.output(&opening).as_bytes())?;
    out.flush()?;
    if session.outcome().is_some() {
        return Ok(());
    }

    let mut stdin = encoding::reader(io::stdin().lock());
    let (mut decoder, mut bytes) = (LineDecoder::trusting(), BytesMut::new());
    while session.outcome().is_none() {
        let input = match decoder.decode(&mut bytes)? {
            Some(input) => Some(input),
            None => {
                out.flush()?;
                bytes.extend_from_slice(stdin.fill_buf()?);
                stdin.consume(bytes.len());
                if bytes.is_empty() { decoder.decode_eof(&mut bytes)? } else { None }
            }
        };
        let text = match input {
            Some(Input::Line(line)) => match line.trim().to_lowercase().as_str() {
                "/quit" => break,
                "/help" => format!("{}{}", session.help(), session.prompt()),
                "/history" => match session.history() {
                    Ok(history) => format!("{history}\n{}", session.prompt()),
                    Err(refusal) => format!("{refusal}\n{}", session.prompt()),
                },
                other if other.starts_with('/') => format!(
                    "Without a server, the only commands with a slash are /help, /history and \
                     /quit, each alone on its line.\n{}",
                    session.prompt()
                ),
                _ => {
                    let response = session.play(&line);
                    session.output(&response)
                }
            },
            Some(Input::Unreadable(refusal)) => format!("{refusal}\n{}", session.prompt()),
            Some(Input::End | Input::Foreign(_)) => break,
            Some(
                Input::Negotiation(_) | Input::Interrupt(_) | Input::AreYouThere | Input::Noise,
            )
            | None => continue,
        };
        out.write_all(text.as_bytes())?;
    }
    Ok(out.flush()?)
}
