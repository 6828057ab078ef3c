mod game;
mod refusal;
mod session;
#[cfg(test)]
mod testing;
mod text;
mod wire;
