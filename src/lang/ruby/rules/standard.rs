//! The methods of the core library: which names they have, and which of them hand our objects on.

use crate::facts::SymbolKind;
use crate::lang::ruby::lists;
use crate::resolve::*;

/// What every object has.
const OF_OBJECTS: &str = "class singleton_class clone dup freeze frozen? itself tap then yield_self nil? is_a? kind_of?
    instance_of? respond_to? send __send__ public_send method methods public_method public_methods singleton_methods
    singleton_method define_singleton_method extend instance_eval instance_exec instance_variables instance_variable_get
    instance_variable_set instance_variable_defined? remove_instance_variable object_id __id__ hash eql? equal? inspect
    to_s to_enum enum_for display initialize raise fail throw catch loop lambda proc block_given? binding caller
    caller_locations puts print printf p pp warn gets format sprintf require require_relative load autoload open system
    exec spawn fork exit exit! abort at_exit trap sleep rand srand eval __method__ __dir__ Array Hash String Integer Float
    Rational Complex";

/// What every class and module has besides.
const OF_MODULES: &str = "name new allocate superclass subclasses ancestors include prepend include? included_modules
    attr attr_reader attr_writer attr_accessor alias_method define_method remove_method undef_method private protected
    public module_function private_constant private_class_method public_class_method class_eval module_eval class_exec
    module_exec const_get const_set const_defined? constants remove_const instance_method instance_methods
    public_instance_methods private_instance_methods method_defined? private_method_defined? class_variable_get
    class_variable_set ruby2_keywords refine using";

/// What `Enumerable` and `Comparable` add to a class.
const OF_MIXINS: &str =
    "map collect flat_map filter_map select filter reject find detect find_all first count sum min max
    min_by max_by sort sort_by group_by partition all? any? none? one? include? inject reduce each_with_index
    each_with_object each_slice each_cons to_a to_h to_set zip take drop grep uniq lazy between? clamp";

/// They yield each item of a collection, and give a collection of the same items.
const KEEP_ITEMS: &str = "each each_with_index reverse_each select select! filter find_all reject reject! keep_if
    delete_if sort sort! sort_by sort_by! uniq uniq! reverse compact compact! shuffle rotate take take_while drop
    drop_while grep grep_v to_a to_set entries lazy push append unshift concat";

/// They give one item.
const PICK_ITEM: &str =
    "first last find detect min max min_by max_by sample pop shift fetch at delete_at";

/// They yield each item, and give something else.
const VISIT_ITEMS: &str =
    "map map! collect flat_map filter_map each_with_object group_by partition all? any? none? one?
    count sum find_index index to_h";

/// The other methods of strings, numbers, collections, files, times and errors that code often calls.
const OF_VALUES: &str = "size length empty? include? member? key? has_key? value? has_value? keys values values_at
    fetch_values dig store delete clear merge merge! update replace insert prepend slice slice! except invert flatten
    flatten! join zip product inject reduce tally cycle each_slice each_cons each_key each_value each_pair each_index
    each_char each_line each_byte with_index with_object chunk_while slice_when transform_keys transform_values
    transform_keys! transform_values! compare_by_identity default default_proc add add? subset? superset? intersect? cover?
    begin end step next peek rewind pack unpack unpack1 split strip strip! lstrip rstrip chomp chomp! chop chars bytes lines
    sub sub! gsub gsub! tr tr! squeeze scan match match? start_with? end_with? delete_prefix delete_suffix upcase downcase
    downcase! capitalize center ljust rjust rindex rpartition casecmp casecmp? encode encode! encoding force_encoding
    valid_encoding? ascii_only? scrub b bytesize byteslice getbyte ord chr hex succ dump to_str to_sym to_i to_int to_f
    to_r to_c to_ary to_hash to_proc to_io to_path to_json to_yaml to_time to_date abs round floor ceil truncate times upto
    downto zero? positive? negative? even? odd? finite? nan? between? clamp div divmod call arity parameters curry
    source_location bind bind_call owner receiver source options captures named_captures pre_match post_match read
    read_nonblock readline readlines readpartial write write_nonblock flush close close_read close_write closed? eof? seek
    pos sync tty? binmode path string exist? file? directory? basename dirname extname expand_path relative_path_from message
    full_message backtrace backtrace_locations set_backtrace cause strftime iso8601 utc year month day hour sec
    synchronize lock unlock wait signal broadcast alive? kill value members";

