//! Tests that use the real binary, over real sockets on loopback, as its users do.

mod check;
mod command_line;
mod durability;
mod games;
mod gradebooks;
mod hand_in;
mod identity;
mod lab;
mod lab_ids;
mod layers;
mod lifecycle;
mod logs;
mod page;
mod protocol;
mod races;
mod recovery;
mod replay;
mod roster;
mod rough_use;
mod sections;
mod support;
mod term;
mod tls;
mod together;
mod web;
mod wire;
