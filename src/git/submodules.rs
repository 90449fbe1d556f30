//! Reads `.gitmodules`.

/// The folders that it declares, each with a final slash, sorted. Git finds none in a file that it cannot parse either.
pub fn submodule_folders(declarations: &[u8]) -> Vec<String> {
    let source = gix::config::file::Metadata::api();
    let Ok(file) =
        gix::config::File::from_bytes_no_includes(declarations, source, Default::default())
    else {
        return Vec::new();
    };

    let paths = file
        .sections_by_name("submodule")
        .into_iter()
        .flatten()
        .filter_map(|section| section.value("path"));
    let mut folders: Vec<_> =
        paths.map(|path| format!("{}/", path.to_string().trim_end_matches('/'))).collect();
    folders.sort_unstable();
    folders
}
