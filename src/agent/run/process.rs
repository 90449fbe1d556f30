//! Runs a program in a process group of its own, of which nothing outlives the run.

use std::fs::File;
use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::error::{Context, Result};
use crate::query::support::Cancellation;

/// A program that prints more is stopped, so that a loop cannot fill the disk.
pub(super) const MOST_OUTPUT_BYTES: u64 = 128 << 20;

/// How long an interrupted runner has to say what failed so far, and how long its last output is waited for.
const GRACE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(5);

pub(super) struct Ending {
    pub status: ExitStatus,
    pub stopped: Option<Stop>,
    pub duration: Duration,
}

/// Why we ended it.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stop {
    Timeout,
    OutputLimit,
}

/// Both output streams go to `log`, in the order in which they were written.
pub(super) fn run(
    mut command: Command,
    mut log: File,
    timeout: Duration,
    cancellation: &Cancellation,
) -> Result<Ending> {
    let program = command.get_program().display().to_string();
    let starting = || format!("start {program}");
    // Given the file itself, a script would empty it by writing to /dev/stderr.
    let (output, writer) = io::pipe().cannot(starting)?;
    command.stdin(Stdio::null()).stdout(writer.try_clone().cannot(starting)?).stderr(writer);
    let started = Instant::now();
    let mut group = Group::start(command).cannot(starting)?;
    let copier = thread::spawn(move || io::copy(&mut output.take(MOST_OUTPUT_BYTES), &mut log));

    let (mut copier, mut copied) = (Some(copier), 0);
    let mut collect = |copied: &mut u64| -> Result<bool> {
        if let Some(done) = copier.take_if(|copier| JoinHandle::is_finished(copier)) {
            *copied = done.join().expect("copying does not panic").cannot(|| "write the log")?;
        }
        Ok(copier.is_none())
    };
    let mut is_late = false;
    while !group.has_ended() && copied < MOST_OUTPUT_BYTES && !is_late {
        cancellation.heed()?;
        thread::sleep(POLL);
        collect(&mut copied)?;
        is_late = started.elapsed() >= timeout && !group.has_ended();
    }
    let duration = started.elapsed();
    if is_late {
        group.interrupt();
        within_grace(|| Ok(group.has_ended()))?;
    }
    let status = group.end().cannot(|| format!("wait for {program}"))?;
    // A daemon that left the group may hold the pipe for ever.
    within_grace(|| collect(&mut copied))?;
    let stopped = is_late
        .then_some(Stop::Timeout)
        .or((copied >= MOST_OUTPUT_BYTES).then_some(Stop::OutputLimit));
    Ok(Ending { status, stopped, duration })
}

fn within_grace(mut is_done: impl FnMut() -> Result<bool>) -> Result<()> {
    let started = Instant::now();
    while !is_done()? && started.elapsed() < GRACE {
        thread::sleep(POLL);
    }
    Ok(())
}

/// A program and all that it starts. Dropping it kills them.
struct Group {
    program: Child,
    /// Leads the group, and kills it when its input closes. That happens however this process ends, also by a signal
    /// that it cannot catch. While it is not waited for, no other group can get the id.
    #[cfg(unix)]
    keeper: Child,
}

#[cfg(unix)]
impl Group {
    fn start(mut command: Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;

        let mut keeper = Command::new("/bin/sh");
        keeper
            .args(["-c", "trap '' HUP INT TERM TTIN TTOU; read -r line; kill -s KILL 0"])
            .env_clear();
        let mut keeper = keeper
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        match command.process_group(keeper.id().cast_signed()).spawn() {
            Ok(program) => Ok(Self { program, keeper }),
            Err(error) => keeper.wait().and(Err(error)),
        }
    }

    fn signal(&self, signal: rustix::process::Signal) {
        // It fails only if no process is left.
        rustix::process::kill_process_group(rustix::process::Pid::from_child(&self.keeper), signal)
            .ok();
    }

    fn interrupt(&mut self) {
        self.signal(rustix::process::Signal::INT);
    }

    fn kill(&mut self) {
        if self.keeper.stdin.is_some() {
            self.signal(rustix::process::Signal::KILL);
            self.keeper.wait().ok();
        }
    }
}

#[cfg(not(unix))]
impl Group {
    fn start(mut command: Command) -> io::Result<Self> {
        Ok(Self { program: command.spawn()? })
    }

    fn interrupt(&mut self) {
        self.kill();
    }

    fn kill(&mut self) {
        if !self.has_ended() {
            Command::new("taskkill")
                .args(["/T", "/F", "/PID", &self.program.id().to_string()])
                .output()
                .ok();
        }
    }
}

impl Group {
    fn has_ended(&mut self) -> bool {
        !matches!(self.program.try_wait(), Ok(None))
    }

    fn end(&mut self) -> io::Result<ExitStatus> {
        self.kill();
        // The program itself may have left the group.
        self.program.kill().ok();
        self.program.wait()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.end().ok();
    }
}
