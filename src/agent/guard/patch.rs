//! The files that a patch changes, be it in the format of `apply_patch` or a unified diff.

const MARKERS: [&str; 4] =
    ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

const GIT_HEADERS: [&str; 3] = ["rename from ", "rename to ", "copy to "];

pub fn paths(patch: &str) -> Vec<&str> {
    let lines: Vec<_> = patch.lines().collect();
    let marked = lines.iter().filter_map(|line| {
        let by_marker = MARKERS.iter().find_map(|marker| line.trim_start().strip_prefix(marker));
        by_marker.or_else(|| GIT_HEADERS.iter().find_map(|header| line.strip_prefix(header)))
    });
    let pairs = lines
        .windows(2)
        .filter_map(|pair| Some([pair[0].strip_prefix("--- ")?, pair[1].strip_prefix("+++ ")?]));
    let diffed = pairs.flat_map(|[old, new]| [side(old, "a/"), side(new, "b/")]);
    let mut paths: Vec<_> =
        marked.map(str::trim).chain(diffed).filter(|path| *path != "/dev/null").collect();
    paths.dedup();
    paths
}

/// A tab sets off the time of the file.
fn side<'a>(header: &'a str, prefix: &str) -> &'a str {
    let path = header.split('\t').next().unwrap_or(header).trim().trim_matches('"');
    path.strip_prefix(prefix).unwrap_or(path)
}
