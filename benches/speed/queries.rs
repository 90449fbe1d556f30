//! Queries on a warm index: as processes, and as calls to a running server.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::time::Instant;

use serde_json::{Value, json};

use crate::checkout::{BINARY, Checkout, WARM_RUNS, median, medians};
use crate::row::Row;

const SYMBOL: &str = "ModelAdmin.save_model";
const CALLS: usize = 201;
const SAVES: usize = 1000;

pub fn processes(clone: &Checkout) -> Vec<Row> {
    clone.codegraph(&["index"]);
    let row = |(command, operand, limit)| {
        let times =
            medians(WARM_RUNS, || [clone.codegraph(&[command, operand]), clone.status()].map(|cost| cost.milliseconds));
        Row::excess(&format!("`{command} {operand}`"), "`git status`", times, limit)
    };
    let queries = [
        ("edit-context", SYMBOL, 25.0),
        ("search", "save_model", 25.0),
        ("refs", "django/db/models/base.py::Model", 50.0),
        ("refs", "QuerySet.filter", 50.0),
    ];
    queries.map(row).into()
}

pub fn server(clone: &Checkout) -> Vec<Row> {
    clone.codegraph(&["index"]);
    let mut server = Server::start(clone);
    let context = median((0..CALLS).map(|_| server.call("get_edit_context", json!({ "symbol": SYMBOL })).1));

    let questions = include_str!("../accuracy/truth/django.questions.tsv").lines().skip(2);
    let questions = questions.filter_map(|row| row.split('\t').next()).cycle().take(CALLS);
    let ask = median(questions.map(|question| server.call("ask", json!({ "question": question })).1));

    // The size never changes, and the search reads no file unless the index already knows the new name.
    let path = clone.root().join("django/utils/text.py");
    let source = fs::read_to_string(&path).unwrap();
    let stale = (0..SAVES).filter(|number| {
        let name = format!("saved_{number:04}");
        fs::write(&path, format!("{source}\ndef {name}():\n    pass\n")).unwrap();
        !server.call("search_symbols", json!({ "query": name })).0.contains(&format!("def {name}()"))
    });
    let stale = stale.count() as f64;
    server.stop();
    vec![
        Row::at_most("Server: `get_edit_context`", context, "ms", 5.0),
        Row::at_most("Server: `ask`", ask, "ms", 30.0),
        Row::at_most("Server: answers that miss a file saved just before, of 1,000", stale, "", 0.0),
    ]
}

/// Speaks the protocol by hand, so that the times hold no client's work.
struct Server {
    process: Child,
    replies: BufReader<ChildStdout>,
    requests: u64,
}

impl Server {
    fn start(clone: &Checkout) -> Self {
        let mut process =
            clone.command(BINARY, &["serve"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut server = Self { replies: BufReader::new(process.stdout.take().unwrap()), process, requests: 0 };
        let client = json!({ "name": "bench", "version": "0" });
        server.request(
            "initialize",
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }),
        );
        server.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        server
    }

    /// The text of the answer, which must be no error, and the milliseconds until it came.
    fn call(&mut self, tool: &str, arguments: Value) -> (String, f64) {
        let started = Instant::now();
        let result = self.request("tools/call", json!({ "name": tool, "arguments": arguments }));
        let milliseconds = started.elapsed().as_secs_f64() * 1e3;
        assert!(result["isError"] != true, "{result}");
        (result["content"][0]["text"].as_str().expect("the answer is text").to_owned(), milliseconds)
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
    fn stop(mut self) {
        assert!(self.process.wait().unwrap().success());
    }
}
