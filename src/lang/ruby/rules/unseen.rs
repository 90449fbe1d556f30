//! How Ruby uses a symbol without a reference that leads to it.

use crate::facts::{Sign, SymbolKind};
use crate::resolve::{Case, Convention, Derivation, Unseen};

pub const UNSEEN: Unseen = Unseen {
    conventions: &[
        Convention::member(
            "Ruby",
            "*",
            "initialize* method_missing respond_to_missing? const_missing included extended prepended inherited \
             method_added to_s to_str to_a to_ary to_h to_hash to_proc to_json as_json to_param inspect each hash \
             eql? coerce succ marshal_* call",
        ),
        Convention::top_level(
            "Rails",
            "*/db/*migrat* */app/controllers/* */app/helpers/* */app/policies/* */app/serializers/* */app/channels/* \
             */app/decorators/* */app/validators/* */generators/*",
            "*",
        ),
        Convention::member("Rails", "*/db/*migrat*", "change up down"),
        Convention::member(
            "Rails",
            "*/app/controllers/*",
            "index show new create edit update destroy",
        ),
        Convention::top_level("Active Record", "*/db/*schema.rb", "*"),
        Convention::member("Active Record", "*/db/*schema.rb", "*"),
        Convention::member(
            "Active Record",
            "*",
            "table_name_prefix table_name_suffix use_relative_model_naming?",
        ),
        Convention::member("Pundit", "*/app/policies/*", "*? resolve Scope permitted_attributes*"),
        Convention::member("a job's runner", "*_job.rb *_worker.rb", "perform"),
        Convention::member("a test runner", "*_test.rb */test_*", "test_* setup teardown"),
    ],
    derivations: &[
        Derivation::new(SymbolKind::is_nominal, "*", "*", Case::Snake),
        Derivation::new(SymbolKind::is_nominal, "*Controller", "*", Case::Snake),
        Derivation::new(SymbolKind::is_nominal, "*Validator", "*", Case::Snake),
    ],
    signs: &[
        (
            Sign::OwnMembers,
            r#"(^|[^.\w]|self\.)(send|public_send|__send__|method|respond_to\?)[( ](:?"|[^:'])"#,
        ),
        (
            Sign::AnyMembers,
            r#"\.(send|public_send|__send__|try)[( ](:?"|[^:'])|\.(public_)?instance_methods\b"#,
        ),
        (Sign::BuiltNames, r"\binstance_variable_get\b"),
        (Sign::Types, r"\b(const_get|constantize|safe_constantize)\b"),
        (Sign::Fields, r"\b(instance_variables|instance_variable_get|to_yaml|Marshal\.dump)\b"),
        (Sign::Subtypes, r"\.(descendants|subclasses|inherited)\b"),
    ],
    inert_marks: "Struct Data Comparable *Error *Exception",
    // Any `class` or `module` may reopen one of a library.
    merged_modules: "Net OpenSSL URI JSON Psych ERB FileUtils Rails Rack Active* Action* Arel",
    merged_files: "*config/initializers/* *core_ext*",
    finds_methods: true,
    ..Unseen::NONE
};
