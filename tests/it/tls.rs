//! TLS, with certificates made on the spot.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::time::Instant;

use rcgen::{CertificateParams, KeyPair, date_time_ymd};
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};

use crate::support::*;

const NAME: &str = "lab.example.edu";
const FLAGS: [&str; 6] = ["--tls-cert", "cert.pem", "--tls-key", "key.pem", "--tls-port", "0"];

type Secure = StreamOwned<ClientConnection, TcpStream>;

/// Writes `cert.pem` and `key.pem`, good from one year to another.
fn issue(place: &Place, from: i32, until: i32) -> CertificateDer<'static> {
    issue_for(place, &[NAME], from, until)
}

fn issue_for(place: &Place, names: &[&str], from: i32, until: i32) -> CertificateDer<'static> {
    let names: Vec<_> = names.iter().map(ToString::to_string).collect();
    let mut parameters = CertificateParams::new(names).unwrap();
    parameters.not_before = date_time_ymd(from, 1, 1);
    parameters.not_after = date_time_ymd(until, 1, 1);
    let key = KeyPair::generate().unwrap();
    let certificate = parameters.self_signed(&key).unwrap();
    place.write("cert.pem", certificate.pem());
    place.write("key.pem", key.serialize_pem());
    certificate.der().clone()
}

/// `None` if the server shows another certificate.
fn connect(port: u16, trusted: &CertificateDer<'static>) -> Option<Secure> {
    let mut roots = RootCertStore::empty();
    roots.add(trusted.clone()).unwrap();
    #[allow(deprecated, reason = "ring is the provider that the server is built with")]
    let config = ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
    let mut tls = ClientConnection::new(Arc::new(config), NAME.try_into().unwrap()).unwrap();
    let mut stream = Client::connect(port).stream;
    tls.complete_io(&mut stream).ok()?;
    Some(StreamOwned::new(tls, stream))
}

fn ask(stream: &mut Secure, line: &str, end_of_reply: &str) -> String {
    stream.write_all(line.as_bytes()).unwrap();
    let mut reader = BufReader::with_capacity(1, stream);
    let mut reply = Vec::new();
    while !reply.ends_with(end_of_reply.as_bytes()) {
        assert!(
            reader.read_until(*end_of_reply.as_bytes().last().unwrap(), &mut reply).unwrap() > 0
        );
    }
    String::from_utf8(reply).unwrap()
}

