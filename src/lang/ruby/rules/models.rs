//! The conventions of Rails: finders that lead from a model to its records, columns, and mailers.

use super::{hierarchy, members};
use crate::facts::Posting;
use crate::lang::ruby::frameworks::schema;
use crate::lang::ruby::lists;
use crate::resolve::*;

const MODEL: &str = "ActiveRecord::Base";

const GIVE_RECORD: &str = "find find_by find_by! find_sole_by sole first first! last last! take take! create create!
    build find_or_create_by find_or_create_by! find_or_initialize_by create_or_find_by create_or_find_by!";

const GIVE_RECORDS: &str = "all none where not or order reorder limit offset joins left_joins includes preload
    eager_load references distinct group having merge lock unscoped unscope readonly strict_loading";

/// The other methods of every record, and of every model, whose names an application may have too.
const OF_RECORDS: &str =
    "save save! update update! update_column update_columns destroy destroy! delete
    touch valid? invalid? errors persisted? new_record? changed? attributes";
const OF_MODELS: &str =
    "exists? pluck ids update_all delete_all destroy_all insert_all transaction";

/// A relation has the class methods of its model, and is a collection too.
pub fn records<'a>(r: &Resolver<'a>, record: Value<'a>, from: &'a Source<'a>) -> Value<'a> {
    match record {
        Value::Object(..) | Value::Parameter(_) => {
            Value::Both(r.slice(&[r.type_of(record), r.builtin(from, "Array", &[record])]))
        }
        _ => Value::Unknown,
    }
}

/// What a finder gives, if the receiver is a model.
pub fn method<'a>(
    r: &Resolver<'a>,
    line: &[Value<'a>],
    receiver: Value<'a>,
    query: Query<'a>,
) -> Option<Value<'a>> {
    if !inherits(line, MODEL) {
        return None;
    }
    let result = match receiver {
        Value::Type(&record) if lists(GIVE_RECORD, query.name) => record,
        Value::Type(&record) if lists(GIVE_RECORDS, query.name) => records(r, record, query.from),
        Value::Object(..) | Value::Parameter(_) if query.name == "reload" => receiver,
        Value::Type(_) if lists(OF_MODELS, query.name) => Value::Unknown,
        Value::Object(..) | Value::Parameter(_) if lists(OF_RECORDS, query.name) => Value::Unknown,
        _ => return None,
    };
    r.infer();
    Some(result)
}

/// The attribute of a record that its table gives it.
pub fn column<'a>(
    r: &Resolver<'a>,
    line: &[Value<'a>],
    receiver: Value<'a>,
    query: Query<'a>,
) -> Lookup<'a> {
    let is_record = !matches!(receiver, Value::Type(_)) && inherits(line, MODEL);
    let table = is_record.then(|| schema::table_of(r, line, query)).flatten();
    table.map_or(Lookup::Missing, |table| schema::column(r, table, query))
}

fn inherits(line: &[Value<'_>], base: &str) -> bool {
    line.iter().any(|level| matches!(level, Value::Foreign(foreign) if foreign.name == base))
}

/// A call on a mailer's class runs the method of that name on a new object.
pub fn mail<'a>(
    r: &Resolver<'a>,
    line: &[Value<'a>],
    receiver: Value<'a>,
    query: Query<'a>,
) -> Lookup<'a> {
    match receiver {
        Value::Type(&mailer) if inherits(line, "ActionMailer::Base") => {
            members::in_line(r, hierarchy::of(r, mailer), mailer, query)
        }
        _ => Lookup::Missing,
    }
}

/// Schemas and migrations that give some table a column of this name.
pub fn column_key(name: &str) -> String {
    format!("column:{name}")
}

/// Whether records may have a method of this name that no source defines.
pub fn is_column<'a>(r: &Resolver<'a>, query: Query<'a>) -> bool {
    r.posted(Posting::Key, &column_key(query.name.trim_end_matches(['=', '?'])), query.from)
        .next()
        .is_some()
}

/// Whether an object is a record that may have the name as a column, of a table that is not known.
pub fn has_column<'a>(r: &Resolver<'a>, object: Value<'a>, query: Query<'a>) -> bool {
    let line = hierarchy::of(r, object);
    inherits(line, MODEL)
        && is_column(r, query)
        && members::in_line(r, line, object, query) == Lookup::Missing
        && column(r, line, object, query) == Lookup::Missing
}
