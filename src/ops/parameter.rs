//! The parameters of an operation, and the one check that arguments from any front pass.

use serde_json::{Map, Value};

use super::Operation;
use crate::error::{Error, Result};

/// Above the longest note, and above what Linux lets a command line hold in one argument.
const MAX_ARGUMENT_BYTES: usize = 512 << 10;
/// For a whole text, such as a log. An MCP message has no more.
pub const MAX_TEXT_BYTES: usize = 16 << 20;

#[derive(Clone, Copy)]
pub struct Parameter {
    /// As a tool's argument.
    pub name: &'static str,
    pub spelling: Spelling,
    pub kind: Kind,
    pub help: &'static str,
    pub is_required: bool,
    pub default: Option<u32>,
    pub short: Option<char>,
    pub in_tools: InTools,
    /// Whether it may be long, and the command line reads it from stdin if it is `-` or left out.
    pub is_whole_text: bool,
}

/// What a tool's definition says of a parameter. Every word there is paid for in each session.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InTools {
    Described,
    /// Its name or the server's instructions say enough.
    Named,
    Absent,
    /// Only a person at the command line may give it.
    Refused,
}

/// How the command line takes it.
#[derive(Clone, Copy)]
pub enum Spelling {
    Operand { placeholder: &'static str },
    Option { long: &'static str, placeholder: &'static str },
    Trailing { placeholder: &'static str },
}

#[derive(Clone, Copy)]
pub enum Kind {
    Flag,
    Text,
    /// One or more.
    Texts,
    /// A whole number from 1.
    Count,
    /// A whole number from 0.
    Number,
    Choice(&'static [&'static str]),
}

impl Parameter {
    pub const fn operand(
        name: &'static str,
        placeholder: &'static str,
        kind: Kind,
        help: &'static str,
    ) -> Self {
        Self {
            name,
            spelling: Spelling::Operand { placeholder },
            kind,
            help,
            is_required: true,
            default: None,
            short: None,
            in_tools: InTools::Described,
            is_whole_text: false,
        }
    }

    pub const fn option(
        name: &'static str,
        long: &'static str,
        placeholder: &'static str,
        kind: Kind,
        help: &'static str,
    ) -> Self {
        Self {
            spelling: Spelling::Option { long, placeholder },
            ..Self::operand(name, placeholder, kind, help).optional()
        }
    }

    /// The words after `--`: another program and its arguments, which may look like our own.
    pub const fn trailing(
        name: &'static str,
        placeholder: &'static str,
        help: &'static str,
    ) -> Self {
        Self {
            spelling: Spelling::Trailing { placeholder },
            ..Self::operand(name, placeholder, Kind::Texts, help)
        }
    }

    pub const fn flag(name: &'static str, help: &'static str) -> Self {
        Self::option(name, name, "", Kind::Flag, help)
    }

    pub const fn optional(self) -> Self {
        Self { is_required: false, ..self }
    }

    pub const fn default(self, count: u32) -> Self {
        Self { default: Some(count), ..self }
    }

    pub const fn short(self, letter: char) -> Self {
        Self { short: Some(letter), ..self }
    }

    pub const fn evident(self) -> Self {
        Self { in_tools: InTools::Named, ..self }
    }

    pub const fn whole_text(self) -> Self {
        Self { is_whole_text: true, ..self }
    }

    /// For what only a process has, such as an exit status.
    pub const fn for_commands(self) -> Self {
        Self { in_tools: InTools::Absent, ..self }
    }

    /// For what writes outside the index, installs or runs something.
    pub const fn never_in_tools(self) -> Self {
        Self { in_tools: InTools::Refused, ..self }
    }

