//! The graph as a SCIP index. A site that could not be decided is left out.

use protobuf::{CodedInputStream, Message, MessageField};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use scip::types::symbol_information::Kind;
use scip::types::{
    Descriptor, Document, Index, Metadata, MultiLineRange, Occurrence, PositionEncoding,
    Relationship, SingleLineRange, SymbolInformation, SymbolRole, TextEncoding, ToolInfo,
    descriptor::Suffix, occurrence,
};

use crate::error::{Context, Result};
use crate::facts::{Facts, Flags, Role, Symbol, SymbolId, SymbolKind};
use crate::index::{View, Workspace};
use crate::query::support::facts_of;
use crate::query::support::visible;
use crate::resolve::{FileId, Files, Link, Meaning, Target};
use crate::scope::Tier;

pub fn export(workspace: &Workspace, view: &View) -> Result<Vec<u8>> {
    let names = view
        .unscoped()
        .files()
        .into_par_iter()
        .map(|file| {
            Ok(if view.tier(file) < Tier::Signatures {
                Vec::new()
            } else {
                names_in(view.path(file), facts_of(view, file)?)
            })
        })
        .collect::<Result<Vec<_>>>()?;
    let mut files = view.files();
    files.retain(|&file| {
        !view.dialect(file).is_manifest()
            || names[file.0 as usize].iter().any(|name| !name.is_empty())
    });
    let documents =
        visible::map_links(view, &files, |file, links| document(view, &names, file, links))
            .into_iter()
            .collect::<Result<Vec<_>>>()?;

    let tool = ToolInfo {
        name: env!("CARGO_PKG_NAME").into(),
        version: env!("CARGO_PKG_VERSION").into(),
        ..Default::default()
    };
    let metadata = Metadata {
        tool_info: MessageField::some(tool),
        project_root: file_uri(workspace.root()),
        text_document_encoding: TextEncoding::UTF8.into(),
        ..Default::default()
    };
    let index = Index { metadata: MessageField::some(metadata), documents, ..Default::default() };
    index.write_to_bytes().cannot(|| "encode the index")
}

/// Whether a file that starts this way is an index that [`export`] wrote.
pub fn is_ours(head: &[u8]) -> bool {
    /// The first field, of a given length.
    const METADATA_TAG: u8 = 1 << 3 | 2;

    let read = |rest| CodedInputStream::from_bytes(rest).read_message::<Metadata>().ok();
    let metadata = head.strip_prefix(&[METADATA_TAG]).and_then(read);
    metadata.is_some_and(|metadata| metadata.tool_info.name == env!("CARGO_PKG_NAME"))
}

fn file_uri(root: &std::path::Path) -> String {
    let path = root.display().to_string().replace('\\', "/");
    let encoded = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"/-._~:".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    format!("file:///{}", path.trim_start_matches('/').bytes().map(encoded).collect::<String>())
}

/// By symbol, its name in SCIP, or an empty string for one that has none.
fn names_in(path: &str, facts: &Facts) -> Vec<String> {
    let descriptor = |name: &str, suffix: Suffix| Descriptor {
        name: name.to_owned(),
        suffix: suffix.into(),
        ..Default::default()
    };
    let own = |symbol: &Symbol| {
        let suffix = match symbol.kind {
            SymbolKind::Module => Suffix::Namespace,
            SymbolKind::Macro => Suffix::Macro,
            SymbolKind::Extension => Suffix::Type,
            kind if kind.is_type() => Suffix::Type,
            kind if kind.is_callable() => Suffix::Method,
            _ => Suffix::Term,
        };
        descriptor(facts.name(symbol.name), suffix)
    };
    let mut taken = FxHashSet::default();
    let name = |(id, symbol): (SymbolId, &Symbol)| {
        if !symbol.is_listed() || symbol.is_named_by_string() {
            return String::new();
        }
        let mut descriptors: Vec<_> = facts
            .ancestors(id)
            .filter(|(_, around)| !facts.name(around.name).is_empty())
            .map(|(_, around)| own(around))
            .collect();
        descriptors.extend(path.rsplit('/').map(|part| descriptor(part, Suffix::Namespace)));
        descriptors.reverse();
        descriptors.push(own(symbol));
        let mut named = scip::types::Symbol {
            scheme: "codegraph".into(),
            package: MessageField::some(Default::default()),
            descriptors,
            ..Default::default()
        };
        if !taken.insert(scip::symbol::format_symbol(named.clone())) {
            // Twins are told apart by their places, which only a method can carry in its own descriptor.
            let place = format!("{}-{}", symbol.name_line.get(), symbol.name_column.get());
            match named.descriptors.last_mut().filter(|_| symbol.kind.is_callable()) {
                Some(method) => method.disambiguator = place,
                None => named
                    .descriptors
                    .insert(named.descriptors.len() - 1, descriptor(&place, Suffix::Meta)),
            }
        }
        scip::symbol::format_symbol(named)
    };
    facts.symbols().map(name).collect()
}

