//! Definitions, and the scopes and imports through which their names are found.

use super::flags::Flags;
use super::ids::{ExprId, FrameId, ListId, NameId, Number, Run, SymbolId, record};

record! {
    /// One definition. Lines count from 1 and are inclusive.
    #[derive(Debug)]
    #[repr(C)]
    pub struct Symbol {
        pub name: NameId,
        pub kind: SymbolKind,
        pub visibility: Visibility,
        pub flags: Flags,
        /// The symbol that qualifies this one's name.
        pub parent: SymbolId,
        /// The scope in which the name is bound, or `NONE` if nothing can name it.
        pub frame: FrameId,
        /// The scope that holds its members, or `NONE`.
        pub members: FrameId,
        /// The first line of the comment above it, or `start_line` if there is none.
        pub comment_line: Number,
        /// The first line, decorators and attributes included.
        pub start_line: Number,
        pub name_line: Number,
        /// In bytes of UTF-8, from 0. [`Facts::name_columns`](super::Facts::name_columns) has its end.
        pub name_column: Number,
        /// The last line of the header, which is `end_line` for a symbol with no body.
        pub signature_end_line: Number,
        pub end_line: Number,
        /// What a variable holds, a function returns, an alias stands for or an extension extends.
        pub value: ExprId,
        pub parameters: Run,
        /// The types of its parameters as one text, where their spelling tells overloads apart.
        pub parameter_types: NameId,
        /// Consecutive symbols of kind `TypeParameter`.
        pub type_parameters: Run,
        /// Supertypes, the bounds of a type parameter, or the trait that an extension implements.
        pub bases: ListId,
        /// Of the header's text without the name.
        pub signature_hash: Number,
        /// Of the body's text.
        pub body_hash: Number,
        /// Of the syntax of a function's body, whatever its names and literals. 0 for a short one.
        pub shape_hash: Number,
        /// How many conditions and loops a function has, up to 255.
        pub branches: u8,
    }
}

impl Symbol {
    pub const BLANK: Self = Self {
        name: NameId::NONE,
        kind: SymbolKind::Variable,
        visibility: Visibility::Public,
        flags: Flags::HIDDEN,
        parent: SymbolId::NONE,
        frame: FrameId::NONE,
        members: FrameId::NONE,
        comment_line: Number::new(0),
        start_line: Number::new(0),
        name_line: Number::new(0),
        name_column: Number::new(0),
        signature_end_line: Number::new(0),
        end_line: Number::new(0),
        value: ExprId::UNKNOWN,
        parameters: Run { start: Number::new(0), len: Number::new(0) },
        parameter_types: NameId::NONE,
        type_parameters: Run { start: Number::new(0), len: Number::new(0) },
        bases: ListId::EMPTY,
        signature_hash: Number::new(0),
        body_hash: Number::new(0),
        shape_hash: Number::new(0),
        branches: 0,
    };

    pub fn is(&self, flag: Flags) -> bool {
        self.flags.has(flag)
    }

    /// Whether users can search for it and edges can lead to it.
    pub fn is_listed(&self) -> bool {
        !self.is(Flags::HIDDEN) && self.kind != SymbolKind::Extension
    }

    /// As in `Base = Model`.
    pub fn may_stand_for_type(&self) -> bool {
        let is_variable = matches!(self.kind, SymbolKind::Variable | SymbolKind::Constant);
        self.kind == SymbolKind::TypeAlias || is_variable && self.is(Flags::INFERRED)
    }

    /// Whether it is a function that is long enough for its clones to matter.
    pub fn has_shape(&self) -> bool {
        self.shape_hash.get() != 0 && self.is_listed()
    }

    /// Whether it is an event that nothing declares, and that each file knows only by a string.
    pub fn is_named_channel(&self) -> bool {
        self.kind == SymbolKind::Event && self.frame.some().is_none()
    }

