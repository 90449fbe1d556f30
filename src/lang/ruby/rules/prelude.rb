# The classes and modules of the core library. `standard.rs` knows their methods.

class BasicObject; end
module Kernel; end
module Comparable; end
module Enumerable; end
module Singleton; end
module Process; end
module Math; end
module Marshal; end
class Object < BasicObject; include Kernel; end
class Module; end
class Class < Module; end
class NilClass; end
class TrueClass; end
class FalseClass; end
class Regexp; end
class MatchData; end
class Proc; end
class Method; end
class Data; end
class Thread; end
class Exception; end
class String; include Comparable; end
class Symbol; include Comparable; end
class Numeric; include Comparable; end
class Time; include Comparable; end
class Array; include Enumerable; end
class Hash; include Enumerable; end
class Range; include Enumerable; end
class Set; include Enumerable; end
class Struct; include Enumerable; end
class Enumerator; include Enumerable; end
class IO; include Enumerable; end
class Dir; include Enumerable; end
class Integer < Numeric; end
class Float < Numeric; end
class File < IO; end
class StandardError < Exception; end
class LoadError < Exception; end
class ArgumentError < StandardError; end
class RuntimeError < StandardError; end
class TypeError < StandardError; end
class NameError < StandardError; end
class IOError < StandardError; end
class ViewContext; end
# What the blocks of routes and of a schema run on and are given. All its methods are the framework's.
class Declarations; end
