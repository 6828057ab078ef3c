//! Separates telnet commands (RFC 854) from data, and declines every option but one.

/// "Interpret as command": the byte that starts every telnet command.
pub const IAC: u8 = 0xff;
const DONT: u8 = 0xfe;
const DO: u8 = 0xfd;
const WONT: u8 = 0xfc;
const WILL: u8 = 0xfb;
const SUBNEGOTIATION_BEGIN: u8 = 0xfa;
const ERASE_LINE: u8 = 0xf8;
const ERASE_CHARACTER: u8 = 0xf7;
const ARE_YOU_THERE: u8 = 0xf6;
const INTERRUPT: u8 = 0xf4;
const SUBNEGOTIATION_END: u8 = 0xf0;
/// From RFC 1184, and the lowest command there is.
const END_OF_FILE: u8 = 0xec;
/// The option of RFC 858. We never send Go Ahead, and RFC 1123 then has us agree to this.
const SUPPRESS_GO_AHEAD: u8 = 3;
/// The option of RFC 860.
const TIMING_MARK: u8 = 6;

/// Real ones, such as a window size, take a few dozen bytes.
const MAX_SUBNEGOTIATION_BYTES: u16 = 4096;

pub enum Token {
    Data(u8),
    /// `IAC` came before this byte, which is no command.
    StrayIac(u8),
    Answer([u8; 3]),
    TimingMark([u8; 3]),
    AreYouThere,
    EraseCharacter,
    EraseLine,
    EndOfFile,
    EndlessSubnegotiation,
}

#[derive(Default)]
pub struct Telnet {
    state: ParserState,
    /// Whether it is agreed that the server, and that the client, sends no Go Ahead.
    we_suppress: bool,
    they_suppress: bool,
}

#[derive(Clone, Copy, Default)]
enum ParserState {
    #[default]
    Data,
    Command,
    Option {
        verb: u8,
    },
    Subnegotiation {
        length: u16,
        after_iac: bool,
    },
}

impl Telnet {
    pub fn push(&mut self, byte: u8) -> Option<Token> {
        match (std::mem::take(&mut self.state), byte) {
            (ParserState::Data, IAC) => self.state = ParserState::Command,
            (ParserState::Data, _) | (ParserState::Command, IAC) => return Some(Token::Data(byte)),

            (ParserState::Command, WILL..=DONT) => self.state = ParserState::Option { verb: byte },
            (ParserState::Command, SUBNEGOTIATION_BEGIN) => {
                self.state = ParserState::Subnegotiation { length: 0, after_iac: false };
            }
            (ParserState::Command, ERASE_CHARACTER) => return Some(Token::EraseCharacter),
            (ParserState::Command, ERASE_LINE | INTERRUPT) => return Some(Token::EraseLine),
            (ParserState::Command, ARE_YOU_THERE) => return Some(Token::AreYouThere),
            (ParserState::Command, END_OF_FILE) => return Some(Token::EndOfFile),
            (ParserState::Command, ..END_OF_FILE) => return Some(Token::StrayIac(byte)),
            (ParserState::Command, _) => {}

            (ParserState::Option { verb: DO }, TIMING_MARK) => {
                return Some(Token::TimingMark([IAC, WONT, byte]));
            }
            (ParserState::Option { verb }, SUPPRESS_GO_AHEAD) => {
                return self.negotiate_go_ahead(verb);
            }
            (ParserState::Option { verb: DO }, _) => return Some(Token::Answer([IAC, WONT, byte])),
            (ParserState::Option { verb: WILL }, _) => {
                return Some(Token::Answer([IAC, DONT, byte]));
            }
            // Answering a refusal could start an endless exchange.
            (ParserState::Option { .. }, _) => {}

            (ParserState::Subnegotiation { after_iac: true, .. }, SUBNEGOTIATION_END) => {}
            (ParserState::Subnegotiation { length, after_iac }, _) => {
                // An IAC counts only once the next byte shows that it does not close this.
                let may_close = byte == IAC && !after_iac;
                let length = length + u16::from(!may_close) + u16::from(after_iac);
                if length > MAX_SUBNEGOTIATION_BYTES {
                    return Some(Token::EndlessSubnegotiation);
                }
                self.state = ParserState::Subnegotiation { length, after_iac: may_close };
            }
        }
        None
    }

    /// Only a change is answered, or two sides could confirm to each other for ever.
    fn negotiate_go_ahead(&mut self, verb: u8) -> Option<Token> {
        let (agreed, is_wanted, answer) = match verb {
            DO => (&mut self.we_suppress, true, WILL),
            DONT => (&mut self.we_suppress, false, WONT),
            WILL => (&mut self.they_suppress, true, DO),
            _ => (&mut self.they_suppress, false, DONT),
        };
        let is_change = std::mem::replace(agreed, is_wanted) != is_wanted;
        is_change.then_some(Token::Answer([IAC, answer, SUPPRESS_GO_AHEAD]))
    }
}
