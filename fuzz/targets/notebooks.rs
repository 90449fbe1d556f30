#![no_main]
git_codegraph_fuzz::target!();
