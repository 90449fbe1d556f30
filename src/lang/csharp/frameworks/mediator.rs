//! MediatR, which finds the handlers of a request or a notification by its type.

use super::*;

const ORIGIN: &str = "mediatr";

const HANDLERS: [&str; 3] = ["IRequestHandler", "INotificationHandler", "IStreamRequestHandler"];

impl Extract<'_> {
    pub(in super::super) fn message_handler(&mut self, method: SymbolId) {
        let Some(class) = self.class.some() else { return };
        let is_named_so = self.facts.text(self.facts.symbol(method).name) == "Handle";

        // Applications often put an interface of their own, such as `ICommandHandler`, in between.
        let mut bases = self.facts.items(self.facts.symbol(class).bases).iter();
        let is_handler = |name: &str| {
            HANDLERS.contains(&name)
                || ["CommandHandler", "QueryHandler"].iter().any(|it| name.ends_with(it))
        };
        if is_named_so
            && bases.any(|&base| is_handler(self.facts.last_name(base)))
            && let Some(message) = self.facts.parameters_of(method).first()
        {
            self.facts.handle(method, message.value);
        }
    }

    pub(super) fn send_message(&mut self, call: Called<'_>) {
        let receiver = call.receiver_text().to_lowercase();
        let is_mediator =
            ["mediator", "sender", "publisher", "bus"].iter().any(|it| receiver.ends_with(it));

        if is_mediator
            && matches!(call.name, "Send" | "Publish" | "CreateStream")
            && let Expr::Call { arguments, .. } = self.facts.expr(call.value)
            && let Some((&message, written)) =
                self.facts.items(arguments).first().zip(call.arguments().next())
        {
            self.facts.send(ORIGIN, message, written.position());
        }
    }
}
