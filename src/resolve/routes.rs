//! The full paths of routes, and the middleware that runs for them.

use rustc_hash::FxHashMap;

use super::identity::Identity;
use super::*;
use crate::facts::{Expr, ExprId, Posting, Registration, RegistrationKind, Span};

/// Stands for a piece of a path that is built at run time.
pub const UNKNOWN_PIECE: &str = "…";

/// Routers that are mounted in each other, each several times, could give a route any number of paths.
const MAX_CHAINS: usize = 16;
const MAX_NESTING: usize = 16;

pub struct Route {
    pub target: Target,
    /// `GET /users/:id`, once for each way in which it is mounted. Empty if its framework does not apply.
    pub names: Vec<String>,
    /// The code that runs before or after its handler, the outermost first.
    pub middleware: Vec<(FileId, Span)>,
}

/// Behind one slash, and with none doubled.
pub fn tidy_path(path: &str) -> String {
    let mut tidy = String::from("/");
    for letter in path.chars() {
        if letter != '/' || !tidy.ends_with('/') {
            tidy.push(letter);
        }
    }
    tidy
}

pub fn files_with_routes(files: &dyn Files) -> Vec<FileId> {
    files.posted(Posting::Key, RegistrationKind::Route.key())
}

/// The routes of these files, in their order.
pub fn routes(files: &dyn Files, which: &[FileId]) -> Vec<Route> {
    let has_routes = |&file: &FileId| {
        files
            .facts(file)
            .is_some_and(|facts| facts.is_posted(Posting::Key, RegistrationKind::Route.key()))
    };
    let which: Vec<_> = which.iter().copied().filter(has_routes).collect();
    if which.is_empty() {
        return Vec::new();
    }
    Resolver::with(files, |r| {
        let routers = Routers::new(r);
        let registrations = which
            .iter()
            .filter_map(|&file| r.source(file))
            .flat_map(|file| registrations_of(file, RegistrationKind::Route));
        registrations.filter_map(|route| routers.describe(route)).collect()
    })
}

type Registered<'a> = (&'a Source<'a>, &'a Registration);

fn registrations_of<'a>(
    file: &'a Source<'a>,
    like: RegistrationKind,
) -> impl Iterator<Item = Registered<'a>> {
    file.facts
        .registrations()
        .iter()
        .filter(move |registration| registration.kind.key() == like.key())
        .map(move |registration| (file, registration))
}

struct Routers<'r, 'a> {
    r: &'r Resolver<'a>,
    /// By the router that is mounted. Under `None` are those that name none.
    mounts: FxHashMap<Option<Identity<'a>>, Vec<Registered<'a>>>,
    middleware: FxHashMap<Option<Identity<'a>>, Vec<Registered<'a>>>,
}

/// A route's way up through the routers that hold it.
#[derive(Clone)]
struct Chain<'a> {
    path: String,
    middleware: Vec<(FileId, Span)>,
    passed: Vec<Identity<'a>>,
}

