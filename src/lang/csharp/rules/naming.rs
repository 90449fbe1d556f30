//! What C# allows a symbol to be called, and what depends on that name.

use crate::resolve::Naming;

pub const NAMING: Naming = Naming {
    reserved: "abstract as base bool break byte case catch char checked class const continue decimal default \
        delegate do double else enum event explicit extern false finally fixed float for foreach goto if implicit \
        in int interface internal is lock long namespace new null object operator out override params private \
        protected public readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this \
        throw true try typeof uint ulong unchecked unsafe ushort using virtual void volatile while",
    protocols: "GetEnumerator MoveNext Current GetAwaiter Deconstruct Dispose Add",
    serialisers: "JsonSerializer JsonConvert XmlSerializer [Http [FromBody] Enum.Parse Enum.TryParse",
    nameless_marks: "Test TestCase TestFixture TestMethod TestClass Fact Theory InlineData Obsolete",
    has_shorthands: true,
    ..Naming::PLAIN
};
