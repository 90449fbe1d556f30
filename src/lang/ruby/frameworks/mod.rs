//! Rails and RSpec. What a model inherits is in `rules/models.rs`.

mod routes;
pub mod schema;
#[cfg(test)]
mod tests;
pub mod views;

use super::extract::calls::Call;
use super::*;
use crate::facts::{Posting, Space};
use crate::lang::common::registrations::{TestCall, is_http_method};

const ORIGIN: &str = "rails";

/// The prelude's class of the objects to which routes and columns are declared.
pub const DECLARATIONS: &str = "Declarations";

const TEST_BLOCKS: &str = "describe context feature it specify example scenario";

pub fn as_test(node: Node<'_>) -> Option<TestCall<'_, Kind>> {
    let call = node.is(Kind::Call).then(|| Call::new(node))?;
    let is_test =
        lists(TEST_BLOCKS, call.name) && call.receiver.is_none_or(|it| it.text() == "RSpec");
    let (block, title) = (call.block().filter(|_| is_test)?, call.arguments().next()?);
    (title.is(Kind::String) || constant_name(title).is_some()).then_some(TestCall {
        call: node,
        title,
        block,
    })
}

impl Call<'_> {
    /// Whether its block declares the routes or the schema.
    pub(super) fn opens_declarations(self) -> bool {
        let receiver = self.receiver.map_or("", Node::text);
        self.name == "draw" && receiver.ends_with("routes")
            || self.name == "define" && receiver.starts_with("ActiveRecord::Schema")
    }
}

impl Extract<'_> {
    /// Runs for each call that has been read.
    pub(super) fn register_call(&mut self, call: Call<'_>) {
        let receiver = call.receiver.map_or("", Node::text);
        match (call.name, call.block()) {
            ("draw", Some(block)) if call.opens_declarations() => self.draw(block),
            ("define", Some(block)) if call.opens_declarations() => self.schema(block),
            ("helper_method", _) => {
                for name in call.words() {
                    self.facts.post(Posting::Key, &views::helper_key(name.text));
                }
            }
            // The body of `draw` has the same calls, but lies in no class.
            (method, _)
                if is_http_method(method)
                    && receiver.is_empty()
                    && self.routine.owner.some().is_some() =>
            {
                self.test_request(call);
            }
            _ => {}
        }
    }

    fn test_request(&mut self, call: Call<'_>) {
        let Some(url) = call.arguments().next().filter(|url| url.is(Kind::String)) else { return };
        let piece = |part: Node<'_>| match part.kind() {
            Kind::StringContent => self.facts.literal_text(part.text()),
            _ => ExprId::UNKNOWN,
        };
        let pieces: Vec<_> = url.children().map(piece).collect();
        self.facts.request(call.name, &pieces, url.position());
    }
}

/// An object of the class that Rails finds for a path such as `admin/line_items_controller`.
fn object_at(facts: &mut Builder, path: &str) -> ExprId {
    let class = path.split('/').filter(|step| !step.is_empty()).fold(None, |outer, step| {
        Some(match outer {
            Some(outer) => facts.member(outer, &camel_case(step), Space::Value),
            None => facts.name(&camel_case(step), Space::Value),
        })
    });
    facts.instance(class.unwrap_or(ExprId::UNKNOWN))
}