    /// Models often quote a number or leave out the brackets of a list, and the meaning is still plain.
    fn check(&self, value: &Value) -> Result<Value> {
        let most = if self.is_whole_text { MAX_TEXT_BYTES } else { MAX_ARGUMENT_BYTES };
        if value.as_str().map_or_else(|| value.to_string().len(), str::len) > most {
            let (name, limit) = (self.name, most >> 10);
            return Err(Error::new(format!("`{name}` is over the limit of {limit} KiB"))
                .hint("shorten it, or split the call"));
        }
        let (checked, expected) = match self.kind {
            Kind::Flag => {
                let flag = value.as_bool().or_else(|| value.as_str()?.parse().ok());
                (flag.map(Value::from), "true or false".to_owned())
            }
            Kind::Text => (value.as_str().map(Value::from), "a string".to_owned()),
            Kind::Texts => {
                let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
                let are_texts = !items.is_empty() && items.iter().all(Value::is_string);
                (are_texts.then(|| items.into()), "one or more strings".to_owned())
            }
            Kind::Count | Kind::Number => {
                let least = u8::from(matches!(self.kind, Kind::Count));
                let number = value.as_f64().or_else(|| value.as_str()?.parse().ok());
                let count =
                    number.filter(|&number| number >= least.into() && number.fract() == 0.0);
                (
                    count.map(|count| Value::from(count as u32)),
                    format!("a whole number from {least}"),
                )
            }
            Kind::Choice(choices) => {
                let choice = value.as_str().filter(|choice| choices.contains(choice));
                (choice.map(Value::from), format!("one of {}", choices.join(", ")))
            }
        };
        checked
            .ok_or_else(|| Error::new(format!("`{}` must be {expected}, not {value}", self.name)))
    }
}

/// Arguments that are known to fit an operation's parameters.
pub struct Arguments(Map<String, Value>);

impl Arguments {
    pub fn check(operation: &Operation, given: &Map<String, Value>) -> Result<Self> {
        let usage = || {
            let names: Vec<_> =
                operation.all_parameters().map(|parameter| parameter.name).collect();
            format!("the arguments are: {}", names.join(", "))
        };
        if let Some(unknown) =
            given.keys().find(|name| operation.all_parameters().all(|known| known.name != *name))
        {
            return Err(Error::new(format!("unknown argument `{unknown}`")).hint(usage()));
        }
        let mut checked = Map::new();
        for parameter in operation.all_parameters() {
            // Models often fill in an optional argument with an empty string.
            let is_given =
                |value: &&Value| !value.is_null() && (parameter.is_required || *value != "");
            match given.get(parameter.name).filter(is_given) {
                Some(value) => {
                    drop(checked.insert(parameter.name.to_owned(), parameter.check(value)?))
                }
                None if parameter.is_required => {
                    return Err(
                        Error::new(format!("`{}` is missing", parameter.name)).hint(usage())
                    );
                }
                None => {}
            }
        }
        Ok(Self(checked))
    }

    pub(super) fn has(&self, parameter: Parameter) -> bool {
        self.0.get(parameter.name).is_some_and(|value| *value != false)
    }

    /// All of them, as one text.
    pub(super) fn spelled(&self) -> String {
        Value::from(self.0.clone()).to_string()
    }

    pub fn flag(&self, parameter: Parameter) -> bool {
        self.0.get(parameter.name) == Some(&Value::Bool(true))
    }

    pub fn optional_text(&self, parameter: Parameter) -> Option<&str> {
        self.0.get(parameter.name)?.as_str()
    }

    /// Empty if an optional one is not given.
    pub fn text(&self, parameter: Parameter) -> &str {
        self.optional_text(parameter).unwrap_or("")
    }

    pub fn texts(&self, parameter: Parameter) -> Vec<&str> {
        self.0
            .get(parameter.name)
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .collect()
    }

    pub fn optional_count(&self, parameter: Parameter) -> Option<u32> {
        self.0
            .get(parameter.name)
            .and_then(Value::as_u64)
            .map(|count| count as u32)
            .or(parameter.default)
    }

    pub fn count(&self, parameter: Parameter) -> u32 {
        self.optional_count(parameter).expect("the parameter is required or has a default")
    }
}
