//! `guard -i`: shows the calls that hooks judge, and lets the user grant what the scope lacks.
//!
//! The screen decides nothing by the scope. Each hook reads that for itself, and asks only for more.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use ratatui::crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use ratatui::layout::{Constraint, Layout};
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, Paragraph, Wrap};
use ratatui::{DefaultTerminal, Frame};

use super::link::{Message, Post};
use super::plan::shown;
use super::text_of;
use crate::answer::escaped;
use crate::answer::page::counted;
use crate::error::{Context, Error, Result};
use crate::index::Workspace;
use crate::scope::{Scope, Tier};

const TICK: Duration = Duration::from_millis(50);
const SCOPE_TICK: Duration = Duration::from_millis(500);

/// A key that comes this soon after a question has lapsed was meant for it, and not for the next.
const REACTION: Duration = Duration::from_millis(600);

const MOST_ENTRIES: usize = 500;

/// A message, and the way back to its hook.
type Letter = (Message, Arc<UnixStream>);

/// Runs until the user quits.
pub fn watch(workspace: &Workspace) -> Result<()> {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Err(Error::new("`guard -i` needs a terminal")
            .hint("run it in one of its own, beside the agent's"));
    }
    let (post, (sender, letters)) = (Post::open(workspace.root())?, mpsc::channel());
    let listener = post.listener.try_clone().cannot(|| "listen for hooks")?;
    std::thread::spawn(move || receive(&listener, &sender));
    let mut screen = Screen {
        root: workspace.root(),
        socket: &post.socket,
        scope: String::new(),
        log: VecDeque::new(),
        prompts: VecDeque::new(),
        grants: BTreeMap::new(),
        deaf_until: Instant::now(),
    };
    let outcome = ratatui::try_init()
        .and_then(|mut terminal| screen.run(&mut terminal, &letters, &workspace.locate("")));
    ratatui::try_restore().and(outcome).cannot(|| "use the terminal")
}

/// Each hook has a thread, so that one which waits holds up no other.
fn receive(listener: &UnixListener, sender: &mpsc::Sender<Letter>) {
    for stream in listener.incoming().flatten().map(Arc::new) {
        let sender = sender.clone();
        std::thread::spawn(move || {
            let lines = BufReader::new(&*stream).lines().map_while(io::Result::ok);
            let mut messages = lines.filter_map(|line| serde_json::from_str(&line).ok());
            messages.try_for_each(|message| sender.send((message, Arc::clone(&stream))).ok())
        });
    }
}

struct Screen<'a> {
    root: &'a Path,
    socket: &'a Path,
    /// Its state, in words.
    scope: String,
    /// The latest comes first.
    log: VecDeque<Entry>,
    prompts: VecDeque<Prompt>,
    /// That of a directory holds for all below it.
    grants: BTreeMap<PathBuf, Tier>,
    deaf_until: Instant,
}

struct Entry {
    at: Instant,
    outcome: String,
    tool: String,
    subject: String,
}

struct Prompt {
    tool: String,
    path: PathBuf,
    needs: Tier,
    has: Tier,
    deadline: Instant,
    hook: Arc<UnixStream>,
}

impl Prompt {
    /// A hook that is gone has denied already.
    fn answer(&self, tier: Tier) {
        (&*self.hook).write_all(format!("{tier}\n").as_bytes()).ok();
    }
}

