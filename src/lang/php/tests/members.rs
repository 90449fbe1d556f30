use crate::facts::Flags;
use crate::lang::fixture::{Fixture, check_calls, check_edges};

#[test]
fn traits_come_between_a_class_and_its_parent() {
    check_calls(
        r"
=== a.php
<?php
trait Loud { function say() {} function stop() {} abstract function name(); }
trait Soft { function say() {} function hum() { $this->own(); } } // => Bird.own
class Animal { function stop() {} function name() {} }
class Bird extends Animal {
    use Loud, Soft {
        Soft::say insteadof Loud; // => Soft.say
        Loud::say as protected shout; // => Loud.say
        hum as sing; // => Soft.hum
    }
    function own() {
        $this->say(); // => Soft.say
        $this->shout($this->sing()); // => Loud.say, Soft.hum
        $this->stop($this->name()); // => Loud.stop, Animal.name
        parent::stop(); // => Animal.stop
    }
}",
    );
}

#[test]
fn static_is_the_class_that_was_called_and_self_is_not() {
    check_calls(
        r"
=== a.php
<?php
class Base {
    static function late(): static {}
    static function early(): self {}
    static function made() { return new static; }
    /** @return $this */
    function fluent() {}
    function run() {}
}
class Leaf extends Base {
    function run() { parent::fluent()->run(); } // => Base.fluent, Leaf.run
}
Leaf::late()->fluent()->run(); // => Base.late, Base.fluent, Leaf.run
Leaf::made()->run(); // => Base.made, Leaf.run
Leaf::early()->run(); // => Base.early, Base.run",
    );
}

#[test]
fn a_constant_a_property_and_a_method_may_share_a_name() {
    check_edges(
        r"
=== a.php
<?php
class Box {
    const size = 1;
    static $size;
    static function size() {}
}
Box::size; // => Box, Box.size@3
Box::$size; // => Box, Box.size@4
Box::size(); // => Box, Box.size@5
Box::$size(); // => Box",
    );
}

#[test]
fn properties_are_promoted_declared_or_assigned() {
    check_calls(
        r"
=== a.php
<?php
class Job { function run() {} }
class Step { function run() {} }
class Queue {
    function work() {
        $this->promoted->run(); // => Job.run
        $this->untyped->run(); // => Step.run
        $this->undeclared->run(); // => Job.run
        $this->list[0]->run(); // => Step.run
    }
    private $untyped, $list = [];
    function __construct(private Job $promoted, Step $step) {
        $this->untyped = $step;
        $this->undeclared = new Job;
        $this->list[] = $step;
    }
}",
    );
}

#[test]
fn enumerations_have_cases_and_generated_methods() {
    check_edges(
        r"
=== a.php
<?php
enum Suit: string { case Hearts = 'h'; function colour() {} }
Suit::Hearts->colour(); // => Suit, Suit.Hearts, Suit.colour
Suit::tryFrom('h')?->colour(); // => Suit, Suit.colour
foreach (Suit::cases() as $suit) $suit->colour($suit->value); // => Suit, Suit.colour",
    );
}

#[test]
fn tags_declare_members_but_a_real_one_is_what_runs() {
    check_edges(
        r"
=== a.php
<?php
class Job { function run() {} }
class Tools { /** @return $this */ function sharpen() {} }
class Base { function first() {} function __call($name, $arguments) {} }
/**
 * @property-read Job $next
 * @method static Job make(int $size = 1)
 * @method Job first()
 * @mixin Tools
 */
class Queue extends Base {} // => Base
function work(Queue $queue) { // => Queue
    $queue->next->run(); // => Queue.next, Job.run
    Queue::make()->run(); // => Queue, Queue.make, Job.run
    $queue->sharpen()->first()->run(); // => Tools.sharpen, Base.first, Job.run
    $queue->run(); // => ?run
}",
    );
}

#[test]
fn hierarchies_constructions_and_magic() {
    let fixture = Fixture::new(
        r"
=== a.php
<?php
interface Sink { function put(); }
class Base implements Sink {
    function __construct() {}
    function __get($name) {}
    function put() { return new self; }
}
class Leaf extends Base { function put() {} }
new Leaf;
class SinkTest extends TestCase { function testPut() {} }",
    );
    assert_eq!(fixture.descendants("Sink.put"), ["Base.put", "Leaf.put"]);
    assert_eq!(fixture.indirect_uses("Base.__construct"), ["a.php:6", "a.php:9"]);
    let has = |marker, flag| {
        let target = fixture.target(marker);
        fixture.facts_of(target.file).symbol(target.symbol).is(flag)
    };
    assert!(has("Base.__get", Flags::IMPLICIT) && !has("Base.put", Flags::IMPLICIT));
    assert!(has("SinkTest.testPut", Flags::TEST) && !has("Leaf.put", Flags::TEST));
}
