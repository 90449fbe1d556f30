//! Resolves the paths, the modules and the stack frames of a text.
//!
//! They come from another machine and often from another version. So a path is matched by its end, and the name in a
//! frame counts for more than its line.

use super::mentions::defined;
use super::places::Places;
use super::signals::{Evidence, Signal};
use super::text::{AFTER_PATH, Text, Zone};
use crate::facts::{Facts, SymbolId};
use crate::index::View;
use crate::lang::common::words::is_in_name;
use crate::resolve::{FileId, Files, Target};

/// A path that more files end in names none.
const MOST_FILES: usize = 8;

pub fn gather(view: &View, places: &Places, text: &Text<'_>, evidence: &mut Evidence) {
    let mut stack = Vec::new();
    for (at, &(zone, line)) in text.lines.iter().enumerate() {
        let is_in_path = |it: char| it.is_alphanumeric() || "_-./\\".contains(it);
        for path in line.split(|it| !is_in_path(it)).filter(|it| it.contains(['.', '/'])) {
            let (files, is_file) = files_at(view, places, path);
            let share = 1.0 / files.len() as f32;
            let rest = &line[path.as_ptr().addr() - line.as_ptr().addr()..];
            let place = (is_file && !files.is_empty()).then(|| AFTER_PATH.captures(rest)).flatten();
            let place = place.filter(|found| found.get_match().start() < path.len());
            let number = place.as_ref().and_then(|found| found.get(1)?.as_str().parse().ok());

            if zone == Zone::Frame && place.is_some() {
                // Some runtimes print the function on the line above its file.
                let above = text.lines[..at].last().filter(|above| above.0 != Zone::Frame);
                let names = [line.replace(path, ""), above.map_or("", |it| it.1).to_owned()];
                stack.extend(framed(view, &files, &names, number));
                continue;
            }

            for file in files {
                let signal = if is_file { Signal::PathNamed } else { Signal::ModuleNamed };
                evidence.of_file(file).raise(signal, share);
                if let Some((facts, line)) = view.facts(file).zip(number) {
                    let symbol = enclosing(facts, line);
                    evidence.of_symbol(Target { file, symbol }).raise(Signal::Pointed, share);
                }
            }
        }
    }

    if text.is_innermost_last() {
        stack.reverse();
    }
    stack.dedup();
    let mut depth = 0.0;
    for target in stack {
        depth += f32::from(!places.is_aside[target.file.0 as usize]);
        let nearness = 1.0 / depth.max(1.0);
        evidence.of_symbol(target).raise(Signal::Frame, 1.0);
        evidence.of_symbol(target).raise(Signal::InnerFrame, nearness);
        evidence.of_file(target.file).raise(Signal::FileFrame, nearness);
    }
}

/// The files that share the longest end with a path or a dotted module, and whether it has their extension.
fn files_at(view: &View, places: &Places, path: &str) -> (Vec<FileId>, bool) {
    let parts: Vec<_> = path.split(['/', '\\', '.']).filter(|part| !part.is_empty()).collect();
    let (mut best, mut files) = ((false, 0), Vec::new());
    for (at, part) in parts.iter().enumerate().skip(parts.len().saturating_sub(3)) {
        for &file in places.with_stem(part) {
            let Some((bare, extension)) = view.path(file).rsplit_once('.') else { continue };
            let own = bare.rsplit(['/', '.']);
            let shared =
                own.clone().zip(parts[..=at].iter().rev()).take_while(|(a, b)| a == *b).count();

            // A lone name that fits is chance, unless it is all of one of the two paths.
            let is_file = parts.get(at + 1).is_some_and(|next| next.starts_with(extension));
            let fits = shared > 1 || is_file && (at == 0 || shared == own.count());
            if fits && (is_file, shared) >= best {
                if (is_file, shared) > best {
                    (best, files) = ((is_file, shared), Vec::new());
                }
                files.push(file);
            }
        }
    }

    files.retain(|&file| view.is_readable(file));
    (if files.len() > MOST_FILES { Vec::new() } else { files }, best.0)
}

/// The definition that a frame names, nearest to its line. Without such a name it is the one around the line.
fn framed(view: &View, files: &[FileId], names: &[String], line: Option<u32>) -> Option<Target> {
    let facts = files.iter().filter_map(|&file| Some((file, view.facts(file)?)));
    let distance = |facts: &Facts, id: SymbolId| {
        let (start, end) = (facts.symbol(id).start_line.get(), facts.symbol(id).end_line.get());
        line.map_or(0, |line| start.saturating_sub(line) + line.saturating_sub(end))
    };

    for text in names {
        let mut named = Vec::new();
        for (file, facts) in facts.clone() {
            let symbols = text.split(|it| !is_in_name(it)).flat_map(|name| defined(facts, name));
            let running = symbols
                .filter(|&id| !facts.symbol(id).kind.is_data() && !facts.symbol(id).kind.is_type());
            named.extend(running.map(|symbol| (distance(facts, symbol), Target { file, symbol })));
        }
        if let Some((_, target)) = named.into_iter().min_by_key(|&(distance, _)| distance) {
            return Some(target);
        }
    }

    let &[file] = files else { return None };
    Some(Target { file, symbol: enclosing(view.facts(file)?, line?) })
}

fn enclosing(facts: &Facts, line: u32) -> SymbolId {
    facts.enclosing_by_line().get(line as usize).copied().unwrap_or(SymbolId::NONE)
}