impl Screen<'_> {
    fn run(
        &mut self,
        terminal: &mut DefaultTerminal,
        letters: &mpsc::Receiver<Letter>,
        here: &Path,
    ) -> io::Result<()> {
        let mut next_look = Instant::now();
        loop {
            if Instant::now() >= next_look {
                (self.scope, next_look) = (describe_scope(here), Instant::now() + SCOPE_TICK);
            }
            letters.try_iter().for_each(|letter| self.take(letter));
            self.settle();
            terminal.draw(|frame| self.draw(frame))?;
            if event::poll(TICK)?
                && let Event::Key(key) = event::read()?
                && let (KeyCode::Char(letter), KeyEventKind::Press) = (key.code, key.kind)
            {
                match (letter.to_ascii_lowercase(), key.modifiers.contains(KeyModifiers::CONTROL)) {
                    ('q', _) | ('c', true) => return Ok(()),
                    ('w', false) => self.decide(Tier::ReadWrite),
                    ('r', false) => self.decide(Tier::ReadOnly),
                    ('s', false) => self.decide(Tier::Signatures),
                    ('d', false) => self.decide(Tier::Blocked),
                    _ => {}
                }
            }
        }
    }

    fn take(&mut self, (message, hook): Letter) {
        match message {
            Message::Log { tool, subject, outcome } => self.note(outcome, tool, subject),
            Message::Ask { tool, path, needs, has, patience } => {
                let (Some(needs), Some(has)) = (Tier::named(&needs), Tier::named(&has)) else {
                    return;
                };
                let deadline = Instant::now() + patience;
                self.prompts.push_back(Prompt { tool, path, needs, has, deadline, hook });
            }
        }
    }

    fn note(&mut self, outcome: String, tool: String, subject: String) {
        self.log.push_front(Entry { at: Instant::now(), outcome, tool, subject });
        self.log.truncate(MOST_ENTRIES);
    }

    /// Answers the prompts that a grant covers, and drops those whose time is up.
    fn settle(&mut self) {
        let now = Instant::now();
        if self.prompts.front().is_some_and(|first| first.deadline <= now) {
            self.deaf_until = now + REACTION;
        }
        self.prompts.retain(|prompt| {
            let granted = prompt.path.ancestors().filter_map(|path| self.grants.get(path)).max();
            let enough =
                granted.filter(|&&tier| tier >= prompt.needs).inspect(|&&tier| prompt.answer(tier));
            enough.is_none() && prompt.deadline > now
        });
    }

    /// The hook compares the tier with what its call needs, so a lesser one does not let it through.
    fn decide(&mut self, tier: Tier) {
        let Some(prompt) = self.prompts.pop_front_if(|_| Instant::now() >= self.deaf_until) else {
            return;
        };
        prompt.answer(tier);
        if tier > prompt.has {
            self.note("granted".to_owned(), tier.to_string(), shown(&prompt.path, self.root));
            self.grants
                .entry(prompt.path)
                .and_modify(|known| *known = tier.max(*known))
                .or_insert(tier);
        }
    }

    fn draw(&self, frame: &mut Frame<'_>) {
        let heights = [
            Constraint::Length(2),
            Constraint::Length(7),
            Constraint::Fill(1),
            Constraint::Length(1),
        ];
        let [head, question, log, foot] = Layout::vertical(heights).areas(frame.area());
        let title = format!("Guard of {}", escaped(&self.root.to_string_lossy()));
        frame.render_widget(
            Paragraph::new(vec![Line::from(title).bold(), Line::from(self.scope.as_str())]),
            head,
        );
        frame.render_widget(self.question(), question);
        let rows: Vec<_> = self.log.iter().take(log.height.into()).map(Entry::row).collect();
        frame.render_widget(
            Paragraph::new(rows).block(Block::bordered().title(" Calls, latest first ")),
            log,
        );
        let state = format!(
            "Q quits and ends {}. {}",
            counted(self.grants.len(), "grant"),
            self.socket.display()
        );
        frame.render_widget(Line::from(state).dim(), foot);
    }

    fn question(&self) -> Paragraph<'static> {
        let Some(prompt) = self.prompts.front() else {
            return Paragraph::new("No call is waiting.").dim().block(Block::bordered());
        };
        let seconds = prompt.deadline.saturating_duration_since(Instant::now()).as_secs() + 1;
        let others = Some(self.prompts.len() - 1).filter(|&count| count > 0);
        let others = others.map(|count| format!(", {count} more waiting")).unwrap_or_default();
        let below = if prompt.path.is_dir() { " and all below it" } else { "" };
        let (tool, path) = (escaped(&prompt.tool), shown(&prompt.path, self.root));
        let lines = vec![
            Line::from(format!("{tool} needs {} for {}{below}", prompt.needs, escaped(&path)))
                .bold(),
            Line::from(format!("The scope says: {}", prompt.has)),
            Line::from("[W] read-write  [R] read-only  [S] signatures  [D] deny"),
        ];
        let border = Block::bordered()
            .title(format!(" Denied in {seconds} s{others} "))
            .border_style(Color::Yellow);
        Paragraph::new(lines).wrap(Wrap { trim: false }).block(border)
    }
}

impl Entry {
    fn row(&self) -> Line<'static> {
        let age = match self.at.elapsed().as_secs() {
            seconds @ ..60 => format!("{seconds} s"),
            seconds @ ..3600 => format!("{} m", seconds / 60),
            seconds => format!("{} h", seconds / 3600),
        };
        let colour = match self.outcome.as_str() {
            "allowed" => Color::Green,
            "denied" => Color::Red,
            _ => Color::Yellow,
        };
        Line::from(vec![
            format!("{age:>4}  ").dim(),
            format!("{:9}", escaped(&self.outcome)).fg(colour),
            format!("{:10} {}", escaped(&self.tool), escaped(&self.subject)).into(),
        ])
    }
}

fn describe_scope(directory: &Path) -> String {
    match Scope::enforced(directory) {
        Ok(Some(scope)) => format!("The scope `{}` is on.", escaped(&scope.name)),
        Ok(None) => "No scope is on.".to_owned(),
        Err(error) => format!("Every call is denied: {}", text_of(&error)),
    }
}
