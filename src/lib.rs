mod game;
mod refusal;
mod session;
mod text;
