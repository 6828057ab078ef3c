mod encoding;
mod game;
mod lab;
mod private;
mod refusal;
mod replay;
mod session;
mod store;
#[cfg(test)]
mod testing;
mod text;
mod wire;
