//! How C# uses a symbol without a reference that leads to it.

use crate::facts::{Sign, SymbolKind};
use crate::resolve::{Case, Convention, Derivation, Unseen};

pub const UNSEEN: Unseen = Unseen {
    conventions: &[
        Convention::member("a query or an initialiser", "*", "Add Select SelectMany Where"),
        Convention::member("a source generator", "*", "On*Changed On*Changing"),
        Convention::member(
            "the language",
            "*",
            "Main GetEnumerator GetAsyncEnumerator MoveNext Current GetAwaiter GetResult IsCompleted Deconstruct \
             Dispose DisposeAsync GetPinnableReference PrintMembers",
        ),
        Convention::top_level("ASP.NET", "*", "*Controller *ViewComponent Startup"),
        Convention::member("ASP.NET", "*", "TryParse BindAsync"),
        Convention::member("ASP.NET", "*Startup*", "Configure*"),
        Convention::member("ASP.NET", "*", "Invoke InvokeAsync"),
        Convention::member("a serialiser", "*", "ShouldSerialize*"),
        // The other part of such a class is made from markup.
        Convention::member(
            "its markup",
            "*.xaml.cs *.axaml.cs *.aspx.cs *.razor.cs *.cshtml.cs",
            "On* Page_*",
        ),
    ],
    derivations: &[
        // The MVVM toolkit.
        Derivation::new(SymbolKind::is_callable, "*", "*Command", Case::Same).if_marked(),
        Derivation::new(SymbolKind::is_callable, "*Async", "*Command", Case::Same).if_marked(),
        Derivation::new(SymbolKind::is_callable, "On*", "*Command", Case::Same).if_marked(),
        Derivation::new(SymbolKind::is_data, "*", "*", Case::Pascal).if_marked(),
        Derivation::new(SymbolKind::is_data, "m_*", "*", Case::Pascal).if_marked(),
        Derivation::new(SymbolKind::is_nominal, "*Attribute", "*", Case::Same),
    ],
    signs: &[
        (
            Sign::AnyMembers,
            r#"\.Get(Method|Property|Member|Event)s?\(\s*([^"n\s]|"[^"]*"\s*\+)|\.(GetProperties|InvokeMember)\("#,
        ),
        (Sign::Types, r#"\bGetType\(\s*([^")\s]|"[^"]*"\s*\+)"#),
        (Sign::Fields, r"\.GetFields?\(|\bStructLayout\b"),
        (
            Sign::Subtypes,
            r"\.(GetTypes|GetExportedTypes|IsSubclassOf|IsAssignableFrom)\(|\bFromAssembl",
        ),
    ],
    inert_marks: "Obsolete SuppressMessage MethodImpl Debugger* Pure Conditional ExcludeFromCodeCoverage Flags \
        IDisposable *Exception",
    finds_methods: true,
    overrides_private: true,
    ..Unseen::NONE
};