    /// Whether its name is a string, which no identifier can mean.
    pub fn is_named_by_string(&self) -> bool {
        matches!(self.kind, SymbolKind::Route | SymbolKind::Test) || self.is_named_channel()
    }
}

record! {
    #[derive(Debug, PartialOrd, Ord)]
    #[repr(u8)]
    pub enum SymbolKind {
        Module,
        Class,
        Struct,
        Interface,
        Trait,
        Enum,
        TypeAlias,
        /// A block that adds members to a type declared elsewhere, named after that type.
        Extension,
        Function,
        Method,
        Constructor,
        Macro,
        /// A member that is read like a field and computed like a method.
        Property,
        Field,
        Variant,
        Constant,
        Variable,
        TypeParameter,
        /// A method and a path that a web framework answers. Its name lacks the prefixes of other files.
        Route,
        /// A channel between emitters and listeners. See [`Symbol::is_named_channel`].
        Event,
        /// A block that a test runner is given with a title: `describe`, `it`.
        Test,
    }
}

impl SymbolKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Module => "module",
            Self::Class => "class",
            Self::Struct => "struct",
            Self::Interface => "interface",
            Self::Trait => "trait",
            Self::Enum => "enum",
            Self::TypeAlias => "type",
            Self::Extension => "extension",
            Self::Function => "function",
            Self::Method => "method",
            Self::Constructor => "constructor",
            Self::Macro => "macro",
            Self::Property => "property",
            Self::Field => "field",
            Self::Variant => "variant",
            Self::Constant => "constant",
            Self::Variable => "variable",
            Self::TypeParameter => "type_parameter",
            Self::Route => "route",
            Self::Event => "event",
            Self::Test => "test",
        }
    }

    /// Whether it declares a type of its own, which can have members and bases.
    pub fn is_nominal(self) -> bool {
        matches!(self, Self::Class | Self::Struct | Self::Interface | Self::Trait | Self::Enum)
    }

    pub fn is_type(self) -> bool {
        self.is_nominal() || matches!(self, Self::TypeAlias | Self::TypeParameter)
    }

    /// Whether it holds a value, as opposed to declaring code or a type.
    pub fn is_data(self) -> bool {
        matches!(self, Self::Field | Self::Variant | Self::Constant | Self::Variable | Self::Event)
    }

    pub fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method | Self::Constructor)
    }
}

record! {
    #[derive(Debug, PartialOrd, Ord)]
    #[repr(u8)]
    pub enum Visibility {
        Private,
        Protected,
        /// Visible within its package, crate or assembly.
        Internal,
        Public,
    }
}

record! {
    #[derive(Debug)]
    #[repr(C)]
    pub struct Parameter {
        pub name: NameId,
        pub value: ExprId,
        pub flags: Flags,
    }
}

impl Parameter {
    pub fn may_be_left_out(&self) -> bool {
        self.flags.has(Flags::OPTIONAL | Flags::REST)
    }
}

record! {
    /// A place where names are bound. Blocks that hold only locals are not kept.
    #[derive(Debug)]
    #[repr(C)]
    pub struct Frame {
        pub kind: FrameKind,
        /// Where a name that is not bound here is looked up next.
        pub parent: FrameId,
        pub owner: SymbolId,
    }
}

record! {
    #[derive(Debug)]
    #[repr(u8)]
    pub enum FrameKind {
        File,
        /// The inside of an inline module or a namespace.
        Module,
        /// The members of a type.
        Members,
        Block,
        /// The names under which other files see this one's, where a language lists them apart.
        Exports,
    }
}

record! {
    /// A name bound to something that is defined elsewhere: an import, a re-export or an export.
    #[derive(Debug)]
    #[repr(C)]
    pub struct Import {
        /// `NONE` for a wildcard, which binds every member of `target`.
        pub name: NameId,
        pub frame: FrameId,
        pub target: ExprId,
        pub visibility: Visibility,
        pub flags: Flags,
        /// The lines of the whole statement.
        pub start_line: Number,
        pub end_line: Number,
    }
}
