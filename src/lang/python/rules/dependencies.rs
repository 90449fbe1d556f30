//! The evidence that a module lies outside the repository: the standard library, and what manifests require.

use toml_edit::Item;

use crate::facts::{Builder, Posting};
use crate::lang::common::manifest::{self, toml_at, toml_entries, toml_strings};
use crate::lang::python::{Kind, Node, plain_string};
use crate::resolve::Resolver;

/// A setting: the name of a distribution.
pub const REQUIRES: &str = "requires";

const STANDARD: &str = "__future__ __main__ _thread _typeshed abc aifc annotationlib antigravity argparse array ast \
    asynchat asyncio asyncore atexit audioop base64 bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb \
    chunk cmath cmd code codecs codeop collections colorsys compileall compression concurrent configparser \
    contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis \
    distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch fractions \
    ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http \
    idlelib imaplib imghdr imp importlib inspect io ipaddress itertools json keyword lib2to3 linecache locale \
    logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis \
    nntplib nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev pathlib pdb pickle pickletools \
    pipes pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc \
    pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy sched secrets select \
    selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile \
    sre_constants sre_parse ssl stat statistics string stringprep struct subprocess sunau symtable sys sysconfig \
    syslog tabnanny tarfile telnetlib tempfile termios textwrap this threading time timeit tkinter token tokenize \
    tomllib trace traceback tracemalloc tty turtle turtledemo types typing unicodedata unittest urllib uu uuid venv \
    warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib \
    zoneinfo";

/// Well-known modules whose names cannot be told from those of their distributions.
const DISTRIBUTIONS: [(&str, &str); 10] = [
    ("Crypto", "pycryptodome"),
    ("MySQLdb", "mysqlclient"),
    ("PIL", "pillow"),
    ("attr", "attrs"),
    ("bs4", "beautifulsoup4"),
    ("bson", "pymongo"),
    ("cv2", "opencv"),
    ("pkg_resources", "setuptools"),
    ("skimage", "scikit-image"),
    ("sklearn", "scikit-learn"),
];

pub fn is_standard(module: &str) -> bool {
    STANDARD.split(' ').any(|name| name == module)
}

/// Whether any manifest of the repository requires a distribution that is called like a top-level module.
pub fn is_required(r: &Resolver<'_>, module: &str) -> bool {
    let distribution = DISTRIBUTIONS
        .iter()
        .find(|(name, _)| *name == module)
        .map(|&(_, distribution)| distribution);
    [module]
        .into_iter()
        .chain(distribution)
        .any(|name| !r.posted_ids(Posting::Key, &key(name)).is_empty())
}

fn key(name: &str) -> String {
    format!("requires:{}", name.replace(['-', '_', '.'], "").to_ascii_lowercase())
}

/// Files a manifest under the names that the modules of a requirement such as `PyYAML>=6` are likely to have.
fn require(facts: &mut Builder, requirement: &str) {
    let requirement = requirement.trim();
    let end =
        requirement.find(|letter: char| !letter.is_ascii_alphanumeric() && !"-_.".contains(letter));
    let (name, rest) = requirement.split_at(end.unwrap_or(requirement.len()));
    // An option, a path and a URL name no distribution.
    if !name.starts_with(|letter: char| letter.is_ascii_alphanumeric())
        || rest.starts_with(['/', ':', '+'])
    {
        return;
    }

    // Poetry lists the interpreter, and a marker may leave a requirement out on this machine.
    if name != "python" && !rest.contains(';') {
        facts.setting(REQUIRES, name);
    }

    let name = name.to_ascii_lowercase();
    let without_start =
        ["python", "py", "django"].into_iter().filter_map(|start| name.strip_prefix(start));
    let without_end = ["python", "py"].into_iter().filter_map(|end| name.strip_suffix(end));
    for spelling in [name.as_str()]
        .into_iter()
        .chain(name.split(['-', '_', '.']))
        .chain(without_start)
        .chain(without_end)
    {
        facts.post(Posting::Key, &key(spelling));
    }
}

pub fn read_requirements(source: &str, facts: &mut Builder) {
    source.lines().for_each(|line| require(facts, line));
}

pub fn read_pipfile(source: &str, facts: &mut Builder) {
    let Some(document) = manifest::toml(source, facts) else { return };
    for table in ["packages", "dev-packages"] {
        toml_entries(document.get(table)).for_each(|(name, _)| require(facts, name));
    }
}

pub fn read_setup_cfg(source: &str, facts: &mut Builder) {
    let (mut section, mut option) = ("", "");
    for line in source.lines() {
        let value = match line.split_once('=').filter(|_| !line.starts_with([' ', '\t'])) {
            Some((name, value)) => {
                option = name.trim();
                value
            }
            None if line.starts_with('[') => {
                (section, option) = (line.trim(), "");
                continue;
            }
            None => line,
        };
        if lists_requirements(option) || section == "[options.extras_require]" {
            require(facts, value);
        }
    }
}

/// A `setup.py` is a program, so only the literals in its keyword arguments are read.
pub fn read_setup_call(root: Node<'_>, facts: &mut Builder) {
    let arguments = root.descendants().filter(|node| node.is(Kind::KeywordArgument));
    for argument in arguments
        .filter(|argument| argument.first().is_some_and(|name| lists_requirements(name.text())))
    {
        argument
            .descendants()
            .filter_map(plain_string)
            .for_each(|text| require(facts, text.text()));
    }
}

fn lists_requirements(option: &str) -> bool {
    matches!(option, "install_requires" | "extras_require" | "tests_require" | "setup_requires")
}

pub fn read_pyproject(root: &Item, facts: &mut Builder) {
    let at = |path: &[&str]| toml_at(root, path);
    let lists: [&[&str]; 3] = [
        &["project", "dependencies"],
        &["build-system", "requires"],
        &["tool", "uv", "dev-dependencies"],
    ];
    let groups: [&[&str]; 3] = [
        &["project", "optional-dependencies"],
        &["dependency-groups"],
        &["tool", "pdm", "dev-dependencies"],
    ];
    let grouped =
        groups.into_iter().flat_map(|path| toml_entries(at(path))).map(|(_, list)| Some(list));
    lists
        .into_iter()
        .map(at)
        .chain(grouped)
        .flat_map(toml_strings)
        .for_each(|text| require(facts, text));

    // Poetry has tables where the others have lists.
    let tables = ["dependencies", "dev-dependencies"].map(|table| at(&["tool", "poetry", table]));
    let grouped =
        toml_entries(at(&["tool", "poetry", "group"])).map(|(_, group)| group.get("dependencies"));
    tables
        .into_iter()
        .chain(grouped)
        .flat_map(toml_entries)
        .for_each(|(name, _)| require(facts, name));
}
