use crate::facts::ProblemKind;
use crate::lang::fixture::{Fixture, check_calls, check_edges};
use crate::resolve::{self, FileId, Health};

#[test]
fn the_grammar_has_the_vocabulary() {
    crate::lang::common::syntax::assert_vocabulary_is_known(&[&super::GRAMMAR]);
}

#[test]
fn declarations_and_macros_are_symbols() {
    let fixture = Fixture::new(
        r"
=== a.rb
module Shop
  LIMIT = 3
  Pair = Struct.new(:left) do
    def swap; end
  end
  class Cart
    attr_accessor :owner
    attr_writer :note
    def initialize
      @items = []
      @items = nil
    end
    class << self
      def empty = new
    end
    alias holder owner
  end
end
def main; end",
    );
    let expected = "module Shop 1-18\nconstant Shop.LIMIT 2-2\nclass Shop.Pair 3-5\nproperty Shop.Pair.left 3-5\n\
        method Shop.Pair.swap 4-4\nclass Shop.Cart 6-17\nproperty Shop.Cart.owner 7-7\nproperty Shop.Cart.note= 8-8\n\
        constructor Shop.Cart.initialize 9-12\nfield Shop.Cart.@items 10-10\nmethod Shop.Cart.empty 14-14\n\
        method Shop.Cart.holder 16-16\nfunction main 19-19\n";
    assert_eq!(fixture.outline(), expected);
}

#[test]
fn constants_are_lexical_then_inherited() {
    check_edges(
        r"
=== a.rb
LIMIT = 0
module Outer
  SIZE = 1
  class Base
    LIMIT = 2
    SIZE = 3
  end
  class Nested < Base  # => Outer.Base
    def f = [SIZE, LIMIT]  # => Outer.SIZE, Outer.Base.LIMIT
    def g = [::LIMIT, Nested::SIZE, String]  # => LIMIT, Outer.Nested, Outer.Base.SIZE
  end
end
class Outer::Compact  # => Outer
  def f = [SIZE, LIMIT]  # => ?SIZE, LIMIT
end
class Admin::Reports::Page; end  # => Admin
module Admin
  Reports::Page  # => Page
end
class String; end
",
    );
}

#[test]
fn a_class_has_the_methods_of_all_its_parts() {
    check_calls(
        r"
=== lib/cart.rb
class Cart
  def total = tax + rebate  # => Cart.tax, Cart.rebate
end
=== lib/more.rb
class Cart
  def tax = 1
end
Cart.class_eval do
  def rebate = 'a'.shout  # => String.shout
end
class String
  def shout; end
end
=== test/cart_test.rb
class Cart
  def faked; end
end
=== lib/use.rb
Cart.new.faked  # => ?faked
",
    );
}

#[test]
fn mixins_are_searched_in_rubys_order() {
    let source = r"
=== a.rb
module First
  def pick; end
  def wrap; end
end
module Second
  def pick = needed  # => Host.needed
end
module Front
  def wrap = super
end
module Counting
  def self.included(base) = base.extend(Tally)
  module Tally
    def tally_up; end
  end
end
module Concern
  class_methods do
    def lookup; end
  end
end
class Host
  include First
  include Second, Counting, Concern
  prepend Front
  extend First
  def wrap = super
  def needed; end
end
Host.new.pick  # => Second.pick
Host.new.wrap  # => Front.wrap
Host.pick  # => First.pick
Host.tally_up  # => Counting.Tally.tally_up
Host.lookup  # => Concern.lookup
";
    check_calls(source);
    let fixture = Fixture::new(source);
    assert_eq!(fixture.ancestors("Front.wrap"), ["Host.wrap", "First.wrap"]);
    assert_eq!(fixture.descendants("First.wrap"), ["Front.wrap", "Host.wrap"]);
    assert_eq!(fixture.descendants("Second"), ["Host"]);
    assert_eq!(fixture.indirect_uses("Host.wrap"), ["a.rb:9", "a.rb:27"]);
}

#[test]
fn a_class_and_its_objects_have_different_methods() {
    check_calls(
        r"
=== a.rb
class Base
  def initialize(size); end
  def self.make = new(1)  # => Base.initialize
  class << self
    def run = make.go  # => Base.make, Base.go
  end
  def go = self.class.run  # => Base.run
end
class Sub < Base
  def go; end
end
module Util
  def plain; end
  module_function
  def twice = once  # => Util.once
  def once; end
end
Sub.make.go  # => Base.make, Sub.go
Sub.go  # => ?go
Util.twice  # => Util.twice
Util.plain  # => ?plain
",
    );
}

#[test]
fn attributes_variables_and_aliases_carry_values() {
    check_edges(
        r"
=== a.rb
class Pen
  attr_accessor :ink
  def draw; end
  def width=(width); end
end
class Desk
  attr_reader :pen
  alias tool pen  # => Desk.pen
  delegate :draw, to: :pen  # => Desk.pen, Pen.draw
  def fill
    @pen = Pen.new  # => Pen
    @pen.ink = 1  # => Desk.@pen, Pen.ink
    tool.width = 2  # => Desk.tool, Pen.width=
    pen = 3
    pen
  end
end
",
    );
}

#[test]
fn blocks_get_what_is_yielded() {
    check_calls(
        r"
=== a.rb
class Pen
  def draw; end
  def cap = Cap.new
  def lend = yield(self)
end
class Cap
  def draw; end
end
[Pen.new].each { |one| one.draw }  # => Pen.draw
[Pen.new].map(&:cap).first.draw  # => Pen.cap, Cap.draw
Pen.new.lend { _1.draw }  # => Pen.lend, Pen.draw
Cap.new.instance_eval { draw }  # => Cap.draw
def use(thing)
  thing.draw  # => ?draw
  thing.draw if thing.is_a?(Cap)  # => Cap.draw
  puts <<~TEXT
    #{Pen.new.draw}  # => Pen.draw
  TEXT
end
",
    );
}