#[test]
fn the_page_its_socket_and_the_line_protocol_are_served_over_tls() {
    let place = Place::new();
    let certificate = issue(&place, 2020, 2200);
    let server = place.serve(&[&FLAGS[..], &["--no-plain"]].concat());
    let (tls_port, web_port) = (server.port_after("openssl").unwrap(), server.web_port);
    assert_has(
        &server.banner,
        &format!(
            "-verify_hostname {NAME} -connect {NAME}:{tls_port}\n  https://{NAME}:{web_port}/"
        ),
    );
    assert!(!server.banner.contains("telnet"));

    let mut player = connect(tls_port, &certificate).unwrap();
    assert_has(ask(&mut player, &format!("{CAVE}\n"), "directions): "), "You are in room 13.");

    let mut page = connect(web_port, &certificate).unwrap();
    let request = format!("GET /api/projector HTTP/1.1\r\nHost: {NAME}\r\n\r\n");
    let join = format!(r#""host":"{NAME}","port":null,"tls_port":{tls_port}"#);
    assert_has(ask(&mut page, &request, "}}"), &join);

    let stream = connect(web_port, &certificate).unwrap();
    let (mut socket, _) = tungstenite::client(format!("wss://{NAME}/ws"), stream).unwrap();
    assert_has(socket.read().unwrap().into_text().unwrap(), "Welcome to wumpd");

    assert_has(Client::connect(tls_port).pipe("wumpus\n"), "This port speaks TLS");
    assert_has(Client::connect(web_port).pipe("GET / HTTP/1.1\r\n\r\n"), "https://");
}

#[test]
fn a_renewed_certificate_is_picked_up_and_a_broken_one_is_not() {
    let place = Place::new();
    let first = issue(&place, 2020, 2200);
    let server = place.serve(&FLAGS);
    let port = server.port_after("openssl").unwrap();
    let mut player = connect(port, &first).unwrap();
    let eventually = |has_happened: &dyn Fn() -> bool| {
        let start = Instant::now();
        while !has_happened() {
            assert!(start.elapsed() < PATIENCE);
            // A wrong code is answered after a second, which paces this loop.
            server.bot().refused("/login wrong", "login_failed");
        }
    };

    place.write("cert.pem", "half writ");
    eventually(&|| place.read("server.log").contains("cert.pem holds no certificate"));
    assert!(connect(port, &first).is_some());

    let second = issue(&place, 2021, 2201);
    eventually(&|| connect(port, &second).is_some());
    assert!(connect(port, &first).is_none());
    assert_has(ask(&mut player, "walk step\n", "walk> "), "Session 1");
}

#[test]
fn a_wrong_or_expired_certificate_is_named_at_the_start() {
    let place = Place::new();
    let start = |more: &[&str]| place.fail(&[&FLAGS[..], &["--port", "0"], more].concat());
    assert_has(start(&[]), "cannot read cert.pem");
    issue(&place, 2010, 2020);
    assert_has(start(&[]), "cert.pem expired at 2020-01-01");
    issue(&place, 2200, 2020);
    assert_has(start(&[]), "expired before it became valid");
    issue(&place, 2199, 2200);
    assert_has(start(&[]), "not valid until 2199-01-01");
    issue(&place, 2020, 2200);
    assert_has(start(&["--web-host", "other.example"]), "other.example, but for: lab.example.edu");
    place.write("key.pem", KeyPair::generate().unwrap().serialize_pem());
    assert_has(start(&[]), "key.pem is not the key of");
    place.write("key.pem", place.read("cert.pem"));
    assert_has(start(&[]), "key.pem holds no unencrypted private key");
    issue_for(&place, &[], 2020, 2200);
    assert_has(start(&["--web-host", NAME]), "subjectAltName");
    place.write("cert.pem", place.read("key.pem"));
    assert_has(start(&[]), "swapped");
}

#[test]
fn files_saved_on_windows_will_do() {
    let place = Place::new();
    let certificate = issue(&place, 2020, 2200);
    for file in ["cert.pem", "key.pem"] {
        place.write(file, format!("\u{feff}{}", place.read(file).replace('\n', "\r\n")));
    }
    let server = place.serve(&FLAGS);
    assert!(connect(server.web_port, &certificate).is_some());
}

#[test]
fn no_address_that_the_class_cannot_use_is_given_out_in_silence() {
    let place = Place::new();
    issue_for(&place, &["*.example.edu"], 2020, 2200);
    let banner = |more: &[&str]| place.serve(&[&FLAGS[..], more].concat()).banner.clone();
    assert_has(banner(&[]), "The certificate is not for 127.0.0.1");
    let forwarded = banner(&["--web-host", "lab.example.edu:8443"]);
    assert_has(&forwarded, "https://lab.example.edu:8443/");
    assert!(!forwarded.contains("is not for"));

    let behind_proxy = place.serve(&["--web-host", "https://example.edu/wumpd/"]);
    let mut page = Client::connect(behind_proxy.web_port);
    page.send("GET /api/projector HTTP/1.1\r\nHost: example.edu\r\nConnection: close\r\n\r\n");
    assert_has(page.rest(), r#""port":null"#);
}

#[test]
fn handshakes_that_never_end_are_dropped_and_lock_nobody_out() {
    let place = Place::new();
    let certificate = issue(&place, 2020, 2200);
    let mut command = place.command("sh");
    command.args(["-c", "ulimit -n 64; exec \"$0\" \"$@\"", WUMPD, "--log-file", "log"]);
    let server = Server::start(command.args(FLAGS));
    let port = server.port_after("openssl").unwrap();
    let mut silent: Vec<_> = (0..200).map(|_| Client::connect(port)).collect();
    let mut player = connect(port, &certificate).unwrap();
    assert_has(ask(&mut player, "walk step\n", "walk> "), "Session 1");
    // Nothing pushes the newest out, so only the time limit can end it.
    assert_eq!(silent.pop().unwrap().stream.read(&mut [0]).unwrap(), 0);
}
