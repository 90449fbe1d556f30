//! How PHP uses a symbol without a reference that leads to it.

use crate::facts::{Sign, SymbolKind};
use crate::resolve::{Case, Convention, Derivation, Unseen};

pub const UNSEEN: Unseen = Unseen {
    conventions: &[
        Convention::member("PHP", "*", "__*"),
        Convention::top_level(
            "a framework",
            "*igrations/* */seeders/* */factories/* */Commands/*",
            "*",
        ),
        Convention::member("a framework", "*igrations/* */seeders/*", "up down run change"),
        Convention::top_level(
            "Laravel",
            "*/Policies/* */Listeners/* */View/Components/* */Livewire/*",
            "*",
        )
        .with("laravel"),
        Convention::exports("Drupal", "*.module *.install *.theme"),
        Convention::member("Laravel", "*/Policies/* */Observers/*", "*").with("laravel"),
        Convention::member(
            "Laravel",
            "*",
            "handle failed middleware boot* initialize* scope* get*Attribute set*Attribute",
        )
        .with("laravel illuminate"),
        Convention::member("a test runner", "*Test.php *Cest.php", "test* setUp* tearDown*"),
    ],
    derivations: &[
        // Eloquent.
        Derivation::new(SymbolKind::is_callable, "scope*", "*", Case::Camel).called(),
        Derivation::new(SymbolKind::is_callable, "get*Attribute", "*", Case::Snake),
        Derivation::new(SymbolKind::is_callable, "set*Attribute", "*", Case::Snake),
        Derivation::new(SymbolKind::is_callable, "*", "*", Case::Snake),
        // Twig, forms and serialisers.
        Derivation::new(SymbolKind::is_callable, "get*", "*", Case::Camel),
        Derivation::new(SymbolKind::is_callable, "is*", "*", Case::Camel),
    ],
    signs: &[
        (Sign::AnyMembers, r"\bcall_user_func(_array)?\(\s*(\[|array\()[^,\n]+,\s*\$"),
        (Sign::Types, r"\bnew \$|\$\w+::\w"),
        (
            Sign::OwnMembers,
            r"(\$this->|\b(self|static)::)(\{|\$\w+\()|\$this->\$|\bmethod_exists\(\$this,\s*[^']|\[\$this,\s*\$",
        ),
        (
            Sign::AnyMembers,
            r"(\$([^t\W]|t[^h\W])\w*|\))->[{$]|\bget_class_methods\(|\bReflectionMethod\b|->getMethods\(",
        ),
        (
            Sign::BuiltNames,
            r"\b(call_user_func(_array)?|function_exists|class_exists|method_exists|is_callable)\(",
        ),
        (Sign::Fields, r"\b(get_object_vars|serialize)\(|->getProperties\("),
        (Sign::Subtypes, r"\b(get_declared_classes|is_subclass_of|isSubclassOf)\("),
        (Sign::Files, r"\b(glob|scandir)\("),
    ],
    inert_marks: "Override Deprecated ReturnTypeWillChange Pure *Exception *Error",
    finds_methods: true,
    ..Unseen::NONE
};