impl<'r, 'a> Routers<'r, 'a> {
    fn new(r: &'r Resolver<'a>) -> Self {
        let mut routers =
            Self { r, mounts: FxHashMap::default(), middleware: FxHashMap::default() };
        let all = |like: RegistrationKind| {
            let files =
                r.posted_ids(Posting::Key, like.key()).iter().filter_map(|&file| r.source(file));
            files.flat_map(move |file| registrations_of(file, like))
        };
        for (file, mount) in all(RegistrationKind::Mount) {
            let child = routers.identity(file, mount.child);
            if child.is_some() || mount.child.known().is_none() {
                routers.mounts.entry(child).or_default().push((file, mount));
            }
        }
        for (file, registration) in all(RegistrationKind::Middleware) {
            let router = routers.identity(file, registration.subject);
            // One call may take routers and middleware alike.
            let is_router = |(_, mount): Registered<'a>| {
                mount.span == registration.span
                    && matches!(routers.identity(file, mount.child), Some(Identity::Noted(..)))
            };
            if (router.is_some() || registration.kind == RegistrationKind::FolderMiddleware)
                && !registrations_of(file, RegistrationKind::Mount).any(is_router)
            {
                routers.middleware.entry(router).or_default().push((file, registration));
            }
        }
        routers
    }

    fn identity(&self, file: &'a Source<'a>, expr: ExprId) -> Option<Identity<'a>> {
        self.r.ask(|| self.r.identity(file, expr))?.0
    }

    /// `None` if the language says that there is no such path.
    fn text(&self, file: &'a Source<'a>, path: ExprId) -> Option<String> {
        let Expr::Tuple(pieces) = file.facts.expr(path) else { return Some(String::new()) };
        let text = |&piece: &ExprId| {
            let is_void = || {
                self.r
                    .ask(|| self.r.value(file, piece))
                    .is_some_and(|(value, _)| value == Value::Nothing)
            };
            match self.identity(file, piece) {
                Some(Identity::Text(text)) => Some(text),
                _ if matches!(file.facts.expr(piece), Expr::Operation { .. }) && is_void() => None,
                _ => Some(UNKNOWN_PIECE),
            }
        };
        file.facts.list(pieces).iter().map(text).collect()
    }

    fn own_prefix(&self, router: Option<Identity<'a>>) -> String {
        let Some(Identity::Noted(file, note)) = router else { return String::new() };
        let Expr::Tuple(parts) = file.facts.expr(note) else { return String::new() };
        file.facts
            .list(parts)
            .last()
            .and_then(|&prefix| self.text(file, prefix))
            .unwrap_or_default()
    }

    fn describe(&self, (file, registration): Registered<'a>) -> Option<Route> {
        let def = file.def(registration.symbol);
        let mut route = Route { target: def.target()?, names: Vec::new(), middleware: Vec::new() };
        let mut chains = Vec::new();
        if let Some(path) = self.text(file, registration.path) {
            self.climb(
                (file, registration),
                Chain { path, middleware: Vec::new(), passed: Vec::new() },
                &mut chains,
            );
        }
        let method = def.name().split(' ').next().unwrap_or("");
        for chain in chains {
            let name = format!("{method} {}", tidy_path(&chain.path));
            if !route.names.contains(&name) {
                route.names.push(name);
            }
            let new: Vec<_> = chain
                .middleware
                .into_iter()
                .filter(|code| !route.middleware.contains(code))
                .collect();
            route.middleware.extend(new);
        }
        Some(route)
    }

    /// Takes a chain through the router on which `held`, a route or a mount, is registered.
    fn climb(&self, held: Registered<'a>, mut chain: Chain<'a>, done: &mut Vec<Chain<'a>>) {
        let router = self.identity(held.0, held.1.subject);
        if done.len() == MAX_CHAINS || chain.passed.len() == MAX_NESTING {
            return;
        }
        let keys = chain.passed.is_empty().then_some(None).into_iter().chain(router.map(Some));
        let running = keys.filter_map(|key| self.middleware.get(&key)).flatten();
        let running = running.filter(|&&middleware| self.applies(middleware, held, &chain.path));
        chain.middleware.splice(
            ..0,
            running
                .filter_map(|(file, registration)| Some((file.id?, registration.span)))
                .collect::<Vec<_>>(),
        );
        chain.passed.extend(router);

        let own_prefix = self.own_prefix(router);
        let mut mounts = router.and_then(|_| self.mounts.get(&router)).cloned().unwrap_or_default();
        mounts.extend(self.mounts_of_heirs(router));
        mounts.retain(|&(file, mount)| {
            self.identity(file, mount.subject).is_none_or(|parent| !chain.passed.contains(&parent))
        });
        // The function that makes a router stands for it only where nothing else takes it in.
        let is_of_maker = |&(file, mount): &Registered<'a>| matches!(file.facts.expr(mount.subject), Expr::Symbol(it) if file.def(it).kind().is_callable());
        if !mounts.iter().all(is_of_maker) {
            mounts.retain(|mount| !is_of_maker(mount));
        }
        if mounts.is_empty()
            && matches!(router, Some(Identity::Symbol(def)) if def.kind().is_nominal())
        {
            let is_above = |(file, _): &&Registered<'a>| is_in_folder_of(held.0, file);
            mounts.extend(
                self.mounts
                    .get(&None)
                    .into_iter()
                    .flatten()
                    .filter(is_above)
                    .max_by_key(|(file, _)| file.directory()),
            );
        }
        if mounts.is_empty() {
            return done.push(Chain { path: own_prefix + &chain.path, ..chain });
        }
        for (file, mount) in mounts {
            let Some(prefix) = self.text(file, mount.path) else { continue };
            let own_prefix = if mount.kind == RegistrationKind::Remount { "" } else { &own_prefix };
            self.climb(
                (file, mount),
                Chain { path: [&prefix, own_prefix, &chain.path].concat(), ..chain.clone() },
                done,
            );
        }
    }

    /// A class that is mounted brings the routes of its bases.
    fn mounts_of_heirs(&self, router: Option<Identity<'a>>) -> Vec<Registered<'a>> {
        let Some(Identity::Symbol(class)) = router else { return Vec::new() };
        let is_any_mounted = self.mounts.keys().any(|it| matches!(it, Some(Identity::Symbol(_))));
        if !class.kind().is_nominal() || !is_any_mounted {
            return Vec::new();
        }

        let heirs = self.r.ask(|| self.r.subtypes(class)).into_iter().flat_map(|(heirs, _)| heirs);
        let mounts = heirs.filter_map(|(heir, _)| self.mounts.get(&Some(Identity::Symbol(heir))));
        mounts.flatten().copied().collect()
    }

    fn applies(
        &self,
        (file, middleware): Registered<'a>,
        held: Registered<'a>,
        path: &str,
    ) -> bool {
        let is_in_reach = match middleware.kind {
            RegistrationKind::OrderedMiddleware => {
                file != held.0 || middleware.span.end() <= held.1.span.start()
            }
            RegistrationKind::FolderMiddleware => is_in_folder_of(held.0, file),
            _ => true,
        };
        let prefix = tidy_path(&self.text(file, middleware.path).unwrap_or_default());
        is_in_reach
            && paths::below(tidy_path(path).trim_start_matches('/'), prefix.trim_matches('/'))
                .is_some()
    }
}

fn is_in_folder_of(file: &Source<'_>, other: &Source<'_>) -> bool {
    file.rules.traits().family == other.rules.traits().family
        && paths::below(file.path, other.directory()).is_some()
}
