//! Scenes and resources in the text format.
//!
//! Each node is a hidden symbol that is named by its path from the root, which is `.`. Its parameters say
//! what the scene makes it of. [`nodes`](super::nodes) reads them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::sections::{Document, Section, arguments_of, unquoted};
use crate::facts::{
    Builder, Expr, ExprId, Extent, Flags, FrameId, Posting, ProblemKind, Role, Space, Span,
    SymbolKind,
};
use crate::lang::common::registrations::is_identifier;
use crate::lang::godot::rules::{modules, nodes, standard};
use crate::lang::godot::{Literal, ORIGIN, Operator};
use crate::resolve::paths;

/// An animation that more nodes play is judged by the first of them.
const MAX_PLAYERS: usize = 4;

pub fn read(source: &str, facts: &mut Builder) {
    if !facts.probes.is_empty() {
        return;
    }
    let document = Document::parse(source, facts, ProblemKind::Syntax);
    match document
        .sections
        .get(1)
        .filter(|header| matches!(header.kind, "gd_scene" | "gd_resource"))
    {
        Some(header) => modules::declare_uid(facts, header.attribute("uid").unwrap_or("")),
        None => facts.problem(ProblemKind::Syntax, 1),
    }
    let mut scene = Scene {
        document: &document,
        facts,
        external: FxHashMap::default(),
        engine_nodes: FxHashSet::default(),
    };
    for section in &document.sections {
        match section.kind {
            "ext_resource" => scene.external_resource(section),
            "node" | "resource" => scene.node(section),
            "sub_resource" => scene.inner_resource(section),
            "connection" => scene.connection(section),
            _ => {}
        }
    }
    scene.animations();
}

struct Scene<'d, 's> {
    document: &'d Document<'s>,
    facts: &'d mut Builder,
    /// By id: what loading it gives, and its path and uid.
    external: FxHashMap<&'s str, (ExprId, [&'s str; 2])>,
    /// The paths of the nodes that certainly have no script.
    engine_nodes: FxHashSet<String>,
}

/// `None` for a node with no name.
fn path_of(node: &Section<'_>) -> Option<String> {
    match node.attribute("parent") {
        None => Some(nodes::ROOT.to_owned()),
        Some(parent) => nodes::follow(parent, node.attribute("name")?),
    }
}

