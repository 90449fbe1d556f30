//! A running MCP server.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::checkout::{BINARY, Checkout};

/// Speaks the protocol by hand, so that the times hold no client's work.
pub struct Server {
    process: Child,
    replies: BufReader<ChildStdout>,
    requests: u64,
}

impl Server {
    pub fn start(clone: &Checkout) -> Self {
        let mut process = clone
            .command(BINARY, &["serve"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut server =
            Self { replies: BufReader::new(process.stdout.take().unwrap()), process, requests: 0 };
        let client = json!({ "name": "bench", "version": "0" });
        server.request(
            "initialize",
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }),
        );
        server.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        server
    }

    /// The text of the answer, which must be no error, and the milliseconds until it came.
    pub fn call(&mut self, tool: &str, arguments: Value) -> (String, f64) {
        let started = Instant::now();
        let result = self.request("tools/call", json!({ "name": tool, "arguments": arguments }));
        let milliseconds = started.elapsed().as_secs_f64() * 1e3;
        assert!(result["isError"] != true, "{result}");
        (
            result["content"][0]["text"].as_str().expect("the answer is text").to_owned(),
            milliseconds,
        )
    }

    /// The milliseconds for which its threads have run. Linux alone tells.
    pub fn busy_milliseconds(&self) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/stat", self.process.id())).unwrap();
        let ticks = status.rsplit(')').next().unwrap().split_whitespace().skip(11).take(2);
        ticks.map(|ticks| ticks.parse::<f64>().unwrap() * 10.0).sum()
    }

    /// Returns once it has done all that it does unasked.
    pub fn await_rest(&self) {
        let mut last = None;
        while last.replace(self.busy_milliseconds()) != last {
            std::thread::sleep(Duration::from_secs(2));
        }
    }

    /// Its own memory, as opposed to mapped files, which all processes share and the system can take back.
    pub fn own_megabytes(&self) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        line.split_whitespace().next().unwrap().parse::<f64>().unwrap() * 1024.0 / 1e6
    }

    fn request(&mut self, method: &str, parameters: Value) -> Value {
        self.requests += 1;
        self.send(&json!({ "jsonrpc": "2.0", "id": self.requests, "method": method, "params": parameters }));
        let mut reply = String::new();
        self.replies.read_line(&mut reply).unwrap();
        serde_json::from_str::<Value>(&reply).unwrap()["result"].take()
    }

    fn send(&mut self, message: &Value) {
        self.process.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    /// Waiting closes the server's stdin, which ends it.
    pub fn stop(mut self) {
        assert!(self.process.wait().unwrap().success());
    }
}
