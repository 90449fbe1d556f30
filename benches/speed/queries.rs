//! Queries on a warm index: as processes, and as calls to a running server.

use std::time::Duration;

use serde_json::json;

use crate::checkout::{BINARY, Checkout, WARM_RUNS, measure, median, medians, output, percentile};
use crate::row::Row;
use crate::server::Server;
use crate::sources::source_files;

const CALLS: usize = 201;
const IDLE: Duration = Duration::from_secs(5);

struct Symbol {
    name: String,
    selector: String,
}

/// Seeded random functions and types, each from another file.
fn sample(clone: &Checkout, count: usize) -> Vec<Symbol> {
    let (mut files, mut random) = (source_files(clone.root()), fastrand::Rng::with_seed(2));
    random.shuffle(&mut files);
    let symbols = files.iter().filter_map(|(path, _)| {
        let mut outline = clone.command(BINARY, &["outline", "--json"]);
        let outline: serde_json::Value =
            serde_json::from_slice(&output(outline.arg(path))).unwrap();
        let is_defined = |symbol: &&serde_json::Value| {
            ["function", "method", "class", "struct"].contains(&symbol["kind"].as_str().unwrap())
        };
        let symbol = random
            .choice(outline["symbols"].as_array()?.iter().filter(is_defined).collect::<Vec<_>>())?;
        let text = |field: &str| symbol[field].as_str().unwrap().to_owned();
        Some(Symbol { name: text("name"), selector: text("selector") })
    });
    symbols.take(count).collect()
}

pub fn commands(clone: &Checkout) -> Vec<Row> {
    clone.codegraph(&["index"]);
    let symbols = sample(clone, WARM_RUNS);
    let mut symbols = symbols.iter().cycle();
    let [context, refs, search, status, ripgrep] = medians(WARM_RUNS, || {
        let Symbol { name, selector } = symbols.next().unwrap();
        let ours = [["edit-context", selector], ["refs", selector], ["search", name]];
        let [context, refs, search] = ours.map(|arguments| clone.codegraph(&arguments));
        let ripgrep = measure(
            &mut clone.command("rg", &["-n", "-w", "-F", "--no-ignore-vcs", "--", name, "."]),
        );
        [context, refs, search, clone.status(), ripgrep].map(|cost| cost.milliseconds)
    });
    let row = |name, ours| {
        Row::excess(name, "`git status`", [ours, status], clone.corpus.targets.command)
    };
    vec![
        row("`edit-context`", context),
        row("`refs`", refs),
        row("`search`", search),
        Row::beside("`refs`, beside a text search", "`rg -w`", [refs, ripgrep]),
    ]
}

pub fn calls(clone: &Checkout) -> Vec<Row> {
    clone.codegraph(&["index"]);
    let (targets, symbols) = (&clone.corpus.targets, sample(clone, 2 * CALLS));
    let mut server = Server::start(clone);
    server.await_rest();
    let mut rows = Vec::new();
    // No symbol is asked about twice by one tool, and the first half only warms the server.
    for (command, tool, argument, target) in [
        ("edit-context", "get_edit_context", "symbol", targets.call),
        ("refs", "find_references", "symbol", targets.call),
        ("search", "search_symbols", "query", targets.search),
    ] {
        let text = |symbol: &Symbol| {
            if argument == "query" { symbol.name.clone() } else { symbol.selector.clone() }
        };
        let times: Vec<_> = symbols
            .iter()
            .map(|symbol| server.call(tool, json!({ argument: text(symbol) })).1)
            .collect();
        let [middle, slow] =
            [50, 99].map(|percent| percentile(times[CALLS..].iter().copied(), percent));
        rows.push(Row::at_most(&format!("Server: `{command}`, median"), middle, "ms", target));
        rows.push(Row::at_most(
            &format!("Server: `{command}`, 99th percentile"),
            slow,
            "ms",
            targets.slow_call,
        ));
    }
    for (what, ending, target) in [
        ("two thirds of a name", "", targets.search_for_part),
        ("a name that nothing has", "zq", targets.search_in_vain),
    ] {
        let query = |Symbol { name, .. }: &Symbol| {
            format!("{}{ending}", &name[..name.ceil_char_boundary(name.len() * 2 / 3)])
        };
        let times = symbols[..WARM_RUNS]
            .iter()
            .map(|symbol| server.call("search_symbols", json!({ "query": query(symbol) })).1);
        rows.push(Row::at_most(
            &format!("Server: `search` for {what}, median"),
            median(times),
            "ms",
            target,
        ));
    }
    let questions = clone.corpus.questions().cycle().take(WARM_RUNS);
    let ask: Vec<_> =
        questions.map(|question| server.call("ask", json!({ "question": question })).1).collect();
    rows.push(Row::at_most(
        "Server: `ask`, median",
        median(ask.iter().copied()),
        "ms",
        targets.ask,
    ));
    rows.push(Row::at_most("Server: the first `ask`, once it has been idle", ask[0], "ms", 1000.0));

    std::thread::sleep(IDLE);
    let busy = server.busy_milliseconds();
    std::thread::sleep(IDLE);
    rows.push(Row::at_most(
        "Idle server: processor time in 5 s",
        server.busy_milliseconds() - busy,
        "ms",
        0.0,
    ));
    rows.push(Row::at_most(
        "Idle server: its own memory",
        server.own_megabytes(),
        "MB",
        targets.idle_memory,
    ));
    server.stop();
    rows
}
