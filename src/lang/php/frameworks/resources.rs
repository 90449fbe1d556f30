//! The routes that `resource` and `apiResource` stand for.

use super::*;

/// Each action with its methods, whether it concerns one item, and the end of its path.
const ACTIONS: [(&str, &[&str], bool, &str); 7] = [
    ("index", &["GET"], false, ""),
    ("create", &["GET"], false, "/create"),
    ("store", &["POST"], false, ""),
    ("show", &["GET"], true, ""),
    ("edit", &["GET"], true, "/edit"),
    ("update", &["PUT", "PATCH"], true, ""),
    ("destroy", &["DELETE"], true, ""),
];

/// The endings of English plurals with those of their singulars. The first that fits counts.
const PLURALS: [(&str, &str); 16] = [
    ("people", "person"),
    ("children", "child"),
    ("media", "medium"),
    ("movies", "movie"),
    ("series", "series"),
    ("news", "news"),
    ("statuses", "status"),
    ("aliases", "alias"),
    ("ies", "y"),
    ("sses", "ss"),
    ("ches", "ch"),
    ("shes", "sh"),
    ("xes", "x"),
    ("ss", "ss"),
    ("tus", "tus"),
    ("s", ""),
];

pub struct Action {
    pub name: &'static str,
    pub method: &'static str,
    pub path: String,
}

/// `settings` are the calls that follow the registration and the entries of its options, by name.
pub fn actions(
    resource: &str,
    is_api: bool,
    settings: &[(&str, Node<'_>)],
    is_shallow: bool,
) -> Vec<Action> {
    let given =
        |wanted| settings.iter().filter(move |(name, _)| *name == wanted).map(|&(_, value)| value);
    let lists = |setting, action| {
        given(setting).flat_map(items).any(|item| plain_text(item) == Some(action))
    };
    let item_of = |name: &str| {
        let chosen = given("parameters").flat_map(options).find(|(key, _)| *key == name);
        let parameter = chosen
            .and_then(|(_, value)| plain_text(value))
            .map_or_else(|| singular(name), str::to_owned);
        format!("/{name}/{{{}}}", parameter.replace('-', "_"))
    };
    let (prefix, nested) =
        resource.trim_matches('/').rsplit_once('/').unwrap_or(("", resource.trim_matches('/')));
    let (parents, own) = nested.rsplit_once('.').unwrap_or(("", nested));
    let parents: String = parents.split_terminator('.').map(item_of).collect();
    let mut actions = Vec::new();
    for (name, methods, is_of_item, end) in ACTIONS {
        let is_wanted = if given("only").next().is_some() {
            lists("only", name)
        } else {
            !is_api || end.is_empty()
        };
        let middle = match is_of_item {
            true if is_shallow => item_of(own),
            true => parents.clone() + &item_of(own),
            false => format!("{parents}/{own}"),
        };
        if is_wanted && !lists("except", name) {
            actions.extend(methods.iter().map(|&method| Action {
                name,
                method,
                path: format!("/{prefix}{middle}{end}"),
            }));
        }
    }
    actions
}

fn singular(plural: &str) -> String {
    let mut forms = PLURALS.iter().filter_map(|(ending, singular)| {
        Some(format!("{}{singular}", plural.strip_suffix(ending)?))
    });
    forms.next().unwrap_or_else(|| plural.to_owned())
}
