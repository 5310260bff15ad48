//! Serves the page's folder on the loopback address, which no other computer can reach.

use std::fs;
use std::net::Ipv4Addr;
use std::path::Path;

use tiny_http::{Header, Response, Server};

use crate::Outcome;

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
    let server = Server::http((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| format!("cannot serve on port {port}: {error}; choose another with --port"))?;
    println!("Open http://{}/ and press Ctrl-C here when you are done.", server.server_addr());
    for request in server.incoming_requests() {
        let found = file_name(request.url()).and_then(|name| Some((name, fs::read(site.join(name)).ok()?)));
        let mut response = Response::from_string("There is no such file.").with_status_code(404);
        if let Some((name, bytes)) = found {
            response = Response::from_data(bytes);
            for (field, value) in [("Content-Type", content_type(name)), ("Cache-Control", "no-cache")] {
                response.add_header(Header::from_bytes(field, value).map_err(|()| "a header is not ASCII")?);
            }
        }
        // A browser that has gone needs no answer.
        _ = request.respond(response);
    }
    Ok(())
}
