//! The names of the compiler and of the C library, which need no definition in the repository.

const COMMON: &str = "NULL EOF FILE TRUE FALSE errno stdin stdout stderr assert static_assert \
    size_t ssize_t ptrdiff_t wchar_t off_t time_t pid_t va_list va_start va_arg va_copy va_end \
    abort exit atexit getenv malloc calloc realloc free qsort bsearch abs atoi strtol strtoul strtoull strtod rand time \
    memchr memcmp memcpy memmove memset strcat strchr strcmp strcpy strdup strerror strlen strncmp strncpy strrchr strstr \
    fclose feof ferror fflush fgets fopen fprintf fputc fputs fread fseek ftell fwrite perror printf puts snprintf sprintf \
    sscanf vfprintf vsnprintf isalnum isalpha isdigit isspace tolower toupper";

pub fn provides(name: &str) -> bool {
    let is_sized_integer = name.trim_start_matches('u').starts_with("int") && name.ends_with("_t");
    let is_predefined =
        name.starts_with("__builtin_") || name.starts_with("__") && name.ends_with("__");
    is_sized_integer || is_predefined || COMMON.split(' ').any(|common| common == name)
}

const HEADERS: &str = "assert ctype errno fcntl float inttypes limits locale math setjmp signal stdarg stdbool stddef \
    stdint stdio stdlib string strings time unistd wchar";

/// Whether `#include <path>` asks for the platform's header, although some port in the repository may have its own.
pub fn has_header(path: &str) -> bool {
    path.starts_with("sys/")
        || path
            .strip_suffix(".h")
            .is_some_and(|name| HEADERS.split(' ').any(|header| header == name))
}
