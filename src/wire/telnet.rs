//! Separates telnet commands (RFC 854) from data, and declines every option.

/// "Interpret as command": the byte that starts every telnet command.
pub const IAC: u8 = 0xff;
const DONT: u8 = 0xfe;
const DO: u8 = 0xfd;
const WONT: u8 = 0xfc;
const WILL: u8 = 0xfb;
const SUBNEGOTIATION_BEGIN: u8 = 0xfa;
const ERASE_LINE: u8 = 0xf8;
const ERASE_CHARACTER: u8 = 0xf7;
const INTERRUPT: u8 = 0xf4;
const SUBNEGOTIATION_END: u8 = 0xf0;
/// From RFC 1184, and the lowest command there is.
const END_OF_FILE: u8 = 0xec;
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
    EraseCharacter,
    EraseLine,
    EndOfFile,
    EndlessSubnegotiation,
}

#[derive(Clone, Copy, Default)]
pub enum Telnet {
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
        match (std::mem::take(self), byte) {
            (Self::Data, IAC) => *self = Self::Command,
            (Self::Data, _) | (Self::Command, IAC) => return Some(Token::Data(byte)),

            (Self::Command, WILL..=DONT) => *self = Self::Option { verb: byte },
            (Self::Command, SUBNEGOTIATION_BEGIN) => {
                *self = Self::Subnegotiation { length: 0, after_iac: false };
            }
            (Self::Command, ERASE_CHARACTER) => return Some(Token::EraseCharacter),
            (Self::Command, ERASE_LINE | INTERRUPT) => return Some(Token::EraseLine),
            (Self::Command, END_OF_FILE) => return Some(Token::EndOfFile),
            (Self::Command, ..END_OF_FILE) => return Some(Token::StrayIac(byte)),
            (Self::Command, _) => {}

            (Self::Option { verb: DO }, TIMING_MARK) => {
                return Some(Token::TimingMark([IAC, WONT, byte]));
            }
            (Self::Option { verb: DO }, _) => return Some(Token::Answer([IAC, WONT, byte])),
            (Self::Option { verb: WILL }, _) => return Some(Token::Answer([IAC, DONT, byte])),
            // Answering a refusal could start an endless exchange.
            (Self::Option { .. }, _) => {}

            (Self::Subnegotiation { after_iac: true, .. }, SUBNEGOTIATION_END) => {}
            (Self::Subnegotiation { length, after_iac }, _) => {
                // An IAC counts only once the next byte shows that it does not close this.
                let may_close = byte == IAC && !after_iac;
                let length = length + u16::from(!may_close) + u16::from(after_iac);
                if length > MAX_SUBNEGOTIATION_BYTES {
                    return Some(Token::EndlessSubnegotiation);
                }
                *self = Self::Subnegotiation { length, after_iac: may_close };
            }
        }
        None
    }
}
