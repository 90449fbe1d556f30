//! `languages`

use serde::Serialize;

use super::{Kind, Operation, Parameter};
use crate::answer::{Answer, Budget};
use crate::error::{Error, Result};
use crate::lang::generic::{install, remove};
use crate::query::languages::languages;

const ACTION: Parameter = Parameter::operand(
    "action",
    "ACTION",
    Kind::Choice(&["install", "remove"]),
    "What to do with a grammar",
)
.optional();
const NAME: Parameter =
    Parameter::operand("name", "NAME", Kind::Text, "A language, such as lua").optional();

pub(super) const OPERATION: Operation = Operation {
    command: "languages",
    summary: "List the supported languages, or install a grammar for another",
    details: "`install` downloads a grammar of tree-sitter-language-pack, which is native code, into your cache \
              directory. In every repository, that language then has outlines, `show`, `search` and `name_only` \
              references. No other command downloads one, and snapshots are the same with and without it.",
    tool: None,
    parameters: &[ACTION, NAME],
    budget: None,
    run: |call| {
        match (call.arguments.optional_text(ACTION), call.arguments.optional_text(NAME)) {
        (None, _) => call.reply(&languages(call.workspace)?),
        (Some(action), None) => Err(Error::new(format!("`languages {action}` needs the name of a language"))
            .hint("`git codegraph languages` names those that are installed, and those that files here could use")),
        (Some("install"), Some(name)) => {
            let (grammar, changed) = install(name)?;
            call.reply(&Changed { language: grammar.name, installed: true, changed })
        }
        (Some(_), Some(name)) => call.reply(&Changed { language: remove(name)?.name, installed: false, changed: true }),
    }
    },
};

#[derive(Serialize)]
struct Changed {
    language: &'static str,
    installed: bool,
    changed: bool,
}

impl Answer for Changed {
    fn text(&self, _: Budget) -> Result<String> {
        let name = self.language;
        Ok(match (self.installed, self.changed) {
            (true, true) => {
                format!(
                    "installed the grammar of {name}; `git codegraph languages remove {name}` undoes it\n"
                )
            }
            (true, false) => format!("the grammar of {name} is already installed\n"),
            (false, _) => format!("removed the grammar of {name}\n"),
        })
    }
}
