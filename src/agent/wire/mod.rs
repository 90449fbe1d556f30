//! Registers the server, the guard and the rules with a client.
