//! `import`

use super::{Call, Effect, Kind, Operation, Parameter, Reply, Tool, ToolSet};
use crate::answer::{Answer, Budget};
use crate::error::{Context, Error, Result};
use crate::query::scip;

const FILE: Parameter = Parameter::operand("file", "FILE", Kind::Text, "A SCIP index").optional();
const DROP: Parameter = Parameter::flag("drop", "Forget all imported edges");

pub(super) const OPERATION: Operation = Operation {
    command: "import",
    summary: "Lay a compiler's SCIP index over the graph, as precise edges",
    details: "Each edge applies while the two files that it joins are as they are now. Documents that describe other \
              content are left out and counted. Earlier imports stay, apart from the files that this one covers.",
    tool: Some(Tool { name: "import_scip_overlay", set: ToolSet::Admin, effect: Effect::Rebuilds }),
    parameters: &[FILE, DROP],
    budget: Some(300),
    run: |call| match (call.arguments.optional_text(FILE), call.arguments.flag(DROP)) {
        (Some(file), false) => import(call, file, &call.file(file)?),
        (None, true) => {
            call.with_view(|view| call.reply(&Dropped { dropped: view.drop_precise()? }))
        }
        _ => Err(Error::new("give either a file or --drop")
            .hint("`providers` lists the indexers that make such files")),
    },
};

pub(super) fn import(call: &Call<'_>, name: &str, path: &std::path::Path) -> Result<Reply> {
    // Reading a pipe or a device could block for ever.
    if !path.is_file() {
        return Err(Error::new(format!("there is no file {}", path.display()))
            .hint("`providers` lists the indexers that make one"));
    }
    let bytes = std::fs::read(path).cannot(|| format!("read {}", path.display()))?;
    call.with_view(|view| {
        let (imported, files) = scip::read(call.workspace, view, name, &bytes)?;
        view.add_precise(files)?;
        call.reply(&imported)
    })
}

#[derive(serde::Serialize)]
struct Dropped {
    dropped: bool,
}

impl Answer for Dropped {
    fn text(&self, _: Budget) -> Result<String> {
        Ok(if self.dropped { "dropped the imported edges\n" } else { "no edges were imported\n" }
            .to_owned())
    }
}