fn kind(kind: SymbolKind) -> Kind {
    match kind {
        SymbolKind::Module => Kind::Module,
        SymbolKind::Class => Kind::Class,
        SymbolKind::Struct => Kind::Struct,
        SymbolKind::Interface => Kind::Interface,
        SymbolKind::Trait => Kind::Trait,
        SymbolKind::Enum => Kind::Enum,
        SymbolKind::TypeAlias => Kind::TypeAlias,
        SymbolKind::Extension => Kind::Extension,
        SymbolKind::Function | SymbolKind::Route | SymbolKind::Test => Kind::Function,
        SymbolKind::Method => Kind::Method,
        SymbolKind::Constructor => Kind::Constructor,
        SymbolKind::Macro => Kind::Macro,
        SymbolKind::Property => Kind::Property,
        SymbolKind::Field => Kind::Field,
        SymbolKind::Variant => Kind::EnumMember,
        SymbolKind::Constant => Kind::Constant,
        SymbolKind::Variable => Kind::Variable,
        SymbolKind::TypeParameter => Kind::TypeParameter,
        SymbolKind::Event => Kind::Event,
    }
}

/// Readers know one form of a range or the other, so both are written.
fn occurrence(
    symbol: &str,
    roles: i32,
    line: u32,
    columns: std::ops::Range<u32>,
    lines: Option<(u32, u32)>,
) -> Occurrence {
    let line = line as i32 - 1;
    let (start_character, end_character) = (columns.start as i32, columns.end as i32);
    let enclosing = lines.map(|(first, last)| MultiLineRange {
        start_line: first as i32 - 1,
        end_line: last as i32,
        ..Default::default()
    });
    Occurrence {
        symbol: symbol.to_owned(),
        symbol_roles: roles,
        range: vec![line, start_character, end_character],
        typed_range: Some(occurrence::Typed_range::SingleLineRange(SingleLineRange {
            line,
            start_character,
            end_character,
            ..Default::default()
        })),
        enclosing_range: enclosing
            .as_ref()
            .map_or(Vec::new(), |range| vec![range.start_line, 0, range.end_line, 0]),
        typed_enclosing_range: enclosing
            .map(occurrence::Typed_enclosing_range::MultiLineEnclosingRange),
        ..Default::default()
    }
}

fn document(
    view: &View,
    names: &[Vec<String>],
    file: FileId,
    links: Vec<Link>,
) -> Result<Document> {
    let facts = facts_of(view, file)?;
    let mut document = Document {
        relative_path: view.path(file).to_owned(),
        language: view.dialect(file).language().to_owned(),
        position_encoding: PositionEncoding::UTF8CodeUnitOffsetFromLineStart.into(),
        ..Default::default()
    };

    for (id, symbol) in facts.symbols() {
        let target = Target { file, symbol: id };
        let Some(name) = name_of(names, target) else { continue };
        document.symbols.push(SymbolInformation {
            symbol: name.to_owned(),
            kind: kind(symbol.kind).into(),
            display_name: facts.name(symbol.name).to_owned(),
            relationships: relationships(view, names, facts, target),
            ..Default::default()
        });
        document.occurrences.push(definition(name, facts, id));
    }

    for Link { reference, meaning } in links {
        let Meaning::Linked { targets, .. } = meaning else { continue };
        let role = match reference.role {
            Role::Implicit => continue,
            Role::Import => SymbolRole::Import,
            Role::Write => SymbolRole::WriteAccess,
            _ => SymbolRole::ReadAccess,
        };

        for name in targets.into_iter().filter_map(|target| name_of(names, target)) {
            let columns = facts.reference_columns(&reference);
            document.occurrences.push(occurrence(name, role as i32, reference.line, columns, None));
        }
    }
    Ok(document)
}

/// `names` has those of [`names_in`] by file.
fn name_of(names: &[Vec<String>], target: Target) -> Option<&str> {
    let name = names[target.file.0 as usize].get(target.symbol.index())?;
    (!name.is_empty()).then_some(name.as_str())
}

fn definition(name: &str, facts: &Facts, id: SymbolId) -> Occurrence {
    let symbol = facts.symbol(id);
    let test = if symbol.is(Flags::TEST) { SymbolRole::Test as i32 } else { 0 };
    let roles = SymbolRole::Definition as i32 | test;

    let lines = (symbol.start_line.get(), symbol.end_line.get());
    occurrence(name, roles, symbol.name_line.get(), facts.name_columns(id), Some(lines))
}

/// The bases of a type, or what a member overrides.
fn relationships(
    view: &View,
    names: &[Vec<String>],
    facts: &Facts,
    target: Target,
) -> Vec<Relationship> {
    let symbol = facts.symbol(target.symbol);
    let holder = if symbol.kind.is_type() { symbol } else { facts.symbol(symbol.parent) };
    if facts.list(holder.bases).is_empty() {
        return Vec::new();
    }

    let above = visible::ancestors(view, target).relatives;
    let above = above.iter().filter_map(|base| name_of(names, base.target));
    above
        .map(|base| Relationship {
            symbol: base.to_owned(),
            is_implementation: true,
            is_reference: !symbol.kind.is_type(),
            ..Default::default()
        })
        .collect()
}
