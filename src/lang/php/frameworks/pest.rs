//! Tests: the blocks of Pest, and the requests of Laravel's test client.

use super::*;
use crate::lang::common::registrations::{TestCall, is_http_method};

pub fn as_test(call: Node<'_>) -> Option<TestCall<'_, Kind>> {
    let syntax = Some(call).filter(|it| it.is(Kind::FunctionCallExpression)).map(CallSyntax)?;
    let (title, block) = (syntax.arguments().next()?, syntax.arguments().nth(1)?);
    let is_test = matches!(syntax.name(), "describe" | "it" | "test")
        && plain_text(title).is_some()
        && matches!(block.kind(), Kind::AnonymousFunction | Kind::ArrowFunction);
    is_test.then_some(TestCall { call, title, block })
}

impl Extract<'_> {
    pub(super) fn test_request(&mut self, call: CallSyntax<'_>) -> Option<()> {
        let method = Some(call.name().trim_end_matches("Json")).filter(|it| is_http_method(it))?;
        let url = call.arguments().next().filter(|url| url.text().get(1..2) == Some("/"))?;
        if !call.receiver().is_none_or(|receiver| receiver.text().starts_with("$this")) {
            return None;
        }

        // Each segment with a variable in it is computed, and so is what a concatenation adds.
        let (quoted, rest) = url.text()[1..].split_once(['"', '\''])?;
        let mut pieces = Vec::new();
        for segment in quoted.split('/').skip(1) {
            pieces.push(self.facts.literal_text("/"));
            let is_computed = segment.contains('$');
            pieces.push(if is_computed {
                ExprId::UNKNOWN
            } else {
                self.facts.literal_text(segment)
            });
        }
        if rest.contains(['"', '\'']) {
            return None;
        }
        pieces.extend((!rest.is_empty()).then_some(ExprId::UNKNOWN));
        self.facts.request(method, &pieces, url.position());
        Some(())
    }
}
