//! What Go allows a symbol to be called, and what depends on that name.

use crate::facts::Visibility;
use crate::lang::common::strays::is_directive;
use crate::resolve::Naming;

pub const NAMING: Naming = Naming {
    reserved: "_ break case chan const continue default defer else fallthrough for func go goto if import \
        interface map package range return select struct switch type var",
    // Reflection reaches only the exported members, and a directive any function.
    may_be_quoted: |symbol, before, after| {
        let is_whole = before.ends_with('"') && after.starts_with('"');
        let is_in_template = before.ends_with('.') && before.contains("{{");
        let is_assembled = before.ends_with('·');
        let is_exported_member =
            symbol.visibility == Visibility::Public && symbol.parent.some().is_some();
        is_directive(before) || is_assembled || is_exported_member && (is_whole || is_in_template)
    },
    protocols: "Read ReadAt ReadByte ReadRune ReadFrom ReadDir ReadFile UnreadByte UnreadRune Write WriteAt \
        WriteByte WriteString WriteTo WriteHeader Header Close Seek Flush Hijack RoundTrip Len Less Swap Push Pop \
        Sum Sum32 Sum64 Reset Size BlockSize Name Mode ModTime IsDir Sys Type Info Stat Open Set Get Lock Unlock \
        Deadline Done Err Timeout Temporary Network Addr Accept LocalAddr RemoteAddr Set*Deadline Public Sign \
        Visit Pos End At Bounds ColorModel Int63 Seed Enabled Handle WithAttrs WithGroup",
    serialisers: "json. xml. yaml. toml. gob. template. .JSON( Unmarshal( mapstructure.",
    stored_types: "Model",
    ..Naming::PLAIN
};