fn is_of_collections(name: &str) -> bool {
    [KEEP_ITEMS, PICK_ITEM, VISIT_ITEMS].iter().any(|names| lists(names, name))
}

/// Whether some class of the core library has a method of this name.
pub fn is_common(name: &str) -> bool {
    is_of_collections(name)
        || [OF_OBJECTS, OF_MODULES, OF_VALUES].iter().any(|names| lists(names, name))
}

/// Whether it is an ancestor of all objects or of all classes.
pub fn is_universal(level: Value<'_>) -> bool {
    matches!(level.builtin_name(), Some("BasicObject" | "Object" | "Kernel" | "Module" | "Class"))
}

/// A method outside the repository that gives `result`.
pub fn giving<'a>(r: &Resolver<'a>, result: Value<'a>) -> Lookup<'a> {
    Lookup::Other(Value::Function(&[], r.alloc(result)))
}

/// What a method gives, if the core library provides it to a receiver with these ancestors.
pub fn method<'a>(
    r: &Resolver<'a>,
    line: &[Value<'a>],
    receiver: Value<'a>,
    query: Query<'a>,
) -> Option<Value<'a>> {
    let is_core = |level: &Value<'a>| {
        let object = r.instance_or_same(*level);
        object.builtin_name().is_some() && !is_universal(object)
    };
    let is_core_class = |level: &Value<'a>| {
        is_core(level) && matches!(level, Value::Object(def, _) if def.kind() == SymbolKind::Class)
    };
    let is_class = matches!(receiver, Value::Type(_));
    Some(match query.name {
        "class" if !is_class => r.type_of(receiver),
        "allocate" | "instance"
            if is_class && (query.name == "allocate" || line.iter().any(is_core)) =>
        {
            r.instance(receiver)
        }
        "dup" | "clone" | "freeze" | "itself" | "tap" | "extend" => receiver,
        name if lists(OF_OBJECTS, name) || is_class && lists(OF_MODULES, name) => Value::Unknown,
        _ if !line.iter().any(is_core) => return None,
        _ if is_class => return r.instance(receiver).builtin_name().map(|_| Value::Unknown),
        name if !is_common(name) => return None,
        name if !line.iter().any(is_core_class) && !lists(OF_MIXINS, name) => return None,
        name => match receiver.builtin_arguments("Array") {
            Some(_) if lists(KEEP_ITEMS, name) => receiver,
            Some(items) if lists(PICK_ITEM, name) => nth(items, 0),
            Some(_) if matches!(name, "map" | "collect" | "filter_map") => {
                r.builtin(query.from, "Array", &[])
            }
            _ => Value::Unknown,
        },
    })
}

pub fn element<'a>(r: &Resolver<'a>, sequence: Value<'a>) -> Value<'a> {
    r.map_choices(sequence, |sequence| match sequence {
        Value::Both(sides) => sides.last().map_or(Value::Unknown, |&items| element(r, items)),
        _ => sequence.builtin_arguments("Array").map_or(Value::Unknown, |items| nth(items, 0)),
    })
}

/// The first thing that a method of the library yields.
pub fn yielded<'a>(r: &Resolver<'a>, receiver: Value<'a>, name: &str) -> Value<'a> {
    match name {
        "tap" | "then" | "yield_self" => receiver,
        _ if is_of_collections(name) && name != "fetch" || name == "find_each" => {
            element(r, receiver)
        }
        _ => Value::Unknown,
    }
}
