//! Serves the page's folder on the loopback address, which no other computer can reach.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use crate::Outcome;

const LONGEST_REQUEST: u64 = 1 << 16;
/// A browser opens connections ahead of need, and may never use them.
const PATIENCE: Duration = Duration::from_secs(60);

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    }
}

/// The file that an address asks for. The folder is flat, so only a plain name will do.
fn file_name(address: &str) -> Option<&str> {
    let name = address.split('?').next()?.strip_prefix('/')?;
    let is_plain = !name.starts_with('.') && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
    is_plain.then_some(if name.is_empty() { "index.html" } else { name })
}

pub fn serve(site: &Path, port: u16) -> Outcome<()> {
    if !site.join("index.html").is_file() {
        return Err("the page has not been built: leave out --no-build".into());
    }
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| format!("cannot serve on port {port}: {error}; choose another with --port"))?;
    println!("Open http://{}/ and press Ctrl-C here when you are done.", listener.local_addr()?);
    thread::scope(|scope| {
        for connection in listener.incoming().flatten() {
            // A browser that has gone needs no answer.
            scope.spawn(move || _ = answer(&connection, site));
        }
    });
    Ok(())
}

/// Answers one request, after which the connection is closed.
fn answer(mut connection: &TcpStream, site: &Path) -> io::Result<()> {
    connection.set_read_timeout(Some(PATIENCE))?;
    let lines = BufReader::new(connection.take(LONGEST_REQUEST)).lines();
    let head: Vec<String> = lines.map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let Some(request) = head.first() else { return Ok(()) };
    let name = request.strip_prefix("GET ").and_then(|rest| file_name(rest.split(' ').next()?));
    let (status, kind, body) = match name.and_then(|name| Some((name, fs::read(site.join(name)).ok()?))) {
        Some((name, bytes)) => ("200 OK", content_type(name), bytes),
        None => ("404 Not Found", "text/plain", b"There is no such file.".into()),
    };
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n\
         Cache-Control: no-cache\r\nConnection: close\r\n\r\n",
        body.len()
    );
    connection.write_all(&[head.as_bytes(), &body].concat())
}