impl<'s> Scene<'_, 's> {
    fn external_resource(&mut self, section: &Section<'s>) {
        let (Some(id), Some(path)) = (section.attribute("id"), section.attribute("path")) else {
            return;
        };
        if paths::has_extension(path, &["gd", "tscn", "tres"]) {
            let uid = section.attribute("uid").unwrap_or(path);
            let specifier = [uid, path].join(modules::ALTERNATIVES);
            let resource = modules::refer_to_resource(
                self.facts,
                self.document.literal(path),
                &specifier,
                Role::Implicit,
            );
            self.facts.attribute_to(ORIGIN, resource);
            self.external.insert(id, (resource, [paths::file_name(path), uid]));
        }
    }

    /// What a value such as `ExtResource("1")` loads. A script inside the scene is unknown.
    fn loaded(&mut self, value: &str) -> ExprId {
        match arguments_of(value, "ExtResource").next().and_then(|id| self.external.get(id)) {
            Some(&(resource, _)) => resource,
            None if value == "null" => self.facts.nothing(),
            None => ExprId::UNKNOWN,
        }
    }

    fn node_at(&mut self, path: &str) -> ExprId {
        let path = self.facts.literal_text(path);
        self.facts.operation(Operator::SceneNode, &[path])
    }

    /// A node, or the main resource of a `.tres` file, which stands as its root.
    fn node(&mut self, section: &Section<'s>) {
        let Some(path) = path_of(section) else { return };
        let at = self.document.literal(section.kind).at;
        let (script, instance) = (section.property("script"), section.raw_attribute("instance"));
        let mut parts = Vec::new();
        for (part, value) in [(nodes::SCRIPT, script), (nodes::INSTANCE, instance)] {
            let loaded = value.map(|value| self.loaded(value));
            parts.extend(loaded.map(|loaded| self.facts.parameter(part, loaded, Flags::NONE)));
        }
        if let Some(class) = section.attribute("type") {
            let class = self.facts.literal_text(class);
            parts.push(self.facts.parameter(nodes::CLASS, class, Flags::NONE));
        }
        let attached = script
            .and_then(|script| self.external.get(arguments_of(script, "ExtResource").next()?));
        for name in attached.into_iter().flat_map(|(_, names)| names) {
            self.facts.post(Posting::Key, &nodes::attachment_key(name));
        }
        let id = self.facts.define(FrameId::FILE, &path, SymbolKind::Variable, Extent::at(at));
        self.facts.flag(id, Flags::HIDDEN);
        self.facts.set_parameters(id, &parts);
        if let Some(name) = section
            .attribute("name")
            .filter(|_| section.property("unique_name_in_owner") == Some("true"))
        {
            self.facts.setting(&format!("%{name}"), &path);
        }
        if script.is_none() && (section.attribute("type").is_some() || section.kind == "resource") {
            self.engine_nodes.insert(path);
        } else {
            let node = self.node_at(&path);
            self.assignments(section, node);
        }
    }

    fn inner_resource(&mut self, section: &Section<'s>) {
        if let Some(script) = section.property("script") {
            let script = self.loaded(script);
            let resource = self.facts.instance(script);
            self.assignments(section, resource);
        }
    }

    /// The editor writes a script's variables after the script, and the engine's before it.
    fn assignments(&mut self, section: &Section<'s>, object: ExprId) {
        let first = section
            .properties
            .iter()
            .position(|(key, _)| *key == "script")
            .map_or(0, |script| script + 1);
        for &(name, _) in &section.properties[first..] {
            self.refer(object, self.document.literal(name), Space::Provided, Role::Write);
        }
    }

    fn refer(&mut self, object: ExprId, name: Literal<'_>, space: Space, role: Role) -> ExprId {
        if !is_identifier(name.text) {
            return ExprId::UNKNOWN;
        }
        let member = self.facts.member(object, name.text, space);
        self.facts.refer_by_text(ORIGIN, name.text, name.at, member, role)
    }

    fn connection(&mut self, section: &Section<'s>) {
        let [Some(signal), Some(from), Some(to), Some(method)] =
            ["signal", "from", "to", "method"].map(|key| section.attribute(key))
        else {
            return self
                .facts
                .problem(ProblemKind::Syntax, self.document.literal(section.kind).at.line);
        };
        let (signal, method) = (self.document.literal(signal), self.document.literal(method));
        let (source, receiver) = (self.node_at(from), self.node_at(to));
        self.refer(receiver, method, Space::Call, Role::Call);
        let event = if self.engine_nodes.contains(from) || standard::is_common_signal(signal.text) {
            self.engine_signal(source, from, signal)
        } else {
            self.refer(source, signal, Space::Provided, Role::Read)
        };
        self.facts.listen(ORIGIN, event, Some(Span::of_text(method.text, method.at)));
    }

    /// No script declares a signal of the engine, so its connections in this scene stand for it.
    fn engine_signal(&mut self, source: ExprId, from: &str, signal: Literal<'_>) -> ExprId {
        let arguments = self.facts.list(&[source]);
        let bus = self.facts.add(Expr::Construct { class: ExprId::UNKNOWN, arguments });
        let channel = self.facts.channel(bus, from, signal.text, signal.at);
        let declared = self.facts.member(source, signal.text, Space::Provided);
        let event = self.facts.operation(Operator::Signal, &[declared, channel]);
        if let Some(reference) = self.facts.reference_of(channel) {
            reference.expr = event;
        }
        self.facts.listen(ORIGIN, channel, None);
        event
    }

    /// The tracks of an animation name nodes by their paths from the root of the player.
    fn animations(&mut self) {
        let sections = &self.document.sections;
        let mut users: FxHashMap<&str, Vec<&Section<'s>>> = FxHashMap::default();
        for section in sections {
            let holds_animations = |key: &str| {
                key == "_data" || key.starts_with("anims/") || key.starts_with("libraries")
            };
            let values = section.properties.iter().filter(|(key, _)| holds_animations(key));
            for id in values.flat_map(|(_, value)| arguments_of(value, "SubResource")) {
                users.entry(id).or_default().push(section);
            }
        }
        let users_of = |section: &Section<'s>| {
            section.attribute("id").and_then(|id| users.get(id)).into_iter().flatten()
        };
        for animation in
            sections.iter().filter(|section| section.property("tracks/0/type").is_some())
        {
            let direct = users_of(animation).take(MAX_PLAYERS);
            let players = direct
                .clone()
                .chain(direct.flat_map(|library| users_of(library)))
                .filter(|user| user.kind == "node");
            let root = |player: &&Section<'s>| {
                nodes::follow(
                    &path_of(player)?,
                    player.property("root_node").map_or("..", unquoted),
                )
            };
            let roots: Vec<_> = players.take(MAX_PLAYERS).filter_map(root).collect();
            self.tracks(animation, &roots);
        }
    }

    fn tracks(&mut self, animation: &Section<'s>, roots: &[String]) {
        let mut object = ExprId::UNKNOWN;
        for &(key, value) in
            animation.properties.iter().filter(|(key, _)| key.starts_with("tracks/"))
        {
            if key.ends_with("/path") {
                let mut steps = unquoted(value).split(':');
                let path = steps.next().unwrap_or("");
                let targets: Vec<_> =
                    roots.iter().filter_map(|root| nodes::follow(root, path)).collect();
                let may_have_script =
                    targets.iter().any(|target| !self.engine_nodes.contains(target));
                let targets: Vec<_> = targets.iter().map(|target| self.node_at(target)).collect();
                object = self.facts.either(&targets);
                if let Some(property) = steps.next().filter(|_| may_have_script) {
                    self.refer(
                        object,
                        self.document.literal(property),
                        Space::Provided,
                        Role::Write,
                    );
                }
            } else if key.ends_with("/keys") {
                for name in
                    value.split("\"method\":").skip(1).filter_map(|rest| rest.split('"').nth(1))
                {
                    self.refer(object, self.document.literal(name), Space::Call, Role::Call);
                }
            }
        }
    }
}
