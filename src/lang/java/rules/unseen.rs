//! How the JVM uses a symbol without a reference that leads to it.

use crate::facts::{Sign, SymbolKind};
use crate::resolve::{Case, Convention, Derivation, Unseen};

pub(in crate::lang) const UNSEEN: Unseen = Unseen {
    conventions: &[
        Convention::top_level("the JVM", "*", "main"),
        Convention::member(
            "the JVM",
            "*",
            "main premain agentmain toString equals hashCode finalize clone serialVersionUID serialPersistentFields \
             readObject readObjectNoData writeObject readResolve writeReplace",
        ),
        Convention::top_level("Spring Data", "*", "*Impl").with(
            "spring-data-jpa spring-data-mongodb spring-data-commons spring-boot-starter-data-jpa \
             spring-boot-starter-data-jdbc spring-boot-starter-data-mongodb spring-boot-starter-data-r2dbc \
             spring-boot-starter-data-elasticsearch spring-boot-starter-data-neo4j",
        ),
        Convention::member("Android", "*", "CREATOR"),
        Convention::top_level("Flyway", "*/db/migration/*", "V* R__*"),
    ],
    derivations: &[
        // Lombok, and the processors like it.
        Derivation::new(SymbolKind::is_data, "*", "get*", Case::Pascal).if_marked(),
        Derivation::new(SymbolKind::is_data, "*", "set*", Case::Pascal).if_marked(),
        Derivation::new(SymbolKind::is_data, "*", "is*", Case::Pascal).if_marked(),
        Derivation::new(SymbolKind::is_data, "*", "with*", Case::Pascal).if_marked(),
        Derivation::new(SymbolKind::is_data, "is*", "set*", Case::Pascal).if_marked(),
        // Spring Data's queries, and the columns and settings that fill a field.
        Derivation::new(SymbolKind::is_data, "*", "findBy*", Case::Pascal).if_marked(),
        Derivation::new(SymbolKind::is_data, "*", "findAllBy*", Case::Pascal).if_marked(),
        Derivation::new(SymbolKind::is_data, "*", "countBy*", Case::Pascal).if_marked(),
        Derivation::new(SymbolKind::is_data, "*", "existsBy*", Case::Pascal).if_marked(),
        Derivation::new(SymbolKind::is_data, "*", "deleteBy*", Case::Pascal).if_marked(),
        Derivation::new(SymbolKind::is_data, "*", "*", Case::Snake).if_marked(),
        Derivation::new(SymbolKind::is_data, "*", "*", Case::Kebab).if_marked(),
        // The properties of a bean.
        Derivation::new(SymbolKind::is_callable, "get*", "*", Case::Camel),
        Derivation::new(SymbolKind::is_callable, "set*", "*", Case::Camel),
        Derivation::new(SymbolKind::is_callable, "is*", "*", Case::Camel),
        Derivation::new(SymbolKind::is_nominal, "*", "*", Case::Camel).if_marked(),
    ],
    signs: &[
        (
            Sign::AnyMembers,
            r#"\.get(Declared)?Methods?\(\s*([^"\s]|"[^"]*"\s*\+|"[^"]*\$)|\bIntrospector\.|\b(declaredM|m)ember(Functions|Properties)\b"#,
        ),
        (Sign::Types, r#"\b(forName|loadClass)\(\s*([^"\s]|"[^"]*("\s*\+|\$))"#),
        (
            Sign::Fields,
            r"\.getDeclaredFields?\(|\b(Gson|GsonBuilder|ObjectMapper|ObjectOutputStream|XStream|Kryo)\(|\.(toJson|fromJson|writeValue\w*|readValue)\(",
        ),
        (Sign::Subtypes, r"\b(getSubTypesOf|getPermittedSubclasses|sealedSubclasses|ClassGraph)\b"),
    ],
    inert_marks: "Override Deprecated SuppressWarnings Suppress SafeVarargs FunctionalInterface Nullable NonNull Nonnull \
        NotNull VisibleForTesting Slf4j SneakyThrows Throws OptIn Jvm* Cloneable *Exception *Error",
    finds_methods: true,
    ..Unseen::NONE
};