#[test]
fn a_test_of_a_class_is_followed_through_not_and_or() {
    check_calls(
        r"
=== a.rb
class Pen
  def draw; end
end
class Cap
  def draw; end
end
def negated(thing)
  return if !thing.is_a?(Cap)
  thing.draw  # => Cap.draw
end
def alternative(thing)
  !thing.is_a?(Cap) || thing.draw  # => Cap.draw
  thing.draw  # => ?draw
end
def neither(thing, late)
  return if (not thing.is_a?(Pen)) or late
  thing.draw  # => Pen.draw
end
def both(thing, early)
  thing.draw if thing.is_a?(Pen) && early  # => Pen.draw
end
def one_of_two(thing, early)
  thing.draw if thing.is_a?(Pen) || early  # => ?draw
end
def afterwards(thing)
  thing.is_a?(Pen) && thing.draw  # => Pen.draw
  thing.draw  # => ?draw
end
",
    );
}

#[test]
fn symbols_name_methods() {
    check_calls(
        r"
=== a.rb
class Pages < Outside::Base
  before_action :load, if: :ready?, only: %i[show]  # => Pages.load, Pages.ready?, Pages.show
  after_save { ready? }  # => Pages.ready?
  def show = send(:load)  # => Pages.load
  def load = method(:show)  # => Pages.show
  def ready? = puts(:show)
  private :load  # => Pages.load
end
",
    );
}

#[test]
fn models_lead_to_their_records() {
    check_calls(
        r"
=== a.rb
class Author < ActiveRecord::Base
  has_many :stories
  def show; end
end
class Story < ActiveRecord::Base
  belongs_to :writer, class_name: 'Author'
  scope :recent, -> { order(:day) }
  def show; end
end
Author.find(1).stories.recent.each { |one| one.show }  # => Story.recent, Story.show
Story.where(day: 1).first.writer.show  # => Author.show
",
    );
}

#[test]
fn a_group_of_examples_sees_its_own_helpers_and_those_around_it() {
    check_calls(
        r"
=== lib/pen.rb
class Pen
  def draw; end
end
=== spec/pen_spec.rb
RSpec.describe Pen do
  let(:tool) { described_class.new }
  context 'inside' do
    it('draws') { tool.draw }  # => tool, Pen.draw
  end
end
describe 'another' do
  it('has none') { tool }  # => ?tool
end
",
    );
}

#[test]
fn a_script_sees_only_the_functions_that_it_loads() {
    check_calls(
        r"
=== a.rb
require_relative 'tools/b'
helper  # => tools/b.rb::helper
=== c.rb
def helper; end
=== d.rb
helper  # => ?helper
=== tools/b.rb
def helper; end
",
    );
}

#[test]
fn cycles_end() {
    check_calls(
        r"
=== a.rb
module M; include N; end
module N; include M; end
class A < B
  include M
  def run = run.run  # => A.run, ?run
end
class B < A; end
X = Y
Y = X
class X::X; end
X.new.missing
",
    );
}

#[test]
fn long_chains_end() {
    let classes: String =
        (1..400).map(|link| format!("class C{link} < C{}; end\n", link - 1)).collect();
    let chain = ".run".repeat(10_000);
    let fixture = Fixture::new(&format!(
        "=== a.rb\nclass C0; def run = self; end\n{classes}C399.new.run\nC0.new{chain}"
    ));
    assert_eq!(resolve::links(&fixture, FileId(0), |reference| reference.line == 401).len(), 3);
    assert_eq!(fixture.facts_of(FileId(0)).problems()[0].kind, ProblemKind::TooDeep);
}

#[test]
fn broken_source_gives_fewer_facts_and_a_problem() {
    let fixture = Fixture::new(
        "=== a.rb\ndef one\n  call(1,\nend\nclass Two\n  def three; end\nend\n=== b.rb\nint main(void) { return a->b; }",
    );
    assert!(fixture.outline().contains("method Two.three 5-5"), "{}", fixture.outline());
    for file in [FileId(0), FileId(1)] {
        assert_eq!(fixture.facts_of(file).problems()[0].kind, ProblemKind::Syntax);
    }
    assert_eq!(fixture.facts_of(FileId(1)).symbols().count(), 0);
}

#[test]
fn names_tell_unknown_receivers_unless_a_column_may_be_meant() {
    check_calls(
        r"
=== app/a.rb
class LineItem < ActiveRecord::Base
  def total; end
  def apply_discount; end
end
class Report
  def total; end
  def paid_at; end
end
class Notes < ActionMailer::Base
  def welcome; end
end
def use(line_item, other)
  line_item.total  # => LineItem.total
  other.total  # => ?total
  other.apply_discount  # => LineItem.apply_discount
  other.paid_at  # => ?paid_at
  Notes.welcome  # => Notes.welcome
  other::LineItem.total  # => ?LineItem, ?total
end
=== db/schema.rb
create_table('line_items') { |t| t.datetime 'paid_at' }
=== test/a_test.rb
class Check < Minitest::Test
  def test_total
    total
    Builder.new { total }  # => ?total
  end
end
",
    );
}

#[test]
fn required_parameters_are_filled_wherever_they_stand() {
    let fixture = Fixture::new("=== a.rb\ndef f(first = 1, *rest, last); end\nf(1)\nf");
    let sites = resolve::health(&fixture, &[FileId(0)], |_, _, _| true).concat();
    assert!(
        matches!(sites[..], [(_, Health::Linked(..)), (_, Health::Miscalled(..))]),
        "{sites:?}"
    );
}
