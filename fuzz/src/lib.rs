//! What all targets share. The working directory holds a target's `corpus`, its `findings` and its `tmp`.

use std::fs;
use std::panic::{self, PanicHookInfo};
use std::sync::{Mutex, OnceLock};

use git_codegraph::fuzz::{TARGETS, Target};

/// Defines the target that the binary is named after.
#[macro_export]
macro_rules! target {
    () => {
        libfuzzer_sys::fuzz_target!(init: $crate::prepare(env!("CARGO_BIN_NAME")), |input: &[u8]| $crate::run(input));
    };
}

static TARGET: OnceLock<&Target> = OnceLock::new();

/// The place and the message of the current input's first panic.
static PANIC: Mutex<Option<(String, String)>> = Mutex::new(None);

pub fn prepare(name: &str) {
    let target = TARGET.get_or_init(|| TARGETS.iter().find(|target| target.name == name).expect("it names a target"));
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().expect("it is the first pool");
    if fs::create_dir("corpus").is_ok() {
        for (number, seed) in (target.seeds)().into_iter().enumerate() {
            fs::write(format!("corpus/seed-{number}"), seed).expect("a seed can be written");
        }
    }
    if target.follows_paths {
        std::os::unix::fs::chroot(".").expect("fuzz/run gives the right to change the root directory");
    }
    panic::set_hook(Box::new(note));
}

fn note(panic: &PanicHookInfo<'_>) {
    let place = panic.location().map(|place| format!("{}-{}", place.file().replace(['/', '.'], "-"), place.line()));
    PANIC.lock().unwrap().get_or_insert((place.unwrap_or_default(), panic.to_string()));
}

/// A panic does not end the run, so that one fault cannot hide the next. Each place keeps its shortest input.
pub fn run(input: &[u8]) {
    let target = TARGET.get().expect("it was prepared");
    panic::catch_unwind(|| (target.run)(input)).ok();
    let Some((place, message)) = PANIC.lock().unwrap().take() else { return };
    let file = format!("findings/panic-{}", place.trim_start_matches('-'));
    if !fs::metadata(&file).is_ok_and(|kept| kept.len() <= input.len() as u64) {
        eprintln!("{message}");
        fs::write(file, input).expect("a finding can be written");
    }
}
